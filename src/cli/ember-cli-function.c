/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-function-report.h"
#include "ember-near-names.h"
#include "ember-row-report.h"
#include "ember-units.h"

static gboolean whole_file;

/* The function has one row over all threads, however the query groups them. */
static EmberTable *
dup_ungrouped_table (EmberCli *cli, GError **error)
{
  g_autoptr (EmberQuery) query = ember_query_copy (cli->request->query);
  g_autoptr (EmberCallgraph) graph = NULL;

  query->grouping = EMBER_GROUP_ALL;
  query->bottom_up = FALSE;
  graph = ember_analyzer_run (cli->analyzer, query, cli->job, error);

  return graph != NULL ? ember_table_new (graph) : NULL;
}

static gint64
count_calls (const EmberTable *table, const EmberScalingSide *side)
{
  return llroundl (side->divisor / powl (10, table->graph->metric->scale));
}

static gboolean
compare_calls (EmberCli *cli, GError **error)
{
  g_auto (EmberRowReport) report = { 0 };
  EmberJsonWriter json = { cli->output };
  gint64 n_chosen, n_others;

  if (!ember_row_report_init (&report, cli, error))
    return FALSE;

  n_chosen = count_calls (report.table, &report.table->scaling.after);
  n_others = count_calls (report.table, &report.table->scaling.before);

  if (cli->format == EMBER_REPORT_JSON)
    {
      ember_json_begin_object (&json, NULL);
      ember_json_put_integer (&json, "calls_before", n_others);
      ember_json_put_integer (&json, "calls_after", n_chosen);
      ember_row_report_put_json (&report, &json);
      ember_json_end_object (&json);
      return TRUE;
    }

  if (cli->format == EMBER_REPORT_TEXT)
    ember_cli_print_line (cli,
                          _ ("Calls of %s: the chosen ones (after: %ld) against the others (before: %ld)"),
                          cli->request->function, (glong) n_chosen, (glong) n_others);
  ember_row_report_write (&report, cli);
  return TRUE;
}

static gboolean
report (EmberCli *cli, EmberTable *table, guint32 row, GError **error)
{
  g_auto (EmberFunctionReport) report = { 0 };

  if (!ember_function_report_init (&report, cli, table, row, whole_file, error))
    return FALSE;
  if (cli->request->call_path != NULL && report.calls->count == 0)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("No call was made along that path; see “emberline-cli tree”"));

  if (cli->format == EMBER_REPORT_JSON)
    ember_function_report_write_json (&report, cli->output);
  else
    ember_function_report_write_text (&report, cli);
  return TRUE;
}

static gboolean
run (EmberCli *cli, GError **error)
{
  EmberRequest *request = cli->request;
  gboolean compares = ember_request_compares_calls (request);
  g_autoptr (EmberTable) table = NULL;
  guint32 row;

  if (g_strv_length (request->files) < 2)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Name a function, and then a file"));

  request->function = ember_cli_steal_operand (cli);
  if (!ember_cli_open_report (cli, compares ? EMBER_REPORT_CSV : EMBER_REPORT_JSON, error)
      || !ember_cli_load (cli, error))
    return FALSE;

  table = dup_ungrouped_table (cli, error);
  if (table == NULL)
    return FALSE;

  row = ember_table_find (table, request->function);
  if (row == EMBER_NONE)
    return ember_fail_with_near_names (cli, table, request->function, error);

  return compares ? compare_calls (cli, error) : report (cli, table, row, error);
}

static const GOptionEntry entries[] = {
  { "whole-file", 0, 0, G_OPTION_ARG_NONE, &whole_file, N_ ("Annotate all of the function’s source file") },
  EMBER_ROW_REPORT_LIMIT_ENTRY,
  G_OPTION_ENTRY_NULL,
};

const EmberCliCommand ember_cli_function = {
  .name = "function",
  .operands = N_ ("NAME FILE…"),
  .summary = N_ ("Explain one function: callers, callees, durations, slow calls and source"),
  .details =
      N_ ("With --slowest or --band it lists, per call, what those calls (after) spent in each function\n"
          "against the other calls (before), the largest change first. Put “--” before a NAME that\n"
          "begins with a dash.\n\n"
          "Examples:\n"
          "  emberline-cli function 'Parser#parse' cpu.dump --source-root ~/src/app\n"
          "  emberline-cli function handle_request uftrace.data --slowest 5%\n"),
  .formats = N_ ("text or json; with --slowest or --band, also csv"),
  .parts = EMBER_COMMAND_FUNCTION_PARTS,
  .entries = entries,
  .run = run,
};
