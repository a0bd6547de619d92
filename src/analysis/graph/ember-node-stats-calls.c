/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The column of calls. */

#include "ember-node-stats-private.h"

/* A cell of the calls is 0, or one call's length plus 1, or a place in a list, with this bit or
 * EMBER_CELL_IS_LISTED. */
#define IS_BRIEF (1U << 30)

/* Brief calls fit in 128 bits: their count, their minimum, maximum and sum, and twice as many for squares. */
#define BRIEF_COUNT_BITS 8
#define BRIEF_LENGTH_BITS 24

static inline gboolean
is_brief (const EmberDurations *calls)
{
  return calls->count >> BRIEF_COUNT_BITS == 0 && calls->sum >> BRIEF_LENGTH_BITS == 0;
}

static inline EmberWide
pack_brief (const EmberDurations *calls)
{
  EmberWide bits = calls->squares;

  bits = bits << BRIEF_LENGTH_BITS | (guint32) calls->sum;
  bits = bits << BRIEF_LENGTH_BITS | (guint32) calls->max;
  bits = bits << BRIEF_LENGTH_BITS | (guint32) calls->min;
  return bits << BRIEF_COUNT_BITS | calls->count;
}

static inline guint32
take_bits (EmberWide *bits, guint n_bits)
{
  guint32 value = (guint32) *bits & ((1U << n_bits) - 1);

  *bits >>= n_bits;
  return value;
}

static inline EmberDurations
unpack_brief (EmberWide bits)
{
  EmberDurations calls;

  calls.count = take_bits (&bits, BRIEF_COUNT_BITS);
  calls.min = take_bits (&bits, BRIEF_LENGTH_BITS);
  calls.max = take_bits (&bits, BRIEF_LENGTH_BITS);
  calls.sum = take_bits (&bits, BRIEF_LENGTH_BITS);
  calls.squares = bits;
  return calls;
}

static inline EmberDurations *
get_listed_calls (const EmberNodeStats *self, guint32 cell)
{
  return (EmberDurations *) self->calls.list.data + (cell - EMBER_CELL_IS_LISTED);
}

static inline EmberWide *
get_brief_calls (const EmberNodeStats *self, guint32 cell)
{
  return (EmberWide *) self->brief_calls.data + (cell - IS_BRIEF);
}

void
ember_node_stats_read_calls (const EmberNodeStats *self, guint32 node, EmberDurations *into)
{
  guint32 cell = ((const guint32 *) self->calls.cells.data)[node];

  if (cell >= EMBER_CELL_IS_LISTED)
    ember_durations_merge (into, get_listed_calls (self, cell));
  else if (cell >= IS_BRIEF)
    {
      EmberDurations calls = unpack_brief (*get_brief_calls (self, cell));

      ember_durations_merge (into, &calls);
    }
  else if (cell != 0)
    ember_durations_add (into, cell - 1);
}

/* Points @cell at a new item of the brief list, and returns that. */
static inline EmberWide *
list_brief_cell (EmberNodeStats *self, guint32 *cell)
{
  *cell = IS_BRIEF + self->n_brief_calls++;
  ember_buffer_ensure (&self->brief_calls, self->n_brief_calls * sizeof (EmberWide));
  return get_brief_calls (self, *cell);
}

/* For a cell that is not in the wide list yet. */
static void
list_calls (EmberNodeStats *self, guint32 *cell, const EmberDurations *calls)
{
  if (!is_brief (calls))
    {
      *(EmberDurations *) ember_node_column_list_cell (&self->calls, cell, sizeof *calls) = *calls;
      return;
    }

  *(*cell < IS_BRIEF ? list_brief_cell (self, cell) : get_brief_calls (self, *cell)) = pack_brief (calls);
}

static inline void
merge_calls (EmberNodeStats *self, guint32 node, const EmberDurations *calls)
{
  guint32 *cell = (guint32 *) self->calls.cells.data + node;

  if (*cell >= EMBER_CELL_IS_LISTED)
    ember_durations_merge (get_listed_calls (self, *cell), calls);
  else
    {
      EmberDurations all = *calls;

      ember_node_stats_read_calls (self, node, &all);
      list_calls (self, cell, &all);
    }
}

G_ALWAYS_INLINE static inline void
prefetch_listed_calls (const EmberNodeStats *self, guint32 cell)
{
  gboolean is_wide = cell >= EMBER_CELL_IS_LISTED;
  gsize place = cell >= IS_BRIEF ? cell % IS_BRIEF : 0;

  ember_node_stats_prefetch (is_wide ? &self->calls.list : &self->brief_calls,
                             place * (is_wide ? sizeof (EmberDurations) : sizeof (EmberWide)));
}

/* Most nodes get a single call. The first loop adds those, without a branch, and sets the others aside. */
void
ember_node_stats_add_calls (EmberNodeStats *self, const EmberStackEntry *const *entries, guint n_entries,
                            guint32 n_nodes)
{
  guint32 *cells = ember_node_column_ensure_cells (&self->calls, n_nodes);
  const EmberStackEntry *others[EMBER_NODE_ENTRIES_PER_STEP];
  guint n_others = 0;

  for (guint i = 0; i < n_entries; i++)
    {
      const EmberDurations *calls = &entries[i]->stats.calls;
      guint32 *cell = &cells[entries[i]->stack];
      guint32 is_single = (*cell == 0) & (calls->count == 1) & ((guint64) calls->max < IS_BRIEF - 1);

      *cell |= (guint32) (calls->max + 1) & -is_single;
      others[n_others] = entries[i];
      n_others += !is_single & (calls->count > 0);
    }

  for (guint i = 0; i < n_others; i++)
    prefetch_listed_calls (self, cells[others[i]->stack]);
  for (guint i = 0; i < n_others; i++)
    merge_calls (self, others[i]->stack, &others[i]->stats.calls);
}

static inline void
add_moved_cell (EmberNodeStats *self, guint32 node, const EmberNodeStats *from, guint32 from_node)
{
  guint32 from_cell = ((const guint32 *) from->calls.cells.data)[from_node];
  guint32 *cell = (guint32 *) self->calls.cells.data + node;
  EmberDurations calls = { 0 };

  if (*cell == 0 && from_cell >= IS_BRIEF && from_cell < EMBER_CELL_IS_LISTED)
    {
      *list_brief_cell (self, cell) = *get_brief_calls (from, from_cell);
      return;
    }

  ember_node_stats_read_calls (from, from_node, &calls);
  merge_calls (self, node, &calls);
}

/* As in ember_node_stats_add_calls(), the first loop gives single calls to nodes that have none. */
static void
add_moved_step (EmberNodeStats *self, const EmberNodeMoves moves, guint32 first)
{
  const guint32 *from = moves.from->calls.cells.data;
  guint32 *cells = self->calls.cells.data;
  guint32 others[EMBER_NODE_ENTRIES_PER_STEP];
  guint n_others = 0;

  for (guint32 i = first; i < MIN (first + EMBER_NODE_ENTRIES_PER_STEP, moves.n_moves); i++)
    {
      guint32 node = moves.nodes[i];
      guint32 is_copied;

      if (i + EMBER_NODE_PREFETCH_DISTANCE < moves.n_moves)
        ember_node_stats_prefetch (&self->calls.cells,
                                   moves.nodes[i + EMBER_NODE_PREFETCH_DISTANCE] * sizeof *cells);
      if (node == EMBER_NONE)
        continue;

      is_copied = (cells[node] == 0) & (from[i] < IS_BRIEF);
      cells[node] |= from[i] & -is_copied;
      others[n_others] = i;
      n_others += !is_copied & (from[i] != 0);
    }

  for (guint i = 0; i < n_others; i++)
    prefetch_listed_calls (self, cells[moves.nodes[others[i]]]);
  for (guint i = 0; i < n_others; i++)
    add_moved_cell (self, moves.nodes[others[i]], moves.from, others[i]);
}

void
ember_node_stats_add_moved_calls (EmberNodeStats *self, const EmberNodeMoves *moves)
{
  ember_node_column_ensure_cells (&self->calls, MAX (self->n_expected, moves->n_nodes));
  for (guint32 first = 0; first < moves->n_moves; first += EMBER_NODE_ENTRIES_PER_STEP)
    add_moved_step (self, *moves, first);
}
