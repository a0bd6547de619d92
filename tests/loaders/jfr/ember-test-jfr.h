/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes chunks of JFR. All have the same types and constants, which are listed in ember-test-jfr.c. */

#pragma once

#include <glib.h>

/* Types of events, each with its fields after the start time. */
enum
{
  JFR_EXECUTION = 30, /* thread, stack, state */
  JFR_CPU_TIME,       /* stack, thread, period */
  JFR_WALL,           /* thread, stack, state, count */
  JFR_NATIVE,         /* thread, stack */
  JFR_ALLOCATION,     /* thread, stack, class, weight */
  JFR_TLAB,           /* thread, stack, class, size, size of the buffer */
  JFR_MONITOR,        /* duration, thread, stack, class, previous owner */
  JFR_FILE_READ,      /* duration, thread, stack, path */
  JFR_SETTING,        /* type, name, value */
  JFR_RECORDING,
  JFR_COLLECTION, /* duration, id, name, cause */
  JFR_CPU_LOAD,   /* user */
  JFR_HEAP,       /* committed, used */
  JFR_LOST,       /* count */
  JFR_DATA_LOSS,  /* bytes */
  JFR_JVM,        /* arguments, pid */
  JFR_CUSTOM,     /* an application's own "ExecutionSample" */
  JFR_MALLOC,     /* thread, stack, address, size */
};

/* Appends a record. @fields has words: a number; "f0.5" for a float; "'text" for UTF-8, with "~" for a space;
 * or "xHEX" for bytes. */
void ember_test_jfr_add (GString *records, guint type, const char *fields);

/* Appends a chunk of @records, which it empties. A tick is half a nanosecond, and tick 2000 is @start_ns. */
void ember_test_jfr_end_chunk (GString *file, GString *records, gint64 start_ns);
