/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-graph-builder.h"

#include "ember-callgraph-private.h"

void
ember_graph_builder_init (EmberGraphBuilder *self, EmberProfile *profile, const EmberQuery *query,
                          guint32 n_stacks)
{
  *self = (EmberGraphBuilder){ profile, query, ember_waiters_get (profile, query) };
  ember_tree_builder_init (&self->tree_builder, profile, query);
  ember_tree_reserve (&self->tree_builder.tree, n_stacks);
  self->stats.n_expected = n_stacks;
  g_mutex_init (&self->tree_lock);
  g_mutex_init (&self->stats_lock);
}

void
ember_graph_builder_clear (EmberGraphBuilder *self)
{
  ember_tree_builder_clear (&self->tree_builder);
  ember_node_stats_clear (&self->stats);
  g_mutex_clear (&self->tree_lock);
  g_mutex_clear (&self->stats_lock);
}

/* Gives each wait an entry on the stack of its waiter. Returns whether any weight moved. */
static gboolean
move_waits (EmberStatsByStack *by_stack, const EmberWaiters *waiters)
{
  guint32 n_entries = waiters->by_stack != NULL ? by_stack->n_entries : 0;
  gboolean has_moved = FALSE;

  for (guint32 i = 0; i < n_entries; i++)
    {
      EmberStackEntry *entry = &by_stack->entries[i];
      guint states = ember_waiters_get_moved_states (waiters, entry->stack);
      EmberStackEntry wait;

      if (states == 0)
        continue;

      wait = (EmberStackEntry){ .stats.self = ember_weight_take (&entry->stats.self, states),
                                .stack = waiters->by_stack[entry->stack],
                                .under = entry->under,
                                .group = entry->group };

      /* Its calls would still be as long as the waits in them. */
      entry->stats.calls = (EmberDurations){ 0 };
      if (!ember_weight_is_zero (&wait.stats.self))
        {
          *ember_stats_by_stack_append (by_stack, wait.stack) = wait;
          has_moved = TRUE;
        }
    }

  return has_moved;
}

/* The two steps have a lock each, so that one batch can take the first while another takes the second. */
void
ember_graph_builder_add (EmberGraphBuilder *self, EmberStatsByStack *by_stack)
{
  gboolean has_moved_waits = move_waits (by_stack, &self->waiters);

  ember_stats_by_stack_end_section (by_stack);

  g_mutex_lock (&self->tree_lock);
  ember_tree_builder_place (&self->tree_builder, by_stack->entries, by_stack->n_entries);
  g_mutex_unlock (&self->tree_lock);

  g_mutex_lock (&self->stats_lock);
  ember_node_stats_add (&self->stats, by_stack->entries, by_stack->n_entries);
  self->idle_weight += by_stack->idle_weight;
  self->has_moved_waits |= has_moved_waits;
  g_mutex_unlock (&self->stats_lock);
}

static void
move_stats (EmberNodeStats *stats, const EmberMove *moves, guint32 n_moves, guint32 n_nodes)
{
  g_auto (EmberNodeStats) before = *stats;
  g_autofree guint32 *nodes = g_new (guint32, n_moves);
  EmberNodeMoves all = { &before, n_moves, nodes, n_nodes };

  ember_node_stats_seal (&before, n_moves);
  *stats = (EmberNodeStats){ .states = before.states };

  for (guint32 i = 0; i < n_moves; i++)
    nodes[i] = moves[i].node;
  for (guint state = 0; state < EMBER_N_STATES; state++)
    ember_node_stats_add_moved_weights (stats, state, &all);

  for (guint32 i = 0; i < n_moves; i++)
    nodes[i] = moves[i].keeps_calls ? moves[i].node : EMBER_NONE;
  ember_node_stats_add_moved_calls (stats, &all);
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
    move_stats (&self->stats, moves, n_placed, tree.n_nodes);

  graph = ember_callgraph_new_for_stats (self->profile, self->query, &tree, &self->stats, job);
  if (graph != NULL)
    {
      graph->idle_weight = self->idle_weight;
      graph->has_hidden_scheduler = self->has_moved_waits;
    }

  return graph;
}
