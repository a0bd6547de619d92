/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps the part of a profile that a query's labels and markers choose, or the rest. Each stretch that is
 * kept is cut out as a range would be, so a call counts once for each that it meets. */

#include "ember-label-filter.h"
#include "ember-marker-time.h"
#include "ember-open-calls.h"
#include "ember-rewrite-private.h"

typedef struct
{
  const EmberProfile *profile;
  const EmberLabelFilter *filter;
  const GArray *marked; /* the intervals of the markers; NULL for all time */
  gboolean takes_rest;
  EmberRewriter *rewriter;
  EmberJob *job;
  GArray *path; /* EmberStackId */
} Keeper;

/* Frees @time, and returns its part in @other. */
static GArray *
intersect_and_free (GArray *time, const GArray *other)
{
  g_autoptr (GArray) all = time;

  return ember_intervals_intersect (all, other);
}

/* The time inside calls that have one of the values of @key. */
static GArray *
dup_time_in_calls (const Keeper *self, const EmberTrack *track, guint key)
{
  GArray *time = ember_intervals_new ();
  g_auto (EmberOpenCalls) calls = { 0 };
  guint n_inside = 0;
  gint64 start_ns = 0;

  ember_open_calls_init (&calls);
  for (gsize row = 0; track->n_labels > 0 && row < track->n_rows; row++)
    {
      EmberOp op = ember_row_get_op (track->rows[row]);
      gsize entry = ember_open_calls_step (&calls, row, op);

      if ((op != EMBER_OP_ENTER && op != EMBER_OP_LEAVE)
          || !ember_label_filter_test_key (self->filter, key, ember_track_get_labels (track, entry)))
        continue;

      if (op == EMBER_OP_ENTER && n_inside++ == 0)
        start_ns = ember_track_get_time (track, row);
      else if (op == EMBER_OP_LEAVE && --n_inside == 0)
        ember_intervals_add (time, start_ns, ember_track_get_time (track, row));
    }
  return time;
}

static GArray *
dup_time_in_spans (const Keeper *self, const EmberTrack *track, guint key)
{
  GArray *time = ember_intervals_new ();

  for (const EmberRowLabels *entry = track->labels; entry < track->labels + track->n_labels; entry++)
    if (entry->row + 1 < track->n_rows && ember_label_filter_test_key (self->filter, key, entry->labels))
      ember_intervals_add (time, ember_track_get_time (track, entry->row),
                           ember_track_get_time (track, entry->row + 1));
  return time;
}

/* Of a track of calls or spans. */
static GArray *
dup_chosen_time (const Keeper *self, const EmberTrack *track)
{
  GArray *time = ember_intervals_new ();

  /* With the last instant, at which there may be calls of no length. */
  ember_intervals_add (time, ember_track_get_time (track, 0),
                       ember_track_get_time (track, track->n_rows - 1) + 1);
  for (guint key = 0; key < ember_label_filter_count_keys (self->filter); key++)
    {
      g_autoptr (GArray) labeled = track->kind == EMBER_TRACK_CALLS ? dup_time_in_calls (self, track, key)
                                                                    : dup_time_in_spans (self, track, key);

      time = intersect_and_free (time, labeled);
    }
  return self->marked != NULL ? intersect_and_free (time, self->marked) : time;
}

static void
copy_row (const Keeper *self, const EmberTrack *track, gsize index, gint64 time_ns)
{
  EmberRow row = track->rows[index];

  ember_rewriter_add_row (self->rewriter, time_ns, ember_row_get_stack (row), ember_row_get_state (row),
                          ember_row_get_op (row), index);
  ember_rewriter_copy_labels (self->rewriter, index);
}

/* Enters at @time_ns all the calls that are open in @row. */
static void
enter_calls (const Keeper *self, const EmberTrack *track, const EmberOpenCalls *calls, gsize row,
             gint64 time_ns)
{
  EmberStackId stack = ember_row_get_stack (track->rows[row]);
  EmberState state = ember_row_get_state (track->rows[row]);

  ember_rewrite_list_path (self->profile, stack, self->path);
  for (guint i = 0; i < calls->open->len; i++)
    {
      ember_rewriter_add_row (self->rewriter, time_ns, g_array_index (self->path, EmberStackId, i), state,
                              EMBER_OP_ENTER, row);
      ember_rewriter_copy_labels (self->rewriter, g_array_index (calls->open, gsize, i));
    }
  if (calls->open->len < self->path->len)
    ember_rewriter_add_row (self->rewriter, time_ns, stack, state, EMBER_OP_NONE, row);
}

static void
leave_calls (const Keeper *self, EmberRow row, gint64 time_ns)
{
  EmberStackId stack = ember_profile_get_own_stack (self->profile, ember_row_get_stack (row));
  EmberState state = ember_row_get_state (row);

  if (stack != ember_row_get_stack (row))
    ember_rewriter_add_row (self->rewriter, time_ns, stack, state, EMBER_OP_NONE, EMBER_NO_ROW);
  while (stack != EMBER_STACK_EMPTY)
    {
      stack = self->profile->stacks[stack].parent;
      ember_rewriter_add_row (self->rewriter, time_ns, stack, state, EMBER_OP_LEAVE, EMBER_NO_ROW);
    }
}

/* The first row from @time_ns on that is kept. A call that ends at that instant is left out, and so are the
 * calls of no length at its very end, since those cannot be kept without it. */
static gsize
find_first_row (const EmberTrack *track, gint64 time_ns)
{
  gsize first = ember_track_find_row (track, time_ns);
  guint n_entered = 0;

  for (gsize row = first; row < track->n_rows && ember_track_get_time (track, row) == time_ns; row++)
    {
      EmberOp op = ember_row_get_op (track->rows[row]);

      if (op == EMBER_OP_ENTER)
        n_entered++;
      else if (op == EMBER_OP_LEAVE && n_entered > 0)
        n_entered--;
      else if (op != EMBER_OP_NONE || row == first)
        {
          first = row + 1;
          n_entered = 0;
        }
    }
  return first;
}

static void
keep_calls (const Keeper *self, const EmberTrack *track, const GArray *time)
{
  const EmberEpoch *epoch = track->epochs;
  g_auto (EmberOpenCalls) calls = { 0 };
  gsize row = 0;

  ember_open_calls_init (&calls);
  for (guint i = 0; i < time->len && row < track->n_rows && ember_rewrite_poll (self->job, i); i++)
    {
      EmberInterval interval = ember_intervals_get (time, i);

      for (gsize first = find_first_row (track, interval.start_ns); row < first; row++)
        ember_open_calls_step (&calls, row, ember_row_get_op (track->rows[row]));
      if (row > 0)
        enter_calls (self, track, &calls, row - 1, interval.start_ns);

      for (; row < track->n_rows && ember_track_step_time (track, &epoch, row) < interval.end_ns; row++)
        {
          if (!ember_rewrite_poll (self->job, row))
            return;
          ember_open_calls_step (&calls, row, ember_row_get_op (track->rows[row]));
          copy_row (self, track, row, ember_track_step_time (track, &epoch, row));
        }
      if (row > 0)
        leave_calls (self, track->rows[row - 1], interval.end_ns);
    }
}

static void
keep_spans (const Keeper *self, const EmberTrack *track, const GArray *time)
{
  gint64 last_ns = ember_track_get_time (track, track->n_rows - 1);

  for (guint i = 0; i < time->len && ember_rewrite_poll (self->job, i); i++)
    {
      EmberInterval interval = ember_intervals_get (time, i);
      gsize first = MAX (ember_track_find_row (track, interval.start_ns + 1), 1) - 1;
      gsize end = MIN (ember_track_find_row (track, interval.end_ns), track->n_rows - 1);

      for (gsize row = first; row < end; row++)
        copy_row (self, track, row, MAX (ember_track_get_time (track, row), interval.start_ns));
      if (first < end)
        ember_rewriter_add_row (self->rewriter, MIN (interval.end_ns, last_ns), EMBER_STACK_EMPTY,
                                ember_row_get_state (track->rows[end - 1]), EMBER_OP_NONE, EMBER_NO_ROW);
    }
}

static void
keep_samples (const Keeper *self, const EmberTrack *track)
{
  const EmberEpoch *epoch = track->epochs;

  for (gsize row = 0; row < track->n_rows && ember_rewrite_poll (self->job, row); row++)
    {
      gint64 time_ns = ember_track_step_time (track, &epoch, row);
      gboolean is_chosen = (self->marked == NULL || ember_intervals_contain (self->marked, time_ns))
                           && ember_label_filter_test (self->filter, ember_track_get_labels (track, row));

      if (self->takes_rest ? !is_chosen : is_chosen)
        copy_row (self, track, row, time_ns);
    }
}

static void
keep_calls_or_spans (const Keeper *self, const EmberTrack *track)
{
  g_autoptr (GArray) chosen = dup_chosen_time (self, track);
  g_autoptr (GArray) kept = self->takes_rest ? ember_intervals_complement (chosen) : g_array_ref (chosen);

  if (track->kind == EMBER_TRACK_CALLS)
    keep_calls (self, track, kept);
  else
    keep_spans (self, track, kept);
}

EmberProfile *
ember_keep_time (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberRewriter) rewriter = ember_rewriter_new (profile, job);
  g_autoptr (EmberLabelFilter) filter = ember_label_filter_new (query->labels);
  g_autoptr (GArray) marked =
      query->markers != NULL ? ember_markers_dup_time (profile, query->markers) : NULL;
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (EmberStackId));
  Keeper self = { profile, filter, marked, query->takes_rest, rewriter, job, path };

  for (guint32 i = 0; i < profile->n_tracks && ember_job_poll (job); i++)
    {
      ember_rewriter_begin_track (rewriter, &profile->tracks[i]);
      if (profile->tracks[i].kind == EMBER_TRACK_SAMPLES)
        keep_samples (&self, &profile->tracks[i]);
      else
        keep_calls_or_spans (&self, &profile->tracks[i]);
      ember_rewriter_end_track (rewriter);
    }

  return ember_rewriter_finish (rewriter, NULL);
}
