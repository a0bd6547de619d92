/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timing.h"

static const struct
{
  EmberSourceKind wall;
  EmberMetricFlags wall_flags;
  EmberSourceKind cpu;
} timings[] = {
  [EMBER_TIMING_WALL] = { EMBER_SOURCE_ELAPSED, 0, EMBER_SOURCE_NONE },
  [EMBER_TIMING_SCHEDULED] = { EMBER_SOURCE_ELAPSED, EMBER_METRIC_STATES, EMBER_SOURCE_ELAPSED_ON_CPU },
  [EMBER_TIMING_DUAL] = { EMBER_SOURCE_ELAPSED_SPLIT, EMBER_METRIC_STATES, EMBER_SOURCE_COLUMN },
  [EMBER_TIMING_THREAD_CPU] = { EMBER_SOURCE_NONE, 0, EMBER_SOURCE_ELAPSED },
};

static void
measure (EmberBuilder *builder, EmberCallWriter *writer, const char *name, EmberMetricFlags flags,
         EmberSourceKind kind)
{
  if (kind != EMBER_SOURCE_NONE)
    ember_call_writer_measure (writer,
                               ember_builder_add_metric (builder, name, EMBER_UNIT_NANOSECONDS, flags), kind);
}

void
ember_timing_apply (EmberTiming self, EmberBuilder *builder, EmberCallWriter *writer)
{
  measure (builder, writer, "wall", timings[self].wall_flags, timings[self].wall);
  measure (builder, writer, "cpu", EMBER_METRIC_ON_CPU, timings[self].cpu);
  if (self == EMBER_TIMING_WALL)
    ember_call_writer_set_stateless (writer);
  if (self == EMBER_TIMING_THREAD_CPU)
    ember_call_writer_set_private_clock (writer, 0);
}
