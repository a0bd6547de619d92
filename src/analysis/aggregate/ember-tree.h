/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A tree of frames in the making, in which siblings with the same name are one node. Its nodes become those
 * of a graph as they are. */

#pragma once

#include "ember-node-name.h"
#include "ember-node.h"

typedef struct
{
  const EmberProfile *profile;
  EmberBy by;
  gboolean grouped; /* the nodes at depth 1 are threads or processes */
  EmberNode *nodes;
  guint32 n_nodes;
  guint32 max_depth;

  /*< private >*/
  EmberBuffer buffer;
  EmberBuffer n_children; /* guint8 by node; stops where the children are hashed */
  guint32 *slots;
  guint32 n_slots;
  guint32 n_hashed;
} EmberTree;

void ember_tree_init (EmberTree *self, const EmberProfile *profile, EmberBy by, gboolean grouped);
void ember_tree_clear (EmberTree *self);

/* Makes room for about so many nodes, which saves growing by steps. */
void ember_tree_reserve (EmberTree *self, guint32 n_nodes);

/* Whether any two frames of the profile's stacks have one name in such a tree. */
gboolean ember_tree_merges_frames (const EmberProfile *profile, EmberBy by);

/* The child of @parent that stands for @frame; a new one if there is none. */
guint32 ember_tree_descend (EmberTree *self, guint32 parent, EmberFrameId frame);

/* Hands over the nodes, and leaves the tree cleared. */
EmberBuffer ember_tree_steal_nodes (EmberTree *self);

/* The nodes in the form of a profile's stacks. Free them with g_free(). */
EmberStack *ember_tree_dup_stacks (const EmberTree *self);

/* By node: whether these names lead to it. Bare names can lead to several. Free it with g_free(). */
guint8 *ember_tree_dup_path_ends (const EmberTree *self, const char *const *names);

/* A new child, for a caller that knows that there is none like it. ember_tree_descend() may not find it, so a
 * tree is grown by only one of the two. */
static inline guint32
ember_tree_append (EmberTree *self, guint32 parent, EmberFrameId frame, EmberStringId name_id)
{
  guint32 id = self->n_nodes++;
  EmberNode *nodes = self->nodes = ember_buffer_ensure (&self->buffer, self->n_nodes * sizeof (EmberNode));
  guint32 depth = nodes[parent].depth + 1;

  self->max_depth = MAX (self->max_depth, depth);
  nodes[id] = (EmberNode){ parent, 0, nodes[parent].first_child, depth, name_id, frame };
  nodes[parent].first_child = id;
  return id;
}

static inline gboolean
ember_tree_is_function (const EmberTree *self, guint32 node)
{
  return self->nodes[node].depth > (self->grouped ? 1 : 0);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTree, ember_tree_clear)
