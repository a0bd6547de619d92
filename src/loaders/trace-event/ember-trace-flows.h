/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A flow is a chain of points with one key. Each point is first bound to a call of its thread, and then an
 * arrow is drawn from each to the next. */

#pragma once

#include "ember-trace-fields.h"
#include "ember-trace-pairing.h"

/* Keeps an event of the phase s, t or f, or a call that has a flow in or out. It must have a time. */
void ember_trace_add_flow_point (EmberTrace *self, const EmberTraceFields *fields);

/* Sorts one thread's @points, and moves each into the call that it binds to, if there is one. */
void ember_trace_bind_flow_points (GArray *points, const EmberTraceCalls *calls);

/* After that, and once @builder has the threads. */
void ember_trace_write_flows (EmberTrace *self, EmberBuilder *builder);
