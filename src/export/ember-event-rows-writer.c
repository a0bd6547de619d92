/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-event-rows-writer.h"

#include "ember-escape.h"

void
ember_event_rows_write (const EmberEventList *list, guint first, guint count, char separator,
                        EmberOutput *output)
{
  const EmberEventColumn *columns = ember_event_columns_get (list->kind);

  for (const EmberEventColumn *column = columns; column->id != NULL; column++)
    ember_output_printf (output, "%s%c", column->id, column[1].id != NULL ? separator : '\n');

  for (guint i = first; i < first + count && !ember_output_has_failed (output); i++)
    for (const EmberEventColumn *column = columns; column->id != NULL; column++)
      {
        g_autofree char *cell =
            ember_event_list_print (list, ember_event_list_get_row (list, i), column->field);

        if (ember_field_is_text (column->field))
          ember_write_cell (output, cell, separator);
        else
          ember_output_puts (output, cell);
        ember_output_putc (output, column[1].id != NULL ? separator : '\n');
      }
}

void
ember_json_put_labels (EmberJsonWriter *json, const char *key, const EmberLabels *labels)
{
  EmberLabel label;

  ember_json_begin_object (json, key);
  while (ember_labels_next (&labels, &label))
    ember_json_put_string (json, label.key, label.value);
  ember_json_end_object (json);
}

static void
put_cell (const EmberEventList *list, const EmberEventRow *row, const EmberEventColumn *column,
          EmberJsonWriter *json)
{
  g_autofree char *cell = ember_event_list_print (list, row, column->field);

  if (column->field == EMBER_FIELD_LABELS)
    ember_json_put_labels (json, column->id, row->labels);
  else if (column->field == EMBER_FIELD_UNIT || column->field == EMBER_FIELD_OWNER)
    ember_json_put_known (json, column->id, cell);
  else if (ember_field_is_text (column->field))
    ember_json_put_string (json, column->id, cell);
  else
    ember_json_take_number (json, column->id, g_steal_pointer (&cell));
}

void
ember_event_rows_put_json (const EmberEventList *list, EmberJsonWriter *json)
{
  ember_json_begin_array (json, "rows");
  for (guint i = 0; i < list->rows->len && !ember_output_has_failed (json->output); i++)
    {
      const EmberEventRow *row = ember_event_list_get_row (list, i);

      ember_json_begin_object (json, NULL);
      for (const EmberEventColumn *column = ember_event_columns_get (list->kind); column->id != NULL;
           column++)
        put_cell (list, row, column, json);
      if (list->kind == EMBER_LIST_MARKERS || list->kind == EMBER_LIST_MARKER_NAMES)
        ember_json_put_boolean (json, "unfinished", row->is_unfinished);
      ember_json_end_object (json);
    }
  ember_json_end_array (json);
}
