/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kernel's events, which wait for the end of the file to be read in time order. Each CPU's events come in
 * runs that are in order already, so the runs are merged, and nothing is copied. */

#pragma once

#include "ember-heap.h"
#include "ember-job.h"
#include "ember-limits.h"

/* What `task` and `value` are. A task is an index in EmberTasks. */
typedef enum
{
  EMBER_KERNEL_BEGIN,            /* the writer; the name */
  EMBER_KERNEL_END,              /* the writer */
  EMBER_KERNEL_MARK,             /* the writer; the text of any other mark */
  EMBER_KERNEL_BLOCK,            /* the task that leaves the CPU; the one that comes */
  EMBER_KERNEL_PREEMPT,          /* likewise */
  EMBER_KERNEL_WAKEUP,           /* the waker; the task that it wakes */
  EMBER_KERNEL_INTERRUPT_WAKEUP, /* likewise */
  EMBER_KERNEL_FREQUENCY,        /* the CPU; kHz */
} EmberKernelEventKind;

typedef struct
{
  guint32 step_ns; /* from the event before; EMBER_KERNEL_NEW_RUN if it begins a run */
  guint32 kind : 3;
  guint32 task : 29;
  guint32 value;
} EmberKernelEvent;

#define EMBER_KERNEL_NEW_RUN G_MAXUINT32

/* All zero is an empty log. */
typedef struct
{
  gsize n_events;

  /*< private >*/
  EmberBuffer events;
  gsize room;
  gint64 last_ns;

  /* Runs, by the time of their next event. The value is the complement of its index, so that events of equal
   * time keep the order of the file. */
  EmberHeap waiting;
  EmberHeap begun;
} EmberKernelLog;

void ember_kernel_log_clear (EmberKernelLog *self);

/*< private >*/
gboolean ember_kernel_log_make_room (EmberKernelLog *self, EmberJob *job);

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
      ember_heap_push (&self->waiting, (EmberHeapEntry){ time_ns, ~(guint32) self->n_events });
    }

  ((EmberKernelEvent *) self->events.data)[self->n_events++] =
      (EmberKernelEvent){ step_ns, kind, task, value };
  self->last_ns = time_ns;
}

/* In the order in which they were added. */
static inline const EmberKernelEvent *
ember_kernel_log_get_events (const EmberKernelLog *self)
{
  return self->events.data;
}

/*< private >*/
static inline const EmberKernelEvent *
ember_kernel_log_take (EmberKernelLog *self, gint64 *time_ns)
{
  const EmberKernelEvent *events = self->events.data;
  EmberHeapEntry first;
  guint32 index;

  while (G_UNLIKELY (ember_heap_has_at_most (&self->waiting, ember_heap_get_least (&self->begun))))
    {
      ember_heap_push (&self->begun, ember_heap_get_first (&self->waiting));
      ember_heap_pop (&self->waiting);
    }
  if (self->begun.length == 0)
    return NULL;

  first = ember_heap_get_first (&self->begun);
  index = ~first.value;
  if (index + 1 == self->n_events || events[index + 1].step_ns == EMBER_KERNEL_NEW_RUN)
    ember_heap_pop (&self->begun);
  else
    ember_heap_replace_first (&self->begun,
                              (EmberHeapEntry){ first.key + events[index + 1].step_ns, ~(index + 1) });

  *time_ns = first.key;
  return &events[index];
}

/*< public >*/
typedef struct
{
  EmberJob *job;
  gint64 first_ns;  /* earlier events are stale, and left out */
  gint64 offset_ns; /* is added to the times of the others */
  guint64 n_stale;

  /*< private >*/
  guint16 n_since_poll; /* wraps around */
} EmberKernelReplay;

/* Takes the earliest event; NULL after the last, or if the job has failed. Nothing may be added from then on.
 */
static inline const EmberKernelEvent *
ember_kernel_log_replay (EmberKernelLog *self, EmberKernelReplay *replay, gint64 *time_ns)
{
  const EmberKernelEvent *event;

  while ((event = ember_kernel_log_take (self, time_ns)) != NULL && G_UNLIKELY (*time_ns < replay->first_ns))
    replay->n_stale++;
  if (event == NULL || (G_UNLIKELY (++replay->n_since_poll == 0) && !ember_job_poll (replay->job)))
    return NULL;

  *time_ns = CLAMP (*time_ns + replay->offset_ns, -EMBER_MAX_MAGNITUDE, EMBER_MAX_MAGNITUDE);
  return event;
}
