/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Perfetto's traces and ftrace's text have in common: the scheduler's events and the marks of atrace.
 * Add the events in any order, end the input, and finish. Times lie within EMBER_MAX_MAGNITUDE. */

#pragma once

#include "ember-kernel-replay.h"
#include "ember-kernel-schedules.h"
#include "ember-marker-pairs.h"
#include "ember-slice.h"
#include "ember-tasks.h"

/* These have nothing to do with each other, so they are replayed side by side. The longest is first. */
enum
{
  EMBER_KERNEL_SCHEDULER_LOG,
  EMBER_KERNEL_CALL_LOG,
  EMBER_KERNEL_MARK_LOG, /* the other marks, and frequencies */
  EMBER_KERNEL_N_LOGS
};

/* The reader of the format keeps these. */
typedef struct
{
  guint64 n_events;
  guint64 n_unread; /* of other kinds */
  guint64 n_malformed;
  gboolean has_lost_events;
} EmberKernelCounts;

typedef struct
{
  EmberTasks *tasks;
  EmberMarkerPairs *pairs; /* the first number in each key is a letter for its kind; 'S' and 'G' are taken */
  EmberKernelCounts counts;
  gboolean has_switches;
  gboolean has_calls;  /* once it is finished */
  gint64 last_ns;      /* then also: when the last call or marker ends */
  gboolean has_events; /* some marker or counter; set by whoever adds one */

  /*< private >*/
  EmberJob *job;
  EmberKernelLog logs[EMBER_KERNEL_N_LOGS];
  EmberStrings *marks;
  gboolean has_begins;
  EmberSwitchCounts switches;
  EmberKernelTimes times;
  guint64 n_stale;
} EmberKernel;

EmberKernel *ember_kernel_new (EmberBuilder *builder);
void ember_kernel_free (EmberKernel *self);

/* The kind of a switch, from the @state of the task that leaves the CPU. The bit for pre-emption differs by
 * kernel, but is above the low eight. */
static inline EmberKernelEventKind
ember_kernel_classify_switch (guint64 state)
{
  enum
  {
    INTERRUPTIBLE = 0x01,
    UNINTERRUPTIBLE = 0x02,
    DEAD = 0x70,     /* or a zombie, or parked */
    NO_LOAD = 0x400, /* with UNINTERRUPTIBLE: an idle thread of the kernel, before Linux 4.14 */
  };

  if (G_LIKELY ((state & 0xff) <= INTERRUPTIBLE))
    return state & INTERRUPTIBLE ? EMBER_KERNEL_SLEEP : EMBER_KERNEL_PREEMPT;
  if (state & DEAD)
    return EMBER_KERNEL_EXIT;

  return (state & (UNINTERRUPTIBLE | NO_LOAD)) == UNINTERRUPTIBLE ? EMBER_KERNEL_BLOCK : EMBER_KERNEL_SLEEP;
}

static inline void
ember_kernel_add_switch (EmberKernel *self, gint64 time_ns, EmberKernelEventKind kind,
                         const EmberTask *previous, const EmberTask *next)
{
  self->has_switches = TRUE;
  ember_kernel_log_add (&self->logs[EMBER_KERNEL_SCHEDULER_LOG], self->job, time_ns, kind, previous->index,
                        next->index);
}

static inline void
ember_kernel_add_wakeup (EmberKernel *self, gint64 time_ns, const EmberTask *waker, gboolean is_in_interrupt,
                         const EmberTask *woken)
{
  ember_kernel_log_add (&self->logs[EMBER_KERNEL_SCHEDULER_LOG], self->job, time_ns,
                        is_in_interrupt ? EMBER_KERNEL_INTERRUPT_WAKEUP : EMBER_KERNEL_WAKEUP, waker->index,
                        woken->index);
}

/* Android's kernels tell in which @function a task was blocked; 0 if that has no name. */
void ember_kernel_add_reason (EmberKernel *self, gint64 time_ns, const EmberTask *task, gboolean is_io,
                              EmberStringId function);

void ember_kernel_add_frequency (EmberKernel *self, gint64 time_ns, guint32 cpu, guint32 khz);

/* @text is whatever @task wrote to the kernel's trace. */
void ember_kernel_add_mark (EmberKernel *self, gint64 time_ns, EmberTask *task, EmberSlice text);

/* In place of that, for a caller that has parsed the mark. */
static inline void
ember_kernel_add_begin (EmberKernel *self, gint64 time_ns, EmberTask *task, guint32 pid, EmberSlice name)
{
  self->has_begins = TRUE;
  ember_task_set_pid (task, pid, EMBER_TOLD_BY_EVENT);
  ember_kernel_log_add (&self->logs[EMBER_KERNEL_CALL_LOG], self->job, time_ns, EMBER_KERNEL_BEGIN,
                        task->index, ember_builder_add_string (self->tasks->builder, name.text, name.length));
}

static inline void
ember_kernel_add_end (EmberKernel *self, gint64 time_ns, const EmberTask *task)
{
  ember_kernel_log_add (&self->logs[EMBER_KERNEL_CALL_LOG], self->job, time_ns, EMBER_KERNEL_END, task->index,
                        0);
}

/* For a marker whose end is known. Those that stay open end with the last of these, or the last call. */
void ember_kernel_add_marker (EmberKernel *self, guint32 track, const EmberMarker *marker);

/* Once, after the whole file: makes states, markers and counters, and gives each task its marks in order.
 * Events before @first_ns are dropped, and @offset_ns is added to the times of the others. */
void ember_kernel_end_input (EmberKernel *self, gint64 first_ns, gint64 offset_ns);

/* Writes the calls of all tasks, ends the open markers, and tells what was left out. Returns whether there is
 * anything to show. @has_metric says that the caller adds samples or calls of its own; a trace with
 * neither shows the states of its threads. */
gboolean ember_kernel_finish (EmberKernel *self, gboolean has_metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberKernel, ember_kernel_free)
