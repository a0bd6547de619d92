/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-schedule.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"

/* A record is a header (type, flags, size), a body, and a trailer (pid, tid, time). */
#define HEADER_SIZE 8
#define TRAILER_SIZE 16

enum
{
  RECORD_LOST = 2,
  RECORD_NAME = 3,
  RECORD_SWITCH = 14,
};

enum
{
  SWITCH_OUT = 0x2000,
  SWITCH_PREEMPTED = 0x4000,
};

typedef struct
{
  EmberBuilder *builder;
  const EmberUftraceInfo *info;
  EmberUftraceTasks *tasks;
} Schedule;

static void
add_switch (EmberUftraceTask *task, gint64 time_ns, guint flags)
{
  EmberUftraceSwitch change = { time_ns, EMBER_STATE_RUNNING };

  if ((flags & SWITCH_OUT) != 0)
    change.state = (flags & SWITCH_PREEMPTED) != 0 ? EMBER_STATE_WAIT_CPU : EMBER_STATE_BLOCKED;

  if (task != NULL)
    g_array_append_val (task->switches, change);
}

/* One thread can name another, so the body has a pid and a tid of its own. */
static void
add_name (Schedule *self, gint64 time_ns, const guint8 *body, gsize size)
{
  const gsize ids_size = 8;
  EmberUftraceTask *task;

  if (size <= ids_size)
    return;

  task = ember_uftrace_tasks_find (self->tasks, ember_uftrace_load (self->info, body + 4, 4));
  if (task == NULL || time_ns < task->named_at_ns)
    return;

  g_free (task->name);
  task->name = g_strndup ((const char *) body + ids_size, size - ids_size);
  task->named_at_ns = time_ns;
}

static void
add_record (Schedule *self, const guint8 *record, gsize size)
{
  const guint8 *trailer = record + size - TRAILER_SIZE;
  guint32 tid = ember_uftrace_load (self->info, trailer + 4, 4);
  gint64 time_ns = MIN (ember_uftrace_load (self->info, trailer + 8, 8), EMBER_MAX_MAGNITUDE);

  switch (ember_uftrace_load (self->info, record, 4))
    {
    case RECORD_SWITCH:
      add_switch (ember_uftrace_tasks_find (self->tasks, tid), time_ns,
                  ember_uftrace_load (self->info, record + 4, 2));
      break;

    case RECORD_NAME:
      add_name (self, time_ns, record + HEADER_SIZE, size - HEADER_SIZE - TRAILER_SIZE);
      break;

    case RECORD_LOST:
      ember_builder_warn (self->builder,
                          _ ("The kernel lost some scheduler events, so time off the CPU is inexact."));
      break;

    default:
      break;
    }
}

static void
read_file (Schedule *self, EmberInput *input, const char *name)
{
  g_autoptr (EmberReader) reader = ember_input_peek (input);

  while (ember_reader_fill (reader, HEADER_SIZE) >= HEADER_SIZE)
    {
      gsize size = ember_uftrace_load (self->info, reader->next + 6, 2);
      const guint8 *record = size >= HEADER_SIZE + TRAILER_SIZE ? ember_reader_take (reader, size) : NULL;

      if (record == NULL)
        break;
      add_record (self, record, size);
    }

  if (ember_reader_get_available (reader) > 0)
    {
      ember_builder_warn (
          self->builder,
          _ ("%s is cut short or damaged at byte %lu, so time off the CPU is inexact after that."), name,
          (gulong) ember_reader_get_offset (reader));
      ember_builder_mark_damaged (self->builder);
    }
}

static int
compare_switches (gconstpointer a, gconstpointer b)
{
  const EmberUftraceSwitch *left = a;
  const EmberUftraceSwitch *right = b;

  return EMBER_COMPARE (left->time_ns, right->time_ns);
}

gboolean
ember_uftrace_read_schedule (const EmberUftraceFolder *folder, const EmberUftraceInfo *info,
                             EmberUftraceTasks *tasks)
{
  Schedule schedule = { folder->builder, info, tasks };
  gboolean has_switches = FALSE;

  for (GStrv name = folder->names; *name != NULL; name++)
    if (g_str_has_prefix (*name, "perf-cpu") && g_str_has_suffix (*name, ".dat"))
      {
        g_autoptr (EmberInput) input = ember_uftrace_folder_open_records (folder, *name);

        if (input != NULL)
          read_file (&schedule, input, *name);
      }

  for (guint i = 0; i < tasks->tasks->len; i++)
    {
      EmberUftraceTask *task = g_ptr_array_index (tasks->tasks, i);

      has_switches |= task->switches->len > 0;
      g_array_sort (task->switches, compare_switches);
    }

  return has_switches;
}
