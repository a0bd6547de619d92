/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What happened inside some calls of a function, against the others. */

#include "ember-calls-private.h"

#include <glib/gi18n.h>

#include "ember-graph-builder.h"
#include "ember-parallel.h"

/* What one worker has found. Time belongs to the band while some call in it is open. Of calls within calls,
 * the outermost counts. */
typedef struct
{
  EmberCallWalk walk;
  const gint64 *durations;
  EmberBand band;
  EmberStatsByStack by_side[2]; /* these three are by EmberSide */
  guint64 n_open[2];
  guint64 n_calls[2];
  guint8 padding[64]; /* keeps workers off each other's cache lines */
} Split;

static EmberSide
side_of (const Split *self, guint64 number)
{
  gint64 duration = self->durations[number];

  return duration >= self->band.low && duration <= self->band.high ? EMBER_SIDE_AFTER : EMBER_SIDE_BEFORE;
}

static void
choose_side (Split *self)
{
  self->walk.spent =
      &self->by_side[self->n_open[EMBER_SIDE_AFTER] > 0 ? EMBER_SIDE_AFTER : EMBER_SIDE_BEFORE];
}

static void
split_begin_cb (EmberCallWalk *walk, guint64 number)
{
  Split *self = (Split *) walk;
  EmberSide side = side_of (self, number);

  self->n_calls[side] += self->n_open[side] == 0 && self->n_open[EMBER_SIDE_AFTER] == 0;
  self->n_open[side]++;
  choose_side (self);
}

static void
split_end_cb (EmberCallWalk *walk, const EmberWalkedCall *call)
{
  Split *self = (Split *) walk;

  self->n_open[side_of (self, call->number)]--;
  choose_side (self);
}

typedef struct
{
  const EmberCallsStore *calls;
  Split *splits; /* by worker */
  guint n_workers;
  EmberJob *job;
} Splitting;

static void
split_track (gsize track, guint worker, gpointer user_data)
{
  const Splitting *self = user_data;
  EmberCallWalk *walk = &self->splits[worker].walk;

  walk->n_calls = self->calls->first_numbers[track];
  ember_call_walk_run (walk, &walk->profile->tracks[track], self->job);
}

static void
split_tracks (Splitting *self, EmberBand band)
{
  const EmberProfile *profile = self->calls->profile;

  for (Split *split = self->splits; split < self->splits + self->n_workers; split++)
    {
      *split = (Split){ ember_calls_make_walk (self->calls), self->calls->durations.data, band };
      split->walk.begin = split_begin_cb;
      split->walk.end = split_end_cb;
      ember_stats_by_stack_init (&split->by_side[EMBER_SIDE_BEFORE], profile);
      ember_stats_by_stack_init (&split->by_side[EMBER_SIDE_AFTER], profile);
    }

  ember_job_expect (self->job, profile->n_rows);
  ember_parallel_run (self->n_workers, profile->n_tracks, split_track, self);
}

/* Takes the side's stats from the workers, and adds its calls to @n_calls. Both sides start at the function,
 * wherever it was called from. */
static EmberCallgraph *
make_side (const Splitting *self, EmberSide side, guint64 *n_calls)
{
  g_autoptr (EmberQuery) query = ember_query_copy (self->calls->query);
  g_auto (EmberGraphBuilder) builder = { 0 };
  EmberCallgraph *graph;

  query->grouping = EMBER_GROUP_ALL;
  if (ember_by_names_functions (query->by))
    ember_query_add_filter (query, EMBER_FILTER_FOCUS, self->calls->name);

  ember_graph_builder_init (&builder, self->calls->profile, query, self->splits->by_side[side].n_entries);
  for (Split *split = self->splits; split < self->splits + self->n_workers; split++)
    {
      ember_graph_builder_add (&builder, &split->by_side[side]);
      ember_stats_by_stack_clear (&split->by_side[side]);
      *n_calls += split->n_calls[side];
    }

  graph = ember_graph_builder_finish (&builder, self->job);
  if (graph != NULL)
    graph->has_calls = FALSE;

  return graph;
}

EmberComparison *
ember_calls_compare (const EmberCalls *self, EmberBand band, EmberJob *job, GError **error)
{
  const EmberCallsStore *calls = (const EmberCallsStore *) self;
  guint n_workers = ember_parallel_get_width_for_rows (calls->profile->n_tracks, calls->profile->n_rows);
  g_autofree Split *splits = g_new (Split, n_workers);
  Splitting splitting = { calls, splits, n_workers, job };
  g_autoptr (EmberCallgraph) before = NULL;
  g_autoptr (EmberCallgraph) after = NULL;
  guint64 n_calls[2] = { 0 };

  split_tracks (&splitting, band);
  before = make_side (&splitting, EMBER_SIDE_BEFORE, &n_calls[EMBER_SIDE_BEFORE]);
  after = make_side (&splitting, EMBER_SIDE_AFTER, &n_calls[EMBER_SIDE_AFTER]);

  if (!ember_job_check (job, error))
    return NULL;

  if (n_calls[EMBER_SIDE_AFTER] == 0 || n_calls[EMBER_SIDE_BEFORE] == 0)
    {
      ember_fail (error, EMBER_ERROR_USAGE,
                  n_calls[EMBER_SIDE_AFTER] == 0 ? _ ("No call of “%s” has one of these durations.")
                                                 : _ ("No other call of “%s” is left to compare these with."),
                  calls->name);
      return NULL;
    }

  return ember_comparison_new_scaled (before, after, NULL,
                                      ember_scaling_make (before, after, EMBER_COMPARE_PER_CALL,
                                                          n_calls[EMBER_SIDE_BEFORE],
                                                          n_calls[EMBER_SIDE_AFTER]));
}
