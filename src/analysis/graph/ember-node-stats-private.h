/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-node-stats.h"

#define EMBER_NODE_ENTRIES_PER_STEP 128
#define EMBER_NODE_PREFETCH_DISTANCE 32

/* Of a step's entries at most, whose nodes are below @n_nodes. */
void ember_node_stats_add_calls (EmberNodeStats *self, const EmberStackEntry *const *entries, guint n_entries,
                                 guint32 n_nodes);

static inline guint32 *
ember_node_column_ensure_cells (EmberNodeColumn *self, guint32 n_nodes)
{
  return ember_buffer_ensure (&self->cells, n_nodes * sizeof (guint32));
}

/* Points @cell at a new item of the list, and returns that. */
static inline gpointer
ember_node_column_list_cell (EmberNodeColumn *self, guint32 *cell, gsize item_size)
{
  guint8 *items = ember_buffer_ensure (&self->list, ((gsize) self->n_listed + 1) * item_size);

  *cell = EMBER_CELL_IS_LISTED + self->n_listed;
  return items + self->n_listed++ * item_size;
}

/* The buffer may be too short as yet, which does no harm. GCC drops a function that only prefetches, unless
 * it is inlined first. */
G_ALWAYS_INLINE static inline void
ember_node_stats_prefetch (const EmberBuffer *buffer, gsize offset)
{
  __builtin_prefetch ((gconstpointer) ((guintptr) buffer->data + offset), 1);
}
