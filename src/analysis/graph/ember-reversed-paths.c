/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-reversed-paths.h"

#include "ember-trie.h"

#define NODES_PER_POLL 1024

struct _EmberReversedPaths
{
  EmberTree tree;
  guint32 *ends;   /* by node of the graph: where its reversed path ends */
  EmberTrie links; /* a child of the root for each pair of a path and a frame in front of it */
  GArray *targets; /* guint32, by link: where that longer path ends */
  guint32 *copies; /* by node of the tree: its copy, or 0 */
  GArray *pending; /* guint32: scratch */
};

static guint64
make_key (guint32 path, EmberFrameId frame)
{
  return (guint64) path << 32 | frame;
}

/* Returns the end of the path that is @path with @frame in front. A group stays at the root. */
static guint32
prepend (EmberReversedPaths *self, guint32 path, EmberFrameId frame)
{
  GArray *pending = g_array_set_size (self->pending, 0);
  guint32 link = 0;
  guint32 end;

  for (; ember_tree_is_function (&self->tree, path); path = self->tree.nodes[path].parent)
    {
      link = ember_trie_find (&self->links, 0, make_key (path, frame));
      if (link != 0)
        break;

      g_array_append_val (pending, path);
    }

  end = link != 0 ? g_array_index (self->targets, guint32, link)
                  : ember_tree_descend (&self->tree, path, frame);
  for (guint i = pending->len; i-- > 0;)
    {
      path = g_array_index (pending, guint32, i);
      end = ember_tree_descend (&self->tree, end, self->tree.nodes[path].frame);
      ember_trie_add (&self->links, 0, make_key (path, frame));
      g_array_append_val (self->targets, end);
    }

  return end;
}

EmberReversedPaths *
ember_reversed_paths_new (const EmberCallgraph *graph, guint64 max_steps, EmberJob *job)
{
  g_autoptr (EmberReversedPaths) self = g_new0 (EmberReversedPaths, 1);

  ember_tree_init (&self->tree, graph->profile, graph->query->by, graph->group_depth > 0);
  ember_trie_init (&self->links);
  self->ends = g_new0 (guint32, graph->n_nodes);
  self->targets = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 1);
  self->pending = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      if (self->links.n_nodes > max_steps || (id % NODES_PER_POLL == 0 && !ember_job_poll (job)))
        return NULL;

      self->ends[id] = prepend (self, self->ends[graph->nodes[id].parent], graph->nodes[id].frame);
    }

  self->copies = g_new0 (guint32, self->tree.n_nodes);
  return g_steal_pointer (&self);
}

void
ember_reversed_paths_free (EmberReversedPaths *self)
{
  ember_tree_clear (&self->tree);
  ember_trie_clear (&self->links);
  g_array_unref (self->targets);
  g_array_unref (self->pending);
  g_free (self->ends);
  g_free (self->copies);
  g_free (self);
}

guint32
ember_reversed_paths_copy (EmberReversedPaths *self, guint32 node, EmberTree *tree)
{
  GArray *pending = g_array_set_size (self->pending, 0);
  guint32 path = self->ends[node];
  guint32 end;

  for (; path != 0 && self->copies[path] == 0; path = self->tree.nodes[path].parent)
    g_array_append_val (pending, path);

  end = self->copies[path];
  for (guint i = pending->len; i-- > 0;)
    {
      path = g_array_index (pending, guint32, i);
      end = self->copies[path] = ember_tree_descend (tree, end, self->tree.nodes[path].frame);
    }

  return end;
}
