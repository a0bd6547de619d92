/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-batch.h"

#include "ember-parallel.h"

/* A batch is the reader's window, or this much of it. It stays in the processor's cache, and takes far longer
 * than it does to wake a worker. */
#define MAX_BYTES ((gsize) 256 << 10)
#define MAX_PACKETS 8192

#define N_STEPS 3

typedef struct
{
  EmberPerfettoPackets *source;
  EmberPerfettoBatchFunc func;
  gpointer user_data;
  GMutex reading;
  GMutex unpacking;
  GMutex interpreting;
  gboolean has_ended;
} Pipeline;

/* What a worker keeps its batch in. */
typedef struct
{
  EmberPerfettoBatch batch;
  EmberPerfettoPacket *packets;
  EmberBuffer bytes;       /* a copy, since the reader's window moves on */
  GPtrArray *with_bundles; /* those of the packets */
} Storage;

/* FALSE if it is malformed. */
static gboolean
read_event (EmberPerfettoTrackEvent *event, EmberSlice bytes)
{
  EmberProtobufMessage message;
  gboolean is_whole = ember_protobuf_index (&message, bytes);

  event->fields = ember_protobuf_get_outline (&message);
  event->type = ember_protobuf_integer (&message, EMBER_TRACK_EVENT_TYPE);
  event->name_id = ember_protobuf_integer (&message, EMBER_TRACK_EVENT_NAME_ID);
  event->track = ember_protobuf_integer (&message, EMBER_TRACK_EVENT_TRACK);

  return is_whole;
}

/* FALSE if it is malformed. */
static gboolean
read_packet (EmberPerfettoPacket *packet, EmberSlice bytes)
{
  EmberProtobufMessage message;
  gboolean is_whole = ember_protobuf_index (&message, bytes);

  packet->fields = ember_protobuf_get_outline (&message);
  packet->time = ember_protobuf_integer (&message, EMBER_PACKET_TIME);
  packet->sequence = ember_protobuf_integer (&message, EMBER_PACKET_SEQUENCE);
  packet->clock = ember_protobuf_integer (&message, EMBER_PACKET_CLOCK);
  packet->flags = ember_protobuf_integer (&message, EMBER_PACKET_FLAGS);
  packet->is_bare_call = FALSE;
  if (ember_protobuf_has (&message, EMBER_PACKET_TRACK_EVENT))
    packet->is_event_malformed =
        !read_event (&packet->event, ember_protobuf_bytes (&message, EMBER_PACKET_TRACK_EVENT));

  return is_whole;
}

static inline gboolean
read_bare_event (EmberPerfettoTrackEvent *event, EmberSlice bytes)
{
  EmberCursor fields = ember_protobuf_open (bytes);
  guint64 seen = EMBER_PROTOBUF_BIT (EMBER_TRACK_EVENT_TYPE);
  guint64 type, name_id = 0, unused;

  if (!ember_protobuf_take_integer (&fields, EMBER_TRACK_EVENT_TYPE, &type)
      || type - EMBER_TYPE_BEGIN > EMBER_TYPE_END - EMBER_TYPE_BEGIN)
    return FALSE;
  if (ember_protobuf_take_integer (&fields, EMBER_TRACK_EVENT_NAME_ID, &name_id))
    seen |= EMBER_PROTOBUF_BIT (EMBER_TRACK_EVENT_NAME_ID);
  if (ember_protobuf_take_integer (&fields, EMBER_TRACK_EVENT_EXTRA_VALUES, &unused))
    seen |= EMBER_PROTOBUF_BIT (EMBER_TRACK_EVENT_EXTRA_VALUES);

  *event = (EmberPerfettoTrackEvent){ { bytes, seen }, type, name_id };
  return ember_protobuf_is_at_end (&fields);
}

/* A short way for the most common packet, in the order in which Perfetto writes it. FALSE for any other. */
static inline gboolean
read_bare_call (EmberPerfettoPacket *packet, EmberSlice bytes)
{
  EmberCursor fields = ember_protobuf_open (bytes);
  guint64 flags = 0, sequence, unused;
  EmberProtobufField last;
  EmberSlice event;

  if (!ember_protobuf_take_integer (&fields, EMBER_PACKET_TIME, &packet->time))
    return FALSE;
  ember_protobuf_take_integer (&fields, EMBER_PACKET_FLAGS, &flags);
  if (!ember_protobuf_take_bytes (&fields, EMBER_PACKET_TRACK_EVENT, &event)
      || !read_bare_event (&packet->event, event))
    return FALSE;

  ember_protobuf_take_integer (&fields, EMBER_PACKET_FLAGS, &flags);
  ember_protobuf_take_integer (&fields, EMBER_PACKET_USER, &unused);
  if (!ember_protobuf_take_integer (&fields, EMBER_PACKET_SEQUENCE, &sequence)
      || (ember_protobuf_read_field (&fields, &last) && last.number != EMBER_PACKET_PID))
    return FALSE;

  packet->fields = (EmberProtobufOutline){ bytes, EMBER_PROTOBUF_BIT (EMBER_PACKET_TIME)
                                                      | EMBER_PROTOBUF_BIT (EMBER_PACKET_TRACK_EVENT) };
  packet->sequence = sequence;
  packet->clock = 0;
  packet->flags = flags;
  packet->is_event_malformed = FALSE;
  packet->is_bare_call = TRUE;
  return ember_protobuf_is_at_end (&fields) && !(flags & EMBER_FLAG_STATE_CLEARED);
}

static void
add_bundles (EmberPerfettoPacket *packet, EmberPerfettoBundles *bundles)
{
  EmberCursor cursor = ember_protobuf_open (packet->fields.whole);
  EmberSlice bundle;

  packet->first_bundle = bundles->bundles->len;
  while (ember_protobuf_next_bytes (&cursor, EMBER_PACKET_FTRACE, &bundle))
    ember_perfetto_bundles_add (bundles, bundle);
}

static inline gboolean
is_compressed (const EmberPerfettoPacket *packet)
{
  return (ember_outline_has (&packet->fields, EMBER_PACKET_ZLIB)
          || ember_outline_has (&packet->fields, EMBER_PROTOBUF_HIGHER_FIELD))
         && ember_perfetto_is_compressed (packet->fields.whole);
}

/* FALSE if @packet does not go into the batch, because it is malformed or compressed. */
static gboolean
read_other (Storage *self, EmberPerfettoPackets *source, EmberPerfettoPacket *packet, EmberSlice bytes,
            gsize *compressed_size)
{
  if (!read_packet (packet, bytes))
    {
      source->n_packets++;
      source->n_malformed++;
      return FALSE;
    }

  if (ember_outline_has (&packet->fields, EMBER_PACKET_TRACK_EVENT))
    return TRUE;

  if (is_compressed (packet))
    *compressed_size = bytes.length;
  else if (ember_outline_has (&packet->fields, EMBER_PACKET_FTRACE))
    g_ptr_array_add (self->with_bundles, packet);

  return *compressed_size == 0;
}

/* Reads whole packets off @bytes, and stops after a compressed one. Returns the size of that, or 0. */
static gsize
read_packets (Storage *self, EmberPerfettoPackets *source, EmberCursor *bytes)
{
  EmberPerfettoPacket *packet = self->packets;
  const EmberPerfettoPacket *end = packet + MAX_PACKETS;
  EmberCursor rest = *bytes;
  gsize compressed_size = 0;
  EmberSlice content;

  while (packet < end && compressed_size == 0 && ember_perfetto_take_packet (&rest, &content))
    if (read_bare_call (packet, content) || read_other (self, source, packet, content, &compressed_size))
      packet++;

  self->batch.n_packets = packet - self->packets;
  source->n_packets += self->batch.n_packets;
  *bytes = rest;
  return compressed_size;
}

/* FALSE at the end of the file. */
static gboolean
fill_batch (Storage *self, EmberPerfettoPackets *source)
{
  EmberSlice window, first;
  EmberCursor bytes;
  gsize compressed_size;

  if (!ember_perfetto_packets_peek (source, &window))
    return FALSE;

  bytes = ember_protobuf_open (window);
  ember_perfetto_take_packet (&bytes, &first);
  window.length = MAX (window.length - ember_cursor_get_remaining (&bytes), MIN (window.length, MAX_BYTES));
  bytes = ember_cursor_over (
      memcpy (ember_buffer_ensure (&self->bytes, window.length), window.text, window.length), window.length);

  compressed_size = read_packets (self, source, &bytes);
  ember_perfetto_packets_consume (source, window.length - ember_cursor_get_remaining (&bytes));
  if (compressed_size > 0)
    ember_perfetto_packets_unpack (source, compressed_size);

  return TRUE;
}

/* A worker takes each batch through all steps, so that it stays in one cache. It holds the lock of a step
 * until it has that of the next, which keeps the batches in order. */
static void
work_cb (gsize item, guint worker, gpointer user_data)
{
  Pipeline *self = user_data;
  g_autofree EmberPerfettoPacket *packets = g_new (EmberPerfettoPacket, MAX_PACKETS);
  g_autoptr (GPtrArray) with_bundles = g_ptr_array_new ();
  Storage storage = { .batch.packets = packets, .packets = packets, .with_bundles = with_bundles };
  gboolean is_last = FALSE;

  ember_perfetto_bundles_init (&storage.batch.bundles, self->source->job);
  while (!is_last)
    {
      storage.batch.n_packets = 0;
      g_ptr_array_set_size (with_bundles, 0);
      ember_perfetto_bundles_empty (&storage.batch.bundles);

      g_mutex_lock (&self->reading);
      is_last = self->has_ended = self->has_ended || !fill_batch (&storage, self->source);
      g_mutex_lock (&self->unpacking);
      g_mutex_unlock (&self->reading);

      for (guint i = 0; i < with_bundles->len; i++)
        add_bundles (g_ptr_array_index (with_bundles, i), &storage.batch.bundles);
      g_mutex_lock (&self->interpreting);
      g_mutex_unlock (&self->unpacking);

      self->func (&storage.batch, self->user_data);
      g_mutex_unlock (&self->interpreting);
    }

  ember_perfetto_bundles_clear (&storage.batch.bundles);
  ember_buffer_clear (&storage.bytes);
}

void
ember_perfetto_read_batches (EmberPerfettoPackets *packets, EmberPerfettoBatchFunc func, gpointer user_data)
{
  Pipeline self = { .source = packets, .func = func, .user_data = user_data };
  guint width = ember_parallel_get_width_for_rows (N_STEPS, packets->file_size);

  g_mutex_init (&self.reading);
  g_mutex_init (&self.unpacking);
  g_mutex_init (&self.interpreting);
  ember_parallel_run (width, width, work_cb, &self);
  g_mutex_clear (&self.interpreting);
  g_mutex_clear (&self.unpacking);
  g_mutex_clear (&self.reading);
}
