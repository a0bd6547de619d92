/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a top-down graph of stats by stack. They may come in any number of batches, so whoever scans millions
 * of stacks never holds more than a few thousand. */

#pragma once

#include "ember-build-tree.h"
#include "ember-callgraph.h"
#include "ember-waiters.h"

typedef struct
{
  /*< private >*/
  EmberProfile *profile;
  const EmberQuery *query;
  EmberWaiters waiters;
  EmberTreeBuilder tree_builder;
  EmberNodeStats stats; /* by the nodes that the tree builder gives */
  gint64 idle_weight;
  gboolean has_moved_waits;
  GMutex tree_lock;  /* for the tree builder */
  GMutex stats_lock; /* for what follows it */
} EmberGraphBuilder;

/* Borrows @profile and @query. About @n_stacks will come. */
void ember_graph_builder_init (EmberGraphBuilder *self, EmberProfile *profile, const EmberQuery *query,
                               guint32 n_stacks);
void ember_graph_builder_clear (EmberGraphBuilder *self);

/* Several threads may add at once. @by_stack is left to be reset or cleared. */
void ember_graph_builder_add (EmberGraphBuilder *self, EmberStatsByStack *by_stack);

/* Uses workers of its own, and nobody else may add meanwhile. */
void ember_graph_builder_add_columns (EmberGraphBuilder *self, const EmberGroupedColumns *sources,
                                      gsize n_sources, EmberJob *job);

/* NULL if the job fails. */
EmberCallgraph *ember_graph_builder_finish (EmberGraphBuilder *self, EmberJob *job);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberGraphBuilder, ember_graph_builder_clear)
