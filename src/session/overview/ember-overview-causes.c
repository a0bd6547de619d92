/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the running time goes, and the longest real waits. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-traits.h"
#include "ember-units.h"

#define MAX_OF_A_KIND 2

/* What a culprit needs to be named: of its kind of cost, and of all that is not idle. */
#define MIN_SHARE_OF_KIND 0.05
#define MIN_SHARE_OF_TOTAL 0.02

/* A runner-up is named only if it has this much of the first one's weight. */
#define MIN_SHARE_OF_FIRST 0.3

static EmberFindingKind
get_work_kind (const EmberCallgraph *graph)
{
  if (graph->metric->flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU))
    return EMBER_FINDING_CPU;

  return graph->metric->unit == EMBER_UNIT_NANOSECONDS ? EMBER_FINDING_TIME : EMBER_FINDING_WEIGHT;
}

static char *
describe_work (EmberFindingKind kind, const char *name, const char *share, const char *weight,
               const char *callee)
{
  /* Translators: in these sentences a function comes first, then a percentage and an amount such as "1.2 s",
   * and last a function of a library. */
  if (kind == EMBER_FINDING_CPU)
    return callee != NULL ? g_strdup_printf (_ ("%s uses %s of the CPU time (%s), mostly in %s."), name,
                                             share, weight, callee)
                          : g_strdup_printf (_ ("%s uses %s of the CPU time (%s)."), name, share, weight);

  return callee != NULL
             ? g_strdup_printf (_ ("%s accounts for %s (%s), mostly in %s."), name, share, weight, callee)
             : g_strdup_printf (_ ("%s accounts for %s (%s)."), name, share, weight);
}

static char *
describe_wait (const char *name, const char *weight, const char *callee)
{
  /* Translators: a function, a duration, and a function of a library. */
  return callee != NULL ? g_strdup_printf (_ ("%s waits %s, mostly in %s."), name, weight, callee)
                        : g_strdup_printf (_ ("%s waits %s."), name, weight);
}

/* @whole is what its percentage is of. */
static void
add_culprit (EmberOverview *self, EmberFindingKind kind, const EmberCulprit *culprit, gint64 whole)
{
  const EmberProfile *profile = self->graph->profile;
  const char *name = ember_node_name_get_text (profile, culprit->name_id);
  EmberFinding finding = ember_overview_weigh (self, kind, culprit->weight);
  g_autofree char *short_name = ember_overview_dup_short_name (name);
  g_autofree char *callee = ember_overview_dup_callee (profile, culprit);
  g_autofree char *weight = ember_format_weight (self->graph->metric, culprit->weight);
  g_autofree char *share = ember_format_share (culprit->weight, whole);

  finding.name = g_strdup (name);
  finding.figure = g_strdup (kind == EMBER_FINDING_WAIT ? weight : share);
  finding.text = kind == EMBER_FINDING_WAIT ? describe_wait (short_name, weight, callee)
                                            : describe_work (kind, short_name, share, weight, callee);
  finding.link.kind = EMBER_LINK_FUNCTION;
  ember_overview_add (self, finding);
}

static gint64
sum_culprits (const GArray *culprits)
{
  gint64 sum = 0;

  for (guint i = 0; i < culprits->len; i++)
    sum += g_array_index (culprits, EmberCulprit, i).weight;

  return sum;
}

static gint64
get_heaviest (const GArray *culprits)
{
  return culprits->len > 0 ? g_array_index (culprits, EmberCulprit, 0).weight : 0;
}

static void
add_culprits (EmberOverview *self, EmberFindingKind kind, const GArray *culprits)
{
  gint64 sum = sum_culprits (culprits);
  double least = MAX (MAX (MIN_SHARE_OF_KIND * sum, MIN_SHARE_OF_TOTAL * self->total),
                      MIN_SHARE_OF_FIRST * get_heaviest (culprits));

  for (guint i = 0; i < MIN (culprits->len, MAX_OF_A_KIND); i++)
    if (g_array_index (culprits, EmberCulprit, i).weight >= MAX (least, 1))
      add_culprit (self, kind, &g_array_index (culprits, EmberCulprit, i),
                   kind == EMBER_FINDING_CPU ? sum : self->total);
}

/* Without stacks nobody knows who called a library, so the heaviest function is all that can be named. */
static void
add_heaviest_row (EmberOverview *self)
{
  g_autoptr (EmberTable) table = ember_table_new (self->graph);
  EmberCulprit heaviest = { 0 };

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    if (ember_weight_get_sum (&row->self) > heaviest.weight)
      heaviest = (EmberCulprit){ .name_id = row->name_id, .weight = ember_weight_get_sum (&row->self) };

  if (heaviest.weight >= MIN_SHARE_OF_KIND * self->total)
    add_culprit (self, get_work_kind (self->graph), &heaviest, self->total);
}

void
ember_overview_find_causes (EmberOverview *self)
{
  g_autoptr (GArray) work = ember_culprits_new (self->graph, EMBER_COST_WORK);
  g_autoptr (GArray) waits = ember_culprits_new (self->graph, EMBER_COST_WAIT);
  gboolean waits_lead = get_heaviest (waits) > get_heaviest (work);

  if (self->total <= 0)
    return;

  if (!ember_profile_has (self->graph->profile, EMBER_FEATURE_STACKS))
    add_heaviest_row (self);
  if (waits_lead)
    add_culprits (self, EMBER_FINDING_WAIT, waits);
  add_culprits (self, get_work_kind (self->graph), work);
  if (!waits_lead)
    add_culprits (self, EMBER_FINDING_WAIT, waits);
}
