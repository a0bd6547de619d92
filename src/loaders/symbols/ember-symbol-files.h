/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files that the user gave for symbols, and the search for the one that belongs to a module. */

#pragma once

#include "ember-elf.h"
#include "ember-job.h"

typedef struct
{
  char *file_name;
  EmberSymbolTable *symbols;
} EmberNmFile;

typedef struct
{
  GPtrArray *elves;    /* EmberElf */
  GPtrArray *listings; /* EmberNmFile: the output of nm */

  /*< private >*/
  GPtrArray *found; /* EmberElf that the user did not give */
} EmberSymbolFiles;

/* @paths are ELF files, folders of them, or nm output; it may be NULL. An error names the path at fault. */
EmberSymbolFiles *ember_symbol_files_new (const char *const *paths, EmberJob *job, GError **error);
void ember_symbol_files_free (EmberSymbolFiles *self);

/* The ELF file for the module that was at @path, or NULL. In order: the most detailed one with @build_id,
 * given or installed; a given one of the same file name, whatever its build; and without a @build_id (which
 * is then empty), the file at @path. */
EmberElf *ember_symbol_files_pair (EmberSymbolFiles *self, const char *path, const char *build_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSymbolFiles, ember_symbol_files_free)
