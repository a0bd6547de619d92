/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-kernel.h"

#include <glib/gi18n.h>

#include "ember-atrace-mark.h"
#include "ember-atrace.h"
#include "ember-memory.h"
#include "ember-parallel.h"
#include "ember-skipped.h"
#include "ember-task-calls.h"
#include "ember-task-states.h"
#include "ember-words.h"

#define MAX_CPUS 65536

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
  for (guint i = 0; i < EMBER_KERNEL_N_LOGS; i++)
    ember_kernel_log_clear (&self->logs[i]);
  ember_marker_pairs_free (self->pairs);
  ember_tasks_free (self->tasks);
  g_free (self);
}

void
ember_kernel_add_reason (EmberKernel *self, gint64 time_ns, const EmberTask *task, gboolean is_io,
                         EmberStringId function)
{
  ember_kernel_log_add (&self->logs[EMBER_KERNEL_SCHEDULER_LOG], self->job, time_ns,
                        is_io ? EMBER_KERNEL_IO_REASON : EMBER_KERNEL_REASON, task->index, function);
}

void
ember_kernel_add_frequency (EmberKernel *self, gint64 time_ns, guint32 cpu, guint32 khz)
{
  if (cpu < MAX_CPUS)
    ember_kernel_log_add (&self->logs[EMBER_KERNEL_MARK_LOG], self->job, time_ns, EMBER_KERNEL_FREQUENCY, cpu,
                          khz);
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
    ember_kernel_add_end (self, time_ns, task);
  else if (mark.kind == 'B')
    ember_kernel_add_begin (self, time_ns, task, mark.pid, mark.name);
  else
    ember_kernel_log_add (&self->logs[EMBER_KERNEL_MARK_LOG], self->job, time_ns, EMBER_KERNEL_MARK,
                          task->index, ember_strings_add (self->marks, text.text, text.length));
}

void
ember_kernel_add_marker (EmberKernel *self, guint32 track, const EmberMarker *marker)
{
  self->has_events = TRUE;
  self->last_ns = MAX (self->last_ns, marker->end_ns);
  ember_builder_add_marker (self->tasks->builder, track, marker);
}

/* Changes only the tasks' marks. */
static void
replay_calls (const EmberTasks *tasks, EmberKernelReplay *replay)
{
  gsize count;

  while ((count = ember_kernel_replay_read (replay)) > 0)
    for (const EmberReplayedEvent *next = replay->batch; next < replay->batch + count; next++)
      if (next->event->task != 0)
        ember_trace_log_add_bare (&ember_tasks_get (tasks, next->event->task)->marks, next->time_ns,
                                  next->event->kind == EMBER_KERNEL_END, next->event->value);
}

/* Of the three, only this one uses the builder. */
static void
replay_marks (EmberKernel *self, EmberKernelReplay *replay)
{
  g_autoptr (EmberAtrace) atrace = ember_atrace_new (self);
  gsize count;

  while ((count = ember_kernel_replay_read (replay)) > 0)
    for (const EmberReplayedEvent *next = replay->batch; next < replay->batch + count; next++)
      if (next->event->kind == EMBER_KERNEL_MARK)
        ember_atrace_write_mark (atrace, next->time_ns, ember_tasks_get (self->tasks, next->event->task),
                                 ember_strings_get_slice (self->marks, next->event->value));
      else
        ember_atrace_write_frequency (atrace, next->time_ns, next->event->task, next->event->value);
}

typedef struct
{
  EmberKernel *kernel;
  EmberKernelSchedules *schedules;
  guint64 n_stale[EMBER_KERNEL_N_LOGS];
} Replays;

static void
replay_log_cb (gsize index, guint worker, gpointer user_data)
{
  Replays *replays = user_data;
  EmberKernel *self = replays->kernel;
  EmberKernelLog *log = &self->logs[index];
  g_auto (EmberKernelReplay) replay = { 0 };

  ember_kernel_replay_init (&replay, log, self->times, self->job);
  if (index == EMBER_KERNEL_SCHEDULER_LOG)
    replays->schedules = ember_kernel_schedules_new (self->tasks, log, &replay);
  else if (index == EMBER_KERNEL_CALL_LOG)
    replay_calls (self->tasks, &replay);
  else
    replay_marks (self, &replay);
  replays->n_stale[index] = replay.n_stale;

  /* The scheduler's events may be all that there is to show. */
  if (index != EMBER_KERNEL_SCHEDULER_LOG || self->has_begins)
    ember_kernel_log_clear (log);
}

void
ember_kernel_end_input (EmberKernel *self, gint64 first_ns, gint64 offset_ns)
{
  Replays replays = { self };

  self->times = (EmberKernelTimes){ first_ns, offset_ns };
  ember_parallel_run (ember_parallel_get_width_for_rows (EMBER_KERNEL_N_LOGS, self->counts.n_events),
                      EMBER_KERNEL_N_LOGS, replay_log_cb, &replays);
  self->switches = ember_kernel_schedules_finish (replays.schedules, self->tasks->builder);

  for (guint i = 0; i < EMBER_KERNEL_N_LOGS; i++)
    self->n_stale += replays.n_stale[i];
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

  if (self->has_calls)
    ember_skipped_report (
        builder, "unpaired_switches", _ ("Switches that follow a missing one"), self->switches.n_unpaired,
        self->switches.n_all,
        _ ("Some running time before them is shown as waiting. Record all tasks, and with a larger buffer."));
  if (counts->has_lost_events)
    ember_builder_warn (builder, "%s",
                        _ ("The kernel lost events, so some calls and states may be wrong. Record with a "
                           "larger buffer or fewer categories."));

  ember_builder_advise (builder, EMBER_FEATURE_WAKEUPS,
                        _ ("To follow waits, record the ftrace events “sched/sched_switch” and "
                           "“sched/sched_waking”. The atrace category “sched” has both."));
}

static gboolean
write_states (EmberKernel *self)
{
  g_auto (EmberKernelReplay) replay = { 0 };

  ember_kernel_replay_init (&replay, &self->logs[EMBER_KERNEL_SCHEDULER_LOG], self->times, self->job);
  return self->has_switches && ember_tasks_write_states (self->tasks, &replay);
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
  self->has_calls = calls.n_calls > 0;
  report (self);

  if (self->has_calls || has_metric)
    return self->has_calls || self->has_events;
  if (write_states (self))
    return TRUE;

  /* A profile needs a metric, even if nothing has a weight in it. */
  ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0);
  return self->has_events;
}
