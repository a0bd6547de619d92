/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-disk-file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-posix.h"

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK)

struct _EmberDiskFile
{
  EmberDiskFile *folder;
  char *path;
  struct stat status;
  gint64 opened_us; /* on the wall clock */
  int fd;           /* -1 if too many descriptors are kept already */
};

static int n_kept_descriptors;

static gboolean
reserve_descriptor (void)
{
  struct rlimit limit = { 0 };

  getrlimit (RLIMIT_NOFILE, &limit);
  if ((rlim_t) g_atomic_int_add (&n_kept_descriptors, 1) < limit.rlim_cur / 4)
    return TRUE;

  g_atomic_int_add (&n_kept_descriptors, -1);
  return FALSE;
}

static int
get_folder_fd (const EmberDiskFile *self)
{
  return self->folder != NULL ? self->folder->fd : AT_FDCWD;
}

/* Starts from the nearest folder that has kept its descriptor. */
static EmberDiskFile *
file_new (EmberDiskFile *folder, const char *path)
{
  EmberDiskFile *self = g_atomic_rc_box_new0 (EmberDiskFile);
  gboolean skips_folder = folder != NULL && folder->fd < 0;
  EmberDiskFile *start = skips_folder ? folder->folder : folder;

  self->folder = start != NULL ? ember_disk_file_ref (start) : NULL;
  self->path = skips_folder ? g_build_filename (folder->path, path, NULL) : g_strdup (path);
  self->opened_us = g_get_real_time ();
  self->fd = -1;

  return self;
}

/* Returns a new descriptor, or -1. */
static int
open_path (const EmberDiskFile *self, struct stat *status, GError **error)
{
  int fd = openat (get_folder_fd (self), self->path, OPEN_FLAGS);

  if (fd >= 0 && fstat (fd, status) == 0)
    return fd;

  ember_fail_errno (error, errno);
  if (fd >= 0)
    close (fd);
  return -1;
}

/* The kind is checked first, because merely opening a pipe or a device can have effects. */
static gboolean
check_kind (const EmberDiskFile *self, GError **error)
{
  struct stat status;

  if (fstatat (get_folder_fd (self), self->path, &status, 0) != 0)
    return ember_fail_errno (error, errno);
  if (S_ISREG (status.st_mode) || S_ISDIR (status.st_mode))
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, _ ("Not a regular file or a folder"));
  return FALSE;
}

EmberDiskFile *
ember_disk_file_open (EmberDiskFile *folder, const char *path, GError **error)
{
  g_autoptr (EmberDiskFile) self = file_new (folder, path);
  int fd = check_kind (self, error) ? open_path (self, &self->status, error) : -1;

  if (fd < 0)
    return NULL;

  if (reserve_descriptor ())
    self->fd = fd;
  else
    close (fd);

  return g_steal_pointer (&self);
}

EmberDiskFile *
ember_disk_file_ref (EmberDiskFile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
file_clear (gpointer data)
{
  EmberDiskFile *self = data;

  if (self->fd >= 0)
    {
      close (self->fd);
      g_atomic_int_add (&n_kept_descriptors, -1);
    }

  g_clear_pointer (&self->folder, ember_disk_file_unref);
  g_free (self->path);
}

void
ember_disk_file_unref (EmberDiskFile *self)
{
  g_atomic_rc_box_release_full (self, file_clear);
}

gboolean
ember_disk_file_is_folder (EmberDiskFile *self)
{
  return S_ISDIR (self->status.st_mode);
}

guint64
ember_disk_file_get_size (EmberDiskFile *self)
{
  return S_ISREG (self->status.st_mode) ? self->status.st_size : 0;
}

/* A time in the future is that of a server with another clock, and says nothing. */
gboolean
ember_disk_file_is_newer_than (EmberDiskFile *self, EmberDiskFile *folder)
{
  double changed_us =
      (double) self->status.st_ctim.tv_sec * G_USEC_PER_SEC + (double) self->status.st_ctim.tv_nsec / 1000;

  return S_ISREG (self->status.st_mode) && changed_us > (double) folder->opened_us + 1
         && changed_us <= (double) self->opened_us;
}

static gboolean
check_identity (const EmberDiskFile *self, const struct stat *now, GError **error)
{
  if (now->st_dev == self->status.st_dev && now->st_ino == self->status.st_ino)
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                       _ ("The file was replaced while it was read. Open it again"));
  return FALSE;
}

static EmberDiskFileState
get_state (const EmberDiskFile *self, const struct stat *now)
{
  return (EmberDiskFileState){
    .has_changed =
        S_ISREG (now->st_mode)
        && (now->st_size != self->status.st_size || now->st_mtim.tv_sec != self->status.st_mtim.tv_sec
            || now->st_mtim.tv_nsec != self->status.st_mtim.tv_nsec),
    .size = now->st_size,
  };
}

/* A path that leads nowhere leaves `now` as the identity of no file. */
gboolean
ember_disk_file_check_path (EmberDiskFile *self, const char *path, EmberDiskFileState *state, GError **error)
{
  struct stat now = { 0 };

  stat (path, &now);
  *state = get_state (self, &now);
  return check_identity (self, &now, error);
}

/* Returns a new descriptor of the file that was first opened, or -1. */
static int
reopen (const EmberDiskFile *self, GError **error)
{
  struct stat status;
  int fd = open_path (self, &status, error);

  if (fd < 0 || check_identity (self, &status, error))
    return fd;

  close (fd);
  return -1;
}

gssize
ember_disk_file_read (EmberDiskFile *self, guint64 offset, gpointer buffer, gsize size,
                      EmberDiskFileState *state, GError **error)
{
  int fd = self->fd >= 0 ? self->fd : reopen (self, error);
  struct stat now;
  gssize got;

  if (fd < 0)
    return -1;

  got = TEMP_FAILURE_RETRY (pread (fd, buffer, size, (off_t) offset));
  if (got >= 0 && fstat (fd, &now) == 0)
    *state = get_state (self, &now);
  else
    {
      ember_fail_errno (error, errno);
      got = -1;
    }

  if (fd != self->fd)
    close (fd);
  return got;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GStrv
ember_disk_file_list (EmberDiskFile *self, GError **error)
{
  struct dirent **entries;
  int count = self->fd >= 0 ? scandirat (self->fd, ".", &entries, NULL, NULL)
                            : scandirat (get_folder_fd (self), self->path, &entries, NULL, NULL);
  GPtrArray *names;

  if (count < 0)
    {
      ember_fail_errno (error, errno);
      return NULL;
    }

  names = g_ptr_array_new ();
  for (int i = 0; i < count; i++)
    {
      if (!g_str_equal (entries[i]->d_name, ".") && !g_str_equal (entries[i]->d_name, ".."))
        g_ptr_array_add (names, g_strdup (entries[i]->d_name));
      free (entries[i]);
    }
  free ((void *) entries);

  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  return (GStrv) g_ptr_array_free (names, FALSE);
}
