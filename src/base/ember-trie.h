/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A growing tree in which a node is found by its parent and a 64-bit key. Node 0 is the root, and a child's
 * id is above its parent's.
 *
 * Most nodes have a few children, which are chained; they lie close in memory, so even a tree of millions
 * rarely misses the cache. Only the children of a node that has many go through a hash table. */

#pragma once

#include "ember-buffer.h"

#define EMBER_TRIE_MAX_CHAIN 6

typedef struct
{
  guint64 key;
  guint32 parent;
  guint32 last_child;       /* 0: none */
  guint32 previous_sibling; /* 0: none */

  /*< private >*/
  guint16 n_chained; /* its children; above EMBER_TRIE_MAX_CHAIN they are hashed, and not counted */
  guint16 key_bits;  /* a bit for each child's key, so that few searches in vain look at the children */
} EmberTrieNode;

typedef struct
{
  EmberTrieNode *nodes;
  guint32 n_nodes;

  /*< private >*/
  EmberBuffer buffer;
  guint32 *slots;
  guint32 mask;
  guint32 n_hashed;
} EmberTrie;

void ember_trie_init (EmberTrie *self);
void ember_trie_clear (EmberTrie *self);

/* Adds a child that ember_trie_find() did not find. */
guint32 ember_trie_add (EmberTrie *self, guint32 parent, guint64 key);

/* Adds a node that is nobody's child. */
guint32 ember_trie_add_root (EmberTrie *self);

static inline guint32
ember_trie_hash (guint32 parent, guint64 key)
{
  guint64 mixed = key ^ (key >> 32) ^ ((guint64) parent << 32);

  return mixed * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 32;
}

static inline guint16
ember_trie_get_key_bit (guint64 key)
{
  return 1U << (key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 60);
}

/* 0 if there is no such child. */
static inline guint32
ember_trie_find (const EmberTrie *self, guint32 parent, guint64 key)
{
  const EmberTrieNode *nodes = self->nodes;
  guint32 id;

  if ((nodes[parent].key_bits & ember_trie_get_key_bit (key)) == 0)
    return 0;

  if (nodes[parent].n_chained <= EMBER_TRIE_MAX_CHAIN)
    {
      for (id = nodes[parent].last_child; id != 0 && nodes[id].key != key;)
        id = nodes[id].previous_sibling;
      return id;
    }

  for (guint32 i = ember_trie_hash (parent, key);; i++)
    {
      id = self->slots[i & self->mask];
      if (id == 0 || (nodes[id].key == key && nodes[id].parent == parent))
        return id;
    }
}

static inline guint32
ember_trie_ensure (EmberTrie *self, guint32 parent, guint64 key)
{
  guint32 id = ember_trie_find (self, parent, key);

  return G_LIKELY (id != 0) ? id : ember_trie_add (self, parent, key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTrie, ember_trie_clear)
