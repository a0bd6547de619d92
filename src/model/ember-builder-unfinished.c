/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds where the unfinished calls began, and how much of the time is their own. */

#include "ember-builder-private.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-parallel.h"

#define WARNING_PERCENT 5

typedef struct
{
  EmberTrack *track;
  const gsize *last_rows; /* the rows that end its unfinished calls */
  EmberBuffer calls;      /* EmberUnfinishedCall */
  gint64 busy_ns;         /* with any stack */
  gint64 unfinished_ns;   /* with an unfinished call on top */
} Search;

static int
compare_calls (const void *a, const void *b)
{
  const EmberUnfinishedCall *left = a;
  const EmberUnfinishedCall *right = b;

  return left->stack != right->stack ? EMBER_COMPARE (left->stack, right->stack)
                                     : EMBER_COMPARE (left->first_row, right->first_row);
}

/* Walks backward, so that a call's end comes before its beginning. */
static void
search_track (gsize item, guint worker, gpointer user_data)
{
  Search *self = (Search *) user_data + item;
  const EmberTrack *track = self->track;
  const EmberEpoch *epoch = &track->epochs[track->n_epochs - 1];
  EmberUnfinishedCall *calls = ember_buffer_ensure (&self->calls, track->n_unfinished * sizeof *calls);
  g_autofree EmberStackId *open = g_new (EmberStackId, track->n_unfinished + 1);
  gint64 next_ns = ember_track_get_time (track, track->n_rows - 1);
  gint64 busy_ns = 0;
  gsize n_ahead = track->n_unfinished;
  gsize n_open = 0;
  gsize n_found = 0;

  for (gsize row = track->n_rows; row-- > 0;)
    {
      EmberStackId stack = ember_row_get_stack (track->rows[row]);
      gint64 length_ns;

      epoch -= row < epoch->first_row;
      length_ns = next_ns - (epoch->base_ns + track->rows[row].time_low);
      next_ns -= length_ns;
      busy_ns += stack != EMBER_STACK_EMPTY ? length_ns : 0;

      if (n_ahead > 0 && self->last_rows[n_ahead - 1] == row + 1)
        {
          open[n_open++] = stack;
          n_ahead--;
        }

      if (n_open > 0 && open[n_open - 1] == stack)
        {
          EmberOp op = ember_row_get_op (track->rows[row]);

          self->unfinished_ns += length_ns;
          if (op == EMBER_OP_ENTER || op == EMBER_OP_PUT_BACK)
            calls[n_found++] = (EmberUnfinishedCall){ open[--n_open], row };
        }
    }

  if (n_found > 1)
    qsort (calls, n_found, sizeof *calls, compare_calls);
  self->track->n_unfinished = n_found;
  self->busy_ns = busy_ns;
}

static void
warn_if_much (EmberBuilder *self, gulong n_calls, double percent)
{
  if (percent >= WARNING_PERCENT)
    ember_builder_warn (
        self,
        /* xgettext:c-format */
        ngettext ("%lu call never ended, and takes %.0f%% of the time by itself. It is shown up "
                  "to its thread’s last event. Record until it ends, or hide it.",
                  "%lu calls never ended, and take %.0f%% of the time by themselves. They are shown "
                  "up to their threads’ last events. Record until they end, or hide them.",
                  n_calls),
        n_calls, percent);
}

void
ember_builder_find_unfinished (EmberBuilder *self)
{
  EmberProfileStore *store = self->store;
  guint64 n_unfinished = store->public.repairs[EMBER_REPAIR_NEVER_LEFT];
  g_autofree Search *searches = NULL;
  guint n_searches = 0;
  double busy_ns = 0;
  double unfinished_ns = 0;

  if (n_unfinished == 0)
    return;

  searches = g_new (Search, store->tracks->len + 1);
  for (guint i = 0, index = 0; i < self->track_builders->len; i++)
    {
      EmberTrackBuilder *track_builder = ember_builder_get_track (self, i);
      EmberTrack *track =
          track_builder->n_rows > 0 ? &g_array_index (store->tracks, EmberTrack, index++) : NULL;

      if (track == NULL || track->kind != EMBER_TRACK_CALLS)
        continue;

      track->n_unfinished = track_builder->n_unfinished;
      searches[n_searches++] = (Search){ track, track_builder->unfinished_rows.data };
    }

  ember_parallel_run (ember_parallel_get_width_for_rows (n_searches, store->public.n_rows), n_searches,
                      search_track, searches);

  for (Search *search = searches; search < searches + n_searches; search++)
    {
      search->track->unfinished = ember_profile_store_adopt (
          store, &search->calls, search->track->n_unfinished * sizeof (EmberUnfinishedCall));
      busy_ns += (double) search->busy_ns;
      unfinished_ns += (double) search->unfinished_ns;
    }

  warn_if_much (self, n_unfinished, 100 * unfinished_ns / MAX (busy_ns, 1));
}
