/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A program or library on this machine. Each of its parts is read when first asked for, and it holds no
 * descriptor in between, so thousands of them are cheap. Addresses are the file's own. Symbols and sources
 * also come from its debug file: the one that was set, or else the one that its .gnu_debuglink names. */

#pragma once

#include "ember-build-id.h"
#include "ember-cfi.h"
#include "ember-dwarf.h"
#include "ember-symbol-table.h"

typedef struct _EmberElf EmberElf;

/* NULL unless @path is a readable ELF program, library or debug file. */
EmberElf *ember_elf_new (const char *path);

/* The code that the running kernel lends to every process, or NULL. */
EmberElf *ember_elf_new_for_vdso (void);
void ember_elf_free (EmberElf *self);

const char *ember_elf_get_path (const EmberElf *self);

/* In lower-case hex; empty if there is none. */
const char *ember_elf_get_build_id (const EmberElf *self);

/* Whether it runs at the addresses that it was linked for. */
gboolean ember_elf_is_fixed (const EmberElf *self);

/* The lowest address of its segments, or G_MAXUINT64. */
guint64 ember_elf_get_base (const EmberElf *self);

/* FALSE for a debug file. */
gboolean ember_elf_has_code (const EmberElf *self);

/* Higher for a file that tells more: 0 stripped, 1 with a full symbol table, 2 with DWARF as well. */
guint ember_elf_get_detail (const EmberElf *self);

/* Ignored unless @other tells more, and nothing has been read yet. */
void ember_elf_set_debug_file (EmberElf *self, const EmberElf *other);

/* The address of the byte at @offset in the program's file. FALSE if that is not loaded. */
gboolean ember_elf_find_address (const EmberElf *self, guint64 offset, guint64 *address);

/* FALSE unless the file has all those bytes. */
gboolean ember_elf_read_code (EmberElf *self, guint64 offset, guint8 *buffer, gsize size);

const EmberSymbolTable *ember_elf_get_symbols (EmberElf *self);

/* The address of a symbol of any kind; 0 if there is none. It reads them all. */
guint64 ember_elf_find_name (EmberElf *self, const char *name);

/* Whether it has debugging information that ember_elf_read_rule() does not need. Another thread may then
 * call ember_elf_get_dwarf(). */
gboolean ember_elf_can_prefetch_dwarf (EmberElf *self);

/* NULL if there is no debugging information. */
EmberDwarf *ember_elf_get_dwarf (EmberElf *self);

/* The source file of the function that begins at @address, or NULL. */
char *ember_elf_dup_source (EmberElf *self, guint64 address, guint32 *line);

/* How to find the caller of the code at @address, or NULL. Free it before @self. */
EmberUnwindRule *ember_elf_read_rule (EmberElf *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberElf, ember_elf_free)
