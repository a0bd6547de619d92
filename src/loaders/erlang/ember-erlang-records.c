/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-records.h"

#define ZLIB_CONST
#include <zlib.h>

#include "ember-buffer.h"
#include "ember-erlang-term.h"

#define DBG_OP_TERM 0
#define DBG_OP_DROP 1
#define DBG_HEADER_SIZE 5
#define EVENT_START_SIZE 64 /* enough for the header, the tuple and its first atom */
#define INFLATE_STEP ((gsize) 64 << 10)

struct _EmberErlangRecords
{
  EmberErlangContainer container;
  EmberReader *reader;
  EmberJob *job;

  /* eTpf's current chunk, which lists its events newest first. */
  z_stream inflater;
  EmberBuffer chunk;
  guint64 chunk_offset;
  EmberBuffer starts; /* gsize: where each event begins, then where the last one ends */
  gsize n_left;
};

/* Every event is a tuple that begins with an atom. */
static gboolean
has_event_at (EmberCursor head, gsize offset)
{
  EmberAtom atom;

  ember_cursor_take (&head, offset);
  return ember_term_take_tag (&head, EMBER_TERM_VERSION) && ember_term_enter_tuple (&head) >= 2
         && ember_term_read_atom (&head, &atom);
}

static gboolean
is_dbg (EmberCursor head)
{
  while (ember_term_peek (&head) == DBG_OP_DROP)
    ember_cursor_take (&head, DBG_HEADER_SIZE);

  return ember_term_peek (&head) == DBG_OP_TERM && has_event_at (head, DBG_HEADER_SIZE);
}

static gboolean
is_etpf (EmberCursor head)
{
  guint8 start[2] = { 0 };
  z_stream inflater = { .next_out = start, .avail_out = sizeof start };

  if (ember_cursor_read_be (&head, 4) == 0 || inflateInit2 (&inflater, -MAX_WBITS) != Z_OK)
    return FALSE;

  inflater.next_in = head.next;
  inflater.avail_in = ember_cursor_get_remaining (&head);
  inflate (&inflater, Z_SYNC_FLUSH);
  inflateEnd (&inflater);

  return start[0] == EMBER_TERM_VERSION && (start[1] == EMBER_TERM_LIST || start[1] == EMBER_TERM_NIL);
}

EmberErlangContainer
ember_erlang_container_detect (EmberSlice head)
{
  EmberCursor start = ember_cursor_over (head.text, head.length);

  if (is_dbg (start))
    return EMBER_ERLANG_DBG;
  if (has_event_at (start, 4))
    return EMBER_ERLANG_LOOKING_GLASS;
  if (has_event_at (start, 2))
    return EMBER_ERLANG_LOOKING_GLASS_16;

  return is_etpf (start) ? EMBER_ERLANG_ETPF : EMBER_ERLANG_NO_CONTAINER;
}

const char *
ember_erlang_container_get_name (EmberErlangContainer container)
{
  if (container == EMBER_ERLANG_DBG)
    return "dbg, fprof";

  return container == EMBER_ERLANG_ETPF ? "eTpf" : "looking_glass";
}

EmberErlangRecords *
ember_erlang_records_new (EmberErlangContainer container, EmberReader *reader, EmberJob *job)
{
  EmberErlangRecords *self = g_new0 (EmberErlangRecords, 1);

  self->container = container;
  self->reader = reader;
  self->job = job;

  /* If this fails, so does each inflate(). */
  if (container == EMBER_ERLANG_ETPF)
    inflateInit2 (&self->inflater, -MAX_WBITS);

  return self;
}

void
ember_erlang_records_free (EmberErlangRecords *self)
{
  inflateEnd (&self->inflater);
  ember_buffer_clear (&self->chunk);
  ember_buffer_clear (&self->starts);
  ember_reader_free (self->reader);
  g_free (self);
}

static EmberErlangRecordKind
take_term (EmberErlangRecords *self, gsize size, EmberErlangRecord *record)
{
  const guint8 *data;

  if (size == 0 || (ember_reader_fill (self->reader, 1) > 0 && *self->reader->next != EMBER_TERM_VERSION))
    return EMBER_ERLANG_RECORD_DAMAGED;

  data = ember_reader_take (self->reader, size);
  if (data == NULL)
    return EMBER_ERLANG_RECORD_CUT_SHORT;

  record->term = ember_cursor_over (data + 1, size - 1);
  return EMBER_ERLANG_RECORD_TERM;
}

static EmberErlangRecordKind
next_dbg (EmberErlangRecords *self, EmberErlangRecord *record)
{
  const guint8 *header = ember_reader_take (self->reader, DBG_HEADER_SIZE);

  if (header == NULL)
    return EMBER_ERLANG_RECORD_CUT_SHORT;
  if (header[0] == DBG_OP_TERM)
    return take_term (self, ember_load_be (header + 1, 4), record);

  record->n_dropped = ember_load_be (header + 1, 4);
  return header[0] == DBG_OP_DROP ? EMBER_ERLANG_RECORD_DROP : EMBER_ERLANG_RECORD_DAMAGED;
}

/* Moves on to the next record that begins as {trace_ts, …}. FALSE if there is none. */
static gboolean
find_next_dbg (EmberErlangRecords *self)
{
  EmberReader *reader = self->reader;

  for (gsize size; (size = ember_reader_fill (reader, EVENT_START_SIZE)) > DBG_HEADER_SIZE; reader->next++)
    {
      EmberCursor term = ember_cursor_over (reader->next + DBG_HEADER_SIZE, size - DBG_HEADER_SIZE);

      if (*reader->next == DBG_OP_TERM && ember_term_take_tag (&term, EMBER_TERM_VERSION)
          && ember_term_enter_tuple (&term) > 0 && ember_term_take_atom (&term, "trace_ts"))
        return TRUE;
    }

  return FALSE;
}

static inline EmberErlangRecordKind
next_looking_glass (EmberErlangRecords *self, gsize length_size, EmberErlangRecord *record)
{
  const guint8 *length = ember_reader_take (self->reader, length_size);

  return length != NULL ? take_term (self, ember_load_be (length, length_size), record)
                        : EMBER_ERLANG_RECORD_CUT_SHORT;
}

/* The deflate stream's own end decides, because the length of a file's last chunk is too large. */
static EmberErlangRecordKind
inflate_chunk (EmberErlangRecords *self)
{
  z_stream *inflater = &self->inflater;
  const guint8 *header = ember_reader_take (self->reader, 4);
  guint64 length;
  int status;

  if (header == NULL)
    return EMBER_ERLANG_RECORD_CUT_SHORT;

  length = ember_load_be (header, 4);
  status = inflateReset (inflater);
  while (status == Z_OK && ember_job_poll (self->job))
    {
      guint8 *chunk = ember_buffer_ensure (&self->chunk, inflater->total_out + INFLATE_STEP);

      inflater->avail_in = ember_reader_fill (self->reader, 1);
      inflater->next_in = self->reader->next;
      inflater->next_out = chunk + inflater->total_out;
      inflater->avail_out = INFLATE_STEP;
      status = inflate (inflater, Z_NO_FLUSH);
      self->reader->next = inflater->next_in;
    }

  if (status == Z_BUF_ERROR)
    return EMBER_ERLANG_RECORD_CUT_SHORT;

  return status == Z_STREAM_END && inflater->total_in <= length ? EMBER_ERLANG_RECORD_TERM
                                                                : EMBER_ERLANG_RECORD_DAMAGED;
}

static EmberErlangRecordKind
split_chunk (EmberErlangRecords *self)
{
  EmberCursor list = ember_cursor_over (self->chunk.data, self->inflater.total_out);
  gsize count, *starts;

  if (!ember_term_take_tag (&list, EMBER_TERM_VERSION))
    return EMBER_ERLANG_RECORD_DAMAGED;
  if (ember_term_take_tag (&list, EMBER_TERM_NIL))
    return EMBER_ERLANG_RECORD_TERM;
  if (!ember_term_take_tag (&list, EMBER_TERM_LIST))
    return EMBER_ERLANG_RECORD_DAMAGED;

  count = ember_cursor_read_be (&list, 4);
  if (count > ember_cursor_get_remaining (&list) || !ember_job_reserve (self->job, count * sizeof *starts))
    return EMBER_ERLANG_RECORD_DAMAGED;

  starts = ember_buffer_ensure (&self->starts, (count + 1) * sizeof *starts);
  for (gsize i = 0; i <= count; i++)
    {
      starts[i] = list.next - (const guint8 *) self->chunk.data;
      ember_term_skip (&list, 1);
    }

  if (list.overrun)
    return EMBER_ERLANG_RECORD_DAMAGED;

  self->n_left = count;
  return EMBER_ERLANG_RECORD_TERM;
}

static EmberErlangRecordKind
next_etpf (EmberErlangRecords *self, EmberErlangRecord *record)
{
  EmberErlangRecordKind kind = EMBER_ERLANG_RECORD_TERM;
  const gsize *start;

  while (self->n_left == 0 && kind == EMBER_ERLANG_RECORD_TERM)
    {
      self->chunk_offset = ember_reader_get_offset (self->reader);
      kind = ember_reader_fill (self->reader, 1) > 0 ? inflate_chunk (self) : EMBER_ERLANG_RECORD_END;
      if (kind == EMBER_ERLANG_RECORD_TERM)
        kind = split_chunk (self);
    }

  record->offset = self->chunk_offset;
  if (kind != EMBER_ERLANG_RECORD_TERM)
    return kind;

  start = (const gsize *) self->starts.data + --self->n_left;
  record->term = ember_cursor_over ((const guint8 *) self->chunk.data + start[0], start[1] - start[0]);
  return kind;
}

EmberErlangRecordKind
ember_erlang_records_next (EmberErlangRecords *self, EmberErlangRecord *record)
{
  EmberErlangRecordKind kind;

  if (self->container == EMBER_ERLANG_ETPF)
    return next_etpf (self, record);

  record->offset = ember_reader_get_offset (self->reader);
  if (ember_reader_fill (self->reader, 1) == 0)
    return EMBER_ERLANG_RECORD_END;
  if (self->container != EMBER_ERLANG_DBG)
    return self->container == EMBER_ERLANG_LOOKING_GLASS ? next_looking_glass (self, 4, record)
                                                         : next_looking_glass (self, 2, record);

  kind = next_dbg (self, record);
  return kind > EMBER_ERLANG_RECORD_END && find_next_dbg (self) ? EMBER_ERLANG_RECORD_SKIPPED : kind;
}
