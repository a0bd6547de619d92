/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-symbolizer.h"

#include <glib/gi18n.h>

#include "ember-demangle.h"
#include "ember-path.h"
#include "ember-symbol-files.h"

struct _EmberModule
{
  char *path;
  char *build_id;
  EmberSymbolTable *own_symbols;
  EmberElf *elf;
  gboolean is_paired;
  gboolean has_named_from_elf;
  gboolean has_bare_addresses;
};

struct _EmberSymbolizer
{
  EmberBuilder *builder;
  EmberAddressKind kind;
  EmberSymbolFiles *files;
  GPtrArray *modules;
  GHashTable *modules_by_key;
  gboolean has_stray_addresses; /* bare, and in no module */
};

typedef struct
{
  const EmberSymbol *symbol;
  EmberElf *elf; /* if the symbol is from one */
} Match;

static void
module_free (gpointer data)
{
  EmberModule *self = data;

  g_clear_pointer (&self->own_symbols, ember_symbol_table_free);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

EmberSymbolizer *
ember_symbolizer_new (EmberBuilder *builder, const char *const *paths, EmberAddressKind kind, GError **error)
{
  EmberSymbolFiles *files = ember_symbol_files_new (paths, ember_builder_get_job (builder), error);
  EmberSymbolizer *self;

  if (files == NULL)
    return NULL;

  self = g_new0 (EmberSymbolizer, 1);
  self->builder = builder;
  self->kind = kind;
  self->files = files;
  self->modules = g_ptr_array_new_with_free_func (module_free);
  self->modules_by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return self;
}

void
ember_symbolizer_free (EmberSymbolizer *self)
{
  g_hash_table_unref (self->modules_by_key);
  g_ptr_array_unref (self->modules);
  ember_symbol_files_free (self->files);
  g_free (self);
}

EmberModule *
ember_symbolizer_add_module (EmberSymbolizer *self, const char *path, const char *build_id)
{
  g_autofree char *key = g_strconcat (path, "\n", build_id, NULL);
  EmberModule *module = g_hash_table_lookup (self->modules_by_key, key);

  if (module == NULL)
    {
      module = g_new0 (EmberModule, 1);
      module->path = g_strdup (path);
      module->build_id = g_strdup (build_id != NULL ? build_id : "");
      g_ptr_array_add (self->modules, module);
      g_hash_table_insert (self->modules_by_key, g_steal_pointer (&key), module);
    }

  return module;
}

void
ember_module_take_symbols (EmberModule *self, EmberSymbolTable *symbols)
{
  g_clear_pointer (&self->own_symbols, ember_symbol_table_free);
  self->own_symbols = symbols;
}

static Match
match_in_elf (EmberSymbolizer *self, EmberElf *elf, guint64 address)
{
  const EmberSymbol *symbol = ember_symbol_table_find (ember_elf_get_symbols (elf), address, self->kind);

  return (Match){ symbol, symbol != NULL ? elf : NULL };
}

/* NULL if its file is not to be found. */
static EmberElf *
get_elf (EmberSymbolizer *self, EmberModule *module)
{
  if (!module->is_paired)
    module->elf = ember_symbol_files_pair (self->files, module->path, module->build_id);
  module->is_paired = TRUE;

  return module->elf;
}

void
ember_symbolizer_prepare (EmberSymbolizer *self, EmberModule *module)
{
  EmberElf *elf = get_elf (self, module);

  if (elf != NULL && !ember_symbol_table_is_empty (ember_elf_get_symbols (elf)))
    ember_elf_get_dwarf (elf);
}

static Match
match_in_module (EmberSymbolizer *self, const EmberLocation *location)
{
  EmberElf *elf = get_elf (self, location->module);

  if (elf == NULL)
    return (Match){ 0 };

  return match_in_elf (self, elf, location->address - (ember_elf_is_fixed (elf) ? 0 : location->base));
}

/* Without a module the base is unknown, so only a program at a fixed address can help. */
static Match
match_in_fixed_programs (EmberSymbolizer *self, guint64 address)
{
  Match match = { 0 };

  for (guint i = 0; i < self->files->elves->len && match.symbol == NULL; i++)
    if (ember_elf_is_fixed (g_ptr_array_index (self->files->elves, i)))
      match = match_in_elf (self, g_ptr_array_index (self->files->elves, i), address);

  return match;
}

/* nm does not say which file it listed. A listing is taken to be of the library that it is named after, or
 * else of the program. */
static gboolean
listing_is_of (const EmberNmFile *listing, const EmberModule *module)
{
  const char *file_name = ember_path_get_file_name (module->path);
  const char *extension = strstr (file_name, ".so");

  if (extension == NULL)
    return !g_str_has_prefix (listing->file_name, "lib");

  return strncmp (listing->file_name, file_name, extension + 1 - file_name) == 0;
}

static const EmberSymbol *
find_in_listings (EmberSymbolizer *self, const EmberLocation *location)
{
  const EmberSymbol *symbol = NULL;

  for (guint i = 0; i < self->files->listings->len && symbol == NULL; i++)
    {
      const EmberNmFile *listing = g_ptr_array_index (self->files->listings, i);

      symbol = ember_symbol_table_find (listing->symbols, location->address, self->kind);
      if (symbol == NULL && location->module != NULL && listing_is_of (listing, location->module))
        symbol = ember_symbol_table_find (listing->symbols, location->address - location->base, self->kind);
    }

  return symbol;
}

static const EmberSymbol *
find_in_trace (EmberSymbolizer *self, const EmberLocation *location)
{
  if (location->module == NULL || location->module->own_symbols == NULL)
    return NULL;

  return ember_symbol_table_find (location->module->own_symbols, location->address - location->base,
                                  self->kind);
}

static Match
match_in_files (EmberSymbolizer *self, const EmberLocation *location)
{
  Match match = location->module != NULL ? match_in_module (self, location)
                                         : match_in_fixed_programs (self, location->address);

  return match.symbol != NULL ? match : (Match){ .symbol = find_in_listings (self, location) };
}

const EmberSymbol *
ember_symbolizer_find (EmberSymbolizer *self, const EmberLocation *location)
{
  const EmberSymbol *symbol = find_in_trace (self, location);

  return symbol != NULL ? symbol : match_in_files (self, location).symbol;
}

static EmberStringId
add_text (EmberSymbolizer *self, const char *text)
{
  return text != NULL ? ember_builder_add_string (self->builder, text, -1) : 0;
}

EmberFrame
ember_symbolizer_describe (EmberSymbolizer *self, const EmberLocation *location)
{
  const EmberSymbol *own = find_in_trace (self, location);
  Match match = match_in_files (self, location);
  const EmberSymbol *symbol = own != NULL ? own : match.symbol;
  EmberModule *module = location->module;
  g_autofree char *name = NULL;
  g_autofree char *file = NULL;
  EmberFrame frame = { 0 };

  if (module != NULL)
    {
      module->has_bare_addresses |= symbol == NULL;
      module->has_named_from_elf |= own == NULL && match.elf != NULL;
      frame.module = add_text (self, ember_path_get_file_name (module->path));
    }
  else if (match.elf != NULL)
    frame.module = add_text (self, ember_path_get_file_name (ember_elf_get_path (match.elf)));
  else
    self->has_stray_addresses |= symbol == NULL;

  if (match.elf != NULL && g_strcmp0 (symbol->name, match.symbol->name) == 0)
    file = ember_elf_dup_source (match.elf, match.symbol->address, &frame.first_line);

  name = symbol != NULL ? ember_demangle (symbol->name)
                        : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", location->address);
  frame.name = add_text (self, name);
  frame.file = add_text (self, file);
  frame.is_stub = symbol != NULL && symbol->is_stub;

  return frame;
}

static void
report_module (EmberSymbolizer *self, const EmberModule *module)
{
  if (module->has_named_from_elf && *module->build_id != '\0'
      && !g_str_equal (module->build_id, ember_elf_get_build_id (module->elf)))
    ember_builder_warn (self->builder, _ ("%s is not the build that was traced, so its names may be wrong."),
                        ember_elf_get_path (module->elf));

  if (!module->has_bare_addresses)
    return;

  ember_builder_add_missing_module (self->builder, module->path);
  ember_builder_warn (self->builder,
                      _ ("Functions of %s show as addresses because its symbols are missing. Supply an "
                         "unstripped copy of it with --symbols, or with Load Symbols in the window."),
                      module->path);
}

void
ember_symbolizer_report (EmberSymbolizer *self)
{
  for (guint i = 0; i < self->modules->len; i++)
    report_module (self, g_ptr_array_index (self->modules, i));

  if (!self->has_stray_addresses)
    return;

  ember_builder_add_missing_module (self->builder, _ ("unknown module"));
  ember_builder_warn (
      self->builder,
      _ ("Some functions show as addresses, and the trace does not say which module they are in. "
         "Supply the program, or the output of nm for it, with --symbols, or with Load Symbols "
         "in the window."));
}
