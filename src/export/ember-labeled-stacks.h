/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The self weights of a query's stacks, kept apart by their labels. Time in a call has the labels of that
 * call and of all its callers; where two have the same key, the inner one counts. */

#pragma once

#include "ember-build-tree.h"
#include "ember-trie.h"

typedef struct
{
  EmberTree tree;
  EmberStatsByStack weights; /* an entry's `stack` is a node of the tree, or EMBER_NONE */

  /*< private >*/
  EmberTrie chains;     /* of labels, the outermost first; a key is the address of one call's or sample's */
  GArray *entry_chains; /* guint32, by entry */
} EmberLabeledStacks;

/* Reads all rows of the range. FALSE if the job fails; @self must be cleared either way. */
gboolean ember_labeled_stacks_init (EmberLabeledStacks *self, const EmberProfile *profile,
                                    const EmberQuery *query, EmberJob *job);
void ember_labeled_stacks_clear (EmberLabeledStacks *self);

/* Replaces @labels, an array of EmberLabel, by those of an entry. */
void ember_labeled_stacks_list_labels (const EmberLabeledStacks *self, guint32 entry, GArray *labels);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberLabeledStacks, ember_labeled_stacks_clear)
