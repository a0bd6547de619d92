/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adds the columns of many summaries to a graph. One worker finds the nodes of their stacks. The others
 * follow it, each with a column of the graph to itself, so they need no turns at a lock. */

#include "ember-graph-builder.h"

#include "ember-parallel.h"

/* The others are woken once for so many stacks. */
#define STACKS_PER_NOTICE 8192

enum
{
  ITEM_TREE,
  ITEM_CALLS,
  ITEM_FIRST_STATE,
};

typedef struct
{
  EmberGraphBuilder *builder;
  const EmberGroupedColumns *sources;
  gsize n_sources;
  EmberJob *job;
  EmberStatsByStack waits; /* the stacks that give weight to a waiter */

  /* For each stack of the sources, one after the other: where its weight goes, and its calls; or EMBER_NONE.
   * They are one array unless frames are folded. */
  guint32 *nodes;
  guint32 *call_nodes;

  GMutex lock; /* for what follows */
  GCond progress;
  gsize n_placed;  /* the sources whose nodes are there */
  guint32 n_nodes; /* of the tree, by then */
  gboolean is_placing;
} Adding;

/* Only an entry can be split between two stacks. */
static void
set_waits_aside (Adding *self, const EmberGroupedColumns *source, EmberStackId *stacks)
{
  ember_stats_by_stack_set_section (&self->waits, source->group, EMBER_STACK_EMPTY);
  for (guint32 i = 0; i < source->columns->n_stacks; i++)
    if (ember_waiters_get_moved_states (&self->builder->waiters, stacks[i]) != 0)
      {
        ember_node_stats_read (&source->columns->stats, i,
                               ember_stats_by_stack_get (&self->waits, stacks[i]));
        stacks[i] = EMBER_STACK_EMPTY;
      }
}

static void
give_notice (Adding *self, gsize n_placed, gboolean is_placing)
{
  g_mutex_lock (&self->lock);
  self->n_placed = n_placed;
  self->n_nodes = self->builder->tree_builder.tree.n_nodes;
  self->is_placing = is_placing;
  g_cond_broadcast (&self->progress);
  g_mutex_unlock (&self->lock);
}

static void
find_nodes (Adding *self)
{
  gsize n_placed = 0;

  for (gsize offset = 0, noticed = 0; n_placed < self->n_sources && ember_job_poll (self->job);)
    {
      const EmberGroupedColumns *source = &self->sources[n_placed++];

      memcpy (self->nodes + offset, source->columns->stacks,
              source->columns->n_stacks * sizeof (EmberStackId));
      if (self->builder->waiters.by_stack != NULL)
        set_waits_aside (self, source, self->nodes + offset);
      ember_tree_builder_place_columns (&self->builder->tree_builder, source, self->nodes + offset,
                                        self->call_nodes + offset);

      offset += source->columns->n_stacks;
      if (offset - noticed >= STACKS_PER_NOTICE)
        {
          give_notice (self, n_placed, TRUE);
          noticed = offset;
        }
    }

  give_notice (self, n_placed, FALSE);
}

/* Waits until more than @n_added sources are placed, or no more will be. Returns how many are. */
static gsize
await_nodes (Adding *self, gsize n_added, guint32 *n_nodes)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->n_placed == n_added && self->is_placing)
    g_cond_wait (&self->progress, &self->lock);

  *n_nodes = self->n_nodes;
  return self->n_placed;
}

static void
fill_column (Adding *self, gsize item)
{
  EmberNodeStats *stats = &self->builder->stats;
  const guint32 *nodes = item == ITEM_CALLS ? self->call_nodes : self->nodes;
  guint32 n_nodes;

  for (gsize i = 0, end; (end = await_nodes (self, i, &n_nodes)) > i;)
    for (; i < end; i++)
      {
        const EmberStackColumns *columns = self->sources[i].columns;
        EmberNodeMoves moves = { &columns->stats, columns->n_stacks, nodes, n_nodes };

        if (item == ITEM_CALLS)
          ember_node_stats_add_moved_calls (stats, &moves);
        else
          ember_node_stats_add_moved_weights (stats, item - ITEM_FIRST_STATE, &moves);
        nodes += columns->n_stacks;
      }
}

/* Items start in order, so the tree's is under way before any waits for it. */
static void
run_item (gsize item, guint worker, gpointer user_data)
{
  Adding *self = user_data;

  if (item == ITEM_TREE)
    find_nodes (self);
  else if (item == ITEM_CALLS || self->builder->stats.states & 1U << (item - ITEM_FIRST_STATE))
    fill_column (self, item);
}

void
ember_graph_builder_add_columns (EmberGraphBuilder *self, const EmberGroupedColumns *sources, gsize n_sources,
                                 EmberJob *job)
{
  Adding adding = { self, sources, n_sources, job, .is_placing = TRUE };
  g_auto (EmberBuffer) nodes = { 0 };
  g_auto (EmberBuffer) call_nodes = { 0 };
  gsize n_stacks = 0;
  guint n_workers;

  for (gsize i = 0; i < n_sources; i++)
    {
      n_stacks += sources[i].columns->n_stacks;
      self->stats.states |= sources[i].columns->stats.states;
    }
  if (n_stacks == 0 || !ember_job_reserve (job, n_stacks * sizeof (guint32)))
    return;

  adding.nodes = adding.call_nodes = ember_buffer_ensure (&nodes, n_stacks * sizeof (guint32));
  if (ember_tree_builder_folds (&self->tree_builder))
    adding.call_nodes = ember_buffer_ensure (&call_nodes, n_stacks * sizeof (guint32));
  if (self->waiters.by_stack != NULL)
    ember_stats_by_stack_init (&adding.waits, self->profile);
  g_mutex_init (&adding.lock);
  g_cond_init (&adding.progress);

  n_workers = ember_parallel_get_width_for_rows (ITEM_FIRST_STATE + __builtin_popcount (self->stats.states),
                                                 n_stacks);
  ember_parallel_run (n_workers, ITEM_FIRST_STATE + EMBER_N_STATES, run_item, &adding);
  ember_graph_builder_add (self, &adding.waits);

  g_cond_clear (&adding.progress);
  g_mutex_clear (&adding.lock);
  ember_stats_by_stack_clear (&adding.waits);
}
