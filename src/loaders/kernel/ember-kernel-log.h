/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kernel's events, which wait for the end of the file to be read in time order. Each CPU's events come in
 * runs that are in order already. */

#pragma once

#include "ember-buffer.h"
#include "ember-job.h"

/* What `task` and `value` are. A task is an index in EmberTasks. */
typedef enum
{
  /* The task that leaves the CPU; the one that comes. */
  EMBER_KERNEL_PREEMPT,
  EMBER_KERNEL_SLEEP,
  EMBER_KERNEL_BLOCK, /* no signal can wake it */
  EMBER_KERNEL_EXIT,

  /* The waker; the task that it wakes. */
  EMBER_KERNEL_WAKEUP,
  EMBER_KERNEL_INTERRUPT_WAKEUP,

  /* A blocked task; the name of the function that it waits in, or 0. */
  EMBER_KERNEL_REASON,
  EMBER_KERNEL_IO_REASON,

  EMBER_KERNEL_BEGIN,     /* the writer; the name */
  EMBER_KERNEL_END,       /* the writer */
  EMBER_KERNEL_MARK,      /* the writer; the text of any other mark */
  EMBER_KERNEL_FREQUENCY, /* the CPU; kHz */
} EmberKernelEventKind;

static inline gboolean
ember_kernel_is_switch (EmberKernelEventKind kind)
{
  return kind <= EMBER_KERNEL_EXIT;
}

static inline gboolean
ember_kernel_is_reason (EmberKernelEventKind kind)
{
  return kind == EMBER_KERNEL_REASON || kind == EMBER_KERNEL_IO_REASON;
}

typedef struct
{
  guint32 step_ns; /* from the event before; EMBER_KERNEL_NEW_RUN if it begins a run */
  guint32 kind : 4;
  guint32 task : 28;
  guint32 value;
} EmberKernelEvent;

#define EMBER_KERNEL_NEW_RUN G_MAXUINT32

typedef struct
{
  gint64 start_ns;
  gsize first_event;
} EmberKernelRun;

/* All zero is an empty log. */
typedef struct
{
  EmberBuffer
      events; /* EmberKernelEvent, in the order in which they were added; there is room for one more */
  gsize n_events;
  EmberBuffer runs; /* EmberKernelRun */
  gsize n_runs;

  /*< private >*/
  gsize room;
  gint64 last_ns;
} EmberKernelLog;

void ember_kernel_log_clear (EmberKernelLog *self);

/*< private >*/
gboolean ember_kernel_log_make_room (EmberKernelLog *self, EmberJob *job);
void ember_kernel_log_begin_run (EmberKernelLog *self, gint64 time_ns);

/*< public >*/
/* @time_ns lies within EMBER_MAX_MAGNITUDE. */
static inline void
ember_kernel_log_add (EmberKernelLog *self, EmberJob *job, gint64 time_ns, EmberKernelEventKind kind,
                      guint32 task, guint32 value)
{
  guint64 step_ns = time_ns - self->last_ns;

  if (G_UNLIKELY (self->n_events == self->room) && !ember_kernel_log_make_room (self, job))
    return;

  if (G_UNLIKELY (step_ns >= EMBER_KERNEL_NEW_RUN || self->n_events == 0))
    {
      step_ns = EMBER_KERNEL_NEW_RUN;
      ember_kernel_log_begin_run (self, time_ns);
    }

  ((EmberKernelEvent *) self->events.data)[self->n_events++] =
      (EmberKernelEvent){ step_ns, kind, task, value };
  self->last_ns = time_ns;
}
