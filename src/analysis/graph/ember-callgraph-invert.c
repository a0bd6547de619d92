/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Bottom-up: every stack that has weight of its own, read from its leaf to its root.
 *
 * Deep recursion has few distinct paths but very many frames, so ember-reversed-paths.h is tried first there.
 *
 * Otherwise it can take as many nodes as all stacks have frames. Past a bound it is built level by level, and
 * a path stops where it has become too light to see; totals stay exact. */

#include "ember-callgraph-private.h"
#include "ember-reversed-paths.h"

#define EXACT_UP_TO_FRAMES ((guint64) 8 << 20)
#define LIGHTEST_SHARE 20000
#define MAX_STEPS ((guint64) 128 << 20)

/* Reversed paths are tried if the stacks have this many frames for each node of the graph, and are given up
 * unless they take this many times fewer steps than there are frames. */
#define DEEP_FRAMES_PER_NODE 128
#define MIN_SAVING 16

/* A stack on its way: the entry's `stack` is the node reached so far. */
typedef struct
{
  guint32 entry;
  guint32 next; /* the top-down node whose frame comes next */
} Walker;

typedef struct
{
  const EmberCallgraph *graph;
  EmberTree tree;
  EmberStatsByStack by_stack;
  Walker *walkers;
  guint32 n_walkers;
  gboolean is_pruned;
} Inversion;

/* Returns how many frames the stacks have in all. */
static guint64
start_walkers (Inversion *self)
{
  const EmberCallgraph *graph = self->graph;
  guint64 n_frames = 0;
  guint32 base = 0;

  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      const EmberNode *node = &graph->nodes[walk.node];
      EmberStackEntry *entry;

      if (walk.leaving)
        continue;
      if (node->depth == graph->group_depth)
        base = ember_tree_descend (&self->tree, 0, node->frame);
      if (!ember_callgraph_has_self (graph, walk.node))
        continue;

      entry = ember_stats_by_stack_append (&self->by_stack, EMBER_STACK_EMPTY);
      entry->stack = base;
      entry->stats.self = ember_callgraph_get_self_weight (graph, walk.node);
      n_frames += node->depth;
      if (node->depth > graph->group_depth)
        self->walkers[self->n_walkers++] = (Walker){ self->by_stack.n_entries - 1, walk.node };
    }

  return n_frames;
}

/* Moves every walker one frame on, and keeps those that have further to go and are in a node
 * of @min_weight. */
static void
add_level (Inversion *self, gint64 min_weight)
{
  const EmberNode *nodes = self->graph->nodes;
  guint32 first_node = self->tree.n_nodes;
  g_autofree gint64 *weights = g_new0 (gint64, self->n_walkers);
  guint32 n_kept = 0;

  for (Walker *walker = self->walkers; walker < self->walkers + self->n_walkers; walker++)
    {
      EmberStackEntry *entry = &self->by_stack.entries[walker->entry];

      entry->stack = ember_tree_descend (&self->tree, entry->stack, nodes[walker->next].frame);
      weights[entry->stack - first_node] += ABS (ember_weight_get_sum (&entry->stats.self));
      walker->next = nodes[walker->next].parent;
    }

  for (guint32 i = 0; i < self->n_walkers; i++)
    {
      Walker walker = self->walkers[i];

      if (nodes[walker.next].depth == self->graph->group_depth)
        continue;

      if (weights[self->by_stack.entries[walker.entry].stack - first_node] < min_weight)
        self->is_pruned = TRUE;
      else
        self->walkers[n_kept++] = walker;
    }

  self->n_walkers = n_kept;
}

/* Takes all walkers to their ends at once, unless that takes more than @max_steps. */
static void
try_reversed_paths (Inversion *self, guint64 max_steps, EmberJob *job)
{
  g_autoptr (EmberReversedPaths) paths = ember_reversed_paths_new (self->graph, max_steps, job);

  if (paths == NULL)
    return;

  for (const Walker *walker = self->walkers; walker < self->walkers + self->n_walkers; walker++)
    self->by_stack.entries[walker->entry].stack =
        ember_reversed_paths_copy (paths, walker->next, &self->tree);

  self->n_walkers = 0;
}

EmberCallgraph *
ember_callgraph_invert (EmberCallgraph *self, EmberJob *job)
{
  g_autoptr (EmberQuery) query = ember_query_copy (self->query);
  g_autofree Walker *walkers = g_new (Walker, self->n_nodes);
  Inversion inversion = { .graph = self, .walkers = walkers };
  gint64 min_weight = 0;
  guint64 n_frames;
  EmberCallgraph *inverted;

  query->bottom_up = TRUE;
  ember_tree_init (&inversion.tree, self->profile, query->by, self->group_depth > 0);
  ember_stats_by_stack_init (&inversion.by_stack, self->profile);

  n_frames = start_walkers (&inversion);
  if (n_frames / self->n_nodes > DEEP_FRAMES_PER_NODE)
    try_reversed_paths (&inversion, MIN (n_frames / MIN_SAVING, EXACT_UP_TO_FRAMES), job);
  if (n_frames > EXACT_UP_TO_FRAMES)
    min_weight = ABS (ember_callgraph_get_total (self, EMBER_ROOT_NODE)) / LIGHTEST_SHARE;

  for (guint64 n_steps = 0; inversion.n_walkers > 0 && ember_job_poll (job); n_steps += inversion.n_walkers)
    add_level (&inversion,
               n_steps < MAX_STEPS && inversion.tree.n_nodes <= EXACT_UP_TO_FRAMES ? min_weight : G_MAXINT64);

  inverted = ember_callgraph_new_for_tree (self->profile, query, &inversion.tree, &inversion.by_stack, job);
  if (inverted != NULL)
    {
      inverted->top_down = ember_callgraph_ref (self);
      inverted->has_calls = FALSE;
      inverted->idle_weight = self->idle_weight;
      inverted->has_hidden_scheduler = self->has_hidden_scheduler;
      inverted->is_pruned = inversion.is_pruned;
    }

  ember_tree_clear (&inversion.tree);
  ember_stats_by_stack_clear (&inversion.by_stack);

  return inverted;
}
