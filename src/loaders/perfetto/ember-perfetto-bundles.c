/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-bundles.h"

#include "ember-atrace-mark.h"
#include "ember-kernel.h"

#define MAX_CPUS 65536
#define IN_INTERRUPT (0x08 | 0x10)

enum
{
  BUNDLE_CPU = 1,
  BUNDLE_EVENT = 2,
  BUNDLE_HAS_LOST = 3,
  BUNDLE_COMPACT = 4,
  BUNDLE_CLOCK = 5,
  BUNDLE_TIME = 6,
  BUNDLE_BOOT_TIME = 7,

  EVENT_TIME = 1,
  EVENT_TID = 2,
  EVENT_PRINT = 3,
  EVENT_SWITCH = 4,
  EVENT_FLAGS = 5,
  EVENT_FREQUENCY = 11,
  EVENT_WAKEUP = 17,
  EVENT_REASON = 18,
  EVENT_WAKING = 20,
  EVENT_WAKEUP_NEW = 114,

  PRINT_ADDRESS = 1,
  PRINT_TEXT = 2,
  WAKEUP_TID = 2,
  FREQUENCY_KHZ = 1,
  FREQUENCY_CPU = 2,
  REASON_TID = 1,
  REASON_FUNCTION = 2,
  REASON_IS_IO = 3,

  SWITCH_PREVIOUS_TID = 2,
  SWITCH_STATE = 4,
  SWITCH_NEXT_NAME = 5,
  SWITCH_NEXT_TID = 6,

  COMPACT_SWITCH_TIME = 1,
  COMPACT_SWITCH_STATE = 2,
  COMPACT_SWITCH_TID = 3,
  COMPACT_NAME = 5,
  COMPACT_SWITCH_NAME = 6,
  COMPACT_WAKING_TIME = 7,
  COMPACT_WAKING_TID = 8,
  COMPACT_WAKING_FLAGS = 12,
};

void
ember_perfetto_bundles_init (EmberPerfettoBundles *self, EmberJob *job)
{
  *self =
      (EmberPerfettoBundles){ .bundles = g_array_new (FALSE, FALSE, sizeof (EmberFtraceBundle)), .job = job };
}

void
ember_perfetto_bundles_clear (EmberPerfettoBundles *self)
{
  g_array_unref (self->bundles);
  ember_buffer_clear (&self->events);
}

void
ember_perfetto_bundles_empty (EmberPerfettoBundles *self)
{
  g_array_set_size (self->bundles, 0);
  self->n_events = 0;
}

/* The caller may set the other fields. Copying a whole event here would stall the processor. */
static inline EmberFtraceEvent *
append (EmberPerfettoBundles *self, EmberFtraceKind kind, guint64 time, guint32 number, guint32 other)
{
  gsize size = (self->n_events + 1) * sizeof (EmberFtraceEvent);
  EmberFtraceEvent *event = &self->discarded;

  if (G_LIKELY (size <= self->events.capacity) || ember_job_reserve (self->job, size))
    event = (EmberFtraceEvent *) ember_buffer_ensure (&self->events, size) + self->n_events++;

  event->kind = kind;
  event->time = time;
  event->number = number;
  event->other = other;
  return event;
}

static inline void
set_text (EmberFtraceEvent *event, EmberSlice text)
{
  event->text = text.text;
  event->text_length = text.length;
}

static inline void
add_print (EmberPerfettoBundles *self, guint64 time, guint32 tid, EmberSlice text)
{
  EmberAtraceMark mark;
  gboolean is_mark = ember_atrace_parse (&mark, text);

  if (is_mark && mark.kind == 'B')
    set_text (append (self, EMBER_FTRACE_BEGIN, time, tid, mark.pid), mark.name);
  else if (is_mark && mark.kind == 'E')
    append (self, EMBER_FTRACE_END, time, tid, 0);
  else
    set_text (append (self, EMBER_FTRACE_PRINT, time, tid, 0), text);
}

static void
add_plain_switch (EmberPerfettoBundles *self, guint64 time, EmberSlice bytes)
{
  EmberProtobufMessage message;
  EmberFtraceKind kind =
      ember_protobuf_index (&message, bytes) ? EMBER_FTRACE_SWITCH : EMBER_FTRACE_MALFORMED;
  EmberFtraceEvent *event = append (self, kind, time, ember_protobuf_integer (&message, SWITCH_PREVIOUS_TID),
                                    ember_protobuf_integer (&message, SWITCH_NEXT_TID));

  event->switch_kind = ember_kernel_classify_switch (ember_protobuf_integer (&message, SWITCH_STATE));
  set_text (event, ember_protobuf_bytes (&message, SWITCH_NEXT_NAME));
}

/* Without "symbolize_ksyms", the function is missing or an address. */
static void
add_reason (EmberPerfettoBundles *self, guint64 time, EmberSlice reason)
{
  guint64 function = ember_protobuf_get_integer (reason, REASON_FUNCTION);

  append (self,
          ember_protobuf_get_integer (reason, REASON_IS_IO) != 0 ? EMBER_FTRACE_IO_REASON
                                                                 : EMBER_FTRACE_REASON,
          time, ember_protobuf_get_integer (reason, REASON_TID), MIN (function, G_MAXUINT32));
}

/* FALSE if @event is no wakeup. */
static gboolean
find_wakeup (const EmberProtobufMessage *event, EmberSlice *wakeup)
{
  EmberCursor fields = ember_protobuf_open (event->whole);

  if (ember_protobuf_has (event, EVENT_WAKING))
    *wakeup = ember_protobuf_bytes (event, EVENT_WAKING);
  else if (ember_protobuf_has (event, EVENT_WAKEUP))
    *wakeup = ember_protobuf_bytes (event, EVENT_WAKEUP);
  else
    return ember_protobuf_has (event, EMBER_PROTOBUF_HIGHER_FIELD)
           && ember_protobuf_next_bytes (&fields, EVENT_WAKEUP_NEW, wakeup);

  return TRUE;
}

static void
add_event (EmberPerfettoBundles *self, EmberFtraceBundle *bundle, EmberSlice bytes)
{
  EmberProtobufMessage event;
  gboolean is_whole = ember_protobuf_index (&event, bytes);
  guint64 time = ember_protobuf_integer (&event, EVENT_TIME);
  guint32 tid = ember_protobuf_integer (&event, EVENT_TID);
  EmberSlice wakeup;

  if (!is_whole || !ember_protobuf_has (&event, EVENT_TIME))
    append (self, EMBER_FTRACE_MALFORMED, 0, 0, 0);
  else if (ember_protobuf_has (&event, EVENT_PRINT))
    add_print (self, time, tid,
               ember_protobuf_get_bytes (ember_protobuf_bytes (&event, EVENT_PRINT), PRINT_TEXT));
  else if (ember_protobuf_has (&event, EVENT_SWITCH))
    add_plain_switch (self, time, ember_protobuf_bytes (&event, EVENT_SWITCH));
  else if (ember_protobuf_has (&event, EVENT_REASON))
    add_reason (self, time, ember_protobuf_bytes (&event, EVENT_REASON));
  else if (ember_protobuf_has (&event, EVENT_FREQUENCY))
    {
      EmberSlice change = ember_protobuf_bytes (&event, EVENT_FREQUENCY);

      append (self, EMBER_FTRACE_FREQUENCY, time, ember_protobuf_get_integer (change, FREQUENCY_CPU),
              ember_protobuf_get_integer (change, FREQUENCY_KHZ));
    }
  else if (find_wakeup (&event, &wakeup))
    {
      bundle->tells_interrupts |= ember_protobuf_has (&event, EVENT_FLAGS);
      append (self, EMBER_FTRACE_WAKEUP, time, tid, ember_protobuf_get_integer (wakeup, WAKEUP_TID))
          ->is_in_interrupt = (ember_protobuf_integer (&event, EVENT_FLAGS) & IN_INTERRUPT) != 0;
    }
  else
    append (self, EMBER_FTRACE_UNREAD, time, 0, 0);
}

/* A short way for the most common event, in the order in which Perfetto writes it. FALSE for any other. */
static inline gboolean
add_usual_print (EmberPerfettoBundles *self, EmberSlice bytes)
{
  EmberCursor fields = ember_protobuf_open (bytes);
  guint64 time, tid, unused;
  EmberSlice print, text;

  if (!ember_protobuf_take_integer (&fields, EVENT_TIME, &time)
      || !ember_protobuf_take_integer (&fields, EVENT_TID, &tid))
    return FALSE;
  ember_protobuf_take_integer (&fields, EVENT_FLAGS, &unused);
  if (!ember_protobuf_take_bytes (&fields, EVENT_PRINT, &print) || !ember_protobuf_is_at_end (&fields))
    return FALSE;

  fields = ember_protobuf_open (print);
  ember_protobuf_take_integer (&fields, PRINT_ADDRESS, &unused);
  if (!ember_protobuf_take_bytes (&fields, PRINT_TEXT, &text) || !ember_protobuf_is_at_end (&fields))
    return FALSE;

  add_print (self, time, tid, text);
  return TRUE;
}

/* The switches, or the wakings, of a compact bundle. */
typedef struct
{
  gboolean has_next;
  guint64 next_ns;
  EmberProtobufIter steps;
  EmberProtobufIter tids;
  EmberProtobufIter bits; /* the state, or the flags */
} Columns;

static inline void
advance (Columns *columns)
{
  guint64 step_ns = 0;

  columns->has_next = ember_protobuf_next_integer (&columns->steps, &step_ns);
  columns->next_ns += step_ns;
}

static Columns
open_columns (EmberSlice compact, guint times, guint tids, guint bits)
{
  Columns columns = {
    .steps = ember_protobuf_iterate (compact, times),
    .tids = ember_protobuf_iterate (compact, tids),
    .bits = ember_protobuf_iterate (compact, bits),
  };

  advance (&columns);
  return columns;
}

static inline void
add_compact_switch (EmberPerfettoBundles *self, Columns *switches, EmberProtobufIter *names, guint32 n_names)
{
  guint64 tid = 0, state = 0, name = 0;
  gboolean is_whole = ember_protobuf_next_integer (&switches->tids, &tid)
                      && ember_protobuf_next_integer (&switches->bits, &state);
  EmberFtraceKind kind = is_whole ? EMBER_FTRACE_COMPACT_SWITCH : EMBER_FTRACE_MALFORMED;

  if (!ember_protobuf_next_integer (names, &name) || name >= n_names)
    name = EMBER_FTRACE_NO_NAME;
  append (self, kind, switches->next_ns, name, tid)->switch_kind = ember_kernel_classify_switch (state);
  advance (switches);
}

static inline void
add_compact_waking (EmberPerfettoBundles *self, EmberFtraceBundle *bundle, Columns *wakings)
{
  guint64 tid = 0, flags = 0;
  gboolean is_whole = ember_protobuf_next_integer (&wakings->tids, &tid);
  EmberFtraceKind kind = is_whole ? EMBER_FTRACE_COMPACT_WAKEUP : EMBER_FTRACE_MALFORMED;

  bundle->tells_interrupts |= ember_protobuf_next_integer (&wakings->bits, &flags);
  append (self, kind, wakings->next_ns, 0, tid)->is_in_interrupt = (flags & IN_INTERRUPT) != 0;
  advance (wakings);
}

/* The thread that leaves the CPU, or wakes another, is whichever came to it last. So both kinds are read
 * together, in time order. */
static void
add_compact (EmberPerfettoBundles *self, EmberFtraceBundle *bundle, EmberSlice compact)
{
  Columns switches = open_columns (compact, COMPACT_SWITCH_TIME, COMPACT_SWITCH_TID, COMPACT_SWITCH_STATE);
  Columns wakings = open_columns (compact, COMPACT_WAKING_TIME, COMPACT_WAKING_TID, COMPACT_WAKING_FLAGS);
  EmberProtobufIter names = ember_protobuf_iterate (compact, COMPACT_SWITCH_NAME);
  EmberCursor cursor = ember_protobuf_open (compact);
  guint32 n_names = 0;
  EmberSlice name;

  while (ember_protobuf_next_bytes (&cursor, COMPACT_NAME, &name))
    set_text (append (self, EMBER_FTRACE_NAME, 0, n_names++, 0), name);
  if (cursor.overrun)
    append (self, EMBER_FTRACE_MALFORMED, 0, 0, 0);

  while (switches.has_next || wakings.has_next)
    if (switches.has_next && (!wakings.has_next || switches.next_ns <= wakings.next_ns))
      add_compact_switch (self, &switches, &names, n_names);
    else
      add_compact_waking (self, bundle, &wakings);
}

void
ember_perfetto_bundles_add (EmberPerfettoBundles *self, EmberSlice bytes)
{
  EmberFtraceBundle bundle = { .first_event = self->n_events };
  EmberCursor cursor = ember_protobuf_open (bytes);
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == BUNDLE_EVENT)
      {
        if (!add_usual_print (self, field.bytes))
          add_event (self, &bundle, field.bytes);
      }
    else if (field.number == BUNDLE_COMPACT)
      add_compact (self, &bundle, field.bytes);
    else if (field.number == BUNDLE_CPU)
      bundle.cpu = MIN (field.value, MAX_CPUS);
    else if (field.number == BUNDLE_CLOCK)
      bundle.clock_kind = field.value;
    else if (field.number == BUNDLE_HAS_LOST)
      bundle.has_lost_events = field.value != 0;
    else if (field.number == BUNDLE_TIME)
      bundle.time = field.value;
    else if (field.number == BUNDLE_BOOT_TIME)
      {
        bundle.has_boot_time = TRUE;
        bundle.boot_time = field.value;
      }

  bundle.is_malformed = cursor.overrun || bundle.cpu == MAX_CPUS;
  bundle.n_events = self->n_events - bundle.first_event;
  g_array_append_val (self->bundles, bundle);
}
