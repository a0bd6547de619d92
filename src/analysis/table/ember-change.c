/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-change.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-units.h"

/* Chance alone moves a normal variable further than this from its mean one time in twenty. */
#define Z_95 1.96L

#define SHARE_DECIMALS 9
#define WEIGHT_DECIMALS 6

static EmberScalingSide
make_side (const EmberCallgraph *graph, EmberCompareMode mode, guint64 n_calls)
{
  EmberScalingSide side = {
    .total = ember_callgraph_get_total (graph, EMBER_ROOT_NODE),
    .divisor = powl (10, graph->metric->scale),
    .by_state = ember_callgraph_get_total_weight (graph, EMBER_ROOT_NODE),
    .weight_per_sample = graph->metric->weight_per_sample,
    .sampled_states = graph->metric->sampled_states,
  };

  if (mode == EMBER_COMPARE_SHARES)
    side.divisor = side.total != 0 ? side.total : 1;
  else if (mode == EMBER_COMPARE_PER_CALL)
    side.divisor *= MAX (n_calls, 1);

  return side;
}

EmberScaling
ember_scaling_make (const EmberCallgraph *before, const EmberCallgraph *after, EmberCompareMode mode,
                    guint64 n_calls_before, guint64 n_calls_after)
{
  return (EmberScaling){ mode, after->metric->unit, make_side (before, mode, n_calls_before),
                         make_side (after, mode, n_calls_after) };
}

/* Waits that were measured do not vary by chance. */
static long double
count_samples (const EmberScalingSide *side, const EmberWeight *weight)
{
  gint64 sampled = 0;

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (side->sampled_states & 1U << state)
      sampled += weight->by_state[state];

  return fabsl ((long double) sampled) / side->weight_per_sample;
}

/* Each count is a Poisson variable, whose variance is the count itself. */
static long double
variance_of_counts (const EmberScalingSide *side, const EmberWeight *weight)
{
  long double step = side->weight_per_sample / side->divisor;

  return count_samples (side, weight) * step * step;
}

/* The two-proportion test, with the share that both sides would have in common. */
static long double
variance_of_shares (const EmberScaling *self, const EmberWeight *before, const EmberWeight *after)
{
  long double n_before = MAX ((long double) self->before.total / self->before.weight_per_sample, 1);
  long double n_after = MAX ((long double) self->after.total / self->after.weight_per_sample, 1);
  long double pooled =
      (count_samples (&self->before, before) + count_samples (&self->after, after)) / (n_before + n_after);

  return pooled * MAX (1 - pooled, 0) * (1 / n_before + 1 / n_after);
}

EmberChange
ember_scaling_compare_sums (const EmberScaling *self, gint64 before, gint64 after)
{
  EmberChange change = { .before = before / self->before.divisor, .after = after / self->after.divisor };

  change.change = change.after - change.before;
  return change;
}

EmberChange
ember_scaling_compare (const EmberScaling *self, const EmberWeight *before, const EmberWeight *after)
{
  EmberChange change =
      ember_scaling_compare_sums (self, ember_weight_get_sum (before), ember_weight_get_sum (after));

  if (ember_scaling_tests_noise (self))
    {
      long double variance =
          self->mode == EMBER_COMPARE_SHARES
              ? variance_of_shares (self, before, after)
              : variance_of_counts (&self->before, before) + variance_of_counts (&self->after, after);

      change.is_noise = change.change * change.change <= Z_95 * Z_95 * variance;
    }

  return change;
}

EmberChange
ember_scaling_compare_totals (const EmberScaling *self)
{
  return ember_scaling_compare (self, &self->before.by_state, &self->after.by_state);
}

char *
ember_scaling_format (const EmberScaling *self, long double value, gboolean signed_)
{
  EmberMetric metric = { .unit = self->unit };
  g_autofree char *text = self->mode == EMBER_COMPARE_SHARES ? ember_format_share (fabsl (value), 1)
                                                             : ember_format_weight (&metric, fabsl (value));

  if (value < 0)
    return g_strconcat ("−", text, NULL);

  return g_strconcat (signed_ && value > 0 ? "+" : "", text, NULL);
}

char *
ember_scaling_print (const EmberScaling *self, long double value)
{
  if (self->mode == EMBER_COMPARE_SHARES)
    return ember_print_decimal (value, SHARE_DECIMALS);

  return ember_print_decimal (value, self->unit == EMBER_UNIT_NANOSECONDS ? 0 : WEIGHT_DECIMALS);
}

long double
ember_change_get_growth (const EmberChange *self)
{
  return self->change / fabsl (self->before);
}

char *
ember_format_growth (long double growth)
{
  double percent = fabsl (growth) * 100;

  if (isnan (growth))
    return g_strdup ("");
  if (isinf (growth))
    return g_strdup (C_ ("growth", "new"));
  if (growth == -1)
    return g_strdup (C_ ("growth", "gone"));
  if (growth >= 9)
    return g_strdup_printf ("%.0f×", (double) growth + 1);

  /* What is nearly gone keeps a decimal, so that it does not read as 100%. */
  if (growth < 0 && percent > 99 && percent < 100)
    return g_strdup_printf ("−%.1f%%", MIN (percent, 99.9));

  return g_strdup_printf ("%s%.*f%%",
                          growth < 0   ? "−"
                          : growth > 0 ? "+"
                                       : "",
                          percent > 0 && percent < 9.95, percent);
}
