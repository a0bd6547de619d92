/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-node-stats.h"

static void
column_clear (EmberNodeColumn *self)
{
  ember_buffer_clear (&self->cells);
  ember_buffer_clear (&self->list);
}

void
ember_node_stats_clear (EmberNodeStats *self)
{
  for (guint state = 0; state < EMBER_N_STATES; state++)
    {
      column_clear (&self->self[state]);
      column_clear (&self->total[state]);
    }
  column_clear (&self->calls);
  *self = (EmberNodeStats){ 0 };
}

static gsize
get_column_size (const EmberNodeColumn *self)
{
  return self->cells.capacity + self->list.capacity;
}

gsize
ember_node_stats_get_size (const EmberNodeStats *self)
{
  gsize size = get_column_size (&self->calls);

  for (guint state = 0; state < EMBER_N_STATES; state++)
    size += get_column_size (&self->self[state]) + get_column_size (&self->total[state]);

  return size;
}

static inline guint32 *
ensure_cell (EmberNodeColumn *self, guint32 node)
{
  return (guint32 *) ember_buffer_ensure (&self->cells, ((gsize) node + 1) * sizeof (guint32)) + node;
}

/* Points @cell at a new item of the list, and returns that. */
static gpointer
list_cell (EmberNodeColumn *self, guint32 *cell, gsize item_size)
{
  guint8 *items = ember_buffer_ensure (&self->list, ((gsize) self->n_listed + 1) * item_size);

  *cell = EMBER_CELL_IS_LISTED + self->n_listed;
  return items + self->n_listed++ * item_size;
}

static inline void
add_weight (EmberNodeColumn *self, guint32 *cell, gint64 weight)
{
  gint64 sum = *cell + weight;

  if (G_UNLIKELY (*cell >= EMBER_CELL_IS_LISTED))
    ((gint64 *) self->list.data)[*cell - EMBER_CELL_IS_LISTED] += weight;
  else if (G_LIKELY (sum >= 0 && sum < EMBER_CELL_IS_LISTED))
    *cell = sum;
  else
    *(gint64 *) list_cell (self, cell, sizeof sum) = sum;
}

static void
add_calls (EmberNodeStats *self, guint32 node, const EmberDurations *calls)
{
  guint32 *cell = ensure_cell (&self->calls, node);
  EmberDurations all = *calls;

  if (*cell >= EMBER_CELL_IS_LISTED)
    ember_durations_merge (&((EmberDurations *) self->calls.list.data)[*cell - EMBER_CELL_IS_LISTED], calls);
  else if (*cell == 0 && calls->count == 1 && calls->max >= 0 && calls->max < EMBER_CELL_IS_LISTED - 1)
    *cell = calls->max + 1;
  else
    {
      ember_node_stats_read_calls (self, node, &all);
      *(EmberDurations *) list_cell (&self->calls, cell, sizeof all) = all;
    }
}

void
ember_node_stats_add (EmberNodeStats *self, guint32 node, const EmberWeight *weight,
                      const EmberDurations *calls)
{
  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (weight->by_state[state] != 0)
      {
        self->states |= 1U << state;
        add_weight (&self->self[state], ensure_cell (&self->self[state], node), weight->by_state[state]);
      }

  if (calls != NULL && calls->count > 0)
    add_calls (self, node, calls);
}

/* A graph may stay in the cache for long, so the room to grow goes back. */
static void
seal_column (EmberNodeColumn *self, guint32 n_nodes, gsize item_size)
{
  ensure_cell (self, n_nodes - 1);
  ember_buffer_trim (&self->cells, n_nodes * sizeof (guint32));
  ember_buffer_trim (&self->list, self->n_listed * item_size);
}

void
ember_node_stats_seal (EmberNodeStats *self, guint32 n_nodes)
{
  seal_column (&self->calls, n_nodes, sizeof (EmberDurations));
  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (self->states & 1U << state)
      seal_column (&self->self[state], n_nodes, sizeof (gint64));
}

static void
sum_column (EmberNodeColumn *total, const EmberNodeColumn *self, const EmberNode *nodes, guint32 n_nodes)
{
  guint32 *cells = ember_buffer_ensure (&total->cells, n_nodes * sizeof (guint32));

  for (guint32 id = n_nodes; id-- > 0;)
    {
      add_weight (total, &cells[id], ember_node_column_get (self, id));
      if (id != EMBER_ROOT_NODE)
        add_weight (total, &cells[nodes[id].parent], ember_node_column_get (total, id));
    }
}

void
ember_node_stats_sum_up (EmberNodeStats *self, const EmberNode *nodes, guint32 n_nodes)
{
  ember_node_stats_seal (self, n_nodes);
  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (self->states & 1U << state)
      sum_column (&self->total[state], &self->self[state], nodes, n_nodes);
}
