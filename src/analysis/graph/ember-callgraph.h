/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The answer to a query: a tree of call paths with their weights. Every view, report and picture is drawn
 * from one. It never changes and is reference-counted. Fields are for reading. */

#pragma once

#include "ember-node-name.h"
#include "ember-node-stats.h"
#include "ember-query.h"

/* A node can weigh nothing: it then has calls of no length. Weights are negative only in a profile that is
 * itself a difference. */
typedef struct _EmberCallgraph EmberCallgraph;
struct _EmberCallgraph
{
  EmberProfile *profile;
  EmberQuery *query;
  const EmberMetric *metric;
  const EmberNode *nodes;
  guint32 n_nodes;
  guint32 max_depth;
  guint32 group_depth; /* 1 if the nodes at depth 1 are threads or processes, else 0 */
  gboolean has_calls;
  gboolean is_estimate; /* the profile has no stacks: see ember-estimate.h */
  guint states;         /* a bit for each EmberState that has weight */
  gint64 idle_weight;   /* what the query's hide_idle left out of its range and threads, before any filter */
  gboolean has_hidden_scheduler; /* its hide_scheduler moved some weight */

  /* In a bottom-up graph the outermost nodes are the functions that spent the time, and children are
   * callers. */
  EmberCallgraph *top_down; /* what it was made from; NULL in a top-down graph */
  gboolean is_pruned;       /* it would have been too large, so its lightest paths stop short */

  /*< private >*/
  EmberBuffer node_buffer;
  EmberNodeStats stats;
};

EmberCallgraph *ember_callgraph_ref (EmberCallgraph *self);
void ember_callgraph_unref (EmberCallgraph *self);

/* "all" for the root, "[unknown]" for a missing file or module. Lives as long as the profile. */
const char *ember_callgraph_get_name (const EmberCallgraph *self, guint32 node);

/* The names from depth 1 down to @node, and the deepest node along such names. This is how a selection or a
 * zoom carries over to another graph. Of namesakes, a bare name leads to the widest. */
GStrv ember_callgraph_dup_path (const EmberCallgraph *self, guint32 node);
guint32 ember_callgraph_find_path (const EmberCallgraph *self, const char *const *names);

/* The widest node of that name, or EMBER_NONE. */
guint32 ember_callgraph_find_widest (const EmberCallgraph *self, const char *name);

/* The id of @name in this graph, or EMBER_NONE. */
EmberStringId ember_callgraph_find_name (const EmberCallgraph *self, const char *name);

static inline gint64
ember_callgraph_get_total (const EmberCallgraph *self, guint32 node)
{
  return ember_node_stats_get_sum (&self->stats, self->stats.total, node);
}

static inline gint64
ember_callgraph_get_self (const EmberCallgraph *self, guint32 node)
{
  return ember_node_stats_get_sum (&self->stats, self->stats.self, node);
}

/* These two are the same, split by state. */
static inline EmberWeight
ember_callgraph_get_total_weight (const EmberCallgraph *self, guint32 node)
{
  EmberWeight weight = { 0 };

  ember_node_stats_read_weight (&self->stats, self->stats.total, node, &weight);
  return weight;
}

static inline EmberWeight
ember_callgraph_get_self_weight (const EmberCallgraph *self, guint32 node)
{
  EmberWeight weight = { 0 };

  ember_node_stats_read_weight (&self->stats, self->stats.self, node, &weight);
  return weight;
}

/* Whether the node has self weight in any state. States can cancel out in their sum. */
static inline gboolean
ember_callgraph_has_self (const EmberCallgraph *self, guint32 node)
{
  EmberWeight weight = ember_callgraph_get_self_weight (self, node);

  return !ember_weight_is_zero (&weight);
}

static inline EmberDurations
ember_callgraph_get_calls (const EmberCallgraph *self, guint32 node)
{
  EmberDurations calls = { 0 };

  ember_node_stats_read_calls (&self->stats, node, &calls);
  return calls;
}

/* What the node's function spent itself. In a bottom-up graph that is all of an outermost node, and nothing
 * of its callers. */
static inline EmberWeight
ember_callgraph_get_spent (const EmberCallgraph *self, guint32 node)
{
  if (self->top_down == NULL)
    return ember_callgraph_get_self_weight (self, node);

  return self->nodes[node].depth == self->group_depth + 1 ? ember_callgraph_get_total_weight (self, node)
                                                          : (EmberWeight){ 0 };
}

/* Whether on- and off-CPU weights mean something here. */
static inline gboolean
ember_callgraph_has_states (const EmberCallgraph *self)
{
  return (self->metric->flags & EMBER_METRIC_STATES) != 0;
}

/* A depth-first walk that meets each node but the root twice, entering and leaving:
 *
 *   for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
 */
typedef struct
{
  guint32 node;
  gboolean leaving;
} EmberWalk;

static inline gboolean
ember_callgraph_walk (const EmberCallgraph *self, EmberWalk *walk)
{
  const EmberNode *node = &self->nodes[walk->node];

  if (!walk->leaving)
    *walk =
        node->first_child != 0 ? (EmberWalk){ node->first_child, FALSE } : (EmberWalk){ walk->node, TRUE };
  else
    *walk = node->next_sibling != 0 ? (EmberWalk){ node->next_sibling, FALSE }
                                    : (EmberWalk){ node->parent, TRUE };

  return walk->node != EMBER_ROOT_NODE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCallgraph, ember_callgraph_unref)
