/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-kernel.h"

#include <glib/gi18n.h>

#include "ember-atrace.h"
#include "ember-memory.h"
#include "ember-parallel.h"
#include "ember-skipped.h"
#include "ember-task-calls.h"
#include "ember-words.h"

#define MAX_CPUS 65536
#define POLL_EVERY_EVENTS 65536

EmberKernel *
ember_kernel_new (EmberBuilder *builder)
{
  EmberKernel *self = g_new0 (EmberKernel, 1);

  self->tasks = ember_tasks_new (builder);
  self->pairs = ember_marker_pairs_new (builder);
  self->job = ember_builder_get_job (builder);
  self->marks = ember_strings_new ();
  self->last_ns = -EMBER_MAX_MAGNITUDE;

  return self;
}

void
ember_kernel_free (EmberKernel *self)
{
  g_clear_pointer (&self->marks, ember_strings_free);
  ember_kernel_log_clear (&self->calls);
  ember_kernel_log_clear (&self->log);
  ember_marker_pairs_free (self->pairs);
  ember_tasks_free (self->tasks);
  g_free (self);
}

void
ember_kernel_add_frequency (EmberKernel *self, gint64 time_ns, guint32 cpu, guint32 khz)
{
  if (cpu < MAX_CPUS)
    ember_kernel_log_add (&self->log, self->job, time_ns, EMBER_KERNEL_FREQUENCY, cpu, khz);
  else
    self->counts.n_malformed++;
}

void
ember_kernel_add_mark (EmberKernel *self, gint64 time_ns, EmberTask *task, EmberSlice text)
{
  EmberAtraceMark mark;

  if (!ember_atrace_parse (&mark, text))
    self->counts.n_unread++;
  else if (mark.kind == 'E')
    ember_kernel_log_add (&self->calls, self->job, time_ns, EMBER_KERNEL_END, task->index, 0);
  else if (mark.kind == 'B')
    {
      ember_task_set_pid (task, mark.pid, EMBER_TOLD_BY_EVENT);
      ember_kernel_log_add (
          &self->calls, self->job, time_ns, EMBER_KERNEL_BEGIN, task->index,
          ember_builder_add_string (self->tasks->builder, mark.name.text, mark.name.length));
    }
  else
    ember_kernel_log_add (&self->log, self->job, time_ns, EMBER_KERNEL_MARK, task->index,
                          ember_strings_add (self->marks, text.text, text.length));
}

void
ember_kernel_add_marker (EmberKernel *self, guint32 track, const EmberMarker *marker)
{
  self->has_events = TRUE;
  self->last_ns = MAX (self->last_ns, marker->end_ns);
  ember_builder_add_marker (self->tasks->builder, track, marker);
}

static inline void
change_state (EmberKernel *self, EmberTask *task, gint64 time_ns, EmberState state, guint32 waker)
{
  if (task->state == state || task->thread == EMBER_NONE)
    return;

  task->state = state;
  ember_builder_add_state_change (self->tasks->builder, task->thread,
                                  &(EmberStateChange){ time_ns, state, waker });
}

/* A thread can be woken before it has left the CPU, and most wakeups are recorded twice. */
static inline void
wake (EmberKernel *self, EmberTask *task, gint64 time_ns, guint32 waker)
{
  if (task->state == EMBER_STATE_BLOCKED)
    change_state (self, task, time_ns, EMBER_STATE_WAIT_CPU, waker);
}

static inline void
add_call_event (EmberTasks *tasks, guint32 index, gint64 time_ns, EmberTracePhase phase, EmberStringId name)
{
  if (index != 0)
    ember_trace_log_add (
        &ember_tasks_get (tasks, index)->marks,
        &(EmberTraceEvent){ .time_ns = time_ns, .cpu_ns = -1, .name = name, .phase = phase });
}

static inline void
replay_event (EmberKernel *self, EmberAtrace *atrace, const EmberKernelEvent *event, gint64 time_ns)
{
  EmberTasks *tasks = self->tasks;

  switch ((EmberKernelEventKind) event->kind)
    {
    case EMBER_KERNEL_BEGIN:
    case EMBER_KERNEL_END:
      add_call_event (tasks, event->task, time_ns,
                      event->kind == EMBER_KERNEL_BEGIN ? EMBER_TRACE_BEGIN : EMBER_TRACE_END, event->value);
      break;

    case EMBER_KERNEL_BLOCK:
    case EMBER_KERNEL_PREEMPT:
      change_state (self, ember_tasks_get (tasks, event->task), time_ns,
                    event->kind == EMBER_KERNEL_BLOCK ? EMBER_STATE_BLOCKED : EMBER_STATE_WAIT_CPU,
                    EMBER_NONE);
      change_state (self, ember_tasks_get (tasks, event->value), time_ns, EMBER_STATE_RUNNING, EMBER_NONE);
      break;

    case EMBER_KERNEL_WAKEUP:
      wake (self, ember_tasks_get (tasks, event->value), time_ns,
            ember_tasks_get (tasks, event->task)->thread);
      break;

    case EMBER_KERNEL_INTERRUPT_WAKEUP:
      wake (self, ember_tasks_get (tasks, event->value), time_ns, EMBER_WAKER_INTERRUPT);
      break;

    case EMBER_KERNEL_MARK:
      ember_atrace_write_mark (atrace, time_ns, ember_tasks_get (tasks, event->task),
                               ember_strings_get_slice (self->marks, event->value));
      break;

    case EMBER_KERNEL_FREQUENCY:
    default:
      ember_atrace_write_frequency (atrace, time_ns, event->task, event->value);
      break;
    }
}

typedef struct
{
  EmberKernel *kernel;
  EmberAtrace *atrace;
  gint64 first_ns;
  gint64 offset_ns;
  guint64 n_stale[2];
} Replay;

/* The log of calls touches only the tasks' marks, and the other log never does. */
static void
replay_log_cb (gsize index, guint worker, gpointer user_data)
{
  Replay *replay = user_data;
  EmberKernel *self = replay->kernel;
  EmberKernelLog *stored = index == 0 ? &self->log : &self->calls;
  EmberKernelLog log = *stored; /* so that the two workers write to no shared line of the cache */
  const EmberKernelEvent *event;
  guint64 n_stale = 0;
  gint64 time_ns;

  *stored = (EmberKernelLog){ 0 };
  for (gsize i = 0; (event = ember_kernel_log_take (&log, &time_ns)) != NULL; i++)
    {
      if (i % POLL_EVERY_EVENTS == 0 && !ember_job_poll (self->job))
        break;

      if (time_ns >= replay->first_ns)
        replay_event (self, replay->atrace, event,
                      CLAMP (time_ns + replay->offset_ns, -EMBER_MAX_MAGNITUDE, EMBER_MAX_MAGNITUDE));
      else
        n_stale++;
    }

  replay->n_stale[index] = n_stale;
  ember_kernel_log_clear (&log);
}

void
ember_kernel_replay (EmberKernel *self, gint64 first_ns, gint64 offset_ns)
{
  g_autoptr (EmberAtrace) atrace = ember_atrace_new (self);
  Replay replay = { self, atrace, first_ns, offset_ns };

  ember_parallel_run (ember_parallel_get_width_for_rows (2, self->calls.n_events), 2, replay_log_cb, &replay);
  self->n_stale = replay.n_stale[0] + replay.n_stale[1];
  g_clear_pointer (&self->marks, ember_strings_free);
  ember_memory_release ();
}

static void
report (const EmberKernel *self)
{
  EmberBuilder *builder = self->tasks->builder;
  const EmberKernelCounts *counts = &self->counts;

  if (counts->n_events > 0)
    ember_builder_add_count (builder, "kernel_events", _ ("Kernel events"), counts->n_events);
  ember_skipped_note (builder, "unread_kernel_events", _ ("Kernel events of other kinds left out"),
                      counts->n_unread, counts->n_events);
  ember_skipped_note (builder, "stale_kernel_events", _ ("Kernel events from before the recording left out"),
                      self->n_stale, counts->n_events);
  ember_skipped_lose (builder, "malformed_kernel_events", _ ("Malformed events left out"),
                      counts->n_malformed, counts->n_events, NULL);

  if (counts->has_lost_events)
    ember_builder_warn (builder, "%s",
                        _ ("The kernel lost events, so some calls and states may be wrong. Record with a "
                           "larger buffer or fewer categories."));
}

gboolean
ember_kernel_finish (EmberKernel *self, gboolean has_metric)
{
  EmberBuilder *builder = self->tasks->builder;
  EmberTraceCallsSummary calls;

  ember_tasks_name_threads (self->tasks);
  calls = ember_tasks_write_calls (self->tasks, self->has_switches);
  self->last_ns = MAX (self->last_ns, calls.last_ns);
  ember_marker_pairs_finish (self->pairs, self->last_ns);
  report (self);
  self->has_calls = calls.n_calls > 0;

  /* A profile needs a metric, even if nothing has a weight in it. */
  if (!self->has_calls && !has_metric)
    ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0);

  return self->has_calls || self->has_events;
}
