/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-aggregate.h"

#include "ember-callgraph-private.h"
#include "ember-parallel.h"

typedef struct
{
  guint32 track;
  EmberRowWeigher weigher;
  EmberRowRange row_range;
} Part;

typedef struct
{
  const EmberProfile *profile;
  const EmberQuery *query;
  const EmberIndex *index;
  EmberJob *job;
  GArray *parts;
  EmberStatsByStack *by_worker; /* by worker */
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
graft_samples (const Aggregation *self, const Part *part, const EmberTrack *calls, EmberScan *scan,
               EmberFrameId group)
{
  const gsize rows_per_poll = 4096;

  for (gsize row = part->row_range.first; row < part->row_range.end; row++)
    {
      gsize after = ember_track_find_row (calls, ember_track_get_time (part->weigher.track, row) + 1);

      if (row % rows_per_poll == 0 && !ember_job_poll (self->job))
        return;

      ember_stats_by_stack_set_section (scan->by_stack, group,
                                        after > 0 ? ember_row_get_stack (calls->rows[after - 1])
                                                  : EMBER_STACK_EMPTY);
      ember_scan_rows (scan, row, row + 1);
    }
}

static void
aggregate_part (gsize item, guint worker, gpointer user_data)
{
  const Aggregation *self = user_data;
  const Part *part = &g_array_index (self->parts, Part, item);
  const EmberTrack *track = part->weigher.track;
  const EmberTrack *calls = ember_profile_find_track (self->profile, track->thread, EMBER_TRACK_CALLS);
  const EmberRowRange *row_range = &part->row_range;
  EmberFrameId group =
      ember_aggregate_get_group (&self->profile->threads[track->thread], self->query->grouping);
  g_auto (EmberScan) scan = { 0 };

  ember_scan_init (&scan, &part->weigher, &self->by_worker[worker]);
  ember_stats_by_stack_set_section (scan.by_stack, group, EMBER_STACK_EMPTY);

  if (track->kind != EMBER_TRACK_SAMPLES)
    {
      ember_scan_begin_range (&scan, row_range);
      ember_index_scan (self->index, part->track, &scan, row_range->first, row_range->end - 1, self->job);
      if (ember_job_poll (self->job))
        ember_scan_end_range (&scan, row_range, self->profile);
    }
  else if (self->query->graft && calls != NULL)
    graft_samples (self, part, calls, &scan, group);
  else
    ember_index_scan (self->index, part->track, &scan, row_range->first, row_range->end, self->job);
}

/* Returns the number of their rows. */
static gsize
find_parts (Aggregation *self, const EmberIdle *idle)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint8 *chosen = ember_query_choose_threads (self->query, profile);
  guint32 metric = ember_query_find_metric (self->query, profile);
  gsize n_rows = 0;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = &profile->tracks[i];
      Part part = { .track = i };

      if (chosen[track->thread] && ember_row_weigher_init (&part.weigher, track, metric, self->query->cpu)
          && ember_row_range_init (&part.row_range, profile, track, self->query->range))
        {
          part.weigher.idle = ember_idle_get_states (idle, track->thread);
          g_array_append_val (self->parts, part);
          n_rows += part.row_range.end - part.row_range.first;
        }
    }

  return n_rows;
}

EmberCallgraph *
ember_aggregate (EmberProfile *profile, const EmberQuery *query, const EmberIndex *index, EmberJob *job)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  Aggregation self = { profile, query, index, job, parts };
  g_autoptr (EmberIdle) idle = ember_idle_dup (profile, query);
  gsize n_rows = find_parts (&self, idle);
  guint n_workers = ember_parallel_get_width_for_rows (parts->len, n_rows);
  g_autofree EmberStatsByStack *by_worker = g_new (EmberStatsByStack, n_workers);
  EmberCallgraph *graph;

  self.by_worker = by_worker;
  for (guint i = 0; i < n_workers; i++)
    ember_stats_by_stack_init (&by_worker[i], profile);
  ember_job_expect (job, n_rows);

  ember_parallel_run (n_workers, parts->len, aggregate_part, &self);
  graph = ember_callgraph_new (profile, query, by_worker, n_workers, job);

  for (guint i = 0; i < n_workers; i++)
    ember_stats_by_stack_clear (&by_worker[i]);

  return graph;
}
