/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-location.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

typedef struct
{
  EmberStream stream;
  EmberJob *job;
  GInputStream *source;
} RemoteStream;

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

static gsize
remote_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  RemoteStream *self = (RemoteStream *) stream;
  GError *error = NULL;
  gssize got =
      g_input_stream_read (self->source, buffer, size, ember_job_get_cancellable (self->job), &error);

  if (got < 0)
    ember_job_take_error (self->job, error);

  return MAX (got, 0);
}

static void
remote_free (EmberStream *stream)
{
  g_object_unref (((RemoteStream *) stream)->source);
  g_free (stream);
}

static gboolean
copy_remote_file (EmberScratch *scratch, const char *name, GFile *file, EmberJob *job, GError **error)
{
  GFileInputStream *source = g_file_read (file, ember_job_get_cancellable (job), error);
  g_autoptr (EmberReader) reader = NULL;
  RemoteStream *stream;

  if (source == NULL)
    return FALSE;

  stream = g_new (RemoteStream, 1);
  *stream = (RemoteStream){ { remote_read, remote_free }, job, G_INPUT_STREAM (source) };
  reader = ember_reader_new (&stream->stream, job);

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
