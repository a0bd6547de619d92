/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trie.h"

void
ember_trie_init (EmberTrie *self)
{
  *self = (EmberTrie){ 0 };
  ember_trie_add_root (self);
}

void
ember_trie_clear (EmberTrie *self)
{
  ember_buffer_clear (&self->buffer);
  g_free (self->slots);
  *self = (EmberTrie){ 0 };
}

guint32
ember_trie_add_root (EmberTrie *self)
{
  self->nodes = ember_buffer_ensure (&self->buffer, ((gsize) self->n_nodes + 1) * sizeof (EmberTrieNode));
  return self->n_nodes++;
}

static void
place (EmberTrie *self, guint32 id)
{
  guint32 i = ember_trie_hash (self->nodes[id].parent, self->nodes[id].key);

  while (self->slots[i & self->mask] != 0)
    i++;
  self->slots[i & self->mask] = id;
}

static void
hash_node (EmberTrie *self, guint32 id)
{
  if (++self->n_hashed > self->mask / 2)
    {
      g_autofree guint32 *old_slots = self->slots;
      guint32 n_old_slots = old_slots != NULL ? self->mask + 1 : 0;

      self->mask = MAX (n_old_slots * 4, 64) - 1;
      self->slots = g_new0 (guint32, (gsize) self->mask + 1);
      for (guint32 i = 0; i < n_old_slots; i++)
        if (old_slots[i] != 0)
          place (self, old_slots[i]);
    }

  place (self, id);
}

guint32
ember_trie_add (EmberTrie *self, guint32 parent, guint64 key)
{
  guint32 id = ember_trie_add_root (self);
  EmberTrieNode *above = &self->nodes[parent];

  self->nodes[id] = (EmberTrieNode){ .key = key, .parent = parent, .previous_sibling = above->last_child };
  above->last_child = id;
  above->key_bits |= ember_trie_get_key_bit (key);

  if (above->n_chained > EMBER_TRIE_MAX_CHAIN)
    hash_node (self, id);
  else if (++above->n_chained > EMBER_TRIE_MAX_CHAIN)
    for (guint32 child = id; child != 0; child = self->nodes[child].previous_sibling)
      hash_node (self, child);

  return id;
}
