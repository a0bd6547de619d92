/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes one thread's calls. The stack at a time is every call that has begun and not yet ended, so calls
 * that overlap without nesting lose none of their time. */

#pragma once

#include "ember-timing.h"
#include "ember-trace-pairing.h"
#include "ember-wait-watch.h"

typedef struct
{
  gboolean has_length; /* some call takes time */
  EmberTiming timing;
  guint64 n_calls;     /* with those in lanes */
  guint64 n_unmatched; /* ends that belong to no call */
  gint64 last_ns;      /* the latest start or end of a call, if there is one */
  EmberWaitCounts waits;
  GPtrArray *lanes; /* EmberTraceCalls that need threads of their own, or NULL; the caller frees it */
} EmberTraceCallsSummary;

/* Consumes @log, whose names are the writer's keys, and binds the @flow_points, which may be NULL. A
 * @schedule, unless it is NULL, gives the states in place of the CPU time. Threads can be written in
 * parallel. */
EmberTraceCallsSummary ember_trace_write_log (EmberTraceLog *log, GArray *flow_points,
                                              const EmberSchedule *schedule, EmberCallWriter *writer,
                                              EmberBuilder *builder);

/* Writes one of those lanes. */
EmberTraceCallsSummary ember_trace_write_lane (const EmberTraceCalls *calls, EmberCallWriter *writer);
