/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Who calls whom: a call graph summed up by pairs of names. Works without stacks too. */

#pragma once

#include "ember-callgraph.h"

typedef struct
{
  EmberStringId caller; /* names of the graph */
  EmberStringId callee;
  gint64 weight; /* of the stacks that hold the pair; each counts once, however deep it recurses */
  guint64 calls; /* 0 where unknown */
} EmberEdge;

/* An array of EmberEdge, heaviest first: all of them if @name is NULL, else those from or to @name. */
GArray *ember_edges_collect (const EmberCallgraph *graph, const char *name);
