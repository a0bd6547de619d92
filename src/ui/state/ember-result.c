/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-result.h"

void
ember_question_copy (const EmberQuestion *self, EmberQuestion *copy)
{
  *copy = *self;
  copy->document = ember_document_ref (self->document);
  copy->query = ember_query_copy (self->query);
  copy->baseline = ember_baseline_ref (self->baseline);
  copy->search = self->search != NULL ? ember_search_ref (self->search) : NULL;
}

void
ember_question_clear (EmberQuestion *self)
{
  g_clear_pointer (&self->document, ember_document_unref);
  g_clear_pointer (&self->query, ember_query_free);
  g_clear_pointer (&self->baseline, ember_baseline_unref);
  g_clear_pointer (&self->search, ember_search_unref);
}

static EmberComparison *
compare_calls (EmberResult *self, EmberJob *job, GError **error)
{
  const EmberQuestion *question = &self->question;
  const EmberBaseline *baseline = question->baseline;
  g_autoptr (EmberCalls) calls =
      ember_calls_new (question->document->analyzer, question->query, baseline->function,
                       (const char *const *) baseline->path, job, error);

  if (calls == NULL)
    return NULL;

  self->band =
      baseline->slowest > 0 ? ember_calls_get_slowest_band (calls, baseline->slowest) : baseline->band;

  return ember_calls_compare (calls, self->band, job, error);
}

static EmberComparison *
compare_graphs (EmberResult *self, EmberJob *job, GError **error)
{
  const EmberQuestion *question = &self->question;
  const EmberBaseline *baseline = question->baseline;
  EmberDocument *document = baseline->document != NULL ? baseline->document : question->document;
  g_autoptr (EmberQuery) query =
      ember_baseline_dup_query (baseline, question->query, question->document->profile);
  g_autoptr (EmberPairing) pairing = ember_pairing_new (self->plain->profile, document->profile);
  g_autoptr (EmberCallgraph) before = ember_analyzer_run (document->analyzer, query, job, error);

  return before != NULL ? ember_comparison_new (before, self->plain, pairing, question->compare_mode, error)
                        : NULL;
}

/* A comparison that does not fit the query leaves the plain answer standing; only a failed job is an
 * error. */
static gboolean
compare (EmberResult *self, const EmberResult *previous, EmberJob *job, GError **error)
{
  const EmberQuestion *question = &self->question;
  g_autoptr (GError) reason = NULL;

  if (question->baseline == NULL)
    return TRUE;

  if (previous != NULL && previous->comparison != NULL && previous->question.baseline == question->baseline
      && previous->question.compare_mode == question->compare_mode)
    {
      self->comparison = ember_comparison_ref (previous->comparison);
      self->band = previous->band;
    }
  else if (question->baseline->kind == EMBER_BASELINE_CALLS)
    self->comparison = compare_calls (self, job, &reason);
  else
    self->comparison = compare_graphs (self, job, &reason);

  if (reason != NULL)
    self->comparison_error = g_strdup (reason->message);

  return ember_job_check (job, error);
}

static EmberMatches *
dup_matches (EmberSearch *search, EmberProfile *profile, const EmberResult *self, const EmberResult *previous)
{
  EmberMatches *known[] = { self->matches, previous != NULL ? previous->matches : NULL,
                            previous != NULL ? previous->graph_matches : NULL };

  for (guint i = 0; i < G_N_ELEMENTS (known); i++)
    if (known[i] != NULL && known[i]->search == search && known[i]->profile == profile)
      return ember_matches_ref (known[i]);

  return ember_matches_new (search, profile);
}

static guint32
find_heaviest_row (const EmberTable *table)
{
  guint32 heaviest = EMBER_NONE;

  for (guint32 i = 0; i < table->n_rows; i++)
    if (heaviest == EMBER_NONE
        || ember_weight_get_sum (&table->rows[i].self) > ember_weight_get_sum (&table->rows[heaviest].self))
      heaviest = i;

  return heaviest;
}

EmberResult *
ember_result_new (const EmberQuestion *question, const EmberResult *previous, EmberJob *job, GError **error)
{
  g_autoptr (EmberResult) self = g_atomic_rc_box_new0 (EmberResult);
  gboolean is_same = previous != NULL && previous->question.document == question->document
                     && ember_query_equal (previous->question.query, question->query);

  ember_question_copy (question, &self->question);

  self->plain = is_same ? ember_callgraph_ref (previous->plain)
                        : ember_analyzer_run (question->document->analyzer, question->query, job, error);
  if (self->plain == NULL || !compare (self, is_same ? previous : NULL, job, error))
    return NULL;

  self->plain_table = is_same ? ember_table_ref (previous->plain_table) : ember_table_new (self->plain);
  self->heaviest_row = is_same ? previous->heaviest_row : find_heaviest_row (self->plain_table);
  self->graph = self->comparison != NULL ? self->comparison->graphs[question->side] : self->plain;
  self->table = self->comparison != NULL ? self->comparison->table : self->plain_table;

  if (question->search != NULL)
    {
      self->matches = dup_matches (question->search, question->document->profile, self, previous);
      self->graph_matches = dup_matches (question->search, self->graph->profile, self, previous);
      self->matched_weight = ember_matches_weigh (self->graph_matches, self->graph);
    }

  return g_steal_pointer (&self);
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

  g_clear_pointer (&self->graph_matches, ember_matches_unref);
  g_clear_pointer (&self->matches, ember_matches_unref);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_clear_pointer (&self->plain_table, ember_table_unref);
  g_clear_pointer (&self->plain, ember_callgraph_unref);
  g_free (self->comparison_error);
  ember_question_clear (&self->question);
}

void
ember_result_unref (EmberResult *self)
{
  g_atomic_rc_box_release_full (self, result_clear);
}
