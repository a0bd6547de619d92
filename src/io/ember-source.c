/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-source.h"

#include <glib/gi18n.h>
#include <limits.h>

/* V8 names files by URL, and a profile from Windows has backslashes. */
static char *
dup_as_path (const char *name)
{
  char *path = g_str_has_prefix (name, "file:") ? g_filename_from_uri (name, NULL, NULL) : NULL;

  return path != NULL ? path : g_strdelimit (g_strdup (name), "\\", '/');
}

static char *
locate_tail (const char *tail, const char *const *roots)
{
  for (gsize i = 0; roots != NULL && roots[i] != NULL; i++)
    {
      g_autofree char *path = g_build_filename (roots[i], tail, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&path);
    }

  return NULL;
}

static char *
locate (const char *name, const char *const *roots)
{
  g_autofree char *path = dup_as_path (name);
  char *found = NULL;

  if (strlen (path) >= PATH_MAX)
    return NULL;
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&path);

  for (const char *tail = path; found == NULL && *tail != '\0'; tail += strcspn (tail, "/"))
    {
      tail += strspn (tail, "/");
      found = locate_tail (tail, roots);
    }

  return found;
}

/* An input reads no more than its stated size, which is 0 for the endless "regular" files of /proc. */
EmberInput *
ember_source_file_open (const char *path, EmberJob *job, GError **error)
{
  g_autoptr (EmberInput) input = ember_input_new_for_path (path, path, job, error);

  if (input == NULL)
    return NULL;

  if (ember_input_is_folder (input))
    ember_fail (error, EMBER_ERROR_UNSUPPORTED, _ ("This is not a regular file"));
  else if (ember_input_get_size (input) > EMBER_SOURCE_MAX_BYTES)
    ember_fail (error, EMBER_ERROR_LIMIT, _ ("A source file may be no larger than %u MiB"),
                EMBER_SOURCE_MAX_BYTES >> 20);
  else
    return g_steal_pointer (&input);

  return NULL;
}

static char *
unify_line_ends (char *text)
{
  char *kept = text;

  for (const char *at = text; *at != '\0'; at++)
    if (at[0] != '\r' || at[1] != '\n')
      *kept++ = *at == '\r' ? '\n' : *at;
  *kept = '\0';

  return text;
}

static char *
read_text (const char *path, GError **error)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (EmberInput) input = ember_source_file_open (path, job, error);
  g_autoptr (EmberReader) reader = NULL;
  gsize size;

  if (input == NULL)
    return NULL;

  reader = ember_reader_as_text (ember_input_open_part (input, 0, EMBER_SOURCE_MAX_BYTES));
  size = ember_reader_fill (reader, G_MAXSIZE);
  if (!ember_job_check (job, error))
    return NULL;

  return unify_line_ends (g_utf8_make_valid ((const char *) reader->next, size));
}

EmberSourceFile *
ember_source_file_read (const char *name, const char *const *roots, GError **error)
{
  g_autofree char *path = locate (name, roots);
  char *text;

  if (path == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The source file %s was not found"), name);
      return NULL;
    }

  text = read_text (path, error);
  if (text == NULL)
    {
      g_autofree char *shown = g_filename_display_name (path);

      g_prefix_error (error, "%s: ", shown);
      return NULL;
    }

  return g_memdup2 (&(EmberSourceFile){ g_steal_pointer (&path), text }, sizeof (EmberSourceFile));
}

void
ember_source_file_free (EmberSourceFile *self)
{
  g_free (self->path);
  g_free (self->text);
  g_free (self);
}
