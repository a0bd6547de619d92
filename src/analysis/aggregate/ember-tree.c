/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-tree.h"

#include "ember-trie.h"

/* As in a trie, a few children are found along their chain, and many through a hash table. */
#define MAX_CHAIN EMBER_TRIE_MAX_CHAIN

void
ember_tree_init (EmberTree *self, const EmberProfile *profile, EmberBy by, gboolean grouped)
{
  *self = (EmberTree){ .profile = profile, .by = by, .grouped = grouped, .n_nodes = 1 };
  self->nodes = ember_buffer_ensure (&self->buffer, sizeof (EmberNode));
  ember_buffer_ensure (&self->n_children, 1);
}

void
ember_tree_clear (EmberTree *self)
{
  ember_buffer_clear (&self->buffer);
  ember_buffer_clear (&self->n_children);
  g_clear_pointer (&self->slots, g_free);
}

void
ember_tree_reserve (EmberTree *self, guint32 n_nodes)
{
  self->nodes = ember_buffer_ensure (&self->buffer, n_nodes * sizeof (EmberNode));
}

static gpointer
find_merged_frames (const EmberProfile *profile, gconstpointer data)
{
  g_autofree guint8 *is_seen = g_new0 (guint8, ember_strings_get_count (profile->strings));
  g_autofree guint8 *is_used = g_new0 (guint8, profile->n_frames);
  gboolean *merges = g_atomic_rc_box_new0 (gboolean);

  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    is_used[profile->stacks[id].frame] = TRUE;
  for (EmberFrameId id = 0; id < profile->n_frames && !*merges; id++)
    *merges = is_used[id] && is_seen[ember_node_name_of_frame (profile, id, *(const EmberBy *) data)]++ > 0;

  return merges;
}

gboolean
ember_tree_merges_frames (const EmberProfile *profile, EmberBy by)
{
  g_autofree char *key = g_strdup_printf ("merges frames %d", by);

  return by != EMBER_BY_FRAME
         && *(const gboolean *) ember_profile_get_derived (profile, key, find_merged_frames, &by);
}

EmberBuffer
ember_tree_steal_nodes (EmberTree *self)
{
  EmberBuffer nodes = self->buffer;

  self->buffer = (EmberBuffer){ 0 };
  ember_tree_clear (self);
  ember_buffer_trim (&nodes, self->n_nodes * sizeof (EmberNode));

  return nodes;
}

EmberStack *
ember_tree_dup_stacks (const EmberTree *self)
{
  EmberStack *stacks = g_new (EmberStack, self->n_nodes);

  for (guint32 id = 0; id < self->n_nodes; id++)
    stacks[id] = (EmberStack){ self->nodes[id].parent, self->nodes[id].frame, self->nodes[id].depth };

  return stacks;
}

static EmberStringId
name_under (const EmberTree *self, guint32 parent, EmberFrameId frame)
{
  return ember_node_name_of_frame (self->profile, frame,
                                   self->grouped && parent == 0 ? EMBER_BY_FUNCTION : self->by);
}

/* What tells a node from its siblings. */
static inline guint32
get_key (const EmberTree *self, const EmberNode *node)
{
  return self->by == EMBER_BY_FRAME ? node->frame : node->name_id;
}

/* The slot that has the like of @node, or the free one where it belongs. */
static guint32 *
find_slot (const EmberTree *self, const EmberNode *node)
{
  guint32 key = get_key (self, node);

  for (guint32 i = ember_trie_hash (node->parent, key);; i++)
    {
      guint32 *slot = &self->slots[i & (self->n_slots - 1)];

      if (*slot == 0
          || (self->nodes[*slot].parent == node->parent && get_key (self, &self->nodes[*slot]) == key))
        return slot;
    }
}

static void
put_in_free_slot (EmberTree *self, guint32 id)
{
  guint32 i = ember_trie_hash (self->nodes[id].parent, get_key (self, &self->nodes[id]));

  while (self->slots[i & (self->n_slots - 1)] != 0)
    i++;
  self->slots[i & (self->n_slots - 1)] = id;
}

static void
hash_node (EmberTree *self, guint32 id)
{
  if (++self->n_hashed > self->n_slots / 2)
    {
      g_autofree guint32 *old_slots = self->slots;
      guint32 n_old_slots = self->n_slots;

      self->n_slots = MAX (n_old_slots * 4, 64);
      self->slots = g_new0 (guint32, self->n_slots);
      for (guint32 i = 0; i < n_old_slots; i++)
        if (old_slots[i] != 0)
          put_in_free_slot (self, old_slots[i]);
    }

  put_in_free_slot (self, id);
}

static inline guint32
find_node (const EmberTree *self, const EmberNode *wanted)
{
  guint32 id = self->nodes[wanted->parent].first_child;

  if (((const guint8 *) self->n_children.data)[wanted->parent] > MAX_CHAIN)
    return *find_slot (self, wanted);

  while (id != 0 && get_key (self, &self->nodes[id]) != get_key (self, wanted))
    id = self->nodes[id].next_sibling;

  return id;
}

guint32
ember_tree_descend (EmberTree *self, guint32 parent, EmberFrameId frame)
{
  EmberNode node = { .parent = parent,
                     .name_id = self->by == EMBER_BY_FRAME ? self->profile->functions[frame]
                                                           : name_under (self, parent, frame),
                     .frame = frame };
  guint32 id = find_node (self, &node);
  guint8 *n_children;

  if (id != 0)
    return id;

  id = ember_tree_append (self, parent, frame, node.name_id);
  n_children = (guint8 *) ember_buffer_ensure (&self->n_children, self->n_nodes) + parent;
  if (*n_children > MAX_CHAIN)
    hash_node (self, id);
  else if (++*n_children > MAX_CHAIN)
    for (guint32 child = id; child != 0; child = self->nodes[child].next_sibling)
      hash_node (self, child);

  return id;
}

guint8 *
ember_tree_dup_path_ends (const EmberTree *self, const char *const *names)
{
  guint length = g_strv_length ((GStrv) names);
  g_autofree EmberStringId *wanted = g_new0 (EmberStringId, length + 1);
  guint8 *on_path = g_new0 (guint8, self->n_nodes);

  for (guint i = 0; i < length; i++)
    wanted[i] = ember_node_name_find (self->profile, names[i]);

  on_path[0] = TRUE;
  for (guint32 node = 1; node < self->n_nodes; node++)
    on_path[node] = on_path[self->nodes[node].parent] && self->nodes[node].depth <= length
                    && ember_node_name_is_meant (self->profile, self->nodes[node].name_id,
                                                 wanted[self->nodes[node].depth - 1]);

  for (guint32 node = 0; node < self->n_nodes; node++)
    on_path[node] &= self->nodes[node].depth == length;

  return on_path;
}
