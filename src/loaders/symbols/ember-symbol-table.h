/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Functions by address. Fill a table, sort it once, then look things up. */

#pragma once

#include "ember-slice.h"

typedef struct
{
  guint64 address;
  guint64 size;     /* 0: unknown */
  const char *name; /* mangled */
  gboolean is_stub; /* a PLT entry */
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

/* Of several functions at one address, the one added last counts. */
void ember_symbol_table_add (EmberSymbolTable *self, guint64 address, guint64 size, EmberSlice name,
                             gboolean is_stub);

/* Marks the start of something that is no function. */
void ember_symbol_table_add_gap (EmberSymbolTable *self, guint64 address);

void ember_symbol_table_sort (EmberSymbolTable *self);
gboolean ember_symbol_table_is_empty (const EmberSymbolTable *self);

/* The function at @address, or NULL. */
const EmberSymbol *ember_symbol_table_find (const EmberSymbolTable *self, guint64 address,
                                            EmberAddressKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSymbolTable, ember_symbol_table_free)
