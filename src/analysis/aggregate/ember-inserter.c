/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-inserter.h"

void
ember_inserter_init (EmberInserter *self, EmberTree *tree, const EmberStack *stacks, guint32 n_stacks,
                     const EmberOrigins *origins, gboolean has_bases)
{
  *self = (EmberInserter){ .tree = tree, .stacks = stacks, .origins = origins, .has_bases = has_bases };
  self->is_one_to_one =
      origins == NULL && !has_bases && !tree->grouped
      && (tree->by == EMBER_BY_FRAME
          || (tree->by == EMBER_BY_FUNCTION && !ember_tree_merges_frames (tree->profile, tree->by)));
  ember_buffer_grow (&self->known, n_stacks * sizeof (guint32));
}

void
ember_inserter_clear (EmberInserter *self)
{
  ember_buffer_clear (&self->known);
  ember_buffer_clear (&self->inserted);
}

static void
set_base (EmberInserter *self, guint32 base)
{
  guint32 *known = self->known.data;

  for (; base != self->base && self->n_inserted > 0; self->n_inserted--)
    known[((EmberStackId *) self->inserted.data)[self->n_inserted - 1]] = 0;

  self->base = base;
}

static guint32
descend (EmberInserter *self, guint32 parent, EmberStackId stack)
{
  EmberFrameId frame = self->stacks[stack].frame;

  if (self->is_one_to_one)
    return ember_tree_append (self->tree, parent, frame, self->tree->profile->functions[frame]);

  return ember_inserter_folds (self, stack) ? parent : ember_tree_descend (self->tree, parent, frame);
}

guint32
ember_inserter_insert (EmberInserter *self, guint32 base, EmberStackId stack)
{
  guint32 *known = self->known.data;
  EmberStackId *inserted;
  gsize end;
  guint32 node;

  set_base (self, base);
  if (known[stack] != 0)
    return known[stack];

  end = self->n_inserted;
  inserted = ember_buffer_ensure (&self->inserted, (end + self->stacks[stack].depth) * sizeof (EmberStackId));

  for (; stack != EMBER_STACK_EMPTY && known[stack] == 0; stack = self->stacks[stack].parent)
    inserted[end++] = stack;

  node = stack != EMBER_STACK_EMPTY ? known[stack] : base;
  for (gsize i = end; i-- > self->n_inserted;)
    node = known[inserted[i]] = descend (self, node, inserted[i]);

  if (self->has_bases)
    self->n_inserted = end;
  return node;
}
