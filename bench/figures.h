/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the measuring programs print: a name and a number on each line. */

#pragma once

#include <glib.h>

void bench_print (const char *name, double value);
void bench_print_peak (const char *name); /* the most memory so far, in bytes */
double bench_get_ms_since (gint64 began_us);

/* A series of times. It prints as NAME_median_ms, NAME_p95_ms and NAME_max_ms, unless it is empty. */
GArray *bench_times_new (void);
void bench_times_add_since (GArray *times_ms, gint64 began_us);
void bench_times_print (const char *name, GArray *times_ms);
