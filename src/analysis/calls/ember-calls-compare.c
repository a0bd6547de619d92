/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What happened inside some calls of a function, against the others. */

#include "ember-calls-private.h"

#include <glib/gi18n.h>

#include "ember-callgraph-private.h"

/* Time belongs to the band while some call in it is open. Of calls within calls, the outermost counts. */
typedef struct
{
  EmberCallWalk walk;
  const gint64 *durations;
  EmberBand band;
  EmberStatsByStack by_side[2]; /* these three are by EmberSide */
  guint64 n_open[2];
  guint64 n_calls[2];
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

/* Both sides start at the function, wherever it was called from. */
static EmberCallgraph *
make_side (const EmberCallsStore *self, EmberStatsByStack *by_stack, EmberJob *job)
{
  g_autoptr (EmberQuery) query = ember_query_copy (self->query);
  EmberCallgraph *graph;

  query->grouping = EMBER_GROUP_ALL;
  if (ember_by_names_functions (query->by))
    ember_query_add_filter (query, EMBER_FILTER_FOCUS, self->name);

  graph = ember_callgraph_new (self->profile, query, by_stack, job);
  if (graph != NULL)
    graph->has_calls = FALSE;

  return graph;
}

EmberComparison *
ember_calls_compare (const EmberCalls *self, EmberBand band, EmberJob *job, GError **error)
{
  const EmberCallsStore *calls = (const EmberCallsStore *) self;
  Split split = { ember_calls_make_walk (calls), calls->durations.data, band };
  g_autoptr (EmberCallgraph) before = NULL;
  g_autoptr (EmberCallgraph) after = NULL;

  split.walk.begin = split_begin_cb;
  split.walk.end = split_end_cb;
  ember_stats_by_stack_init (&split.by_side[EMBER_SIDE_BEFORE], calls->profile);
  ember_stats_by_stack_init (&split.by_side[EMBER_SIDE_AFTER], calls->profile);

  ember_call_walk_run (&split.walk, job);
  before = make_side (calls, &split.by_side[EMBER_SIDE_BEFORE], job);
  after = make_side (calls, &split.by_side[EMBER_SIDE_AFTER], job);

  ember_stats_by_stack_clear (&split.by_side[EMBER_SIDE_BEFORE]);
  ember_stats_by_stack_clear (&split.by_side[EMBER_SIDE_AFTER]);

  if (!ember_job_check (job, error))
    return NULL;

  if (split.n_calls[EMBER_SIDE_AFTER] == 0 || split.n_calls[EMBER_SIDE_BEFORE] == 0)
    {
      ember_fail (error, EMBER_ERROR_USAGE,
                  split.n_calls[EMBER_SIDE_AFTER] == 0
                      ? _ ("No call of “%s” has one of these durations.")
                      : _ ("No other call of “%s” is left to compare these with."),
                  calls->name);
      return NULL;
    }

  return ember_comparison_new_scaled (before, after, NULL,
                                      ember_scaling_make (before, after, EMBER_COMPARE_PER_CALL,
                                                          split.n_calls[EMBER_SIDE_BEFORE],
                                                          split.n_calls[EMBER_SIDE_AFTER]));
}
