/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "overview/ember-overview-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-strv.h"

/* Beyond this many findings, only the first of a kind is kept. */
#define MAX_FINDINGS 7

static const struct
{
  const char *id;
  const char *heading;
} kinds[EMBER_N_FINDING_KINDS] = {
  [EMBER_FINDING_NOTABLE] = { "notable", N_ ("Notable markers") },
  [EMBER_FINDING_TASK] = { "task", N_ ("Longest task") },
  [EMBER_FINDING_CPU] = { "cpu", N_ ("Most CPU") },
  [EMBER_FINDING_TIME] = { "time", N_ ("Most time") },
  [EMBER_FINDING_WEIGHT] = { "weight", N_ ("Heaviest") },
  [EMBER_FINDING_WAIT] = { "wait", N_ ("Longest waits") },
  [EMBER_FINDING_SPLIT] = { "split", N_ ("Heaviest by label") },
  [EMBER_FINDING_SAMPLED] = { "sampled", N_ ("In the samples") },
  [EMBER_FINDING_AWAITED] = { "awaited", N_ ("Waited for most") },
  [EMBER_FINDING_MARKER] = { "marker", N_ ("Slow marker") },
  [EMBER_FINDING_LABEL] = { "label", N_ ("In common") },
  [EMBER_FINDING_OUTLIERS] = { "outliers", N_ ("Slow calls") },
  [EMBER_FINDING_CONTENTION] = { "contention", N_ ("Busy CPUs") },
  [EMBER_FINDING_UNRELIABLE] = { "unreliable", N_ ("Caution") },
  [EMBER_FINDING_THREADS] = { "threads", N_ ("Threads") },
  [EMBER_FINDING_CHANGE] = { "change", N_ ("Change") },
  [EMBER_FINDING_GREW] = { "grew", N_ ("Grew most") },
  [EMBER_FINDING_SHRANK] = { "shrank", N_ ("Shrank most") },
};

const char *
ember_finding_kind_get_id (EmberFindingKind kind)
{
  return kinds[kind].id;
}

const char *
ember_finding_get_heading (const EmberFinding *self)
{
  return self->heading != NULL ? self->heading : _ (kinds[self->kind].heading);
}

static void
finding_clear (gpointer data)
{
  EmberFinding *self = data;

  g_free (self->name);
  g_free (self->figure);
  g_free (self->text);
  g_free (self->detail);
  g_strfreev (self->link.threads);
}

gboolean
ember_finding_follow (const EmberFinding *self, EmberRequest *request)
{
  if (self->link.kind == EMBER_LINK_SUMMARY)
    return FALSE;

  if (!ember_by_names_functions (request->query->by))
    request->query->by = EMBER_BY_FUNCTION;
  ember_request_set_parts (request, NULL, EMBER_REQUEST_SELECTION | EMBER_REQUEST_ZOOM);

  request->query->follow_waits |= self->link.kind == EMBER_LINK_WAITS;
  if (self->link.kind == EMBER_LINK_SAMPLES)
    ember_query_ask_for_samples (request->query);

  if (self->link.kind == EMBER_LINK_SPLIT)
    {
      g_free (request->query->split_by);
      request->query->split_by = g_strndup (self->name, self->link.key_length);
    }

  switch (self->link.kind)
    {
    case EMBER_LINK_RANGE:
      request->query->range = self->link.range;
      return TRUE;
    case EMBER_LINK_MARKER:
      ember_strv_add (&request->query->markers, self->name);
      if (self->link.range.end_ns > self->link.range.start_ns)
        request->visible = self->link.range;
      if (self->link.threads != NULL)
        ember_query_set_threads (request->query, (const char *const *) self->link.threads);
      for (guint i = 0; self->link.threads != NULL && self->link.threads[i] != NULL; i++)
        ember_strv_add (&request->pinned_threads, self->link.threads[i]);
      return TRUE;
    case EMBER_LINK_LABEL:
      ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
      ember_strv_add (&request->query->labels, self->name);
      return TRUE;
    case EMBER_LINK_SLOW_CALLS:
      /* Nothing is selected, so the Overview of that comparison says what sets the slow calls apart. */
      ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
      ember_str_set (&request->function, self->name);
      request->slowest = self->link.slowest;
      request->query->hide_idle |= self->link.hides_idle;
      return TRUE;
    default:
      ember_str_set (&request->selected_name, self->name);
      return TRUE;
    }
}

GArray *
ember_findings_new (void)
{
  GArray *findings = g_array_new (FALSE, FALSE, sizeof (EmberFinding));

  g_array_set_clear_func (findings, finding_clear);
  return findings;
}

gint64
ember_overview_get_total (const EmberCallgraph *graph)
{
  return ember_callgraph_get_total (graph, EMBER_ROOT_NODE)
         - ember_callgraph_get_total_weight (graph, EMBER_ROOT_NODE).by_state[EMBER_STATE_WAIT_CPU];
}

void
ember_overview_add (EmberOverview *self, EmberFinding finding)
{
  g_array_append_val (self->findings, finding);
}

EmberFinding
ember_overview_weigh (const EmberOverview *self, EmberFindingKind kind, gint64 weight)
{
  const EmberMetric *metric = self->graph->metric;

  return (EmberFinding){
    .kind = kind,
    .value = weight / pow (10, metric->scale),
    .unit = metric->unit,
    .share = self->total > 0 ? CLAMP ((double) weight / self->total, 0, 1) : 0,
  };
}

EmberCallgraph *
ember_overview_dup_graph (EmberAnalyzer *analyzer, const EmberCallgraph *shown, EmberJob *job, GError **error)
{
  EmberQuery query = *shown->query;

  query.hide_idle = TRUE;
  query.hide_scheduler = TRUE;
  query.own_code = FALSE;
  query.follow_waits = FALSE;
  query.bottom_up = FALSE;
  if (!ember_by_names_functions (query.by))
    query.by = EMBER_BY_FUNCTION;

  return ember_analyzer_run (analyzer, &query, job, error);
}

/* Findings that say the recording is unreliable are never dropped. */
static void
drop_repeated_kinds (GArray *findings)
{
  for (guint i = findings->len; i-- > 1 && findings->len > MAX_FINDINGS;)
    {
      EmberFindingKind kind = g_array_index (findings, EmberFinding, i).kind;

      if (kind != EMBER_FINDING_UNRELIABLE && kind == g_array_index (findings, EmberFinding, i - 1).kind)
        g_array_remove_index (findings, i);
    }
}

GArray *
ember_overview_new (const EmberResult *result, gboolean quick, EmberJob *job, GError **error)
{
  g_autoptr (GArray) findings = ember_findings_new ();
  g_autoptr (EmberCallgraph) graph =
      ember_overview_dup_graph (result->document->analyzer, result->plain, job, error);
  EmberOverview overview = { result, graph, .findings = findings, .job = job };

  if (graph == NULL)
    return NULL;

  overview.total = ember_overview_get_total (graph);

  if (result->comparison != NULL)
    {
      if (!ember_overview_find_changes (&overview, error))
        return NULL;
      ember_overview_find_flaws (&overview);
    }
  else
    {
      if (!quick)
        {
          ember_overview_find_notable_markers (&overview);
          ember_overview_find_long_task (&overview);
        }
      ember_overview_find_split (&overview);
      ember_overview_find_causes (&overview);
      if (!quick)
        {
          ember_overview_find_sampled (&overview);
          ember_overview_find_dividing_labels (&overview);
          ember_overview_find_awaited (&overview);
          ember_overview_find_outliers (&overview);
          ember_overview_find_slow_marker (&overview);
        }
      ember_overview_find_flaws (&overview);
      ember_overview_explain_total (&overview);
    }

  drop_repeated_kinds (findings);
  return ember_job_check (job, error) ? g_steal_pointer (&findings) : NULL;
}
