/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a Firefox profile's tables into frames and stacks. */

#pragma once

#include "ember-gecko-symbols.h"
#include "ember-stack-table.h"

typedef struct
{
  EmberStackTable *table;
  guint8 *ends_in_address; /* by row of the table: its innermost frame is an address without a name */
  guint32 lost_row;        /* stands for all rows from here on; EMBER_NONE unless the document is mended */
  gboolean has_names;
} EmberGeckoStacks;

/* The stacks of @tables, which are a thread's own or the shared ones of @process. */
EmberGeckoStacks *ember_gecko_stacks_new (const EmberGeckoDocument *document,
                                          const EmberGeckoProcess *process, const EmberGeckoTables *tables,
                                          EmberGeckoSymbols *symbols, EmberBuilder *builder);
void ember_gecko_stacks_free (EmberGeckoStacks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGeckoStacks, ember_gecko_stacks_free)
