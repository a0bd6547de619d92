/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-location.h"
#include "ember-posix.h"

#define MAX_LINKS 40

/* Local files do not go through g_file_replace(), which writes a new file, one with several links and one in
 * a read-only folder in place, so that a failure leaves half a file. */
typedef struct
{
  EmberSink sink;
  int fd;
  gboolean owns_fd;
  char *target;    /* what the commit replaces; NULL if the bytes go straight to their place */
  char *temporary; /* the name of the new file until then, if it has one */
} LocalSink;

typedef struct
{
  EmberSink sink;
  GOutputStream *stream;
} RemoteSink;

static char *
pick_temporary_name (const char *target)
{
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *unique = g_uuid_string_random ();

  return g_strdup_printf ("%s/.emberline-%s", folder, unique);
}

/* Where the system can, the temporary file has no name, so that not even a killed process leaves it behind.
 */
static int
open_temporary (LocalSink *self, mode_t mode)
{
  g_autofree char *folder = g_path_get_dirname (self->target);
  int fd = access ("/proc/self/fd", X_OK) == 0 ? open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;

  if (fd >= 0)
    return fd;

  self->temporary = pick_temporary_name (self->target);
  return open (self->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
}

static gboolean
name_temporary (LocalSink *self)
{
  g_autofree char *handle = g_strdup_printf ("/proc/self/fd/%d", self->fd);

  self->temporary = pick_temporary_name (self->target);
  return linkat (AT_FDCWD, handle, AT_FDCWD, self->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static gboolean
local_write (EmberSink *sink, const char *data, gsize size, GError **error)
{
  return ember_write_all (((LocalSink *) sink)->fd, data, size, error);
}

static gboolean
local_commit (EmberSink *sink, GError **error)
{
  LocalSink *self = (LocalSink *) sink;

  if (self->target == NULL)
    return TRUE;

  /* Some file systems report a full disk no sooner than this. */
  if (fsync (self->fd) != 0 && errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP)
    return ember_fail_errno (error, errno);

  if ((self->temporary == NULL && !name_temporary (self)) || rename (self->temporary, self->target) != 0)
    return ember_fail_errno (error, errno);

  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

static void
local_free (EmberSink *sink)
{
  LocalSink *self = (LocalSink *) sink;

  if (self->owns_fd && self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    unlink (self->temporary);

  g_free (self->target);
  g_free (self->temporary);
  g_free (self);
}

static LocalSink *
local_new (int fd, gboolean owns_fd)
{
  LocalSink *self = g_new (LocalSink, 1);

  *self = (LocalSink){ .sink = { local_write, local_commit, local_free }, .fd = fd, .owns_fd = owns_fd };
  return self;
}

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
static char *
follow_links (const char *start)
{
  char *path = g_strdup (start);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (path, NULL);
      g_autofree char *folder = g_path_get_dirname (path);

      if (link == NULL)
        break;

      g_free (path);
      path = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
    }

  return path;
}

/* Sets errno on failure. */
static gboolean
open_local (LocalSink *self, const char *path)
{
  struct stat old;
  gboolean exists = stat (path, &old) == 0;

  if (exists ? access (path, W_OK) != 0 : errno != ENOENT)
    return FALSE;

  if (exists && !S_ISREG (old.st_mode))
    {
      self->fd = open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
      return self->fd >= 0;
    }

  self->target = follow_links (path);
  self->fd = open_temporary (self, exists ? old.st_mode & 0777 : 0666);
  if (self->fd < 0)
    return FALSE;

  /* Only root can give a file away, and some file systems have no modes; neither is a reason to stop. */
  if (exists && fchown (self->fd, old.st_uid, old.st_gid) != 0)
    g_debug ("The owner of %s changes: %s", path, g_strerror (errno));
  if (exists)
    fchmod (self->fd, old.st_mode & 0777);

  return TRUE;
}

static EmberSink *
local_new_for_path (const char *path, GError **error)
{
  LocalSink *self = local_new (-1, TRUE);

  if (open_local (self, path))
    return &self->sink;

  ember_fail_errno (error, errno);
  local_free (&self->sink);
  return NULL;
}

static gboolean
remote_write (EmberSink *sink, const char *data, gsize size, GError **error)
{
  return g_output_stream_write_all (((RemoteSink *) sink)->stream, data, size, NULL, NULL, error);
}

static gboolean
remote_commit (EmberSink *sink, GError **error)
{
  return g_output_stream_close (((RemoteSink *) sink)->stream, NULL, error);
}

/* A cancelled close is GIO's way to abandon a replacement. */
static void
remote_free (EmberSink *sink)
{
  RemoteSink *self = (RemoteSink *) sink;
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();

  g_cancellable_cancel (cancelled);
  g_output_stream_close (self->stream, cancelled, NULL);
  g_object_unref (self->stream);
  g_free (self);
}

static EmberSink *
remote_new (GFile *file, GError **error)
{
  GFileOutputStream *stream = g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error);
  RemoteSink *self;

  if (stream == NULL)
    return NULL;

  self = g_new (RemoteSink, 1);
  *self = (RemoteSink){ { remote_write, remote_commit, remote_free }, G_OUTPUT_STREAM (stream) };
  return &self->sink;
}

EmberSink *
ember_sink_new (const char *location, GError **error)
{
  g_autoptr (GFile) file = ember_location_to_file (location);
  g_autofree char *path = g_file_is_native (file) ? ember_location_dup_path (location) : NULL;
  int fd = ember_location_get_descriptor (location);

  if (fd >= 0)
    return &local_new (fd, FALSE)->sink;

  return path != NULL ? local_new_for_path (path, error) : remote_new (file, error);
}
