/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes the calls of many threads, in parallel. */

#pragma once

#include "ember-trace-calls.h"

typedef struct
{
  guint32 thread; /* the builder's */

  /* For the threads that its lanes become. */
  const char *id;
  const char *name;
  const char *process_id;
  const char *process_name;

  EmberTraceLog *log;
  GArray *flow_points;   /* EmberTraceFlowPoint, or NULL */
  gboolean is_scheduled; /* the builder has its states, which count in place of its CPU time */
  gboolean is_estimated; /* its calls were made from samples */
} EmberThreadCalls;

/* Consumes the logs of @threads, an array of EmberThreadCalls, and binds their flow points. @resolve gives
 * the frame of a name. Returns the sum of all, without `timing` and `lanes`. */
EmberTraceCallsSummary ember_trace_write_threads (const GArray *threads, EmberBuilder *builder,
                                                  EmberResolveFunc resolve, gpointer user_data);
