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
  GPtrArray *found;       /* EmberElf that the user did not give */
  GHashTable *side_files; /* paths by file name */
} EmberSymbolFiles;

/* @paths are ELF files, side files, folders of both, or nm output; it may be NULL. An error names the path at
 * fault. */
EmberSymbolFiles *ember_symbol_files_new (const char *const *paths, EmberJob *job, GError **error);
void ember_symbol_files_free (EmberSymbolFiles *self);

/* The ELF file for the module that was at @path, or NULL. In order: one with @build_id, be it given,
 * installed or in perf's cache; a given one of the same file name, whatever its build; and without a
 * @build_id (which is then empty), the file at @path. A stripped program comes with its debug file, where
 * both are found. */
EmberElf *ember_symbol_files_pair (EmberSymbolFiles *self, const char *path, const char *build_id);

/* The path of a side file that the user gave: "kallsyms", "perf-PID.map" or "jit-PID.dump"; or NULL. */
const char *ember_symbol_files_find_side_file (EmberSymbolFiles *self, const char *file_name);

/* Where perf's cache keeps the @kind of file, such as "elf" or "kallsyms", of a build. */
char *ember_symbol_files_dup_cache_path (const char *build_id, const char *kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSymbolFiles, ember_symbol_files_free)
