/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The commands `markers`, `counters` and `labels`. */

#include "ember-cli.h"

#include <glib/gi18n.h>

#include "ember-event-rows-writer.h"
#include "ember-progress.h"
#include "ember-row-report.h"
#include "ember-text-table.h"

static gboolean lists_each;
static char *key;
static char *sort;
static gboolean reverse;

/* Figures come first, since texts have any length. @row is NULL for the titles. */
static void
add_text_row (EmberTextTable *table, const EmberEventList *list, const EmberEventRow *row)
{
  for (gboolean is_text = FALSE; is_text <= TRUE; is_text++)
    for (const EmberEventColumn *column = ember_event_columns_get (list->kind); column->id != NULL; column++)
      if (column->title != NULL && ember_field_is_text (column->field) == is_text)
        (is_text ? ember_text_table_take_text : ember_text_table_take_number) (
            table,
            row != NULL ? ember_event_list_format (list, row, column->field) : g_strdup (_ (column->title)));
  ember_text_table_end_row (table);
}

static void
write_text (EmberCli *cli, const EmberEventList *list)
{
  g_autoptr (EmberTextTable) table = ember_text_table_new ();

  add_text_row (table, list, NULL);
  for (guint i = 0; i < list->rows->len; i++)
    add_text_row (table, list, ember_event_list_get_row (list, i));

  if (list->rows->len + list->n_left_out > 0)
    ember_text_table_write (table, cli->output);
  else
    ember_cli_print_line (cli, "%s", _ ("Nothing to list"));
  ember_row_report_note_left_out (cli, MIN (list->n_left_out, G_MAXUINT));
}

static void
write_json (EmberCli *cli, const EmberEventList *list)
{
  EmberJsonWriter json = { cli->output };

  ember_json_begin_object (&json, NULL);
  if (list->kind == EMBER_LIST_LABELS)
    {
      ember_json_put_string (&json, "metric", list->metric->name);
      ember_json_put_string (&json, "unit", ember_unit_get_id (list->metric->unit));
    }
  ember_event_rows_put_json (list, &json);
  ember_cli_put_warnings (cli, &json);
  ember_json_end_object (&json);
}

static gboolean
run (EmberCli *cli, EmberListKind kind, GError **error)
{
  EmberEventListOptions options = { .kind = kind, .key = key, .reverse = reverse };
  g_autoptr (EmberProgress) progress = NULL;
  g_autoptr (EmberSearch) search = NULL;
  g_autoptr (EmberEventList) list = NULL;
  g_autofree char *warning = NULL;

  if (sort != NULL && (options.sort = ember_event_columns_find (kind, sort, error)) == NULL)
    {
      g_prefix_error (error, "--sort: ");
      return FALSE;
    }
  if (!ember_cli_open_report (cli, EMBER_REPORT_CSV, error)
      || !ember_row_report_get_limit (cli, &options.max_rows, error) || !ember_cli_load (cli, error))
    return FALSE;

  warning = ember_request_dup_label_warning (cli->request, cli->document->profile);
  ember_cli_warn (cli, warning);

  options.search = search = ember_request_dup_search (cli->request);
  progress = ember_progress_start (cli->job, _ ("Analyzing"));
  list = ember_event_list_new (cli->document->analyzer, cli->request->query, &options, cli->job, error);
  g_clear_pointer (&progress, ember_progress_stop);
  if (list == NULL)
    return FALSE;

  if (cli->format == EMBER_REPORT_JSON)
    write_json (cli, list);
  else if (cli->format == EMBER_REPORT_CSV)
    ember_event_rows_write (list, 0, list->rows->len, ',', cli->output);
  else
    write_text (cli, list);
  return TRUE;
}

static gboolean
run_markers (EmberCli *cli, GError **error)
{
  return run (cli, lists_each ? EMBER_LIST_MARKERS : EMBER_LIST_MARKER_NAMES, error);
}

static gboolean
run_counters (EmberCli *cli, GError **error)
{
  return run (cli, lists_each ? EMBER_LIST_COUNTER_VALUES : EMBER_LIST_COUNTERS, error);
}

static gboolean
run_labels (EmberCli *cli, GError **error)
{
  return run (cli, EMBER_LIST_LABELS, error);
}

#define SORT_ENTRY                                                                                           \
  {                                                                                                          \
    "sort", 0, 0, G_OPTION_ARG_FILENAME, &sort, N_ ("Sort rows by this column"), N_ ("COLUMN")               \
  }
#define REVERSE_ENTRY                                                                                        \
  {                                                                                                          \
    "reverse", 0, 0, G_OPTION_ARG_NONE, &reverse, N_ ("Turn the order around")                               \
  }

static const GOptionEntry list_entries[] = {
  { "list", 0, 0, G_OPTION_ARG_NONE, &lists_each, N_ ("Give each one a row, instead of each name") },
  SORT_ENTRY,
  REVERSE_ENTRY,
  EMBER_ROW_REPORT_LIMIT_ENTRY,
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry label_entries[] = {
  { "key", 0, 0, G_OPTION_ARG_FILENAME, &key, N_ ("Only the values of this label"), N_ ("KEY") },
  SORT_ENTRY,
  REVERSE_ENTRY,
  EMBER_ROW_REPORT_LIMIT_ENTRY,
  G_OPTION_ENTRY_NULL,
};

const EmberCliCommand ember_cli_markers = {
  .name = "markers",
  .operands = N_ ("FILE…"),
  .summary = N_ ("List requests, frames, pauses and other events that are not calls"),
  .details = N_ ("Examples:\n"
                 "  emberline-cli markers app.json --list --limit 5\n"
                 "  emberline-cli table app.json --marker request\n"),
  .formats = N_ ("text, csv or json"),
  .parts = EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_SEARCH,
  .entries = list_entries,
  .run = run_markers,
};

const EmberCliCommand ember_cli_counters = {
  .name = "counters",
  .operands = N_ ("FILE…"),
  .summary = N_ ("List the smallest, the largest and the mean value of each counter"),
  .details = N_ ("Example:\n"
                 "  emberline-cli counters app.json --range 1s:2s\n"),
  .formats = N_ ("text, csv or json"),
  .parts = EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_SEARCH,
  .entries = list_entries,
  .run = run_counters,
};

const EmberCliCommand ember_cli_labels = {
  .name = "labels",
  .operands = N_ ("FILE…"),
  .summary = N_ ("List the labels of calls and samples, such as arguments, by their weight"),
  .details = N_ ("Examples:\n"
                 "  emberline-cli labels cpu.pb.gz --key handler\n"
                 "  emberline-cli table cpu.pb.gz --label handler=/search\n"),
  .formats = N_ ("text, csv or json"),
  .parts = EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_SEARCH,
  .entries = label_entries,
  .run = run_labels,
};
