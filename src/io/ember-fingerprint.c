/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-fingerprint.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-location.h"

#define BLOCK_BYTES 16384
#define N_BLOCKS 64
#define N_DIGITS 16

/* A trace's folder is shallow, and one that is not is no trace. */
#define MAX_ENTRIES 100000

/* Blocks that are evenly spread from the first byte to the last. They cover all of a small file. */
static char *
describe_file (const char *path, gint64 size)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  gint64 n_blocks = MIN (size / BLOCK_BYTES + 1, N_BLOCKS);
  int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  guint8 block[BLOCK_BYTES];

  if (descriptor < 0)
    return g_strdup ("");

  for (gint64 i = 0; i < n_blocks; i++)
    {
      gssize length =
          pread (descriptor, block, sizeof block, i > 0 ? (size - BLOCK_BYTES) * i / (n_blocks - 1) : 0);

      g_checksum_update (checksum, block, MAX (length, 0));
    }

  close (descriptor);
  return g_strdup_printf ("%" G_GINT64_FORMAT "-%.*s", size, N_DIGITS, g_checksum_get_string (checksum));
}

/* The size of all files in it, and a sum over their names and sizes, which does not depend on their order. */
static char *
describe_folder (const char *path)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  guint n_entries = 0;
  guint64 size = 0, sum = 0;

  g_ptr_array_add (folders, g_strdup (path));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autoptr (GDir) folder = g_dir_open (folders->pdata[i], 0, NULL);

      for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
        {
          g_autofree char *child = g_build_filename (folders->pdata[i], name, NULL);
          struct stat status;

          if (++n_entries > MAX_ENTRIES)
            return g_strdup ("");
          if (lstat (child, &status) != 0 || g_str_has_suffix (name, ".emberline"))
            continue;

          if (S_ISDIR (status.st_mode))
            g_ptr_array_add (folders, g_steal_pointer (&child));
          else
            {
              size += status.st_size;
              sum += (guint64) g_str_hash (name) * (status.st_size + 1);
            }
        }
    }

  return g_strdup_printf ("%" G_GUINT64_FORMAT "-%0*" G_GINT64_MODIFIER "x", size, N_DIGITS, sum);
}

static char *
describe (const char *location)
{
  g_autofree char *path =
      ember_location_get_descriptor (location) < 0 ? ember_location_dup_path (location) : NULL;
  struct stat status;

  if (path == NULL || stat (path, &status) != 0)
    return g_strdup ("");
  if (S_ISDIR (status.st_mode))
    return describe_folder (path);

  return S_ISREG (status.st_mode) ? describe_file (path, status.st_size) : g_strdup ("");
}

GStrv
ember_fingerprint_dup_all (const char *const *locations)
{
  GStrv fingerprints = g_new0 (char *, g_strv_length ((GStrv) locations) + 1);

  for (gsize i = 0; locations[i] != NULL; i++)
    fingerprints[i] = describe (locations[i]);

  return fingerprints;
}
