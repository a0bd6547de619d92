/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-near-names.h"
#include "ember-option-value.h"
#include "ember-options.h"
#include "ember-row-report.h"
#include "ember-units.h"

/* "5%" is no exact double, and growth of exactly the budget must pass. */
#define ROUNDING_ALLOWANCE 1e-14L
#define GROWTH_DECIMALS 6

static char *budget_text;
static GStrv gated_functions;
static gboolean ignores_noise;
static gboolean allows_damage;
static gboolean merges;

/* What the gate found for the total, or for one function. */
typedef struct
{
  const char *function; /* NULL for the total */
  EmberChange change;
  gboolean is_exceeded;
} Verdict;

static gboolean
check_gate (const EmberRequest *request, double *budget, GError **error)
{
  if (budget_text == NULL)
    return (gated_functions == NULL && !ignores_noise)
           || ember_fail (error, EMBER_ERROR_USAGE, _ ("--function and --ignore-noise need --fail-above"));

  if (request->shares && gated_functions == NULL)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("With --shares the total cannot grow, so --fail-above needs --function"));
  if (ember_parse_share (budget_text, budget, error))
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
check_whole (const EmberDocument *document, GError **error)
{
  return document == NULL || !document->profile->is_damaged || allows_damage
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

static gboolean
judge (EmberCli *cli, const EmberTable *table, double budget, GArray *verdicts, GError **error)
{
  const EmberScaling *scaling = &table->scaling;
  guint n_verdicts = gated_functions != NULL ? g_strv_length (gated_functions) : 1;

  if (!check_whole (cli->base, error) || !check_whole (cli->document, error)
      || !check_not_empty (cli, scaling, error))
    return FALSE;

  for (guint i = 0; i < n_verdicts; i++)
    {
      Verdict verdict = { gated_functions != NULL ? gated_functions[i] : NULL,
                          ember_scaling_compare_totals (scaling) };

      if (verdict.function != NULL && !compare_function (cli, verdict.function, &verdict.change, error))
        return FALSE;

      verdict.is_exceeded =
          verdict.change.change > fabsl (verdict.change.before) * budget * (1 + ROUNDING_ALLOWANCE)
          && !(ignores_noise && verdict.change.is_noise);
      g_array_append_val (verdicts, verdict);
    }

  return TRUE;
}

static void
announce (EmberCli *cli, const Verdict *verdict)
{
  const EmberScaling *scaling = &cli->result->comparison->scaling;
  g_autofree char *before = ember_scaling_format (scaling, verdict->change.before, FALSE);
  g_autofree char *after = ember_scaling_format (scaling, verdict->change.after, FALSE);
  g_autofree char *growth = verdict->change.before != 0
                                ? ember_format_share (verdict->change.change, fabsl (verdict->change.before))
                                : g_strdup ("∞");

  if (verdict->function == NULL)
    ember_cli_say (_ ("The total grew by %s, from %s to %s; the budget is %s"), growth, before, after,
                   budget_text);
  else
    ember_cli_say (_ ("%s grew by %s, from %s to %s; the budget is %s"), verdict->function, growth, before,
                   after, budget_text);

  cli->status = EMBER_EXIT_OVER_BUDGET;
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

static void
write_json (const EmberCli *cli, const EmberListing *listing, const GArray *verdicts)
{
  EmberJsonWriter json = { cli->output };

  ember_json_begin_object (&json, NULL);
  ember_row_report_put_json (cli, listing, &json);
  ember_json_begin_array (&json, "gate");
  for (guint i = 0; i < verdicts->len; i++)
    put_verdict (&g_array_index (verdicts, Verdict, i), &listing->table->scaling, &json);
  ember_json_end_array (&json);
  ember_json_end_object (&json);
}

static const EmberExportFormat *
find_picture_format (const EmberCli *cli)
{
  const EmberExportFormat *format = NULL;

  if (cli->format_id != NULL)
    format = ember_export_find_format (cli->format_id, NULL);
  else if (cli->location != NULL)
    format = ember_export_guess_format (cli->location);

  return format != NULL && (format->flags & EMBER_EXPORT_PICTURE) ? format : NULL;
}

static gboolean
take_baseline_operand (EmberCli *cli, GError **error)
{
  EmberRequest *request = cli->request;
  guint n_files = g_strv_length (request->files);

  if (request->base_files != NULL || merges || n_files < 2)
    return TRUE;
  if (n_files > 2)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("Name two files, or name each file of the baseline with --base"));

  request->base_files = g_new0 (char *, 2);
  request->base_files[0] = ember_cli_steal_operand (cli);
  ember_option_set_given (ember_option_find ("base"), request, TRUE);
  return TRUE;
}

static gboolean
load_both_sides (EmberCli *cli, GError **error)
{
  if (!ember_cli_load (cli, error))
    return FALSE;
  if (ember_baseline_get_kind (cli->request, cli->document->profile) != EMBER_BASELINE_NONE)
    return TRUE;

  return ember_fail (
      error, EMBER_ERROR_USAGE,
      _ ("There is nothing to compare with; name two files, or give --base-range or --base-thread"));
}

static gboolean
run (EmberCli *cli, GError **error)
{
  const EmberExportFormat *picture = find_picture_format (cli);
  g_autoptr (GArray) verdicts = g_array_new (FALSE, FALSE, sizeof (Verdict));
  g_autoptr (EmberListing) listing = NULL;
  double budget = 0;

  if (!check_gate (cli->request, &budget, error))
    return FALSE;
  if (!(picture != NULL ? ember_cli_open_export (cli, picture, error)
                        : ember_cli_open_report (cli, EMBER_REPORT_CSV, error)))
    return FALSE;
  if (!load_both_sides (cli, error) || (listing = ember_row_report_list (cli, error)) == NULL)
    return FALSE;
  if (budget_text != NULL && !judge (cli, listing->table, budget, verdicts, error))
    return FALSE;

  for (guint i = 0; i < verdicts->len; i++)
    if (g_array_index (verdicts, Verdict, i).is_exceeded)
      announce (cli, &g_array_index (verdicts, Verdict, i));

  if (picture != NULL)
    return ember_cli_write_export (cli, picture, error);

  if (cli->format == EMBER_REPORT_JSON)
    write_json (cli, listing, verdicts);
  else
    ember_row_report_write (cli, listing);
  return TRUE;
}

static const GOptionEntry entries[] = {
  { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &budget_text,
    N_ ("Exit with 3 if the total grew by more than this"), "P%" },
  { "function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &gated_functions,
    N_ ("Hold this function’s total to the budget instead; repeatable"), N_ ("NAME") },
  { "ignore-noise", 0, 0, G_OPTION_ARG_NONE, &ignores_noise, N_ ("Let growth within sampling noise pass") },
  { "allow-damaged", 0, 0, G_OPTION_ARG_NONE, &allows_damage,
    N_ ("Judge a recording that is cut short or has lost events") },
  { "merge", 0, 0, G_OPTION_ARG_NONE, &merges,
    N_ ("Open the files as one profile, and compare parts of it") },
  EMBER_ROW_REPORT_LIMIT_ENTRY,
  G_OPTION_ENTRY_NULL,
};

const EmberCliCommand ember_cli_diff = {
  .name = "diff",
  .operands = N_ ("[BASE] NEW"),
  .summary = N_ ("Compare two files, ranges or threads, and fail on growth beyond a budget"),
  .details =
      N_ (/* xgettext:no-c-format */
          "Rows are self weights, the largest change first. The query applies to both sides.\n"
          "One file is enough with --base-range or --base-thread, or if it has two columns of weights.\n\n"
          "Examples:\n"
          "  emberline-cli diff old.trace new.trace --fail-above 5% --function parse\n"
          "  emberline-cli diff app.trace --base-range 0s:1s --range 5s:6s -o change.svg\n"),
  .formats = N_ ("text, csv or json; or svg, png, pdf or html to draw it"),
  .parts = EMBER_COMMAND_DIFF_PARTS | EMBER_REQUEST_VIEW | EMBER_REQUEST_PICTURE,
  .view_parts = EMBER_REQUEST_COMPARISON,
  .entries = entries,
  .take_operands = take_baseline_operand,
  .run = run,
};
