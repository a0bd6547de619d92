/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-table.h"

#include "ember-numbers.h"

void
ember_gecko_table_clear (EmberGeckoTable *self)
{
  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    g_clear_pointer (&self->columns[column], g_array_unref);
  *self = (EmberGeckoTable){ 0 };
}

static inline gint64
get_cell (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  const GArray *cells = self->columns[column];

  return cells != NULL && row < cells->len ? g_array_index (cells, gint64, row) : EMBER_JSON_MISSING;
}

gboolean
ember_gecko_table_is_broken (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  return get_cell (self, column, row) == EMBER_GECKO_BROKEN_CELL;
}

gint64
ember_gecko_table_get (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  gint64 value = get_cell (self, column, row);

  return value != EMBER_GECKO_BROKEN_CELL ? value : EMBER_JSON_MISSING;
}

guint32
ember_gecko_table_get_index (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  gint64 value = get_cell (self, column, row);

  if (value == EMBER_GECKO_BROKEN_CELL)
    return EMBER_NONE - 1;

  return value >= 0 ? MIN (value / EMBER_GECKO_ONE, EMBER_NONE - 1) : EMBER_NONE;
}

gboolean
ember_gecko_table_step_time (const EmberGeckoTable *self, guint32 row, gint64 *clock_ns)
{
  gint64 time_ns = ember_gecko_table_get (self, EMBER_GECKO_TIME, row);
  gint64 delta_ns = ember_gecko_table_get (self, EMBER_GECKO_TIME_DELTA, row);

  if (time_ns == EMBER_JSON_MISSING && delta_ns == EMBER_JSON_MISSING)
    return FALSE;

  *clock_ns = time_ns != EMBER_JSON_MISSING ? time_ns : ember_saturating_add (*clock_ns, delta_ns);
  return TRUE;
}
