/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-result.h"

#include <glib/gi18n.h>

static EmberComparison *
compare_calls (EmberResult *self, EmberJob *job, GError **error)
{
  const EmberRequest *request = self->request;
  g_autoptr (EmberCalls) calls = ember_calls_new (self->document->analyzer, request->query, request->function,
                                                  (const char *const *) request->call_path, job, error);

  if (calls == NULL)
    return NULL;

  self->band = request->slowest > 0 ? ember_calls_get_slowest_band (calls, request->slowest)
                                    : (EmberBand){ request->band.start_ns, request->band.end_ns };
  ember_calls_find_shared_label (calls, self->band, &self->shared_label);
  return ember_calls_compare (calls, self->band, job, error);
}

static EmberComparison *
compare_graphs (EmberResult *self, EmberJob *job, GError **error)
{
  const EmberDocument *base = self->base != NULL ? self->base : self->document;
  g_autoptr (EmberQuery) query =
      ember_baseline_dup_query (self->request, self->plain->query, self->document->profile, base->profile);
  g_autoptr (EmberCallgraph) before = NULL;

  if (self->pairing != NULL)
    ember_pairing_translate_filters (self->pairing, query);

  before = ember_analyzer_run (base->analyzer, query, job, error);
  if (before == NULL)
    {
      /* Translators: the cause follows. */
      g_prefix_error (error, "%s", _ ("In the baseline: "));
      return NULL;
    }

  return ember_comparison_new (before, self->plain, self->pairing,
                               self->request->shares ? EMBER_COMPARE_SHARES : EMBER_COMPARE_ABSOLUTE, error);
}

static gboolean
has_same_comparison (const EmberResult *self, const EmberResult *previous)
{
  EmberRequest other_side = *previous->request;

  other_side.side = self->request->side;
  return previous->comparison != NULL && previous->plain == self->plain && previous->base == self->base
         && (ember_request_compare (self->request, &other_side) & EMBER_REQUEST_COMPARISON) == 0;
}

static void
compare (EmberResult *self, const EmberResult *previous, EmberJob *job)
{
  EmberBaselineKind kind = ember_baseline_get_kind (self->request, self->document->profile);

  if (previous != NULL && has_same_comparison (self, previous))
    {
      self->comparison = ember_comparison_ref (previous->comparison);
      self->band = previous->band;
      self->shared_label = previous->shared_label;
    }
  else if (kind == EMBER_BASELINE_CALLS)
    self->comparison = compare_calls (self, job, &self->comparison_error);
  else if (kind != EMBER_BASELINE_NONE)
    self->comparison = compare_graphs (self, job, &self->comparison_error);
}

/* The profile that has the names of the answer to @query. */
static EmberProfile *
dup_named_profile (const EmberDocument *document, const EmberQuery *query, EmberJob *job, GError **error)
{
  EmberQuery whole = *query;

  whole.labels = whole.markers = NULL;
  whole.takes_rest = FALSE;
  return ember_analyzer_dup_profile (document->analyzer, &whole, job, error);
}

static gboolean
pair_functions (EmberResult *self, const EmberResult *previous, EmberJob *job, GError **error)
{
  const EmberPairing *known = previous != NULL ? previous->pairing : NULL;
  g_autoptr (EmberProfile) after = NULL;
  g_autoptr (EmberProfile) before = NULL;
  g_autoptr (EmberQuery) query = NULL;

  if (self->base == NULL)
    return TRUE;

  after = dup_named_profile (self->document, self->request->query, job, error);
  if (after == NULL)
    return FALSE;

  /* A baseline that cannot answer says so when it is compared. */
  query = ember_baseline_dup_query (self->request, self->request->query, self->document->profile,
                                    self->base->profile);
  before = dup_named_profile (self->base, query, job, NULL);
  if (before == NULL)
    before = ember_profile_ref (self->base->profile);

  self->pairing = known != NULL && known->from == after && known->to == before
                      ? ember_pairing_ref (previous->pairing)
                      : ember_pairing_new (after, before);
  return TRUE;
}

static gboolean
run_query (EmberResult *self, const EmberResult *previous, EmberJob *job, GError **error)
{
  EmberQuery query = *self->request->query;

  if (query.by == EMBER_BY_FUNCTION && self->pairing != NULL && self->pairing->needs_merging)
    query.by = EMBER_BY_NAME;

  if (previous == NULL || previous->document != self->document
      || !ember_query_equal (previous->plain->query, &query))
    self->plain = ember_analyzer_run (self->document->analyzer, &query, job, error);
  else
    {
      self->plain = ember_callgraph_ref (previous->plain);
      self->plain_table = ember_table_ref (ember_result_get_plain_table (previous));
    }

  return self->plain != NULL;
}

static EmberMatches *
dup_matches (const EmberResult *self, EmberProfile *profile, const EmberResult *previous, EmberJob *job)
{
  EmberMatches *known[] = { self->matches, self->base_matches, previous != NULL ? previous->matches : NULL,
                            previous != NULL ? previous->base_matches : NULL,
                            previous != NULL ? previous->drawn_matches : NULL };

  for (guint i = 0; i < G_N_ELEMENTS (known); i++)
    if (known[i] != NULL && ember_search_equal (known[i]->search, self->search)
        && known[i]->profile->strings == profile->strings)
      return ember_matches_ref (known[i]);

  return ember_matches_new (self->search, profile, job);
}

EmberResult *
ember_result_new (const EmberRequest *request, EmberDocument *document, EmberDocument *base,
                  const EmberResult *previous, EmberJob *job, GError **error)
{
  g_autoptr (EmberResult) self = g_atomic_rc_box_new0 (EmberResult);

  self->request = ember_request_copy (request);
  self->document = ember_document_ref (document);
  self->base = ember_document_ref (base);

  self->caveat = ember_request_dup_label_warning (request, document->profile);
  if (!pair_functions (self, previous, job, error) || !run_query (self, previous, job, error))
    return NULL;

  compare (self, previous, job);
  self->graph = self->drawn = self->plain;
  if (self->comparison != NULL)
    {
      self->graph =
          self->comparison->graphs[request->side == EMBER_SIDE_BEFORE ? EMBER_SIDE_BEFORE : EMBER_SIDE_AFTER];
      self->drawn = ember_comparison_get_graph (self->comparison, request->side);
    }
  self->analyzer = ember_profile_get_loaded (self->graph->profile) == document->profile ? document->analyzer
                                                                                        : base->analyzer;

  self->search = ember_request_dup_search (request);
  if (self->search != NULL)
    {
      self->matches = dup_matches (self, self->plain->profile, previous, job);
      if (self->comparison != NULL)
        self->base_matches =
            dup_matches (self, self->comparison->graphs[EMBER_SIDE_BEFORE]->profile, previous, job);
      self->graph_matches = dup_matches (self, self->graph->profile, previous, job);
      self->drawn_matches = dup_matches (self, self->drawn->profile, previous, job);
      self->matched_weight = ember_matches_weigh (self->graph_matches, self->graph);
      if (self->comparison != NULL)
        self->matched_change =
            ember_comparison_weigh_matches (self->comparison, request->side, self->drawn_matches);
    }

  return ember_job_check (job, error) ? g_steal_pointer (&self) : NULL;
}

EmberResult *
ember_result_ref (EmberResult *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
result_clear (gpointer data)
{
  EmberResult *self = data;

  g_clear_pointer (&self->drawn_matches, ember_matches_unref);
  g_clear_pointer (&self->graph_matches, ember_matches_unref);
  g_clear_pointer (&self->base_matches, ember_matches_unref);
  g_clear_pointer (&self->matches, ember_matches_unref);
  g_clear_pointer (&self->search, ember_search_unref);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_clear_pointer (&self->pairing, ember_pairing_unref);
  g_clear_pointer (&self->plain_table, ember_table_unref);
  g_clear_pointer (&self->plain, ember_callgraph_unref);
  g_clear_pointer (&self->base, ember_document_unref);
  g_clear_error (&self->comparison_error);
  g_free (self->caveat);
  ember_document_unref (self->document);
  ember_request_free (self->request);
}

void
ember_result_unref (EmberResult *self)
{
  g_atomic_rc_box_release_full (self, result_clear);
}

EmberTable *
ember_result_get_plain_table (const EmberResult *self)
{
  EmberTable **table = (EmberTable **) &self->plain_table;

  if (g_once_init_enter (table))
    g_once_init_leave (table, ember_table_new (self->plain));

  return *table;
}

EmberTable *
ember_result_get_table (const EmberResult *self)
{
  return self->comparison != NULL ? self->comparison->table : ember_result_get_plain_table (self);
}

EmberCallgraph *
ember_result_dup_graph (const EmberResult *self, EmberBy by, EmberGrouping grouping, EmberJob *job,
                        GError **error)
{
  EmberQuery query = *self->graph->query;

  if (ember_result_compares_calls (self))
    return ember_callgraph_ref (self->graph);

  query.by = by;
  query.grouping = grouping;
  query.bottom_up = FALSE;
  return ember_analyzer_run (self->analyzer, &query, job, error);
}

void
ember_result_build_indexes (const EmberResult *self, EmberJob *job)
{
  EmberQuery for_overview = *self->plain->query;

  for_overview.hide_idle = TRUE;
  ember_analyzer_build_index (self->document->analyzer, &for_overview, job);
  ember_analyzer_build_index (self->document->analyzer, self->plain->query, job);

  if (self->base != NULL && self->comparison != NULL)
    ember_analyzer_build_index (self->base->analyzer, self->comparison->graphs[EMBER_SIDE_BEFORE]->query,
                                job);
}

const char *
ember_result_get_caveat (const EmberResult *self)
{
  if (self->plain->query->by != self->request->query->by)
    return _ ("Functions of one name are merged, because one side does not tell them apart.");
  return self->caveat != NULL ? self->caveat : self->graph->profile->caveat;
}

const char *
ember_result_describe_estimate (const EmberResult *self)
{
  if (self->plain->is_estimate
      || (self->comparison != NULL && self->comparison->graphs[EMBER_SIDE_BEFORE]->is_estimate))
    return _ ("Call paths are estimated: the file has only totals by function and caller.");

  return NULL;
}
