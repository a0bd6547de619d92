/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-record-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* No wait is caught during a write, so each is short. */
#define BUFFER_BYTES (128 * 1024)

struct _EmberRecordFile
{
  char *path;
  char *temporary; /* NULL once it is published */
  int fd;
  int failure; /* an errno */
  guint64 n_written;
  GByteArray *buffer;
};

EmberRecordFile *
ember_record_file_new (const char *path, GError **error)
{
  g_autoptr (EmberRecordFile) self = g_new (EmberRecordFile, 1);
  g_autofree char *temporary = g_strconcat (path, ".XXXXXX", NULL);
  struct stat status;

  *self = (EmberRecordFile){ g_strdup (path), .fd = -1, .buffer = g_byte_array_new () };

  /* A device or a pipe must not be renamed, and the header is written last. */
  if (g_str_equal (path, "-"))
    self->failure = ESPIPE;
  else if (stat (path, &status) == 0 && !S_ISREG (status.st_mode))
    self->failure = S_ISDIR (status.st_mode) ? EISDIR : ESPIPE;
  else if ((self->fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, 0600)) < 0)
    self->failure = errno;
  else
    self->temporary = g_steal_pointer (&temporary);

  return ember_record_file_check (self, error) ? g_steal_pointer (&self) : NULL;
}

void
ember_record_file_free (EmberRecordFile *self)
{
  if (self->temporary != NULL)
    unlink (self->temporary);
  if (self->fd >= 0)
    close (self->fd);

  g_byte_array_unref (self->buffer);
  g_free (self->temporary);
  g_free (self->path);
  g_free (self);
}

void
ember_record_file_publish (EmberRecordFile *self)
{
  g_autofree char *old = NULL;

  if (self->temporary == NULL || self->failure != 0)
    return;

  old = g_strconcat (self->path, ".old", NULL);
  if ((rename (self->path, old) == 0 || errno == ENOENT) && rename (self->temporary, self->path) == 0)
    g_clear_pointer (&self->temporary, g_free);
  else
    self->failure = errno;
}

static void
write_at (EmberRecordFile *self, const guint8 *bytes, gsize size, guint64 offset)
{
  for (gsize done = 0; done < size && self->failure == 0;)
    {
      gssize count = TEMP_FAILURE_RETRY (pwrite (self->fd, bytes + done, size - done, offset + done));

      if (count > 0)
        done += count;
      else
        self->failure = count < 0 ? errno : ENOSPC;
    }
}

void
ember_record_file_flush (EmberRecordFile *self)
{
  write_at (self, self->buffer->data, self->buffer->len, self->n_written);
  self->n_written += self->buffer->len;
  g_byte_array_set_size (self->buffer, 0);
}

void
ember_record_file_append (EmberRecordFile *self, const void *bytes, gsize size)
{
  g_byte_array_append (self->buffer, bytes, size);
  if (self->buffer->len >= BUFFER_BYTES)
    ember_record_file_flush (self);
}

void
ember_record_file_replace_start (EmberRecordFile *self, const void *bytes, gsize size)
{
  ember_record_file_flush (self);
  write_at (self, bytes, size, 0);
}

guint64
ember_record_file_get_size (const EmberRecordFile *self)
{
  return self->n_written + self->buffer->len;
}

gboolean
ember_record_file_check (const EmberRecordFile *self, GError **error)
{
  g_autofree char *name = NULL;

  if (self->failure == 0)
    return TRUE;

  name = g_filename_display_name (self->path);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (self->failure), "%s: %s", name,
               self->failure == ESPIPE ? _ ("A recording needs a regular file") : g_strerror (self->failure));
  return FALSE;
}
