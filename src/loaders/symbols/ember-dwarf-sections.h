/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Prepares the sections of a file for libdw. Only the copy in memory changes. */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* libdw reads and unpacks every section at once, unless it has no content. Call this before it begins. */
void ember_dwarf_sections_hide_unused (Elf *elf);

/* libdw 0.188 reads a string up to its zero byte, also past the end of a damaged section. So a section of
 * strings that ends in another byte is replaced with a copy that a zero follows. The copies are added to
 * @copies, and must outlive @dwarf, which may be NULL. */
void ember_dwarf_sections_terminate_strings (Dwarf *dwarf, GPtrArray *copies);
