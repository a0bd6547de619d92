/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How much of each node of a graph is waiting. A file without states does not say, so there it is the time in
 * calls that are known to wait. Waiting for a CPU counts for neither side, as no function causes it. */

#pragma once

#include "ember-callgraph.h"
#include "ember-traits.h"

/* It borrows the graph. */
typedef struct
{
  const EmberCallgraph *graph;
  gint64 *in_waiting_calls; /* by node; NULL if the states tell */
} EmberWaiting;

/* The traits by frame, if they are all that shows waits in @metric and some frame has one; else NULL. The
 * second is for a graph, whose nodes must be functions for that. */
const EmberTraits *ember_waiting_find_traits (const EmberProfile *profile, const EmberMetric *metric);
const EmberTraits *ember_waiting_get_traits (const EmberCallgraph *graph);

/* Without states this looks at every node. */
void ember_waiting_init (EmberWaiting *self, const EmberCallgraph *graph);
void ember_waiting_clear (EmberWaiting *self);

/* Of the node's total, from 0 to 1. */
double ember_waiting_get_share (const EmberWaiting *self, guint32 node);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberWaiting, ember_waiting_clear)
