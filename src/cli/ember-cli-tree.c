/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-escape.h"
#include "ember-option-value.h"
#include "ember-row-report.h"
#include "ember-rows.h"
#include "ember-text-table.h"
#include "ember-units.h"

#define LINES_AT_ONCE 4096

static int max_depth;
static char *min_share_text;

/* Both end in EMBER_COLUMN_NONE. */
static const EmberColumn fields[] = { EMBER_COLUMN_SELF,    EMBER_COLUMN_TOTAL, EMBER_COLUMN_ON_CPU,
                                      EMBER_COLUMN_OFF_CPU, EMBER_COLUMN_CALLS, EMBER_COLUMN_UNKNOWN,
                                      EMBER_COLUMN_NONE };
static const EmberColumn text_columns[] = { EMBER_COLUMN_SELF, EMBER_COLUMN_OFF_CPU, EMBER_COLUMN_CALLS,
                                            EMBER_COLUMN_NONE };

typedef void (*LineFunc) (const EmberListing *listing, guint line, const EmberTable *table, guint32 row,
                          gpointer target);

static void
foreach_line (const EmberListing *listing, LineFunc func, gpointer target)
{
  for (guint first = 0; first < listing->n_lines; first += LINES_AT_ONCE)
    {
      g_autoptr (EmberTable) table =
          ember_listing_dup_rows (listing, first, MIN (listing->n_lines - first, LINES_AT_ONCE));

      for (guint32 row = 0; row < table->n_rows; row++)
        func (listing, first + row, table, row, target);
    }
}

static void
put_line_cb (const EmberListing *listing, guint line, const EmberTable *table, guint32 row, gpointer json)
{
  ember_json_begin_object (json, NULL);
  ember_json_put_string (json, "name", table->rows[row].bare_name);
  ember_rows_put_branch (listing, line, json);
  for (const EmberColumn *column = fields; *column != EMBER_COLUMN_NONE; column++)
    ember_json_take_number (json, ember_column_get_id (*column),
                            ember_table_print_cell (table, row, *column));
  ember_json_put_string (json, "unique_name", table->rows[row].name);
  ember_json_end_object (json);
}

static void
write_json (const EmberCli *cli, const EmberListing *listing)
{
  EmberJsonWriter json = { cli->output };

  ember_json_begin_object (&json, NULL);
  ember_cli_put_totals (&json, listing->table->graph);
  ember_json_begin_array (&json, "rows");
  foreach_line (listing, put_line_cb, &json);
  ember_json_end_array (&json);
  ember_cli_put_warnings (cli, &json);
  ember_json_end_object (&json);
}

static void
write_line_cb (const EmberListing *listing, guint line, const EmberTable *table, guint32 row, gpointer output)
{
  ember_write_cell (output, table->rows[row].bare_name, ',');
  ember_output_printf (output, ",%u,", ember_listing_get_depth (listing, line));
  for (const EmberColumn *column = fields; *column != EMBER_COLUMN_NONE; column++)
    {
      g_autofree char *value = ember_table_print_cell (table, row, *column);

      ember_output_printf (output, "%s,", value != NULL ? value : "");
    }
  ember_write_cell (output, table->rows[row].name, ',');
  ember_output_putc (output, '\n');
}

static void
write_csv (const EmberCli *cli, const EmberListing *listing)
{
  ember_output_puts (cli->output, "name,depth,");
  for (const EmberColumn *column = fields; *column != EMBER_COLUMN_NONE; column++)
    ember_output_printf (cli->output, "%s,", ember_column_get_id (*column));
  ember_output_puts (cli->output, "unique_name\n");
  foreach_line (listing, write_line_cb, cli->output);
}

static void
add_line_cb (const EmberListing *listing, guint line, const EmberTable *table, guint32 row,
             gpointer text_table)
{
  ember_text_table_take_number (text_table, ember_table_format_cell (table, row, EMBER_COLUMN_TOTAL));
  ember_text_table_take_number (
      text_table, ember_format_share (ember_table_get_value (table, row, EMBER_COLUMN_TOTAL), table->total));
  for (const EmberColumn *column = text_columns; *column != EMBER_COLUMN_NONE; column++)
    if (ember_table_has_column (table, *column))
      ember_text_table_take_number (text_table, ember_table_format_cell (table, row, *column));
  ember_text_table_take_text (
      text_table, ember_row_report_indent (table->rows[row].name, ember_listing_get_depth (listing, line)));
  ember_text_table_end_row (text_table);
}

static void
write_text (EmberCli *cli, const EmberListing *listing)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  const EmberTable *table = listing->table;

  ember_text_table_add_number (text_table, ember_table_get_title (table, EMBER_COLUMN_TOTAL));
  ember_text_table_add_number (text_table, "");
  for (const EmberColumn *column = text_columns; *column != EMBER_COLUMN_NONE; column++)
    if (ember_table_has_column (table, *column))
      ember_text_table_add_number (text_table, ember_table_get_title (table, *column));
  ember_text_table_add_text (text_table, ember_table_get_title (table, EMBER_COLUMN_NAME));
  ember_text_table_end_row (text_table);
  foreach_line (listing, add_line_cb, text_table);

  ember_cli_print_totals (cli, table->graph);
  ember_output_putc (cli->output, '\n');
  ember_text_table_write (text_table, cli->output);
  ember_row_report_note_left_out (cli, listing->n_left_out);
}

static gboolean
parse_bounds (double *min_share, GError **error)
{
  if (max_depth < 0)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("--max-depth cannot be negative"));
  if (min_share_text == NULL || ember_value_share.parse (min_share_text, min_share, error))
    return TRUE;

  g_prefix_error (error, "--min-share: ");
  return FALSE;
}

static gboolean
run (EmberCli *cli, GError **error)
{
  EmberListingOptions options = ember_request_get_listing_options (cli->request);
  g_autoptr (EmberListing) listing = NULL;

  cli->request->no_compare = TRUE;
  options.is_tree = options.without_rows = TRUE;
  options.max_depth = max_depth;
  if (!parse_bounds (&options.min_share, error) || !ember_cli_open_report (cli, EMBER_REPORT_CSV, error)
      || (listing = ember_row_report_list_with (cli, options, error)) == NULL)
    return FALSE;

  if (cli->format == EMBER_REPORT_JSON)
    write_json (cli, listing);
  else if (cli->format == EMBER_REPORT_CSV)
    write_csv (cli, listing);
  else
    write_text (cli, listing);

  return TRUE;
}

static const GOptionEntry entries[] = {
  { "max-depth", 0, 0, G_OPTION_ARG_INT, &max_depth, N_ ("Stop at this depth"), "N" },
  { "min-share", 0, 0, G_OPTION_ARG_FILENAME, &min_share_text,
    N_ ("Leave out paths whose total is below this share"), "P%" },
  EMBER_ROW_REPORT_LIMIT_ENTRY,
  G_OPTION_ENTRY_NULL,
};

const EmberCliCommand ember_cli_tree = {
  .name = "tree",
  .operands = N_ ("FILE…"),
  .summary = N_ ("List the call tree, top-down or bottom-up"),
  .details = N_ ("Rows come depth first, the heaviest child first.\n\n"
                 "Examples:\n"
                 "  emberline-cli tree app.trace --min-share 1%\n"
                 "  emberline-cli tree perf.data --bottom-up --max-depth 3\n"),
  .formats = N_ ("text, csv or json"),
  .parts = EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_SEARCH | EMBER_REQUEST_SORT,
  .entries = entries,
  .run = run,
};
