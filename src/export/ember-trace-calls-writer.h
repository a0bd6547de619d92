/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes one thread's calls as Trace Event JSON, so that they read back as they were.
 *
 * Calls that nest are begin and end events. Those cannot say that a call outlives its caller, so where that
 * happens the calls are kept until the thread's end and written as complete events. */

#pragma once

#include "ember-trace-fields-writer.h"

typedef struct
{
  EmberJsonWriter *json;
  EmberTraceIds ids;
  gboolean has_cpu;
  gboolean has_overlaps;
  gint64 clock_ns; /* the caller moves it on while no call is open */

  /*< private >*/
  gint64 cpu_clock_ns;
  gint64 last_event_ns;
  GArray *calls;
  GArray *open;   /* guint: indices of `calls` */
  GArray *lifted; /* likewise */
} EmberTraceCallsWriter;

typedef enum
{
  EMBER_CALL_ENDS,
  EMBER_CALL_IS_UNFINISHED,
  EMBER_CALL_IS_LIFTED, /* it may go on at the same instant, under another caller */
} EmberCallEnding;

/* Set the public fields first. _finish() needs all calls to have been left. */
void ember_trace_calls_writer_start (EmberTraceCallsWriter *self);
void ember_trace_calls_writer_finish (EmberTraceCallsWriter *self);

/* @unique_name is NULL for a function without namesakes. Both names must outlive the writer. With @resumes,
 * the call that was lifted last goes on, if it has these names. */
void ember_trace_calls_writer_enter (EmberTraceCallsWriter *self, const char *name, const char *unique_name,
                                     const EmberLabels *labels, gboolean resumes);
void ember_trace_calls_writer_leave (EmberTraceCallsWriter *self, EmberCallEnding ending);

/* Time passes in the innermost call. A negative @cpu_ns is unknown. */
void ember_trace_calls_writer_spend (EmberTraceCallsWriter *self, gint64 length_ns, gint64 cpu_ns);
