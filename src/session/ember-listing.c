/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-listing.h"

#include <glib/gi18n.h>
#include <math.h>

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

GHashTable *
ember_folds_copy (GHashTable *folds)
{
  GHashTable *copy = ember_folds_new ();
  GHashTableIter iter;
  gpointer key, value;

  for (g_hash_table_iter_init (&iter, folds); g_hash_table_iter_next (&iter, &key, &value);)
    g_hash_table_insert (copy, key, value);

  return copy;
}

EmberListingOptions
ember_request_get_listing_options (const EmberRequest *request)
{
  return (EmberListingOptions){ request->sort, request->reverse, G_MAXUINT, .is_tree = request->lists_tree };
}

static void
choose_order (EmberListing *self, const EmberListingOptions *options, const EmberTable *table)
{
  /* Self weights say little about branches. */
  if (ember_table_has_column (table, options->sort))
    self->sort = options->sort;
  else if (table->lists_nodes)
    self->sort = table->baseline != NULL ? EMBER_COLUMN_TOTAL_CHANGE : EMBER_COLUMN_TOTAL;
  else
    self->sort = table->baseline != NULL ? EMBER_COLUMN_CHANGE : EMBER_COLUMN_SELF;

  self->is_descending = !ember_column_is_text (self->sort) != !!options->reverse;
}

static EmberTable *
tabulate_nodes (const EmberResult *result, const GArray *nodes)
{
  const EmberComparison *comparison = result->comparison;
  EmberSide side = result->request->side;
  const guint32 *drawn = (gpointer) nodes->data;
  g_autofree guint32 *after = NULL;
  g_autofree guint32 *before = NULL;

  if (comparison == NULL)
    return ember_table_new_for_nodes (result->drawn, drawn, nodes->len, NULL, NULL, NULL);

  after = g_new (guint32, nodes->len + 1);
  before = g_new (guint32, nodes->len + 1);
  for (guint i = 0; i < nodes->len; i++)
    {
      after[i] = ember_comparison_find_node (comparison, side, drawn[i], EMBER_SIDE_AFTER);
      before[i] = ember_comparison_find_node (comparison, side, drawn[i], EMBER_SIDE_BEFORE);
    }

  return ember_table_new_for_nodes (comparison->graphs[EMBER_SIDE_AFTER], after, nodes->len,
                                    comparison->graphs[EMBER_SIDE_BEFORE], before, &comparison->scaling);
}

/* By node: whether a match lies on a path through it. NULL without a search. */
static guint8 *
find_relevant (const EmberResult *result)
{
  const EmberCallgraph *graph = result->drawn;
  guint8 *relevant = result->drawn_matches != NULL ? g_new0 (guint8, graph->n_nodes) : NULL;

  for (guint32 id = 1; relevant != NULL && id < graph->n_nodes; id++)
    relevant[id] = relevant[graph->nodes[id].parent]
                   || ember_matches_has (result->drawn_matches, graph->nodes[id].name_id);
  for (guint32 id = graph->n_nodes; relevant != NULL && id-- > 1;)
    relevant[graph->nodes[id].parent] |= relevant[id];

  return relevant;
}

typedef struct
{
  EmberListing *listing;
  const EmberListingOptions *options;
  const guint8 *relevant;
  GArray *children; /* guint32, of the node at hand */
  GArray *pending;  /* EmberBranch, the next one last */
} TreeWalk;

static gboolean
is_open (const TreeWalk *walk, const EmberBranch *branch)
{
  const EmberCallgraph *graph = walk->listing->result->drawn;
  gpointer chosen;

  if (!branch->has_children || graph->nodes[branch->node].depth == walk->options->max_depth)
    return FALSE;
  if (walk->options->folds == NULL)
    return TRUE;
  if (g_hash_table_lookup_extended (walk->options->folds, GSIZE_TO_POINTER (branch->key), NULL, &chosen))
    return GPOINTER_TO_INT (chosen);

  return graph->nodes[branch->node].depth < MAX_DEPTH_OPENED
         && ember_callgraph_get_total (graph, branch->node)
                > HEAVY_SHARE * ember_callgraph_get_total (graph, EMBER_ROOT_NODE);
}

static void
push_children (const TreeWalk *walk, const EmberBranch *parent, guint32 parent_line)
{
  const EmberListing *listing = walk->listing;
  const EmberCallgraph *graph = listing->result->drawn;
  double whole = fabs ((double) ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
  GArray *children = g_array_set_size (walk->children, 0);
  g_autofree guint32 *order = NULL;

  for (guint32 child = graph->nodes[parent->node].first_child; child != 0;
       child = graph->nodes[child].next_sibling)
    if ((walk->relevant == NULL || walk->relevant[child])
        && (whole == 0
            || fabs ((double) ember_callgraph_get_total (graph, child)) / whole >= walk->options->min_share))
      g_array_append_val (children, child);

  if (children->len > 1)
    {
      g_autoptr (EmberTable) table = tabulate_nodes (listing->result, children);

      order = ember_table_dup_order (table, listing->sort, listing->is_descending);
    }

  for (guint i = children->len; i-- > 0;)
    {
      EmberBranch branch = { g_array_index (children, guint32, order != NULL ? order[i] : i), parent_line };

      branch.key = extend_key (parent->key, ember_callgraph_get_name (graph, branch.node));
      branch.has_children = graph->nodes[branch.node].first_child != 0;
      branch.is_open = is_open (walk, &branch);
      g_array_append_val (walk->pending, branch);
    }
}

EmberTable *
ember_listing_dup_rows (const EmberListing *self, guint first, guint count)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint line = first; line < first + count; line++)
    g_array_append_val (nodes, ember_listing_get_branch (self, line)->node);

  return tabulate_nodes (self->result, nodes);
}

static void
limit_lines (EmberListing *self, guint n_lines, const EmberListingOptions *options)
{
  self->n_lines = MIN (n_lines, options->max_lines);
  self->n_left_out = n_lines - self->n_lines;
}

static void
list_tree (EmberListing *self, const EmberListingOptions *options)
{
  g_autofree guint8 *relevant = find_relevant (self->result);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (EmberBranch));
  g_autoptr (EmberTable) columns = tabulate_nodes (self->result, nodes);
  const TreeWalk walk = { self, options, relevant, nodes, pending };

  choose_order (self, options, columns);
  self->branches = g_array_new (FALSE, FALSE, sizeof (EmberBranch));

  for (push_children (&walk, &(EmberBranch){ EMBER_ROOT_NODE }, EMBER_NONE); pending->len > 0;)
    {
      EmberBranch branch = g_array_index (pending, EmberBranch, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      g_array_append_val (self->branches, branch);
      if (branch.is_open)
        push_children (&walk, &branch, self->branches->len - 1);
    }

  limit_lines (self, self->branches->len, options);
  self->table = ember_listing_dup_rows (self, 0, options->without_rows ? 0 : self->n_lines);
}

static gboolean
matches_search (const EmberResult *result, const EmberTableRow *row)
{
  gboolean is_of_baseline = result->comparison != NULL && row->frame == EMBER_FRAME_NONE;

  return result->search == NULL
         || ember_matches_has (is_of_baseline ? result->base_matches : result->matches, row->name_id);
}

static void
list_functions (EmberListing *self, const EmberListingOptions *options)
{
  const EmberTable *table = self->table = ember_table_ref (ember_result_get_table (self->result));
  guint n_lines = 0;

  self->rows = g_new (guint32, (gsize) table->n_rows + 1);
  for (guint32 row = 0; row < table->n_rows; row++)
    if (matches_search (self->result, &table->rows[row]))
      self->rows[n_lines++] = row;

  choose_order (self, options, table);
  ember_table_sort (table, self->rows, n_lines, self->sort, self->is_descending);
  limit_lines (self, n_lines, options);
}

EmberListing *
ember_listing_new (const EmberResult *result, const EmberListingOptions *options)
{
  EmberListing *self = g_new0 (EmberListing, 1);

  self->result = ember_result_ref ((EmberResult *) result);
  if (options->is_tree)
    list_tree (self, options);
  else
    list_functions (self, options);

  for (guint32 row = 0; result->comparison != NULL && row < result->comparison->table->n_rows; row++)
    for (int of_total = FALSE; of_total <= TRUE; of_total++)
      self->largest_change[of_total] =
          MAX (self->largest_change[of_total],
               fabsl (ember_table_get_change (result->comparison->table, row, of_total).change));

  return self;
}

void
ember_listing_free (EmberListing *self)
{
  ember_result_unref (self->result);
  ember_table_unref (self->table);
  g_clear_pointer (&self->branches, g_array_unref);
  g_free (self->rows);
  g_free (self);
}

gboolean
ember_listing_shows_column (const EmberListing *self, EmberColumn column)
{
  gboolean is_usual =
      !ember_column_has (column, EMBER_COLUMN_IS_DETAIL)
      && ember_column_has (column, EMBER_COLUMN_IS_COMPARED) == (self->table->baseline != NULL);

  return ember_table_has_column (self->table, column)
         && (is_usual || ember_column_is_text (column) || column == self->sort);
}

gboolean
ember_listing_check (const EmberListing *self, const EmberListingOptions *options, GError **error)
{
  return options->sort == EMBER_COLUMN_NONE || options->sort == self->sort
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("This table has no column “%s” to sort by"),
                        ember_column_get_id (options->sort));
}

guint32
ember_listing_find (const EmberListing *self, const char *name, const char *const *path)
{
  gboolean has_path = path != NULL && path[0] != NULL;
  guint32 first_of_name = EMBER_NONE;
  guint64 key = 0;

  for (gsize i = 0; has_path && path[i] != NULL; i++)
    key = extend_key (key, path[i]);

  for (guint line = 0; name != NULL && line < self->n_lines; line++)
    {
      const EmberTableRow *row = &self->table->rows[ember_listing_get_row (self, line)];
      const EmberBranch *branch = ember_listing_get_branch (self, line);

      if (has_path && branch != NULL && branch->key == key)
        return line;
      if (!g_str_equal (row->name, name) && !g_str_equal (row->bare_name, name))
        continue;
      if (!has_path || (branch == NULL && (row->group == NULL || g_str_equal (row->group, path[0]))))
        return line;

      first_of_name = MIN (first_of_name, line);
    }

  return first_of_name;
}

GStrv
ember_listing_dup_path (const EmberListing *self, guint line)
{
  const EmberTableRow *row = &self->table->rows[ember_listing_get_row (self, line)];
  const EmberCallgraph *graph = self->result->drawn;
  EmberStringId name_id = ember_callgraph_find_name (graph, row->name);
  EmberStringId group = row->group != NULL ? ember_callgraph_find_name (graph, row->group) : EMBER_NONE;
  gboolean is_in_group = row->group == NULL;
  guint32 widest = EMBER_NONE;

  if (self->branches != NULL)
    return ember_callgraph_dup_path (graph, ember_listing_get_branch (self, line)->node);

  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      const EmberNode *node = &graph->nodes[walk.node];
      gboolean is_group = node->depth == graph->group_depth;

      if (is_group)
        is_in_group = node->name_id == group;
      if (is_in_group && node->name_id == name_id && is_group == row->is_group
          && (widest == EMBER_NONE
              || ember_callgraph_get_total (graph, walk.node) > ember_callgraph_get_total (graph, widest)))
        widest = walk.node;
    }

  return widest != EMBER_NONE ? ember_callgraph_dup_path (graph, widest) : NULL;
}
