/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Copies stacks, with their ancestors, into a tree, and remembers where each went. */

#pragma once

#include "ember-origin.h"
#include "ember-tree.h"

typedef struct
{
  /* Each stack gets a node of its own under the root, named after its function. None is searched for. */
  gboolean is_one_to_one;

  /*< private >*/
  EmberTree *tree;
  const EmberStack *stacks;
  const EmberOrigins *origins;
  EmberBuffer known;    /* by stack: its node, or 0 */
  EmberBuffer inserted; /* the stacks that are known, if `base` can change */
  gsize n_inserted;
  gboolean has_bases;
  guint32 base; /* the node that stands for the empty stack */
} EmberInserter;

/* Runs of frames are folded by @origins, unless that is NULL. Without @has_bases, all stacks go under the
 * root. */
void ember_inserter_init (EmberInserter *self, EmberTree *tree, const EmberStack *stacks, guint32 n_stacks,
                          const EmberOrigins *origins, gboolean has_bases);
void ember_inserter_clear (EmberInserter *self);

/* The node of @stack under the node @base. */
guint32 ember_inserter_insert (EmberInserter *self, guint32 base, EmberStackId stack);

/* The same, quicker, for an inserter that is one to one. */
static inline guint32
ember_inserter_copy (EmberInserter *self, EmberStackId stack)
{
  guint32 *known = self->known.data;
  EmberFrameId frame;
  guint32 parent;

  if (known[stack] != 0)
    return known[stack];
  if ((parent = known[self->stacks[stack].parent]) == 0)
    return ember_inserter_insert (self, EMBER_ROOT_NODE, stack);

  frame = self->stacks[stack].frame;
  return known[stack] = ember_tree_append (self->tree, parent, frame, self->tree->profile->functions[frame]);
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
