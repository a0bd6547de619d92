/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-estimate.h"

#include <math.h>

#include "ember-call-net.h"
#include "ember-callgraph-private.h"
#include "ember-idle-counts.h"
#include "ember-numbers.h"

/* A total exceeds its calls by a little through rounding and a profiler's overhead. That makes no root. */
#define MIN_ROOT_SHARE 0.01

/* The part of a function that lies on one path. Slice 0 is the root. */
typedef struct
{
  guint32 parent;
  EmberFrameId frame;
  double fraction; /* of the function */
  gint64 self;
  gboolean has_weight; /* itself or above it */
} Slice;

typedef struct
{
  double as_root;      /* the weight that no caller accounts for */
  double inflow;       /* that, and the weight of the forward edges to it */
  double width;        /* its total in the graph */
  guint32 first_slice; /* its slices are neighbours, the largest first */
  guint32 end_slice;
} Plan;

typedef struct
{
  const EmberCallNet *net;
  Plan *plans; /* by function */
  GArray *slices;
  double min_width;
} Estimator;

static Slice *
get_slice (const Estimator *self, guint32 id)
{
  return &g_array_index (self->slices, Slice, id);
}

static void
find_inflow (Estimator *self, guint32 id)
{
  const EmberNetFunction *function = &self->net->functions[id];
  Plan *plan = &self->plans[id];
  double unexplained = (double) (function->total - function->called);

  for (guint32 edge = function->first_in; edge != 0; edge = self->net->edges[edge].next_in)
    if (ember_call_net_leads_forward (self->net, edge))
      plan->inflow += (double) self->net->edges[edge].weight;

  if (plan->inflow == 0)
    plan->as_root = 1;
  else if (unexplained > MIN_ROOT_SHARE * fabs ((double) function->total))
    plan->as_root = unexplained;

  plan->inflow += plan->as_root;
}

/* The part of its callee that an edge stands for. */
static double
get_share (const Estimator *self, guint32 id)
{
  const EmberNetEdge *edge = &self->net->edges[id];

  return ember_call_net_leads_forward (self->net, id)
             ? (double) edge->weight / self->plans[edge->callee].inflow
             : 0;
}

/* All slices together are as wide as all functions, which limits how many can have the least width. */
static void
find_widths (Estimator *self)
{
  const EmberCallNet *net = self->net;
  double sum = 0;

  for (guint32 position = net->n_functions; position-- > 1;)
    {
      guint32 id = net->order[position];
      Plan *plan = &self->plans[id];

      find_inflow (self, id);
      plan->width = fabs ((double) net->functions[id].self);
      for (guint32 edge = net->functions[id].first_out; edge != 0; edge = net->edges[edge].next_out)
        plan->width += get_share (self, edge) * self->plans[net->edges[edge].callee].width;
      sum += plan->width;
    }

  self->min_width = MAX (sum / EMBER_ESTIMATE_MAX_SLICES, 1);
}

/* Spreads the edge over its caller's slices. What would be too narrow goes to the wider ones. */
static void
slice_edge (Estimator *self, guint32 id)
{
  const EmberNetEdge *edge = &self->net->edges[id];
  const Plan *caller = &self->plans[edge->caller];
  double share = get_share (self, id);
  double width = share * self->plans[edge->callee].width;
  guint32 end = caller->first_slice;
  double kept = 0;

  while (end < caller->end_slice && (kept == 0 || get_slice (self, end)->fraction * width >= self->min_width))
    kept += get_slice (self, end++)->fraction;

  for (guint32 parent = caller->first_slice; parent < end; parent++)
    {
      Slice slice = { parent, self->net->functions[edge->callee].frame,
                      share * get_slice (self, parent)->fraction / kept };

      g_array_append_val (self->slices, slice);
    }
}

static int
compare_slices (const void *a, const void *b)
{
  const Slice *left = a;
  const Slice *right = b;
  int order = EMBER_COMPARE (right->fraction, left->fraction);

  return order != 0 ? order : EMBER_COMPARE (left->parent, right->parent);
}

/* Rounds the running sum, so that nothing is lost. */
static void
share_out_self (Slice *slices, guint32 count, gint64 weight)
{
  long double whole = 0, sum = 0;
  gint64 given = 0;

  for (guint32 i = 0; i < count; i++)
    whole += slices[i].fraction;

  for (guint32 i = 0; i < count; i++)
    {
      sum += slices[i].fraction;
      slices[i].self = (i + 1 < count ? llroundl (weight * sum / whole) : weight) - given;
      slices[i].fraction /= (double) whole;
      given += slices[i].self;
    }
}

/* A net of very many edges keeps only the wide ones, and the heaviest to each function. */
static void
slice_function (Estimator *self, guint32 id)
{
  const EmberCallNet *net = self->net;
  const EmberNetFunction *function = &net->functions[id];
  Plan *plan = &self->plans[id];
  gboolean is_dense = net->n_edges > EMBER_ESTIMATE_MAX_SLICES;
  guint32 heaviest = function->first_in;

  plan->first_slice = self->slices->len;
  for (guint32 edge = function->first_in; edge != 0; edge = net->edges[edge].next_in)
    if (get_share (self, edge) > get_share (self, heaviest))
      heaviest = edge;

  for (guint32 edge = function->first_in; edge != 0; edge = net->edges[edge].next_in)
    if (ember_call_net_leads_forward (net, edge)
        && (!is_dense || edge == heaviest || get_share (self, edge) * plan->width >= self->min_width))
      slice_edge (self, edge);

  if (plan->as_root > 0
      && (plan->first_slice == self->slices->len || !is_dense
          || plan->as_root / plan->inflow * plan->width >= self->min_width))
    g_array_append_vals (self->slices, &(Slice){ 0, function->frame, plan->as_root / plan->inflow }, 1);

  plan->end_slice = self->slices->len;
  qsort (get_slice (self, plan->first_slice), plan->end_slice - plan->first_slice, sizeof (Slice),
         compare_slices);
  share_out_self (get_slice (self, plan->first_slice), plan->end_slice - plan->first_slice, function->self);
}

static void
build_tree (const Estimator *self, EmberTree *tree, EmberStatsByStack *weights)
{
  g_autofree guint32 *nodes = g_new0 (guint32, self->slices->len);

  for (guint32 id = self->slices->len; id-- > 1;)
    {
      Slice *slice = get_slice (self, id);

      slice->has_weight |= slice->self != 0;
      get_slice (self, slice->parent)->has_weight |= slice->has_weight;
    }

  for (guint32 id = 1; id < self->slices->len; id++)
    {
      const Slice *slice = get_slice (self, id);
      EmberStackEntry *entry;

      if (!slice->has_weight)
        continue;

      entry = ember_stats_by_stack_append (weights, EMBER_STACK_EMPTY);
      entry->stack = nodes[id] = ember_tree_descend (tree, nodes[slice->parent], slice->frame);
      entry->stats.self.by_state[EMBER_STATE_RUNNING] = slice->self;
    }
}

EmberCallgraph *
ember_estimate_graph (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  guint32 metric = query->cpu != EMBER_CPU_OFF ? ember_query_find_metric (query, profile) : EMBER_NONE;
  g_autoptr (GArray) slices = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Slice)), 1);
  g_autofree Plan *plans = NULL;
  g_auto (EmberCallNet) net = { 0 };
  g_auto (EmberTree) tree = { 0 };
  g_auto (EmberStatsByStack) weights = { 0 };
  Estimator self = { &net, NULL, slices };
  EmberCallgraph *graph;

  if (!ember_call_net_init (&net, profile, metric, job))
    return NULL;

  self.plans = plans = g_new0 (Plan, net.n_functions);
  find_widths (&self);
  for (guint32 position = 1; position < net.n_functions; position++)
    slice_function (&self, net.order[position]);

  ember_tree_init (&tree, profile, query->by, FALSE);
  ember_stats_by_stack_init (&weights, profile);
  build_tree (&self, &tree, &weights);

  graph = ember_callgraph_new_for_tree (profile, query, &tree, &weights, job);
  if (graph != NULL)
    graph->idle_weight = ember_idle_counts_get_dropped (profile, metric);
  return graph;
}
