/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-rows.h"

#include "ember-escape.h"

static gboolean
is_listed (const EmberTable *table, EmberColumn column)
{
  return table->baseline != NULL || !ember_column_has (column, EMBER_COLUMN_IS_COMPARED);
}

static void
write_cell (const EmberTable *table, guint32 row, EmberColumn column, char separator, EmberOutput *output)
{
  g_autofree char *value = ember_table_print_cell (table, row, column);

  if (ember_column_is_text (column))
    ember_write_cell (output, value, separator);
  else if (value != NULL)
    ember_output_puts (output, value);
}

static void
write_separated (const EmberListing *listing, const guint32 *lines, guint n_lines, char separator,
                 gboolean (*wants) (const EmberTable *, EmberColumn), EmberOutput *output)
{
  EmberColumn columns[EMBER_N_COLUMNS];
  guint n_columns = 0;

  for (const EmberColumn *column = ember_columns_for_programs; *column != EMBER_COLUMN_NONE; column++)
    if (wants (listing->table, *column))
      columns[n_columns++] = *column;

  for (guint i = 0; i < n_columns; i++)
    ember_output_printf (output, "%.*s%s", i > 0, &separator, ember_column_get_id (columns[i]));
  if (listing->branches != NULL)
    ember_output_printf (output, "%cdepth", separator);
  ember_output_putc (output, '\n');

  for (guint i = 0; i < n_lines && !ember_output_has_failed (output); i++)
    {
      guint line = lines != NULL ? lines[i] : i;

      for (guint j = 0; j < n_columns; j++)
        {
          if (j > 0)
            ember_output_putc (output, separator);
          write_cell (listing->table, ember_listing_get_row (listing, line), columns[j], separator, output);
        }

      if (listing->branches != NULL)
        ember_output_printf (output, "%c%u", separator, ember_listing_get_depth (listing, line));
      ember_output_putc (output, '\n');
    }
}

void
ember_rows_write_csv (const EmberListing *listing, EmberOutput *output)
{
  write_separated (listing, NULL, listing->n_lines, ',', is_listed, output);
}

char *
ember_rows_dup_tsv (const EmberListing *listing, const guint32 *lines, guint n_lines)
{
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  gsize size;

  write_separated (listing, lines, n_lines, '\t', ember_table_has_column, output);
  ember_output_finish (output, NULL);
  return g_bytes_unref_to_data (ember_output_steal_bytes (output), &size);
}

void
ember_rows_put_json (const EmberTable *table, guint32 row, EmberJsonWriter *json)
{
  for (const EmberColumn *column = ember_columns_for_programs; *column != EMBER_COLUMN_NONE; column++)
    if (ember_column_is_text (*column))
      ember_json_put_known (json, ember_column_get_id (*column), ember_table_get_text (table, row, *column));
    else if (is_listed (table, *column))
      ember_json_take_number (json, ember_column_get_id (*column),
                              ember_table_print_cell (table, row, *column));
}

void
ember_rows_put_branch (const EmberListing *listing, guint line, EmberJsonWriter *json)
{
  guint32 parent = ember_listing_get_branch (listing, line)->parent_line;

  ember_json_put_integer (json, "depth", ember_listing_get_depth (listing, line));
  ember_json_put_integer_if (json, "parent", parent != EMBER_NONE, parent);
}
