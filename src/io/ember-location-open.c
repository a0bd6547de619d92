/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opens a location. Loaders read a file several times, so pipes and remote files are copied first. */

#include "ember-location.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ember-gio-reader.h"
#include "ember-posix.h"
#include "ember-scratch.h"

#define CANCEL_CHECK_MS 100
#define COPY_NAME "input"

typedef struct
{
  EmberStream stream;
  EmberJob *job;
  int fd;
} PipeStream;

/* Wakes now and then, so that a writer that stays silent does not outlast a cancelled job. */
static gsize
pipe_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  PipeStream *self = (PipeStream *) stream;
  GError *error = NULL;

  while (ember_job_poll (self->job))
    {
      gssize got;

      if (poll (&(struct pollfd){ .fd = self->fd, .events = POLLIN }, 1, CANCEL_CHECK_MS) <= 0)
        continue;

      got = read (self->fd, buffer, size);
      if (got >= 0)
        return got;
      if (errno == EINTR || errno == EAGAIN)
        continue;

      ember_fail_errno (&error, errno);
      ember_job_take_error (self->job, error);
      break;
    }

  return 0;
}

static void
pipe_free (EmberStream *stream)
{
  close (((PipeStream *) stream)->fd);
  g_free (stream);
}

static gboolean
copy_pipe (EmberScratch *scratch, const char *path, EmberJob *job, GError **error)
{
  int fd = ember_location_get_descriptor (path);
  g_autoptr (EmberReader) reader = NULL;
  PipeStream *stream;

  fd = fd >= 0 ? fcntl (fd, F_DUPFD_CLOEXEC, 0) : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return ember_fail_errno (error, errno);

  stream = g_new (PipeStream, 1);
  *stream = (PipeStream){ { pipe_read, pipe_free }, job, fd };
  reader = ember_reader_new (&stream->stream, job);

  return ember_scratch_add_file (scratch, COPY_NAME, reader, error);
}

static gboolean
copy_remote_file (EmberScratch *scratch, const char *name, GFile *file, EmberJob *job, GError **error)
{
  g_autoptr (GFileInputStream) source = g_file_read (file, ember_job_get_cancellable (job), error);
  g_autoptr (EmberReader) reader = NULL;

  if (source == NULL)
    return FALSE;

  reader = ember_gio_reader_new (G_INPUT_STREAM (source), job, NULL, NULL);
  return ember_scratch_add_file (scratch, name, reader, error);
}

static gboolean
list_remote_folder (GFile *folder, GPtrArray *found, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileEnumerator) entries = g_file_enumerate_children (
      folder, "standard::name,standard::type", G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, cancellable, error);
  GFileInfo *info;
  GFile *child;

  while (entries != NULL && g_file_enumerator_iterate (entries, &info, &child, cancellable, error))
    {
      if (info == NULL)
        return TRUE;
      if (g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR
          || g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY)
        g_ptr_array_add (found, g_object_ref (child));
    }

  return FALSE;
}

static gboolean
copy_remote (EmberScratch *scratch, const char *uri, EmberJob *job, GError **error)
{
  GCancellable *cancellable = ember_job_get_cancellable (job);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  gboolean copied = TRUE;

  g_ptr_array_add (files, g_file_new_for_uri (uri));
  for (guint i = 0; copied && i < files->len; i++)
    {
      GFile *file = g_ptr_array_index (files, i);
      g_autofree char *below = g_file_get_relative_path (g_ptr_array_index (files, 0), file);
      g_autofree char *name = g_build_filename (COPY_NAME, below, NULL);

      if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, cancellable) == G_FILE_TYPE_DIRECTORY)
        copied = ember_scratch_add_folder (scratch, name, error)
                 && list_remote_folder (file, files, cancellable, error);
      else
        copied = copy_remote_file (scratch, name, file, job, error);
    }

  return copied;
}

/* A descriptor's path means something else to a program that a loader runs, so it is copied too. */
static gboolean
is_pipe (const char *path)
{
  struct stat status;

  return ember_location_get_descriptor (path) >= 0
         || (stat (path, &status) == 0 && S_ISFIFO (status.st_mode));
}

static EmberInput *
open_named (const char *location, const char *name, EmberJob *job, GError **error)
{
  g_autofree char *path = ember_location_dup_path (location);
  g_autoptr (EmberScratch) scratch = NULL;

  if (path != NULL && !is_pipe (path))
    return ember_input_new_for_path (path, name, job, error);

  scratch = ember_scratch_new (job, error);
  if (scratch == NULL
      || !(path != NULL ? copy_pipe (scratch, path, job, error)
                        : copy_remote (scratch, location, job, error)))
    return NULL;

  return ember_input_new_for_scratch (scratch, COPY_NAME, name, job, error);
}

EmberInput *
ember_location_open (const char *location, EmberJob *job, GError **error)
{
  g_autofree char *name = ember_location_dup_name (location);
  g_autoptr (EmberJob) own_job = job != NULL ? ember_job_ref (job) : ember_job_new (NULL);
  EmberInput *input = open_named (location, name, own_job, error);

  if (input == NULL)
    g_prefix_error (error, "%s: ", name);

  return input;
}
