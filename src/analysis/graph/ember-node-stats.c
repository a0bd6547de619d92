/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-node-stats.h"

#include <string.h>

#include "ember-parallel.h"

/* A cell of the calls is 0, or one call's length plus 1, or a place in a list, with this bit or
 * EMBER_CELL_IS_LISTED. */
#define IS_BRIEF (1U << 30)

/* Brief calls fit in 128 bits: their count, their minimum, maximum and sum, and twice as many for squares. */
#define BRIEF_COUNT_BITS 8
#define BRIEF_LENGTH_BITS 24

#define ENTRIES_PER_STEP 128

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

static guint32 *
ensure_cells (EmberNodeColumn *self, guint32 n_nodes)
{
  return ember_buffer_ensure (&self->cells, n_nodes * sizeof (guint32));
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

/* For a cell that is not in the wide list yet. */
static void
list_calls (EmberNodeStats *self, guint32 *cell, const EmberDurations *calls)
{
  if (!is_brief (calls))
    {
      *(EmberDurations *) list_cell (&self->calls, cell, sizeof *calls) = *calls;
      return;
    }

  if (*cell < IS_BRIEF)
    {
      *cell = IS_BRIEF + self->n_brief_calls++;
      ember_buffer_ensure (&self->brief_calls, self->n_brief_calls * sizeof (EmberWide));
    }
  *get_brief_calls (self, *cell) = pack_brief (calls);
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

/* The buffer may be too short as yet, which does no harm. GCC drops a function that only prefetches, unless
 * it is inlined first. */
G_ALWAYS_INLINE static inline void
prefetch (const EmberBuffer *buffer, gsize offset)
{
  __builtin_prefetch ((gconstpointer) ((guintptr) buffer->data + offset), 1);
}

G_ALWAYS_INLINE static inline void
prefetch_listed_calls (const EmberNodeStats *self, guint32 cell)
{
  gboolean is_wide = cell >= EMBER_CELL_IS_LISTED;
  gsize place = cell >= IS_BRIEF ? cell % IS_BRIEF : 0;

  prefetch (is_wide ? &self->calls.list : &self->brief_calls,
            place * (is_wide ? sizeof (EmberDurations) : sizeof (EmberWide)));
}

/* Most nodes get a single call. The first loop adds those, without a branch, and sets the others aside. */
static void
add_calls (EmberNodeStats *self, const EmberStackEntry *const *entries, guint n_entries, guint32 n_nodes)
{
  guint32 *cells = ensure_cells (&self->calls, n_nodes);
  const EmberStackEntry *others[ENTRIES_PER_STEP];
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

static void
add_weights (EmberNodeStats *self, EmberState state, const EmberStackEntry *const *entries, guint n_entries,
             guint32 n_nodes)
{
  guint32 *cells = ensure_cells (&self->self[state], n_nodes);

  self->states |= 1U << state;
  for (guint i = 0; i < n_entries; i++)
    add_weight (&self->self[state], &cells[entries[i]->stack], entries[i]->stats.self.by_state[state]);
}

G_ALWAYS_INLINE static inline void
prefetch_cells (const EmberNodeStats *self, guint32 node)
{
  prefetch (&self->calls.cells, node * sizeof (guint32));
  for (guint states = self->states; states != 0; states &= states - 1)
    prefetch (&self->self[__builtin_ctz (states)].cells, node * sizeof (guint32));
}

/* A column at a time, so that many of its cells are on their way from memory at once. */
static void
add_step (EmberNodeStats *self, const EmberStackEntry *entries, guint n_entries)
{
  const EmberStackEntry *kept[ENTRIES_PER_STEP];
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
  add_calls (self, kept, n_kept, n_nodes);
}

void
ember_node_stats_add (EmberNodeStats *self, const EmberStackEntry *entries, guint32 n_entries)
{
  for (guint32 first = 0; first < n_entries; first += ENTRIES_PER_STEP)
    add_step (self, entries + first, MIN (n_entries - first, ENTRIES_PER_STEP));
}

/* A graph may stay in the cache for long, so the room to grow goes back. */
static void
seal_column (EmberNodeColumn *self, guint32 n_nodes, gsize item_size)
{
  ensure_cells (self, n_nodes);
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

  cells = memcpy (ensure_cells (&total, summing.n_nodes), own.cells.data, summing.n_nodes * sizeof (guint32));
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
