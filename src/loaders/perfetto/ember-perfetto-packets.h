/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A Perfetto trace is a run of packets, of which some hold a compressed run of more. */

#pragma once

#include "ember-damage.h"
#include "ember-input.h"
#include "ember-protobuf.h"

#define EMBER_PACKET_TAG (1 << 3 | EMBER_WIRE_BYTES)

enum
{
  EMBER_PACKET_FTRACE = 1,
  EMBER_PACKET_PROCESS_TREE = 2,
  EMBER_PACKET_CLOCK_SNAPSHOT = 6,
  EMBER_PACKET_TIME = 8,
  EMBER_PACKET_SEQUENCE = 10,
  EMBER_PACKET_TRACK_EVENT = 11,
  EMBER_PACKET_INTERNED = 12,
  EMBER_PACKET_FLAGS = 13,
  EMBER_PACKET_HEAP_PROFILE = 37,
  EMBER_PACKET_STATE_CLEARED = 41,
  EMBER_PACKET_PREVIOUS_LOST = 42,
  EMBER_PACKET_PROCESS_DESCRIPTOR = 43,
  EMBER_PACKET_THREAD_DESCRIPTOR = 44,
  EMBER_PACKET_SYSTEM = 45,
  EMBER_PACKET_ZLIB = 50,
  EMBER_PACKET_CHROME_SAMPLES = 54,
  EMBER_PACKET_HEAP_GRAPH = 56,
  EMBER_PACKET_CLOCK = 58,
  EMBER_PACKET_DEFAULTS = 59,
  EMBER_PACKET_TRACK_DESCRIPTOR = 60,
  EMBER_PACKET_SYMBOLS = 61,
  EMBER_PACKET_PERF_SAMPLE = 66,
  EMBER_PACKET_SERVICE_EVENT = 69,
  EMBER_PACKET_FRAME_TIMELINE = 76,
  EMBER_PACKET_MACHINE = 98,
  EMBER_PACKET_ZSTD = 133,
  EMBER_PACKET_STACK_SAMPLE = 135,
};

/* One worker changes it for each packet, so it must share no line of the cache with what the others use. */
typedef struct __attribute__ ((aligned (128)))
{
  EmberJob *job;
  guint64 file_size;
  EmberDamage damage;  /* what ended the reading early */
  guint64 n_packets;   /* the caller counts those that are not compressed */
  guint64 n_malformed; /* of those */
  guint64 n_runs;      /* compressed packets */
  guint64 n_damaged_runs;

  /*< private >*/
  EmberCursor window; /* what is left of the bytes at hand */
  EmberReader *file;
  EmberReader *unpacked; /* while a compressed packet is read */
  gboolean is_unpacked_damaged;
} EmberPerfettoPackets;

/* @head is the start of a file. The format has no magic number, but it is nothing but packets. */
gboolean ember_perfetto_packets_detect (EmberSlice head);

void ember_perfetto_packets_init (EmberPerfettoPackets *self, EmberInput *input);
void ember_perfetto_packets_clear (EmberPerfettoPackets *self);

/*< private >*/
gboolean ember_perfetto_packets_take_any (EmberPerfettoPackets *self, EmberSlice *packet);

/*< public >*/
/* The bytes of the next packet, which are valid until the next call and are followed by at least
 * EMBER_READER_PADDING more. FALSE at the end. */
static inline gboolean
ember_perfetto_packets_take (EmberPerfettoPackets *self, EmberSlice *packet)
{
  const guint8 *header = self->window.next;

  /* Most are so short that their length is one byte. */
  if (G_UNLIKELY (header[0] != EMBER_PACKET_TAG || header[1] >= 0x80
                  || ember_cursor_get_remaining (&self->window) < 2U + header[1]))
    return ember_perfetto_packets_take_any (self, packet);

  *packet = (EmberSlice){ (const char *) header + 2, header[1] };
  self->window.next += 2 + packet->length;
  return TRUE;
}

/* If the @packet that was just taken is compressed, its content comes next. Returns whether it is. */
gboolean ember_perfetto_packets_unpack (EmberPerfettoPackets *self, EmberSlice packet);
