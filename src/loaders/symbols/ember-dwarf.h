/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What debugging information says about an address. Only the units that are asked about get read. All text
 * lives as long as the EmberDwarf. */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct _EmberDwarf EmberDwarf;

/* A function that runs at an address, be it in a copy that was inlined there. NULL and 0 mean unknown. */
typedef struct
{
  const char *name; /* mangled where the language mangles; only of inlined functions */
  const char *file; /* that declares it */
  guint32 first_line;
  guint32 line; /* that runs, or that calls the next function; 0 if it is in another file */
} EmberDwarfFrame;

/* NULL if @elf, which must outlive the result, has no DWARF. @elf is not read again. */
EmberDwarf *ember_dwarf_new (Elf *elf);
void ember_dwarf_free (EmberDwarf *self);

/* Of .debug_frame, or NULL. */
Dwarf_CFI *ember_dwarf_get_cfi (EmberDwarf *self);

/* Reads the unit that holds @address, so that questions about it are quick. */
void ember_dwarf_prepare (EmberDwarf *self, guint64 address);

/* The source file of the function that holds @address, or NULL. */
const char *ember_dwarf_find_declaration (EmberDwarf *self, guint64 address, guint32 *line);

/* Replaces @frames, an array of EmberDwarfFrame, with the function at @address, which begins at @entry, and
 * then those inlined into it, outermost first. There is always the first. */
void ember_dwarf_find_frames (EmberDwarf *self, guint64 address, guint64 entry, GArray *frames);
