/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-rows.h"

#include "ember-escape.h"

/* A row's fields are the table's columns, and then these. */
enum
{
  FIELD_NOISE = EMBER_N_COLUMNS,
  FIELD_TOTAL_NOISE,
  FIELD_FILE,
  FIELD_MODULE,
  N_FIELDS
};

static const char *
get_field_id (guint field)
{
  static const char *const ids[] = { "noise", "total_noise", "file", "module" };

  return field < EMBER_N_COLUMNS ? ember_column_get_id (field) : ids[field - EMBER_N_COLUMNS];
}

static gboolean
is_noise_field (guint field)
{
  return field == FIELD_NOISE || field == FIELD_TOTAL_NOISE;
}

static gboolean
is_text_field (guint field)
{
  return field < EMBER_N_COLUMNS ? ember_column_is_text (field) : !is_noise_field (field);
}

static gboolean
is_listed (const EmberTable *table, guint field)
{
  gboolean is_of_comparison =
      is_noise_field (field) || (field >= EMBER_COLUMN_BEFORE && field <= EMBER_COLUMN_TOTAL_CHANGE);

  return !is_of_comparison || table->baseline != NULL;
}

static gboolean
is_known (const EmberTable *table, guint field)
{
  if (field < EMBER_N_COLUMNS)
    return ember_table_has_column (table, field);

  return !is_noise_field (field) || (table->baseline != NULL && ember_scaling_tests_noise (&table->scaling));
}

/* Empty where unknown. */
static const char *
get_text (const EmberTable *table, guint32 row, guint field)
{
  const EmberTableRow *entry = &table->rows[row];
  const EmberProfile *profile = table->graph->profile;
  const EmberFrame *frame = &profile->frames[entry->frame];

  switch (field)
    {
    case EMBER_COLUMN_NAME:
      return entry->bare_name;
    case EMBER_COLUMN_GROUP:
      return entry->group != NULL ? entry->group : "";
    case FIELD_FILE:
      return table->graph->query->by == EMBER_BY_MODULE ? ""
                                                        : ember_profile_get_string (profile, frame->file);
    default:
      return table->graph->query->by == EMBER_BY_FILE ? ""
                                                      : ember_profile_get_string (profile, frame->module);
    }
}

static char *
print_value (const EmberTable *table, guint32 row, guint field)
{
  if (!is_known (table, field))
    return NULL;
  if (is_noise_field (field))
    return g_strdup (ember_table_get_change (table, row, field == FIELD_TOTAL_NOISE).is_noise ? "true"
                                                                                              : "false");

  return ember_table_print_cell (table, row, field);
}

GArray *
ember_rows_choose (const EmberTable *table, const EmberSearch *search, EmberColumn column,
                   gboolean descending)
{
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (guint32), table->n_rows + 1);

  for (guint32 row = 0; row < table->n_rows; row++)
    if (search == NULL || ember_search_test (search, table->rows[row].name))
      g_array_append_val (rows, row);

  ember_table_sort (table, (guint32 *) rows->data, rows->len, column, descending);
  return rows;
}

static void
write_field (const EmberTable *table, guint32 row, guint field, char separator, EmberOutput *output)
{
  g_autofree char *value = NULL;

  if (is_text_field (field))
    ember_write_cell (output, get_text (table, row, field), separator);
  else if ((value = print_value (table, row, field)) != NULL)
    ember_output_puts (output, value);
}

static void
write_separated (const EmberTable *table, const guint32 *rows, guint32 n_rows, char separator,
                 gboolean (*wants) (const EmberTable *, guint), EmberOutput *output)
{
  guint fields[N_FIELDS];
  guint n_fields = 0;

  for (guint field = 0; field < N_FIELDS; field++)
    if (wants (table, field))
      fields[n_fields++] = field;

  for (guint i = 0; i < n_fields; i++)
    ember_output_printf (output, "%s%c", get_field_id (fields[i]), i + 1 < n_fields ? separator : '\n');

  for (guint32 row = 0; row < n_rows && !ember_output_has_failed (output); row++)
    for (guint i = 0; i < n_fields; i++)
      {
        write_field (table, rows[row], fields[i], separator, output);
        ember_output_putc (output, i + 1 < n_fields ? separator : '\n');
      }
}

void
ember_rows_write_separated (const EmberTable *table, const guint32 *rows, guint32 n_rows, char separator,
                            EmberOutput *output)
{
  write_separated (table, rows, n_rows, separator, is_listed, output);
}

char *
ember_rows_dup_separated (const EmberTable *table, const guint32 *rows, guint32 n_rows, char separator)
{
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  gsize size;

  write_separated (table, rows, n_rows, separator, is_known, output);
  ember_output_finish (output, NULL);

  return g_bytes_unref_to_data (ember_output_steal_bytes (output), &size);
}

void
ember_rows_put_json (const EmberTable *table, guint32 row, EmberJsonWriter *json)
{
  ember_json_put_string (json, "name", table->rows[row].bare_name);

  for (guint field = EMBER_COLUMN_NAME + 1; field < N_FIELDS; field++)
    {
      if (is_text_field (field))
        ember_json_put_known (json, get_field_id (field), get_text (table, row, field));
      else if (is_listed (table, field))
        ember_json_take_number (json, get_field_id (field), print_value (table, row, field));
    }
}
