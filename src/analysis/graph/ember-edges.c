/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-edges.h"

#include "ember-callgraph-private.h"
#include "ember-numbers.h"
#include "ember-trie.h"

typedef struct
{
  GArray *edges;
  EmberTrie pairs;  /* one level: node i + 1 is edge i */
  GArray *on_stack; /* guint32, by edge */
  gboolean takes_all;
  EmberStringId wanted;
} Collector;

/* EMBER_NONE for an edge that is not wanted. */
static guint32
ensure_edge (Collector *self, EmberStringId caller, EmberStringId callee)
{
  guint32 index;

  if (!self->takes_all && caller != self->wanted && callee != self->wanted)
    return EMBER_NONE;

  index = ember_trie_ensure (&self->pairs, 0, (guint64) caller << 32 | callee) - 1;
  if (index == self->edges->len)
    {
      EmberEdge edge = { .caller = caller, .callee = callee };

      g_array_append_val (self->edges, edge);
      g_array_set_size (self->on_stack, self->edges->len);
    }

  return index;
}

static void
collect_nodes (Collector *self, const EmberCallgraph *graph)
{
  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      const EmberNode *node = &graph->nodes[walk.node];
      guint32 index = node->depth > graph->group_depth + 1
                          ? ensure_edge (self, graph->nodes[node->parent].name_id, node->name_id)
                          : EMBER_NONE;
      EmberEdge *edge;

      if (index == EMBER_NONE)
        continue;

      if (walk.leaving)
        {
          g_array_index (self->on_stack, guint32, index)--;
          continue;
        }

      edge = &g_array_index (self->edges, EmberEdge, index);
      edge->calls += ember_callgraph_get_calls (graph, walk.node).count;
      if (g_array_index (self->on_stack, guint32, index)++ == 0)
        edge->weight += ember_callgraph_get_total (graph, walk.node);
    }
}

static void
collect_counts (Collector *self, const EmberCallgraph *graph)
{
  const EmberProfile *profile = graph->profile;

  for (guint i = 0; i < profile->counts.edges->len; i++)
    {
      const EmberEdgeCount *count = &g_array_index (profile->counts.edges, EmberEdgeCount, i);
      guint32 index;

      if (!ember_callgraph_takes_count (graph, count->metric))
        continue;

      index = ensure_edge (self, ember_node_name_of_frame (profile, count->caller, graph->query->by),
                           ember_node_name_of_frame (profile, count->callee, graph->query->by));
      if (index == EMBER_NONE)
        continue;

      g_array_index (self->edges, EmberEdge, index).weight += count->weight;
      g_array_index (self->edges, EmberEdge, index).calls += count->calls;
    }
}

static int
compare_edges (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberEdge *left = a;
  const EmberEdge *right = b;
  int order = EMBER_COMPARE (right->weight, left->weight);

  if (order == 0)
    order = g_strcmp0 (ember_node_name_get_text (user_data, left->caller),
                       ember_node_name_get_text (user_data, right->caller));
  if (order == 0)
    order = g_strcmp0 (ember_node_name_get_text (user_data, left->callee),
                       ember_node_name_get_text (user_data, right->callee));

  return order;
}

GArray *
ember_edges_collect (const EmberCallgraph *graph, const char *name)
{
  g_autoptr (GArray) on_stack = g_array_new (FALSE, TRUE, sizeof (guint32));
  Collector collector = {
    .edges = g_array_new (FALSE, FALSE, sizeof (EmberEdge)),
    .on_stack = on_stack,
    .takes_all = name == NULL,
    .wanted = name != NULL ? ember_callgraph_find_name (graph, name) : EMBER_NONE,
  };

  ember_trie_init (&collector.pairs);
  if (ember_profile_has (graph->profile, EMBER_FEATURE_STACKS))
    collect_nodes (&collector, ember_callgraph_get_top_down (graph));
  else
    collect_counts (&collector, graph);
  ember_trie_clear (&collector.pairs);

  g_array_sort_with_data (collector.edges, compare_edges, graph->profile);
  return collector.edges;
}
