/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-location.h"

#include <fts.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-scratch.h"

static gboolean
is_uri (const char *location)
{
  const char *scheme = g_uri_peek_scheme (location);

  return scheme != NULL && location[strlen (scheme) + 1] == '/'
         && !g_file_test (location, G_FILE_TEST_EXISTS);
}

GFile *
ember_location_to_file (const char *location)
{
  return is_uri (location) ? g_file_new_for_uri (location) : g_file_new_for_path (location);
}

char *
ember_location_dup_name (const char *location)
{
  g_autoptr (GFile) file = NULL;

  if (g_str_equal (location, "-"))
    return g_strdup (_ ("standard input"));
  if (!is_uri (location))
    return g_filename_display_name (location);

  file = g_file_new_for_uri (location);
  return g_file_get_parse_name (file);
}

int
ember_location_get_descriptor (const char *location)
{
  static const char *const standard[] = { "/dev/stdin", "/dev/stdout", "/dev/stderr" };
  static const char *const folders[] = { "/dev/fd/", "/proc/self/fd/" };
  guint64 fd;

  if (g_str_equal (location, "-"))
    return STDIN_FILENO;

  for (gsize i = 0; i < G_N_ELEMENTS (standard); i++)
    if (g_str_equal (location, standard[i]))
      return i;

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    if (g_str_has_prefix (location, folders[i])
        && g_ascii_string_to_unsigned (location + strlen (folders[i]), 10, 0, G_MAXINT, &fd, NULL))
      return fd;

  return -1;
}

char *
ember_location_dup_path (const char *location)
{
  g_autoptr (GFile) file = NULL;

  if (!is_uri (location))
    return g_strdup (g_str_equal (location, "-") ? "/dev/stdin" : location);

  file = g_file_new_for_uri (location);
  return g_file_get_path (file);
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static gboolean
has_ancestor (const char *path, const struct stat *folder)
{
  g_autofree char *rest = realpath (path, NULL);
  struct stat status;

  for (char *slash; rest != NULL && (slash = strrchr (rest, '/')) != NULL; *slash = '\0')
    {
      slash[1] = '\0';
      if (stat (rest, &status) == 0 && is_same_file (&status, folder))
        return TRUE;
    }

  return FALSE;
}

/* Follows links, as a load does, and gives up where a load would. */
static gboolean
leads_to (const char *path, const struct stat *file)
{
  FTS *walk = fts_open ((char *[]){ (char *) path, NULL }, FTS_LOGICAL | FTS_NOCHDIR, NULL);
  gboolean is_found = FALSE;
  guint n_entries = 0;

  if (walk == NULL)
    return FALSE;

  for (const FTSENT *entry;
       !is_found && n_entries <= EMBER_MAX_SCRATCH_ENTRIES && (entry = fts_read (walk)) != NULL;)
    {
      n_entries += entry->fts_info != FTS_DP;
      is_found = entry->fts_info == FTS_F && is_same_file (entry->fts_statp, file);
    }

  fts_close (walk);
  return is_found;
}

static gboolean
path_contains (const char *path, const char *other)
{
  struct stat status, other_status;

  return stat (path, &status) == 0 && stat (other, &other_status) == 0 && S_ISREG (other_status.st_mode)
         && (has_ancestor (other, &status) || leads_to (path, &other_status));
}

gboolean
ember_location_contains (const char *location, const char *other)
{
  g_autofree char *path = ember_location_dup_path (location);
  g_autofree char *other_path = ember_location_dup_path (other);
  g_autoptr (GFile) file = ember_location_to_file (location);
  g_autoptr (GFile) other_file = ember_location_to_file (other);

  if (path != NULL && other_path != NULL)
    return path_contains (path, other_path);

  return (g_file_equal (other_file, file) || g_file_has_prefix (other_file, file))
         && g_file_query_exists (other_file, NULL);
}
