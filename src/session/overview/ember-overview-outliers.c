/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The function whose slow calls stand out. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-numbers.h"
#include "ember-origin.h"
#include "ember-parallel.h"
#include "ember-units.h"

#define MIN_CALLS 20

/* A slow call takes this many times as long as the median one. */
#define MIN_GAP 4

/* More slow calls than this share are a second kind of call, and no outliers. */
#define MAX_SHARE_OF_CALLS 0.2

/* The slow calls must take this much of all the time that is not idle. */
#define MIN_SHARE_OF_TOTAL 0.05

/* Each candidate costs a pass over all rows. */
#define MAX_CANDIDATES 4

typedef struct
{
  const EmberTableRow *row;
  double unusual_time;
} Candidate;

typedef struct
{
  const char *name;
  EmberBand band; /* of the slow calls */
  EmberDurations slow;
  EmberCalls *calls;
} Outliers;

/* Time in calls that are far from the mean, roughly; 0 for a function that cannot have outliers. */
static double
estimate_unusual_time (const EmberOverview *self, const EmberTableRow *row)
{
  const EmberDurations *calls = &row->calls;
  gint64 total = ember_weight_get_sum (&row->total);
  double spread = ember_durations_get_deviation (calls) / ember_durations_get_mean (calls);

  /* The calls of a recursion differ by nature, and add up to more than its total. */
  if (calls->count < MIN_CALLS || calls->sum > (EmberWide) MAX (total, 0)
      || total < MIN_SHARE_OF_TOTAL * self->total || calls->max < MIN_GAP * calls->min || !(spread > 0))
    return 0;

  return total * spread * spread / (1 + spread * spread);
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Candidate *) b)->unusual_time, ((const Candidate *) a)->unusual_time);
}

static GArray *
list_candidates (const EmberOverview *self, const EmberTable *table)
{
  g_autoptr (EmberOrigins) origins = ember_origins_dup (self->graph->profile, self->graph->query);
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      Candidate candidate = { row, estimate_unusual_time (self, row) };

      if (candidate.unusual_time > 0 && ember_origins_get (origins, row->frame) == EMBER_ORIGIN_OWN)
        g_array_append_val (candidates, candidate);
    }

  g_array_sort (candidates, compare_candidates);
  g_array_set_size (candidates, MIN (candidates->len, MAX_CANDIDATES));
  return candidates;
}

static void
outliers_clear (gpointer data)
{
  g_clear_pointer (&((Outliers *) data)->calls, ember_calls_unref);
}

typedef struct
{
  const EmberOverview *overview;
  const GArray *candidates;
  GArray *found; /* Outliers, by candidate; all zeroes for one that has none */
} Examination;

static void
examine (gsize item, guint worker, gpointer user_data)
{
  const Examination *examination = user_data;
  const EmberOverview *self = examination->overview;
  const char *name = g_array_index (examination->candidates, Candidate, item).row->name;
  g_autoptr (EmberCalls) calls =
      ember_calls_new (self->result->document->analyzer, self->graph->query, name, NULL, self->job, NULL);
  Outliers outliers = { name };

  if (calls == NULL || calls->count < MIN_CALLS || calls->p50 <= 0 || calls->p50 > G_MAXINT64 / MIN_GAP)
    return;

  outliers.band = (EmberBand){ MIN_GAP * calls->p50, G_MAXINT64 };
  outliers.slow = ember_calls_sum_band (calls, outliers.band);

  /* A call that never ended is long for another reason. */
  if (outliers.slow.count > calls->n_unfinished && outliers.slow.count <= MAX_SHARE_OF_CALLS * calls->count
      && outliers.slow.sum >= MIN_SHARE_OF_TOTAL * self->total)
    {
      outliers.calls = g_steal_pointer (&calls);
      g_array_index (examination->found, Outliers, item) = outliers;
    }
}

/* What takes most of the time of the slow calls in @graph, or NULL. */
static char *
dup_cause (const EmberCallgraph *graph, const char *name)
{
  g_autoptr (GArray) culprits = ember_culprits_new (graph, EMBER_COST_ANY);
  const EmberCulprit *first = (const EmberCulprit *) culprits->data;
  const char *culprit;

  if (culprits->len == 0 || first->is_unnamed
      || first->weight <= ember_callgraph_get_total (graph, EMBER_ROOT_NODE) / 2)
    return NULL;

  culprit = ember_node_name_get_text (graph->profile, first->name_id);
  return g_str_equal (culprit, name) ? ember_overview_dup_main_callee (graph->profile, first)
                                     : ember_overview_dup_short_name (culprit);
}

static char *
describe (const Outliers *outliers, const char *slow, const char *cause)
{
  guint64 count = outliers->slow.count;
  g_autofree char *name = ember_overview_dup_short_name (outliers->name);
  /* Their mean, as in the comparison to which this links. */
  EmberDurations others = ember_calls_sum_band (outliers->calls, (EmberBand){ 0, outliers->band.low - 1 });
  g_autofree char *typical =
      ember_format_weight (outliers->calls->metric, ember_durations_get_mean (&others));
  g_autofree char *n_slow = ember_format_count (count);
  g_autofree char *n_calls = ember_format_count (outliers->calls->count);

  /* Translators: a function, a duration, two numbers of calls, a longer duration, and another function. */
  if (cause != NULL)
    return g_strdup_printf (
        ngettext ("%s typically takes %s, but %s of %s calls takes %s, mostly in %s.",
                  "%s typically takes %s, but %s of %s calls take about %s, mostly in %s.", count),
        name, typical, n_slow, n_calls, slow, cause);

  return g_strdup_printf (ngettext ("%s typically takes %s, but %s of %s calls takes %s.",
                                    "%s typically takes %s, but %s of %s calls take about %s.", count),
                          name, typical, n_slow, n_calls, slow);
}

/* FALSE if the calls were slow only because they had no CPU. */
static gboolean
add_outliers (EmberOverview *self, const Outliers *outliers)
{
  g_autoptr (EmberComparison) comparison =
      ember_calls_compare (outliers->calls, outliers->band, self->job, NULL);
  const EmberCallgraph *slow = comparison != NULL ? comparison->graphs[EMBER_SIDE_AFTER] : NULL;
  EmberFinding finding = ember_overview_weigh (self, EMBER_FINDING_OUTLIERS, outliers->slow.sum);
  g_autofree char *cause = NULL;

  if (slow == NULL
      || ember_callgraph_get_total_weight (slow, EMBER_ROOT_NODE).by_state[EMBER_STATE_WAIT_CPU]
             > ember_callgraph_get_total (slow, EMBER_ROOT_NODE) / 2)
    return FALSE;

  cause = dup_cause (slow, outliers->name);
  finding.name = g_strdup (outliers->name);
  finding.figure = ember_format_weight (slow->metric, ember_durations_get_mean (&outliers->slow));
  finding.text = describe (outliers, finding.figure, cause);
  finding.link = (EmberLink){ EMBER_LINK_SLOW_CALLS, (double) outliers->slow.count / outliers->calls->count,
                              self->graph->idle_weight != 0 };
  ember_overview_add (self, finding);
  return TRUE;
}

/* Of two that take about as much time, the one with the longer calls is what people notice. */
static double
get_gravity (const Outliers *outliers)
{
  return (double) outliers->slow.sum * sqrt ((double) ember_durations_get_mean (&outliers->slow));
}

static int
compare_outliers (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (get_gravity (b), get_gravity (a));
}

void
ember_overview_find_outliers (EmberOverview *self)
{
  EmberQuery query = *self->graph->query;
  g_autoptr (GArray) found = g_array_new (FALSE, TRUE, sizeof (Outliers));
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberTable) table = NULL;
  g_autoptr (GArray) candidates = NULL;

  query.grouping = EMBER_GROUP_ALL;
  if (!self->graph->has_calls
      || (graph = ember_analyzer_run (self->result->document->analyzer, &query, self->job, NULL)) == NULL)
    return;

  table = ember_table_new (graph);
  candidates = list_candidates (self, table);
  g_array_set_clear_func (found, outliers_clear);
  g_array_set_size (found, candidates->len);
  ember_parallel_run (ember_parallel_get_width_for_rows (candidates->len, graph->profile->n_rows),
                      candidates->len, examine, &(Examination){ self, candidates, found });

  g_array_sort (found, compare_outliers);
  for (guint i = 0; i < found->len && g_array_index (found, Outliers, i).calls != NULL; i++)
    if (add_outliers (self, &g_array_index (found, Outliers, i)))
      break;
}
