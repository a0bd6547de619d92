/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sections and symbol tables of an ELF file that is open. */

#pragma once

#include <gelf.h>

#include "ember-symbol-table.h"

typedef struct
{
  GElf_Shdr header;
  Elf_Scn *section;
} EmberElfSection;

gboolean ember_elf_find_section (Elf *elf, const char *name, EmberElfSection *found);

/* A sorted table of the functions of @detailed and the PLT of @program. They are one file, or a debug file
 * and its stripped program. */
EmberSymbolTable *ember_elf_read_symbols (Elf *program, Elf *detailed);

/* The address of any symbol, also one that has given way to an alias; 0 if there is none. */
guint64 ember_elf_read_symbol_address (Elf *elf, const char *name);
