/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-task-states.h"

#include <glib/gi18n.h>

#include "ember-sample-writer.h"
#include "ember-skipped.h"

#define NOT_WOKEN G_MAXINT64

typedef enum
{
  ACTIVITY_UNKNOWN, /* before a task's first switch, and after its exit; that time is left out */
  ACTIVITY_RUNNING,
  ACTIVITY_READY,
  ACTIVITY_SLEEPING,
  ACTIVITY_BLOCKED,
  ACTIVITY_IO,
  N_ACTIVITIES
} Activity;

/* The names become frames, which scripts see, so they are not translated. */
static const struct
{
  EmberState state;
  const char *name;
} activities[N_ACTIVITIES] = {
  [ACTIVITY_RUNNING] = { EMBER_STATE_RUNNING },
  [ACTIVITY_READY] = { EMBER_STATE_WAIT_CPU, "(waiting for a CPU)" },
  [ACTIVITY_SLEEPING] = { EMBER_STATE_BLOCKED, "(sleeping)" },
  [ACTIVITY_BLOCKED] = { EMBER_STATE_BLOCKED, "(uninterruptible)" },
  [ACTIVITY_IO] = { EMBER_STATE_BLOCKED, "(waiting for I/O)" },
};

/* The kernel tells the reason for a wait just after the wakeup, so a wait is written at the next switch. */
typedef struct
{
  Activity activity;
  gint64 since_ns;
  gint64 woken_ns;
  EmberStringId function;

  /* These are made with its first span. */
  EmberSpanWriter *wall;
  EmberSpanWriter *cpu;
  EmberStackId root;
} Thread;

typedef struct
{
  EmberTasks *tasks;
  EmberBuilder *builder;
  Thread *threads; /* by task */
  EmberFrameId wait_frames[N_ACTIVITIES];
  gboolean has_spans;
  guint64 n_changes;
  guint64 n_gaps; /* a task comes to a CPU while it runs, or leaves one while it does not */
} States;

/* Threads of one name are one function within a process, and namesakes in several. */
static EmberFrameId
add_thread_frame (States *self, const EmberTask *task)
{
  const char *name = ember_tasks_get_name (self->tasks, task);
  const char *process = ember_tasks_get_process (self->tasks, task->pid).process_name;
  g_autofree char *numbered = g_strdup_printf ("thread %" G_GINT64_FORMAT, task->tid);
  EmberFrame frame = { .name =
                           ember_builder_add_string (self->builder, *name != '\0' ? name : numbered, -1) };

  if (process != NULL)
    frame.module = ember_builder_add_string (self->builder, process, -1);
  return ember_builder_add_frame (self->builder, &frame);
}

static void
add_writers (States *self, Thread *thread)
{
  EmberBuilder *builder = self->builder;
  const EmberTask *task = ember_tasks_get (self->tasks, thread - self->threads);

  thread->wall = ember_span_writer_new (
      builder, task->thread,
      ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES));
  thread->cpu = ember_span_writer_new (
      builder, task->thread,
      ember_builder_add_metric (builder, "cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_ON_CPU));
  thread->root = ember_builder_add_stack (builder, EMBER_STACK_EMPTY, add_thread_frame (self, task));
  self->has_spans = TRUE;
}

static EmberFrameId
ensure_wait_frame (States *self, Activity activity)
{
  if (self->wait_frames[activity] == EMBER_FRAME_NONE)
    self->wait_frames[activity] = ember_builder_add_frame (
        self->builder, &(EmberFrame){ ember_builder_add_string (self->builder, activities[activity].name, -1),
                                      .category = EMBER_CATEGORY_NOT_CODE });

  return self->wait_frames[activity];
}

static void
write_span (States *self, Thread *thread, Activity activity, gint64 start_ns, gint64 end_ns)
{
  EmberStackId stack;

  if (activity == ACTIVITY_UNKNOWN || start_ns >= end_ns)
    return;

  if (thread->wall == NULL)
    add_writers (self, thread);

  /* The kind of wait stands on top of the function, where the kernel's own switch would. */
  stack = thread->root;
  if (thread->function != 0 && activities[activity].state == EMBER_STATE_BLOCKED)
    stack = ember_builder_add_stack (
        self->builder, stack,
        ember_builder_add_frame (self->builder,
                                 &(EmberFrame){ thread->function, .category = EMBER_CATEGORY_KERNEL }));
  if (activity != ACTIVITY_RUNNING)
    stack = ember_builder_add_stack (self->builder, stack, ensure_wait_frame (self, activity));

  ember_span_writer_add (thread->wall, start_ns, end_ns, stack, activities[activity].state);
  if (activity == ACTIVITY_RUNNING)
    ember_span_writer_add (thread->cpu, start_ns, end_ns, stack, EMBER_STATE_RUNNING);
}

static void
write_until (States *self, Thread *thread, gint64 time_ns)
{
  write_span (self, thread, thread->activity, thread->since_ns, MIN (thread->woken_ns, time_ns));
  write_span (self, thread, ACTIVITY_READY, thread->woken_ns, time_ns);
}

/* Where a switch is missing, nothing is known of the time since the one before. */
static void
switch_task (States *self, guint32 task, gint64 time_ns, Activity next)
{
  Thread *thread = &self->threads[task];

  if (task == 0)
    return;

  self->n_changes++;
  if ((thread->activity == ACTIVITY_RUNNING) != (next == ACTIVITY_RUNNING))
    write_until (self, thread, time_ns);
  else
    self->n_gaps += thread->activity != ACTIVITY_UNKNOWN;

  thread->activity = next;
  thread->since_ns = time_ns;
  thread->woken_ns = NOT_WOKEN;
  thread->function = 0;
}

static void
wake (Thread *thread, gint64 time_ns)
{
  if (thread->activity != ACTIVITY_RUNNING && thread->activity != ACTIVITY_READY)
    thread->woken_ns = MIN (thread->woken_ns, time_ns);
}

static void
give_reason (Thread *thread, const EmberKernelEvent *event)
{
  if (thread->activity != ACTIVITY_BLOCKED)
    return;

  thread->function = event->value;
  if (event->kind == EMBER_KERNEL_IO_REASON)
    thread->activity = ACTIVITY_IO;
}

static void
add_event (States *self, const EmberKernelEvent *event, gint64 time_ns)
{
  static const Activity after_switch[] = {
    [EMBER_KERNEL_PREEMPT] = ACTIVITY_READY,
    [EMBER_KERNEL_SLEEP] = ACTIVITY_SLEEPING,
    [EMBER_KERNEL_BLOCK] = ACTIVITY_BLOCKED,
    [EMBER_KERNEL_EXIT] = ACTIVITY_UNKNOWN,
  };

  if (ember_kernel_is_switch (event->kind))
    {
      switch_task (self, event->task, time_ns, after_switch[event->kind]);
      switch_task (self, event->value, time_ns, ACTIVITY_RUNNING);
    }
  else if (ember_kernel_is_reason (event->kind))
    give_reason (&self->threads[event->task], event);
  else
    wake (&self->threads[event->value], time_ns);
}

gboolean
ember_tasks_write_states (EmberTasks *tasks, EmberKernelReplay *replay)
{
  g_autofree Thread *threads = g_new (Thread, tasks->all->len);
  States self = { tasks, tasks->builder, threads };
  gint64 last_ns = 0;
  gsize count;

  for (guint i = 0; i < tasks->all->len; i++)
    threads[i] = (Thread){ ACTIVITY_UNKNOWN, .woken_ns = NOT_WOKEN };

  while ((count = ember_kernel_replay_read (replay)) > 0)
    for (gsize i = 0; i < count; i++)
      {
        last_ns = replay->batch[i].time_ns;
        add_event (&self, replay->batch[i].event, last_ns);
      }

  /* In a trace of some tasks only, the others that they met would run, or wait for a CPU, to its end. */
  for (guint i = 1; i < tasks->all->len; i++)
    if (self.n_gaps == 0
        || (activities[threads[i].activity].state == EMBER_STATE_BLOCKED && threads[i].woken_ns == NOT_WOKEN))
      write_until (&self, &threads[i], last_ns);

  ember_skipped_report (self.builder, "broken_states", _ ("States left out because a switch is missing"),
                        self.n_gaps, self.n_changes, _ ("Record all tasks, and with a larger buffer."));
  return self.has_spans;
}
