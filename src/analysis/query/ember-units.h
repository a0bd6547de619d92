/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Numbers as text. The _format_ functions are for people: rounded, in the locale. The _print_ and _parse_
 * functions are for programs: exact, and the same everywhere. */

#pragma once

#include "ember-query.h"

/* From here on, people get hours and minutes. */
#define EMBER_LONG_TIME_NS G_GINT64_CONSTANT (1000000000000)

/* "1.45 ms", with three significant digits; or "26 h 59 min". */
char *ember_format_duration (double ns);

/* An instant, with as many decimals as tell apart two that are @resolution_ns apart: "1.2045 s". */
char *ember_format_time (gint64 ns, gint64 resolution_ns);

/* "1.20 s – 2.65 s (1.45 s)" */
char *ember_format_range (EmberRange range, const EmberProfile *profile);

/* "1.45 ms", "3.2 MB" or "12,345". */
char *ember_format_weight (const EmberMetric *metric, long double weight);
char *ember_format_count (guint64 count);

/* "3.2 MB", "1.45 ms", "1.80 GHz" or "12.5 fps". */
char *ember_format_counter_value (const char *unit, double value);

/* A number of calls, and a call's duration. They begin with "≈" where the metric's calls are estimates. */
char *ember_format_calls (const EmberMetric *metric, guint64 count);
char *ember_format_call_weight (const EmberMetric *metric, long double weight);

/* Puts "≈" before @figure if it @is_estimate. Takes @figure over. */
char *ember_mark_estimate (char *figure, gboolean is_estimate);

/* "21.5%"; the share of nothing is 0. */
char *ember_format_share (double part, double whole);

/* With the metric's decimal scale undone: "12.5". */
char *ember_print_weight (const EmberMetric *metric, gint64 weight);

/* A rounded value with at most @decimals, none of them trailing zeros. */
char *ember_print_decimal (long double value, guint decimals);

/* "1.5ms": a number and one of ns, us, µs, ms and s. */
char *ember_print_duration (gint64 ns);
gboolean ember_parse_duration (const char *text, gint64 *ns, GError **error);

/* "A:B"; either end may be left out, and reversed ends are swapped. */
char *ember_print_range (EmberRange range);
gboolean ember_parse_range (const char *text, EmberRange *range, GError **error);

/* The position of @text among @choices, which end in NULL; or an EMBER_ERROR_USAGE that lists them. */
gboolean ember_parse_choice (const char *text, const char *const *choices, guint *index, GError **error);
