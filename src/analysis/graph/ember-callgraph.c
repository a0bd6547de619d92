/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callgraph-private.h"

#include "ember-waiters.h"

static const EmberStackStats no_stats;

static void
keep_buffer (EmberCallgraph *self, EmberBuffer *buffer)
{
  g_array_append_val (self->buffers, *buffer);
  *buffer = (EmberBuffer){ 0 };
}

/* A node's stats are those of its first entry, and the others are merged into it. */
static void
hang_entries (EmberNode *nodes, EmberStatsByStack *by_stack)
{
  for (guint32 i = 0; i < by_stack->n_entries; i++)
    {
      EmberStackEntry *entry = &by_stack->entries[i];
      EmberNode *node;

      if (entry->stack == EMBER_NONE)
        continue;

      node = &nodes[entry->stack];
      if (node->own == &no_stats)
        {
          node->own = &entry->stats;
          continue;
        }

      ember_weight_merge (&((EmberStackStats *) node->own)->self, &entry->stats.self);
      ember_durations_merge (&((EmberStackStats *) node->own)->calls, &entry->stats.calls);
    }
}

static void
sum_up (EmberCallgraph *self, EmberNode *nodes)
{
  for (guint32 id = self->n_nodes; id-- > 0;)
    {
      ember_weight_merge (&nodes[id].total, &nodes[id].own->self);
      if (id != EMBER_ROOT_NODE)
        ember_weight_merge (&nodes[nodes[id].parent].total, &nodes[id].total);
      self->max_depth = MAX (self->max_depth, nodes[id].depth);
    }

  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (nodes[EMBER_ROOT_NODE].total.by_state[state] != 0)
      self->states |= 1U << state;
}

EmberCallgraph *
ember_callgraph_new_for_tree (EmberProfile *profile, const EmberQuery *query, const EmberTree *tree,
                              EmberStatsByStack *by_worker, guint n_workers, EmberJob *job)
{
  gsize size = tree->trie.n_nodes * sizeof (EmberNode);
  EmberBuffer buffer = { 0 };
  EmberCallgraph *self;
  EmberNode *nodes;

  if (!ember_job_reserve (job, size))
    return NULL;

  self = g_atomic_rc_box_new0 (EmberCallgraph);
  self->profile = ember_profile_ref (profile);
  self->query = ember_query_copy (query);
  self->metric = &profile->metrics[ember_query_find_metric (query, profile)];
  self->nodes = nodes = ember_buffer_ensure (&buffer, size);
  self->n_nodes = tree->trie.n_nodes;
  self->group_depth = tree->grouped ? 1 : 0;
  self->has_calls = self->metric->has_calls;
  self->is_estimate = !ember_profile_has (profile, EMBER_FEATURE_STACKS);
  self->buffers = g_array_new (FALSE, FALSE, sizeof (EmberBuffer));
  g_array_set_clear_func (self->buffers, (GDestroyNotify) ember_buffer_clear);
  keep_buffer (self, &buffer);

  for (guint32 id = 0; id < self->n_nodes; id++)
    nodes[id] = (EmberNode){
      .parent = tree->nodes[id].parent,
      .first_child = tree->trie.nodes[id].last_child,
      .next_sibling = tree->trie.nodes[id].previous_sibling,
      .depth = tree->nodes[id].depth,
      .name_id = ember_tree_get_name_id (tree, id),
      .frame = tree->nodes[id].frame,
      .own = &no_stats,
    };

  for (guint i = 0; i < n_workers; i++)
    {
      /* The graph may stay in the cache for long, so the room to grow goes back. */
      ember_buffer_trim (&by_worker[i].buffer, by_worker[i].n_entries * sizeof (EmberStackEntry));
      by_worker[i].entries = by_worker[i].buffer.data;
      hang_entries (nodes, &by_worker[i]);
      keep_buffer (self, &by_worker[i].buffer);
    }

  sum_up (self, nodes);
  return self;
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

EmberCallgraph *
ember_callgraph_new (EmberProfile *profile, const EmberQuery *query, EmberStatsByStack *by_worker,
                     guint n_workers, EmberJob *job)
{
  EmberWaiters waiters = ember_waiters_get (profile, query);
  g_auto (EmberTree) tree = { 0 };
  gboolean has_moved = FALSE;
  gint64 idle_weight = 0;
  EmberCallgraph *self;

  for (guint i = 0; i < n_workers; i++)
    {
      has_moved |= move_waits (&by_worker[i], &waiters);
      idle_weight += by_worker[i].idle_weight;
    }

  if (!ember_build_tree (&tree, profile, query, by_worker, n_workers, job))
    return NULL;

  self = ember_callgraph_new_for_tree (profile, query, &tree, by_worker, n_workers, job);
  if (self != NULL)
    {
      self->idle_weight = idle_weight;
      self->has_hidden_scheduler = has_moved;
    }

  return self;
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
  g_array_unref (self->buffers);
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
  gsize size = 0;

  for (guint i = 0; i < self->buffers->len; i++)
    size += g_array_index (self->buffers, EmberBuffer, i).capacity;

  return size;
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
