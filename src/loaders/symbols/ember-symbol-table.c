/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-symbol-table.h"

#include "ember-bisect.h"
#include "ember-numbers.h"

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
ember_symbol_table_add (EmberSymbolTable *self, const EmberSymbol *symbol, EmberSlice name)
{
  EmberSymbol named = *symbol;

  named.name = g_string_chunk_insert_len (self->names, name.text, name.length);
  g_array_append_val (self->symbols, named);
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

/* Above 0 if @left is the better name for an address. */
static int
compare_merits (const EmberSymbol *left, const EmberSymbol *right)
{
  int order = EMBER_COMPARE (left->size > 0, right->size > 0);

  if (order == 0)
    order = EMBER_COMPARE (right->binding, left->binding);
  if (order == 0)
    order = EMBER_COMPARE (strspn (right->name, "_"), strspn (left->name, "_"));

  return order != 0 ? order : EMBER_COMPARE (strlen (left->name), strlen (right->name));
}

static gboolean
gives_way (const EmberSymbol *a, const EmberSymbol *b)
{
  return a->name == NULL || (b->name != NULL && compare_merits (b, a) > 0);
}

void
ember_symbol_table_sort_by_merit (EmberSymbolTable *self)
{
  EmberSymbol *symbols = (EmberSymbol *) self->symbols->data;
  guint n_kept = 0;

  ember_symbol_table_sort (self);
  for (guint i = 0; i < self->symbols->len; i++)
    {
      EmberSymbol *last = n_kept > 0 ? &symbols[n_kept - 1] : NULL;

      if (last != NULL && last->address == symbols[i].address)
        *last = gives_way (last, &symbols[i]) ? symbols[i] : *last;
      else if (last == NULL || symbols[i].size > 0 || symbols[i].address - last->address >= last->size)
        symbols[n_kept++] = symbols[i];
    }

  g_array_set_size (self->symbols, n_kept);
}

gboolean
ember_symbol_table_is_empty (const EmberSymbolTable *self)
{
  return self->symbols->len == 0;
}

const EmberSymbol *
ember_symbol_table_find (const EmberSymbolTable *self, guint64 address, EmberAddressKind kind)
{
  guint next = EMBER_FIND_FIRST_NOT (i, self->symbols->len,
                                     g_array_index (self->symbols, EmberSymbol, i).address <= address);
  const EmberSymbol *symbol;

  if (next == 0)
    return NULL;

  symbol = &g_array_index (self->symbols, EmberSymbol, next - 1);
  if (symbol->name == NULL)
    return NULL;
  if (symbol->size == 0)
    return kind == EMBER_ADDRESS_INSIDE || address == symbol->address ? symbol : NULL;

  return address - symbol->address < symbol->size ? symbol : NULL;
}

const EmberSymbol *
ember_symbol_table_find_name (const EmberSymbolTable *self, const char *name)
{
  for (guint i = 0; i < self->symbols->len; i++)
    if (g_strcmp0 (g_array_index (self->symbols, EmberSymbol, i).name, name) == 0)
      return &g_array_index (self->symbols, EmberSymbol, i);

  return NULL;
}
