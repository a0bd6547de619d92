/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A window that slides over a stream of bytes.
 *
 * A reader returns no errors. If reading fails, or the job is cancelled or over its budget, the job has the
 * reason and the stream simply ends. Files are read, never mapped: one that shrinks is just short. */

#pragma once

#include "ember-job.h"
#include "ember-slice.h"

/* So many zero bytes follow `end`, for scanners that look at a word or a vector at a time. */
#define EMBER_READER_PADDING 64

/* Where the bytes come from. */
typedef struct _EmberStream EmberStream;
struct _EmberStream
{
  gsize (*read) (EmberStream *self, guint8 *buffer, gsize size); /* 0 at the end */
  void (*free) (EmberStream *self);
};

typedef struct
{
  /* The bytes at hand. Move `next` to consume them. A fill invalidates all other pointers into the window. */
  const guint8 *next;
  const guint8 *end;

  /*< private >*/
  EmberStream *stream;
  EmberJob *job;
  guint8 *buffer;
  gsize capacity;
  guint64 buffer_offset;
  guint64 line_number;
  gboolean drained;
} EmberReader;

/* Takes @stream. */
EmberReader *ember_reader_new (EmberStream *stream, EmberJob *job);
void ember_reader_free (EmberReader *self);

/* Takes @self, and gives it back as UTF-8 text: without a byte order mark, and converted if it is UTF-16 or
 * Latin-1. Offsets then count converted bytes. Damaged UTF-8 stays as it is. If lines end with a lone
 * CR, that becomes LF. */
EmberReader *ember_reader_as_text (EmberReader *self);

/*< private >*/
gsize ember_reader_refill (EmberReader *self, gsize size);

/*< public >*/
static inline gsize
ember_reader_get_available (const EmberReader *self)
{
  return (gsize) (self->end - self->next);
}

/* Returns how many bytes are at hand, which is less than @size only at the end. The window grows with the
 * bytes that really come, so @size may be a length that the file merely claims. */
static inline gsize
ember_reader_fill (EmberReader *self, gsize size)
{
  gsize available = ember_reader_get_available (self);

  return G_LIKELY (available >= size) ? available : ember_reader_refill (self, size);
}

/* Consumes @size bytes and returns where they are; NULL, with nothing consumed, if there are fewer. */
static inline const guint8 *
ember_reader_take (EmberReader *self, gsize size)
{
  if (ember_reader_fill (self, size) < size)
    return NULL;

  self->next += size;
  return self->next - size;
}

/* Of `next`, from the start of the stream. */
static inline guint64
ember_reader_get_offset (const EmberReader *self)
{
  return self->buffer_offset + (guint64) (self->next - self->buffer);
}

/* FALSE if the stream ends first. */
gboolean ember_reader_skip (EmberReader *self, guint64 size);

/* The next line without its LF or CRLF; the last may lack one. FALSE at the end. */
gboolean ember_reader_read_line (EmberReader *self, EmberSlice *line);

/* Whether the line just read has no line feed, so that it is the last, and may be cut short. */
static inline gboolean
ember_reader_is_line_open (const EmberReader *self)
{
  return self->next[-1] != '\n';
}

/* Of the line read last, from 1. */
static inline guint64
ember_reader_get_line_number (const EmberReader *self)
{
  return self->line_number;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberReader, ember_reader_free)
