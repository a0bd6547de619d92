/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-row-report.h"

#include <glib/gi18n.h>

#include "ember-option-value.h"
#include "ember-rows.h"
#include "ember-text-table.h"
#include "ember-units.h"

#define TERMINAL_LIMIT 40
#define NOISE_MARK "~"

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

gboolean
ember_row_report_init (EmberRowReport *self, EmberCli *cli, GError **error)
{
  guint limit;

  if (!ember_row_report_get_limit (cli, &limit, error) || !ember_cli_answer (cli, error))
    return FALSE;

  self->table = ember_answer_dup_table (cli->answer);
  self->rows = ember_answer_choose_rows (cli->request, self->table, error);
  if (self->rows == NULL)
    return FALSE;

  self->n_left_out = self->rows->len - MIN (self->rows->len, limit);
  g_array_set_size (self->rows, self->rows->len - self->n_left_out);
  return TRUE;
}

void
ember_row_report_clear (EmberRowReport *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->table, ember_table_unref);
}

static EmberChange
compare_totals (const EmberScaling *scaling)
{
  return ember_scaling_compare (scaling, scaling->before.total, scaling->after.total);
}

static void
put_comparison (const EmberScaling *scaling, EmberJsonWriter *json)
{
  static const char *const mode_ids[] = { "absolute", "shares", "per_call" };
  EmberChange change = compare_totals (scaling);

  ember_json_put_string (json, "mode", mode_ids[scaling->mode]);
  ember_json_take_number (json, "before", ember_scaling_print (scaling, change.before));
  ember_json_take_number (json, "after", ember_scaling_print (scaling, change.after));
  ember_json_take_number (json, "change", ember_scaling_print (scaling, change.change));

  if (ember_scaling_tests_noise (scaling))
    ember_json_put_boolean (json, "noise", change.is_noise);
  else
    ember_json_put_null (json, "noise");
}

void
ember_row_report_put_json (const EmberRowReport *self, EmberJsonWriter *json)
{
  ember_cli_put_totals (json, self->table->graph);
  if (self->table->baseline != NULL)
    put_comparison (&self->table->scaling, json);

  ember_json_begin_array (json, "rows");
  for (guint i = 0; i < self->rows->len && !ember_output_has_failed (json->output); i++)
    {
      ember_json_begin_object (json, NULL);
      ember_rows_put_json (self->table, g_array_index (self->rows, guint32, i), json);
      ember_json_end_object (json);
    }
  ember_json_end_array (json);
}

/* A line of text has no room for all columns. */
static gboolean
is_shown (const EmberTable *table, EmberColumn column, EmberColumn sort)
{
  gboolean is_of_comparison = column >= EMBER_COLUMN_BEFORE && column <= EMBER_COLUMN_TOTAL_CHANGE;
  gboolean is_state = column >= EMBER_COLUMN_RUNNING && column <= EMBER_COLUMN_BLOCKED;

  if (ember_column_is_text (column) || !ember_table_has_column (table, column))
    return FALSE;
  if (column == sort)
    return TRUE;

  return table->baseline != NULL
             ? is_of_comparison
             : !is_state && column != EMBER_COLUMN_ON_CPU && column != EMBER_COLUMN_STDDEV;
}

static gboolean
has_share (EmberColumn column)
{
  return column == EMBER_COLUMN_SELF || column == EMBER_COLUMN_TOTAL;
}

static gboolean
has_noise_mark (const EmberTable *table, EmberColumn column)
{
  return (column == EMBER_COLUMN_CHANGE || column == EMBER_COLUMN_TOTAL_CHANGE)
         && ember_scaling_tests_noise (&table->scaling);
}

static void
add_titles (EmberTextTable *text_table, const EmberTable *table, const gboolean *shown)
{
  EmberBy by = table->graph->query->by;

  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++)
    if (shown[column])
      {
        ember_text_table_add_number (text_table, ember_column_get_title (column, by));
        if (has_share (column) || has_noise_mark (table, column))
          ember_text_table_add_number (text_table, "");
      }

  if (ember_table_has_column (table, EMBER_COLUMN_GROUP))
    ember_text_table_add_text (text_table, ember_column_get_title (EMBER_COLUMN_GROUP, by));
  ember_text_table_add_text (text_table, ember_column_get_title (EMBER_COLUMN_NAME, by));
  ember_text_table_end_row (text_table);
}

static void
add_cells (EmberTextTable *text_table, const EmberTable *table, guint32 row, EmberColumn column)
{
  ember_text_table_take_number (text_table, ember_table_format_cell (table, row, column));

  if (has_share (column))
    ember_text_table_take_number (
        text_table, ember_format_share (ember_table_get_value (table, row, column), table->total));
  else if (has_noise_mark (table, column))
    ember_text_table_add_text (
        text_table,
        ember_table_get_change (table, row, column == EMBER_COLUMN_TOTAL_CHANGE).is_noise ? NOISE_MARK : "");
}

static void
add_row (EmberTextTable *text_table, const EmberTable *table, guint32 row, const gboolean *shown)
{
  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++)
    if (shown[column])
      add_cells (text_table, table, row, column);

  if (ember_table_has_column (table, EMBER_COLUMN_GROUP))
    ember_text_table_take_text (text_table, ember_table_format_cell (table, row, EMBER_COLUMN_GROUP));
  ember_text_table_add_text (text_table, table->rows[row].name);
  ember_text_table_end_row (text_table);
}

static void
print_comparison (EmberCli *cli, const EmberTable *table)
{
  EmberScaling scaling = table->scaling;
  const char *label = ember_metric_get_label (table->graph->metric);
  EmberChange change = compare_totals (&scaling);
  g_autofree char *before = ember_scaling_format (&scaling, change.before, FALSE);
  g_autofree char *after = ember_scaling_format (&scaling, change.after, FALSE);
  g_autofree char *difference = ember_scaling_format (&scaling, change.change, TRUE);

  if (scaling.mode == EMBER_COMPARE_SHARES)
    ember_cli_print_line (cli, _ ("%s, as shares of each side’s total"), label);
  else if (scaling.mode == EMBER_COMPARE_PER_CALL)
    ember_cli_print_line (cli, _ ("%s per call: %s before, %s after (%s)"), label, before, after, difference);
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

static void
write_text (const EmberRowReport *self, EmberCli *cli)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  gboolean shown[EMBER_N_COLUMNS];

  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++)
    shown[column] = is_shown (self->table, column, cli->request->sort);

  add_titles (text_table, self->table, shown);
  for (guint i = 0; i < self->rows->len; i++)
    add_row (text_table, self->table, g_array_index (self->rows, guint32, i), shown);

  if (self->table->baseline != NULL)
    print_comparison (cli, self->table);
  else
    ember_cli_print_totals (cli, self->table->graph);

  ember_output_putc (cli->output, '\n');
  ember_text_table_write (text_table, cli->output);
  ember_row_report_note_left_out (cli, self->n_left_out);
}

void
ember_row_report_write (const EmberRowReport *self, EmberCli *cli)
{
  EmberJsonWriter json = { cli->output };

  switch (cli->format)
    {
    case EMBER_REPORT_TEXT:
      write_text (self, cli);
      break;
    case EMBER_REPORT_CSV:
      ember_rows_write_separated (self->table, (const guint32 *) self->rows->data, self->rows->len, ',',
                                  cli->output);
      break;
    case EMBER_REPORT_JSON:
      ember_json_begin_object (&json, NULL);
      ember_row_report_put_json (self, &json);
      ember_json_end_object (&json);
      break;
    }
}
