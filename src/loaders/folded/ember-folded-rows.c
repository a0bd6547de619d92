/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folded-rows.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-words.h"

#define MAX_DECIMALS 9
#define BILLION 1000000000
#define NS_PER_MS 1000000

/* Decimals are dropped until the sum is this far within the limit, which leaves room to merge files. */
#define HEADROOM 256

typedef struct
{
  gint64 whole[2]; /* the weight, and what it was before */
  guint32 billionths[2];
  EmberStackId stack;
  guint32 writer : 31;
  guint32 off_cpu : 1;
} Row;

struct _EmberFoldedRows
{
  EmberBuilder *builder;
  gboolean is_time;
  guint n_columns;
  EmberBuffer rows;
  gsize n_rows;
  EmberInt128 sum;      /* in billionths */
  EmberInt128 left_out; /* likewise */
  guint n_decimals;
  GPtrArray *writers;
  GHashTable *writer_of_thread;
};

EmberFoldedRows *
ember_folded_rows_new (EmberBuilder *builder, EmberFoldedVariant variant)
{
  EmberFoldedRows *self = g_new0 (EmberFoldedRows, 1);

  self->builder = builder;
  self->is_time = variant >= EMBER_FOLDED_HOTCOLD;
  self->n_columns = variant == EMBER_FOLDED_DIFFERENTIAL ? 2 : 1;
  self->writers = g_ptr_array_new ();
  self->writer_of_thread = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return self;
}

void
ember_folded_rows_free (EmberFoldedRows *self)
{
  ember_buffer_clear (&self->rows);
  g_ptr_array_unref (self->writers);
  g_hash_table_unref (self->writer_of_thread);
  g_free (self);
}

gsize
ember_folded_rows_get_count (EmberFoldedRows *self)
{
  return self->n_rows;
}

static guint
ensure_writer (EmberFoldedRows *self, const EmberFoldedLine *line)
{
  g_autofree char *id = ember_slice_dup (line->thread);
  g_autofree char *name = NULL;
  g_autofree char *process = NULL;
  gpointer index;
  guint32 thread;

  if (g_hash_table_lookup_extended (self->writer_of_thread, id, NULL, &index))
    return GPOINTER_TO_UINT (index);

  name = ember_slice_dup (line->thread_name);
  process = ember_slice_dup (line->process);
  thread = ember_builder_add_thread (self->builder, id, name);
  ember_builder_set_thread_process (self->builder, thread, process, NULL);

  g_hash_table_insert (self->writer_of_thread, g_steal_pointer (&id), GUINT_TO_POINTER (self->writers->len));
  g_ptr_array_add (self->writers, ember_sample_writer_new (self->builder, thread, FALSE));

  return self->writers->len - 1;
}

/* FALSE if @number is too large. */
static gboolean
split_number (EmberSlice number, gint64 *whole, gint64 *billionths)
{
  *billionths = 0;
  if (G_LIKELY (ember_is_digits (number)))
    return ember_slice_to_scaled (number, 0, whole);

  if (ember_slice_to_scaled (number, MAX_DECIMALS, billionths))
    {
      *whole = *billionths / BILLION;
      *billionths %= BILLION;
      return TRUE;
    }

  /* It has too many digits for one integer. With an exponent that large, its fraction does not matter. */
  if (memchr (number.text, '+', number.length) != NULL || memchr (number.text, '-', number.length) != NULL)
    return ember_slice_to_scaled (number, 0, whole);
  if (!ember_slice_to_scaled (ember_slice_take_field (&number, '.'), 0, whole))
    return FALSE;

  return number.length == 0 || ember_slice_to_scaled (number, MAX_DECIMALS - (int) number.length, billionths);
}

static guint
count_decimals (gint64 billionths)
{
  guint count = billionths != 0 ? MAX_DECIMALS : 0;

  for (; count > 0 && billionths % 10 == 0; billionths /= 10)
    count--;

  return count;
}

static gboolean
parse_weight (EmberFoldedRows *self, EmberSlice number, Row *row, guint column)
{
  gint64 billionths;

  if (!split_number (number, &row->whole[column], &billionths))
    return FALSE;

  row->billionths[column] = billionths;
  self->n_decimals = MAX (self->n_decimals, count_decimals (billionths));
  self->sum += (EmberInt128) row->whole[column] * BILLION + billionths;

  return !self->is_time || row->whole[column] < EMBER_MAX_MAGNITUDE / NS_PER_MS;
}

void
ember_folded_rows_leave_out (EmberFoldedRows *self, const EmberFoldedLine *line)
{
  const EmberSlice numbers[] = { line->weight, line->before };
  gint64 whole, billionths;

  for (guint column = 0; column < MIN (self->n_columns, G_N_ELEMENTS (numbers)); column++)
    if (split_number (numbers[column], &whole, &billionths))
      self->left_out += (EmberInt128) whole * BILLION + billionths;
}

double
ember_folded_rows_get_left_out_percent (EmberFoldedRows *self)
{
  return self->left_out > 0 ? 100 * (double) self->left_out / (double) (self->left_out + self->sum) : 0;
}

gboolean
ember_folded_rows_add (EmberFoldedRows *self, EmberStackId stack, const EmberFoldedLine *line)
{
  Row row = { .stack = stack, .writer = ensure_writer (self, line), .off_cpu = line->off_cpu };
  Row *rows;

  if (!parse_weight (self, line->weight, &row, 0)
      || (self->n_columns > 1 && !parse_weight (self, line->before, &row, 1)))
    return FALSE;

  rows = ember_buffer_ensure (&self->rows, (self->n_rows + 1) * sizeof (Row));
  rows[self->n_rows++] = row;
  return TRUE;
}

/* Gives @step as well: so many billionths are one in the last of those decimals. */
static guint
choose_decimals (EmberFoldedRows *self, guint32 *step)
{
  guint n_decimals = MAX_DECIMALS;

  for (*step = 1; n_decimals > self->n_decimals
                  || (n_decimals > 0 && self->sum / *step > EMBER_MAX_MAGNITUDE / HEADROOM);
       *step *= 10)
    n_decimals--;

  if (n_decimals < self->n_decimals)
    ember_builder_warn (self->builder,
                        ngettext ("The weights are so large that they are rounded to %u decimal.",
                                  "The weights are so large that they are rounded to %u decimals.",
                                  n_decimals),
                        n_decimals);

  return n_decimals;
}

static void
add_metric (EmberFoldedRows *self, const char *name, EmberUnit unit, EmberMetricFlags flags, guint scale)
{
  guint32 metric = ember_builder_add_metric (self->builder, name, unit, flags);

  for (guint i = 0; i < self->writers->len; i++)
    {
      EmberSampleWriter *writer = g_ptr_array_index (self->writers, i);

      ember_sample_writer_raise_scale (writer, ember_sample_writer_add_column (writer, metric), scale);
    }
}

void
ember_folded_rows_write (EmberFoldedRows *self)
{
  guint32 step = BILLION / NS_PER_MS;
  guint n_decimals = self->is_time ? 0 : choose_decimals (self, &step);
  guint32 one = BILLION / step;

  if (self->is_time)
    add_metric (self, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES, 0);
  else
    add_metric (self, "samples", EMBER_UNIT_COUNT, EMBER_METRIC_UNITLESS, n_decimals);
  if (self->n_columns > 1)
    add_metric (self, "before", EMBER_UNIT_COUNT, EMBER_METRIC_BASELINE | EMBER_METRIC_UNITLESS, n_decimals);

  for (gsize i = 0; i < self->n_rows; i++)
    {
      const Row *row = (const Row *) self->rows.data + i;
      gint64 weights[G_N_ELEMENTS (row->whole)];

      for (gsize column = 0; column < G_N_ELEMENTS (weights); column++)
        weights[column] = ember_saturate ((EmberInt128) row->whole[column] * one
                                          + (row->billionths[column] + step / 2) / step);

      ember_sample_writer_add (g_ptr_array_index (self->writers, row->writer), 0, row->stack,
                               row->off_cpu ? EMBER_STATE_OFF_CPU : EMBER_STATE_RUNNING, weights);
    }
}
