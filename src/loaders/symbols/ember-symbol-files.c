/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-symbol-files.h"

#include <glib/gi18n.h>

#include "ember-input.h"
#include "ember-nm.h"
#include "ember-words.h"

#define DEBUG_FILE_FOLDER "/usr/lib/debug/.build-id"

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

/* Links to folders are not followed, as they can form a loop. */
static gboolean
add_folder (EmberSymbolFiles *self, const char *top, EmberJob *job, GError **error)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  guint n_before = self->elves->len;

  g_ptr_array_add (folders, g_strdup (top));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autoptr (GDir) dir = g_dir_open (g_ptr_array_index (folders, i), 0, NULL);

      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL && ember_job_poll (job);)
        {
          g_autofree char *path = g_build_filename (g_ptr_array_index (folders, i), name, NULL);

          if (!g_file_test (path, G_FILE_TEST_IS_DIR))
            add_elf (self->elves, path);
          else if (!g_file_test (path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add (folders, g_steal_pointer (&path));
        }
    }

  return self->elves->len > n_before
         || ember_fail (error, EMBER_ERROR_EMPTY, _ ("This folder holds no program or library"));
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

  return add_elf (self->elves, path) != NULL || add_listing (self, input, error);
}

EmberSymbolFiles *
ember_symbol_files_new (const char *const *paths, EmberJob *job, GError **error)
{
  g_autoptr (EmberSymbolFiles) self = g_new (EmberSymbolFiles, 1);

  self->elves = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_elf_free);
  self->found = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_elf_free);
  self->listings = g_ptr_array_new_with_free_func (listing_free);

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
  g_free (self);
}

static EmberElf *
choose_detailed (EmberElf *best, EmberElf *other)
{
  return best == NULL || ember_elf_get_detail (other) > ember_elf_get_detail (best) ? other : best;
}

static EmberElf *
choose_build (EmberElf *best, EmberElf *other, const char *build_id)
{
  return other != NULL && g_str_equal (ember_elf_get_build_id (other), build_id)
             ? choose_detailed (best, other)
             : best;
}

static EmberElf *
find_by_build_id (EmberSymbolFiles *self, const char *path, const char *build_id)
{
  g_autofree char *debug_path = NULL;
  EmberElf *best = NULL;

  if (strlen (build_id) < 3)
    return NULL;

  for (guint i = 0; i < self->elves->len; i++)
    best = choose_build (best, g_ptr_array_index (self->elves, i), build_id);

  debug_path = g_strdup_printf (DEBUG_FILE_FOLDER "/%.2s/%s.debug", build_id, build_id + 2);
  best = choose_build (best, add_elf (self->found, path), build_id);
  return choose_build (best, add_elf (self->found, debug_path), build_id);
}

static EmberElf *
find_by_name (EmberSymbolFiles *self, const char *file_name)
{
  EmberElf *best = NULL;

  for (guint i = 0; i < self->elves->len; i++)
    {
      EmberElf *elf = g_ptr_array_index (self->elves, i);

      if (g_str_equal (ember_path_get_file_name (ember_elf_get_path (elf)), file_name))
        best = choose_detailed (best, elf);
    }

  return best;
}

EmberElf *
ember_symbol_files_pair (EmberSymbolFiles *self, const char *path, const char *build_id)
{
  EmberElf *elf = find_by_build_id (self, path, build_id);

  if (elf == NULL)
    elf = find_by_name (self, ember_path_get_file_name (path));
  if (elf == NULL && *build_id == '\0' && g_path_is_absolute (path))
    elf = add_elf (self->found, path);

  return elf;
}
