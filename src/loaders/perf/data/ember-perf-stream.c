/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-stream.h"

#include <zstd.h>

#define HEADER_SIZE 8

/* Room for the largest record and for one block of zstd. */
#define UNPACKED_SIZE ((gsize) 256 << 10)

struct _EmberPerfStream
{
  EmberJob *job;
  EmberReader *reader;
  guint64 end;
  EmberDamage damage;

  /* The bodies of all compressed records are one stream, and the records within it straddle them. */
  ZSTD_DCtx *zstd;
  ZSTD_inBuffer packed;
  gboolean may_unpack_more;
  guint8 *buffer;
  EmberCursor unpacked;
};

EmberPerfStream *
ember_perf_stream_new (EmberInput *input, guint64 offset, guint64 end)
{
  EmberPerfStream *self = g_new0 (EmberPerfStream, 1);

  self->job = ember_input_get_job (input);
  self->reader = ember_input_open (input);
  self->end = end;
  self->unpacked = ember_cursor_over (NULL, 0);
  if (!ember_reader_skip (self->reader, offset))
    self->damage.kind = EMBER_DAMAGE_CUT_SHORT;
  self->damage.n_read = ember_reader_get_offset (self->reader);

  return self;
}

void
ember_perf_stream_free (EmberPerfStream *self)
{
  ZSTD_freeDCtx (self->zstd);
  g_free (self->buffer);
  ember_reader_free (self->reader);
  g_free (self);
}

EmberDamage
ember_perf_stream_get_damage (const EmberPerfStream *self)
{
  return self->damage;
}

static gboolean
stop (EmberPerfStream *self, EmberDamageKind kind)
{
  self->damage.kind = kind;
  return FALSE;
}

static inline gsize
get_size (const guint8 *header)
{
  return ember_load_le (header + 6, 2);
}

static inline EmberPerfRawRecord
parse (const guint8 *bytes)
{
  return (EmberPerfRawRecord){ ember_load_le (bytes, 4), ember_load_le (bytes + 4, 2),
                               ember_cursor_over (bytes + HEADER_SIZE, get_size (bytes) - HEADER_SIZE) };
}

/* Two types of record have more bytes after them. */
static gboolean
read_payload (EmberPerfStream *self, EmberPerfRawRecord *record)
{
  guint64 size;
  const guint8 *bytes;

  if (record->type == EMBER_PERF_TYPE_HARDWARE_TRACE)
    {
      size = ember_cursor_read_le (&record->body, 8);
      record->body = ember_cursor_over (NULL, 0);
      return ember_reader_skip (self->reader, size);
    }

  size = (ember_cursor_read_le (&record->body, 4) + 7) / 8 * 8;
  bytes = ember_reader_take (self->reader, size);
  record->body = ember_cursor_over (bytes, bytes != NULL ? size : 0);
  return bytes != NULL;
}

static inline gboolean
read_stored (EmberPerfStream *self, EmberPerfRawRecord *record)
{
  gsize available = ember_reader_fill (self->reader, HEADER_SIZE);
  const guint8 *bytes;
  gsize size;

  if (self->damage.n_read >= self->end || (available == 0 && self->end == G_MAXUINT64))
    return stop (self, ember_cursor_get_remaining (&self->unpacked) > 0 ? EMBER_DAMAGE_CUT_SHORT
                                                                        : EMBER_DAMAGE_NONE);
  if (available < HEADER_SIZE)
    return stop (self, EMBER_DAMAGE_CUT_SHORT);

  size = get_size (self->reader->next);
  if (size < HEADER_SIZE || size > self->end - self->damage.n_read)
    return stop (self, EMBER_DAMAGE_GARBLED);

  bytes = ember_reader_take (self->reader, size);
  if (bytes == NULL)
    return stop (self, EMBER_DAMAGE_CUT_SHORT);

  *record = parse (bytes);
  if (G_UNLIKELY (record->type == EMBER_PERF_TYPE_TRACING || record->type == EMBER_PERF_TYPE_HARDWARE_TRACE)
      && !read_payload (self, record))
    return stop (self, EMBER_DAMAGE_CUT_SHORT);

  self->damage.n_read = ember_reader_get_offset (self->reader);
  return TRUE;
}

static void
begin_unpacking (EmberPerfStream *self, EmberPerfRawRecord *record)
{
  guint64 size = G_MAXUINT64;

  if (record->type == EMBER_PERF_TYPE_COMPRESSED_WITH_SIZE)
    size = ember_cursor_read_le (&record->body, 8);
  if (self->buffer == NULL)
    {
      self->zstd = ZSTD_createDCtx ();
      self->buffer = g_malloc (UNPACKED_SIZE);
    }

  self->packed = (ZSTD_inBuffer){ record->body.next, MIN (size, ember_cursor_get_remaining (&record->body)) };
  self->may_unpack_more = TRUE;
}

static gboolean
unpack_more (EmberPerfStream *self)
{
  ZSTD_outBuffer out = { self->buffer, UNPACKED_SIZE, ember_cursor_get_remaining (&self->unpacked) };

  memmove (self->buffer, self->unpacked.next, out.pos);
  if (self->zstd == NULL || ZSTD_isError (ZSTD_decompressStream (self->zstd, &out, &self->packed)))
    return stop (self, EMBER_DAMAGE_GARBLED);

  self->unpacked = ember_cursor_over (self->buffer, out.pos);
  self->may_unpack_more = self->packed.pos < self->packed.size || out.pos == out.size;
  return ember_job_poll (self->job);
}

gboolean
ember_perf_stream_read (EmberPerfStream *self, EmberPerfRawRecord *record)
{
  while (self->damage.kind == EMBER_DAMAGE_NONE)
    {
      gsize available = ember_cursor_get_remaining (&self->unpacked);

      if (available >= HEADER_SIZE && available >= get_size (self->unpacked.next))
        {
          if (get_size (self->unpacked.next) < HEADER_SIZE)
            return stop (self, EMBER_DAMAGE_GARBLED);

          *record = parse (self->unpacked.next);
          self->unpacked.next = record->body.end;
          return TRUE;
        }

      if (self->may_unpack_more)
        {
          if (!unpack_more (self))
            return FALSE;
        }
      else if (!read_stored (self, record))
        return FALSE;
      else if (record->type == EMBER_PERF_TYPE_COMPRESSED
               || record->type == EMBER_PERF_TYPE_COMPRESSED_WITH_SIZE)
        begin_unpacking (self, record);
      else
        return TRUE;
    }

  return FALSE;
}
