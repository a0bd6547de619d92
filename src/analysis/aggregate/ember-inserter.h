/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Copies stacks, with their ancestors, into a tree, and remembers where each went. */

#pragma once

#include "ember-origin.h"
#include "ember-tree.h"

typedef struct
{
  /*< private >*/
  EmberTree *tree;
  const EmberStack *stacks;
  const EmberOrigins *origins;
  EmberBuffer known;    /* by stack: its node, or 0 */
  EmberBuffer inserted; /* the stacks that are known, if `base` can change */
  gsize n_inserted;
  gboolean has_bases;
  gboolean is_one_to_one; /* no two stacks get the same node, so none has to be searched for */
  guint32 base;           /* the node that stands for the empty stack */
} EmberInserter;

/* Runs of frames are folded by @origins, unless that is NULL. Without @has_bases, all stacks go under the
 * root. */
void ember_inserter_init (EmberInserter *self, EmberTree *tree, const EmberStack *stacks, guint32 n_stacks,
                          const EmberOrigins *origins, gboolean has_bases);
void ember_inserter_clear (EmberInserter *self);

/*< private >*/
guint32 ember_inserter_insert_path (EmberInserter *self, guint32 base, EmberStackId stack);

/*< public >*/

/* The node of @stack under the node @base. */
static inline guint32
ember_inserter_insert (EmberInserter *self, guint32 base, EmberStackId stack)
{
  guint32 *known = self->known.data;
  guint32 parent;

  if (known[stack] != 0 && base == self->base)
    return known[stack];
  if (!self->is_one_to_one || (parent = known[self->stacks[stack].parent]) == 0)
    return ember_inserter_insert_path (self, base, stack);

  return known[stack] = ember_tree_append (self->tree, parent, self->stacks[stack].frame);
}

/* Fetches what it takes to insert a stack. Each fetch needs the one before, so name each stack as @third,
 * then as @second and then as @first, some time apart. GCC drops a function that only prefetches, unless it
 * is inlined first. */
G_ALWAYS_INLINE static inline void
ember_inserter_prefetch (const EmberInserter *self, EmberStackId first, EmberStackId second,
                         EmberStackId third)
{
  const guint32 *known = self->known.data;

  __builtin_prefetch (&known[third]);
  __builtin_prefetch (&self->stacks[third]);
  __builtin_prefetch (&known[self->stacks[second].parent]);
  __builtin_prefetch (&self->tree->nodes[known[self->stacks[first].parent]]);
}

static inline gboolean
ember_inserter_is_foreign (const EmberInserter *self, EmberStackId stack)
{
  return ember_origins_get (self->origins, self->stacks[stack].frame) != EMBER_ORIGIN_OWN;
}

/* Whether the top of @stack goes into the frame below it. Only a tree's stacks have groups at their roots. */
static inline gboolean
ember_inserter_folds (const EmberInserter *self, EmberStackId stack)
{
  return self->origins != NULL
         && self->stacks[stack].depth
                > (self->tree->grouped && self->stacks != self->tree->profile->stacks ? 2 : 1)
         && ember_inserter_is_foreign (self, stack)
         && ember_inserter_is_foreign (self, self->stacks[stack].parent);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberInserter, ember_inserter_clear)
