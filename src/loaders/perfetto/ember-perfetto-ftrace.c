/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-ftrace.h"

#include <glib/gi18n.h>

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
  EVENT_WAKING = 20,
  EVENT_WAKEUP_NEW = 114,

  PRINT_TEXT = 2,
  WAKEUP_TID = 2,
  FREQUENCY_KHZ = 1,
  FREQUENCY_CPU = 2,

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

  TREE_PROCESS = 1,
  TREE_THREAD = 2,
  PROCESS_PID = 1,
  PROCESS_COMMAND = 3,
  THREAD_TID = 1,
  THREAD_NAME = 2,
  THREAD_PID = 3,
};

struct _EmberPerfettoFtrace
{
  EmberKernel *kernel;
  EmberTasks *tasks;
  EmberPerfettoClocks *clocks;
  GArray *running; /* guint32, by CPU: the index of the task that last came to it */
  gboolean has_wakeups;
  gboolean has_flags;

  /* Of the bundle that is being read. */
  guint32 *on_cpu;
  const EmberPerfettoClock *clock; /* NULL if its times need no conversion */
  GArray *names;                   /* EmberStringId */
};

EmberPerfettoFtrace *
ember_perfetto_ftrace_new (EmberKernel *kernel, EmberPerfettoClocks *clocks)
{
  EmberPerfettoFtrace *self = g_new0 (EmberPerfettoFtrace, 1);

  self->kernel = kernel;
  self->tasks = kernel->tasks;
  self->clocks = clocks;
  self->running = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->names = g_array_new (FALSE, FALSE, sizeof (EmberStringId));

  return self;
}

void
ember_perfetto_ftrace_free (EmberPerfettoFtrace *self)
{
  g_array_unref (self->running);
  g_array_unref (self->names);
  g_free (self);
}

static inline EmberTask *
ensure_task (EmberPerfettoFtrace *self, guint64 tid)
{
  return ember_tasks_ensure (self->tasks, (gint32) tid);
}

static EmberStringId
add_string (EmberPerfettoFtrace *self, EmberSlice text)
{
  return ember_builder_add_string (self->tasks->builder, text.text, text.length);
}

/* Counts an event, and tells whether its time can be used. */
static inline gboolean
begin_event (EmberPerfettoFtrace *self, guint64 value, gint64 *time_ns)
{
  *time_ns = self->clock != NULL ? ember_perfetto_clock_convert (self->clock, value) : (gint64) value;
  self->kernel->counts.n_events++;
  self->kernel->counts.n_malformed += !ember_perfetto_is_time (*time_ns);

  return ember_perfetto_is_time (*time_ns);
}

static inline void
add_switch (EmberPerfettoFtrace *self, gint64 time_ns, const EmberTask *previous, guint64 state,
            EmberTask *next, EmberStringId name)
{
  ember_task_set_name (next, name, EMBER_TOLD_BY_SWITCH, time_ns);
  ember_kernel_add_switch (self->kernel, time_ns, previous, ember_kernel_is_blocked (state), next);
  *self->on_cpu = next->index;
}

static inline void
add_wakeup (EmberPerfettoFtrace *self, gint64 time_ns, const EmberTask *waker, guint64 flags, guint64 tid)
{
  self->has_wakeups = TRUE;
  ember_kernel_add_wakeup (self->kernel, time_ns, waker, (flags & IN_INTERRUPT) != 0,
                           ensure_task (self, tid));
}

static void
add_plain_switch (EmberPerfettoFtrace *self, gint64 time_ns, EmberSlice bytes)
{
  EmberProtobufMessage message;

  if (ember_protobuf_index (&message, bytes))
    add_switch (self, time_ns, ensure_task (self, ember_protobuf_integer (&message, SWITCH_PREVIOUS_TID)),
                ember_protobuf_integer (&message, SWITCH_STATE),
                ensure_task (self, ember_protobuf_integer (&message, SWITCH_NEXT_TID)),
                add_string (self, ember_protobuf_bytes (&message, SWITCH_NEXT_NAME)));
  else
    self->kernel->counts.n_malformed++;
}

/* 0 if @event is no wakeup. */
static guint
find_wakeup (const EmberProtobufMessage *event)
{
  static const guint kinds[] = { EVENT_WAKING, EVENT_WAKEUP, EVENT_WAKEUP_NEW };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (ember_protobuf_has (event, kinds[i]))
      return kinds[i];

  return 0;
}

static void
add_event (EmberPerfettoFtrace *self, EmberSlice bytes)
{
  EmberProtobufMessage event;
  gboolean is_whole = ember_protobuf_index (&event, bytes);
  guint64 tid = ember_protobuf_integer (&event, EVENT_TID);
  gint64 time_ns;

  if (!begin_event (self, ember_protobuf_integer (&event, EVENT_TIME), &time_ns))
    return;

  if (!is_whole || !ember_protobuf_has (&event, EVENT_TIME))
    self->kernel->counts.n_malformed++;
  else if (ember_protobuf_has (&event, EVENT_PRINT))
    ember_kernel_add_mark (self->kernel, time_ns, ensure_task (self, tid),
                           ember_protobuf_get_bytes (ember_protobuf_bytes (&event, EVENT_PRINT), PRINT_TEXT));
  else if (ember_protobuf_has (&event, EVENT_SWITCH))
    add_plain_switch (self, time_ns, ember_protobuf_bytes (&event, EVENT_SWITCH));
  else if (ember_protobuf_has (&event, EVENT_FREQUENCY))
    {
      EmberSlice change = ember_protobuf_bytes (&event, EVENT_FREQUENCY);

      ember_kernel_add_frequency (self->kernel, time_ns, ember_protobuf_get_integer (change, FREQUENCY_CPU),
                                  ember_protobuf_get_integer (change, FREQUENCY_KHZ));
    }
  else if (find_wakeup (&event) != 0)
    {
      self->has_flags |= ember_protobuf_has (&event, EVENT_FLAGS);
      add_wakeup (
          self, time_ns, ensure_task (self, tid), ember_protobuf_integer (&event, EVENT_FLAGS),
          ember_protobuf_get_integer (ember_protobuf_bytes (&event, find_wakeup (&event)), WAKEUP_TID));
    }
  else
    self->kernel->counts.n_unread++;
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
add_compact_switch (EmberPerfettoFtrace *self, Columns *switches, EmberProtobufIter *names)
{
  guint64 tid = 0, state = 0, name = G_MAXUINT64;
  gboolean is_whole = ember_protobuf_next_integer (&switches->tids, &tid)
                      && ember_protobuf_next_integer (&switches->bits, &state);
  gint64 time_ns;

  ember_protobuf_next_integer (names, &name);
  if (begin_event (self, switches->next_ns, &time_ns) && is_whole)
    add_switch (self, time_ns, ember_tasks_get (self->tasks, *self->on_cpu), state, ensure_task (self, tid),
                name < self->names->len ? g_array_index (self->names, EmberStringId, name) : 0);

  self->kernel->counts.n_malformed += !is_whole;
  advance (switches);
}

static inline void
add_compact_waking (EmberPerfettoFtrace *self, Columns *wakings)
{
  guint64 tid = 0, flags = 0;
  gboolean is_whole = ember_protobuf_next_integer (&wakings->tids, &tid);
  gint64 time_ns;

  self->has_flags |= ember_protobuf_next_integer (&wakings->bits, &flags);
  if (begin_event (self, wakings->next_ns, &time_ns) && is_whole)
    add_wakeup (self, time_ns, ember_tasks_get (self->tasks, *self->on_cpu), flags, tid);

  self->kernel->counts.n_malformed += !is_whole;
  advance (wakings);
}

/* The thread that leaves the CPU, or wakes another, is whichever came to it last. So both kinds are read
 * together, in time order. */
static void
add_compact (EmberPerfettoFtrace *self, EmberSlice compact)
{
  Columns switches = open_columns (compact, COMPACT_SWITCH_TIME, COMPACT_SWITCH_TID, COMPACT_SWITCH_STATE);
  Columns wakings = open_columns (compact, COMPACT_WAKING_TIME, COMPACT_WAKING_TID, COMPACT_WAKING_FLAGS);
  EmberProtobufIter names = ember_protobuf_iterate (compact, COMPACT_SWITCH_NAME);
  EmberCursor cursor = ember_protobuf_open (compact);
  EmberSlice name;

  g_array_set_size (self->names, 0);
  while (ember_protobuf_next_bytes (&cursor, COMPACT_NAME, &name))
    g_array_append_vals (self->names, &(EmberStringId){ add_string (self, name) }, 1);
  self->kernel->counts.n_malformed += cursor.overrun;

  while (switches.has_next || wakings.has_next)
    if (switches.has_next && (!wakings.has_next || switches.next_ns <= wakings.next_ns))
      add_compact_switch (self, &switches, &names);
    else
      add_compact_waking (self, &wakings);
}

gboolean
ember_perfetto_ftrace_add_bundle (EmberPerfettoFtrace *self, EmberSlice bytes)
{
  EmberProtobufMessage bundle;
  gboolean is_whole = ember_protobuf_index (&bundle, bytes);
  guint64 cpu = ember_protobuf_integer (&bundle, BUNDLE_CPU);
  guint32 clock_kind = ember_protobuf_integer (&bundle, BUNDLE_CLOCK);
  EmberPerfettoClock *clock = ember_perfetto_clocks_ensure_ftrace (self->clocks, clock_kind);
  EmberCursor cursor = ember_protobuf_open (bytes);
  EmberProtobufField field;

  if (!is_whole || cpu >= MAX_CPUS)
    return FALSE;

  if (clock_kind != 0 && ember_protobuf_has (&bundle, BUNDLE_BOOT_TIME))
    ember_perfetto_clocks_link_to_boot (self->clocks, clock, ember_protobuf_integer (&bundle, BUNDLE_TIME),
                                        ember_protobuf_integer (&bundle, BUNDLE_BOOT_TIME));
  if (cpu >= self->running->len)
    g_array_set_size (self->running, cpu + 1);
  self->on_cpu = &g_array_index (self->running, guint32, cpu);
  self->clock = ember_perfetto_clock_has_chain (clock) ? clock : NULL;
  self->kernel->counts.has_lost_events |= ember_protobuf_integer (&bundle, BUNDLE_HAS_LOST) != 0;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == BUNDLE_EVENT)
      add_event (self, field.bytes);
    else if (field.number == BUNDLE_COMPACT)
      add_compact (self, field.bytes);

  return TRUE;
}

void
ember_perfetto_ftrace_add_process_tree (EmberPerfettoFtrace *self, EmberSlice tree)
{
  EmberCursor cursor = ember_protobuf_open (tree);
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == TREE_PROCESS)
      {
        EmberCursor words = ember_protobuf_open (field.bytes);
        EmberSlice program = { "", 0 };

        ember_protobuf_next_bytes (&words, PROCESS_COMMAND, &program);
        ember_tasks_name_process (self->tasks, (gint32) ember_protobuf_get_integer (field.bytes, PROCESS_PID),
                                  add_string (self, program), EMBER_TOLD_BY_PROCESS_TREE);
      }
    else if (field.number == TREE_THREAD)
      {
        EmberTask *task = ensure_task (self, ember_protobuf_get_integer (field.bytes, THREAD_TID));

        ember_task_set_pid (task, (gint32) ember_protobuf_get_integer (field.bytes, THREAD_PID),
                            EMBER_TOLD_BY_PROCESS_TREE);
        ember_task_set_name (task, add_string (self, ember_protobuf_get_bytes (field.bytes, THREAD_NAME)),
                             EMBER_TOLD_BY_PROCESS_TREE, 0);
      }
}

void
ember_perfetto_ftrace_report (const EmberPerfettoFtrace *self)
{
  if (self->has_wakeups && !self->has_flags)
    ember_builder_add_fact (self->tasks->builder, "interrupt_wakeups", _ ("Wakeups by interrupts"), "%s",
                            _ ("Not told apart: each counts for the thread that was interrupted"));
}
