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
    return self->profile->functions[self->nodes[node].frame];

  return self->trie.nodes[node].key;
}

guint8 *
ember_tree_dup_path_ends (const EmberTree *self, const char *const *names)
{
  guint length = g_strv_length ((GStrv) names);
  g_autofree EmberStringId *wanted = g_new0 (EmberStringId, length + 1);
  guint8 *on_path = g_new0 (guint8, self->trie.n_nodes);

  for (guint i = 0; i < length; i++)
    wanted[i] = ember_node_name_find (self->profile, names[i]);

  on_path[0] = TRUE;
  for (guint32 node = 1; node < self->trie.n_nodes; node++)
    on_path[node] = on_path[self->nodes[node].parent] && self->nodes[node].depth <= length
                    && ember_node_name_is_meant (self->profile, ember_tree_get_name_id (self, node),
                                                 wanted[self->nodes[node].depth - 1]);

  for (guint32 node = 0; node < self->trie.n_nodes; node++)
    on_path[node] &= self->nodes[node].depth == length;

  return on_path;
}
