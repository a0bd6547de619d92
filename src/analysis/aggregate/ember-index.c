/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-index.h"

#include "ember-block-summary.h"
#include "ember-parallel.h"

#define FAN_OUT 4
#define ROWS_PER_POLL ((gsize) 1 << 18)

/* Where stacks hardly repeat, a block this long settles for a summary twice as large. */
#define STEPS_BEFORE_SETTLING 64

static const EmberIndexTuning default_tuning = { .step_rows = 8192, .bytes_per_row = 1.5 };

typedef struct
{
  GArray *bounds;    /* gsize: block i has the rows from bounds[i] up to bounds[i + 1] */
  GPtrArray *levels; /* of GPtrArray: summary i of level l sums up FAN_OUT^l blocks, or is NULL */
  gsize size;
} TrackIndex;

struct _EmberIndex
{
  TrackIndex *tracks;
  guint32 n_tracks;
};

static gsize
get_bound (const TrackIndex *self, gsize block)
{
  return g_array_index (self->bounds, gsize, block);
}

static const EmberBlockSummary *
get_summary (const TrackIndex *self, guint level, gsize index)
{
  const GPtrArray *summaries = level < self->levels->len ? g_ptr_array_index (self->levels, level) : NULL;

  return summaries != NULL && index < summaries->len ? g_ptr_array_index (summaries, index) : NULL;
}

/* Replays the largest summaries that make up the blocks, and returns their size. */
static gsize
replay_blocks (const TrackIndex *self, EmberScan *scan, gsize first, gsize end)
{
  gsize size = 0;

  while (first < end)
    {
      const EmberBlockSummary *best = get_summary (self, 0, first);
      gsize best_span = 1;
      guint level = 1;

      for (gsize span = FAN_OUT; first % span == 0 && first + span <= end; span *= FAN_OUT, level++)
        if (get_summary (self, level, first / span) != NULL)
          {
            best = get_summary (self, level, first / span);
            best_span = span;
          }

      ember_block_summary_replay (best, scan);
      size += ember_block_summary_get_size (best);
      first += best_span;
    }

  return size;
}

static void
scan_rows (EmberScan *scan, gsize first, gsize end, EmberJob *job)
{
  for (; first < end && ember_job_poll (job); first += ROWS_PER_POLL)
    {
      gsize n_rows = MIN (end - first, ROWS_PER_POLL);

      ember_scan_rows (scan, first, first + n_rows);
      ember_job_advance (job, n_rows);
    }
}

/* How many bounds lie before @row. */
static gsize
count_bounds_before (const TrackIndex *self, gsize row)
{
  gsize low = 0;

  for (gsize high = self->bounds->len; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (get_bound (self, middle) < row)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

void
ember_index_scan (const EmberIndex *self, guint32 track, EmberScan *scan, gsize first, gsize end,
                  EmberJob *job)
{
  const TrackIndex *index = self != NULL && self->tracks[track].bounds != NULL ? &self->tracks[track] : NULL;
  gsize first_block = index != NULL ? count_bounds_before (index, first) : 0;
  gsize end_block = index != NULL ? count_bounds_before (index, end + 1) - 1 : 0;

  if (first_block < end_block)
    {
      scan_rows (scan, first, get_bound (index, first_block), job);
      replay_blocks (index, scan, first_block, end_block);
      first = get_bound (index, end_block);
      ember_job_advance (job, first - get_bound (index, first_block));
    }

  scan_rows (scan, first, end, job);
}

typedef struct
{
  EmberIndex *index;
  const EmberProfile *profile;
  guint32 metric;
  EmberCpuFilter cpu;
  const EmberIdle *idle;
  const EmberIndexTuning *tuning;
  EmberStatsByStack *by_worker; /* by worker */
  EmberJob *job;
} Build;

static void
restart (EmberScan *scan)
{
  ember_stats_by_stack_reset (scan->by_stack);
  scan->clock = 0;
  scan->n_unpaired = scan->n_open = 0;
}

static GPtrArray *
add_level (TrackIndex *self)
{
  GPtrArray *summaries = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (self->levels, summaries);
  return summaries;
}

/* Rows that never add up to a small enough summary stay without one. */
static void
build_blocks (TrackIndex *self, const Build *build, EmberScan *scan)
{
  const EmberIndexTuning *tuning = build->tuning;
  GPtrArray *summaries = add_level (self);
  gsize first = 0;

  g_array_append_val (self->bounds, first);

  for (gsize end = tuning->step_rows; end < scan->weigher.track->n_rows && ember_job_poll (build->job);
       end += tuning->step_rows)
    {
      gboolean settles = end - first >= STEPS_BEFORE_SETTLING * tuning->step_rows;

      ember_scan_rows (scan, end - tuning->step_rows, end);
      ember_job_advance (build->job, tuning->step_rows);
      if (ember_block_summary_estimate_size (scan)
          > (end - first) * tuning->bytes_per_row * (settles ? 2 : 1))
        continue;

      g_ptr_array_add (summaries, ember_block_summary_new (scan));
      self->size += ember_block_summary_get_size (g_ptr_array_index (summaries, summaries->len - 1));
      g_array_append_val (self->bounds, end);
      first = end;
      restart (scan);
    }
}

/* A summary is kept only if it is at most half of those that it replaces, so all levels together are at most
 * twice the first. */
static void
build_level (TrackIndex *self, EmberScan *scan, gsize span, EmberJob *job)
{
  GPtrArray *summaries = add_level (self);

  for (gsize first = 0; first + span < self->bounds->len && ember_job_poll (job); first += span)
    {
      g_autofree EmberBlockSummary *summary = NULL;
      gsize replaced;

      restart (scan);
      replaced = replay_blocks (self, scan, first, first + span);
      summary = ember_block_summary_new (scan);

      if (ember_block_summary_get_size (summary) > replaced / 2)
        g_clear_pointer (&summary, g_free);
      else
        self->size += ember_block_summary_get_size (summary);

      g_ptr_array_add (summaries, g_steal_pointer (&summary));
    }
}

static void
build_track (gsize item, guint worker, gpointer user_data)
{
  const Build *build = user_data;
  const EmberTrack *track = &build->profile->tracks[item];
  TrackIndex *self = &build->index->tracks[item];
  g_auto (EmberScan) scan = { 0 };
  EmberRowWeigher weigher;

  if (track->n_rows <= build->tuning->step_rows
      || !ember_row_weigher_init (&weigher, track, build->metric, build->cpu))
    return;

  weigher.idle = ember_idle_get_states (build->idle, track->thread);
  self->bounds = g_array_new (FALSE, FALSE, sizeof (gsize));
  self->levels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  ember_scan_init (&scan, &weigher, &build->by_worker[worker]);
  restart (&scan);
  build_blocks (self, build, &scan);
  for (gsize span = FAN_OUT; span < self->bounds->len; span *= FAN_OUT)
    build_level (self, &scan, span, build->job);
}

EmberIndex *
ember_index_new (const EmberProfile *profile, guint32 metric, EmberCpuFilter cpu, const EmberIdle *idle,
                 const EmberIndexTuning *tuning, EmberJob *job)
{
  g_autoptr (EmberIndex) self = g_atomic_rc_box_new0 (EmberIndex);
  guint n_workers = ember_parallel_get_width (profile->n_tracks);
  g_autofree EmberStatsByStack *by_worker = g_new (EmberStatsByStack, n_workers);
  Build build = {
    self, profile, metric, cpu, idle, tuning != NULL ? tuning : &default_tuning, by_worker, job
  };

  self->tracks = g_new0 (TrackIndex, profile->n_tracks);
  self->n_tracks = profile->n_tracks;
  ember_job_expect (job, profile->n_rows);

  for (guint i = 0; i < n_workers; i++)
    ember_stats_by_stack_init (&by_worker[i], profile);
  ember_parallel_for (profile->n_tracks, build_track, &build);
  for (guint i = 0; i < n_workers; i++)
    ember_stats_by_stack_clear (&by_worker[i]);

  return ember_job_poll (job) ? g_steal_pointer (&self) : NULL;
}

EmberIndex *
ember_index_ref (EmberIndex *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
index_clear (gpointer data)
{
  EmberIndex *self = data;

  for (guint32 i = 0; i < self->n_tracks; i++)
    {
      g_clear_pointer (&self->tracks[i].bounds, g_array_unref);
      g_clear_pointer (&self->tracks[i].levels, g_ptr_array_unref);
    }

  g_free (self->tracks);
}

void
ember_index_unref (EmberIndex *self)
{
  g_atomic_rc_box_release_full (self, index_clear);
}

gsize
ember_index_get_size (const EmberIndex *self)
{
  gsize size = 0;

  for (guint32 i = 0; i < self->n_tracks; i++)
    size += self->tracks[i].size;

  return size;
}
