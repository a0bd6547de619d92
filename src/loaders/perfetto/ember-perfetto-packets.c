/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-packets.h"

#include "ember-decompress.h"

#define MAX_HEADER_SIZE 11

/* Damage after so many packets does not make it another kind of file. */
#define ENOUGH_PACKETS 4

/* A profile of pprof begins with the same tag, but has none of these. */
static gboolean
is_telling (const EmberProtobufField *field)
{
  if (!field->has_bytes)
    return field->number == EMBER_PACKET_TIME || field->number == EMBER_PACKET_SEQUENCE;

  return field->number == EMBER_PACKET_FTRACE || field->number == EMBER_PACKET_CLOCK_SNAPSHOT
         || field->number == EMBER_PACKET_TRACK_DESCRIPTOR || field->number == EMBER_PACKET_ZLIB
         || field->number == EMBER_PACKET_ZSTD;
}

/* Returns whether @packet is well-formed. If it @is_cut, the field at its end counts too. */
static gboolean
check_packet (EmberSlice packet, gboolean is_cut, gboolean *is_told)
{
  EmberCursor cursor = ember_protobuf_open (packet);
  EmberProtobufField field = { 0 };

  while (ember_protobuf_read_field (&cursor, &field))
    *is_told |= is_telling (&field);
  *is_told |= is_cut && is_telling (&field);

  return !cursor.overrun || (is_cut && cursor.next == cursor.end);
}

gboolean
ember_perfetto_packets_detect (EmberSlice head)
{
  EmberCursor trace = ember_protobuf_open (head);
  gboolean is_told = FALSE;

  for (guint n_read = 0; trace.next < trace.end && !(is_told && n_read >= ENOUGH_PACKETS); n_read++)
    {
      EmberProtobufField packet = { 0 };
      gboolean is_cut;

      if (*trace.next != EMBER_PACKET_TAG)
        return FALSE;

      /* A packet can be longer than the head. In a shorter file, a part of one is too little to go by. */
      is_cut = !ember_protobuf_read_field (&trace, &packet);
      if (is_cut && head.length < EMBER_INPUT_HEAD_SIZE)
        break;
      if (!check_packet (packet.bytes, is_cut, &is_told))
        return FALSE;
    }

  return is_told;
}

static EmberReader *
get_reader (const EmberPerfettoPackets *self)
{
  return self->unpacked != NULL ? self->unpacked : self->file;
}

void
ember_perfetto_packets_init (EmberPerfettoPackets *self, EmberInput *input)
{
  *self = (EmberPerfettoPackets){
    .job = ember_input_get_job (input),
    .file_size = ember_input_get_size (input),
    .file = ember_input_open (input),
  };
}

void
ember_perfetto_packets_clear (EmberPerfettoPackets *self)
{
  g_clear_pointer (&self->unpacked, ember_reader_free);
  g_clear_pointer (&self->file, ember_reader_free);
}

/* Brings a whole packet to hand. */
static gboolean
fill_packet (EmberReader *reader, EmberDamageKind *damage)
{
  gsize available = ember_reader_fill (reader, MAX_HEADER_SIZE);
  EmberCursor header = ember_cursor_over (reader->next, available);
  gboolean has_tag = ember_cursor_read_byte (&header) == EMBER_PACKET_TAG;
  guint64 size = ember_protobuf_read_varint (&header);
  gsize header_size = header.next - reader->next;

  if (!has_tag || size > G_MAXINT32)
    {
      *damage = available > 0 ? EMBER_DAMAGE_GARBLED : EMBER_DAMAGE_NONE;
      return FALSE;
    }

  if (header.overrun || ember_reader_fill (reader, header_size + size) < header_size + size)
    {
      *damage = EMBER_DAMAGE_CUT_SHORT;
      return FALSE;
    }

  return TRUE;
}

/* The compressed bytes stay in the file's window, which does not move while they are read. */
typedef struct
{
  EmberStream stream;
  EmberCursor rest;
} MemoryStream;

static gsize
memory_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  EmberCursor *rest = &((MemoryStream *) stream)->rest;
  EmberSlice part = ember_cursor_take_slice (rest, MIN (size, ember_cursor_get_remaining (rest)));

  memcpy (buffer, part.text, part.length);
  return part.length;
}

static void
memory_free (EmberStream *stream)
{
  g_free (stream);
}

static void
damage_cb (guint64 offset, const char *cause, gpointer user_data)
{
  ((EmberPerfettoPackets *) user_data)->is_unpacked_damaged = TRUE;
}

static void
begin_unpacking (EmberPerfettoPackets *self, EmberSlice packet, gboolean is_zlib)
{
  MemoryStream *memory = g_new (MemoryStream, 1);
  EmberReader *packed;

  *memory = (MemoryStream){
    { memory_read, memory_free },
    ember_protobuf_open (ember_protobuf_get_bytes (packet, is_zlib ? EMBER_PACKET_ZLIB : EMBER_PACKET_ZSTD)),
  };
  packed = ember_reader_new (&memory->stream, self->job);
  self->is_unpacked_damaged = FALSE;
  self->unpacked = ember_reader_new (is_zlib ? ember_decompress_zlib (packed, damage_cb, self)
                                             : ember_decompress (packed, damage_cb, self),
                                     self->job);
}

gboolean
ember_perfetto_packets_peek (EmberPerfettoPackets *self, EmberSlice *bytes)
{
  EmberDamageKind damage = EMBER_DAMAGE_NONE;

  while (!fill_packet (get_reader (self), &damage))
    {
      if (self->unpacked == NULL)
        {
          self->damage = (EmberDamage){ damage, ember_reader_get_offset (self->file) };
          return FALSE;
        }

      self->n_damaged_runs += damage != EMBER_DAMAGE_NONE || self->is_unpacked_damaged;
      g_clear_pointer (&self->unpacked, ember_reader_free);
    }

  *bytes =
      ember_slice_between ((const char *) get_reader (self)->next, (const char *) get_reader (self)->end);
  return TRUE;
}

void
ember_perfetto_packets_consume (EmberPerfettoPackets *self, gsize size)
{
  get_reader (self)->next += size;
}

static gboolean
has_bytes (EmberSlice packet, guint number)
{
  EmberCursor cursor = ember_protobuf_open (packet);

  return ember_protobuf_next_bytes (&cursor, number, &packet);
}

gboolean
ember_perfetto_is_compressed (EmberSlice packet)
{
  return has_bytes (packet, EMBER_PACKET_ZLIB) || has_bytes (packet, EMBER_PACKET_ZSTD);
}

void
ember_perfetto_packets_unpack (EmberPerfettoPackets *self, gsize size)
{
  EmberSlice packet = { (const char *) get_reader (self)->next - size, size };

  if (self->unpacked == NULL)
    {
      self->n_runs++;
      begin_unpacking (self, packet, has_bytes (packet, EMBER_PACKET_ZLIB));
    }
  else
    {
      /* No writer compresses twice. */
      self->n_packets++;
      self->n_malformed++;
    }
}
