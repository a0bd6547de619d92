/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-graph-builder.h"

#include "ember-callgraph-private.h"

void
ember_graph_builder_init (EmberGraphBuilder *self, EmberProfile *profile, const EmberQuery *query)
{
  *self = (EmberGraphBuilder){ profile, query, ember_waiters_get (profile, query) };
  ember_tree_builder_init (&self->tree_builder, profile, query);
}

void
ember_graph_builder_clear (EmberGraphBuilder *self)
{
  ember_tree_builder_clear (&self->tree_builder);
  ember_node_stats_clear (&self->stats);
}

static void
add_moved (EmberNodeStats *stats, EmberMove move, const EmberStackStats *added)
{
  if (move.node != EMBER_NONE)
    ember_node_stats_add (stats, move.node, &added->self, move.keeps_calls ? &added->calls : NULL);
}

static void
add_entry (EmberGraphBuilder *self, const EmberStackEntry *entry)
{
  add_moved (&self->stats, ember_tree_builder_place (&self->tree_builder, entry), &entry->stats);
}

/* The weight in @states goes to the stack's waiter. */
static void
add_with_wait (EmberGraphBuilder *self, EmberStackEntry entry, guint states)
{
  EmberStackEntry wait = { .stats.self = ember_weight_take (&entry.stats.self, states),
                           .stack = self->waiters.by_stack[entry.stack],
                           .under = entry.under,
                           .group = entry.group };

  /* Its calls would still be as long as the waits in them. */
  entry.stats.calls = (EmberDurations){ 0 };
  add_entry (self, &entry);
  add_entry (self, &wait);
  self->has_moved_waits |= !ember_weight_is_zero (&wait.stats.self);
}

void
ember_graph_builder_add (EmberGraphBuilder *self, const EmberStatsByStack *by_stack)
{
  for (guint32 i = 0; i < by_stack->n_entries; i++)
    {
      const EmberStackEntry *entry = &by_stack->entries[i];
      guint states = ember_waiters_get_moved_states (&self->waiters, entry->stack);

      if (states == 0)
        add_entry (self, entry);
      else
        add_with_wait (self, *entry, states);
    }

  self->idle_weight += by_stack->idle_weight;
}

static void
move_stats (EmberNodeStats *stats, const EmberMove *moves, guint32 n_nodes)
{
  g_auto (EmberNodeStats) before = *stats;

  *stats = (EmberNodeStats){ 0 };
  ember_node_stats_seal (&before, n_nodes);

  for (guint32 node = 0; node < n_nodes; node++)
    {
      EmberStackStats own = { 0 };

      ember_node_stats_read_weight (&before, before.self, node, &own.self);
      ember_node_stats_read_calls (&before, node, &own.calls);
      add_moved (stats, moves[node], &own);
    }
}

EmberCallgraph *
ember_graph_builder_finish (EmberGraphBuilder *self, EmberJob *job)
{
  guint32 n_placed = self->tree_builder.tree.n_nodes;
  g_auto (EmberTree) tree = { 0 };
  g_autofree EmberMove *moves = ember_tree_builder_finish (&self->tree_builder, &tree, job);
  EmberCallgraph *graph;

  if (!ember_job_poll (job))
    return NULL;
  if (moves != NULL)
    move_stats (&self->stats, moves, n_placed);

  graph = ember_callgraph_new_for_stats (self->profile, self->query, &tree, &self->stats, job);
  if (graph != NULL)
    {
      graph->idle_weight = self->idle_weight;
      graph->has_hidden_scheduler = self->has_moved_waits;
    }

  return graph;
}
