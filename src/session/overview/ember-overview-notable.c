/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Markers that the rules know as the reason for a recording, with the main cause of their time. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-event-list.h"
#include "ember-numbers.h"
#include "ember-rules.h"
#include "ember-strv.h"
#include "ember-units.h"

#define MAX_FINDINGS 2
#define MAX_NAME_CHARS 32

/* A single marker is zoomed to, with this part of its length on each side. */
#define MARGIN_DIVISOR 8

/* A runner-up is named only if it has this much of the first one's time. */
#define MIN_SHARE_OF_FIRST 0.3

/* The names with the most time are tried. */
#define MAX_TRIED_NAMES 1000

/* The system marks an app's start, and ends the marker's name with that of the app's process. */
static void
choose_named_main_thread (EmberQuery *query, const EmberProfile *profile, const char *marker)
{
  const char *last_space = strrchr (marker, ' ');
  g_autofree guint8 *chosen = g_new0 (guint8, profile->n_threads + 1);

  for (guint32 i = 0; last_space != NULL && i < profile->n_threads; i++)
    chosen[i] = g_str_equal (profile->threads[i].process_name, last_space + 1)
                && g_str_equal (profile->threads[i].id, profile->threads[i].process_id);

  ember_query_set_chosen_threads (query, profile, chosen);
}

/* The first sentence of the Overview of @query, or NULL. */
static char *
dup_cause (const EmberOverview *self, const EmberQuery *query)
{
  g_autoptr (EmberCallgraph) graph =
      ember_analyzer_run (self->result->document->analyzer, query, self->job, NULL);
  g_autoptr (GArray) findings = ember_findings_new ();

  if (graph != NULL)
    ember_overview_find_causes (
        &(EmberOverview){ self->result, graph, ember_overview_get_total (graph), findings, self->job });

  return findings->len > 0 ? g_steal_pointer (&g_array_index (findings, EmberFinding, 0).text) : NULL;
}

static void
add_notable (EmberOverview *self, const EmberEventRow *row)
{
  g_autoptr (EmberQuery) query = ember_query_copy (self->graph->query);
  EmberRange range = ember_range_clamp (query->range, self->graph->profile);
  g_autofree char *count = ember_format_count (row->count);
  g_autofree char *name = ember_overview_dup_start (row->name, MAX_NAME_CHARS);
  g_autofree char *length = NULL;
  g_autofree char *cause = NULL;
  EmberFinding finding = {
    .kind = EMBER_FINDING_NOTABLE,
    .name = g_strdup (row->name),
    .value = (double) row->total,
    .unit = EMBER_UNIT_NANOSECONDS,
    .share = MIN ((double) row->total / (double) MAX (range.end_ns - range.start_ns, 1), 1),
    .figure = ember_mark_estimate (ember_format_duration ((double) row->total), row->is_unfinished),
    .link.kind = EMBER_LINK_MARKER,
  };

  if (row->count == 1)
    finding.link.range = (EmberRange){ MAX (row->start_ns - (gint64) row->total / MARGIN_DIVISOR, 0),
                                       row->start_ns + (gint64) (row->total + row->total / MARGIN_DIVISOR) };

  ember_strv_add (&query->markers, row->name);
  if (query->threads == NULL)
    choose_named_main_thread (query, self->graph->profile, row->name);
  cause = dup_cause (self, query);

  /* Translators: the name of some markers, and a duration. */
  length = row->count == 1
               ? g_strdup_printf (_ ("“%s” takes %s."), name, finding.figure)
               : g_strdup_printf (_ ("“%s” takes %s in all (%s times)."), name, finding.figure, count);
  finding.text = g_strjoin (" ", length, cause, NULL);
  finding.link.threads = g_steal_pointer (&query->threads);
  ember_overview_add (self, finding);
}

void
ember_overview_find_notable_markers (EmberOverview *self)
{
  EmberEventListOptions options = { EMBER_LIST_MARKER_NAMES, .max_rows = MAX_TRIED_NAMES };
  EmberQuery query = *self->graph->query;
  g_autoptr (EmberEventList) list = NULL;
  EmberRuleMatcher *matcher;
  long double least = 0;
  guint n_added = 0;

  if (query.markers != NULL || query.takes_rest
      || !ember_profile_has (self->graph->profile, EMBER_FEATURE_MARKERS))
    return;

  query.split_by = NULL;
  list = ember_event_list_new (self->result->document->analyzer, &query, &options, self->job, NULL);
  matcher = ember_rule_matcher_new ();

  for (guint i = 0; list != NULL && i < list->rows->len && n_added < MAX_FINDINGS; i++)
    {
      const EmberEventRow *row = ember_event_list_get_row (list, i);

      if (row->total > least
          && ember_rule_matcher_match (matcher, row->name, "", "").traits & EMBER_TRAIT_NOTABLE)
        {
          add_notable (self, row);
          least = MIN_SHARE_OF_FIRST * row->total;
          n_added++;
        }
    }

  ember_rule_matcher_free (matcher);
}
