/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gather.h"

#include "ember-callgraph-private.h"
#include "ember-parallel.h"

typedef struct
{
  guint32 track;
  EmberGauge gauge;
  EmberWindow window;
} Part;

typedef struct
{
  const EmberProfile *profile;
  const EmberQuery *query;
  const EmberIndex *index;
  EmberJob *job;
  GArray *parts;
  EmberLedger *ledgers; /* by worker */
} Gather;

EmberFrameId
ember_gather_get_group (const EmberThread *thread, EmberGrouping grouping)
{
  if (grouping == EMBER_GROUP_ALL)
    return EMBER_FRAME_NONE;

  return grouping == EMBER_GROUP_THREAD ? thread->frame : thread->process_frame;
}

/* Each sample goes under the calls with start <= time < end. */
static void
graft_samples (const Gather *self, const Part *part, const EmberTrack *calls, EmberScan *scan,
               EmberFrameId group)
{
  const gsize rows_per_poll = 4096;

  for (gsize row = part->window.first; row < part->window.end; row++)
    {
      gsize after = ember_track_find_row (calls, ember_track_get_time (part->gauge.track, row) + 1);

      if (row % rows_per_poll == 0 && !ember_job_poll (self->job))
        return;

      ember_ledger_set_section (scan->ledger, group,
                                after > 0 ? ember_row_get_stack (calls->rows[after - 1]) : EMBER_STACK_EMPTY);
      ember_scan_rows (scan, row, row + 1);
    }
}

static void
gather_part (gsize item, guint worker, gpointer user_data)
{
  const Gather *self = user_data;
  const Part *part = &g_array_index (self->parts, Part, item);
  const EmberTrack *track = part->gauge.track;
  const EmberTrack *calls = ember_profile_find_track (self->profile, track->thread, EMBER_TRACK_CALLS);
  const EmberWindow *window = &part->window;
  EmberFrameId group = ember_gather_get_group (&self->profile->threads[track->thread], self->query->grouping);
  g_auto (EmberScan) scan = { 0 };

  ember_scan_init (&scan, &part->gauge, &self->ledgers[worker]);
  ember_ledger_set_section (scan.ledger, group, EMBER_STACK_EMPTY);

  if (track->kind != EMBER_TRACK_SAMPLES)
    {
      ember_scan_begin_window (&scan, window);
      ember_index_scan (self->index, part->track, &scan, window->first, window->end - 1, self->job);
      if (ember_job_poll (self->job))
        ember_scan_end_window (&scan, window, self->profile);
    }
  else if (self->query->graft && calls != NULL)
    graft_samples (self, part, calls, &scan, group);
  else
    ember_index_scan (self->index, part->track, &scan, window->first, window->end, self->job);
}

/* Returns the number of their rows. */
static gsize
find_parts (Gather *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint8 *chosen = ember_query_choose_threads (self->query, profile);
  guint32 metric = ember_query_find_metric (self->query, profile);
  gsize n_rows = 0;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = &profile->tracks[i];
      Part part = { .track = i };

      if (chosen[track->thread] && ember_gauge_init (&part.gauge, track, metric, self->query->cpu)
          && ember_window_init (&part.window, profile, track, self->query->range))
        {
          g_array_append_val (self->parts, part);
          n_rows += part.window.end - part.window.first;
        }
    }

  return n_rows;
}

EmberCallgraph *
ember_gather (EmberProfile *profile, const EmberQuery *query, const EmberIndex *index, EmberJob *job)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  Gather self = { profile, query, index, job, parts };
  gsize n_rows = find_parts (&self);
  guint n_ledgers = ember_parallel_get_width_for_rows (parts->len, n_rows);
  g_autofree EmberLedger *ledgers = g_new (EmberLedger, n_ledgers);
  EmberCallgraph *graph;

  self.ledgers = ledgers;
  for (guint i = 0; i < n_ledgers; i++)
    ember_ledger_init (&ledgers[i], profile);
  ember_job_expect (job, n_rows);

  ember_parallel_run (n_ledgers, parts->len, gather_part, &self);
  graph = ember_callgraph_new (profile, query, ledgers, n_ledgers, job);

  for (guint i = 0; i < n_ledgers; i++)
    ember_ledger_clear (&ledgers[i]);

  return graph;
}
