/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns run-time addresses into frames, from the trace's own symbols, the files that the user gave, and the
 * programs that the trace names where they are still on this machine. Not thread-safe. */

#pragma once

#include "ember-builder.h"
#include "ember-symbol-table.h"

typedef struct _EmberSymbolizer EmberSymbolizer;

/* A program or library that a trace names. It belongs to the symbolizer. */
typedef struct _EmberModule EmberModule;

typedef struct
{
  guint64 address;     /* at run time */
  EmberModule *module; /* or NULL */
  guint64 base;        /* where the module was loaded */
} EmberLocation;

/* @paths are those of EmberLoadOptions.symbols. */
EmberSymbolizer *ember_symbolizer_new (EmberBuilder *builder, const char *const *paths, EmberAddressKind kind,
                                       GError **error);
void ember_symbolizer_free (EmberSymbolizer *self);

/* Equal arguments give the same module. @build_id is lower-case hex, or NULL. */
EmberModule *ember_symbolizer_add_module (EmberSymbolizer *self, const char *path, const char *build_id);

/* Takes the symbols that the trace itself has for the module. Their addresses count from its base. */
void ember_module_take_symbols (EmberModule *self, EmberSymbolTable *symbols);

/* Reads now what the first address in @module would have read. */
void ember_symbolizer_prepare (EmberSymbolizer *self, EmberModule *module);

/* The function at @location, or NULL. */
const EmberSymbol *ember_symbolizer_find (EmberSymbolizer *self, const EmberLocation *location);

/* What is known of @location, to be passed to ember_builder_add_frame(). The name of an address that has no
 * symbol is the address in hex. */
EmberFrame ember_symbolizer_describe (EmberSymbolizer *self, const EmberLocation *location);

/* Warns of the addresses that were described as bare, and says how to supply their symbols. */
void ember_symbolizer_report (EmberSymbolizer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSymbolizer, ember_symbolizer_free)
