/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What there is to know about the recording itself: its flaws, and why its total is so large. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-traits.h"
#include "ember-units.h"

/* With fewer samples, a share is uncertain by ten points. */
#define MIN_SAMPLES 100

#define MIN_UNNAMED_SHARE 0.2
#define MIN_CONTENDED_SHARE 0.2
#define MIN_PROFILER_SHARE 0.05

/* Below this the total is close enough to the elapsed time to need no word. */
#define MIN_PARALLELISM 1.25

static gboolean
has_trait (const EmberProfile *profile, EmberTrait trait)
{
  const EmberTraits *traits = ember_traits_get (profile);

  for (EmberFrameId frame = 1; frame < profile->n_frames; frame++)
    if (traits[frame].traits & trait)
      return TRUE;

  return FALSE;
}

/* Of the frames without a name, loaders mark as no code the one that they put in place of a missing stack. */
static gboolean
stands_for_no_stack (const EmberCallgraph *graph, guint32 id)
{
  return graph->profile->frames[graph->nodes[id].frame].category == EMBER_CATEGORY_NOT_CODE;
}

static gint64
weigh_stackless (const EmberCallgraph *graph)
{
  const EmberTraits *traits = ember_traits_get (graph->profile);
  gint64 weight = 0;

  for (guint32 id = 1; id < graph->n_nodes; id++)
    if ((traits[graph->nodes[id].frame].traits & EMBER_TRAIT_UNNAMED) && stands_for_no_stack (graph, id))
      weight += ember_callgraph_get_self (graph, id);

  return weight;
}

/* It does no harm that a library lacks symbols, while the code that called it has a name. */
static void
find_unnamed (EmberOverview *self)
{
  g_autoptr (GArray) culprits = ember_culprits_new (self->graph, EMBER_COST_ANY);
  gint64 stackless = weigh_stackless (self->graph);
  gint64 without_symbols = -stackless;
  EmberFinding finding;

  for (guint i = 0; i < culprits->len; i++)
    if (g_array_index (culprits, EmberCulprit, i).is_unnamed)
      without_symbols += g_array_index (culprits, EmberCulprit, i).weight;

  finding = ember_overview_weigh (self, EMBER_FINDING_UNRELIABLE, MAX (stackless, without_symbols));
  if (finding.share < MIN_UNNAMED_SHARE)
    return;

  finding.figure = ember_format_share (MAX (stackless, without_symbols), self->total);
  /* Translators: a percentage. */
  finding.text = g_strdup_printf (
      stackless > without_symbols ? _ ("%s was recorded without a stack, so the cause may have no name here.")
                                  : _ ("%s is in code without symbols, so the cause may have no name here."),
      finding.figure);
  ember_overview_add (self, finding);
}

static void
find_profiler (EmberOverview *self)
{
  g_autoptr (GArray) work = ember_culprits_new (self->graph, EMBER_COST_WORK);
  const EmberCulprit *culprits = (const EmberCulprit *) work->data;
  gint64 sum = ember_culprits_get_sum (work);
  g_autofree char *name = NULL;
  EmberFinding finding;
  guint i = 0;

  while (i < work->len && !culprits[i].is_profiler)
    i++;
  if (i == work->len || culprits[i].weight <= MIN_PROFILER_SHARE * sum)
    return;

  name = ember_overview_dup_short_name (ember_node_name_get_text (self->graph->profile, culprits[i].name_id));
  finding = ember_overview_weigh (self, EMBER_FINDING_UNRELIABLE, culprits[i].weight);
  finding.figure = ember_format_share (culprits[i].weight, sum);
  /* Translators: a percentage, and a function. */
  finding.text =
      g_strdup_printf (_ ("A profiler inside the program does %s of the work, in %s."), finding.figure, name);
  ember_overview_add (self, finding);
}

static void
find_few_samples (EmberOverview *self)
{
  double per_sample = self->graph->metric->weight_per_sample;
  gint64 n_samples = per_sample > 0 ? self->total / per_sample : 0;
  EmberFinding finding = { EMBER_FINDING_UNRELIABLE, .value = n_samples, .unit = EMBER_UNIT_COUNT };

  if (n_samples <= 0 || n_samples >= MIN_SAMPLES)
    return;

  finding.figure = ember_format_count (n_samples);
  finding.text = g_strdup_printf (ngettext ("This rests on only %s sample, so shares are rough.",
                                            "This rests on only %s samples, so shares are rough.", n_samples),
                                  finding.figure);
  ember_overview_add (self, finding);
}

/* The file's summary has the rest of it, and the other warnings. */
static void
find_warnings (EmberOverview *self, const EmberProfile *profile)
{
  const char *warning = profile->main_warning;
  guint count = profile->warnings->len;
  EmberFinding finding = { EMBER_FINDING_UNRELIABLE, .value = count, .unit = EMBER_UNIT_COUNT };
  g_autofree char *sentence = NULL;
  const char *stop;

  if (warning == NULL)
    return;

  stop = strstr (warning, ". ");
  sentence = stop != NULL ? g_strndup (warning, stop + 1 - warning) : g_strdup (warning);
  finding.figure = g_strdup_printf (ngettext ("%u warning", "%u warnings", count), count);
  finding.text = g_strconcat (profile == self->graph->profile ? "" : _ ("In the baseline: "), sentence, NULL);
  ember_overview_add (self, finding);
}

void
ember_overview_find_flaws (EmberOverview *self)
{
  find_warnings (self, self->graph->profile);
  if (self->result->base != NULL)
    find_warnings (self, self->result->base->profile);

  if (has_trait (self->graph->profile, EMBER_TRAIT_PROFILER))
    find_profiler (self);
  if (has_trait (self->graph->profile, EMBER_TRAIT_UNNAMED))
    find_unnamed (self);
  find_few_samples (self);
}

static void
find_contention (EmberOverview *self)
{
  gint64 weight =
      ember_callgraph_get_total_weight (self->graph, EMBER_ROOT_NODE).by_state[EMBER_STATE_WAIT_CPU];
  gint64 whole = self->total + weight;
  EmberFinding finding = ember_overview_weigh (self, EMBER_FINDING_CONTENTION, weight);
  g_autofree char *amount = ember_format_weight (self->graph->metric, weight);

  if (weight <= 0 || weight < MIN_CONTENDED_SHARE * whole)
    return;

  finding.share = MIN ((double) weight / whole, 1);
  finding.figure = ember_format_share (weight, whole);
  /* Translators: a duration. */
  finding.text = g_strdup_printf (_ ("Threads were ready to run for %s, but no CPU was free."), amount);
  ember_overview_add (self, finding);
}

static void
find_parallelism (EmberOverview *self)
{
  const EmberCallgraph *shown = self->result->plain;
  EmberRange range = ember_range_clamp (shown->query->range, shown->profile);
  gint64 total = ember_callgraph_get_total (shown, EMBER_ROOT_NODE);
  gint64 elapsed_ns = range.end_ns - range.start_ns;
  EmberFinding finding = ember_overview_weigh (self, EMBER_FINDING_THREADS, total);
  g_autofree char *elapsed = ember_format_duration (elapsed_ns);

  if (shown->metric->unit != EMBER_UNIT_NANOSECONDS || shown->profile->n_threads < 2 || elapsed_ns <= 0
      || finding.value < MIN_PARALLELISM * elapsed_ns)
    return;

  finding.share = 0;
  finding.figure = ember_format_weight (shown->metric, total);
  /* Translators: two durations. */
  finding.text = g_strdup_printf (
      _ ("Each thread’s time counts, so the total is %s although only %s passed."), finding.figure, elapsed);
  ember_overview_add (self, finding);
}

void
ember_overview_explain_total (EmberOverview *self)
{
  find_contention (self);
  find_parallelism (self);
}
