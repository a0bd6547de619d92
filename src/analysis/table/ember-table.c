/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table.h"

#include <string.h>

#include "ember-callgraph-private.h"
#include "ember-parallel.h"
#include "ember-trie.h"

/* With this many nodes for each name, it pays to sum self weights and calls beside the walk. */
#define MANY_NODES_PER_NAME 16

typedef struct
{
  guint32 row;      /* plus 1 */
  guint32 on_stack; /* how often, at this point of the walk */
} NameState;

typedef struct
{
  const EmberCallgraph *graph;
  GArray *rows;
  NameState *by_name;
  EmberStackStats *own_by_name; /* NULL if the walk sums these too */
  const char *group;
  guint32 group_start; /* rows before this belong to other groups */
} Tabulator;

static EmberTableRow *
append_row (GArray *rows, const EmberProfile *profile, EmberStringId name_id, const char *group,
            EmberFrameId frame)
{
  EmberTableRow row = { ember_node_name_get_text (profile, name_id),
                        ember_node_name_get_bare_text (profile, name_id), name_id, group, frame };

  g_array_append_val (rows, row);
  return &g_array_index (rows, EmberTableRow, rows->len - 1);
}

static EmberTableRow *
ensure_row (Tabulator *self, const EmberProfile *profile, EmberStringId name_id, EmberFrameId frame)
{
  if (self->by_name[name_id].row <= self->group_start)
    {
      append_row (self->rows, profile, name_id, self->group, frame);
      self->by_name[name_id].row = self->rows->len;
    }

  return &g_array_index (self->rows, EmberTableRow, self->by_name[name_id].row - 1);
}

/* A thread is often named after its function, but has a row of its own. */
static void
begin_group (Tabulator *self, const EmberCallgraph *graph, guint32 id)
{
  EmberTableRow *row;

  self->group = ember_callgraph_get_name (graph, id);
  row =
      append_row (self->rows, graph->profile, graph->nodes[id].name_id, self->group, graph->nodes[id].frame);
  row->total = ember_callgraph_get_total_weight (graph, id);
  row->is_group = TRUE;
  self->group_start = self->rows->len;
}

static void
enter_node (Tabulator *self, const EmberCallgraph *graph, guint32 id)
{
  const EmberNodeStats *stats = &graph->stats;
  const EmberNode *node = &graph->nodes[id];
  EmberTableRow *row = ensure_row (self, graph->profile, node->name_id, node->frame);

  __builtin_prefetch (&graph->nodes[node->next_sibling]);
  if (self->own_by_name == NULL)
    {
      ember_node_stats_read_weight (stats, stats->self, id, &row->self);
      ember_node_stats_read_calls (stats, id, &row->calls);
    }
  if (self->by_name[node->name_id].on_stack++ == 0)
    ember_node_stats_read_weight (stats, stats->total, id, &row->total);
}

static void
walk_nodes (Tabulator *self, const EmberCallgraph *graph)
{
  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      const EmberNode *node = &graph->nodes[walk.node];

      if (node->depth == graph->group_depth)
        {
          if (!walk.leaving)
            begin_group (self, graph, walk.node);
        }
      else if (walk.leaving)
        self->by_name[node->name_id].on_stack--;
      else
        enter_node (self, graph, walk.node);
    }
}

/* Only totals need the walk, which jumps about in memory. The rest can be read in the order of the nodes. */
static void
sum_own_stats (EmberStackStats *by_name, const EmberCallgraph *graph)
{
  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      EmberStackStats *own = &by_name[graph->nodes[id].name_id];

      ember_node_stats_read_weight (&graph->stats, graph->stats.self, id, &own->self);
      ember_node_stats_read_calls (&graph->stats, id, &own->calls);
    }
}

static void
walk_or_sum (gsize item, guint worker, gpointer user_data)
{
  Tabulator *self = user_data;

  if (item == 0)
    walk_nodes (self, self->graph);
  else
    sum_own_stats (self->own_by_name, self->graph);
}

static void
tabulate_nodes (Tabulator *self, const EmberCallgraph *graph)
{
  guint32 n_names = ember_strings_get_count (graph->profile->strings);

  if (graph->group_depth > 0 || graph->n_nodes / MANY_NODES_PER_NAME < n_names)
    {
      walk_nodes (self, graph);
      return;
    }

  self->graph = graph;
  self->own_by_name = g_new0 (EmberStackStats, n_names);
  ember_parallel_run (ember_parallel_get_width_for_rows (2, graph->n_nodes), 2, walk_or_sum, self);

  for (guint i = 0; i < self->rows->len; i++)
    {
      EmberTableRow *row = &g_array_index (self->rows, EmberTableRow, i);

      row->self = self->own_by_name[row->name_id].self;
      row->calls = self->own_by_name[row->name_id].calls;
    }
  g_clear_pointer (&self->own_by_name, g_free);
}

/* Among merged namesakes, a call from one to another is a recursion: the caller's total has it already. */
static void
drop_calls_of_namesakes (Tabulator *self, const EmberCallgraph *graph)
{
  const EmberProfile *profile = graph->profile;

  for (guint i = 0; i < profile->counts.edges->len; i++)
    {
      const EmberEdgeCount *edge = &g_array_index (profile->counts.edges, EmberEdgeCount, i);
      EmberStringId name_id = profile->frames[edge->callee].name;

      if (ember_callgraph_takes_count (graph, edge->metric) && profile->frames[edge->caller].name == name_id
          && profile->functions[edge->caller] != profile->functions[edge->callee])
        ensure_row (self, profile, name_id, edge->callee)->total.by_state[EMBER_STATE_RUNNING] -=
            edge->weight;
    }
}

static void
tabulate_counts (Tabulator *self, const EmberCallgraph *graph)
{
  const EmberProfile *profile = graph->profile;

  for (guint i = 0; i < profile->counts.functions->len; i++)
    {
      const EmberFunctionCount *count = &g_array_index (profile->counts.functions, EmberFunctionCount, i);
      EmberTableRow *row;

      if (!ember_callgraph_takes_count (graph, count->metric))
        continue;

      row = ensure_row (self, profile, ember_node_name_of_frame (profile, count->frame, graph->query->by),
                        count->frame);
      row->self.by_state[EMBER_STATE_RUNNING] += count->self;
      row->total.by_state[EMBER_STATE_RUNNING] += count->total;
      row->calls.count += count->calls;
    }

  if (graph->query->by == EMBER_BY_NAME && graph->metric->weight_per_sample == 0)
    drop_calls_of_namesakes (self, graph);
}

/* Takes @rows. */
static EmberTable *
table_new (const EmberCallgraph *graph, GArray *rows)
{
  EmberTable *self = g_atomic_rc_box_new0 (EmberTable);

  self->graph = ember_callgraph_ref ((EmberCallgraph *) graph);
  self->total = ember_callgraph_get_total (graph, EMBER_ROOT_NODE);
  self->n_rows = rows->len;
  self->rows = (gpointer) g_array_free (rows, FALSE);

  return self;
}

EmberTable *
ember_table_new (EmberCallgraph *graph)
{
  const EmberCallgraph *top_down = ember_callgraph_get_top_down (graph);
  g_autofree NameState *by_name = g_new0 (NameState, ember_strings_get_count (graph->profile->strings));
  Tabulator tabulator = { .rows = g_array_new (FALSE, FALSE, sizeof (EmberTableRow)), .by_name = by_name };

  if (ember_profile_has (graph->profile, EMBER_FEATURE_STACKS))
    tabulate_nodes (&tabulator, top_down);
  else
    tabulate_counts (&tabulator, top_down);

  return table_new (top_down, tabulator.rows);
}

/* A row's group and name as one key, in the names of the baseline. No row there has the key if either is
 * missing. */
static guint64
make_key (const EmberCallgraph *baseline, const EmberTableRow *row, EmberStringId name_id)
{
  EmberStringId group = row->group != NULL ? ember_callgraph_find_name (baseline, row->group) : 0;

  return (guint64) group << 32 | (row->is_group ? EMBER_NONE - 1 : name_id);
}

static EmberBaselineRow
summarize (const EmberTableRow *row)
{
  return (EmberBaselineRow){ row->self, row->total, row->calls.count };
}

EmberTable *
ember_table_new_compared (const EmberTable *before, const EmberTable *after, const EmberPairing *pairing,
                          EmberScaling scaling)
{
  EmberBaselineRow *baseline_rows = g_new0 (EmberBaselineRow, (gsize) after->n_rows + before->n_rows + 1);
  g_autofree guint8 *is_paired = g_new0 (guint8, (gsize) before->n_rows + 1);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberTableRow));
  g_auto (EmberTrie) keys = { 0 };
  EmberTable *self;

  /* Row i of the baseline becomes node i + 1. */
  ember_trie_init (&keys);
  for (guint32 i = 0; i < before->n_rows; i++)
    ember_trie_add (&keys, 0, make_key (before->graph, &before->rows[i], before->rows[i].name_id));

  g_array_append_vals (rows, after->rows, after->n_rows);
  for (guint32 i = 0; i < after->n_rows; i++)
    {
      EmberStringId name_id = ember_pairing_get (pairing, after->rows[i].name_id, after->graph->query->by);
      guint32 node = ember_trie_find (&keys, 0, make_key (before->graph, &after->rows[i], name_id));

      if (node != 0)
        {
          baseline_rows[i] = summarize (&before->rows[node - 1]);
          is_paired[node - 1] = TRUE;
        }
    }

  for (guint32 i = 0; i < before->n_rows; i++)
    {
      const EmberTableRow *row = &before->rows[i];

      if (is_paired[i])
        continue;

      baseline_rows[rows->len] = summarize (row);
      append_row (rows, before->graph->profile, row->name_id, row->group, EMBER_FRAME_NONE)->is_group =
          row->is_group;
    }

  self = table_new (after->graph, rows);
  self->baseline = ember_callgraph_ref (before->graph);
  self->baseline_rows = baseline_rows;
  self->scaling = scaling;
  return self;
}

static void
append_node (GArray *rows, const EmberCallgraph *graph, guint32 id)
{
  const EmberNode *node = &graph->nodes[id];
  EmberTableRow *row = append_row (rows, graph->profile, node->name_id, NULL, node->frame);

  row->self = ember_callgraph_get_spent (graph, id);
  row->total = ember_callgraph_get_total_weight (graph, id);
  row->calls = ember_callgraph_get_calls (graph, id);
}

EmberTable *
ember_table_new_for_nodes (EmberCallgraph *graph, const guint32 *nodes, guint32 n_nodes,
                           EmberCallgraph *baseline, const guint32 *baseline_nodes,
                           const EmberScaling *scaling)
{
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (EmberTableRow), n_nodes);
  EmberTable *self;

  for (guint32 i = 0; i < n_nodes; i++)
    if (baseline != NULL && nodes[i] == EMBER_NONE)
      append_row (rows, baseline->profile, baseline->nodes[baseline_nodes[i]].name_id, NULL,
                  EMBER_FRAME_NONE);
    else
      append_node (rows, graph, nodes[i]);

  self = table_new (graph, rows);
  self->lists_nodes = TRUE;
  if (baseline == NULL)
    return self;

  self->baseline = ember_callgraph_ref (baseline);
  self->baseline_rows = g_new0 (EmberBaselineRow, (gsize) n_nodes + 1);
  self->scaling = *scaling;
  for (guint32 i = 0; i < n_nodes; i++)
    if (baseline_nodes[i] != EMBER_NONE)
      self->baseline_rows[i] =
          (EmberBaselineRow){ ember_callgraph_get_spent (baseline, baseline_nodes[i]),
                              ember_callgraph_get_total_weight (baseline, baseline_nodes[i]),
                              ember_callgraph_get_calls (baseline, baseline_nodes[i]).count };

  return self;
}

EmberTable *
ember_table_ref (EmberTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
table_clear (gpointer data)
{
  EmberTable *self = data;

  ember_callgraph_unref (self->graph);
  g_clear_pointer (&self->baseline, ember_callgraph_unref);
  g_free (self->rows);
  g_free (self->baseline_rows);
}

void
ember_table_unref (EmberTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

guint32
ember_table_find (const EmberTable *self, const char *name)
{
  guint32 namesake = EMBER_NONE;
  guint32 group = EMBER_NONE;

  for (guint32 i = 0; i < self->n_rows; i++)
    {
      const EmberTableRow *row = &self->rows[i];

      if (g_str_equal (row->name, name))
        {
          if (!row->is_group)
            return i;
          group = MIN (group, i);
        }
      else if (row->bare_name != row->name && g_str_equal (row->bare_name, name)
               && (namesake == EMBER_NONE
                   || ember_weight_get_sum (&row->total)
                          > ember_weight_get_sum (&self->rows[namesake].total)))
        namesake = i;
    }

  return namesake != EMBER_NONE ? namesake : group;
}

EmberChange
ember_table_get_change (const EmberTable *self, guint32 row, gboolean of_total)
{
  const EmberBaselineRow *before = &self->baseline_rows[row];
  const EmberTableRow *after = &self->rows[row];

  return ember_scaling_compare (&self->scaling, of_total ? &before->total : &before->self,
                                of_total ? &after->total : &after->self);
}
