/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "ember-gate.h"
#include "ember-options.h"
#include "ember-row-report.h"

static EmberGate gate;
static gboolean merges;

static void
write_json (const EmberCli *cli, const EmberListing *listing, const GArray *verdicts)
{
  EmberJsonWriter json = { cli->output };

  ember_json_begin_object (&json, NULL);
  ember_row_report_put_json (cli, listing, &json);
  ember_gate_put_json (verdicts, &listing->table->scaling, &json);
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
  g_autoptr (GArray) verdicts = NULL;
  g_autoptr (EmberListing) listing = NULL;

  if (!ember_gate_parse (&gate, cli->request, error))
    return FALSE;
  if (!(picture != NULL ? ember_cli_open_export (cli, picture, error)
                        : ember_cli_open_report (cli, EMBER_REPORT_CSV, error)))
    return FALSE;
  if (!load_both_sides (cli, error) || (listing = ember_row_report_list (cli, error)) == NULL)
    return FALSE;
  if (!ember_gate_run (&gate, cli, &verdicts, error))
    return FALSE;

  if (picture != NULL)
    return ember_cli_write_export (cli, picture, error);

  if (cli->format == EMBER_REPORT_JSON)
    write_json (cli, listing, verdicts);
  else
    ember_row_report_write (cli, listing);
  return TRUE;
}

static const GOptionEntry entries[] = {
  { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &gate.budget_text,
    N_ ("Exit with 3 if the total grew by more than this"), "P%" },
  { "function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &gate.functions,
    N_ ("Hold this function’s total to the budget instead; repeatable"), N_ ("NAME") },
  { "ignore-noise", 0, 0, G_OPTION_ARG_NONE, &gate.ignores_noise,
    N_ ("Let growth within sampling noise pass") },
  { "allow-damaged", 0, 0, G_OPTION_ARG_NONE, &gate.allows_damage,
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
