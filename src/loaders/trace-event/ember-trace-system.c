/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-system.h"

#include "ember-task-calls.h"

void
ember_trace_parse_system_events (EmberTrace *self, EmberJson *json)
{
  EmberJsonType type = ember_json_peek (json);
  EmberSlice text;

  /* On Windows it is an object with the events of ETW. */
  if (!ember_json_read_string (json, &text))
    {
      self->counts.unread[EMBER_UNREAD_SYSTEM] += type == EMBER_JSON_OBJECT || type == EMBER_JSON_ARRAY;
      return;
    }

  if (self->system.kernel == NULL)
    self->system.kernel = ember_kernel_new (self->builder);

  while (text.length > 0)
    self->counts.unread[EMBER_UNREAD_SYSTEM] +=
        !ember_ftrace_text_add_line (&self->system, ember_slice_take_field (&text, '\n'));
}

void
ember_trace_replay_system_events (EmberTrace *self)
{
  if (self->system.kernel != NULL)
    ember_kernel_end_input (self->system.kernel, G_MININT64, self->system.clock_offset_ns);
}

static gboolean
parse_id (const char *text, guint64 *id)
{
  return ember_slice_to_unsigned ((EmberSlice){ text, strlen (text) }, 10, id) && *id > 0
         && *id <= G_MAXINT32;
}

gboolean
ember_trace_join_system_thread (EmberTrace *self, EmberThreadCalls *thread)
{
  EmberKernel *kernel = self->system.kernel;
  EmberTask *task;
  guint64 pid, tid;

  if (kernel == NULL || !parse_id (thread->id, &tid) || !parse_id (thread->process_id, &pid))
    return FALSE;

  /* In a sandbox, the same number can be another thread. */
  task = ember_tasks_find (kernel->tasks, tid);
  if (task == NULL || (task->pid != EMBER_NO_PID && task->pid != (gint64) pid))
    return FALSE;

  ember_task_set_pid (task, pid, EMBER_TOLD_BY_DESCRIPTOR);
  ember_task_set_name (task, ember_builder_add_string (self->builder, thread->name, -1),
                       EMBER_TOLD_BY_DESCRIPTOR, 0);
  ember_tasks_name_process (kernel->tasks, pid,
                            ember_builder_add_string (self->builder, thread->process_name, -1),
                            EMBER_TOLD_BY_DESCRIPTOR);
  if (!ember_trace_log_is_empty (thread->log))
    ember_tasks_move_marks (kernel->tasks, task, thread->log, self->strings);

  thread->thread = task->thread;
  thread->is_scheduled = kernel->has_switches;
  return TRUE;
}
