/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A graph with the paths of both sides of a comparison, so that what vanished is as wide as what is new.
 *
 * A node's own weight is the larger of its two self weights, once those are comparable. Such weights are only
 * widths: they have no unit and no state. Across two files the graph's profile has the names of both. */

#pragma once

#include "ember-comparison.h"

struct _EmberUnion
{
  EmberCallgraph *graph;
  guint32 *nodes[2]; /* by side and by node of the graph: the node of that path on that side, or EMBER_NONE */
};

EmberUnion *ember_union_new (const EmberComparison *comparison);
void ember_union_free (EmberUnion *self);
