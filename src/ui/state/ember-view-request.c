/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-view-request.h"

#include "ember-worker.h"

static void
describe_calls (EmberRequest *request, const EmberBaseline *baseline)
{
  request->function = g_strdup (baseline->function);
  request->call_path = g_strdupv (baseline->path);
  request->slowest = baseline->slowest;
  request->has_band = baseline->slowest == 0;
  request->band = baseline->band;
}

/* From the query that was really asked, which had to fit the baseline's profile. */
static void
describe_baseline (EmberRequest *request, const EmberBaseline *baseline, const EmberQuery *before)
{
  const EmberQuery *after = request->query;

  if (baseline->document != NULL)
    request->base_files = g_strdupv (baseline->document->origin->locations);

  request->has_base_range = baseline->has_range || !ember_range_equal (before->range, after->range);
  request->base_range = before->range;

  if (baseline->has_threads || (after->threads != NULL && baseline->document != NULL))
    {
      request->base_threads = g_strdupv (before->threads);
      request->base_all_threads = before->threads == NULL;
    }
}

static void
describe_comparison (EmberRequest *request, const EmberResult *result)
{
  const EmberQuestion *question = &result->question;

  if (result->comparison == NULL)
    {
      request->no_compare = ember_comparison_find_own_baseline (question->document->profile) != NULL;
      return;
    }

  request->side = question->side;
  if (question->baseline->kind == EMBER_BASELINE_CALLS)
    {
      describe_calls (request, question->baseline);
      return;
    }

  request->shares = question->compare_mode == EMBER_COMPARE_SHARES;
  describe_baseline (request, question->baseline, result->comparison->graphs[EMBER_SIDE_BEFORE]->query);
}

static EmberRequest *
dup_request (EmberView *self, gboolean with_comparison)
{
  const EmberResult *result = ember_view_get_result (self);
  const EmberQuestion *question = &result->question;
  const EmberOrigin *origin = question->document->origin;
  EmberRequest *request = ember_request_new ();
  EmberSort sort = ember_view_get_sort (self);

  request->files = g_strdupv (origin->locations);
  request->input_format = g_strdup (origin->input_format);
  request->symbols = g_strdupv (origin->symbols);
  request->max_memory_bytes = ember_workers_get_memory_budget ();
  ember_query_free (request->query);
  request->query = ember_query_copy (question->query);
  if (with_comparison)
    describe_comparison (request, result);

  if (question->search != NULL)
    {
      request->search = g_strdup (ember_search_get_text (question->search));
      request->search_is_regex = ember_search_get_kind (question->search) == EMBER_SEARCH_REGEX;
    }
  if (sort.column != EMBER_N_COLUMNS && ember_table_has_column (result->table, sort.column))
    request->sort = sort.column;
  request->reverse = sort.reverse && request->sort == sort.column;

  request->view = *ember_view_get_options (self);
  request->zoom_path = g_strdupv ((GStrv) ember_view_get_zoom (self));

  return request;
}

EmberRequest *
ember_view_dup_request (EmberView *self)
{
  return dup_request (self, TRUE);
}

EmberRequest *
ember_view_dup_picture_request (EmberView *self)
{
  gboolean is_chart = ember_view_get_mode (self) == EMBER_VIEW_CHART;
  EmberRequest *request = dup_request (self, !is_chart);
  EmberRange visible = ember_view_get_visible (self);

  if (is_chart
      && !ember_range_equal (visible, ember_range_clamp (EMBER_RANGE_ALL, ember_view_get_profile (self))))
    request->query->range = visible;

  return request;
}
