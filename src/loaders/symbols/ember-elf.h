/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A program or library on this machine. Its symbols are read when first asked for, and until then it holds
 * no descriptor, so a folder of thousands is cheap. Addresses are the file's own. Symbols and sources also
 * come from the debug file that its .gnu_debuglink names. */

#pragma once

#include "ember-symbol-table.h"

typedef struct _EmberElf EmberElf;

/* NULL unless @path is a readable ELF program, library or debug file. */
EmberElf *ember_elf_new (const char *path);
void ember_elf_free (EmberElf *self);

const char *ember_elf_get_path (const EmberElf *self);

/* In lower-case hex; empty if there is none. */
const char *ember_elf_get_build_id (const EmberElf *self);

/* Whether it runs at the addresses that it was linked for. */
gboolean ember_elf_is_fixed (const EmberElf *self);

/* Higher for a file that tells more: 0 stripped, 1 with a full symbol table, 2 with DWARF as well. */
guint ember_elf_get_detail (const EmberElf *self);

const EmberSymbolTable *ember_elf_get_symbols (EmberElf *self);

/* The source file of the function that begins at @address, or NULL. */
char *ember_elf_dup_source (EmberElf *self, guint64 address, guint32 *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberElf, ember_elf_free)
