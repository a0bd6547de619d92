/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-baseline.h"

#include <glib/gi18n.h>

#include "ember-strv.h"
#include "ember-units.h"

EmberBaselineKind
ember_baseline_get_kind (const EmberRequest *request, const EmberProfile *profile)
{
  const char *own = ember_comparison_find_own_baseline (profile);

  if (ember_request_compares_calls (request))
    return EMBER_BASELINE_CALLS;
  if (request->base_files != NULL)
    return ember_strv_equal (request->base_files, request->files) ? EMBER_BASELINE_PREVIOUS_RUN
                                                                  : EMBER_BASELINE_FILE;
  if (request->base_rest)
    return EMBER_BASELINE_REST;
  if (ember_request_has_baseline (request))
    return ember_range_is_set (request->base_range) ? EMBER_BASELINE_RANGE : EMBER_BASELINE_THREADS;

  return own != NULL && !request->no_compare && g_strcmp0 (own, request->query->metric) != 0
             ? EMBER_BASELINE_OWN
             : EMBER_BASELINE_NONE;
}

void
ember_baseline_remove (EmberRequest *request, const EmberProfile *profile)
{
  ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
  request->no_compare = ember_comparison_find_own_baseline (profile) != NULL;
}

void
ember_baseline_choose_rest (EmberRequest *request)
{
  ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
  request->base_rest = request->shares = TRUE;
}

/* Another run gives its threads other ids, so there they are chosen by name. */
static void
match_threads_by_name (EmberQuery *query, const EmberProfile *from, const EmberProfile *to)
{
  g_autofree guint8 *chosen = ember_query_choose_threads (query, from);
  g_auto (GStrv) names = NULL;

  if (query->threads == NULL || ember_query_check (query, to, NULL))
    return;

  for (guint32 i = 0; i < from->n_threads; i++)
    if (chosen[i])
      ember_strv_add (&names, from->threads[i].name);

  ember_query_set_threads (query, (const char *const *) names);
}

EmberQuery *
ember_baseline_dup_query (const EmberRequest *request, const EmberQuery *after, const EmberProfile *profile,
                          const EmberProfile *base)
{
  EmberQuery *query = ember_query_copy (after);

  ember_query_set_metric (query, ember_request_has_baseline (request)
                                     ? ember_comparison_pick_metric (
                                         base, &profile->metrics[ember_query_find_metric (after, profile)])
                                     : ember_comparison_find_own_baseline (base));

  if (ember_range_is_set (request->base_range))
    query->range = request->base_range;

  if (request->base_threads != NULL || request->base_all_threads)
    ember_query_set_threads (query, (const char *const *) request->base_threads);
  else if (base != profile)
    match_threads_by_name (query, profile, base);
  if (request->base_rest)
    query->takes_rest = !query->takes_rest;

  return query;
}

static char *
describe_threads (const EmberRequest *request, const EmberProfile *profile)
{
  g_autofree guint8 *chosen =
      ember_query_choose_threads (&(EmberQuery){ .threads = request->base_threads }, profile);
  const char *name = NULL;
  guint n_chosen = 0;

  for (guint32 i = 0; i < profile->n_threads; i++)
    if (chosen[i])
      {
        name = profile->threads[i].name;
        n_chosen++;
      }

  if (n_chosen == 1)
    return g_strdup_printf (_ ("Compared with thread %s"), name);

  return g_strdup_printf (ngettext ("Compared with %u thread", "Compared with %u threads", n_chosen),
                          n_chosen);
}

static char *
describe_calls (const EmberRequest *request)
{
  g_autofree char *share = ember_format_share (request->slowest, 1);

  if (request->slowest > 0)
    /* Translators: a percentage, and a function's name. */
    return g_strdup_printf (_ ("Slowest %s of %s against its other calls"), share, request->function);

  return g_strdup_printf (_ ("Chosen calls of %s against its other calls"), request->function);
}

char *
ember_baseline_describe (const EmberRequest *request, const EmberProfile *profile)
{
  g_autofree char *what = NULL;

  switch (ember_baseline_get_kind (request, profile))
    {
    case EMBER_BASELINE_RANGE:
      what = ember_format_range (request->base_range, profile);
      break;
    case EMBER_BASELINE_FILE:
      what = ember_locations_dup_title ((const char *const *) request->base_files);
      break;
    case EMBER_BASELINE_THREADS:
      return describe_threads (request, profile);
    case EMBER_BASELINE_REST:
      return g_strdup (_ ("Compared with the rest"));
    case EMBER_BASELINE_OWN:
      return g_strdup (_ ("Compared with the file’s own baseline"));
    case EMBER_BASELINE_PREVIOUS_RUN:
      return g_strdup (_ ("Compared with the previous run"));
    case EMBER_BASELINE_CALLS:
      return describe_calls (request);
    default:
      return NULL;
    }

  return g_strdup_printf (_ ("Compared with %s"), what);
}
