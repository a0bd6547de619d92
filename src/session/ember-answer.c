/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-answer.h"

#include <glib/gi18n.h>

#include "ember-rows.h"

gboolean
ember_answer_uses_own_baseline (const EmberRequest *request, const EmberProfile *profile)
{
  const char *metric = ember_comparison_find_own_baseline (profile);

  return metric != NULL && g_strcmp0 (metric, request->query->metric) != 0 && !request->no_compare
         && !ember_request_has_baseline (request) && !ember_request_compares_calls (request);
}

static EmberComparison *
compare_calls (const EmberRequest *request, EmberAnalyzer *analyzer, EmberJob *job, GError **error)
{
  g_autoptr (EmberCalls) calls = ember_calls_new (analyzer, request->query, request->function,
                                                  (const char *const *) request->call_path, job, error);

  if (calls == NULL)
    return NULL;

  return ember_calls_compare (
      calls, request->has_band ? request->band : ember_calls_get_slowest_band (calls, request->slowest), job,
      error);
}

static EmberQuery *
dup_base_query (const EmberRequest *request, const EmberCallgraph *after, const EmberProfile *baseline)
{
  EmberQuery *query = ember_query_copy (request->query);

  if (request->has_base_range)
    query->range = request->base_range;
  if (request->base_threads != NULL || request->base_all_threads)
    ember_query_set_threads (query, (const char *const *) request->base_threads);

  if (ember_request_has_baseline (request))
    ember_query_set_metric (query, ember_comparison_pick_metric (baseline, after->metric));
  else
    ember_query_set_metric (query, ember_comparison_find_own_baseline (baseline));

  return query;
}

static EmberComparison *
compare_queries (const EmberRequest *request, EmberAnalyzer *analyzer, EmberAnalyzer *base_analyzer,
                 EmberJob *job, GError **error)
{
  g_autoptr (EmberCallgraph) after = ember_analyzer_run (analyzer, request->query, job, error);
  g_autoptr (EmberCallgraph) before = NULL;
  g_autoptr (EmberQuery) base_query = NULL;
  g_autoptr (EmberPairing) pairing =
      ember_pairing_new (ember_analyzer_get_profile (analyzer), ember_analyzer_get_profile (base_analyzer));

  if (after == NULL)
    return NULL;

  base_query = dup_base_query (request, after, ember_analyzer_get_profile (base_analyzer));
  before = ember_analyzer_run (base_analyzer, base_query, job, error);
  if (before == NULL)
    {
      /* Translators: the cause follows. */
      g_prefix_error (error, "%s", _ ("In the baseline: "));
      return NULL;
    }

  return ember_comparison_new (before, after, pairing,
                               request->shares ? EMBER_COMPARE_SHARES : EMBER_COMPARE_ABSOLUTE, error);
}

EmberAnswer *
ember_answer_new (const EmberRequest *request, EmberAnalyzer *analyzer, EmberAnalyzer *base_analyzer,
                  EmberJob *job, GError **error)
{
  g_autoptr (EmberAnswer) self = g_new0 (EmberAnswer, 1);

  if (base_analyzer == NULL)
    base_analyzer = analyzer;

  if (ember_request_compares_calls (request))
    self->comparison = compare_calls (request, analyzer, job, error);
  else if (ember_request_has_baseline (request)
           || ember_answer_uses_own_baseline (request, ember_analyzer_get_profile (analyzer)))
    self->comparison = compare_queries (request, analyzer, base_analyzer, job, error);
  else
    self->graph = ember_analyzer_run (analyzer, request->query, job, error);

  if (self->comparison != NULL)
    self->graph = ember_callgraph_ref (self->comparison->graphs[request->side]);
  if (self->graph == NULL)
    return NULL;

  self->analyzer = ember_analyzer_ref (
      self->graph->profile == ember_analyzer_get_profile (analyzer) ? analyzer : base_analyzer);
  return g_steal_pointer (&self);
}

void
ember_answer_free (EmberAnswer *self)
{
  g_clear_pointer (&self->time_index, ember_time_index_unref);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_clear_pointer (&self->graph, ember_callgraph_unref);
  g_clear_pointer (&self->analyzer, ember_analyzer_unref);
  g_free (self);
}

EmberTable *
ember_answer_dup_table (const EmberAnswer *self)
{
  return self->comparison != NULL ? ember_table_ref (self->comparison->table) : ember_table_new (self->graph);
}

GArray *
ember_answer_choose_rows (const EmberRequest *request, const EmberTable *table, GError **error)
{
  g_autoptr (EmberSearch) search = ember_request_dup_search (request);
  EmberColumn column = request->sort;

  if (column == EMBER_N_COLUMNS)
    column = table->baseline != NULL ? EMBER_COLUMN_CHANGE : EMBER_COLUMN_SELF;

  if (!ember_table_has_column (table, column))
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("This table has no column “%s” to sort by"),
                  ember_column_get_id (column));
      return NULL;
    }

  return ember_rows_choose (table, search, column, !ember_column_is_text (column) == !request->reverse);
}

EmberCallgraph *
ember_answer_dup_graph (const EmberAnswer *self, EmberBy by, EmberGrouping grouping, EmberJob *job,
                        GError **error)
{
  g_autoptr (EmberQuery) query = ember_query_copy (self->graph->query);

  if (ember_answer_compares_calls (self))
    return ember_callgraph_ref (self->graph->top_down != NULL ? self->graph->top_down : self->graph);

  query->by = by;
  query->grouping = grouping;
  query->bottom_up = FALSE;
  return ember_analyzer_run (self->analyzer, query, job, error);
}
