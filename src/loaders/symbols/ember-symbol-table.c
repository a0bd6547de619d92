/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-symbol-table.h"

struct _EmberSymbolTable
{
  GArray *symbols; /* a gap is a symbol without a name */
  GStringChunk *names;
};

EmberSymbolTable *
ember_symbol_table_new (void)
{
  EmberSymbolTable *self = g_new (EmberSymbolTable, 1);

  self->symbols = g_array_new (FALSE, FALSE, sizeof (EmberSymbol));
  self->names = g_string_chunk_new (4096);

  return self;
}

void
ember_symbol_table_free (EmberSymbolTable *self)
{
  g_array_unref (self->symbols);
  g_string_chunk_free (self->names);
  g_free (self);
}

void
ember_symbol_table_add (EmberSymbolTable *self, guint64 address, guint64 size, EmberSlice name,
                        gboolean is_stub)
{
  EmberSymbol symbol = { address, size, g_string_chunk_insert_len (self->names, name.text, name.length),
                         is_stub };

  g_array_append_val (self->symbols, symbol);
}

void
ember_symbol_table_add_gap (EmberSymbolTable *self, guint64 address)
{
  EmberSymbol gap = { .address = address };

  g_array_append_val (self->symbols, gap);
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const EmberSymbol *left = a;
  const EmberSymbol *right = b;

  if (left->address != right->address)
    return left->address < right->address ? -1 : 1;

  return (left->name != NULL) - (right->name != NULL);
}

void
ember_symbol_table_sort (EmberSymbolTable *self)
{
  g_array_sort (self->symbols, compare_symbols);
}

gboolean
ember_symbol_table_is_empty (const EmberSymbolTable *self)
{
  return self->symbols->len == 0;
}

const EmberSymbol *
ember_symbol_table_find (const EmberSymbolTable *self, guint64 address, EmberAddressKind kind)
{
  const EmberSymbol *symbol;
  guint low = 0;

  for (guint high = self->symbols->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->symbols, EmberSymbol, middle).address <= address)
        low = middle + 1;
      else
        high = middle;
    }

  if (low == 0)
    return NULL;

  symbol = &g_array_index (self->symbols, EmberSymbol, low - 1);
  if (symbol->name == NULL)
    return NULL;
  if (symbol->size == 0)
    return kind == EMBER_ADDRESS_INSIDE || address == symbol->address ? symbol : NULL;

  return address - symbol->address < symbol->size ? symbol : NULL;
}
