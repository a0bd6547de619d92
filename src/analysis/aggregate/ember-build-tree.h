/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Grows the tree that a query makes of some stacks: grouped, grafted, filtered, and merged by name. */

#pragma once

#include "ember-filter.h"
#include "ember-inserter.h"
#include "ember-stack-columns.h"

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

/* The same for columns. @nodes has their stacks, or EMBER_STACK_EMPTY for one that is left out; they become
 * nodes. If the builder folds frames, @call_nodes gets those too, but EMBER_NONE for a stack that loses its
 * calls. Else it must be @nodes. */
void ember_tree_builder_place_columns (EmberTreeBuilder *self, const EmberGroupedColumns *source,
                                       guint32 *nodes, guint32 *call_nodes);

static inline gboolean
ember_tree_builder_folds (const EmberTreeBuilder *self)
{
  return self->folding != NULL;
}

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
