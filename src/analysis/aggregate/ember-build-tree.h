/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-job.h"
#include "ember-stats-by-stack.h"
#include "ember-tree.h"

/* Grows the tree that the query makes of the stacks in @by_worker: grouped, grafted, filtered, and merged by
 * name. Each entry's `stack` becomes its node, or EMBER_NONE if it counts for nothing; an entry whose weight
 * went to another function loses its calls. @tree is initialised here, also when the job fails. */
gboolean ember_build_tree (EmberTree *tree, const EmberProfile *profile, const EmberQuery *query,
                           EmberStatsByStack *by_worker, guint n_workers, EmberJob *job);

/* Where the query takes each stack of the profile, groups aside: entry i of @by_stack is one call of stack i,
 * treated as above. Both start from zeroes, and must be cleared. */
gboolean ember_build_tree_of_stacks (EmberTree *tree, EmberStatsByStack *by_stack,
                                     const EmberProfile *profile, const EmberQuery *query, EmberJob *job);
