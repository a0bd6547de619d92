/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Who is responsible for the weight of a graph. Time in a library, the runtime or the kernel is charged to
 * the last function of the user's own on its stack: nobody can make malloc faster, but they can call it less.
 * On a stack without own code, a library's function stands in, or else the runtime's.
 */

#pragma once

#include "ember-callgraph.h"

typedef enum
{
  EMBER_COST_WORK = 1 << 0, /* running; where the file has no states, all that is not seen to wait */
  EMBER_COST_WAIT = 1 << 1, /* blocked or asleep. Waiting for a CPU is neither: no function causes that. */
  EMBER_COST_ANY = EMBER_COST_WORK | EMBER_COST_WAIT,

  /* In an estimated graph only what each function spent itself is sure, so no caller is charged without this.
   */
  EMBER_COST_ESTIMATED = 1 << 2,
} EmberCost;

typedef struct
{
  EmberStringId name_id;
  gint64 weight;
} EmberCallee;

typedef struct
{
  EmberStringId name_id;
  gboolean is_unnamed;  /* it is an address, or all of a module without symbols */
  gboolean is_profiler; /* it has all that a profiler inside the program calls */
  gint64 weight;
  EmberWeight by_state;
  EmberCallee
      callees[2]; /* the library calls that have most of that weight; they weigh 0 if there are none */
} EmberCulprit;

/* An array of EmberCulprit, the heaviest first. @graph is top-down, and its nodes are functions. */
GArray *ember_culprits_new (const EmberCallgraph *graph, EmberCost cost);

gint64 ember_culprits_get_sum (const GArray *culprits);
