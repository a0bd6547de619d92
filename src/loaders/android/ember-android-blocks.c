/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-android-layouts.h"

#include <glib/gi18n.h>

#include "ember-cursor.h"
#include "ember-numbers.h"
#include "ember-skipped.h"

#define HEADER_SIZE 32
#define NS_PER_SECOND 1000000000

/* Not a frequency, but a sign that the only clock is the thread's CPU time, in nanoseconds. */
#define FREQUENCY_THREAD_CPU 1

typedef enum
{
  PACKET_THREAD,
  PACKET_METHOD,
  PACKET_EVENTS,
  PACKET_SUMMARY,
  PACKET_END,
  PACKET_CUT,
  PACKET_DAMAGED,
} PacketKind;

typedef struct
{
  PacketKind kind;
  guint64 offset;
  guint64 id;
  EmberSlice body;
} Packet;

typedef struct
{
  EmberAndroidTrace *trace;
  gboolean dual;
  guint64 frequency_hz; /* 0 in the older encoding, whose times are not ticks */
  guint64 start_ticks;
  guint64 unit_ns;
} Blocks;

/* The fields as the sums of their deltas, which begin anew in each block. */
typedef struct
{
  guint64 method;
  guint64 time;
  guint64 cpu;
} Sums;

typedef struct
{
  EmberAndroidAction action;
  guint64 method;
  EmberInt128 time_ns;
} Event;

/* The body is valid until the reader moves. */
static Packet
read_packet (EmberReader *reader)
{
  static const struct
  {
    guint8 id, count, length;
  } field_sizes[] = {
    [PACKET_THREAD] = { 4, 0, 2 },
    [PACKET_METHOD] = { 8, 0, 2 },
    [PACKET_EVENTS] = { 4, 3, 4 },
    [PACKET_SUMMARY] = { 0, 0, 2 },
  };
  const gsize longest_header = 12;
  gsize available = ember_reader_fill (reader, longest_header);
  EmberCursor header = ember_cursor_over (reader->next, available);
  Packet packet = { .kind = ember_cursor_read_byte (&header), .offset = ember_reader_get_offset (reader) };

  if (available == 0 || packet.kind > PACKET_SUMMARY)
    return (Packet){ .kind = available == 0 ? PACKET_END : PACKET_DAMAGED, .offset = packet.offset };

  packet.id = ember_cursor_read_le (&header, field_sizes[packet.kind].id);
  ember_cursor_take (&header, field_sizes[packet.kind].count); /* the length alone is to be trusted */
  packet.body.length = ember_cursor_read_le (&header, field_sizes[packet.kind].length);
  reader->next = header.next;
  packet.body.text = (const char *) ember_reader_take (reader, packet.body.length);

  if (header.overrun || packet.body.text == NULL)
    packet.kind = PACKET_CUT;
  return packet;
}

/* Only the summary, which is the last packet, tells the unit of the older encoding. */
static guint64
look_ahead_for_unit (EmberAndroidTrace *trace, EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_input_peek (input);
  Packet packet;

  ember_reader_skip (reader, HEADER_SIZE);
  do
    packet = read_packet (reader);
  while (packet.kind < PACKET_SUMMARY);

  if (packet.kind == PACKET_SUMMARY)
    ember_android_key_add_text (trace->key, packet.body);
  else
    ember_builder_warn (trace->builder, _ ("The summary that tells the unit of time is missing. Nanoseconds "
                                           "are assumed; if the runtime wrote microseconds, all times are "
                                           "1000 times too short."));

  return ember_android_key_get_setting (trace->key, "elapsed-time-usec") != NULL ? 1000 : 1;
}

static Event
decode_timed_event (const Blocks *self, EmberCursor *cursor, Sums *sums)
{
  sums->method += ember_cursor_read_leb128 (cursor, TRUE);
  sums->time += ember_cursor_read_leb128 (cursor, FALSE);
  if (self->dual)
    sums->cpu += ember_cursor_read_leb128 (cursor, FALSE);

  return (Event){
    .action = sums->method & EMBER_ANDROID_ACTION_MASK,
    .method = sums->method & ~EMBER_ANDROID_ACTION_MASK,
    .time_ns = (EmberInt128) sums->time * self->unit_ns,
  };
}

static EmberInt128
ticks_to_ns (const Blocks *self, guint64 ticks)
{
  EmberInt128 scaled = ((EmberInt128) ticks - self->start_ticks) * NS_PER_SECOND;

  if (self->frequency_hz == FREQUENCY_THREAD_CPU)
    return ticks;

  /* Rounds down on both sides of the start. */
  return (scaled < 0 ? scaled - (self->frequency_hz - 1) : scaled) / self->frequency_hz;
}

static Event
decode_ticked_event (const Blocks *self, EmberCursor *cursor, Sums *sums)
{
  Event event = { .method = EMBER_ANDROID_NO_METHOD };

  sums->time += ember_cursor_read_leb128 (cursor, TRUE);
  if (self->dual)
    sums->cpu += ember_cursor_read_leb128 (cursor, FALSE);

  event.action = sums->time & EMBER_ANDROID_ACTION_MASK;
  event.time_ns = ticks_to_ns (self, sums->time >> EMBER_ANDROID_ACTION_BITS);
  if (event.action == EMBER_ANDROID_ENTER)
    event.method = sums->method += ember_cursor_read_leb128 (cursor, TRUE);

  return event;
}

/* FALSE if the block ends within an event, or has a time that no clock gives. */
static gboolean
read_events (Blocks *self, const Packet *packet)
{
  EmberCursor cursor = ember_cursor_over (packet->body.text, packet->body.length);
  EmberAndroidThread *thread = NULL;
  Sums sums = { 0 };

  while (ember_cursor_get_remaining (&cursor) > 0)
    {
      Event event = self->frequency_hz == 0 ? decode_timed_event (self, &cursor, &sums)
                                            : decode_ticked_event (self, &cursor, &sums);

      if (cursor.overrun || event.time_ns > EMBER_MAX_MAGNITUDE || event.time_ns < -EMBER_MAX_MAGNITUDE
          || (EmberInt128) sums.cpu * self->unit_ns > EMBER_MAX_MAGNITUDE)
        return FALSE;

      if (event.action == EMBER_ANDROID_UNUSED)
        {
          self->trace->n_dropped++;
          continue;
        }

      if (thread == NULL)
        thread = ember_android_trace_ensure_thread (self->trace, packet->id);

      ember_android_thread_add_cpu (thread, sums.cpu * self->unit_ns);
      ember_android_thread_add_event (thread, event.action, event.method, (gint64) event.time_ns);
    }

  return TRUE;
}

static void
read_packets (Blocks *self, EmberReader *reader)
{
  EmberAndroidKey *key = self->trace->key;
  guint64 n_blocks = 0;
  guint64 n_damaged = 0;
  Packet packet;

  for (packet = read_packet (reader); packet.kind < PACKET_END; packet = read_packet (reader))
    if (packet.kind == PACKET_THREAD)
      ember_android_key_add_thread (key, packet.id, packet.body);
    else if (packet.kind == PACKET_METHOD)
      ember_android_key_add_method (key, packet.id, packet.body);
    else if (packet.kind == PACKET_SUMMARY)
      ember_android_key_add_text (key, packet.body);
    else
      {
        n_blocks++;
        n_damaged += !read_events (self, &packet);
      }

  ember_skipped_lose (self->trace->builder, "damaged_blocks", _ ("Damaged blocks of events"), n_damaged,
                      n_blocks,
                      _ ("Each is read up to the damage, so calls near it may be missing or too long."));

  if (packet.kind == PACKET_DAMAGED)
    self->trace->damage = (EmberDamage){ EMBER_DAMAGE_GARBLED, packet.offset };
  else if (packet.kind == PACKET_CUT || !ember_android_key_is_complete (key))
    self->trace->damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, packet.offset };
}

static EmberAndroidClock
get_clock (const Blocks *self)
{
  if (self->dual)
    return EMBER_ANDROID_CLOCK_DUAL;
  if (self->frequency_hz == FREQUENCY_THREAD_CPU
      || ember_android_key_get_clock (self->trace->key) == EMBER_ANDROID_CLOCK_THREAD_CPU)
    return EMBER_ANDROID_CLOCK_THREAD_CPU;

  return EMBER_ANDROID_CLOCK_WALL;
}

gboolean
ember_android_read_blocks (EmberAndroidTrace *trace, EmberInput *input, EmberReader *reader, guint version,
                           GError **error)
{
  const guint8 *header = ember_reader_take (reader, HEADER_SIZE - EMBER_ANDROID_SIGNATURE_SIZE);
  Blocks blocks = { .trace = trace, .dual = version == 5 };

  if (header == NULL)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The trace is cut short in its data header"));

  blocks.start_ticks = ember_load_le (header + 8, 8);
  blocks.frequency_hz = ember_load_le (header + 16, 8);
  blocks.unit_ns = blocks.frequency_hz == 0 ? look_ahead_for_unit (trace, input) : 1;

  read_packets (&blocks, reader);
  trace->clock = get_clock (&blocks);

  return TRUE;
}
