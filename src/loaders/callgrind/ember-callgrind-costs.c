/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callgrind-costs.h"

#include "ember-numbers.h"

static void
table_init (EmberCallgrindTable *self, guint n_events)
{
  ember_trie_init (&self->keys);
  self->n_events = n_events;
}

static void
table_clear (EmberCallgrindTable *self)
{
  ember_trie_clear (&self->keys);
  ember_buffer_clear (&self->rows);
  ember_buffer_clear (&self->sums);
}

static guint32
table_ensure (EmberCallgrindTable *self, guint64 first_key, guint64 second_key)
{
  guint32 id = ember_trie_ensure (&self->keys, ember_trie_ensure (&self->keys, 0, first_key), second_key);

  ember_buffer_ensure (&self->rows, self->keys.n_nodes * sizeof (EmberCallgrindRow));
  return id;
}

/* Makes room for the first @n_events in @row. A row that moves at least doubles, which bounds the waste. */
static void
widen (EmberCallgrindTable *self, EmberCallgrindRow *row, guint n_events)
{
  guint n_sums = CLAMP (2 * row->n_sums, n_events, self->n_events);
  EmberCallgrindSums *sums;

  if (n_events <= row->n_sums)
    return;

  sums = ember_buffer_ensure (&self->sums, (self->n_sums + n_sums) * sizeof *sums);
  memcpy (sums + self->n_sums, sums + row->first_sum, row->n_sums * sizeof *sums);
  row->first_sum = self->n_sums;
  row->n_sums = n_sums;
  self->n_sums += n_sums;
}

static EmberCallgrindSums *
get_sums (EmberCallgrindTable *self, const EmberCallgrindRow *row, guint event)
{
  return (EmberCallgrindSums *) self->sums.data + row->first_sum + event;
}

/* Up to the last that has a cost. */
static guint
count_events (const EmberCallgrindCosts *self, const gint64 *costs)
{
  guint count = self->functions.n_events;

  while (count > 0 && costs[count - 1] == 0)
    count--;
  return count;
}

EmberCallgrindCosts *
ember_callgrind_costs_new (guint n_events)
{
  EmberCallgrindCosts *self = g_new0 (EmberCallgrindCosts, 1);

  table_init (&self->functions, n_events);
  table_init (&self->lines, n_events);
  table_init (&self->edges, n_events);

  return self;
}

void
ember_callgrind_costs_free (EmberCallgrindCosts *self)
{
  table_clear (&self->functions);
  table_clear (&self->lines);
  table_clear (&self->edges);
  g_free (self);
}

guint32
ember_callgrind_costs_ensure_function (EmberCallgrindCosts *self, EmberStringId module, EmberStringId file,
                                       EmberStringId name)
{
  return table_ensure (&self->functions, (guint64) module << 32 | file, name);
}

static void
add (gint64 *sum, gint64 cost)
{
  *sum = ember_saturating_add (*sum, cost);
}

static EmberCallgrindRow *
ensure_line (EmberCallgrindCosts *self, const EmberCallgrindPlace *place)
{
  return ember_callgrind_table_get (&self->lines, table_ensure (&self->lines, place->level.function,
                                                                (guint64) place->file << 32 | place->line));
}

void
ember_callgrind_costs_add_own (EmberCallgrindCosts *self, const EmberCallgrindPlace *place,
                               const gint64 *costs)
{
  EmberCallgrindRow *function = ember_callgrind_table_get (&self->functions, place->level.function);
  EmberCallgrindRow *line = ensure_line (self, place);
  guint n_events = count_events (self, costs);

  function->is_listed = TRUE;
  widen (&self->functions, function, n_events);
  widen (&self->lines, line, n_events);
  for (guint i = 0; i < n_events; i++)
    {
      add (&get_sums (&self->functions, function, i)->self, costs[i]);
      add (&get_sums (&self->lines, line, i)->self, costs[i]);
      add (place->level.is_deeper ? &get_sums (&self->lines, line, i)->deeper
                                  : &get_sums (&self->lines, line, i)->total,
           costs[i]);
      if (!place->level.is_deeper)
        add (&get_sums (&self->functions, function, i)->total, costs[i]);
    }
}

/* The outermost level's calls hold all the deeper ones. Without levels, a function's call of itself adds
 * nothing to its total, because the callee's costs are listed as its own too. */
void
ember_callgrind_costs_add_call (EmberCallgrindCosts *self, const EmberCallgrindPlace *place,
                                EmberCallgrindLevel callee, guint64 calls, const gint64 *costs)
{
  EmberCallgrindRow *from = ember_callgrind_table_get (&self->functions, place->level.function);
  EmberCallgrindRow *to = ember_callgrind_table_get (&self->functions, callee.function);
  EmberCallgrindRow *edge = ember_callgrind_table_get (
      &self->edges, table_ensure (&self->edges, place->level.function, callee.function));
  EmberCallgrindRow *line = ensure_line (self, place);
  guint n_events = count_events (self, costs);

  from->is_listed = TRUE;
  to->is_called = TRUE;
  to->calls = ember_saturate ((EmberInt128) to->calls + calls);
  edge->is_outer |= from != to && !place->level.is_deeper && !callee.is_deeper;
  edge->calls = ember_saturate ((EmberInt128) edge->calls + calls);
  self->has_levels |= callee.is_deeper;
  line->recurses |= callee.is_deeper && !place->level.is_deeper;
  if (place->level.is_deeper && callee.is_deeper)
    return;

  widen (&self->functions, from, n_events);
  widen (&self->functions, to, n_events);
  widen (&self->edges, edge, n_events);
  widen (&self->lines, line, n_events);
  for (guint i = 0; i < n_events; i++)
    {
      add (&get_sums (&self->edges, edge, i)->total, costs[i]);
      add (&get_sums (&self->functions, to, i)->called, costs[i]);

      if (place->level.is_deeper)
        add (&get_sums (&self->lines, line, i)->deeper, costs[i]);
      else if (from != to || callee.is_deeper)
        {
          add (&get_sums (&self->functions, from, i)->total, costs[i]);
          add (&get_sums (&self->lines, line, i)->total, costs[i]);
        }
    }
}
