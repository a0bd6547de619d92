/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How emberline-recorder took a recording, and how much it missed. It keeps this in a feature of its own,
 * which other readers of perf.data skip. */

#pragma once

#include <glib.h>

/* The best first. The numbers are stored. */
typedef enum
{
  EMBER_RECORD_EXACT = 1,
  EMBER_RECORD_SNAPSHOTS,
  EMBER_RECORD_POLLING,
} EmberRecordLevel;

/* The feature has these fields in this order. Times are sums over all threads. */
typedef struct
{
  guint64 level;
  guint64 total_ns;
  guint64 stackless_ns;
  guint64 running_ns; /* the part of each on the CPU */
  guint64 stackless_running_ns;
} EmberPerfCoverage;

/* "exact", "snapshots" or "polling"; NULL for any other number. */
const char *ember_record_level_get_id (guint64 level);

/* What the level cannot tell, and how to get a better one. NULL if there is no better. */
char *ember_perf_coverage_dup_advice (const EmberPerfCoverage *self);

/* Whether so much is missing that the advice is a warning. */
gboolean ember_perf_coverage_is_poor (const EmberPerfCoverage *self);
