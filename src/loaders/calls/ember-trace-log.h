/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One thread's B, E and X events, in file order. A file need not be sorted, so they must wait for its end; as
 * variable-length deltas they take about five bytes each, less than the rows that they become. */

#pragma once

#include "ember-buffer.h"
#include "ember-labels.h"
#include "ember-packed-numbers.h"
#include "ember-strings.h"

/* An event is up to five numbers: its name with its phase and these bits below it, the step in time, the
 * duration of a complete event, the CPU time, and the step in the address of its labels. */
#define EMBER_TRACE_PHASE_MASK 3
#define EMBER_TRACE_HAS_CPU 4
#define EMBER_TRACE_HAS_LABELS 8
#define EMBER_TRACE_NAME_SHIFT 4

typedef enum
{
  EMBER_TRACE_BEGIN,
  EMBER_TRACE_END,
  EMBER_TRACE_COMPLETE,
} EmberTracePhase;

typedef struct
{
  gint64 time_ns;
  gint64 duration_ns; /* of a complete event; -1 if it never ends */
  gint64 cpu_ns;      /* what a complete event used, else the thread's CPU clock; -1 if unknown */
  const EmberLabels *labels;
  EmberStringId name;
  EmberTracePhase phase;
} EmberTraceEvent;

/* The events from one part of the file. */
typedef struct
{
  EmberBuffer bytes;
  gsize size;
  gint64 last_ns;
  guintptr last_labels;
  const EmberStringId *names; /* turns the part's own ids into the log's; NULL if they are the same */
} EmberTraceRun;

/* All zero is an empty log. */
typedef struct
{
  gboolean has_cpu;
  gboolean may_need_pairing; /* else it has only begins and nameless ends, in time order */
  gboolean is_one_stack;     /* its writer is known to record one stack, however the calls overlap */
  gboolean drops_stray_ends; /* an end that closes nothing is no call, and no time of its thread */
  gboolean has_kernel_times; /* the kernel timed each event, while the thread ran */
  gboolean hides_time_zero;  /* iterators pass over the events at time 0 */

  /*< private >*/
  gint64 last_ns;
  EmberTraceRun current;
  GArray *runs;
} EmberTraceLog;

void ember_trace_log_clear (EmberTraceLog *self);
void ember_trace_log_add (EmberTraceLog *self, const EmberTraceEvent *event);

/* The same, but faster, for a begin or an end without CPU time and labels. */
void ember_trace_log_add_bare (EmberTraceLog *self, gint64 time_ns, gboolean is_end, EmberStringId name);

/* Moves the events of @later to the end of @self. @names is borrowed; see EmberTraceRun. */
void ember_trace_log_absorb (EmberTraceLog *self, EmberTraceLog *later, const EmberStringId *names);

static inline gboolean
ember_trace_log_is_empty (const EmberTraceLog *self)
{
  return self->runs == NULL && self->current.size == 0;
}

typedef struct
{
  /*< private >*/
  EmberTraceLog *log;
  gboolean consumes;
  guint next_run;
  const guint8 *next;
  const guint8 *end;
  const EmberStringId *names;
  gint64 time_ns;
  guintptr labels;
} EmberTraceLogIter;

/* An iterator that @consumes frees the events behind it; the log can then only be cleared. */
EmberTraceLogIter ember_trace_log_iterate (EmberTraceLog *self, gboolean consumes);

/*< private >*/
gboolean ember_trace_log_start_next_run (EmberTraceLogIter *iter);

G_ALWAYS_INLINE static inline void
ember_trace_log_decode (EmberTraceLogIter *iter, EmberTraceEvent *event)
{
  const guint8 *next = iter->next;
  guint64 head = ember_unpack_number (&next);
  EmberStringId name = head >> EMBER_TRACE_NAME_SHIFT;

  iter->time_ns += ember_unpack_step (&next);
  *event = (EmberTraceEvent){ .time_ns = iter->time_ns,
                              .cpu_ns = -1,
                              .name = iter->names != NULL ? iter->names[name] : name,
                              .phase = head & EMBER_TRACE_PHASE_MASK };
  if (event->phase == EMBER_TRACE_COMPLETE)
    event->duration_ns = (gint64) ember_unpack_number (&next) - 1;
  if (head & EMBER_TRACE_HAS_CPU)
    event->cpu_ns = (gint64) ember_unpack_number (&next);
  if (head & EMBER_TRACE_HAS_LABELS)
    {
      iter->labels += ember_unpack_step (&next);
      event->labels = GSIZE_TO_POINTER (iter->labels);
    }

  iter->next = next;
}

/*< public >*/
G_ALWAYS_INLINE static inline gboolean
ember_trace_log_next (EmberTraceLogIter *iter, EmberTraceEvent *event)
{
  do
    {
      if (G_UNLIKELY (iter->next == iter->end) && !ember_trace_log_start_next_run (iter))
        return FALSE;
      ember_trace_log_decode (iter, event);
    }
  while (G_UNLIKELY (event->time_ns == 0) && iter->log->hides_time_zero);

  return TRUE;
}
