/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A program or library, and what its files `NAME.sym` and `NAME.dbg` say of it. Not thread-safe. */

#pragma once

#include "ember-symbolizer.h"
#include "ember-uftrace-folder.h"

/* Each is NULL where the recording does not tell. */
typedef struct
{
  const char *name; /* mangled */
  const char *file;
  guint32 line;
  const char *arguments; /* what DWARF said about them, such as "arg1/s,fparg1/64" */
  const char *return_value;
} EmberUftraceFunction;

typedef struct
{
  char *path;

  /*< private >*/
  char *build_id;
  EmberModule *module;   /* NULL until its files are read */
  GHashTable *functions; /* the address of a symbol → EmberUftraceFunction */
  GStringChunk *texts;
} EmberUftraceBinary;

/* @build_id may be NULL. */
EmberUftraceBinary *ember_uftrace_binary_new (const char *path, const char *build_id);
void ember_uftrace_binary_free (EmberUftraceBinary *self);

/* Reads its files the first time. */
EmberModule *ember_uftrace_binary_ensure_module (EmberUftraceBinary *self, const EmberUftraceFolder *folder,
                                                 EmberSymbolizer *symbolizer);

/* @symbol is one of its module's. */
EmberUftraceFunction ember_uftrace_binary_describe (const EmberUftraceBinary *self,
                                                    const EmberSymbol *symbol);
