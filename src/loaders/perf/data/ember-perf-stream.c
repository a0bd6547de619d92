/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-stream.h"

#include <zstd.h>

#define HEADER_SIZE 8

#define MAX_RECORD_SIZE G_MAXUINT16
#define BLOCK_SIZE ((gsize) 1 << 20)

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

  /* The block at hand gets unpacked records from its start, and the others from its end. */
  EmberPerfBlock *block;
  guint8 *unlisted; /* an unpacked record that is not yet whole */
  guint8 *room;
  guint8 *room_end;

  /* That record, from one block to the next. */
  guint8 carried[MAX_RECORD_SIZE];
  gsize n_carried;
};

EmberPerfBlock *
ember_perf_block_new (void)
{
  EmberPerfBlock *self = g_new (EmberPerfBlock, 1);

  *self = (EmberPerfBlock){ g_array_new (FALSE, FALSE, sizeof (EmberPerfRawRecord)), g_malloc (BLOCK_SIZE) };
  return self;
}

void
ember_perf_block_free (EmberPerfBlock *self)
{
  g_array_unref (self->records);
  g_free (self->bytes);
  g_free (self->tracing_data);
  g_free (self);
}

EmberPerfStream *
ember_perf_stream_new (EmberInput *input, guint64 offset, guint64 end)
{
  EmberPerfStream *self = g_new0 (EmberPerfStream, 1);

  self->job = ember_input_get_job (input);
  self->reader = ember_input_open (input);
  self->end = end;
  if (!ember_reader_skip (self->reader, offset))
    self->damage.kind = EMBER_DAMAGE_CUT_SHORT;
  self->damage.n_read = ember_reader_get_offset (self->reader);

  return self;
}

void
ember_perf_stream_free (EmberPerfStream *self)
{
  ZSTD_freeDCtx (self->zstd);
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
      record->body = ember_cursor_over ("", 0);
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
    return stop (self, self->unlisted < self->room ? EMBER_DAMAGE_CUT_SHORT : EMBER_DAMAGE_NONE);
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
  if (self->zstd == NULL)
    self->zstd = ZSTD_createDCtx ();

  self->packed = (ZSTD_inBuffer){ record->body.next, MIN (size, ember_cursor_get_remaining (&record->body)) };
  self->may_unpack_more = TRUE;
}

static gboolean
list_unpacked (EmberPerfStream *self)
{
  while (self->room - self->unlisted >= HEADER_SIZE)
    {
      gsize size = get_size (self->unlisted);
      EmberPerfRawRecord record;

      if (size < HEADER_SIZE)
        return stop (self, EMBER_DAMAGE_GARBLED);
      if (size > (gsize) (self->room - self->unlisted))
        break;

      record = parse (self->unlisted);
      g_array_append_val (self->block->records, record);
      self->unlisted += size;
    }

  return TRUE;
}

static gboolean
unpack_more (EmberPerfStream *self)
{
  ZSTD_outBuffer out = { self->room, self->room_end - self->room };

  if (self->zstd == NULL || ZSTD_isError (ZSTD_decompressStream (self->zstd, &out, &self->packed)))
    return stop (self, EMBER_DAMAGE_GARBLED);

  self->room += out.pos;
  self->may_unpack_more = self->packed.pos < self->packed.size || out.pos == out.size;
  return list_unpacked (self);
}

/* Tracing data has no bound on its size, so it lies apart, and ends the block. */
static void
copy_stored (EmberPerfStream *self, EmberPerfRawRecord record)
{
  gsize size = ember_cursor_get_remaining (&record.body);
  guint8 *copy;

  if (G_UNLIKELY (record.type == EMBER_PERF_TYPE_TRACING))
    copy = self->block->tracing_data = g_malloc (size + 1);
  else
    copy = (self->room_end -= HEADER_SIZE + size);

  record.body = ember_cursor_over (memcpy (copy, record.body.next, size), size);
  g_array_append_val (self->block->records, record);
}

static gboolean
read_more (EmberPerfStream *self)
{
  EmberPerfRawRecord record;

  if (self->may_unpack_more)
    return unpack_more (self);
  if (!read_stored (self, &record))
    return FALSE;

  if (record.type == EMBER_PERF_TYPE_COMPRESSED || record.type == EMBER_PERF_TYPE_COMPRESSED_WITH_SIZE)
    begin_unpacking (self, &record);
  else
    copy_stored (self, record);
  return TRUE;
}

gboolean
ember_perf_stream_read (EmberPerfStream *self, EmberPerfBlock *block)
{
  gboolean goes_on = self->damage.kind == EMBER_DAMAGE_NONE && ember_job_poll (self->job);

  self->block = block;
  self->unlisted = memcpy (block->bytes, self->carried, self->n_carried);
  self->room = block->bytes + self->n_carried;
  self->room_end = block->bytes + BLOCK_SIZE;

  while (goes_on && self->room_end - self->room >= MAX_RECORD_SIZE && block->tracing_data == NULL)
    goes_on = read_more (self);

  self->n_carried = goes_on ? self->room - self->unlisted : 0;
  memcpy (self->carried, self->unlisted, self->n_carried);
  return goes_on;
}
