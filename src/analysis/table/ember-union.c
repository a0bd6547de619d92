/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-union.h"

#include "ember-callgraph-private.h"

#include <math.h>

/* What both sides weigh together in the graph. It is large, so that rounding does not show. */
#define TOTAL_WIDTH 0x1p48L

static long double
get_own_width (const EmberComparison *comparison, EmberSide side, guint32 node)
{
  const EmberScalingSide *scale =
      side == EMBER_SIDE_AFTER ? &comparison->scaling.after : &comparison->scaling.before;

  return node != EMBER_NONE
             ? fabsl (ember_callgraph_get_self (comparison->graphs[side], node) / scale->divisor)
             : 0;
}

/* Returns the tree's node for each of the graph's. */
static guint32 *
add_paths (EmberTree *tree, const EmberCallgraph *graph, EmberFrameId first_frame)
{
  guint32 *places = g_new0 (guint32, graph->n_nodes);

  for (guint32 id = 1; id < graph->n_nodes; id++)
    places[id] =
        ember_tree_descend (tree, places[graph->nodes[id].parent], first_frame + graph->nodes[id].frame);

  return places;
}

static guint32 *
invert_places (const guint32 *places, guint32 n_places, guint32 n_nodes)
{
  guint32 *nodes = memset (g_new (guint32, n_nodes), 0xff, n_nodes * sizeof (guint32));

  for (guint32 id = 0; id < n_places; id++)
    nodes[places[id]] = id;

  return nodes;
}

static void
add_widths (const EmberUnion *self, const EmberComparison *comparison, guint32 n_nodes,
            EmberStatsByStack *widths)
{
  long double sum = 0;

  for (EmberSide side = EMBER_SIDE_AFTER; side <= EMBER_SIDE_BEFORE; side++)
    for (guint32 id = 0; id < comparison->graphs[side]->n_nodes; id++)
      sum += get_own_width (comparison, side, id);

  for (guint32 id = 0; id < n_nodes; id++)
    {
      long double width =
          fmaxl (get_own_width (comparison, EMBER_SIDE_AFTER, self->nodes[EMBER_SIDE_AFTER][id]),
                 get_own_width (comparison, EMBER_SIDE_BEFORE, self->nodes[EMBER_SIDE_BEFORE][id]));
      EmberStackEntry *entry;

      if (width == 0)
        continue;

      entry = ember_stats_by_stack_append (widths, EMBER_STACK_EMPTY);
      entry->stack = id;
      entry->stats.self.by_state[EMBER_STATE_RUNNING] = (gint64) ceill (width / sum * TOTAL_WIDTH);
    }
}

EmberUnion *
ember_union_new (const EmberComparison *comparison)
{
  const EmberCallgraph *after = comparison->graphs[EMBER_SIDE_AFTER];
  const EmberCallgraph *before = comparison->graphs[EMBER_SIDE_BEFORE];
  EmberProfile *profile =
      comparison->pairing != NULL ? ember_pairing_get_joined (comparison->pairing) : after->profile;
  EmberUnion *self = g_new (EmberUnion, 1);
  g_autofree guint32 *after_places = NULL;
  g_autofree guint32 *before_places = NULL;
  g_auto (EmberStatsByStack) widths = { 0 };
  g_auto (EmberTree) tree = { 0 };

  ember_tree_init (&tree, profile, after->query->by, after->group_depth > 0);
  after_places = add_paths (&tree, after, 0);
  before_places = add_paths (&tree, before, comparison->pairing != NULL ? after->profile->n_frames : 0);
  self->nodes[EMBER_SIDE_AFTER] = invert_places (after_places, after->n_nodes, tree.n_nodes);
  self->nodes[EMBER_SIDE_BEFORE] = invert_places (before_places, before->n_nodes, tree.n_nodes);

  ember_stats_by_stack_init (&widths, after->profile);
  add_widths (self, comparison, tree.n_nodes, &widths);
  self->graph = ember_callgraph_new_for_tree (profile, after->query, &tree, &widths, NULL);
  self->graph->has_calls = FALSE;
  self->graph->is_estimate = after->is_estimate || before->is_estimate;
  self->graph->is_pruned = after->is_pruned || before->is_pruned;

  return self;
}

void
ember_union_free (EmberUnion *self)
{
  ember_callgraph_unref (self->graph);
  g_free (self->nodes[EMBER_SIDE_AFTER]);
  g_free (self->nodes[EMBER_SIDE_BEFORE]);
  g_free (self);
}
