/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-dwarf.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "ember-address-tree.h"

typedef struct
{
  Dwarf_Die die;
  gboolean is_read;
} Unit;

struct _EmberDwarf
{
  Dwarf *dwarf;
  GPtrArray *units;
  GTree *unit_starts;    /* address of a stretch of code → Unit */
  GHashTable *functions; /* address → Dwarf_Die, for the units that are read */
};

/* Clang writes no .debug_aranges, so each unit is asked for its own ranges. */
static void
list_units (EmberDwarf *self)
{
  Dwarf_CU *cu = NULL;
  Dwarf_Die die;

  while (dwarf_get_units (self->dwarf, cu, &cu, NULL, NULL, &die, NULL) == 0)
    {
      Unit *unit = g_new0 (Unit, 1);
      Dwarf_Addr base, start, end;

      unit->die = die;
      g_ptr_array_add (self->units, unit);

      for (ptrdiff_t next = 0; (next = dwarf_ranges (&die, next, &base, &start, &end)) > 0;)
        g_tree_insert (self->unit_starts, GSIZE_TO_POINTER (start), unit);
    }
}

EmberDwarf *
ember_dwarf_new (Elf *elf)
{
  Dwarf *dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
  EmberDwarf *self;

  if (dwarf == NULL)
    return NULL;

  self = g_new (EmberDwarf, 1);
  self->dwarf = dwarf;
  self->units = g_ptr_array_new_with_free_func (g_free);
  self->unit_starts = ember_address_tree_new ();
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  list_units (self);

  return self;
}

void
ember_dwarf_free (EmberDwarf *self)
{
  g_hash_table_unref (self->functions);
  g_tree_unref (self->unit_starts);
  g_ptr_array_unref (self->units);
  dwarf_end (self->dwarf);
  g_free (self);
}

static int
add_function_cb (Dwarf_Die *die, void *user_data)
{
  EmberDwarf *self = user_data;
  Dwarf_Addr base, start, end;

  for (ptrdiff_t next = 0; (next = dwarf_ranges (die, next, &base, &start, &end)) > 0;)
    g_hash_table_insert (self->functions, GSIZE_TO_POINTER (start), g_memdup2 (die, sizeof *die));

  return DWARF_CB_OK;
}

/* With split DWARF a unit is only a skeleton, and libdw finds its functions in a .dwo file. */
static void
read_unit (EmberDwarf *self, Unit *unit)
{
  Dwarf_Die split = { 0 };
  guint8 type = 0;

  unit->is_read = TRUE;
  dwarf_cu_info (unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
  dwarf_getfuncs (type == DW_UT_skeleton && split.cu != NULL ? &split : &unit->die, add_function_cb, self, 0);
}

static Dwarf_Die *
find_function (EmberDwarf *self, guint64 address)
{
  Unit *unit = ember_address_tree_find_below (self->unit_starts, address);

  if (unit != NULL && !unit->is_read)
    read_unit (self, unit);

  return g_hash_table_lookup (self->functions, GSIZE_TO_POINTER (address));
}

char *
ember_dwarf_dup_source (EmberDwarf *self, guint64 address, guint32 *line)
{
  Dwarf_Die *function = find_function (self, address);
  Dwarf_Attribute attribute;
  Dwarf_Word index, number;
  Dwarf_Files *files;
  Dwarf_Die unit;
  const char *file;
  const char *folder;

  /* Not dwarf_decl_file(): before elfutils 0.190 it takes DWARF 5's file 0, Clang's main file, for none. */
  if (function == NULL
      || dwarf_formudata (dwarf_attr_integrate (function, DW_AT_decl_file, &attribute), &index) != 0
      || dwarf_cu_die (attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) == NULL
      || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;

  file = dwarf_filesrc (files, index, NULL, NULL);
  if (file == NULL)
    return NULL;

  *line = dwarf_formudata (dwarf_attr_integrate (function, DW_AT_decl_line, &attribute), &number) == 0
              ? number
              : 0;
  folder = dwarf_formstring (dwarf_attr_integrate (&unit, DW_AT_comp_dir, &attribute));

  return folder != NULL && g_path_is_absolute (folder) ? g_canonicalize_filename (file, folder)
                                                       : g_strdup (file);
}
