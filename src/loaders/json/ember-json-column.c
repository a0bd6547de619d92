/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-column.h"

#include "ember-json-document.h"

void
ember_json_gaps_cut (EmberJsonGaps self, GArray *items)
{
  if (self.end > 0 && self.first < items->len)
    g_array_set_size (items, self.first);
}

void
ember_json_gaps_align (EmberJsonGaps self, GArray *column, guint length, gconstpointer filler)
{
  gsize size = g_array_get_element_size (column);
  g_autofree char *tail = NULL;
  guint n_behind;

  if (self.end == 0 || self.end > column->len || column->len == length)
    return;

  n_behind = column->len - self.end;
  tail = g_memdup2 (column->data + self.end * size, n_behind * size);
  ember_json_gaps_cut (self, column);
  if (n_behind > length)
    return;

  g_array_set_size (column, MIN (column->len, length - n_behind));
  while (column->len < length - n_behind)
    g_array_append_vals (column, filler, 1);
  g_array_append_vals (column, tail, n_behind);
}

void
ember_json_gaps_align_pair (const EmberJsonGaps gaps[2], GArray *const columns[2],
                            const gconstpointer fillers[2])
{
  for (guint i = 0; i < 2; i++)
    if (gaps[1 - i].end == 0)
      ember_json_gaps_align (gaps[i], columns[i], columns[1 - i]->len, fillers[i]);
    else
      ember_json_gaps_cut (gaps[i], columns[i]);
}

EmberJsonGaps
ember_json_read_column (EmberJson *json, int shift, GArray *column)
{
  EmberJsonGaps gaps = { 0 };

  if (!ember_json_enter_array (json))
    return gaps;

  while (ember_json_next_item (json))
    {
      guint mark = ember_json_mark (json);
      gint64 value = ember_json_read_bounded (json, shift);

      if (ember_json_get_status (json) != EMBER_JSON_OK)
        break;

      ember_json_gaps_note (&gaps, json, mark, column->len);
      g_array_append_val (column, value);
    }

  return gaps;
}
