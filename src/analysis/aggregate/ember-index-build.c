/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-index-private.h"

#include "ember-parallel.h"

/* A block of this many steps that still has no summary may take one twice as large. */
#define LONG_BLOCK_STEPS 64

/* A long track is cut into segments, whose blocks are built side by side. With few, a slow core would end
 * long after the others. */
#define SEGMENTS_PER_WORKER 16
#define MIN_SEGMENT_STEPS 64

#define STEP_ROWS 8192

/* What the summaries of blocks may take. Each stack is in one of them at least. */
#define BYTES_PER_ROW 1.5
#define BYTES_PER_STACK 36

#define MIN_DIVERSE_ENTRIES 1024
#define MAX_ROWS_PER_DIVERSE_ENTRY 6

typedef struct
{
  guint32 track;
  gsize first;
  gsize end;
  gboolean is_last; /* of its track */
  GArray *blocks;   /* EmberPiece, which own their summaries */
} Segment;

/* A summary of summaries that is to be made. */
typedef struct
{
  guint32 track;
  gsize first_block;
  gpointer *place;
} Merge;

typedef struct
{
  EmberIndex *index;
  const EmberProfile *profile;
  const EmberIndexTuning *tuning;
  EmberRowWeigher *weighers;    /* by track */
  EmberStatsByStack *by_worker; /* by worker */
  guint n_workers;
  GArray *segments;
  GArray *merges; /* of the level in the making */
  gsize span;     /* its blocks for each summary */
  EmberJob *job;
} Build;

static void
restart (EmberScan *scan)
{
  ember_stats_by_stack_reset (scan->by_stack);
  ember_scan_restart (scan);
}

static EmberBlockSummary *
summarize (const Build *self, const EmberScan *scan, gsize n_rows)
{
  gsize n_diverse_entries = MAX (self->tuning->min_diverse_entries, n_rows / MAX_ROWS_PER_DIVERSE_ENTRY);

  return ember_block_summary_new (scan, scan->by_stack->n_entries >= n_diverse_entries);
}

static void
add_segments (Build *self, guint32 track)
{
  gsize step_rows = self->tuning->step_rows;
  gsize n_rows = self->profile->tracks[track].n_rows;
  gsize n_steps = (n_rows - 1) / step_rows; /* the last row has no length */
  gsize n_segments = MIN (n_rows * self->n_workers * SEGMENTS_PER_WORKER / self->profile->n_rows,
                          n_steps / MIN_SEGMENT_STEPS);

  n_segments = MAX (n_segments, 1);
  for (gsize i = 0; i < n_segments && n_steps > 0; i++)
    {
      Segment segment = { track, n_steps * i / n_segments * step_rows,
                          n_steps * (i + 1) / n_segments * step_rows, i + 1 == n_segments };

      g_array_append_val (self->segments, segment);
    }
}

/* Rows that never add up to a small enough summary stay without one. */
static void
build_blocks (gsize item, guint worker, gpointer user_data)
{
  const Build *build = user_data;
  const EmberIndexTuning *tuning = build->tuning;
  Segment *segment = &g_array_index (build->segments, Segment, item);
  EmberPiece block = { segment->first, segment->first };
  g_auto (EmberScan) scan = { 0 };
  gsize size = 0;

  segment->blocks = g_array_new (FALSE, FALSE, sizeof (EmberPiece));
  ember_scan_init (&scan, &build->weighers[segment->track], &build->by_worker[worker]);
  restart (&scan);

  while (block.end < segment->end && ember_job_poll (build->job))
    {
      gsize n_rows = block.end + tuning->step_rows - block.first;
      gboolean is_long = n_rows >= LONG_BLOCK_STEPS * tuning->step_rows;
      gsize max_size = (gsize) ((double) n_rows * tuning->bytes_per_row * (is_long ? 2 : 1));
      gboolean ends_segment;

      ember_scan_rows (&scan, block.end, block.end + tuning->step_rows);
      ember_job_advance (build->job, tuning->step_rows);
      block.end += tuning->step_rows;

      /* No higher summary reaches across a block without one, so the last of a segment may have a larger one.
       */
      ends_segment = block.end == segment->end && !segment->is_last;
      if (ember_block_summary_estimate_size (&scan) <= MAX (max_size, ends_segment ? size : 0))
        {
          block.summary = summarize (build, &scan, n_rows);
          size += ember_block_summary_get_size (block.summary);
        }
      else if (!ends_segment)
        continue;

      g_array_append_val (segment->blocks, block);
      block = (EmberPiece){ block.end, block.end };
      restart (&scan);
    }
}

static GPtrArray *
add_level (EmberTrackIndex *self)
{
  GPtrArray *summaries = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_block_summary_free);

  g_ptr_array_add (self->levels, summaries);
  return summaries;
}

static void
adopt_blocks (EmberTrackIndex *self, Segment *segment)
{
  if (self->bounds == NULL)
    {
      self->bounds = g_array_new (FALSE, FALSE, sizeof (gsize));
      self->levels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
      g_array_append_val (self->bounds, segment->first);
      add_level (self);
    }

  for (guint i = 0; i < segment->blocks->len; i++)
    {
      const EmberPiece *block = &g_array_index (segment->blocks, EmberPiece, i);

      g_array_append_val (self->bounds, block->end);
      g_ptr_array_add (g_ptr_array_index (self->levels, 0), (gpointer) block->summary);
    }

  g_array_unref (segment->blocks);
}

static gboolean
can_merge (const GArray *pieces)
{
  for (guint i = 0; i < pieces->len; i++)
    {
      const EmberBlockSummary *summary = g_array_index (pieces, EmberPiece, i).summary;

      if (summary == NULL || ember_block_summary_get_columns (summary) != NULL)
        return FALSE;
    }

  return TRUE;
}

/* A summary is kept only if it is at most half of those that it replaces, so all levels together are at most
 * twice the first. */
static void
merge_blocks (gsize item, guint worker, gpointer user_data)
{
  const Build *build = user_data;
  const Merge *merge = &g_array_index (build->merges, Merge, item);
  const EmberTrackIndex *index = &build->index->tracks[merge->track];
  gsize end_block = merge->first_block + build->span;
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (EmberPiece));
  g_autoptr (EmberBlockSummary) summary = NULL;
  g_auto (EmberScan) scan = { 0 };
  gsize replaced = 0;

  ember_track_index_split (index, merge->first_block, end_block, pieces);
  if (!can_merge (pieces))
    return;

  ember_scan_init (&scan, &build->weighers[merge->track], &build->by_worker[worker]);
  restart (&scan);

  for (guint i = 0; i < pieces->len; i++)
    {
      const EmberBlockSummary *part = g_array_index (pieces, EmberPiece, i).summary;

      if (!ember_job_poll (build->job))
        return;

      ember_block_summary_replay (part, &scan);
      replaced += ember_block_summary_get_size (part);
    }

  summary = summarize (build, &scan,
                       ember_track_index_get_bound (index, end_block)
                           - ember_track_index_get_bound (index, merge->first_block));
  if (ember_block_summary_get_size (summary) <= replaced / 2)
    *merge->place = g_steal_pointer (&summary);
}

/* Returns whether any track has enough blocks for the level. */
static gboolean
build_level (Build *self)
{
  g_array_set_size (self->merges, 0);

  for (guint32 track = 0; track < self->index->n_tracks; track++)
    {
      EmberTrackIndex *index = &self->index->tracks[track];
      gsize n_summaries = index->bounds != NULL ? (index->bounds->len - 1) / self->span : 0;
      GPtrArray *summaries;

      if (n_summaries == 0)
        continue;

      summaries = add_level (index);
      g_ptr_array_set_size (summaries, (gint) n_summaries);
      for (gsize i = 0; i < n_summaries; i++)
        g_array_append_vals (self->merges, &(Merge){ track, i * self->span, &summaries->pdata[i] }, 1);
    }

  ember_parallel_run (MIN (self->n_workers, self->merges->len), self->merges->len, merge_blocks, self);
  return self->merges->len > 0;
}

static gsize
measure_track (const EmberTrackIndex *self)
{
  gsize size = 0;

  for (guint level = 0; self->levels != NULL && level < self->levels->len; level++)
    for (guint i = 0; i < ((GPtrArray *) g_ptr_array_index (self->levels, level))->len; i++)
      if (ember_track_index_get_summary (self, level, i) != NULL)
        size += ember_block_summary_get_size (ember_track_index_get_summary (self, level, i));

  return size;
}

static void
build_summaries (Build *self)
{
  for (guint i = 0; i < self->n_workers; i++)
    ember_stats_by_stack_init (&self->by_worker[i], self->profile);

  ember_parallel_run (MIN (self->n_workers, self->segments->len), self->segments->len, build_blocks, self);
  for (guint i = 0; i < self->segments->len; i++)
    {
      Segment *segment = &g_array_index (self->segments, Segment, i);

      adopt_blocks (&self->index->tracks[segment->track], segment);
    }

  for (self->span = EMBER_INDEX_FAN_OUT; ember_job_poll (self->job) && build_level (self);)
    self->span *= EMBER_INDEX_FAN_OUT;

  for (guint i = 0; i < self->n_workers; i++)
    ember_stats_by_stack_clear (&self->by_worker[i]);
}

EmberIndex *
ember_index_new (const EmberProfile *profile, guint32 metric, EmberCpuFilter cpu, const EmberIdle *idle,
                 const EmberIndexTuning *tuning, EmberJob *job)
{
  g_autoptr (EmberIndex) self = g_atomic_rc_box_new0 (EmberIndex);
  guint n_workers = ember_parallel_get_width (profile->n_rows);
  g_autofree EmberRowWeigher *weighers = g_new (EmberRowWeigher, profile->n_tracks);
  g_autofree EmberStatsByStack *by_worker = g_new (EmberStatsByStack, n_workers);
  g_autoptr (GArray) segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  g_autoptr (GArray) merges = g_array_new (FALSE, FALSE, sizeof (Merge));
  EmberIndexTuning usual = { STEP_ROWS,
                             MAX (BYTES_PER_ROW, BYTES_PER_STACK * (double) profile->n_stacks
                                                     / (double) (profile->n_rows + 1)),
                             MIN_DIVERSE_ENTRIES };
  Build build = { self,     profile,   tuning != NULL ? tuning : &usual,
                  weighers, by_worker, n_workers,
                  segments, merges,    .job = job };

  self->tracks = g_new0 (EmberTrackIndex, profile->n_tracks);
  self->n_tracks = profile->n_tracks;
  ember_job_expect (job, profile->n_rows);

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (ember_row_weigher_init (&weighers[i], &profile->tracks[i], metric, cpu))
      {
        weighers[i].idle = ember_idle_get_states (idle, profile->tracks[i].thread);
        add_segments (&build, i);
      }

  build_summaries (&build);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    self->size += measure_track (&self->tracks[i]);

  return ember_job_poll (job) ? g_steal_pointer (&self) : NULL;
}
