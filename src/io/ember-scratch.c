/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-posix.h"

#define MAX_OPEN_FOLDERS 16
#define MAX_REMOVAL_PASSES 8

struct _EmberScratch
{
  EmberJob *job;
  char *path;
  guint64 size;
  guint n_entries;
};

G_LOCK_DEFINE_STATIC (in_use);
static GSList *in_use;

EmberScratch *
ember_scratch_new (EmberJob *job, GError **error)
{
  char *path = g_dir_make_tmp ("emberline-XXXXXX", error);
  EmberScratch *self;

  if (path == NULL)
    return NULL;

  self = g_atomic_rc_box_new0 (EmberScratch);
  self->job = ember_job_ref (job);
  self->path = path;

  G_LOCK (in_use);
  in_use = g_slist_prepend (in_use, self);
  G_UNLOCK (in_use);

  return self;
}

EmberScratch *
ember_scratch_ref (EmberScratch *self)
{
  return g_atomic_rc_box_acquire (self);
}

static int
remove_cb (const char *path, const struct stat *status, int type, struct FTW *place)
{
  remove (path);
  return 0;
}

/* When the process is interrupted, another thread may still add an entry while the folder is being emptied.
 */
static void
remove_folder_cb (gpointer scratch, gpointer user_data)
{
  const char *path = ember_scratch_get_path (scratch);

  for (guint pass = 0; pass < MAX_REMOVAL_PASSES && access (path, F_OK) == 0; pass++)
    nftw (path, remove_cb, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void
ember_scratch_remove_all (void)
{
  G_LOCK (in_use);
  g_slist_foreach (in_use, remove_folder_cb, NULL);
  G_UNLOCK (in_use);
}

static void
scratch_clear (gpointer data)
{
  EmberScratch *self = data;

  remove_folder_cb (self, NULL);

  G_LOCK (in_use);
  in_use = g_slist_remove (in_use, self);
  G_UNLOCK (in_use);

  ember_job_unref (self->job);
  g_free (self->path);
}

void
ember_scratch_unref (EmberScratch *self)
{
  g_atomic_rc_box_release_full (self, scratch_clear);
}

const char *
ember_scratch_get_path (EmberScratch *self)
{
  return self->path;
}

gboolean
ember_scratch_is_safe_entry (const char *entry)
{
  EmberSlice rest = { entry, strlen (entry) };

  while (rest.length > 0)
    if (ember_slice_equal (ember_slice_take_field (&rest, '/'), ".."))
      return FALSE;

  return TRUE;
}

static gboolean
name_failure (GError **error)
{
  g_autofree char *folder = g_filename_display_name (g_get_tmp_dir ());

  /* Translators: the cause follows. */
  g_prefix_error (error, _ ("Cannot make a temporary copy in %s: "), folder);
  return FALSE;
}

static gboolean
fail_errno (GError **error)
{
  ember_fail_errno (error, errno);
  return name_failure (error);
}

gboolean
ember_scratch_check_n_entries (guint n_entries, GError **error)
{
  return n_entries <= EMBER_MAX_SCRATCH_ENTRIES
         || ember_fail (error, EMBER_ERROR_LIMIT, _ ("It holds more than the limit of %u files and folders"),
                        EMBER_MAX_SCRATCH_ENTRIES);
}

static gboolean
check_entry (const char *entry, GError **error)
{
  return ember_scratch_is_safe_entry (entry)
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The name of an entry leads outside its folder"));
}

gboolean
ember_scratch_add_folder (EmberScratch *self, const char *entry, GError **error)
{
  g_autoptr (GString) path = g_string_new (self->path);
  EmberSlice rest = { entry, strlen (entry) };

  if (!check_entry (entry, error))
    return FALSE;

  for (guint depth = 0; rest.length > 0;)
    {
      EmberSlice part = ember_slice_take_field (&rest, '/');

      if (part.length == 0 || ember_slice_equal (part, "."))
        continue;
      if (depth++ > EMBER_MAX_SCRATCH_DEPTH)
        return ember_fail (error, EMBER_ERROR_LIMIT, _ ("Its folders nest deeper than the limit of %u"),
                           EMBER_MAX_SCRATCH_DEPTH);

      g_string_append_len (g_string_append_c (path, '/'), part.text, part.length);
      if (mkdir (path->str, 0700) != 0)
        {
          if (errno != EEXIST)
            return fail_errno (error);
        }
      else if (depth > 1 && !ember_scratch_check_n_entries (++self->n_entries, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
copy_content (EmberScratch *self, EmberReader *content, int fd, GError **error)
{
  for (gsize size; (size = ember_reader_fill (content, 1)) > 0;)
    {
      self->size += size;
      if (!ember_job_reserve (self->job, self->size))
        break;
      if (!ember_write_all (fd, ember_reader_take (content, size), size, error))
        return name_failure (error);
    }

  return ember_job_check (self->job, error);
}

gboolean
ember_scratch_add_file (EmberScratch *self, const char *entry, EmberReader *content, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (entry);
  g_autofree char *path = g_build_filename (self->path, entry, NULL);
  gboolean copied;
  int fd;

  if (!check_entry (entry, error) || !ember_scratch_add_folder (self, folder, error)
      || !ember_scratch_check_n_entries (++self->n_entries, error))
    return FALSE;

  fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (fd < 0)
    return fail_errno (error);

  copied = copy_content (self, content, fd, error);
  close (fd);

  return copied;
}
