/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-symbol-files.h"

#include <fnmatch.h>
#include <glib/gi18n.h>

#include "ember-input.h"
#include "ember-nm.h"
#include "ember-path.h"
#include "ember-prefix.h"
#include "ember-words.h"

#define DEBUG_FILE_FOLDER "/usr/lib/debug/.build-id"

/* The files of one build that have been found so far. */
typedef struct
{
  const char *id;
  EmberElf *program;
  EmberElf *detailed;
} Build;

static void
listing_free (gpointer data)
{
  EmberNmFile *listing = data;

  ember_symbol_table_free (listing->symbols);
  g_free (listing->file_name);
  g_free (listing);
}

static EmberElf *
add_elf (GPtrArray *elves, const char *path)
{
  EmberElf *elf = ember_elf_new (path);

  if (elf != NULL)
    g_ptr_array_add (elves, elf);
  return elf;
}

static gboolean
add_side_file (EmberSymbolFiles *self, const char *path)
{
  const char *name = ember_path_get_file_name (path);

  if (!g_str_equal (name, "kallsyms") && fnmatch ("perf-*.map", name, 0) != 0
      && fnmatch ("jit-*.dump", name, 0) != 0)
    return FALSE;

  if (!g_hash_table_contains (self->side_files, name))
    g_hash_table_insert (self->side_files, g_strdup (name), g_strdup (path));
  return TRUE;
}

/* Links to folders are not followed, as they can form a loop. */
static gboolean
add_folder (EmberSymbolFiles *self, const char *top, EmberJob *job, GError **error)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  gboolean has_any = FALSE;

  g_ptr_array_add (folders, g_strdup (top));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autoptr (GDir) dir = g_dir_open (g_ptr_array_index (folders, i), 0, NULL);

      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL && ember_job_poll (job);)
        {
          g_autofree char *path = g_build_filename (g_ptr_array_index (folders, i), name, NULL);

          if (!g_file_test (path, G_FILE_TEST_IS_DIR))
            has_any |= add_side_file (self, path) || add_elf (self->elves, path) != NULL;
          else if (!g_file_test (path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add (folders, g_steal_pointer (&path));
        }
    }

  return has_any || ember_fail (error, EMBER_ERROR_EMPTY, _ ("This folder holds no program or library"));
}

static gboolean
add_listing (EmberSymbolFiles *self, EmberInput *input, GError **error)
{
  EmberNmFile *listing = g_new (EmberNmFile, 1);

  listing->file_name = g_path_get_basename (ember_input_get_name (input));
  listing->symbols = ember_nm_read (input);
  g_ptr_array_add (self->listings, listing);

  return !ember_symbol_table_is_empty (listing->symbols)
         || ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                        _ ("This is neither an ELF program or library nor the output of nm"));
}

static gboolean
add_path (EmberSymbolFiles *self, const char *path, EmberJob *job, GError **error)
{
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, path, job, error);

  if (input == NULL)
    return FALSE;
  if (ember_input_is_folder (input))
    return add_folder (self, path, job, error);

  return add_side_file (self, path) || add_elf (self->elves, path) != NULL
         || add_listing (self, input, error);
}

EmberSymbolFiles *
ember_symbol_files_new (const char *const *paths, EmberJob *job, GError **error)
{
  g_autoptr (EmberSymbolFiles) self = g_new (EmberSymbolFiles, 1);

  self->elves = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_elf_free);
  self->found = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_elf_free);
  self->listings = g_ptr_array_new_with_free_func (listing_free);
  self->side_files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (gsize i = 0; paths != NULL && paths[i] != NULL; i++)
    if (!add_path (self, paths[i], job, error))
      {
        g_autofree char *name = g_filename_display_name (paths[i]);

        g_prefix_error (error, _ ("Cannot read symbols from %s: "), name);
        return NULL;
      }

  return g_steal_pointer (&self);
}

void
ember_symbol_files_free (EmberSymbolFiles *self)
{
  g_ptr_array_unref (self->elves);
  g_ptr_array_unref (self->found);
  g_ptr_array_unref (self->listings);
  g_hash_table_unref (self->side_files);
  g_free (self);
}

const char *
ember_symbol_files_find_side_file (EmberSymbolFiles *self, const char *file_name)
{
  return g_hash_table_lookup (self->side_files, file_name);
}

char *
ember_symbol_files_dup_cache_path (const char *build_id, const char *kind)
{
  return g_strdup_printf ("%s/.debug/.build-id/%.2s/%s/%s", g_get_home_dir (), build_id,
                          build_id + MIN (2, strlen (build_id)), kind);
}

static void
consider (Build *build, EmberElf *elf)
{
  if (elf == NULL || !g_str_equal (ember_elf_get_build_id (elf), build->id))
    return;

  if (build->program == NULL && ember_elf_has_code (elf))
    build->program = elf;
  if (build->detailed == NULL || ember_elf_get_detail (elf) > ember_elf_get_detail (build->detailed))
    build->detailed = elf;
}

static EmberElf *
find_by_build_id (EmberSymbolFiles *self, const char *path, const char *build_id)
{
  static const char *const cached_kinds[] = { "elf", "debug", "vdso" };
  g_autofree char *installed = NULL;
  Build build = { build_id };

  if (strlen (build_id) < 3)
    return NULL;

  for (guint i = 0; i < self->elves->len; i++)
    consider (&build, g_ptr_array_index (self->elves, i));
  if (g_path_is_absolute (path))
    consider (&build, add_elf (self->found, path));

  for (gsize i = 0; i < G_N_ELEMENTS (cached_kinds); i++)
    {
      g_autofree char *cached = ember_symbol_files_dup_cache_path (build_id, cached_kinds[i]);

      consider (&build, add_elf (self->found, cached));
    }

  installed = g_strdup_printf (DEBUG_FILE_FOLDER "/%.2s/%s.debug", build_id, build_id + 2);
  consider (&build, add_elf (self->found, installed));

  if (build.program == NULL)
    return build.detailed;

  ember_elf_set_debug_file (build.program, build.detailed);
  return build.program;
}

/* A copy of a machine's files can have several of one name, so the one whose path ends most like @path. */
static EmberElf *
find_by_name (EmberSymbolFiles *self, const char *path)
{
  EmberElf *best = NULL;
  guint best_tail = 1;

  for (guint i = 0; i < self->elves->len; i++)
    {
      EmberElf *elf = g_ptr_array_index (self->elves, i);
      guint tail = ember_path_count_common_tail (ember_elf_get_path (elf), path);

      if (tail > best_tail
          || (tail == best_tail
              && (best == NULL || ember_elf_get_detail (elf) > ember_elf_get_detail (best))))
        {
          best = elf;
          best_tail = tail;
        }
    }

  return best;
}

/* At the system's paths, a Flatpak has the files of its runtime. */
static gboolean
is_replaced_by_sandbox (const char *path)
{
  static const char *const folders[] = { "/usr/", "/lib", "/bin/", "/sbin/", "/app/" };

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    if (g_str_has_prefix (path, folders[i]))
      return ember_prefix_is_flatpak ();

  return FALSE;
}

EmberElf *
ember_symbol_files_pair (EmberSymbolFiles *self, const char *path, const char *build_id)
{
  EmberElf *elf = find_by_build_id (self, path, build_id);
  EmberElf *whole;

  if (elf != NULL)
    return elf;

  elf = find_by_name (self, path);
  if (elf == NULL && *build_id == '\0' && g_path_is_absolute (path) && !is_replaced_by_sandbox (path))
    elf = add_elf (self->found, path);

  /* The file's own id leads to its other half. */
  whole =
      elf != NULL ? find_by_build_id (self, ember_elf_get_path (elf), ember_elf_get_build_id (elf)) : NULL;
  return whole != NULL ? whole : elf;
}
