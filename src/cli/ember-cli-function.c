/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-function-report.h"
#include "ember-name.h"
#include "ember-near-names.h"
#include "ember-options.h"
#include "ember-row-report.h"
#include "ember-units.h"

#define MAX_LISTED_NAMESAKES 5

static gboolean whole_file;

/* The function has one row over all threads, however the request groups them and whatever it compares. The
 * table belongs to the result of @cli. */
static const EmberTable *
answer_ungrouped (EmberCli *cli, GError **error)
{
  g_autoptr (EmberRequest) request = ember_request_copy (cli->request);

  request->query->grouping = EMBER_GROUP_ALL;
  request->query->bottom_up = FALSE;
  ember_request_set_parts (request, NULL, EMBER_REQUEST_SEARCH);
  ember_baseline_remove (request, cli->document->profile);

  return ember_cli_answer_with (cli, request, error) ? ember_result_get_table (cli->result) : NULL;
}

static gint64
count_calls (const EmberTable *table, const EmberScalingSide *side)
{
  return llroundl (side->divisor / powl (10, table->graph->metric->scale));
}

static gboolean
compare_calls (EmberCli *cli, GError **error)
{
  g_autoptr (EmberListing) listing = ember_row_report_list (cli, error);
  EmberJsonWriter json = { cli->output };
  gint64 n_chosen, n_others;

  if (listing == NULL)
    return FALSE;

  n_chosen = count_calls (listing->table, &listing->table->scaling.after);
  n_others = count_calls (listing->table, &listing->table->scaling.before);

  if (cli->format == EMBER_REPORT_JSON)
    {
      ember_json_begin_object (&json, NULL);
      ember_json_put_integer (&json, "calls_before", n_others);
      ember_json_put_integer (&json, "calls_after", n_chosen);
      ember_row_report_put_json (cli, listing, &json);
      ember_json_end_object (&json);
      return TRUE;
    }

  if (cli->format == EMBER_REPORT_TEXT)
    ember_cli_print_line (cli, _ ("Calls of %s: %ld slow ones against %ld typical ones"),
                          cli->request->function, (glong) n_chosen, (glong) n_others);
  ember_row_report_write (cli, listing);
  return TRUE;
}

static gboolean
report (EmberCli *cli, guint32 row, GError **error)
{
  g_auto (EmberFunctionReport) report = { 0 };

  if (!ember_function_report_init (&report, cli, row, whole_file, error))
    return FALSE;
  if (cli->request->call_path != NULL && report.calls->count == 0)
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("No call was made along that path; see “emberline-cli tree”"));

  if (cli->format == EMBER_REPORT_JSON)
    ember_function_report_write_json (&report, cli);
  else
    ember_function_report_write_text (&report, cli);
  return TRUE;
}

static gboolean
take_name (EmberCli *cli, GError **error)
{
  g_autofree char *name = NULL;

  if (g_strv_length (cli->request->files) < 2)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Name a function, and then a file"));

  name = ember_cli_steal_operand (cli);
  return ember_option_parse (ember_option_find ("function"), cli->request, name, error);
}

/* A bare name means all its namesakes. The report is then about their sum, and a warning lists them. */
static gboolean
merge_namesakes (EmberCli *cli, GError **error)
{
  EmberRequest *request = cli->request;
  const EmberTable *table;
  g_autofree guint32 *order = NULL;
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *warning = NULL;
  guint count = 0;

  if (request->query->by != EMBER_BY_FUNCTION
      || !ember_profile_is_shared_name (cli->document->profile, request->function))
    return TRUE;

  table = answer_ungrouped (cli, error);
  if (table == NULL)
    return FALSE;

  order = ember_table_dup_order (table, EMBER_COLUMN_TOTAL, TRUE);
  for (guint32 i = 0; i < table->n_rows; i++)
    if (g_str_equal (table->rows[order[i]].bare_name, request->function) && ++count <= MAX_LISTED_NAMESAKES)
      g_string_append_printf (names, "%s“%s”", count > 1 ? ", " : "", table->rows[order[i]].name);

  if (count < 2)
    return TRUE;

  warning = g_strdup_printf (
      ngettext ("This adds up %u function of that name. For one alone, name it in full: %s",
                "This adds up %u functions of that name. For one alone, name it in full: %s", count),
      count, names->str);
  ember_cli_warn (cli, warning);
  request->query->by = EMBER_BY_NAME;
  return TRUE;
}

/* The one row that the Overview and the window shorten to @wanted, or EMBER_NONE. */
static guint32
find_by_short_name (const EmberTable *table, const char *wanted)
{
  guint32 found = EMBER_NONE;

  for (guint32 row = 0; row < table->n_rows; row++)
    {
      g_auto (EmberName) name = { 0 };

      ember_name_init (&name, table->rows[row].name);
      if (!g_str_equal (wanted, name.own) && !g_str_equal (wanted, name.owned)
          && !g_str_equal (wanted, name.plain))
        continue;
      if (found != EMBER_NONE)
        return EMBER_NONE;
      found = row;
    }

  return found;
}

static gboolean
run (EmberCli *cli, GError **error)
{
  EmberRequest *request = cli->request;
  gboolean compares = ember_request_compares_calls (request);
  const EmberTable *table;
  guint32 row;

  if (!ember_cli_open_report (cli, compares ? EMBER_REPORT_CSV : EMBER_REPORT_JSON, error)
      || !ember_cli_load (cli, error) || !merge_namesakes (cli, error))
    return FALSE;

  table = answer_ungrouped (cli, error);
  if (table == NULL)
    return FALSE;

  row = ember_table_find (table, request->function);
  if (row == EMBER_NONE)
    {
      row = find_by_short_name (table, request->function);
      if (row == EMBER_NONE)
        return ember_fail_with_near_names (cli, table, request->function, error);
      if (!ember_option_parse (ember_option_find ("function"), request, table->rows[row].name, error))
        return FALSE;
    }

  return compares ? compare_calls (cli, error) : report (cli, row, error);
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
  .view_parts = EMBER_REQUEST_FUNCTION,
  .entries = entries,
  .take_operands = take_name,
  .run = run,
};
