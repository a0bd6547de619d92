/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A Perfetto trace is a run of packets, of which some hold a compressed run of more. */

#pragma once

#include "ember-damage.h"
#include "ember-input.h"
#include "ember-protobuf.h"

#define EMBER_TRACE_PACKET 1
#define EMBER_PACKET_TAG (EMBER_TRACE_PACKET << 3 | EMBER_WIRE_BYTES)

enum
{
  EMBER_PACKET_FTRACE = 1,
  EMBER_PACKET_PROCESS_TREE = 2,
  EMBER_PACKET_USER = 3,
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
  EMBER_PACKET_PID = 79,
  EMBER_PACKET_MACHINE = 98,
  EMBER_PACKET_ZSTD = 133,
  EMBER_PACKET_STACK_SAMPLE = 135,
};

typedef struct
{
  EmberJob *job;
  guint64 file_size;
  EmberDamage damage;  /* what ended the reading early */
  guint64 n_packets;   /* the caller counts those that are not compressed */
  guint64 n_malformed; /* of those */
  guint64 n_runs;      /* compressed packets */
  guint64 n_damaged_runs;

  /*< private >*/
  EmberReader *file;
  EmberReader *unpacked; /* while a compressed packet is read */
  gboolean is_unpacked_damaged;
} EmberPerfettoPackets;

/* @head is the start of a file. The format has no magic number, but it is nothing but packets. */
gboolean ember_perfetto_packets_detect (EmberSlice head);

void ember_perfetto_packets_init (EmberPerfettoPackets *self, EmberInput *input);
void ember_perfetto_packets_clear (EmberPerfettoPackets *self);

/* The bytes at hand, which begin with at least one whole packet and are valid until the next call. FALSE at
 * the end. */
gboolean ember_perfetto_packets_peek (EmberPerfettoPackets *self, EmberSlice *bytes);
void ember_perfetto_packets_consume (EmberPerfettoPackets *self, gsize size);

/* Takes a packet off such @bytes. FALSE, with nothing taken, unless they begin with a whole one. */
static inline gboolean
ember_perfetto_take_packet (EmberCursor *bytes, EmberSlice *packet)
{
  EmberCursor rest = *bytes;

  if (G_UNLIKELY (!ember_protobuf_take_bytes (&rest, EMBER_TRACE_PACKET, packet)))
    return FALSE;

  bytes->next = rest.next;
  return TRUE;
}

gboolean ember_perfetto_is_compressed (EmberSlice packet);

/* The last @size bytes that were consumed are a compressed packet, whose content is to come next. */
void ember_perfetto_packets_unpack (EmberPerfettoPackets *self, gsize size);
