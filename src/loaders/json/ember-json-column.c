/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-column.h"

#include "ember-json-document.h"

/* The items of a column differ in size, so those in a hole may be so much larger than the average. */
#define MAX_SIZE_RATIO 1.5

/* A digit and a comma. */
#define MIN_ITEM_BYTES 2

EmberJsonDamage
ember_json_gaps_note_mended (EmberJsonGaps *self, const EmberJson *json, guint mark, guint index)
{
  EmberJsonDamage damage = ember_json_get_damage_since (json, mark);
  EmberJsonLoss loss;

  self->last_offset = ember_json_get_offset (json);
  if (self->first_offset == 0)
    self->first_offset = self->last_offset;
  if (damage != EMBER_JSON_GAP)
    return damage;

  loss = ember_json_get_loss_since (json, mark);
  if (self->end == 0)
    {
      self->first = index;
      self->start_offset = loss.start;
    }

  self->end = index + 1;
  self->end_offset = loss.end;
  return damage;
}

void
ember_json_gaps_cut (EmberJsonGaps self, GArray *items)
{
  if (self.end > 0 && self.first < items->len)
    g_array_set_size (items, self.first);
}

static guint
count_behind (EmberJsonGaps self, guint n_items)
{
  return n_items - MIN (self.end, n_items);
}

/* A hole that joins two columns holds a whole column's worth of items more than are missing. */
gboolean
ember_json_gaps_fit (EmberJsonGaps self, guint n_items, guint length)
{
  guint n_known = self.first + count_behind (self, n_items);
  double n_missing = (double) length - n_known;
  double size = (double) ember_json_gaps_get_size (self);
  double known_size = (double) (MAX (self.start_offset, self.first_offset) - self.first_offset)
                      + (double) (MAX (self.last_offset, self.end_offset) - self.end_offset);

  if (self.end == 0)
    return TRUE;

  return n_missing >= 0
         && (size < (length + n_missing) * MIN_ITEM_BYTES
             || size * (MAX (n_known, 2) - 1) <= (n_missing + 1) * known_size * MAX_SIZE_RATIO);
}

/* Keeps @n_head items at the start and @n_tail at the end. */
static void
fill_middle (GArray *column, guint n_head, guint n_tail, guint length, gconstpointer filler)
{
  gsize size = g_array_get_element_size (column);
  g_autofree char *tail =
      n_tail > 0 ? g_memdup2 (column->data + (column->len - n_tail) * size, n_tail * size) : NULL;

  g_array_set_size (column, n_head);
  while (column->len < length - n_tail)
    g_array_append_vals (column, filler, 1);
  g_array_append_vals (column, tail, n_tail);
}

void
ember_json_gaps_align (EmberJsonGaps self, GArray *column, guint length, gconstpointer filler)
{
  gboolean fits = ember_json_gaps_fit (self, column->len, length);

  if (self.end > 0 && !(fits && column->len == length))
    fill_middle (column, MIN (self.first, length), fits ? count_behind (self, column->len) : 0, length,
                 filler);
}

void
ember_json_gaps_align_pair (const EmberJsonGaps gaps[2], GArray *const columns[2],
                            const gconstpointer fillers[2], gboolean is_cut_short)
{
  guint n_head = MIN (gaps[0].first, gaps[1].first);
  guint n_tail = MIN (count_behind (gaps[0], columns[0]->len), count_behind (gaps[1], columns[1]->len));
  guint length = MAX (columns[0]->len, columns[1]->len);

  for (guint i = 0; i < 2; i++)
    if (is_cut_short)
      ember_json_gaps_cut (gaps[i], columns[i]);
    else if (gaps[1 - i].end == 0)
      ember_json_gaps_align (gaps[i], columns[i], columns[1 - i]->len, fillers[i]);
    else if (gaps[i].end > 0)
      fill_middle (columns[i], MIN (n_head, columns[i]->len), n_tail, length, fillers[i]);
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
