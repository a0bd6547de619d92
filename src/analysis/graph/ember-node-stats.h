/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The weights and calls of a graph's nodes, in columns. A graph can have millions of nodes, and nearly all of
 * them have small weights in one or two states, and one call at most. So only the states that occur have a
 * column, and a cell has 32 bits; what does not fit there lies in a list beside the column. */

#pragma once

#include "ember-node.h"
#include "ember-stack-stats.h"

/* A cell with this bit holds a place in the column's list. */
#define EMBER_CELL_IS_LISTED (1U << 31)

typedef struct
{
  EmberBuffer cells; /* guint32, by node */
  EmberBuffer list;
  guint32 n_listed;
} EmberNodeColumn;

/* Starts from zeroes, but for the first two fields. */
typedef struct
{
  guint32 n_expected;                   /* about so many nodes will come, or 0 */
  guint states;                         /* a bit for each that has columns */
  EmberNodeColumn self[EMBER_N_STATES]; /* these two list gint64 */
  EmberNodeColumn total[EMBER_N_STATES];
  EmberNodeColumn calls;
  EmberBuffer brief_calls; /* a second list of that column, in which few short calls take less room */
  guint32 n_brief_calls;
} EmberNodeStats;

void ember_node_stats_clear (EmberNodeStats *self);
gsize ember_node_stats_get_size (const EmberNodeStats *self);

/* Each entry's `stack` is its node, or EMBER_NONE. */
void ember_node_stats_add (EmberNodeStats *self, const EmberStackEntry *entries, guint32 n_entries);

/* Where the nodes of other stats, which are sealed, go. */
typedef struct
{
  const EmberNodeStats *from;
  guint32 n_moves;
  const guint32 *nodes; /* for each of them; or EMBER_NONE */
  guint32 n_nodes;      /* all are below it */
} EmberNodeMoves;

/* Add their own weights in a state, which `states` must have if theirs do; or their calls. Each touches only
 * its own column, so several threads can fill one each. */
void ember_node_stats_add_moved_weights (EmberNodeStats *self, EmberState state, const EmberNodeMoves *moves);
void ember_node_stats_add_moved_calls (EmberNodeStats *self, const EmberNodeMoves *moves);

/* Adds a node's calls to @into. */
void ember_node_stats_read_calls (const EmberNodeStats *self, guint32 node, EmberDurations *into);

/* Gives the nodes below @n_nodes their cells. Only then can the stats be read. */
void ember_node_stats_seal (EmberNodeStats *self, guint32 n_nodes);

/* Seals the stats, and works out the totals. */
void ember_node_stats_sum_up (EmberNodeStats *self, const EmberNode *nodes, guint32 n_nodes);

static inline gint64
ember_node_column_get (const EmberNodeColumn *self, guint32 node)
{
  guint32 cell = ((const guint32 *) self->cells.data)[node];

  return G_LIKELY (cell < EMBER_CELL_IS_LISTED)
             ? cell
             : ((const gint64 *) self->list.data)[cell - EMBER_CELL_IS_LISTED];
}

/* Adds a node's weight to @into. @columns are the stats' `self` or `total`. */
static inline void
ember_node_stats_read_weight (const EmberNodeStats *self, const EmberNodeColumn *columns, guint32 node,
                              EmberWeight *into)
{
  for (guint states = self->states; states != 0; states &= states - 1)
    into->by_state[__builtin_ctz (states)] += ember_node_column_get (&columns[__builtin_ctz (states)], node);
}

/* Adds a node's own weight and its calls to @into. */
static inline void
ember_node_stats_read (const EmberNodeStats *self, guint32 node, EmberStackStats *into)
{
  ember_node_stats_read_weight (self, self->self, node, &into->self);
  ember_node_stats_read_calls (self, node, &into->calls);
}

/* A node's weight over all states. */
static inline gint64
ember_node_stats_get_sum (const EmberNodeStats *self, const EmberNodeColumn *columns, guint32 node)
{
  gint64 sum = 0;

  for (guint states = self->states; states != 0; states &= states - 1)
    sum += ember_node_column_get (&columns[__builtin_ctz (states)], node);

  return sum;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberNodeStats, ember_node_stats_clear)
