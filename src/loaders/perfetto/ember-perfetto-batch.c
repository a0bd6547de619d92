/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-batch.h"

#include "ember-parallel.h"

/* A batch stays in the processor's cache, and takes far longer than it does to wake a worker. */
#define MAX_BYTES ((gsize) 256 << 10)
#define MAX_PACKETS 8192

#define N_STEPS 3

#define SHORT_PACKET_SIZE 32
G_STATIC_ASSERT (SHORT_PACKET_SIZE <= EMBER_READER_PADDING);

enum
{
  FLAG_STATE_CLEARED = 1,
  FLAG_NEEDS_STATE = 2,
};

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
  char *bytes;
  gsize n_bytes;
  GPtrArray *with_bundles; /* those of the packets */
  EmberBuffer last_bytes;  /* of a packet that did not fit, and so ends the batch */
} Storage;

/* The reader's window moves on, so the batch needs a copy. One of a constant size takes no call. */
static inline const char *
keep_bytes (Storage *self, EmberSlice bytes)
{
  char *copy = self->bytes + self->n_bytes;

  if (G_LIKELY (bytes.length <= SHORT_PACKET_SIZE))
    memcpy (copy, bytes.text, SHORT_PACKET_SIZE);
  else if (self->n_bytes + bytes.length <= MAX_BYTES)
    memcpy (copy, bytes.text, bytes.length);
  else
    copy = memcpy (ember_buffer_ensure (&self->last_bytes, bytes.length), bytes.text, bytes.length);

  self->n_bytes += bytes.length;
  return copy;
}

/* FALSE if it is malformed. */
static inline gboolean
read_event (EmberPerfettoTrackEvent *event, EmberSlice bytes)
{
  guint64 values[EMBER_OUTLINE_N_FIELDS];
  EmberSlice unused;
  gboolean is_whole;

  values[EMBER_TRACK_EVENT_TYPE] = values[EMBER_TRACK_EVENT_NAME_ID] = values[EMBER_TRACK_EVENT_TRACK] = 0;
  is_whole = ember_outline_read (&event->fields, bytes, values, 0, &unused);
  event->type = values[EMBER_TRACK_EVENT_TYPE];
  event->name_id = values[EMBER_TRACK_EVENT_NAME_ID];
  event->track = values[EMBER_TRACK_EVENT_TRACK];

  return is_whole;
}

/* FALSE if it is malformed. @event gets the bytes of its track event, if it has one. */
static inline gboolean
read_packet (EmberPerfettoPacket *packet, EmberSlice bytes, EmberSlice *event)
{
  guint64 values[EMBER_OUTLINE_N_FIELDS];
  gboolean is_whole;

  values[EMBER_PACKET_TIME] = values[EMBER_PACKET_SEQUENCE] = values[EMBER_PACKET_CLOCK] = 0;
  values[EMBER_PACKET_FLAGS] = values[EMBER_PACKET_STATE_CLEARED] = values[EMBER_PACKET_PREVIOUS_LOST] = 0;
  is_whole = ember_outline_read (&packet->fields, bytes, values, EMBER_PACKET_TRACK_EVENT, event);
  packet->time = values[EMBER_PACKET_TIME];
  packet->sequence = values[EMBER_PACKET_SEQUENCE];
  packet->clock = values[EMBER_PACKET_CLOCK];
  packet->clears_state =
      ((values[EMBER_PACKET_FLAGS] & FLAG_STATE_CLEARED) | values[EMBER_PACKET_STATE_CLEARED]) != 0;
  packet->needs_state = (values[EMBER_PACKET_FLAGS] & FLAG_NEEDS_STATE) != 0;
  packet->follows_loss = values[EMBER_PACKET_PREVIOUS_LOST] != 0;

  return is_whole;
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

static inline void
add_packet (Storage *self, EmberPerfettoPackets *source, EmberSlice bytes)
{
  EmberPerfettoPacket *packet = &self->packets[self->batch.n_packets];
  EmberSlice event = { bytes.text, 0 };
  gboolean is_whole = read_packet (packet, bytes, &event);
  gboolean may_be_compressed = ember_outline_has (&packet->fields, EMBER_PACKET_ZLIB)
                               || ember_outline_has (&packet->fields, EMBER_OUTLINE_HIGHER_FIELD);

  if (G_UNLIKELY (may_be_compressed) && ember_perfetto_packets_unpack (source, bytes))
    return;

  source->n_packets++;
  if (G_UNLIKELY (!is_whole))
    {
      source->n_malformed++;
      return;
    }

  self->batch.n_packets++;
  packet->fields.whole.text = keep_bytes (self, bytes);
  if (G_LIKELY (ember_outline_has (&packet->fields, EMBER_PACKET_TRACK_EVENT)))
    {
      packet->is_event_malformed = !read_event (&packet->event, event);
      packet->event.fields.whole.text = packet->fields.whole.text + (event.text - bytes.text);
    }
  else if (ember_outline_has (&packet->fields, EMBER_PACKET_FTRACE))
    g_ptr_array_add (self->with_bundles, packet);
}

/* FALSE if no batch follows this one. */
static gboolean
fill_batch (Storage *self, EmberPerfettoPackets *source)
{
  EmberSlice bytes;

  while (self->n_bytes <= MAX_BYTES && self->batch.n_packets < MAX_PACKETS)
    {
      if (!ember_perfetto_packets_take (source, &bytes))
        return FALSE;
      add_packet (self, source, bytes);
    }

  return TRUE;
}

/* A worker takes each batch through all steps, so that it stays in one cache. It holds the lock of a step
 * until it has that of the next, which keeps the batches in order. */
static void
work_cb (gsize item, guint worker, gpointer user_data)
{
  Pipeline *self = user_data;
  g_autofree EmberPerfettoPacket *packets = g_new (EmberPerfettoPacket, MAX_PACKETS);
  g_autofree char *bytes = g_malloc (MAX_BYTES + SHORT_PACKET_SIZE);
  g_autoptr (GPtrArray) with_bundles = g_ptr_array_new ();
  Storage storage = {
    .batch.packets = packets, .packets = packets, .bytes = bytes, .with_bundles = with_bundles
  };
  gboolean is_last = FALSE;

  ember_perfetto_bundles_init (&storage.batch.bundles, self->source->job);
  while (!is_last)
    {
      storage.n_bytes = storage.batch.n_packets = 0;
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
  ember_buffer_clear (&storage.last_bytes);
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
