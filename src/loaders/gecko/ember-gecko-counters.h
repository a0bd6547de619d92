/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A counter of Firefox gives its change since the sample before. Memory is shown as the sum of those changes,
 * and all else as a rate. */

#pragma once

#include "ember-builder.h"
#include "ember-gecko-table.h"

/* Its strings may be NULL. */
typedef struct
{
  char *name;
  char *category;
  char *pid; /* only in the processed form */
  EmberGeckoTable samples;
} EmberGeckoCounter;

/* Makes an array of EmberGeckoCounter. */
GArray *ember_gecko_counters_read (EmberJson *json, EmberJob *job);

/* @pid stands in for the counter's own. @cpu_unit_ns is 0 if the use of the CPU is no time. */
void ember_gecko_counter_write (const EmberGeckoCounter *self, EmberBuilder *builder, const char *pid,
                                gint64 offset_ns, gint64 cpu_unit_ns);
