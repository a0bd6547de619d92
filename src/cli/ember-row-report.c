/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-row-report.h"

#include <glib/gi18n.h>

#include "ember-option-value.h"
#include "ember-rows.h"
#include "ember-text-table.h"
#include "ember-units.h"

#define TERMINAL_LIMIT 40
#define NOISE_MARK "~"

/* Deeper rows show their depth as a number, since indenting them would take quadratic room. */
#define MAX_INDENTED_DEPTH 60

char *ember_row_report_limit;

gboolean
ember_row_report_get_limit (const EmberCli *cli, guint *limit, GError **error)
{
  *limit = G_MAXUINT;
  if (ember_row_report_limit == NULL && cli->format == EMBER_REPORT_TEXT
      && ember_cli_writes_to_terminal (cli))
    *limit = TERMINAL_LIMIT;

  if (ember_row_report_limit == NULL || g_str_equal (ember_row_report_limit, "all")
      || ember_value_count.parse (ember_row_report_limit, limit, error))
    return TRUE;

  g_prefix_error (error, "--limit: ");
  return FALSE;
}

EmberListing *
ember_row_report_list_with (EmberCli *cli, EmberListingOptions options, GError **error)
{
  g_autoptr (EmberListing) listing = NULL;

  if (!ember_row_report_get_limit (cli, &options.max_lines, error) || !ember_cli_answer (cli, error))
    return NULL;

  listing = ember_listing_new (cli->result, &options);
  if (listing->branches != NULL)
    ember_cli_warn_about_paths (cli);

  return ember_listing_check (listing, &options, error) ? g_steal_pointer (&listing) : NULL;
}

EmberListing *
ember_row_report_list (EmberCli *cli, GError **error)
{
  return ember_row_report_list_with (cli, ember_request_get_listing_options (cli->request), error);
}

char *
ember_row_report_indent (const char *name, guint32 depth)
{
  if (depth > MAX_INDENTED_DEPTH)
    return g_strdup_printf ("%*s[%u] %s", 2 * MAX_INDENTED_DEPTH, "", depth, name);

  return g_strdup_printf ("%*s%s", 2 * (int) (depth - 1), "", name);
}

static void
put_comparison (const EmberScaling *scaling, EmberJsonWriter *json)
{
  static const char *const mode_ids[] = { "absolute", "shares", "per_call" };
  EmberChange change = ember_scaling_compare_totals (scaling);

  ember_json_put_string (json, "mode", mode_ids[scaling->mode]);
  ember_json_take_number (json, "before", ember_scaling_print (scaling, change.before));
  ember_json_take_number (json, "after", ember_scaling_print (scaling, change.after));
  ember_json_take_number (json, "change", ember_scaling_print (scaling, change.change));

  if (ember_scaling_tests_noise (scaling))
    ember_json_put_boolean (json, "noise", change.is_noise);
  else
    ember_json_put_null (json, "noise");
}

static void
put_shared_label (const EmberSharedLabel *shared, EmberJsonWriter *json)
{
  ember_json_begin_object (json, "shared_label");
  ember_json_put_string (json, "key", shared->label.key);
  ember_json_put_string (json, "value", shared->label.value);
  ember_json_put_integer (json, "before", (gint64) shared->n_others_with);
  ember_json_put_integer (json, "after", (gint64) shared->n_chosen_with);
  ember_json_end_object (json);
}

void
ember_row_report_put_json (const EmberCli *cli, const EmberListing *listing, EmberJsonWriter *json)
{
  ember_cli_put_totals (json, listing->table->graph);
  if (listing->table->baseline != NULL)
    put_comparison (&listing->table->scaling, json);
  if (listing->result->shared_label.label.key != NULL)
    put_shared_label (&listing->result->shared_label, json);

  ember_json_begin_array (json, "rows");
  for (guint line = 0; line < listing->n_lines && !ember_output_has_failed (json->output); line++)
    {
      ember_json_begin_object (json, NULL);
      ember_rows_put_json (listing->table, ember_listing_get_row (listing, line), json);
      if (listing->branches != NULL)
        ember_rows_put_branch (listing, line, json);
      ember_json_end_object (json);
    }
  ember_json_end_array (json);
  ember_cli_put_warnings (cli, json);
}

/* A line of text has no room for all columns. Figures come first, since names have any length. */
static void
choose_columns (const EmberListing *listing, EmberColumn *columns)
{
  for (const EmberColumn *column = ember_columns_for_people; *column != EMBER_COLUMN_NONE; column++)
    if (!ember_column_is_text (*column) && ember_listing_shows_column (listing, *column))
      *columns++ = *column;

  if (ember_table_has_column (listing->table, EMBER_COLUMN_GROUP))
    *columns++ = EMBER_COLUMN_GROUP;
  *columns = EMBER_COLUMN_NONE;
}

static gboolean
has_noise_mark (const EmberTable *table, EmberColumn column)
{
  return ember_column_is_change (column) && ember_scaling_tests_noise (&table->scaling);
}

static void
add_titles (EmberTextTable *text_table, const EmberTable *table, const EmberColumn *columns)
{
  for (; *columns != EMBER_COLUMN_NONE; columns++)
    {
      (ember_column_is_text (*columns) ? ember_text_table_add_text : ember_text_table_add_number) (
          text_table, ember_table_get_title (table, *columns));
      if (ember_column_has (*columns, EMBER_COLUMN_HAS_SHARE) || has_noise_mark (table, *columns))
        ember_text_table_add_number (text_table, "");
    }

  ember_text_table_add_text (text_table, ember_table_get_title (table, EMBER_COLUMN_NAME));
  ember_text_table_end_row (text_table);
}

static void
add_cells (EmberTextTable *text_table, const EmberTable *table, guint32 row, EmberColumn column)
{
  (ember_column_is_text (column) ? ember_text_table_take_text : ember_text_table_take_number) (
      text_table, ember_table_format_cell (table, row, column));

  if (ember_column_has (column, EMBER_COLUMN_HAS_SHARE))
    ember_text_table_take_number (
        text_table, ember_format_share (ember_table_get_value (table, row, column), table->total));
  else if (has_noise_mark (table, column))
    ember_text_table_add_text (
        text_table,
        ember_table_get_change (table, row, ember_column_has (column, EMBER_COLUMN_IS_OF_TOTAL)).is_noise
            ? NOISE_MARK
            : "");
}

static void
add_line (EmberTextTable *text_table, const EmberListing *listing, guint line, const EmberColumn *columns)
{
  guint32 row = ember_listing_get_row (listing, line);

  for (; *columns != EMBER_COLUMN_NONE; columns++)
    add_cells (text_table, listing->table, row, *columns);

  ember_text_table_take_text (text_table, ember_row_report_indent (listing->table->rows[row].name,
                                                                   ember_listing_get_depth (listing, line)));
  ember_text_table_end_row (text_table);
}

static void
print_comparison (EmberCli *cli, const EmberTable *table)
{
  EmberScaling scaling = table->scaling;
  const char *label = ember_metric_get_label (table->graph->metric);
  EmberChange change = ember_scaling_compare_totals (&scaling);
  g_autofree char *before = ember_scaling_format (&scaling, change.before, FALSE);
  g_autofree char *after = ember_scaling_format (&scaling, change.after, FALSE);
  g_autofree char *difference = ember_scaling_format (&scaling, change.change, TRUE);

  if (scaling.mode == EMBER_COMPARE_SHARES)
    ember_cli_print_line (cli, _ ("%s, as shares of each side’s total"), label);
  else if (scaling.mode == EMBER_COMPARE_PER_CALL)
    ember_cli_print_line (cli, _ ("%s per call: %s typical, %s slow (%s)"), label, before, after, difference);
  else
    ember_cli_print_line (cli, _ ("%s: %s before, %s after (%s)"), label, before, after, difference);

  if (ember_scaling_tests_noise (&scaling))
    ember_cli_print_line (cli, _ ("%s marks a change that lies within sampling noise."), NOISE_MARK);
}

void
ember_row_report_note_left_out (EmberCli *cli, guint n_left_out)
{
  if (n_left_out > 0)
    ember_cli_print_line (cli, ngettext ("%u more row; see --limit", "%u more rows; see --limit", n_left_out),
                          n_left_out);
}

/* The sorted rows of a long table lie all over memory, and so do their names. GCC drops a call of a function
 * that only prefetches, unless it is inlined. */
G_ALWAYS_INLINE static inline void
prefetch_next_lines (const EmberListing *listing, guint line)
{
  const EmberTableRow *rows = listing->table->rows;
  const gsize cache_line_bytes = 64;

  if (line + 2 >= listing->n_lines)
    return;

  __builtin_prefetch (rows[ember_listing_get_row (listing, line + 1)].name);
  for (gsize offset = 0; offset < sizeof *rows; offset += cache_line_bytes)
    __builtin_prefetch ((const char *) &rows[ember_listing_get_row (listing, line + 2)] + offset);
}

static void
write_text (EmberCli *cli, const EmberListing *listing)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  EmberColumn columns[EMBER_N_COLUMNS];

  choose_columns (listing, columns);
  add_titles (text_table, listing->table, columns);
  for (guint line = 0; line < listing->n_lines; line++)
    {
      prefetch_next_lines (listing, line);
      add_line (text_table, listing, line, columns);
    }

  if (listing->table->baseline != NULL)
    print_comparison (cli, listing->table);
  else
    ember_cli_print_totals (cli, listing->table->graph);

  if (listing->result->shared_label.label.key != NULL)
    {
      g_autofree char *sentence = ember_shared_label_describe (&listing->result->shared_label);

      ember_cli_print_line (cli, "%s", sentence);
    }

  ember_output_putc (cli->output, '\n');
  ember_text_table_write (text_table, cli->output);
  ember_row_report_note_left_out (cli, listing->n_left_out);
}

void
ember_row_report_write (EmberCli *cli, const EmberListing *listing)
{
  EmberJsonWriter json = { cli->output };

  switch (cli->format)
    {
    case EMBER_REPORT_TEXT:
      write_text (cli, listing);
      break;
    case EMBER_REPORT_CSV:
      ember_rows_write_csv (listing, cli->output);
      break;
    case EMBER_REPORT_JSON:
      ember_json_begin_object (&json, NULL);
      ember_row_report_put_json (cli, listing, &json);
      ember_json_end_object (&json);
      break;
    }
}
