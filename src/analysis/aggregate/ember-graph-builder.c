/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-graph-builder.h"

#include "ember-callgraph-private.h"

#define ENTRIES_PER_MOVE 256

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
move_stats (EmberNodeStats *stats, const EmberMove *moves, guint32 n_nodes)
{
  g_auto (EmberNodeStats) before = *stats;

  *stats = (EmberNodeStats){ 0 };
  ember_node_stats_seal (&before, n_nodes);

  for (guint32 first = 0; first < n_nodes; first += ENTRIES_PER_MOVE)
    {
      EmberStackEntry entries[ENTRIES_PER_MOVE];
      guint32 n_entries = MIN (n_nodes - first, ENTRIES_PER_MOVE);

      for (guint32 i = 0; i < n_entries; i++)
        {
          entries[i] = (EmberStackEntry){ .stack = moves[first + i].node };
          ember_node_stats_read_weight (&before, before.self, first + i, &entries[i].stats.self);
          if (moves[first + i].keeps_calls)
            ember_node_stats_read_calls (&before, first + i, &entries[i].stats.calls);
        }
      ember_node_stats_add (stats, entries, n_entries);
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
