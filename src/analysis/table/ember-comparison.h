/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Two call graphs, matched path by path and row by row. They may come from different files and formats.
 * Immutable and reference-counted. Fields are for reading. */

#pragma once

#include "ember-search.h"
#include "ember-table.h"

typedef enum
{
  EMBER_SIDE_AFTER,
  EMBER_SIDE_BEFORE,
  EMBER_SIDE_BOTH,
} EmberSide;

typedef struct _EmberUnion EmberUnion;

typedef struct
{
  EmberCallgraph *graphs[2]; /* after and before */
  EmberScaling scaling;
  EmberTable *table;
  long double largest_change; /* of any path's total, without its sign */

  /*< private >*/
  guint32 *counterparts[2]; /* by side and node: the node of the same path on the other side, or EMBER_NONE */
  EmberPairing *pairing;
  EmberUnion *both;
} EmberComparison;

/* @pairing leads from the profile of @after to that of @before, and is NULL if they are the same. An
 * EMBER_ERROR_MISMATCH if the units differ. @mode is not EMBER_COMPARE_PER_CALL. */
EmberComparison *ember_comparison_new (EmberCallgraph *before, EmberCallgraph *after,
                                       const EmberPairing *pairing, EmberCompareMode mode, GError **error);
EmberComparison *ember_comparison_new_scaled (EmberCallgraph *before, EmberCallgraph *after,
                                              const EmberPairing *pairing, EmberScaling scaling);
EmberComparison *ember_comparison_ref (EmberComparison *self);
void ember_comparison_unref (EmberComparison *self);

/* The graph of a side; see ember-union.h for that of both. The first call for both makes it, and blocks. */
EmberCallgraph *ember_comparison_get_graph (const EmberComparison *self, EmberSide side);

/* The node that has the same path before or after as @node has in the graph of @side, or EMBER_NONE. */
guint32 ember_comparison_find_node (const EmberComparison *self, EmberSide side, guint32 node,
                                    EmberSide wanted);

/* The change in the weight of the stacks that hold a match. @matches are of the graph of @side. */
EmberChange ember_comparison_weigh_matches (const EmberComparison *self, EmberSide side,
                                            const EmberMatches *matches);

/* Its scaling, unless that is of shares: those add up to the same on both sides, so totals are absolute. */
EmberScaling ember_comparison_get_totals_scaling (const EmberComparison *self);

/* Both totals and their growth, as in "2.37 s → 258 ms, −89%". Translated. */
char *ember_comparison_dup_headline (const EmberComparison *self);

/* Translated: "Before" and "After", or "Typical" and "Slow" for calls. */
const char *ember_comparison_get_side_label (const EmberComparison *self, EmberSide side);

/* The change in a node's total, or in its self weight. */
EmberChange ember_comparison_get_change (const EmberComparison *self, EmberSide side, guint32 node,
                                         gboolean of_total);

/* The metric of @baseline to hold against @metric: the one of its name, else the first of its unit, else
 * NULL. */
const char *ember_comparison_pick_metric (const EmberProfile *baseline, const EmberMetric *metric);

/* The name of the metric that a file carries as its own "before", as a two-column folded file does; or
 * NULL. */
const char *ember_comparison_find_own_baseline (const EmberProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberComparison, ember_comparison_unref)
