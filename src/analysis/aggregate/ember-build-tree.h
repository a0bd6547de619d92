/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Grows the tree that a query makes of some stacks: grouped, grafted, filtered, and merged by name. */

#pragma once

#include "ember-filter.h"
#include "ember-inserter.h"
#include "ember-stats-by-stack.h"

/* Must not move once it is initialised. */
typedef struct
{
  EmberTree tree; /* before the filters */

  /*< private >*/
  const EmberQuery *query;
  EmberOrigins *folding;
  EmberInserter inserter;
  EmberBuffer contents; /* by node, if there are filters: whether it has weight, and calls */
  GArray *filled;       /* guint32: those nodes, in the order in which they got either */
} EmberTreeBuilder;

void ember_tree_builder_init (EmberTreeBuilder *self, const EmberProfile *profile, const EmberQuery *query);
void ember_tree_builder_clear (EmberTreeBuilder *self);

/* Each entry's `stack` becomes its node before the filters, or EMBER_NONE if it counts for nothing. An entry
 * whose weight goes to another function loses its calls. */
void ember_tree_builder_place (EmberTreeBuilder *self, EmberStackEntry *entries, guint32 n_entries);

/* Applies the filters. Returns where they take each node that was placed, to be freed with g_free(); or NULL
 * if all stay. @tree is initialised here, also when the job fails. */
EmberMove *ember_tree_builder_finish (EmberTreeBuilder *self, EmberTree *tree, EmberJob *job);

/* All of that at once: the entries end up with their nodes after the filters. */
gboolean ember_build_tree (EmberTree *tree, const EmberProfile *profile, const EmberQuery *query,
                           EmberStatsByStack *by_stack, EmberJob *job);

/* Where the query takes each stack of the profile, groups aside: entry i of @by_stack is one call of stack i,
 * treated as above. Both start from zeroes, and must be cleared. */
gboolean ember_build_tree_of_stacks (EmberTree *tree, EmberStatsByStack *by_stack,
                                     const EmberProfile *profile, const EmberQuery *query, EmberJob *job);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTreeBuilder, ember_tree_builder_clear)
