/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-lines.h"

#include <math.h>

#include "ember-rows.h"

/* A branch starts out open if it holds this share of all, and is not too deep to read. */
#define HEAVY_SHARE 0.3
#define MAX_DEPTH_OPENED 10

GHashTable *
ember_folds_new (void)
{
  return g_hash_table_new (NULL, NULL);
}

void
ember_folds_set (GHashTable *folds, guint64 key, gboolean is_open)
{
  g_hash_table_insert (folds, GSIZE_TO_POINTER (key), GINT_TO_POINTER (is_open));
}

static guint64
extend_key (guint64 key, const char *name)
{
  const guint64 fnv_prime = G_GUINT64_CONSTANT (0x100000001b3);

  for (; *name != '\0'; name++)
    key = (key ^ (guint8) *name) * fnv_prime;

  return (key + 1) * fnv_prime;
}

void
ember_folds_reveal (GHashTable *folds, const char *const *path)
{
  guint64 key = 0;

  for (gsize i = 0; path != NULL && path[i] != NULL && path[i + 1] != NULL; i++)
    {
      key = extend_key (key, path[i]);
      ember_folds_set (folds, key, TRUE);
    }
}

EmberTableLinesQuestion *
ember_table_lines_question_copy (const EmberTableLinesQuestion *question)
{
  EmberTableLinesQuestion *self = g_memdup2 (question, sizeof *question);
  GHashTableIter iter;
  gpointer key, value;

  ember_result_ref (self->result);
  if (question->folds == NULL)
    return self;

  self->folds = ember_folds_new ();
  for (g_hash_table_iter_init (&iter, question->folds); g_hash_table_iter_next (&iter, &key, &value);)
    g_hash_table_insert (self->folds, key, value);

  return self;
}

void
ember_table_lines_question_free (EmberTableLinesQuestion *self)
{
  ember_result_unref (self->result);
  g_clear_pointer (&self->folds, g_hash_table_unref);
  g_free (self);
}

EmberColumn
ember_sort_get_column (EmberSort sort, const EmberTable *table)
{
  if (sort.column != EMBER_N_COLUMNS && ember_table_has_column (table, sort.column))
    return sort.column;

  return table->baseline != NULL ? EMBER_COLUMN_CHANGE : EMBER_COLUMN_SELF;
}

gboolean
ember_sort_is_descending (EmberSort sort)
{
  return !ember_column_is_text (sort.column) != !!sort.reverse;
}

static EmberTable *
tabulate_nodes (const EmberResult *result, const GArray *nodes)
{
  const EmberComparison *comparison = result->comparison;
  EmberSide side = result->question.side;
  const guint32 *own = (gpointer) nodes->data;
  g_autofree guint32 *others = NULL;

  if (comparison == NULL)
    return ember_table_new_for_nodes (result->graph, own, nodes->len, NULL, NULL, NULL);

  others = g_new (guint32, nodes->len + 1);
  for (guint i = 0; i < nodes->len; i++)
    others[i] = comparison->counterparts[side][own[i]];

  return ember_table_new_for_nodes (
      comparison->graphs[EMBER_SIDE_AFTER], side == EMBER_SIDE_AFTER ? own : others, nodes->len,
      comparison->graphs[EMBER_SIDE_BEFORE], side == EMBER_SIDE_AFTER ? others : own, &comparison->scaling);
}

/* By node: whether a match lies on a path through it. NULL without a search. */
static guint8 *
find_relevant (const EmberResult *result)
{
  const EmberCallgraph *graph = result->graph;
  guint8 *relevant = result->graph_matches != NULL ? g_new0 (guint8, graph->n_nodes) : NULL;

  for (guint32 id = 1; relevant != NULL && id < graph->n_nodes; id++)
    relevant[id] = relevant[graph->nodes[id].parent]
                   || ember_matches_has (result->graph_matches, graph->nodes[id].name_id);
  for (guint32 id = graph->n_nodes; relevant != NULL && id-- > 1;)
    relevant[graph->nodes[id].parent] |= relevant[id];

  return relevant;
}

static gboolean
is_open (const EmberTableLinesQuestion *question, guint32 node, guint64 key)
{
  const EmberCallgraph *graph = question->result->graph;
  gpointer chosen;

  if (g_hash_table_lookup_extended (question->folds, GSIZE_TO_POINTER (key), NULL, &chosen))
    return GPOINTER_TO_INT (chosen);

  return graph->nodes[node].depth < MAX_DEPTH_OPENED
         && ember_callgraph_get_total (graph, node)
                > HEAVY_SHARE * ember_callgraph_get_total (graph, EMBER_ROOT_NODE);
}

/* Onto @pending, so that they come off it in order. */
static void
push_children (const EmberTableLinesQuestion *question, const guint8 *relevant, const EmberBranch *parent,
               GArray *pending)
{
  const EmberCallgraph *graph = question->result->graph;
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (EmberTable) table = NULL;
  g_autofree guint32 *order = NULL;

  for (guint32 child = graph->nodes[parent->node].first_child; child != 0;
       child = graph->nodes[child].next_sibling)
    if (relevant == NULL || relevant[child])
      g_array_append_val (children, child);

  table = tabulate_nodes (question->result, children);
  order = ember_table_dup_order (table, ember_sort_get_column (question->sort, table),
                                 ember_sort_is_descending (question->sort));

  for (guint i = children->len; i-- > 0;)
    {
      EmberBranch branch = { .node = g_array_index (children, guint32, order[i]) };

      branch.key = extend_key (parent->key, table->rows[order[i]].name);
      branch.has_children = graph->nodes[branch.node].first_child != 0;
      branch.is_open = branch.has_children && is_open (question, branch.node, branch.key);
      g_array_append_val (pending, branch);
    }
}

static void
list_tree (EmberTableLines *self, const EmberTableLinesQuestion *question)
{
  g_autofree guint8 *relevant = find_relevant (question->result);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (EmberBranch));
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));

  self->rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->branches = g_array_new (FALSE, FALSE, sizeof (EmberBranch));

  for (push_children (question, relevant, &(EmberBranch){ EMBER_ROOT_NODE }, pending); pending->len > 0;)
    {
      EmberBranch branch = g_array_index (pending, EmberBranch, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      g_array_append_val (self->rows, nodes->len);
      g_array_append_val (nodes, branch.node);
      g_array_append_val (self->branches, branch);
      if (branch.is_open)
        push_children (question, relevant, &branch, pending);
    }

  self->table = tabulate_nodes (question->result, nodes);
}

EmberTableLines *
ember_table_lines_new (const EmberTableLinesQuestion *question)
{
  EmberTableLines *self = g_new0 (EmberTableLines, 1);
  EmberTable *table = question->result->table;

  self->result = ember_result_ref (question->result);
  if (question->folds != NULL)
    list_tree (self, question);
  else
    {
      self->table = ember_table_ref (table);
      self->rows = ember_rows_choose (table, question->result->question.search,
                                      ember_sort_get_column (question->sort, table),
                                      ember_sort_is_descending (question->sort));
    }

  for (guint32 row = 0; table->baseline != NULL && row < table->n_rows; row++)
    for (int of_total = FALSE; of_total <= TRUE; of_total++)
      self->largest_change[of_total] =
          MAX (self->largest_change[of_total], fabsl (ember_table_get_change (table, row, of_total).change));

  return self;
}

void
ember_table_lines_free (EmberTableLines *self)
{
  ember_result_unref (self->result);
  ember_table_unref (self->table);
  g_array_unref (self->rows);
  g_clear_pointer (&self->branches, g_array_unref);
  g_free (self);
}

guint32
ember_table_lines_find (const EmberTableLines *self, const char *name, const char *const *path)
{
  gboolean has_path = path != NULL && path[0] != NULL;
  guint32 namesake = EMBER_NONE;
  guint64 key = 0;

  for (gsize i = 0; has_path && path[i] != NULL; i++)
    key = extend_key (key, path[i]);

  for (guint line = 0; name != NULL && line < self->rows->len; line++)
    {
      const EmberTableRow *row = &self->table->rows[ember_table_lines_get_row (self, line)];
      const EmberBranch *branch = ember_table_lines_get_branch (self, line);

      if (!g_str_equal (row->name, name))
        continue;
      if (!has_path
          || (branch != NULL ? branch->key == key : row->group == NULL || g_str_equal (row->group, path[0])))
        return line;

      namesake = MIN (namesake, line);
    }

  return namesake;
}

GStrv
ember_table_lines_dup_widest_path (const EmberTableLines *self, guint line)
{
  const EmberTableRow *row = &self->table->rows[ember_table_lines_get_row (self, line)];
  const EmberCallgraph *graph = self->result->graph;
  EmberStringId label = ember_callgraph_find_name (graph, row->name);
  EmberStringId group = row->group != NULL ? ember_callgraph_find_name (graph, row->group) : EMBER_NONE;
  gboolean is_in_group = row->group == NULL;
  guint32 widest = EMBER_NONE;

  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      const EmberNode *node = &graph->nodes[walk.node];
      gboolean is_group = node->depth == graph->group_depth;

      if (is_group)
        is_in_group = node->name_id == group;
      if (is_in_group && node->name_id == label && is_group == row->is_group
          && (widest == EMBER_NONE
              || ember_callgraph_get_total (graph, walk.node) > ember_callgraph_get_total (graph, widest)))
        widest = walk.node;
    }

  return widest != EMBER_NONE ? ember_callgraph_dup_path (graph, widest) : NULL;
}
