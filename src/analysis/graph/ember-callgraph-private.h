/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-build-tree.h"
#include "ember-callgraph.h"

/* For entries whose `stack` is a node of @tree already. Takes the nodes out of @tree. This and the next
 * give NULL if the job fails. */
EmberCallgraph *ember_callgraph_new_for_tree (EmberProfile *profile, const EmberQuery *query, EmberTree *tree,
                                              const EmberStatsByStack *by_stack, EmberJob *job);

/* Takes the nodes out of @tree, and all out of @stats. */
EmberCallgraph *ember_callgraph_new_for_stats (EmberProfile *profile, const EmberQuery *query,
                                               EmberTree *tree, EmberNodeStats *stats, EmberJob *job);

/* The bottom-up graph of a top-down one. NULL if the job fails. */
EmberCallgraph *ember_callgraph_invert (EmberCallgraph *self, EmberJob *job);

gsize ember_callgraph_get_size (const EmberCallgraph *self);

static inline const EmberCallgraph *
ember_callgraph_get_top_down (const EmberCallgraph *self)
{
  return self->top_down != NULL ? self->top_down : self;
}

/* Whether an entry of the profile's EmberCounts that is in @metric belongs to the graph. */
static inline gboolean
ember_callgraph_takes_count (const EmberCallgraph *self, guint32 metric)
{
  return self->query->cpu != EMBER_CPU_OFF && self->metric == &self->profile->metrics[metric];
}
