/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes small Perfetto traces. A trace is a GString, and times are nanoseconds. For its tests, a program
 * depends on `perfetto_writer_dep`. */

#pragma once

#include "ember-test.h"

/* Appends one packet, from fields as "protoc --decode_raw" prints them: `8:100 11{9:1 23:'draw'}`. A value is
 * an integer, text in apostrophes, a double such as 1.5, a fixed64 such as #7, or packed integers as [1 2].
 */
void ember_test_perfetto_packet (GString *trace, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Appends the bytes of a field, such as a packet (1) or compressed packets (50). */
void ember_test_perfetto_put_bytes (GString *message, guint number, gconstpointer data, gsize size);

/* Names a thread, and its process after the main thread. */
void ember_test_perfetto_thread (GString *trace, int pid, int tid, const char *name);

/* @state is that of @previous_tid: 'R' if it could go on, else 'S' or 'D'. Tid 0 is the idle task. */
void ember_test_perfetto_switch (GString *trace, gint64 time, int cpu, int previous_tid, char state,
                                 int next_tid);

#define EMBER_TEST_INTERRUPT (-1)

/* @waker_tid may be EMBER_TEST_INTERRUPT. */
void ember_test_perfetto_waking (GString *trace, gint64 time, int cpu, int waker_tid, int woken_tid);

/* An atrace mark, such as "B|10|draw" or "E". */
void ember_test_perfetto_mark (GString *trace, gint64 time, int tid, const char *text);

/* Loads a trace of these packets, up to a NULL. Each is written as for ember_test_perfetto_packet(). */
EmberProfile *ember_test_perfetto_load (const char *first, ...) G_GNUC_NULL_TERMINATED;
