/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes one thread's calls. The stack at a time is every call that has begun and not yet ended, so calls
 * that overlap without nesting lose none of their time. */

#pragma once

#include "ember-timing.h"
#include "ember-trace-log.h"

typedef struct
{
  gboolean has_length; /* some call takes time */
  EmberTiming timing;
} EmberTraceCallsSummary;

/* Consumes @log; the writer's keys are its names. Threads can be written in parallel. */
EmberTraceCallsSummary ember_trace_write_calls (EmberTraceLog *log, EmberCallWriter *writer,
                                                EmberBuilder *builder);
