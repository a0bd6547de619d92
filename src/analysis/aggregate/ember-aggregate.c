/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-aggregate.h"

#include <stdatomic.h>

#include "ember-graph-builder.h"
#include "ember-parallel.h"

/* Rows without a summary are scanned in pieces of this length, so that workers can share a track. */
#define PIECE_ROWS ((gsize) 1 << 14)

/* Stats pay while stacks repeat. A worker hands them to the graph once it has this many entries, unless they
 * stand for many rows each. */
#define MIN_BATCH_ENTRIES 4096
#define MIN_ROWS_PER_KEPT_ENTRY 8

/* Stats keep a slot for each stack that they ever met, so after so many batches a worker takes new ones. */
#define BATCHES_PER_STATS 64

/* The rows of one track that the query takes. */
typedef struct
{
  EmberRowWeigher weigher;
  EmberRowRange row_range;
  EmberFrameId group;
  const EmberTrack *calls; /* that its samples are grafted under, or NULL */
  guint first_task;
  guint n_tasks;
  _Atomic guint n_done;
} Part;

/* A piece of a part, and what its scan leaves for the join. */
typedef struct
{
  guint part;
  EmberPiece piece;
  EmberUnpairedCall *unpaired;
  gsize n_unpaired;
  gint64 clock;
} Task;

typedef struct
{
  EmberStatsByStack by_stack;
  gsize n_rows; /* that those stand for */
  guint n_batches;
  guint8 padding[64]; /* keeps workers off each other's cache lines */
} Worker;

typedef struct
{
  const EmberProfile *profile;
  EmberJob *job;
  GArray *parts;
  GArray *tasks;
  Worker *workers;
  EmberGraphBuilder *builder;
  GArray *columns; /* EmberGroupedColumns, of the diverse summaries */
} Aggregation;

EmberFrameId
ember_aggregate_get_group (const EmberThread *thread, EmberGrouping grouping)
{
  if (grouping == EMBER_GROUP_ALL)
    return EMBER_FRAME_NONE;

  return grouping == EMBER_GROUP_THREAD ? thread->frame : thread->process_frame;
}

/* Each sample goes under the calls with start <= time < end. */
static void
graft_samples (const Part *part, const EmberPiece *piece, EmberScan *scan)
{
  for (gsize row = piece->first; row < piece->end; row++)
    {
      gsize after = ember_track_find_row (part->calls, ember_track_get_time (part->weigher.track, row) + 1);

      ember_stats_by_stack_set_section (scan->by_stack, part->group,
                                        after > 0 ? ember_row_get_stack (part->calls->rows[after - 1])
                                                  : EMBER_STACK_EMPTY);
      ember_scan_rows (scan, row, row + 1);
    }
}

static gboolean
has_lasting_rows (const Part *part)
{
  return part->weigher.track->kind != EMBER_TRACK_SAMPLES;
}

static void
scan_piece (Task *task, const Part *part, EmberScan *scan)
{
  const EmberPiece *piece = &task->piece;

  if (part->calls != NULL)
    graft_samples (part, piece, scan);
  else if (piece->summary != NULL)
    ember_block_summary_replay (piece->summary, scan);
  else if (piece->first < piece->end)
    ember_scan_rows (scan, piece->first, piece->end);

  task->unpaired = g_memdup2 (scan->unpaired.data, scan->n_unpaired * sizeof (EmberUnpairedCall));
  task->n_unpaired = scan->n_unpaired;
  task->clock = scan->clock;
}

/* Adds the rows at the ends of the range, and the calls that reach from one piece into another. */
static void
join_pieces (const Aggregation *self, const Part *part, EmberScan *scan)
{
  ember_scan_restart (scan);
  ember_scan_begin_range (scan, &part->row_range);

  for (guint i = 0; i < part->n_tasks; i++)
    {
      const Task *task = &g_array_index (self->tasks, Task, part->first_task + i);

      ember_scan_join (scan, task->unpaired, task->n_unpaired, task->clock);
    }

  ember_scan_end_range (scan, &part->row_range, self->profile);
}

static void
hand_over (Aggregation *self, Worker *worker)
{
  ember_graph_builder_add (self->builder, &worker->by_stack);
  ember_stats_by_stack_reset (&worker->by_stack);
  worker->n_rows = 0;

  if (++worker->n_batches % BATCHES_PER_STATS == 0)
    {
      ember_stats_by_stack_clear (&worker->by_stack);
      ember_stats_by_stack_init (&worker->by_stack, self->profile);
    }
}

static void
run_task (gsize item, guint worker_index, gpointer user_data)
{
  Aggregation *self = user_data;
  Worker *worker = &self->workers[worker_index];
  Task *task = &g_array_index (self->tasks, Task, item);
  Part *part = &g_array_index (self->parts, Part, task->part);
  gsize n_rows = task->piece.end - task->piece.first;
  g_auto (EmberScan) scan = { 0 };

  if (!ember_job_poll (self->job))
    return;

  ember_scan_init (&scan, &part->weigher, &worker->by_stack);
  ember_stats_by_stack_set_section (scan.by_stack, part->group, EMBER_STACK_EMPTY);
  scan_piece (task, part, &scan);
  if (++part->n_done == part->n_tasks && has_lasting_rows (part))
    join_pieces (self, part, &scan);

  ember_job_advance (self->job, n_rows);
  worker->n_rows += n_rows;
  if (worker->by_stack.n_entries >= MAX (MIN_BATCH_ENTRIES, worker->n_rows / MIN_ROWS_PER_KEPT_ENTRY))
    hand_over (self, worker);
}

static void
add_tasks (Aggregation *self, EmberPiece piece)
{
  do
    {
      Task task = { self->parts->len, piece };

      if (piece.summary == NULL)
        task.piece.end = MIN (piece.end, piece.first + PIECE_ROWS);
      g_array_append_val (self->tasks, task);
      piece.first = task.piece.end;
    }
  while (piece.first < piece.end);
}

static void
add_part (Aggregation *self, Part *part, guint32 track, const EmberIndex *index)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (EmberPiece));
  const EmberRowRange *row_range = &part->row_range;

  ember_index_split (part->calls == NULL ? index : NULL, track, row_range->first,
                     row_range->end - (has_lasting_rows (part) ? 1 : 0), pieces);

  part->first_task = self->tasks->len;
  for (guint i = 0; i < pieces->len; i++)
    {
      EmberPiece piece = g_array_index (pieces, EmberPiece, i);
      EmberGroupedColumns source = { piece.summary != NULL ? ember_block_summary_get_columns (piece.summary)
                                                           : NULL,
                                     part->group };

      add_tasks (self, piece);
      if (source.columns != NULL)
        g_array_append_val (self->columns, source);
    }

  /* Without whole rows, there are still the ends to join. */
  if (pieces->len == 0)
    add_tasks (self, (EmberPiece){ 0 });

  part->n_tasks = self->tasks->len - part->first_task;
  g_array_append_vals (self->parts, part, 1);
}

/* Returns the number of their rows. */
static gsize
find_parts (Aggregation *self, const EmberQuery *query, const EmberIdle *idle, const EmberIndex *index)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint8 *chosen = ember_query_choose_threads (query, profile);
  guint32 metric = ember_query_find_metric (query, profile);
  gsize n_rows = 0;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = &profile->tracks[i];
      Part part = { .group = ember_aggregate_get_group (&profile->threads[track->thread], query->grouping) };

      if (!chosen[track->thread] || !ember_row_weigher_init (&part.weigher, track, metric, query->cpu)
          || !ember_row_range_init (&part.row_range, profile, track, query->range))
        continue;

      part.weigher.idle = ember_idle_get_states (idle, track->thread);
      if (query->graft && !has_lasting_rows (&part))
        part.calls = ember_profile_find_track (profile, track->thread, EMBER_TRACK_CALLS);

      add_part (self, &part, i, index);
      n_rows += part.row_range.end - part.row_range.first;
    }

  return n_rows;
}

static void
run_tasks (Aggregation *self, guint n_workers)
{
  g_autofree Worker *workers = g_new0 (Worker, n_workers);

  self->workers = workers;
  for (guint i = 0; i < n_workers; i++)
    ember_stats_by_stack_init (&workers[i].by_stack, self->profile);

  ember_parallel_run_in_spans (n_workers, self->tasks->len, run_task, self);

  for (guint i = 0; i < n_workers; i++)
    {
      if (ember_job_poll (self->job))
        ember_graph_builder_add (self->builder, &workers[i].by_stack);
      ember_stats_by_stack_clear (&workers[i].by_stack);
    }
  self->workers = NULL;
}

static void
task_clear (gpointer data)
{
  g_free (((Task *) data)->unpaired);
}

EmberCallgraph *
ember_aggregate (EmberProfile *profile, const EmberQuery *query, const EmberIndex *index, EmberJob *job)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_autoptr (GArray) tasks = g_array_new (FALSE, FALSE, sizeof (Task));
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (EmberGroupedColumns));
  g_autoptr (EmberIdle) idle = ember_idle_dup (profile, query);
  g_auto (EmberGraphBuilder) builder = { 0 };
  Aggregation self = { profile, job, parts, tasks, .builder = &builder, .columns = columns };
  gsize n_rows = find_parts (&self, query, idle, index);

  g_array_set_clear_func (tasks, task_clear);
  ember_graph_builder_init (&builder, profile, query, MIN (n_rows, profile->n_stacks));
  ember_job_expect (job, n_rows);
  run_tasks (&self, ember_parallel_get_width_for_rows (tasks->len, n_rows));
  ember_graph_builder_add_columns (&builder, (gpointer) columns->data, columns->len, job);

  return ember_graph_builder_finish (&builder, job);
}
