/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-tree.h"

void
ember_tree_init (EmberTree *self, const EmberProfile *profile, EmberBy by, gboolean grouped)
{
  *self = (EmberTree){ .profile = profile, .by = by, .grouped = grouped };
  self->nodes = ember_buffer_ensure (&self->buffer, sizeof (EmberStack));
  ember_trie_init (&self->trie);
}

void
ember_tree_clear (EmberTree *self)
{
  ember_buffer_clear (&self->buffer);
  ember_trie_clear (&self->trie);
}

static EmberStringId
name_under (const EmberTree *self, guint32 parent, EmberFrameId frame)
{
  return ember_node_name_of_frame (self->profile, frame,
                                   self->grouped && parent == 0 ? EMBER_BY_FUNCTION : self->by);
}

guint32
ember_tree_descend (EmberTree *self, guint32 parent, EmberFrameId frame)
{
  guint64 key = self->by == EMBER_BY_FRAME ? frame : name_under (self, parent, frame);
  guint32 node = ember_trie_find (&self->trie, parent, key);

  if (node != 0)
    return node;

  node = ember_trie_add (&self->trie, parent, key);
  self->nodes = ember_buffer_ensure (&self->buffer, ((gsize) node + 1) * sizeof (EmberStack));
  self->nodes[node] = (EmberStack){ parent, frame, self->nodes[parent].depth + 1 };

  return node;
}

EmberStringId
ember_tree_get_name_id (const EmberTree *self, guint32 node)
{
  if (self->by == EMBER_BY_FRAME)
    return self->profile->frames[self->nodes[node].frame].name;

  return self->trie.nodes[node].key;
}

guint32
ember_tree_find_path (const EmberTree *self, const char *const *names)
{
  guint32 node = 0;

  for (gsize i = 0; names[i] != NULL; i++)
    {
      node = ember_trie_find (&self->trie, node, ember_node_name_find (self->profile, names[i]));
      if (node == 0)
        return EMBER_NONE;
    }

  return node;
}
