/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The events of a recording, and the metrics that follow from them. */

#pragma once

#include "ember-sample-writer.h"
#include "ember-slice.h"

typedef struct _EmberPerfEvents EmberPerfEvents;

EmberPerfEvents *ember_perf_events_new (EmberBuilder *builder);
void ember_perf_events_free (EmberPerfEvents *self);
guint ember_perf_events_get_count (EmberPerfEvents *self);

/* The index of the event that a header calls @text. Add events in the file's order. */
guint ember_perf_events_add (EmberPerfEvents *self, EmberSlice text, gboolean has_period);

/* Without decorations. */
EmberStringId ember_perf_events_get_name (EmberPerfEvents *self, guint event);

/* Whether its samples tell that one thread woke another. */
gboolean ember_perf_events_is_wakeup (EmberPerfEvents *self, guint event);

/* Whether its samples show where a thread leaves the CPU. */
gboolean ember_perf_events_is_switch (EmberPerfEvents *self, guint event);

/* Whether its period is time on the CPU, in nanoseconds. */
gboolean ember_perf_events_is_clock (EmberPerfEvents *self, guint event);

/* Whether its period is time off the CPU, as from `perf record --off-cpu`. */
gboolean ember_perf_events_is_off_cpu (EmberPerfEvents *self, guint event);

/* Once all events are known. Returns the metric for time off the CPU, or EMBER_NONE if there is none. */
guint32 ember_perf_events_add_metrics (EmberPerfEvents *self, gboolean has_switches,
                                       gboolean lacked_switch_privilege);

/* Readies a new writer for samples of @event, each with its period as the only weight. */
void ember_perf_events_measure (EmberPerfEvents *self, guint event, EmberSampleWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfEvents, ember_perf_events_free)
