/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callgraph-private.h"

EmberCallgraph *
ember_callgraph_new_for_stats (EmberProfile *profile, const EmberQuery *query, EmberTree *tree,
                               EmberNodeStats *stats, EmberJob *job)
{
  EmberCallgraph *self;
  EmberWeight total;

  if (!ember_job_reserve (job, tree->n_nodes * sizeof (guint32) * __builtin_popcount (stats->states)))
    return NULL;

  self = g_atomic_rc_box_new0 (EmberCallgraph);
  self->profile = ember_profile_ref (profile);
  self->query = ember_query_copy (query);
  self->metric = &profile->metrics[ember_query_find_metric (query, profile)];
  self->n_nodes = tree->n_nodes;
  self->max_depth = tree->max_depth;
  self->group_depth = tree->grouped ? 1 : 0;
  self->has_calls = self->metric->has_calls;
  self->is_estimate = !ember_profile_has (profile, EMBER_FEATURE_STACKS);
  self->node_buffer = ember_tree_steal_nodes (tree);
  self->nodes = self->node_buffer.data;
  self->stats = *stats;
  *stats = (EmberNodeStats){ 0 };

  ember_node_stats_sum_up (&self->stats, self->nodes, self->n_nodes);
  total = ember_callgraph_get_total_weight (self, EMBER_ROOT_NODE);
  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (total.by_state[state] != 0)
      self->states |= 1U << state;

  return self;
}

EmberCallgraph *
ember_callgraph_new_for_tree (EmberProfile *profile, const EmberQuery *query, EmberTree *tree,
                              const EmberStatsByStack *by_stack, EmberJob *job)
{
  g_auto (EmberNodeStats) stats = { 0 };

  ember_node_stats_add (&stats, by_stack->entries, by_stack->n_entries);
  return ember_callgraph_new_for_stats (profile, query, tree, &stats, job);
}

EmberCallgraph *
ember_callgraph_ref (EmberCallgraph *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
callgraph_clear (gpointer data)
{
  EmberCallgraph *self = data;

  g_clear_pointer (&self->top_down, ember_callgraph_unref);
  ember_buffer_clear (&self->node_buffer);
  ember_node_stats_clear (&self->stats);
  ember_query_free (self->query);
  ember_profile_unref (self->profile);
}

void
ember_callgraph_unref (EmberCallgraph *self)
{
  g_atomic_rc_box_release_full (self, callgraph_clear);
}

gsize
ember_callgraph_get_size (const EmberCallgraph *self)
{
  return self->node_buffer.capacity + ember_node_stats_get_size (&self->stats);
}

const char *
ember_callgraph_get_name (const EmberCallgraph *self, guint32 node)
{
  return node != EMBER_ROOT_NODE ? ember_node_name_get_text (self->profile, self->nodes[node].name_id)
                                 : "all";
}

EmberStringId
ember_callgraph_find_name (const EmberCallgraph *self, const char *name)
{
  return ember_node_name_find (self->profile, name);
}

GStrv
ember_callgraph_dup_path (const EmberCallgraph *self, guint32 node)
{
  GStrv names = g_new0 (char *, (gsize) self->nodes[node].depth + 1);

  for (; node != EMBER_ROOT_NODE; node = self->nodes[node].parent)
    names[self->nodes[node].depth - 1] = g_strdup (ember_callgraph_get_name (self, node));

  return names;
}

static gboolean
is_wider (const EmberCallgraph *self, guint32 node, guint32 other)
{
  return other == EMBER_NONE
         || ember_callgraph_get_total (self, node) > ember_callgraph_get_total (self, other);
}

guint32
ember_callgraph_find_path (const EmberCallgraph *self, const char *const *names)
{
  guint32 node = EMBER_ROOT_NODE;

  for (gsize i = 0; names != NULL && names[i] != NULL; i++)
    {
      EmberStringId wanted = ember_callgraph_find_name (self, names[i]);
      guint32 widest = EMBER_NONE;

      for (guint32 child = self->nodes[node].first_child; child != 0; child = self->nodes[child].next_sibling)
        if (ember_node_name_is_meant (self->profile, self->nodes[child].name_id, wanted)
            && is_wider (self, child, widest))
          widest = child;

      if (widest == EMBER_NONE)
        break;
      node = widest;
    }

  return node;
}

guint32
ember_callgraph_find_widest (const EmberCallgraph *self, const char *name)
{
  EmberStringId name_id = ember_callgraph_find_name (self, name);
  guint32 widest = EMBER_NONE;

  for (guint32 node = 1; node < self->n_nodes; node++)
    if (ember_node_name_is_meant (self->profile, self->nodes[node].name_id, name_id)
        && is_wider (self, node, widest))
      widest = node;

  return widest;
}
