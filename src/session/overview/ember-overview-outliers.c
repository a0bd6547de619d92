/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The function whose slow calls stand out. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-origin.h"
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
  double promise;
} Candidate;

typedef struct
{
  const char *name;
  guint64 n_calls;
  gint64 median;
  gint64 longest;
  EmberDurations slow;
} Outliers;

/* Time in calls that are far from the mean, roughly; 0 for a function that cannot have outliers. */
static double
estimate_promise (const EmberOverview *self, const EmberTableRow *row)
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
  return EMBER_COMPARE (((const Candidate *) b)->promise, ((const Candidate *) a)->promise);
}

static GArray *
list_candidates (const EmberOverview *self, const EmberTable *table)
{
  g_autoptr (EmberOrigins) origins = ember_origins_dup (self->graph->profile, self->graph->query);
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      Candidate candidate = { row, estimate_promise (self, row) };

      if (candidate.promise > 0 && ember_origins_get (origins, row->frame) == EMBER_ORIGIN_OWN)
        g_array_append_val (candidates, candidate);
    }

  g_array_sort (candidates, compare_candidates);
  g_array_set_size (candidates, MIN (candidates->len, MAX_CANDIDATES));
  return candidates;
}

/* Without slow calls if it has no outliers. */
static Outliers
examine (const EmberOverview *self, const char *name)
{
  g_autoptr (EmberCalls) calls =
      ember_calls_new (self->result->document->analyzer, self->graph->query, name, NULL, self->job, NULL);
  Outliers outliers = { name };

  if (calls == NULL || calls->count < MIN_CALLS || calls->p50 <= 0 || calls->p50 > G_MAXINT64 / MIN_GAP)
    return outliers;

  outliers.n_calls = calls->count;
  outliers.median = calls->p50;
  outliers.longest = calls->slowest[0].value;
  outliers.slow = ember_calls_sum_band (calls, (EmberBand){ MIN_GAP * calls->p50, G_MAXINT64 });

  if (outliers.slow.count > MAX_SHARE_OF_CALLS * calls->count
      || outliers.slow.sum < MIN_SHARE_OF_TOTAL * self->total)
    outliers.slow = (EmberDurations){ 0 };

  return outliers;
}

static void
add_outliers (EmberOverview *self, const Outliers *outliers)
{
  const EmberMetric *metric = self->graph->metric;
  EmberFinding finding = ember_overview_weigh (self, EMBER_FINDING_OUTLIERS, outliers->slow.sum);
  g_autofree char *name = ember_overview_dup_short_name (outliers->name);
  g_autofree char *n_slow = ember_format_count (outliers->slow.count);
  g_autofree char *n_calls = ember_format_count (outliers->n_calls);
  g_autofree char *median = ember_format_weight (metric, outliers->median);

  finding.name = g_strdup (outliers->name);
  finding.figure = ember_format_weight (metric, ember_durations_get_mean (&outliers->slow));
  /* Translators: a function, a duration, two numbers of calls, and a longer duration. */
  finding.text = g_strdup_printf (ngettext ("%s typically takes %s, but %s of %s calls takes %s.",
                                            "%s typically takes %s, but %s of %s calls take about %s.",
                                            outliers->slow.count),
                                  name, median, n_slow, n_calls, finding.figure);
  finding.link = (EmberLink){ EMBER_LINK_SLOW_CALLS, (double) outliers->slow.count / outliers->n_calls,
                              self->graph->idle_weight != 0 };
  ember_overview_add (self, finding);
}

void
ember_overview_find_outliers (EmberOverview *self)
{
  EmberQuery query = *self->graph->query;
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberTable) table = NULL;
  g_autoptr (GArray) candidates = NULL;
  Outliers best = { 0 };

  query.grouping = EMBER_GROUP_ALL;
  if (!self->graph->has_calls
      || (graph = ember_analyzer_run (self->result->document->analyzer, &query, self->job, NULL)) == NULL)
    return;

  table = ember_table_new (graph);
  candidates = list_candidates (self, table);
  for (guint i = 0; i < candidates->len; i++)
    {
      Outliers outliers = examine (self, g_array_index (candidates, Candidate, i).row->name);

      if (outliers.slow.sum > best.slow.sum)
        best = outliers;
    }

  if (best.slow.count > 0)
    add_outliers (self, &best);
}
