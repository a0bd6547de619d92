/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-ftrace.h"

#include <glib/gi18n.h>

enum
{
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
  gboolean tells_interrupts;
  GArray *names; /* EmberStringId, of the compact switches at hand */
};

EmberPerfettoFtrace *
ember_perfetto_ftrace_new (EmberKernel *kernel, EmberPerfettoClocks *clocks)
{
  EmberPerfettoFtrace *self = g_new0 (EmberPerfettoFtrace, 1);

  self->kernel = kernel;
  self->tasks = kernel->tasks;
  self->clocks = clocks;
  self->running = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->names = g_array_new (FALSE, TRUE, sizeof (EmberStringId));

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

static inline EmberSlice
get_text (const EmberFtraceEvent *event)
{
  return (EmberSlice){ event->text, event->text_length };
}

static void
add_name (EmberPerfettoFtrace *self, const EmberFtraceEvent *event)
{
  g_array_set_size (self->names, event->number + 1);
  g_array_index (self->names, EmberStringId, event->number) = add_string (self, get_text (event));
}

/* Returns the index of the task that comes to the CPU. */
static inline guint32
add_switch (EmberPerfettoFtrace *self, const EmberFtraceEvent *event, gint64 time_ns,
            const EmberTask *previous, EmberStringId name)
{
  EmberTask *next = ensure_task (self, event->other);

  ember_task_set_name (next, name, EMBER_TOLD_BY_SWITCH, time_ns);
  ember_kernel_add_switch (self->kernel, time_ns, event->switch_kind, previous, next);
  return next->index;
}

static inline void
add_wakeup (EmberPerfettoFtrace *self, const EmberFtraceEvent *event, gint64 time_ns, const EmberTask *waker)
{
  self->has_wakeups = TRUE;
  ember_kernel_add_wakeup (self->kernel, time_ns, waker, event->is_in_interrupt,
                           ensure_task (self, event->other));
}

static inline void
add_event (EmberPerfettoFtrace *self, EmberPerfettoSequence *sequence, const EmberFtraceEvent *event,
           gint64 time_ns, guint32 *on_cpu)
{
  EmberKernel *kernel = self->kernel;

  kernel->counts.n_events++;
  switch (ember_perfetto_is_time (time_ns) ? event->kind : EMBER_FTRACE_MALFORMED)
    {
    case EMBER_FTRACE_BEGIN:
      ember_kernel_add_begin (kernel, time_ns, ensure_task (self, event->number), event->other,
                              get_text (event));
      break;
    case EMBER_FTRACE_END:
      ember_kernel_add_end (kernel, time_ns, ensure_task (self, event->number));
      break;
    case EMBER_FTRACE_PRINT:
      ember_kernel_add_mark (kernel, time_ns, ensure_task (self, event->number), get_text (event));
      break;
    case EMBER_FTRACE_SWITCH:
      *on_cpu = add_switch (self, event, time_ns, ensure_task (self, event->number),
                            add_string (self, get_text (event)));
      break;
    case EMBER_FTRACE_COMPACT_SWITCH:
      *on_cpu = add_switch (
          self, event, time_ns, ember_tasks_get (self->tasks, *on_cpu),
          event->number < self->names->len ? g_array_index (self->names, EmberStringId, event->number) : 0);
      break;
    case EMBER_FTRACE_WAKEUP:
      add_wakeup (self, event, time_ns, ensure_task (self, event->number));
      break;
    case EMBER_FTRACE_COMPACT_WAKEUP:
      add_wakeup (self, event, time_ns, ember_tasks_get (self->tasks, *on_cpu));
      break;
    case EMBER_FTRACE_REASON:
    case EMBER_FTRACE_IO_REASON:
      ember_kernel_add_reason (kernel, time_ns, ensure_task (self, event->number),
                               event->kind == EMBER_FTRACE_IO_REASON,
                               ember_perfetto_sequence_get_string (sequence, EMBER_INTERNED_KERNEL_SYMBOL,
                                                                   event->other, self->tasks->builder));
      break;
    case EMBER_FTRACE_FREQUENCY:
      ember_kernel_add_frequency (kernel, time_ns, event->number, event->other);
      break;
    case EMBER_FTRACE_UNREAD:
      kernel->counts.n_unread++;
      break;
    default:
      kernel->counts.n_malformed++;
      break;
    }
}

gboolean
ember_perfetto_ftrace_add_bundle (EmberPerfettoFtrace *self, EmberPerfettoSequence *sequence,
                                  const EmberPerfettoBundles *bundles, guint index)
{
  const EmberFtraceBundle *bundle = &g_array_index (bundles->bundles, EmberFtraceBundle, index);
  const EmberFtraceEvent *events = bundles->events.data;
  EmberPerfettoClock *clock;
  gboolean converts;

  if (bundle->is_malformed)
    return FALSE;

  clock = ember_perfetto_clocks_ensure_ftrace (self->clocks, bundle->clock_kind);
  if (bundle->clock_kind != 0 && bundle->has_boot_time)
    ember_perfetto_clocks_link_to_boot (self->clocks, clock, bundle->time, bundle->boot_time);
  converts = ember_perfetto_clock_has_chain (clock);
  if (bundle->cpu >= self->running->len)
    g_array_set_size (self->running, bundle->cpu + 1);
  self->kernel->counts.has_lost_events |= bundle->has_lost_events;
  self->tells_interrupts |= bundle->tells_interrupts;

  for (gsize i = bundle->first_event; i < bundle->first_event + bundle->n_events; i++)
    if (events[i].kind == EMBER_FTRACE_NAME)
      add_name (self, &events[i]);
    else
      add_event (self, sequence, &events[i],
                 converts ? ember_perfetto_clock_convert (clock, events[i].time) : (gint64) events[i].time,
                 &g_array_index (self->running, guint32, bundle->cpu));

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
  if (self->has_wakeups && !self->tells_interrupts)
    ember_builder_add_fact (self->tasks->builder, "interrupt_wakeups", _ ("Wakeups by interrupts"), "%s",
                            _ ("Not told apart: each counts for the thread that was interrupted"));
}
