/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One thread's B, E and X events, in file order. A file need not be sorted, so they must wait for its end; as
 * variable-length deltas they take about five bytes each, less than the rows that they become. */

#pragma once

#include "ember-buffer.h"
#include "ember-labels.h"
#include "ember-strings.h"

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
  gboolean hides_time_zero;  /* iterators pass over the events at time 0 */

  /*< private >*/
  gint64 last_ns;
  EmberTraceRun current;
  GArray *runs;
} EmberTraceLog;

void ember_trace_log_clear (EmberTraceLog *self);
void ember_trace_log_add (EmberTraceLog *self, const EmberTraceEvent *event);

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
gboolean ember_trace_log_next (EmberTraceLogIter *iter, EmberTraceEvent *event);
