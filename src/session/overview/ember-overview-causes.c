/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the running time goes, by the calls and by the samples beside them, and the longest real waits. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-traits.h"
#include "ember-units.h"

#define MAX_OF_A_KIND 3

/* What a culprit needs to be named: of its kind of cost, and of all that is not idle. A wait needs the larger
 * share of all. */
#define MIN_SHARE_OF_KIND 0.05
#define MIN_SHARE_OF_TOTAL 0.02

/* The second is named if it has this much of the first one's weight. */
#define MIN_SHARE_OF_FIRST 0.3

/* Any is named that has this much of all: a server that many threads wait for is much lighter than they. */
#define LARGE_SHARE_OF_TOTAL 0.15

/* A second library call is named if it has this much of a wait: what a lock's holder waits for, often. */
#define MIN_SHARE_OF_WAIT 0.15

static EmberFindingKind
get_work_kind (const EmberCallgraph *graph)
{
  guint on_cpu = 1U << EMBER_STATE_RUNNING | 1U << EMBER_STATE_SYSCALL | 1U << EMBER_STATE_INTERRUPTED;

  /* A thread dump tells only which threads wait. */
  if ((graph->metric->flags & EMBER_METRIC_ON_CPU)
      || (ember_callgraph_has_states (graph) && (graph->metric->states & on_cpu)))
    return EMBER_FINDING_CPU;

  return ember_metric_can_wait (graph->metric) ? EMBER_FINDING_TIME : EMBER_FINDING_WEIGHT;
}

/* Takes @figure. Without stacks, what a function spends in libraries is an estimate. */
static char *
mark_estimate (const EmberOverview *self, const EmberCulprit *culprit, char *figure)
{
  return ember_mark_estimate (figure, self->graph->is_estimate && culprit->callees[0].weight > 0);
}

static char *
dup_mostly_in (const char *amount, const char *callee)
{
  /* Translators: an amount such as "1.2 s", and a function of a library. */
  return g_strdup_printf (_ ("%s, mostly in %s"), amount, callee);
}

/* @whole is what its percentage is of. */
static void
describe_work (const EmberOverview *self, EmberFinding *finding, const EmberCulprit *culprit, gint64 whole)
{
  g_autofree char *name = ember_overview_dup_short_name (finding->name);
  g_autofree char *callee = ember_overview_dup_main_callee (self->graph->profile, culprit);
  g_autofree char *weight =
      mark_estimate (self, culprit, ember_format_weight (self->graph->metric, culprit->weight));
  g_autofree char *share = mark_estimate (self, culprit, ember_format_share (culprit->weight, whole));

  finding->share = (double) culprit->weight / whole;

  /* The table and the panel give shares of all time. So a share of the CPU time never stands without those
   * words. */
  if (finding->kind == EMBER_FINDING_CPU)
    {
      /* Translators: a percentage. */
      g_autofree char *of_cpu = g_strdup_printf (_ ("%s of the CPU time"), share);

      finding->figure = g_strdup (weight);
      finding->detail = callee != NULL ? dup_mostly_in (of_cpu, callee) : g_strdup (of_cpu);
    }
  else
    {
      finding->figure = g_strdup (share);
      finding->detail = callee != NULL ? dup_mostly_in (weight, callee) : g_strdup ("");
    }

  /* Translators: in these sentences a function comes first, then a percentage and an amount such as "1.2 s",
   * and last a function of a library. */
  if (finding->kind == EMBER_FINDING_CPU)
    finding->text = callee != NULL
                        ? g_strdup_printf (_ ("%s uses %s of the CPU time (%s), mostly in %s."), name, share,
                                           weight, callee)
                        : g_strdup_printf (_ ("%s uses %s of the CPU time (%s)."), name, share, weight);
  else if (finding->kind == EMBER_FINDING_SAMPLED)
    finding->text = g_strdup_printf (_ ("%s has %s of the samples."), name, share);
  else
    finding->text = callee != NULL ? g_strdup_printf (_ ("%s accounts for %s (%s), mostly in %s."), name,
                                                      share, weight, callee)
                                   : g_strdup_printf (_ ("%s accounts for %s (%s)."), name, share, weight);
}

/* A count of samples is no length, so it is given as a percentage. */
static char *
format_wait (const EmberOverview *self, const EmberCulprit *culprit, gint64 weight)
{
  return mark_estimate (self, culprit,
                        self->graph->metric->unit == EMBER_UNIT_NANOSECONDS
                            ? ember_format_weight (self->graph->metric, weight)
                            : ember_format_share (weight, self->total));
}

static void
describe_wait (const EmberOverview *self, EmberFinding *finding, const EmberCulprit *culprit)
{
  const EmberProfile *profile = self->graph->profile;
  const EmberCallee *callees = culprit->callees;
  g_autofree char *name = ember_overview_dup_short_name (finding->name);
  g_autofree char *callee = ember_overview_dup_main_callee (profile, culprit);
  const char *length = finding->figure = format_wait (self, culprit, culprit->weight);

  if (callees[1].weight >= MIN_SHARE_OF_WAIT * culprit->weight)
    {
      g_autofree char *first = ember_overview_dup_callee_name (profile, &callees[0]);
      g_autofree char *first_length = format_wait (self, culprit, callees[0].weight);
      g_autofree char *second = ember_overview_dup_callee_name (profile, &callees[1]);
      g_autofree char *second_length = format_wait (self, culprit, callees[1].weight);

      /* Translators: a function and a duration; then twice a part of that, and a function of a library. */
      finding->text = g_strdup_printf (_ ("%s waits %s: %s in %s and %s in %s."), name, length, first_length,
                                       first, second_length, second);
      /* Translators: twice a duration and a function of a library. */
      finding->detail =
          g_strdup_printf (_ ("%s in %s and %s in %s"), first_length, first, second_length, second);
    }
  else if (callee != NULL)
    {
      /* Translators: a function, a duration, and a function of a library. */
      finding->text = g_strdup_printf (_ ("%s waits %s, mostly in %s."), name, length, callee);
      finding->detail = g_strdup_printf (_ ("Mostly in %s"), callee);
    }
  else
    {
      finding->text = g_strdup_printf (_ ("%s waits %s."), name, length);
      finding->detail = g_strdup ("");
    }
}

static void
add_culprit (EmberOverview *self, EmberFindingKind kind, const EmberCulprit *culprit, gint64 whole)
{
  EmberFinding finding = ember_overview_weigh (self, kind, culprit->weight);

  finding.name = g_strdup (ember_node_name_get_text (self->graph->profile, culprit->name_id));
  finding.link.kind = EMBER_LINK_FUNCTION;
  if (kind == EMBER_FINDING_WAIT)
    describe_wait (self, &finding, culprit);
  else
    describe_work (self, &finding, culprit, whole);

  ember_overview_add (self, finding);
}

static gint64
get_heaviest (const GArray *culprits)
{
  return culprits->len > 0 ? g_array_index (culprits, EmberCulprit, 0).weight : 0;
}

static gboolean
is_named_by_label (const EmberOverview *self, const EmberCulprit *culprit)
{
  for (guint i = 0; i < self->findings->len; i++)
    {
      const EmberFinding *finding = &g_array_index (self->findings, EmberFinding, i);

      if (finding->kind == EMBER_FINDING_SPLIT
          && g_str_equal (finding->name, ember_node_name_get_text (self->graph->profile, culprit->name_id)))
        return TRUE;
    }

  return FALSE;
}

/* Nobody is after a profiler's own time, so it is never a cause. */
static void
remove_profilers (GArray *culprits)
{
  for (guint i = culprits->len; i-- > 0;)
    if (g_array_index (culprits, EmberCulprit, i).is_profiler)
      g_array_remove_index (culprits, i);
}

/* @sum is all the cost of that kind. */
static void
add_culprits (EmberOverview *self, EmberFindingKind kind, const GArray *culprits, gint64 sum)
{
  double least = MAX (MAX (MIN_SHARE_OF_KIND * sum, MIN_SHARE_OF_TOTAL * self->total), 1);

  for (guint i = 0; i < MIN (culprits->len, MAX_OF_A_KIND); i++)
    {
      const EmberCulprit *culprit = &g_array_index (culprits, EmberCulprit, i);
      gboolean stands_out = culprit->weight >= LARGE_SHARE_OF_TOTAL * self->total
                            || (i < 2 && culprit->weight >= MIN_SHARE_OF_FIRST * get_heaviest (culprits));

      if (stands_out && culprit->weight >= least && !culprit->is_unnamed
          && !is_named_by_label (self, culprit))
        add_culprit (self, kind, culprit, kind == EMBER_FINDING_CPU ? sum : self->total);
    }
}

void
ember_overview_find_causes (EmberOverview *self)
{
  g_autoptr (GArray) work = ember_culprits_new (self->graph, EMBER_COST_WORK | EMBER_COST_ESTIMATED);
  g_autoptr (GArray) waits = ember_culprits_new (self->graph, EMBER_COST_WAIT | EMBER_COST_ESTIMATED);
  gint64 all_work = ember_culprits_get_sum (work);
  gboolean waits_lead;

  if (self->total <= 0)
    return;

  remove_profilers (work);
  remove_profilers (waits);
  waits_lead = get_heaviest (waits) > get_heaviest (work);
  if (waits_lead)
    add_culprits (self, EMBER_FINDING_WAIT, waits, self->total);
  add_culprits (self, get_work_kind (self->graph), work, all_work);
  if (!waits_lead)
    add_culprits (self, EMBER_FINDING_WAIT, waits, self->total);
}

void
ember_overview_find_sampled (EmberOverview *self)
{
  g_autoptr (EmberQuery) query = ember_query_copy (self->graph->query);
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (GArray) work = NULL;
  EmberOverview sampled = *self;
  guint n_findings = self->findings->len;

  if (!self->graph->metric->has_calls || !ember_profile_has (self->graph->profile, EMBER_FEATURE_GRAFT))
    return;

  ember_query_ask_for_samples (query);
  sampled.graph = graph = ember_analyzer_run (self->result->document->analyzer, query, self->job, NULL);
  if (graph == NULL || (sampled.total = ember_callgraph_get_total (graph, EMBER_ROOT_NODE)) <= 0)
    return;

  work = ember_culprits_new (graph, EMBER_COST_WORK);
  add_culprits (&sampled, EMBER_FINDING_SAMPLED, work, ember_culprits_get_sum (work));
  for (guint i = n_findings; i < self->findings->len; i++)
    g_array_index (self->findings, EmberFinding, i).link.kind = EMBER_LINK_SAMPLES;
}
