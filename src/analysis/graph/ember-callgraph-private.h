/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-build-tree.h"
#include "ember-callgraph.h"

/* These take the entries out of @by_worker, which must still be cleared. NULL if the job fails. */
EmberCallgraph *ember_callgraph_new (EmberProfile *profile, const EmberQuery *query,
                                     EmberStatsByStack *by_worker, guint n_workers, EmberJob *job);

/* For entries whose `stack` is a node of @tree already. */
EmberCallgraph *ember_callgraph_new_for_tree (EmberProfile *profile, const EmberQuery *query,
                                              const EmberTree *tree, EmberStatsByStack *by_worker,
                                              guint n_workers, EmberJob *job);

/* The bottom-up graph of a top-down one. NULL if the job fails. */
EmberCallgraph *ember_callgraph_invert (EmberCallgraph *self, EmberJob *job);

gsize ember_callgraph_get_size (const EmberCallgraph *self);

static inline const EmberCallgraph *
ember_callgraph_get_top_down (const EmberCallgraph *self)
{
  return self->top_down != NULL ? self->top_down : self;
}

/* What one of the profile's EmberCounts weighs in the graph's metric. */
static inline gint64
ember_callgraph_get_weight_per_count (const EmberCallgraph *self)
{
  if (self->query->cpu == EMBER_CPU_OFF)
    return 0;

  return self->profile->counts.weight_per_count[self->metric - self->profile->metrics];
}
