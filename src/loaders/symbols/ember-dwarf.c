/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-dwarf.h"

#include <dwarf.h>

#include "ember-address-tree.h"
#include "ember-dwarf-scopes.h"
#include "ember-dwarf-sections.h"

typedef struct
{
  Dwarf_Die die;
  EmberDwarfScopes *scopes; /* NULL until it is read */
} Unit;

struct _EmberDwarf
{
  Dwarf *dwarf;
  GPtrArray *units;
  GTree *unit_starts; /* address of a stretch of code → Unit */
  GHashTable *files;  /* libdw's pointer to a file's name → its whole path, in `paths` */
  GStringChunk *paths;
  GPtrArray *copies; /* of sections, which libdw reads in their place */
};

static void
unit_free (gpointer data)
{
  Unit *unit = data;

  g_clear_pointer (&unit->scopes, ember_dwarf_scopes_free);
  g_free (unit);
}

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
        if (start < end)
          g_tree_insert (self->unit_starts, GSIZE_TO_POINTER (start), unit);
    }
}

EmberDwarf *
ember_dwarf_new (Elf *elf)
{
  Dwarf *dwarf;
  EmberDwarf *self;

  ember_dwarf_sections_hide_unused (elf);
  dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
  if (dwarf == NULL)
    return NULL;

  self = g_new (EmberDwarf, 1);
  self->dwarf = dwarf;
  self->units = g_ptr_array_new_with_free_func (unit_free);
  self->unit_starts = ember_address_tree_new ();
  self->files = g_hash_table_new (NULL, NULL);
  self->paths = g_string_chunk_new (4096);
  self->copies = g_ptr_array_new_with_free_func (g_free);
  ember_dwarf_sections_terminate_strings (dwarf, self->copies);
  ember_dwarf_sections_terminate_strings (dwarf_getalt (dwarf), self->copies);
  list_units (self);

  return self;
}

void
ember_dwarf_free (EmberDwarf *self)
{
  g_string_chunk_free (self->paths);
  g_hash_table_unref (self->files);
  g_tree_unref (self->unit_starts);
  g_ptr_array_unref (self->units);
  dwarf_end (self->dwarf);
  g_ptr_array_unref (self->copies);
  g_free (self);
}

Dwarf_CFI *
ember_dwarf_get_cfi (EmberDwarf *self)
{
  return dwarf_getcfi (self->dwarf);
}

/* With split DWARF a unit is only a skeleton, and libdw finds its functions in a .dwo file. */
static Unit *
find_unit (EmberDwarf *self, guint64 address)
{
  Unit *unit = ember_address_tree_find_below (self->unit_starts, address);
  Dwarf_Die split = { 0 };
  guint8 type = 0;
  gboolean is_split;

  if (unit != NULL && unit->scopes == NULL)
    {
      dwarf_cu_info (unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
      is_split = type == DW_UT_skeleton && split.cu != NULL;
      if (is_split)
        ember_dwarf_sections_terminate_strings (dwarf_cu_getdwarf (split.cu), self->copies);
      unit->scopes = ember_dwarf_scopes_new (is_split ? &split : &unit->die);
    }

  return unit;
}

void
ember_dwarf_prepare (EmberDwarf *self, guint64 address)
{
  Unit *unit = find_unit (self, address);

  if (unit != NULL)
    dwarf_getsrc_die (&unit->die, address);
}

/* Equal paths get the same pointer. */
static const char *
get_path (EmberDwarf *self, Dwarf_Die *unit, const char *file)
{
  char *path = file != NULL ? g_hash_table_lookup (self->files, file) : NULL;
  g_autofree char *whole = NULL;
  Dwarf_Attribute attribute;
  const char *folder;

  if (file == NULL || path != NULL)
    return path;

  folder = dwarf_formstring (dwarf_attr_integrate (unit, DW_AT_comp_dir, &attribute));
  if (folder != NULL && g_path_is_absolute (folder))
    whole = g_canonicalize_filename (file, folder);

  path = g_string_chunk_insert_const (self->paths, whole != NULL ? whole : file);
  g_hash_table_insert (self->files, (gpointer) file, path);
  return path;
}

/* Not dwarf_decl_file(): before elfutils 0.190 it takes DWARF 5's file 0, Clang's main file, for none. */
static const char *
read_file (EmberDwarf *self, Dwarf_Attribute *attribute)
{
  Dwarf_Files *files;
  Dwarf_Half version;
  Dwarf_Word index;
  Dwarf_Die unit;

  if (dwarf_formudata (attribute, &index) != 0
      || dwarf_cu_die (attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) == NULL
      || (index == 0 && version < 5) || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;

  return get_path (self, &unit, dwarf_filesrc (files, index, NULL, NULL));
}

static guint32
read_line (Dwarf_Attribute *attribute)
{
  Dwarf_Word number;

  return dwarf_formudata (attribute, &number) == 0 ? ember_to_line (number) : 0;
}

static const char *
read_name (Dwarf_Die *die)
{
  static const guint kinds[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
  const char *name = NULL;
  Dwarf_Attribute attribute;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds) && name == NULL; i++)
    name = dwarf_formstring (dwarf_attr_integrate (die, kinds[i], &attribute));

  return name;
}

static const char *
read_plain_name (Dwarf_Die *die)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, DW_AT_name, &attribute));
}

/* GCC splits a function to inline its head, and may then inline the rest back. That looks like a call of
 * itself, but unlike a true one it is at the very place that declares the function. */
static gboolean
is_rest_of (EmberDwarfScope *scope, EmberDwarfScope *caller)
{
  Dwarf_Attribute attribute;

  return scope->call_line != 0 && scope->call_line == scope->frame.first_line
         && scope->call_file == scope->frame.file
         && read_line (dwarf_attr_integrate (&caller->die, DW_AT_decl_line, &attribute)) == scope->call_line
         && read_line (dwarf_attr (&scope->die, DW_AT_call_column, &attribute))
                == read_line (dwarf_attr_integrate (&scope->die, DW_AT_decl_column, &(Dwarf_Attribute){ 0 }))
         && g_strcmp0 (read_plain_name (&scope->die), read_plain_name (&caller->die)) == 0;
}

static void
describe (EmberDwarf *self, Unit *unit, EmberDwarfScope *scope)
{
  Dwarf_Attribute attribute;

  if (scope->is_described)
    return;

  scope->is_described = TRUE;
  scope->frame.file = read_file (self, dwarf_attr_integrate (&scope->die, DW_AT_decl_file, &attribute));
  if (scope->frame.file != NULL)
    scope->frame.first_line = read_line (dwarf_attr_integrate (&scope->die, DW_AT_decl_line, &attribute));
  if (scope->caller == EMBER_NONE)
    return;

  scope->frame.name = read_name (&scope->die);
  scope->call_file = read_file (self, dwarf_attr (&scope->die, DW_AT_call_file, &attribute));
  scope->call_line = read_line (dwarf_attr (&scope->die, DW_AT_call_line, &attribute));
  scope->is_rest_of_caller = is_rest_of (scope, ember_dwarf_scopes_get_caller (unit->scopes, scope));
}

const char *
ember_dwarf_find_declaration (EmberDwarf *self, guint64 address, guint32 *line)
{
  Unit *unit = find_unit (self, address);
  EmberDwarfScope *scope = unit != NULL ? ember_dwarf_scopes_find (unit->scopes, address) : NULL;

  if (scope == NULL)
    return NULL;

  while (scope->caller != EMBER_NONE)
    scope = ember_dwarf_scopes_get_caller (unit->scopes, scope);

  describe (self, unit, scope);
  *line = scope->frame.first_line;
  return scope->frame.file;
}

/* What the table of lines says. */
static const char *
find_line (EmberDwarf *self, Unit *unit, guint64 address, guint32 *line)
{
  Dwarf_Line *row = dwarf_getsrc_die (&unit->die, address);
  int number = 0;

  if (row == NULL)
    return NULL;

  dwarf_lineno (row, &number);
  *line = ember_to_line (number);
  return get_path (self, &unit->die, dwarf_linesrc (row, NULL, NULL));
}

void
ember_dwarf_find_frames (EmberDwarf *self, guint64 address, guint64 entry, GArray *frames)
{
  Unit *unit = find_unit (self, address);
  EmberDwarfScope *scope = unit != NULL ? ember_dwarf_scopes_find (unit->scopes, address) : NULL;
  EmberDwarfFrame function = { 0 };
  guint32 entry_line, line = 0;
  const char *file = unit != NULL ? find_line (self, unit, address, &line) : NULL;

  g_array_set_size (frames, 0);
  for (; scope != NULL; scope = ember_dwarf_scopes_get_caller (unit->scopes, scope))
    {
      describe (self, unit, scope);
      if (scope->is_rest_of_caller)
        continue;

      function = scope->frame;
      if (scope->caller == EMBER_NONE)
        break;

      function.line = file != NULL && file == function.file ? line : 0;
      g_array_prepend_val (frames, function);
      file = scope->call_file;
      line = scope->call_line;
    }

  /* Assembly code has lines, but no declarations. */
  if (function.file == NULL && file != NULL)
    function.file = find_line (self, unit, entry, &entry_line);

  function.line = file != NULL && file == function.file ? line : 0;
  g_array_prepend_val (frames, function);
}
