/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-file.h"

#include "ember-parallel.h"

/* More would only wait for their turn, each with a chunk in memory. */
#define MAX_WORKERS 4
#define MIN_BYTES_PER_WORKER (1 << 20)

typedef struct
{
  EmberJob *job;
  EmberJfrChunkFunc func;
  gpointer user_data;
  EmberJfrFile file;

  GMutex reading; /* guards these, and the file's `is_unfinished` and `damage` */
  EmberReader *reader;
  guint64 n_taken;
  gboolean is_drained;

  GMutex handing_over; /* guards the rest of the file */
  GCond turn_passed;
} Walk;

/* The bytes of one chunk. */
typedef struct
{
  EmberBuffer bytes;
  EmberJfrHeader header;
  guint64 offset;
  guint64 position; /* among the chunks */
} RawChunk;

/* The buffer grows with the bytes that really come, whatever the header claims. */
static gboolean
copy_bytes (EmberReader *reader, RawChunk *raw)
{
  for (gsize n_copied = 0; n_copied < raw->header.size;)
    {
      gsize available = ember_reader_fill (reader, 1);
      gsize step = MIN (available, raw->header.size - n_copied);

      if (step == 0)
        return FALSE;

      ember_buffer_ensure (&raw->bytes, n_copied + step);
      memcpy ((guint8 *) raw->bytes.data + n_copied, reader->next, step);
      reader->next += step;
      n_copied += step;
    }

  return TRUE;
}

static gboolean
read_raw_chunk (Walk *self, RawChunk *raw)
{
  gsize available = ember_reader_fill (self->reader, EMBER_JFR_HEADER_SIZE);
  gboolean has_magic =
      memcmp (self->reader->next, EMBER_JFR_MAGIC, MIN (available, sizeof EMBER_JFR_MAGIC)) == 0;
  const EmberJfrHeader *header = &raw->header;

  /* An unfinished chunk is followed by the events that its header does not cover yet. */
  if (available == 0 || (!has_magic && self->file.is_unfinished))
    return FALSE;

  raw->offset = ember_reader_get_offset (self->reader);
  raw->header = ember_jfr_header_parse (ember_cursor_over (self->reader->next, available));
  if (!has_magic || header->size < EMBER_JFR_HEADER_SIZE || header->last_checkpoint == 0
      || header->metadata == 0 || !copy_bytes (self->reader, raw))
    {
      self->file.damage =
          (EmberDamage){ has_magic ? EMBER_DAMAGE_CUT_SHORT : EMBER_DAMAGE_GARBLED, raw->offset };
      return FALSE;
    }

  raw->position = self->n_taken++;
  self->file.is_unfinished = header->is_unfinished;
  return TRUE;
}

static gboolean
take_raw_chunk (Walk *self, RawChunk *raw)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->reading);

  self->is_drained = self->is_drained || !ember_job_poll (self->job) || !read_raw_chunk (self, raw);
  return !self->is_drained;
}

/* @chunk is NULL if it cannot be read. */
static void
hand_over (Walk *self, const RawChunk *raw, EmberJfrChunk *chunk, const EmberJfrRecords *records)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->handing_over);

  while (self->file.n_chunks != raw->position)
    g_cond_wait (&self->turn_passed, &self->handing_over);

  if ((chunk == NULL || records->ends_early) && self->file.n_damaged++ == 0)
    self->file.first_damaged = raw->offset;
  if (chunk != NULL)
    self->func (chunk, records, self->user_data);

  self->file.n_chunks++;
  g_cond_broadcast (&self->turn_passed);
}

static void
work (gsize item, guint worker, gpointer user_data)
{
  Walk *self = user_data;
  g_auto (EmberJfrRecords) records = { 0 };
  RawChunk raw = { 0 };

  while (take_raw_chunk (self, &raw))
    {
      g_autoptr (EmberJfrChunk) chunk = ember_jfr_chunk_new (raw.bytes.data, &raw.header, self->job);

      if (chunk != NULL)
        ember_jfr_records_find (&records, chunk, self->job);
      hand_over (self, &raw, chunk, &records);
    }

  ember_buffer_clear (&raw.bytes);
}

EmberJfrFile
ember_jfr_file_walk (EmberInput *input, EmberJfrChunkFunc func, gpointer user_data)
{
  g_autoptr (EmberReader) reader = ember_input_open (input);
  guint width =
      ember_parallel_get_width (MIN (1 + ember_input_get_size (input) / MIN_BYTES_PER_WORKER, MAX_WORKERS));
  Walk self = { ember_input_get_job (input), func, user_data, .reader = reader };

  g_mutex_init (&self.reading);
  g_mutex_init (&self.handing_over);
  g_cond_init (&self.turn_passed);
  ember_parallel_run (width, width, work, &self);
  g_cond_clear (&self.turn_passed);
  g_mutex_clear (&self.handing_over);
  g_mutex_clear (&self.reading);

  return self.file;
}
