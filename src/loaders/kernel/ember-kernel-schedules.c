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
  guint n_tasks;
  Schedule by_task[];
};

/* Each event changes a task's state at most once for each time that it names the task, so the room is known
 * beforehand. Growing the buffers would take as long as filling them. */
static gboolean
make_room (EmberKernelSchedules *self, const EmberKernelLog *log, EmberJob *job)
{
  g_autofree gsize *counts = g_new0 (gsize, self->n_tasks);
  const EmberKernelEvent *events = ember_kernel_log_get_events (log);

  if (!ember_job_reserve (job, 2 * log->n_events * sizeof (EmberStateChange)))
    return FALSE;

  for (gsize i = 0; i < log->n_events; i++)
    {
      counts[events[i].task] +=
          events[i].kind == EMBER_KERNEL_BLOCK || events[i].kind == EMBER_KERNEL_PREEMPT;
      counts[events[i].value]++;
    }

  for (guint i = 0; i < self->n_tasks; i++)
    if (self->by_task[i].thread != EMBER_NONE)
      ember_buffer_ensure (&self->by_task[i].changes, counts[i] * sizeof (EmberStateChange));

  return TRUE;
}

static inline void
change_state (Schedule *schedule, gint64 time_ns, EmberState state, guint32 waker)
{
  if (schedule->state == state || schedule->thread == EMBER_NONE)
    return;

  schedule->state = state;
  ((EmberStateChange *) schedule->changes.data)[schedule->n_changes++] =
      (EmberStateChange){ time_ns, state, waker };
}

static inline void
add_event (EmberKernelSchedules *self, const EmberKernelEvent *event, gint64 time_ns)
{
  Schedule *on_cpu = &self->by_task[event->task];
  Schedule *other = &self->by_task[event->value];

  if (event->kind == EMBER_KERNEL_BLOCK || event->kind == EMBER_KERNEL_PREEMPT)
    {
      change_state (on_cpu, time_ns,
                    event->kind == EMBER_KERNEL_BLOCK ? EMBER_STATE_BLOCKED : EMBER_STATE_WAIT_CPU,
                    EMBER_NONE);
      change_state (other, time_ns, EMBER_STATE_RUNNING, EMBER_NONE);
    }
  else if (other->state == EMBER_STATE_BLOCKED)
    {
      /* Else it was woken before it had left the CPU, or the wakeup is recorded twice, as most are. */
      guint32 waker = on_cpu != other ? on_cpu->thread : EMBER_NONE;

      change_state (other, time_ns, EMBER_STATE_WAIT_CPU,
                    event->kind == EMBER_KERNEL_INTERRUPT_WAKEUP ? EMBER_WAKER_INTERRUPT : waker);
    }
}

EmberKernelSchedules *
ember_kernel_schedules_new (const EmberTasks *tasks, EmberKernelLog *log, EmberKernelReplay *replay)
{
  EmberKernelSchedules *self = g_malloc0 (sizeof *self + tasks->all->len * sizeof (Schedule));
  const EmberKernelEvent *event;
  gint64 time_ns;

  self->n_tasks = tasks->all->len;
  for (guint i = 0; i < self->n_tasks; i++)
    self->by_task[i] = (Schedule){ ember_tasks_get (tasks, i)->thread, EMBER_STATE_RUNNING };

  if (make_room (self, log, replay->job))
    while ((event = ember_kernel_log_replay (log, replay, &time_ns)) != NULL)
      add_event (self, event, time_ns);

  return self;
}

void
ember_kernel_schedules_finish (EmberKernelSchedules *self, EmberBuilder *builder)
{
  for (Schedule *schedule = self->by_task; schedule < self->by_task + self->n_tasks; schedule++)
    {
      if (schedule->n_changes > 0)
        ember_builder_take_schedule (builder, schedule->thread, &schedule->changes, schedule->n_changes);
      ember_buffer_clear (&schedule->changes);
    }

  g_free (self);
}
