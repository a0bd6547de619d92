/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A flow is a chain of points with one key. Each point is first bound to a call of its thread, and then an
 * arrow is drawn from each to the next. */

#pragma once

#include "ember-trace-pairing.h"

#define EMBER_TRACE_UNBOUND G_MININT64

/* Which call a point belongs to. */
typedef enum
{
  EMBER_TRACE_BIND_AROUND,
  EMBER_TRACE_BIND_NEXT,
  EMBER_TRACE_BIND_OWN, /* the event is that call */
} EmberTraceBinding;

typedef struct
{
  gint64 time_ns;
  gint64 bound_ns; /* a time within its call, or EMBER_TRACE_UNBOUND */
  guint32 key;
  EmberStringId name;
  guint32 thread; /* the builder's, once the points of all threads are joined */
  guint8 binding;
  guint8 leads_in;
  guint8 leads_out;
  guint8 is_last; /* without this, several calls may take one flow in */
} EmberTraceFlowPoint;

/* Makes the array if *@points is NULL. */
void ember_trace_append_flow_point (GArray **points, const EmberTraceFlowPoint *point);

/* Sorts one thread's @points, and moves each into the call that it binds to, if there is one. */
void ember_trace_bind_flow_points (GArray *points, const EmberTraceCalls *calls);

/* After that: takes the @points of the builder's @thread, which may be NULL, and adds them to @all. */
void ember_trace_take_flow_points (GArray *all, GArray *points, guint32 thread);

/* @names holds the names of @all, or is NULL if those are the builder's. */
void ember_trace_write_flows (GArray *all, const EmberStrings *names, EmberBuilder *builder);
