/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The order of a table's rows. compare_items() defines it. But a large table has long runs of equal values,
 * and names that begin alike, and comparing those again and again waits for memory. So rows are first sorted
 * by 64 bits of their key at a time, and compared only within the short runs that remain. */

#include "ember-table.h"

#include <math.h>
#include <string.h>

#include "ember-numbers.h"

#define MIN_RADIX_ITEMS 64
#define PREFETCH_DISTANCE 8

typedef struct
{
  long double value;
  const char *text; /* the cell, in a column of texts; else the name */
  guint32 row;
} SortKey;

typedef struct
{
  guint64 word; /* the part of the key that is being sorted by */
  guint32 key;  /* its index */
} Item;

/* Items with equal values, and equal texts before the offset. */
typedef struct
{
  guint32 first;
  guint32 end;
  gsize offset;
} Run;

typedef struct
{
  const EmberTable *table;
  gboolean is_by_text;
  int direction;
  const SortKey *keys;
  Item *items;
  Item *spare;
  GArray *runs; /* that are still to be sorted */
} Sorting;

static const SortKey *
get_key (const Sorting *self, guint32 item)
{
  return &self->keys[self->items[item].key];
}

static int
compare_text (const char *a, const char *b)
{
  int order = g_ascii_strcasecmp (a, b);

  return order != 0 ? order : strcmp (a, b);
}

static int
compare_values (const Sorting *self, const SortKey *left, const SortKey *right)
{
  if (isnan (left->value) || isnan (right->value))
    return !!isnan (left->value) - !!isnan (right->value);

  return EMBER_COMPARE (left->value, right->value) * self->direction;
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Sorting *self = user_data;
  const SortKey *left = &self->keys[((const Item *) a)->key];
  const SortKey *right = &self->keys[((const Item *) b)->key];
  const EmberTableRow *rows = self->table->rows;
  int order = self->is_by_text ? compare_text (left->text, right->text) * self->direction
                               : compare_values (self, left, right);

  /* Released scripts see the ties of a tree in the order of their bytes. */
  if (order == 0)
    order = (self->table->lists_nodes ? strcmp : compare_text) (rows[left->row].name, rows[right->row].name);

  return order != 0 ? order : g_strcmp0 (rows[left->row].group, rows[right->row].group);
}

static void
sort_by_comparing (Sorting *self, Run run)
{
  if (run.end - run.first > 1)
    g_qsort_with_data (self->items + run.first, (int) (run.end - run.first), sizeof (Item), compare_items,
                       self);
}

/* A stable radix sort, which skips the bytes that all words share. */
static void
sort_by_words (Sorting *self, Run run)
{
  guint32 n_items = run.end - run.first;
  Item *from = self->items + run.first;
  Item *to = self->spare;
  guint64 differing = 0;

  for (guint32 i = 0; i < n_items; i++)
    differing |= from[i].word ^ from[0].word;

  for (guint shift = 0; shift < 64; shift += 8)
    {
      guint32 places[G_MAXUINT8 + 2] = { 0 };
      Item *sorted = to;

      if ((guint8) (differing >> shift) == 0)
        continue;

      for (guint32 i = 0; i < n_items; i++)
        places[(guint8) (from[i].word >> shift) + 1]++;
      for (guint byte = 1; byte <= G_MAXUINT8; byte++)
        places[byte] += places[byte - 1];
      for (guint32 i = 0; i < n_items; i++)
        to[places[(guint8) (from[i].word >> shift)]++] = from[i];

      to = from;
      from = sorted;
    }

  if (from == self->spare)
    memcpy (to, from, n_items * sizeof (Item));
}

/* Where the items that have the word of item @first end. */
static guint32
find_run_end (const Sorting *self, guint32 first, guint32 end)
{
  guint32 next = first + 1;

  while (next < end && self->items[next].word == self->items[first].word)
    next++;

  return next;
}

/* Words are in the order of their values, but values that differ very little share one. */
static guint64
get_value_word (long double value, int direction)
{
  const guint64 sign = G_GUINT64_CONSTANT (1) << 63;
  double rounded = (double) value * direction;
  guint64 bits;

  if (isnan (value))
    return G_MAXUINT64;

  memcpy (&bits, &rounded, sizeof bits);
  return rounded < 0 ? ~bits : bits | sign;
}

static void
sort_by_values (Sorting *self, guint32 n_items)
{
  for (Item *item = self->items; item < self->items + n_items; item++)
    item->word = get_value_word (self->keys[item->key].value, self->direction);
  sort_by_words (self, (Run){ 0, n_items });

  for (Run run = { 0 }; run.first < n_items; run.first = run.end)
    {
      gboolean is_tie = TRUE;

      run.end = find_run_end (self, run.first, n_items);
      for (guint32 i = run.first + 1; i < run.end && is_tie; i++)
        is_tie = compare_values (self, get_key (self, i), get_key (self, run.first)) == 0;

      if (is_tie && run.end - run.first >= MIN_RADIX_ITEMS)
        g_array_append_val (self->runs, run);
      else
        sort_by_comparing (self, run);
    }
}

/* The first eight bytes, with zeroes after the end. */
static guint64
get_text_word (const char *text, gboolean ignores_case)
{
  guint64 word = 0;

  for (guint i = 0; i < sizeof word; i++)
    {
      guint8 byte = *text;

      word = word << 8 | (ignores_case && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
      text += byte != '\0';
    }

  return word;
}

static void
sort_by_texts (Sorting *self, Run whole)
{
  gboolean ignores_case = self->is_by_text || !self->table->lists_nodes;
  guint64 flipped = self->is_by_text && self->direction < 0 ? G_MAXUINT64 : 0;

  for (guint32 i = whole.first; i < whole.end; i++)
    {
      if (i + 2 * PREFETCH_DISTANCE < whole.end)
        {
          __builtin_prefetch (get_key (self, i + 2 * PREFETCH_DISTANCE));
          __builtin_prefetch (get_key (self, i + PREFETCH_DISTANCE)->text + whole.offset);
        }
      self->items[i].word = get_text_word (get_key (self, i)->text + whole.offset, ignores_case) ^ flipped;
    }
  sort_by_words (self, whole);

  for (Run run = { whole.first, .offset = whole.offset + sizeof (guint64) }; run.first < whole.end;
       run.first = run.end)
    {
      gboolean goes_on = (guint8) (self->items[run.first].word ^ flipped) != '\0';

      run.end = find_run_end (self, run.first, whole.end);
      if (goes_on && run.end - run.first >= MIN_RADIX_ITEMS)
        g_array_append_val (self->runs, run);
      else
        sort_by_comparing (self, run);
    }
}

static void
sort_many (Sorting *self, guint32 n_items)
{
  if (self->is_by_text)
    sort_by_texts (self, (Run){ 0, n_items });
  else
    sort_by_values (self, n_items);

  while (self->runs->len > 0)
    {
      Run run = g_array_index (self->runs, Run, self->runs->len - 1);

      g_array_set_size (self->runs, self->runs->len - 1);
      sort_by_texts (self, run);
    }
}

void
ember_table_sort (const EmberTable *self, guint32 *rows, guint32 n_rows, EmberColumn column,
                  gboolean descending)
{
  g_autofree SortKey *keys = g_new (SortKey, (gsize) n_rows + 1);
  g_autofree Item *items = g_new0 (Item, 2 * (gsize) n_rows + 1);
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (Run));
  Sorting sorting = { self, ember_column_is_text (column), descending ? -1 : 1, keys, items, items + n_rows,
                      runs };

  for (guint32 i = 0; i < n_rows; i++)
    {
      long double value = ember_table_get_value (self, rows[i], column);

      keys[i] = (SortKey){ ember_column_is_change (column) ? fabsl (value) : value,
                           sorting.is_by_text ? ember_table_get_text (self, rows[i], column)
                                              : self->rows[rows[i]].name,
                           rows[i] };
      items[i] = (Item){ .key = i };
    }

  if (n_rows < MIN_RADIX_ITEMS)
    sort_by_comparing (&sorting, (Run){ 0, n_rows });
  else
    sort_many (&sorting, n_rows);

  for (guint32 i = 0; i < n_rows; i++)
    rows[i] = keys[items[i].key].row;
}

guint32 *
ember_table_dup_order (const EmberTable *self, EmberColumn column, gboolean descending)
{
  guint32 *rows = g_new (guint32, (gsize) self->n_rows + 1);

  for (guint32 i = 0; i < self->n_rows; i++)
    rows[i] = i;
  ember_table_sort (self, rows, self->n_rows, column, descending);

  return rows;
}
