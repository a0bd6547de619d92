/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-symbols.h"

#include "ember-symbol-files.h"
#include "ember-symbolizer.h"

/* The symbolizer takes run-time addresses, and tries them as they are in every listing of nm. Libraries are
 * given this base, so that one's address cannot match a symbol of another. */
#define MADE_UP_BASE (G_GUINT64_CONSTANT (1) << 46)

typedef struct
{
  EmberModule *module; /* NULL if it cannot have symbols */
  guint64 base;
  gboolean is_missing;
} Library;

struct _EmberGeckoSymbols
{
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer; /* NULL without symbol files */
  EmberSymbolFiles *files;
  GHashTable *libraries; /* EmberGeckoLib, by address, to Library */
};

EmberGeckoSymbols *
ember_gecko_symbols_new (EmberBuilder *builder, const char *const *paths, GError **error)
{
  g_autoptr (EmberGeckoSymbols) self = g_new0 (EmberGeckoSymbols, 1);

  self->builder = builder;
  self->libraries = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (paths == NULL || paths[0] == NULL)
    return g_steal_pointer (&self);

  self->symbolizer = ember_symbolizer_new (builder, paths, EMBER_ADDRESS_INSIDE, error);
  if (self->symbolizer != NULL)
    self->files = ember_symbol_files_new (paths, ember_builder_get_job (builder), error);

  return self->files != NULL ? g_steal_pointer (&self) : NULL;
}

void
ember_gecko_symbols_free (EmberGeckoSymbols *self)
{
  g_clear_pointer (&self->symbolizer, ember_symbolizer_free);
  g_clear_pointer (&self->files, ember_symbol_files_free);
  g_hash_table_unref (self->libraries);
  g_free (self);
}

static const char *
get_path (const EmberGeckoLib *lib)
{
  if (lib->path != NULL && *lib->path != '\0')
    return lib->path;

  return lib->name != NULL ? lib->name : "";
}

/* A listing of nm is taken to be of any module that is no ".so", so other systems' libraries are kept out. */
static gboolean
may_be_elf (const char *path)
{
  return *path != '\0' && *path != '[' && !g_str_has_suffix (path, ".dylib")
         && !g_str_has_suffix (path, ".dll");
}

static Library *
ensure_library (EmberGeckoSymbols *self, const EmberGeckoLib *lib)
{
  Library *library = g_hash_table_lookup (self->libraries, lib);
  g_autofree char *build_id = NULL;
  EmberElf *elf;

  if (library != NULL)
    return library;

  library = g_new0 (Library, 1);
  g_hash_table_insert (self->libraries, (gpointer) lib, library);
  if (self->symbolizer == NULL || !may_be_elf (get_path (lib)))
    return library;

  /* It becomes part of a path. */
  build_id = g_ascii_strdown (lib->build_id != NULL ? lib->build_id : "", -1);
  build_id[strspn (build_id, "0123456789abcdef")] = '\0';

  elf = ember_symbol_files_pair (self->files, get_path (lib), build_id);
  library->module = ember_symbolizer_add_module (self->symbolizer, get_path (lib), build_id);
  library->base =
      elf != NULL && ember_elf_is_fixed (elf) ? MIN (ember_elf_get_base (elf), MADE_UP_BASE) : MADE_UP_BASE;

  return library;
}

gboolean
ember_gecko_symbols_describe (EmberGeckoSymbols *self, const EmberGeckoLib *lib, guint64 address,
                              EmberFrame *frame)
{
  Library *library = ensure_library (self, lib);
  EmberLocation location = { library->base + address, library->module, library->base };
  EmberFrame found;

  if (library->module == NULL || ember_symbolizer_find (self->symbolizer, &location) == NULL)
    {
      if (!library->is_missing && *get_path (lib) != '\0')
        ember_builder_add_missing_module (self->builder, get_path (lib));
      library->is_missing = TRUE;
      return FALSE;
    }

  found = ember_symbolizer_describe (self->symbolizer, &location);
  frame->name = found.name;
  frame->file = found.file;
  frame->first_line = found.first_line;
  return TRUE;
}

void
ember_gecko_symbols_report (EmberGeckoSymbols *self)
{
  if (self->symbolizer != NULL)
    ember_symbolizer_report (self->symbolizer);
}
