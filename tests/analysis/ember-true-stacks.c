/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-true-stacks.h"

#include "ember-aggregate.h"

static const EmberIndexTuning tiny_blocks = { .step_rows = 5, .bytes_per_row = 60 };

GHashTable *
ember_true_stacks_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

void
ember_true_stacks_add (GHashTable *self, const char *stack, EmberState state, gint64 weight)
{
  g_autofree char *key = g_strjoin (";", stack, ember_state_get_id (state), NULL);
  gint64 *sum = g_hash_table_lookup (self, key);

  if (*stack == '\0' || weight == 0)
    return;

  if (sum == NULL)
    g_hash_table_insert (self, g_steal_pointer (&key), sum = g_new0 (gint64, 1));
  *sum += weight;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static char *
fold (GHashTable *self)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  GHashTableIter iter;
  gpointer key, sum;

  g_hash_table_iter_init (&iter, self);
  while (g_hash_table_iter_next (&iter, &key, &sum))
    g_ptr_array_add (lines, g_strdup_printf ("%s %" G_GINT64_FORMAT "\n", (char *) key, *(gint64 *) sum));

  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("", (GStrv) lines->pdata);
}

static EmberDurations
get_calls (const EmberTable *table, const char *name)
{
  guint32 row = ember_table_find (table, name);

  return row != EMBER_NONE ? table->rows[row].calls : (EmberDurations){ 0 };
}

static void
assert_same_calls (EmberCallgraph *graph, EmberCallgraph *other_graph)
{
  g_autoptr (EmberTable) table = ember_table_new (graph);
  g_autoptr (EmberTable) other = ember_table_new (other_graph);

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      g_assert_cmpuint (get_calls (other, row->name).count, ==, row->calls.count);
      g_assert_true (get_calls (other, row->name).sum == row->calls.sum);
    }
}

void
ember_true_stacks_check (GHashTable *self, EmberAnalyzer *analyzer, const EmberQuery *query)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberCallgraph) graph = ember_analyzer_run (analyzer, query, NULL, &error);
  g_autoptr (EmberIdle) idle = NULL;
  g_autoptr (EmberIndex) index = NULL;
  g_autoptr (EmberCallgraph) indexed = NULL;
  g_autofree char *expected = fold (self);
  g_autofree char *stacks = NULL;
  g_autofree char *indexed_stacks = NULL;

  g_assert_no_error (error);
  stacks = ember_test_fold_by_state (graph);
  g_assert_cmpstr (stacks, ==, expected);

  idle = ember_idle_dup (graph->profile, query);
  index = ember_index_new (graph->profile, ember_query_find_metric (query, graph->profile), query->cpu, idle,
                           &tiny_blocks, NULL);
  indexed = ember_aggregate (graph->profile, query, index, NULL);
  indexed_stacks = ember_test_fold_by_state (indexed);
  g_assert_cmpstr (indexed_stacks, ==, expected);
  assert_same_calls (graph, indexed);
}

EmberDurations
ember_test_get_calls (EmberAnalyzer *analyzer, const EmberQuery *query, const char *name)
{
  g_autoptr (EmberCallgraph) graph = ember_analyzer_run (analyzer, query, NULL, NULL);
  g_autoptr (EmberTable) table = ember_table_new (graph);

  return get_calls (table, name);
}
