/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gate.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-near-names.h"
#include "ember-option-value.h"
#include "ember-units.h"

/* "5%" is no exact double, and growth of exactly the budget must pass. */
#define ROUNDING_ALLOWANCE 1e-14L
#define GROWTH_DECIMALS 6

/* What the gate found for the total, or for one function. */
typedef struct
{
  const char *function; /* NULL for the total */
  EmberChange change;
  gboolean is_exceeded;
} Verdict;

gboolean
ember_gate_parse (EmberGate *self, const EmberRequest *request, GError **error)
{
  if (self->budget_text == NULL)
    return (self->functions == NULL && !self->ignores_noise)
           || ember_fail (error, EMBER_ERROR_USAGE, _ ("--function and --ignore-noise need --fail-above"));

  if (request->shares && self->functions == NULL)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("With --shares the total cannot grow, so --fail-above needs --function"));
  if (ember_parse_share (self->budget_text, &self->budget, error))
    return TRUE;

  g_prefix_error (error, "--fail-above: ");
  return FALSE;
}

/* The totals of namesakes overlap where one calls another, so their sum needs a table that merges them. */
static EmberResult *
dup_result_with (EmberCli *cli, const char *name, GError **error)
{
  g_autoptr (EmberRequest) by_name = ember_request_copy (cli->request);

  if (by_name->query->by != EMBER_BY_FUNCTION
      || !(ember_profile_is_shared_name (cli->document->profile, name)
           || (cli->base != NULL && ember_profile_is_shared_name (cli->base->profile, name))))
    return ember_result_ref (cli->result);

  by_name->query->by = EMBER_BY_NAME;
  return ember_result_new (by_name, cli->document, cli->base, cli->result, cli->job, error);
}

/* A grouped table has a row for the function in each group. */
static gboolean
compare_function (EmberCli *cli, const char *name, EmberChange *change, GError **error)
{
  g_autoptr (EmberResult) result = dup_result_with (cli, name, error);
  const EmberTable *table = result != NULL ? ember_result_get_table (result) : NULL;
  EmberWeight before = { 0 }, after = { 0 };
  gboolean is_found = FALSE;

  if (table == NULL)
    return FALSE;

  for (guint32 row = 0; row < table->n_rows; row++)
    if (g_str_equal (table->rows[row].name, name))
      {
        ember_weight_merge (&before, &table->baseline_rows[row].total);
        ember_weight_merge (&after, &table->rows[row].total);
        is_found = TRUE;
      }

  if (ember_weight_is_zero (&after) && !ember_weight_is_zero (&before))
    {
      g_autofree char *warning = g_strdup_printf (_ ("%s is only in the baseline. If it was renamed or "
                                                     "inlined, its budget no longer holds anything."),
                                                  name);

      ember_cli_warn (cli, warning);
    }

  *change = ember_scaling_compare (&table->scaling, &before, &after);
  return is_found || ember_fail_with_near_names (cli, table, name, error);
}

static gboolean
check_undamaged (const EmberGate *self, const EmberDocument *document, GError **error)
{
  return document == NULL || !document->profile->is_damaged || self->allows_damage
         || ember_fail (error, EMBER_ERROR_DAMAGED,
                        _ ("%s: Part of the recording is missing, so it cannot be held to a budget. Record "
                           "it again, or give --allow-damaged"),
                        document->title);
}

/* What the filters look for may really be gone, but a range or a thread without data proves nothing. */
static gboolean
check_not_empty (EmberCli *cli, const EmberScaling *scaling, GError **error)
{
  const EmberQuery *query = cli->result->plain->query;
  g_autoptr (EmberQuery) unfiltered = NULL;
  g_autoptr (EmberCallgraph) graph = NULL;

  if (!ember_weight_is_zero (&scaling->after.by_state))
    return TRUE;
  if (ember_weight_is_zero (&scaling->before.by_state))
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("Both sides are empty, so there is nothing to hold to the budget. Check the range, "
                          "the threads and the filters"));

  unfiltered = ember_query_new ();
  unfiltered->range = query->range;
  ember_query_set_metric (unfiltered, query->metric);
  ember_query_set_threads (unfiltered, (const char *const *) query->threads);
  graph = ember_analyzer_run (cli->document->analyzer, unfiltered, cli->job, error);
  if (graph == NULL)
    return FALSE;
  if (graph->states == 0)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("The new side is empty, so there is nothing to hold to the budget. Check the range "
                          "and the threads"));

  ember_cli_warn (cli, _ ("The filters leave nothing of the new side. Check that they still fit it."));
  return TRUE;
}

static void
report_exceeded (const EmberGate *self, EmberCli *cli, const Verdict *verdict)
{
  const EmberScaling *scaling = &cli->result->comparison->scaling;
  g_autofree char *before = ember_scaling_format (scaling, verdict->change.before, FALSE);
  g_autofree char *after = ember_scaling_format (scaling, verdict->change.after, FALSE);
  g_autofree char *growth = verdict->change.before != 0
                                ? ember_format_share (verdict->change.change, fabsl (verdict->change.before))
                                : g_strdup ("∞");

  if (verdict->function == NULL)
    ember_cli_say (_ ("The total grew by %s, from %s to %s; the budget is %s"), growth, before, after,
                   self->budget_text);
  else
    ember_cli_say (_ ("%s grew by %s, from %s to %s; the budget is %s"), verdict->function, growth, before,
                   after, self->budget_text);

  cli->status = EMBER_EXIT_OVER_BUDGET;
}

gboolean
ember_gate_run (const EmberGate *self, EmberCli *cli, GArray **verdicts, GError **error)
{
  const EmberScaling *scaling = &cli->result->comparison->scaling;
  guint n_verdicts = self->functions != NULL ? g_strv_length (self->functions) : 1;

  *verdicts = g_array_new (FALSE, FALSE, sizeof (Verdict));
  if (self->budget_text == NULL)
    return TRUE;
  if (!check_undamaged (self, cli->base, error) || !check_undamaged (self, cli->document, error)
      || !check_not_empty (cli, scaling, error))
    return FALSE;

  for (guint i = 0; i < n_verdicts; i++)
    {
      Verdict verdict = { self->functions != NULL ? self->functions[i] : NULL,
                          ember_scaling_compare_totals (scaling) };

      if (verdict.function != NULL && !compare_function (cli, verdict.function, &verdict.change, error))
        return FALSE;

      verdict.is_exceeded =
          verdict.change.change > fabsl (verdict.change.before) * self->budget * (1 + ROUNDING_ALLOWANCE)
          && !(self->ignores_noise && verdict.change.is_noise);
      g_array_append_val (*verdicts, verdict);
    }

  for (guint i = 0; i < n_verdicts; i++)
    if (g_array_index (*verdicts, Verdict, i).is_exceeded)
      report_exceeded (self, cli, &g_array_index (*verdicts, Verdict, i));

  return TRUE;
}

static void
put_verdict (const Verdict *verdict, const EmberScaling *scaling, EmberJsonWriter *json)
{
  const EmberChange *change = &verdict->change;

  ember_json_begin_object (json, NULL);
  ember_json_put_string (json, "function", verdict->function);
  ember_json_take_number (json, "before", ember_scaling_print (scaling, change->before));
  ember_json_take_number (json, "after", ember_scaling_print (scaling, change->after));
  ember_json_take_number (json, "growth",
                          change->before != 0
                              ? ember_print_decimal (change->change / fabsl (change->before), GROWTH_DECIMALS)
                              : NULL);
  ember_json_put_boolean (json, "exceeded", verdict->is_exceeded);
  ember_json_end_object (json);
}

void
ember_gate_put_json (const GArray *verdicts, const EmberScaling *scaling, EmberJsonWriter *json)
{
  ember_json_begin_array (json, "gate");
  for (guint i = 0; i < verdicts->len; i++)
    put_verdict (&g_array_index (verdicts, Verdict, i), scaling, json);
  ember_json_end_array (json);
}
