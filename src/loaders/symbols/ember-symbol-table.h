/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Functions by address. Fill a table, sort it once, then look things up. */

#pragma once

#include "ember-slice.h"

/* In the order of preference. */
typedef enum
{
  EMBER_BINDING_GLOBAL,
  EMBER_BINDING_LOCAL,
  EMBER_BINDING_WEAK,
} EmberBinding;

typedef struct
{
  guint64 address;
  guint64 size;     /* 0: unknown */
  const char *name; /* mangled */
  gboolean is_stub; /* a PLT entry */
  EmberBinding binding;
} EmberSymbol;

/* What a trace's addresses point at, which decides how far a symbol without a size reaches. */
typedef enum
{
  EMBER_ADDRESS_ENTRY,  /* a function's first byte: only that matches */
  EMBER_ADDRESS_INSIDE, /* somewhere in it: all matches up to the next symbol */
} EmberAddressKind;

typedef struct _EmberSymbolTable EmberSymbolTable;

EmberSymbolTable *ember_symbol_table_new (void);
void ember_symbol_table_free (EmberSymbolTable *self);

/* Adds @symbol under a copy of @name. */
void ember_symbol_table_add (EmberSymbolTable *self, const EmberSymbol *symbol, EmberSlice name);

/* Marks the start of something that is no function. */
void ember_symbol_table_add_gap (EmberSymbolTable *self, guint64 address);

/* Of several functions at one address, the one added last counts. */
void ember_symbol_table_sort (EmberSymbolTable *self);

/* The same, but the one counts that perf would choose, and labels within a function of known size are
 * dropped. */
void ember_symbol_table_sort_by_merit (EmberSymbolTable *self);

gboolean ember_symbol_table_is_empty (const EmberSymbolTable *self);

/* The function at @address, or NULL. */
const EmberSymbol *ember_symbol_table_find (const EmberSymbolTable *self, guint64 address,
                                            EmberAddressKind kind);

/* The first function of that name, or NULL. It looks at every one. */
const EmberSymbol *ember_symbol_table_find_name (const EmberSymbolTable *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSymbolTable, ember_symbol_table_free)
