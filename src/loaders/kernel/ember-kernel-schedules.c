/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-kernel-schedules.h"

typedef struct
{
  guint32 thread; /* the builder's, or EMBER_NONE */
  EmberState state;
  gsize n_changes;
  EmberBuffer changes; /* EmberStateChange */
} Schedule;

struct _EmberKernelSchedules
{
  EmberSwitchCounts switches;
  guint n_tasks;
  Schedule by_task[];
};

/* Each event changes a task's state at most once for each time that it names the task, so the room is known
 * beforehand. Growing the buffers would take as long as filling them. */
static gboolean
make_room (EmberKernelSchedules *self, const EmberKernelLog *log, EmberJob *job)
{
  g_autofree gsize *counts = g_new0 (gsize, self->n_tasks);
  const EmberKernelEvent *events = log->events.data;

  if (!ember_job_reserve (job, 2 * log->n_events * sizeof (EmberStateChange)))
    return FALSE;

  for (gsize i = 0; i < log->n_events; i++)
    if (G_LIKELY (!ember_kernel_is_reason (events[i].kind)))
      {
        counts[events[i].task] += ember_kernel_is_switch (events[i].kind);
        counts[events[i].value]++;
      }

  for (guint i = 0; i < self->n_tasks; i++)
    ember_buffer_grow (&self->by_task[i].changes,
                       (self->by_task[i].thread != EMBER_NONE ? MAX (counts[i], 1) : 1)
                           * sizeof (EmberStateChange));

  return TRUE;
}

/* A change that is not kept is overwritten by the next, which costs less than a branch. */
static inline void
change_state (Schedule *schedule, gint64 time_ns, EmberState state, guint32 waker)
{
  ((EmberStateChange *) schedule->changes.data)[schedule->n_changes] =
      (EmberStateChange){ time_ns, state, waker };
  schedule->n_changes += (schedule->state != state) & (schedule->thread != EMBER_NONE);
  schedule->state = state;
}

static inline void
add_event (EmberKernelSchedules *self, EmberKernelEvent event, gint64 time_ns)
{
  Schedule *on_cpu = &self->by_task[event.task];

  if (ember_kernel_is_switch (event.kind))
    {
      self->switches.n_all++;
      self->switches.n_unpaired += (on_cpu->state != EMBER_STATE_RUNNING) & (on_cpu->thread != EMBER_NONE);

      /* It ran, even if the switch in is missing. So this begins a new wait. */
      on_cpu->state = EMBER_STATE_RUNNING;
      change_state (on_cpu, time_ns,
                    event.kind == EMBER_KERNEL_PREEMPT ? EMBER_STATE_WAIT_CPU : EMBER_STATE_BLOCKED,
                    EMBER_NONE);
      change_state (&self->by_task[event.value], time_ns, EMBER_STATE_RUNNING, EMBER_NONE);
    }
  else if (!ember_kernel_is_reason (event.kind) && self->by_task[event.value].state == EMBER_STATE_BLOCKED)
    {
      /* Else it was woken before it had left the CPU, or the wakeup is recorded twice, as most are. */
      guint32 waker = event.task != event.value ? on_cpu->thread : EMBER_NONE;

      change_state (&self->by_task[event.value], time_ns, EMBER_STATE_WAIT_CPU,
                    event.kind == EMBER_KERNEL_INTERRUPT_WAKEUP ? EMBER_WAKER_INTERRUPT : waker);
    }
}

EmberKernelSchedules *
ember_kernel_schedules_new (const EmberTasks *tasks, const EmberKernelLog *log, EmberKernelReplay *replay)
{
  EmberKernelSchedules *self = g_malloc0 (sizeof *self + tasks->all->len * sizeof (Schedule));
  gsize count;

  self->n_tasks = tasks->all->len;
  g_assert (self->n_tasks > 0); /* the idle task is always there */
  for (guint i = 0; i < self->n_tasks; i++)
    self->by_task[i] = (Schedule){ ember_tasks_get (tasks, i)->thread, EMBER_STATE_RUNNING };

  if (make_room (self, log, ember_builder_get_job (tasks->builder)))
    while ((count = ember_kernel_replay_read (replay)) > 0)
      for (gsize i = 0; i < count; i++)
        add_event (self, *replay->batch[i].event, replay->batch[i].time_ns);

  return self;
}

EmberSwitchCounts
ember_kernel_schedules_finish (EmberKernelSchedules *self, EmberBuilder *builder)
{
  EmberSwitchCounts switches = self->switches;

  for (Schedule *schedule = self->by_task; schedule < self->by_task + self->n_tasks; schedule++)
    {
      if (schedule->n_changes > 0)
        ember_builder_take_schedule (builder, schedule->thread, &schedule->changes, schedule->n_changes);
      ember_buffer_clear (&schedule->changes);
    }

  g_free (self);
  return switches;
}
