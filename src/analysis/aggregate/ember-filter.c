/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-filter.h"

#include "ember-pattern.h"

#define NODES_PER_POLL 4096
#define DROPPED ((EmberMove){ EMBER_NONE, FALSE })

typedef struct
{
  const EmberTree *from;
  EmberTree *to;
  EmberMove *moves;
  guint32 *anchors; /* by node, while a focus has not begun: the node of @to that it will hang under */
  EmberPattern pattern;
  GArray *path;     /* EmberStringId */
  EmberBy identity; /* by function or by name */
  guint8 *recurs;   /* by node: an ancestor is the same function */
} Pass;

static EmberStringId
function_of (const EmberTree *tree, guint32 node, EmberBy identity)
{
  return ember_node_name_of_frame (tree->profile, tree->nodes[node].frame, identity);
}

static EmberMove
keep_under (Pass *self, guint32 parent, guint32 node)
{
  if (parent == EMBER_NONE)
    return DROPPED;

  return (EmberMove){ ember_tree_descend (self->to, parent, self->from->nodes[node].frame), TRUE };
}

static EmberMove
focus (Pass *self, guint32 node, guint32 parent)
{
  guint32 anchor = self->anchors[parent];

  if (anchor == EMBER_NONE)
    return keep_under (self, self->moves[parent].node, node);
  if (ember_pattern_test_frame (&self->pattern, self->from->nodes[node].frame))
    return keep_under (self, anchor, node);

  self->anchors[node] = anchor;
  return DROPPED;
}

static EmberMove
focus_path (Pass *self, guint32 node, guint32 parent)
{
  guint32 anchor = self->anchors[parent];
  guint32 step = self->from->nodes[node].depth - (self->from->grouped ? 2 : 1);

  if (step >= self->path->len)
    return keep_under (self, self->moves[parent].node, node);
  if (!ember_node_name_is_meant (self->from->profile, function_of (self->from, node, EMBER_BY_FUNCTION),
                                 g_array_index (self->path, EmberStringId, step)))
    return DROPPED;
  if (step + 1 == self->path->len)
    return keep_under (self, anchor, node);

  self->anchors[node] = anchor;
  return DROPPED;
}

static EmberMove
collapse (Pass *self, guint32 node, guint32 above)
{
  EmberStringId name = function_of (self->from, node, self->identity);

  if (self->recurs[node])
    for (guint32 other = above; ember_tree_is_function (self->to, other);
         other = self->to->nodes[other].parent)
      if (function_of (self->to, other, self->identity) == name)
        return (EmberMove){
          ember_tree_descend (self->to, self->to->nodes[other].parent, self->from->nodes[node].frame), TRUE
        };

  return keep_under (self, above, node);
}

static EmberMove
move_function (Pass *self, EmberFilterKind kind, guint32 node)
{
  EmberFrameId frame = self->from->nodes[node].frame;
  guint32 parent = self->from->nodes[node].parent;
  guint32 above = self->moves[parent].node;

  switch (kind)
    {
    case EMBER_FILTER_FOCUS:
      return focus (self, node, parent);
    case EMBER_FILTER_FOCUS_PATH:
      return focus_path (self, node, parent);
    case EMBER_FILTER_HIDE:
    case EMBER_FILTER_HIDE_MODULE:
      if (kind == EMBER_FILTER_HIDE
              ? ember_pattern_test_frame (&self->pattern, frame)
              : ember_pattern_test (&self->pattern, self->from->profile->frames[frame].module))
        return (EmberMove){ above, FALSE };
      return keep_under (self, above, node);
    case EMBER_FILTER_DROP:
      return ember_pattern_test_frame (&self->pattern, frame) ? DROPPED : keep_under (self, above, node);
    case EMBER_FILTER_COLLAPSE_RECURSION:
    default:
      return collapse (self, node, above);
    }
}

static guint8 *
find_recursion (const EmberTree *tree, EmberBy identity)
{
  const EmberNode *links = tree->nodes;
  g_autofree guint32 *on_path = g_new0 (guint32, ember_strings_get_count (tree->profile->strings));
  guint8 *recurs = g_new0 (guint8, tree->n_nodes);

  for (guint32 node = links[0].first_child; node != 0;)
    {
      recurs[node] = on_path[function_of (tree, node, identity)]++ > 0;
      if (links[node].first_child != 0)
        {
          node = links[node].first_child;
          continue;
        }

      for (; node != 0 && links[node].next_sibling == 0; node = links[node].parent)
        on_path[function_of (tree, node, identity)]--;

      on_path[function_of (tree, node, identity)]--;
      node = links[node].next_sibling;
    }

  return recurs;
}

static GArray *
find_path (const EmberProfile *profile, const char *text)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  g_auto (GStrv) names = ember_path_split (text);

  for (gsize i = 0; names[i] != NULL; i++)
    {
      EmberStringId name = ember_profile_find_string (profile, names[i]);

      g_array_append_val (path, name);
    }

  return path;
}

static void
run (Pass *self, EmberFilterKind kind, EmberJob *job)
{
  for (guint32 node = 0; node < self->from->n_nodes; node++)
    {
      if (node % NODES_PER_POLL == 0 && !ember_job_poll (job))
        return;

      self->anchors[node] = EMBER_NONE;
      if (ember_tree_is_function (self->from, node))
        {
          self->moves[node] = move_function (self, kind, node);
          continue;
        }

      /* The root and the groups stay. */
      self->anchors[node] = node > 0 ? keep_under (self, 0, node).node : 0;
      self->moves[node] = (EmberMove){ self->anchors[node], FALSE };
    }
}

EmberMove *
ember_filter_apply (const EmberFilter *self, EmberBy by, const EmberTree *from, EmberTree *to, EmberJob *job)
{
  const EmberProfile *profile = from->profile;
  g_autoptr (GArray) path = find_path (profile, self->kind == EMBER_FILTER_FOCUS_PATH ? self->argument : "");
  g_autofree guint32 *anchors = g_new (guint32, from->n_nodes);
  EmberBy identity = by == EMBER_BY_NAME ? EMBER_BY_NAME : EMBER_BY_FUNCTION;
  g_autofree guint8 *recurs =
      self->kind == EMBER_FILTER_COLLAPSE_RECURSION ? find_recursion (from, identity) : NULL;
  Pass pass = {
    from, to, g_new0 (EmberMove, from->n_nodes), anchors, .path = path, .identity = identity, .recurs = recurs
  };

  if (self->kind != EMBER_FILTER_FOCUS_PATH && self->kind != EMBER_FILTER_COLLAPSE_RECURSION)
    ember_pattern_init (&pass.pattern, self->argument, profile, self->kind == EMBER_FILTER_FOCUS, job);

  run (&pass, self->kind, job);
  ember_pattern_clear (&pass.pattern);

  return pass.moves;
}
