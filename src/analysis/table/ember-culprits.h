/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Who is responsible for the weight of a graph. Time in a library, the runtime or the kernel is charged to
 * the last function of the user's own on its stack: nobody can make malloc faster, but they can call it less.
 */

#pragma once

#include "ember-callgraph.h"

typedef enum
{
  EMBER_COST_WORK = 1 << 0, /* running; where the file has no states, all that is not seen to wait */
  EMBER_COST_WAIT = 1 << 1, /* blocked or asleep. Waiting for a CPU is neither: no function causes that. */
  EMBER_COST_ANY = EMBER_COST_WORK | EMBER_COST_WAIT,
} EmberCost;

typedef struct
{
  EmberStringId name_id;
  gboolean is_own; /* FALSE where a stack has no own code, and the function on its top stands in */
  gint64 weight;
  EmberWeight by_state;
  EmberStringId callee_id; /* the library call in which most of that weight lies, if any does; else 0 */
  gint64 callee_weight;
} EmberCulprit;

/* An array of EmberCulprit, the heaviest first. @graph is top-down, and its nodes are functions. */
GArray *ember_culprits_new (const EmberCallgraph *graph, EmberCost cost);
