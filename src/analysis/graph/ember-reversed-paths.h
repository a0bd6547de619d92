/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The paths of all nodes of a graph, each read from the node to the root, as a tree.
 *
 * A node's reversed path is its parent's with one frame in front. Where a frame in front of a path leads is
 * remembered, so the cost follows the size of the tree, and not the sum of the depths. */

#pragma once

#include "ember-callgraph.h"
#include "ember-job.h"
#include "ember-tree.h"

typedef struct _EmberReversedPaths EmberReversedPaths;

/* NULL if it takes more than @max_steps, or the job fails. */
EmberReversedPaths *ember_reversed_paths_new (const EmberCallgraph *graph, guint64 max_steps, EmberJob *job);
void ember_reversed_paths_free (EmberReversedPaths *self);

/* Adds the reversed path of the graph's @node to @tree, which is the same for all calls. Returns its end. */
guint32 ember_reversed_paths_copy (EmberReversedPaths *self, guint32 node, EmberTree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberReversedPaths, ember_reversed_paths_free)
