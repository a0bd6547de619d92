/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-task-calls.h"

#include <glib/gi18n.h>

#include "ember-skipped.h"
#include "ember-trace-flows.h"
#include "ember-trace-threads.h"

void
ember_tasks_move_marks (EmberTasks *self, EmberTask *task, EmberTraceLog *log, EmberStrings *names)
{
  g_auto (EmberTraceCalls) calls = { 0 };

  if (ember_trace_log_is_empty (&task->marks))
    return;

  task->marks.drops_stray_ends = TRUE;
  ember_trace_calls_init (&calls, &task->marks, self->builder);
  ember_trace_log_clear (&task->marks);
  self->n_stray_marks += calls.n_unmatched;

  for (gsize i = 0; i < calls.n_calls; i++)
    {
      const EmberTraceCall *call = (const EmberTraceCall *) calls.calls.data + i;
      const char *name = ember_builder_get_string (self->builder, call->name);

      ember_trace_log_add (
          log, &(EmberTraceEvent){
                   .time_ns = call->start_ns,
                   .duration_ns = call->is_unfinished ? -1 : call->end_ns - call->start_ns,
                   .cpu_ns = -1,
                   .name = names != NULL ? ember_strings_add (names, name, strlen (name)) : call->name,
                   .phase = EMBER_TRACE_COMPLETE,
               });
    }
}

static EmberThreadCalls
describe_thread (EmberTasks *self, EmberTask *task, gboolean has_switches)
{
  EmberOwner process = ember_tasks_get_process (self, task->pid);
  EmberTraceLog *log = ember_trace_log_is_empty (&task->events) ? &task->marks : &task->events;

  if (log == &task->events)
    ember_tasks_move_marks (self, task, log, NULL);
  log->drops_stray_ends = TRUE;
  log->is_one_stack = TRUE;
  log->has_kernel_times = log == &task->marks;

  return (EmberThreadCalls){
    .thread = task->thread,
    .id = ember_tasks_get_id (self, task->tid),
    .name = ember_tasks_get_name (self, task),
    .process_id = process.process_id,
    .process_name = process.process_name,
    .log = log,
    .flow_points = task->flow_points,
    .is_scheduled = has_switches && !task->is_sandboxed,
  };
}

static EmberFrameId
resolve_name_cb (guint64 name, gpointer builder)
{
  return ember_builder_add_frame (builder, &(EmberFrame){ .name = name });
}

static void
write_flows (EmberTasks *self)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (EmberTraceFlowPoint));

  for (guint32 i = 0; i < self->all->len; i++)
    {
      EmberTask *task = ember_tasks_get (self, i);

      ember_trace_take_flow_points (points, g_steal_pointer (&task->flow_points), task->thread);
    }

  ember_trace_write_flows (points, NULL, self->builder);
}

EmberTraceCallsSummary
ember_tasks_write_calls (EmberTasks *self, gboolean has_switches)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (EmberThreadCalls));
  EmberTraceCallsSummary summary;
  guint64 n_stray;

  for (guint32 i = 1; i < self->all->len; i++)
    {
      EmberTask *task = ember_tasks_get (self, i);

      if (!ember_trace_log_is_empty (&task->marks) || !ember_trace_log_is_empty (&task->events))
        {
          EmberThreadCalls thread = describe_thread (self, task, has_switches);

          g_array_append_val (threads, thread);
        }
    }

  summary = ember_trace_write_threads (threads, self->builder, resolve_name_cb, self->builder);
  write_flows (self);

  /* Each recording begins within some calls, so these are no cause for a warning. */
  n_stray = summary.n_unmatched + self->n_stray_marks;
  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, n_stray);
  ember_skipped_note (self->builder, "stray_ends", _ ("Ends of calls that never began"), n_stray,
                      summary.n_calls + n_stray);
  return summary;
}
