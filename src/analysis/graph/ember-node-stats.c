/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-node-stats-private.h"

#include <string.h>

#include "ember-parallel.h"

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
  ember_buffer_clear (&self->brief_calls);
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
  gsize size = get_column_size (&self->calls) + self->brief_calls.capacity;

  for (guint state = 0; state < EMBER_N_STATES; state++)
    size += get_column_size (&self->self[state]) + get_column_size (&self->total[state]);

  return size;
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
    *(gint64 *) ember_node_column_list_cell (self, cell, sizeof sum) = sum;
}

static void
add_weights (EmberNodeStats *self, EmberState state, const EmberStackEntry *const *entries, guint n_entries,
             guint32 n_nodes)
{
  guint32 *cells = ember_node_column_ensure_cells (&self->self[state], n_nodes);

  self->states |= 1U << state;
  for (guint i = 0; i < n_entries; i++)
    add_weight (&self->self[state], &cells[entries[i]->stack], entries[i]->stats.self.by_state[state]);
}

G_ALWAYS_INLINE static inline void
prefetch_cells (const EmberNodeStats *self, guint32 node)
{
  ember_node_stats_prefetch (&self->calls.cells, node * sizeof (guint32));
  for (guint states = self->states; states != 0; states &= states - 1)
    ember_node_stats_prefetch (&self->self[__builtin_ctz (states)].cells, node * sizeof (guint32));
}

/* A column at a time, so that many of its cells are on their way from memory at once. */
static void
add_step (EmberNodeStats *self, const EmberStackEntry *entries, guint n_entries)
{
  const EmberStackEntry *kept[EMBER_NODE_ENTRIES_PER_STEP];
  guint32 n_nodes = MAX (self->n_expected, 1);
  EmberWeight bits = { 0 };
  guint n_kept = 0;

  for (const EmberStackEntry *entry = entries; entry < entries + n_entries; entry++)
    if (entry->stack != EMBER_NONE)
      {
        kept[n_kept++] = entry;
        n_nodes = MAX (n_nodes, entry->stack + 1);
        prefetch_cells (self, entry->stack);
#pragma GCC unroll 8
        for (guint state = 0; state < EMBER_N_STATES; state++)
          bits.by_state[state] |= entry->stats.self.by_state[state];
      }

  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (bits.by_state[state] != 0)
      add_weights (self, state, kept, n_kept, n_nodes);
  ember_node_stats_add_calls (self, kept, n_kept, n_nodes);
}

void
ember_node_stats_add (EmberNodeStats *self, const EmberStackEntry *entries, guint32 n_entries)
{
  for (guint32 first = 0; first < n_entries; first += EMBER_NODE_ENTRIES_PER_STEP)
    add_step (self, entries + first, MIN (n_entries - first, EMBER_NODE_ENTRIES_PER_STEP));
}

void
ember_node_stats_add_moved_weights (EmberNodeStats *self, EmberState state, const EmberNodeMoves *moves)
{
  const EmberNodeMoves all = *moves;
  const EmberNodeColumn from = all.from->self[state];
  guint32 *cells;

  if ((all.from->states & 1U << state) == 0)
    return;

  cells = ember_node_column_ensure_cells (&self->self[state], MAX (self->n_expected, all.n_nodes));
  for (guint32 i = 0; i < all.n_moves; i++)
    {
      if (i + EMBER_NODE_PREFETCH_DISTANCE < all.n_moves)
        ember_node_stats_prefetch (&self->self[state].cells,
                                   all.nodes[i + EMBER_NODE_PREFETCH_DISTANCE] * sizeof *cells);
      if (all.nodes[i] != EMBER_NONE)
        add_weight (&self->self[state], &cells[all.nodes[i]], ember_node_column_get (&from, i));
    }
}

/* A graph may stay in the cache for long, so the room to grow goes back. */
static void
seal_column (EmberNodeColumn *self, guint32 n_nodes, gsize item_size)
{
  ember_node_column_ensure_cells (self, n_nodes);
  ember_buffer_trim (&self->cells, n_nodes * sizeof (guint32));
  ember_buffer_trim (&self->list, self->n_listed * item_size);
}

void
ember_node_stats_seal (EmberNodeStats *self, guint32 n_nodes)
{
  seal_column (&self->calls, n_nodes, sizeof (EmberDurations));
  ember_buffer_trim (&self->brief_calls, self->n_brief_calls * sizeof (EmberWide));
  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (self->states & 1U << state)
      seal_column (&self->self[state], n_nodes, sizeof (gint64));
}

typedef struct
{
  EmberNodeStats *stats;
  const EmberNode *nodes;
  guint32 n_nodes;
} Summing;

static void
sum_state (gsize state, guint worker, gpointer user_data)
{
  const Summing summing = *(const Summing *) user_data;
  const EmberNodeColumn own = summing.stats->self[state];
  EmberNodeColumn total = { 0 };
  guint32 *cells;

  if ((summing.stats->states & 1U << state) == 0)
    return;

  cells = memcpy (ember_node_column_ensure_cells (&total, summing.n_nodes), own.cells.data,
                  summing.n_nodes * sizeof (guint32));
  if ((total.n_listed = own.n_listed) > 0)
    memcpy (ember_buffer_ensure (&total.list, own.n_listed * sizeof (gint64)), own.list.data,
            own.n_listed * sizeof (gint64));

  /* A node's children come after it, so its total is complete by the time that it is reached. */
  for (guint32 id = summing.n_nodes; id-- > 1;)
    add_weight (&total, &cells[summing.nodes[id].parent], ember_node_column_get (&total, id));

  summing.stats->total[state] = total;
}

void
ember_node_stats_sum_up (EmberNodeStats *self, const EmberNode *nodes, guint32 n_nodes)
{
  ember_node_stats_seal (self, n_nodes);
  ember_parallel_run (ember_parallel_get_width_for_rows (__builtin_popcount (self->states), n_nodes),
                      EMBER_N_STATES, sum_state, &(Summing){ self, nodes, n_nodes });
}
