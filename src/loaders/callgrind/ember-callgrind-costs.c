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
  ember_buffer_clear (&self->cells);
}

static guint32
table_ensure (EmberCallgrindTable *self, guint64 first_key, guint64 second_key)
{
  guint32 id = ember_trie_ensure (&self->keys, ember_trie_ensure (&self->keys, 0, first_key), second_key);

  ember_buffer_ensure (&self->cells, self->keys.n_nodes * ember_callgrind_table_get_row_size (self));
  return id;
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

  function->is_listed = TRUE;
  for (guint i = 0; i < self->functions.n_events; i++)
    {
      add (&function->events[i].self, costs[i]);
      add (&line->events[i].self, costs[i]);
      add (place->level.is_deeper ? &line->events[i].deeper : &line->events[i].total, costs[i]);
      if (!place->level.is_deeper)
        add (&function->events[i].total, costs[i]);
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

  from->is_listed = TRUE;
  to->is_called = TRUE;
  to->calls += calls;
  edge->is_outer |= from != to && !place->level.is_deeper && !callee.is_deeper;
  edge->calls += calls;
  self->has_levels |= callee.is_deeper;
  line->recurses |= callee.is_deeper && !place->level.is_deeper;
  if (place->level.is_deeper && callee.is_deeper)
    return;

  for (guint i = 0; i < self->functions.n_events; i++)
    {
      add (&edge->events[i].total, costs[i]);
      add (&to->events[i].called, costs[i]);

      if (place->level.is_deeper)
        add (&line->events[i].deeper, costs[i]);
      else if (from != to || callee.is_deeper)
        {
          add (&from->events[i].total, costs[i]);
          add (&line->events[i].total, costs[i]);
        }
    }
}
