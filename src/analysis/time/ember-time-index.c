/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-time-index-private.h"

#include <string.h>

#include "ember-call-details.h"
#include "ember-counter-index.h"
#include "ember-marker-index.h"
#include "ember-numbers.h"
#include "ember-open-calls.h"
#include "ember-parallel.h"

typedef struct
{
  EmberTimeIndex *time_index;
  EmberJob *job;
} Build;

static void
add_track_index (EmberThreadTimeIndex *thread_index, const Build *build, const EmberTrack *track)
{
  EmberTrackTimeIndex *track_index = &thread_index->tracks[thread_index->n_tracks];
  EmberTrackTimeIndexCursor cursor = { 0 };
  EmberWeight total;

  if (track == NULL)
    return;

  thread_index->n_tracks++;
  if (!ember_track_time_index_init (track_index, build->time_index->profile, track, build->time_index->jumps,
                                    build->time_index->idle, build->job))
    return;

  total = ember_track_time_index_sum_until (track_index, &cursor, build->time_index->profile->end_ns);
  ember_weight_merge (&thread_index->total, &total);

  /* Once idle time is left out, a wait is as much to look at as running is. */
  thread_index->busy_ns +=
      build->time_index->idle != NULL ? ember_weight_get_sum (&total) : ember_weight_get_on_cpu (&total);
}

/* An allocation does not say that the thread ran until the next. */
static gboolean
weighs_bytes (const EmberProfile *profile, const EmberTrack *track)
{
  for (guint32 i = 0; i < profile->n_metrics; i++)
    if (profile->metrics[i].unit == EMBER_UNIT_BYTES && track->sources[i].kind != EMBER_SOURCE_NONE)
      return TRUE;

  return FALSE;
}

/* Of a thread's several kinds of samples, those that the default metric counts. */
static const EmberTrack *
find_samples (const EmberProfile *profile, guint32 thread)
{
  const EmberThread *owner = &profile->threads[thread];
  const EmberTrack *other;

  for (guint32 i = owner->first_track; i < owner->first_track + owner->n_tracks; i++)
    if (profile->tracks[i].kind == EMBER_TRACK_SAMPLES
        && profile->tracks[i].sources[0].kind != EMBER_SOURCE_NONE)
      return &profile->tracks[i];

  /* Beside spans, other events such as context switches would be taken for running time. */
  if (ember_profile_find_track (profile, thread, EMBER_TRACK_SPANS) != NULL)
    return NULL;

  other = ember_profile_find_track (profile, thread, EMBER_TRACK_SAMPLES);
  return other != NULL && !weighs_bytes (profile, other) ? other : NULL;
}

static void
index_thread (gsize thread, guint worker, gpointer user_data)
{
  const Build *build = user_data;
  const EmberProfile *profile = build->time_index->profile;
  const EmberTrack *calls = ember_profile_find_track (profile, thread, EMBER_TRACK_CALLS);
  EmberThreadTimeIndex *thread_index = &build->time_index->by_thread[thread];

  if (calls != NULL)
    {
      add_track_index (thread_index, build, calls);
      return;
    }

  add_track_index (thread_index, build, find_samples (profile, thread));
  add_track_index (thread_index, build, ember_profile_find_track (profile, thread, EMBER_TRACK_SPANS));
}

static int
compare_busy (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberThreadTimeIndex *by_thread = user_data;
  gint64 left = by_thread[*(const guint32 *) a].busy_ns;
  gint64 right = by_thread[*(const guint32 *) b].busy_ns;

  return EMBER_COMPARE (right, left);
}

void
ember_time_index_order_threads (EmberTimeIndex *self)
{
  guint32 n_threads = self->profile->n_threads;

  self->busiest = g_new (guint32, n_threads);
  for (guint32 i = 0; i < n_threads; i++)
    self->busiest[i] = i;
  g_qsort_with_data (self->busiest, (int) n_threads, sizeof (guint32), compare_busy, self->by_thread);
}

EmberIdle *
ember_time_index_dup_idle (const EmberProfile *profile, const EmberQuery *query)
{
  g_autoptr (EmberQuery) timed = ember_query_copy (query);

  ember_query_set_metric (timed, ember_stack_map_pick_metric (profile));
  return ember_idle_dup (profile, timed);
}

const EmberIdle *
ember_time_index_get_idle (const EmberTimeIndex *self)
{
  return self->idle;
}

EmberTimeIndex *
ember_time_index_new (EmberProfile *profile, EmberIdle *idle, EmberJob *job)
{
  g_autoptr (EmberTimeIndex) self = NULL;

  g_return_val_if_fail (ember_profile_has (profile, EMBER_FEATURE_TIMELINE), NULL);

  self = g_atomic_rc_box_new0 (EmberTimeIndex);
  self->profile = ember_profile_ref (profile);
  self->by_thread = g_new0 (EmberThreadTimeIndex, profile->n_threads);

  self->idle = ember_idle_ref (idle);
  self->running_sums = ember_running_sums_new ();
  self->stacks = profile->stacks;
  self->n_stacks = profile->n_stacks;
  self->jumps = ember_track_time_index_make_jumps (profile->stacks, profile->n_stacks);

  ember_job_expect (job, profile->n_rows);
  ember_parallel_for (profile->n_threads, index_thread, &(Build){ self, job });

  ember_time_index_order_threads (self);

  /* Whoever draws from this index must not have to wait for these. */
  ember_marker_index_get (profile);
  ember_counter_index_get (profile);
  ember_call_details_prepare (profile);

  return ember_job_poll (job) ? g_steal_pointer (&self) : NULL;
}

EmberTimeIndex *
ember_time_index_ref (EmberTimeIndex *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
time_index_clear (gpointer data)
{
  EmberTimeIndex *self = data;

  for (guint32 thread = 0; thread < self->profile->n_threads; thread++)
    {
      for (guint i = 0; i < self->by_thread[thread].n_tracks; i++)
        ember_track_time_index_clear (&self->by_thread[thread].tracks[i]);
      g_free ((gpointer) self->by_thread[thread].calls.unfinished);
      ember_joined_track_clear (&self->by_thread[thread].joined);
    }

  g_clear_pointer (&self->map, ember_stack_map_free);
  g_clear_pointer (&self->recorded, ember_time_index_unref);
  g_clear_pointer (&self->running_sums, ember_running_sums_free);
  ember_idle_unref (self->idle);
  g_free (self->by_thread);
  g_free (self->busiest);
  g_free (self->jumps);
  ember_profile_unref (self->profile);
}

void
ember_time_index_unref (EmberTimeIndex *self)
{
  g_atomic_rc_box_release_full (self, time_index_clear);
}

EmberProfile *
ember_time_index_get_profile (const EmberTimeIndex *self)
{
  return self->profile;
}

const EmberStack *
ember_time_index_get_stacks (const EmberTimeIndex *self)
{
  return self->stacks;
}

gsize
ember_time_index_get_size (const EmberTimeIndex *self)
{
  gsize size = 0;

  for (guint32 thread = 0; thread < self->profile->n_threads; thread++)
    size += self->by_thread[thread].tracks[0].size + self->by_thread[thread].tracks[1].size;

  return size;
}

const guint32 *
ember_time_index_get_busiest (const EmberTimeIndex *self)
{
  return self->busiest;
}

guint32
ember_time_index_get_max_depth (const EmberTimeIndex *self, guint32 thread)
{
  return MAX (self->by_thread[thread].tracks[0].max_depth, self->by_thread[thread].tracks[1].max_depth);
}

const EmberWeight *
ember_time_index_get_total (const EmberTimeIndex *self, guint32 thread)
{
  return &ember_time_index_get_recorded (self)->by_thread[thread].total;
}

static void
sum_bins (const EmberTimeIndex *self, guint32 thread, EmberRange range, guint n_bins, gint64 slack_ns,
          EmberWeight *bins)
{
  const EmberThreadTimeIndex *thread_index = &ember_time_index_get_recorded (self)->by_thread[thread];
  EmberRuler ruler = ember_time_index_make_ruler (self, range, n_bins);

  memset (bins, 0, n_bins * sizeof (EmberWeight));

  for (const EmberTrackTimeIndex *track_index = thread_index->tracks;
       track_index < thread_index->tracks + thread_index->n_tracks; track_index++)
    {
      EmberTrackTimeIndexCursor cursor = { 0 };
      EmberWeight before =
          ember_track_time_index_sum_roughly_until (track_index, &cursor, ruler.start_ns, slack_ns);

      for (guint bin = 0; bin < n_bins; bin++)
        {
          EmberWeight after = ember_track_time_index_sum_roughly_until (
              track_index, &cursor, ember_ruler_get_edge (&ruler, bin + 1), slack_ns);

          for (guint state = 0; state < EMBER_N_STATES; state++)
            bins[bin].by_state[state] += after.by_state[state] - before.by_state[state];
          before = after;
        }
    }
}

void
ember_time_index_get_activity (const EmberTimeIndex *self, guint32 thread, EmberRange range, guint n_bins,
                               EmberWeight *bins)
{
  sum_bins (self, thread, range, n_bins, 0, bins);
}

void
ember_time_index_get_rough_activity (const EmberTimeIndex *self, guint32 thread, EmberRange range,
                                     guint n_bins, EmberWeight *bins)
{
  sum_bins (self, thread, range, n_bins, (range.end_ns - range.start_ns) / n_bins / 2, bins);
}

EmberBox
ember_time_index_make_box (const EmberTimeIndex *self, const EmberTrackTimeIndex *track_index, gsize row,
                           guint32 depth)
{
  EmberBox box = { .thread = track_index->track->thread,
                   .stack = ember_track_time_index_climb (
                       track_index, ember_track_time_index_get_stack (track_index, row), depth) };

  ember_track_time_index_find_ends (track_index, row, depth, &box.range.start_ns, &box.range.end_ns);
  box.range.end_ns = MIN (box.range.end_ns, self->profile->end_ns) - self->profile->start_ns;
  box.range.start_ns -= self->profile->start_ns;

  return box;
}

gboolean
ember_time_index_find_box (const EmberTimeIndex *self, guint32 thread, gint64 time_ns, guint32 depth,
                           EmberBox *box)
{
  const EmberThreadTimeIndex *thread_index = &self->by_thread[thread];
  gint64 clock_ns = ember_time_index_to_clock (self, time_ns);

  /* Spans are measured, and samples only stand for a while, so spans lie on top. */
  for (guint i = thread_index->n_tracks; depth > 0 && i-- > 0;)
    {
      const EmberTrackTimeIndex *track_index = &thread_index->tracks[i];
      gsize row = ember_track_time_index_find_row (track_index, clock_ns);

      if (ember_track_get_time (track_index->track, row) <= clock_ns
          && clock_ns < ember_track_time_index_get_end (track_index, row)
          && track_index->stacks[ember_track_time_index_get_stack (track_index, row)].depth >= depth)
        {
          *box = ember_time_index_make_box (self, track_index, row, depth);
          return TRUE;
        }
    }

  return FALSE;
}

gboolean
ember_time_index_find_innermost (const EmberTimeIndex *self, guint32 thread, gint64 time_ns, EmberBox *box)
{
  const EmberThreadTimeIndex *thread_index = &self->by_thread[thread];

  for (guint i = thread_index->n_tracks; i-- > 0;)
    {
      const EmberTrackTimeIndex *track_index = &thread_index->tracks[i];
      gsize row = ember_track_time_index_find_row (track_index, ember_time_index_to_clock (self, time_ns));

      if (ember_time_index_find_box (self, thread, time_ns,
                                     self->stacks[ember_track_time_index_get_stack (track_index, row)].depth,
                                     box))
        return TRUE;
    }
  return FALSE;
}

const EmberLabels *
ember_time_index_get_labels (const EmberTimeIndex *self, const EmberBox *box)
{
  const EmberTrackTimeIndex *track_index = &self->by_thread[box->thread].tracks[0];
  const EmberTrack *track = track_index->track;
  gint64 start_ns = ember_time_index_to_clock (self, box->range.start_ns);
  gsize entry = EMBER_NO_ROW;
  g_auto (EmberOpenCalls) calls = { 0 };

  if (box->is_many || track == NULL || track->kind != EMBER_TRACK_CALLS || track->n_labels == 0)
    return NULL;

  /* Calls of no length may come first. */
  for (gsize row = ember_track_find_row (track, start_ns);
       row < track->n_rows && ember_track_get_time (track, row) == start_ns; row++)
    if (ember_track_time_index_get_stack (track_index, row) == box->stack
        && ember_track_time_index_get_kept (track_index, row) < self->stacks[box->stack].depth)
      entry = row;

  if (entry != EMBER_NO_ROW && ember_row_get_op (track->rows[entry]) == EMBER_OP_PUT_BACK)
    {
      ember_open_calls_init (&calls);
      ember_open_calls_run (&calls, track, entry);
      entry = ember_open_calls_step (&calls, entry, EMBER_OP_PUT_BACK);
    }
  return ember_track_get_labels (track, entry);
}
