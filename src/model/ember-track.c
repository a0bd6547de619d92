/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-track.h"

#include <glib/gi18n.h>

#include "ember-bisect.h"
#include "ember-numbers.h"

static const struct
{
  const char *id;
  const char *label;
} states[EMBER_N_STATES] = {
  [EMBER_STATE_RUNNING] = { "running", N_ ("Running") },
  [EMBER_STATE_SYSCALL] = { "syscall", N_ ("System call") },
  [EMBER_STATE_INTERRUPTED] = { "interrupted", N_ ("Interrupted") },
  [EMBER_STATE_WAIT_CPU] = { "wait_cpu", N_ ("Waiting for a CPU") },
  [EMBER_STATE_BLOCKED] = { "blocked", N_ ("Blocked or asleep") },
  [EMBER_STATE_OFF_CPU] = { "off_cpu", N_ ("Off CPU") },
  [EMBER_STATE_UNKNOWN] = { "unknown", N_ ("Unknown state") },
};

const char *
ember_state_get_id (EmberState state)
{
  return states[state].id;
}

const char *
ember_state_get_label (EmberState state)
{
  return _ (states[state].label);
}

const EmberEpoch *
ember_track_get_epoch (const EmberTrack *self, gsize row)
{
  return &self->epochs[EMBER_FIND_FIRST_NOT (i, MAX (self->n_epochs, 1) - 1,
                                             self->epochs[i + 1].first_row <= row)];
}

gint64
ember_track_get_time (const EmberTrack *self, gsize row)
{
  return ember_track_get_epoch (self, row)->base_ns + self->rows[row].time_low;
}

static const EmberEpoch *
find_epoch_from (const EmberTrack *self, gint64 base_ns)
{
  return &self->epochs[EMBER_FIND_FIRST_NOT (i, self->n_epochs, self->epochs[i].base_ns < base_ns)];
}

gsize
ember_track_find_row (const EmberTrack *self, gint64 time_ns)
{
  guint32 time_low = (guint32) time_ns;
  const EmberEpoch *epoch = find_epoch_from (self, time_ns - time_low);
  gsize low = epoch->first_row;
  gsize high;

  if (low == self->n_rows || epoch->base_ns > time_ns)
    return low;

  for (high = epoch[1].first_row; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      /* A chart searches once for each pixel, and most steps in a long track miss the cache. */
      __builtin_prefetch (&self->rows[low + (middle - low) / 2]);
      __builtin_prefetch (&self->rows[middle + (high - middle) / 2]);
      if (self->rows[middle].time_low < time_low)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

const EmberUnfinishedCall *
ember_track_find_unfinished (const EmberTrack *self, EmberStackId stack)
{
  gsize index = EMBER_FIND_FIRST_NOT (i, self->n_unfinished, self->unfinished[i].stack < stack);

  return index < self->n_unfinished && self->unfinished[index].stack == stack ? &self->unfinished[index]
                                                                              : NULL;
}

gsize
ember_track_find_labels (const EmberTrack *self, gsize row)
{
  return EMBER_FIND_FIRST_NOT (i, self->n_labels, self->labels[i].row < row);
}

const EmberLabels *
ember_track_get_labels (const EmberTrack *self, gsize row)
{
  gsize index = ember_track_find_labels (self, row);

  return index < self->n_labels && self->labels[index].row == row ? self->labels[index].labels : NULL;
}

gint64
ember_row_prorate (gint64 weight, gint64 from_ns, gint64 to_ns, gint64 length_ns)
{
  return (gint64) ((EmberInt128) weight * to_ns / length_ns - (EmberInt128) weight * from_ns / length_ns);
}
