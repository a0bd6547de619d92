/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Instant and async events, which become markers, counter events, and the points of flows. */

#pragma once

#include "ember-trace-fields.h"

/* Each keeps an event that has a time. */
void ember_trace_add_marker (EmberTrace *self, const EmberTraceFields *fields, EmberTraceMarkerKind kind);
void ember_trace_add_counter (EmberTrace *self, const EmberTraceFields *fields);

/* For an event of the phase s, t or f, or a call that has a flow in or out. */
void ember_trace_add_flow_point (EmberTrace *self, const EmberTraceFields *fields);

/* Gives all that were kept to @builder, which has the threads by now. @process_names is by pid. */
void ember_trace_write_markers (const EmberTrace *self, EmberBuilder *builder,
                                const EmberStringId *process_names);
void ember_trace_write_counters (const EmberTrace *self, EmberBuilder *builder,
                                 const EmberStringId *process_names);
void ember_trace_write_all_flows (EmberTrace *self, EmberBuilder *builder);
