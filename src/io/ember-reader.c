/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-reader.h"

#include <glib/gi18n.h>

#include "ember-limits.h"

/* Small enough that the bytes are still in the processor's cache when they are parsed. */
#define WINDOW_SIZE ((gsize) 128 << 10)

/* Many readers are for a header or a small file, so the window gets its size only if the bytes come. */
#define FIRST_WINDOW_SIZE ((gsize) 2 << 10)

EmberReader *
ember_reader_new (EmberStream *stream, EmberJob *job)
{
  EmberReader *self = g_new0 (EmberReader, 1);

  self->stream = stream;
  self->job = ember_job_ref (job);
  self->capacity = FIRST_WINDOW_SIZE;
  self->buffer = g_malloc (self->capacity + EMBER_READER_PADDING);
  self->next = self->end = self->buffer;
  memset (self->buffer, 0, EMBER_READER_PADDING);

  return self;
}

void
ember_reader_free (EmberReader *self)
{
  self->stream->free (self->stream);
  ember_job_unref (self->job);
  g_free (self->buffer);
  g_free (self);
}

static gboolean
grow (EmberReader *self)
{
  if (!ember_job_reserve (self->job, self->capacity))
    return FALSE;

  self->capacity *= 2;
  self->buffer = g_realloc (self->buffer, self->capacity + EMBER_READER_PADDING);
  return TRUE;
}

gsize
ember_reader_refill (EmberReader *self, gsize size)
{
  gsize available = ember_reader_get_available (self);

  if (self->drained)
    return available;

  self->buffer_offset = ember_reader_get_offset (self);
  if (self->next != self->buffer)
    memmove (self->buffer, self->next, available);

  while ((available < size || (available == self->capacity && available < WINDOW_SIZE)) && !self->drained)
    {
      gsize got = 0;

      if (available < self->capacity ? ember_job_poll (self->job) : grow (self))
        got = self->stream->read (self->stream, self->buffer + available,
                                  MIN (self->capacity - available, MAX (WINDOW_SIZE, available / 16)));

      available += got;
      self->drained = got == 0;
    }

  self->next = self->buffer;
  self->end = self->buffer + available;
  memset (self->buffer + available, 0, EMBER_READER_PADDING);

  return available;
}

gboolean
ember_reader_skip (EmberReader *self, guint64 size)
{
  while (size > 0 && ember_reader_fill (self, 1) > 0)
    {
      gsize step = MIN (size, ember_reader_get_available (self));

      self->next += step;
      size -= step;
    }

  return size == 0;
}

/* The length of the next line with its line feed, once all of it is at hand. */
static gsize
fill_line (EmberReader *self)
{
  for (gsize searched = 0;;)
    {
      gsize available = ember_reader_get_available (self);
      const guint8 *feed = memchr (self->next + searched, '\n', available - searched);

      if (G_LIKELY (feed != NULL))
        return (gsize) (feed + 1 - self->next);

      if (available > EMBER_MAX_LINE_BYTES)
        {
          ember_job_fail (self->job, EMBER_ERROR_LIMIT, _ ("Line %lu is longer than the limit of %u bytes"),
                          (gulong) self->line_number + 1, EMBER_MAX_LINE_BYTES);
          return 0;
        }

      searched = available;
      if (ember_reader_refill (self, available + 1) == available)
        return available;
    }
}

gboolean
ember_reader_read_line (EmberReader *self, EmberSlice *line)
{
  gsize length = fill_line (self);

  if (length == 0)
    return FALSE;

  *line = (EmberSlice){ (const char *) self->next, length };
  line->length -= line->text[length - 1] == '\n';
  line->length -= line->length > 0 && line->text[line->length - 1] == '\r';
  self->next += length;
  self->line_number++;

  return TRUE;
}
