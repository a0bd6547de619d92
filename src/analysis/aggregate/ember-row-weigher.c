/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-row-weigher.h"

#define ON_CPU_STATES ((1U << EMBER_STATE_WAIT_CPU) - 1)

gboolean
ember_row_weigher_init (EmberRowWeigher *self, const EmberTrack *track, guint32 metric, EmberCpuFilter cpu)
{
  static const guint uncounted[] = {
    [EMBER_CPU_ANY] = 0,
    [EMBER_CPU_ON] = ~ON_CPU_STATES,
    [EMBER_CPU_OFF] = ON_CPU_STATES | 1U << EMBER_STATE_UNKNOWN,
  };

  *self = (EmberRowWeigher){ track, track->sources[metric], uncounted[cpu] };
  if (self->source.kind == EMBER_SOURCE_ELAPSED_ON_CPU)
    {
      self->source.kind = EMBER_SOURCE_ELAPSED;
      self->uncounted |= ~ON_CPU_STATES;
    }

  return self->source.kind != EMBER_SOURCE_NONE;
}

gboolean
ember_row_weigher_is_plain (const EmberRowWeigher *self)
{
  return self->uncounted == 0 && self->idle == NULL && !self->source.has_unknown_state;
}

static gint64
to_track_clock (const EmberProfile *profile, gint64 offset_ns)
{
  gint64 time_ns;

  if (offset_ns == EMBER_RANGE_OPEN_END || __builtin_add_overflow (profile->start_ns, offset_ns, &time_ns))
    return G_MAXINT64;

  return time_ns;
}

gboolean
ember_row_range_init (EmberRowRange *self, const EmberProfile *profile, const EmberTrack *track,
                      EmberRange range)
{
  /* Without a timeline, the profile's start says nothing about the track's clock. */
  self->start_ns =
      range.start_ns > 0 ? to_track_clock (profile, range.start_ns) : ember_track_get_time (track, 0);
  self->end_ns = to_track_clock (profile, MAX (range.end_ns, 0));
  self->first = ember_track_find_row (track, self->start_ns);
  self->end = ember_track_find_row (track, self->end_ns);

  return self->start_ns < self->end_ns && self->first < track->n_rows && self->end > 0;
}

gint64
ember_row_weigher_weigh_clipped (const EmberRowWeigher *self, const EmberRowRange *row_range, gsize row,
                                 EmberWeight *into)
{
  const EmberTrack *track = self->track;
  gint64 start_ns = ember_track_get_time (track, row);
  gint64 end_ns = row + 1 < track->n_rows ? ember_track_get_time (track, row + 1) : start_ns;
  gint64 length_ns = end_ns - start_ns;
  gint64 from_ns = MAX (start_ns, row_range->start_ns) - start_ns;
  gint64 to_ns = MIN (end_ns, row_range->end_ns) - start_ns;
  EmberState state = ember_row_get_state (track->rows[row]);
  EmberRowWeigher part = *self;
  gint64 weight;

  if (self->source.kind != EMBER_SOURCE_ELAPSED && length_ns > 0 && to_ns - from_ns < length_ns)
    {
      weight = self->source.column[row];
      if (self->source.kind == EMBER_SOURCE_ELAPSED_SPLIT)
        weight = MIN (weight, length_ns);

      weight = ember_row_prorate (weight, from_ns, to_ns, length_ns);
      part.source.column = &weight;
      row = 0;
    }

  return ember_row_weigher_weigh (&part, part.source.kind, row, state, to_ns - from_ns, into);
}
