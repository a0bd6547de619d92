/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-layout.h"

#include "ember-paint.h"
#include "ember-units.h"

#define MIN_NAME_DIGITS 22
#define MIN_NAME_SHARE 0.36
#define GROUP_DIGITS 14
#define FIGURE_DIGITS 7
#define SHARE_DIGITS 6

/* Room for the arrow of the column that sorts. */
#define ARROW_DIGITS 2

int
ember_table_layout_get_share_width (const EmberTableLayout *self)
{
  return SHARE_DIGITS * self->digit_px + EMBER_CELL_PADDING_PX;
}

/* Times and bytes are rounded to a few digits, but a count, as of instructions, is written out. */
static int
count_figure_digits (const EmberTable *table)
{
  const EmberMetric *metric = table->graph->metric;
  g_autofree char *largest = ember_format_weight (metric, metric->magnitude);
  int n_digits = metric->unit == EMBER_UNIT_COUNT ? (int) g_utf8_strlen (largest, -1) : 0;

  return MAX (n_digits, FIGURE_DIGITS) + (table->lists_nodes && table->graph->is_estimate);
}

static int
measure_column (const EmberTableLayout *self, PangoLayout *text, const EmberListing *listing,
                EmberColumn column)
{
  EmberCellKind kind = ember_columns[column].kind;
  int n_digits = kind == EMBER_CELL_TEXT
                     ? GROUP_DIGITS
                     : count_figure_digits (listing->table)
                           + (kind == EMBER_CELL_CHANGE || kind == EMBER_CELL_COUNT ? 2 : 0);
  int cell_px =
      n_digits * self->digit_px
      + (ember_column_has (column, EMBER_COLUMN_HAS_SHARE) ? ember_table_layout_get_share_width (self) : 0);
  int title_px = ember_paint_measure (text, ember_table_get_title (listing->table, column)) + self->digit_px
                 + (column == listing->sort ? ARROW_DIGITS * self->digit_px : 0);

  /* An estimate has a mark before it. */
  if (ember_column_has (column, EMBER_COLUMN_NEEDS_CALLS))
    cell_px += self->digit_px;

  return MAX (cell_px, title_px) + 2 * EMBER_CELL_PADDING_PX;
}

void
ember_table_layout_init (EmberTableLayout *self, GtkWidget *widget, const EmberListing *listing,
                         const EmberColumnWish *wishes, int width_px)
{
  g_autoptr (PangoLayout) text = gtk_widget_create_pango_layout (widget, NULL);
  const EmberColumn *figures = ember_columns_for_people + 1;
  int widths[EMBER_N_COLUMNS] = { 0 };
  int name_px = width_px;
  int min_name_px;

  *self = (EmberTableLayout){ .digit_px = ember_paint_measure (text, "0") };
  min_name_px = MAX (MIN_NAME_DIGITS * self->digit_px, width_px * MIN_NAME_SHARE);

  /* The column that sorts always stays. After one that does not fit, no later one takes its place. */
  for (int wish = EMBER_WISH_CHOSEN + 1; wish > EMBER_WISH_HIDDEN; wish--)
    for (const EmberColumn *column = figures; *column != EMBER_COLUMN_NONE; column++)
      if ((*column == listing->sort ? EMBER_WISH_CHOSEN + 1 : (int) wishes[*column]) == wish
          && ember_table_has_column (listing->table, *column))
        {
          int column_px = measure_column (self, text, listing, *column);

          if (*column == listing->sort || (self->n_left_out == 0 && name_px - column_px >= min_name_px))
            name_px -= widths[*column] = column_px;
          else
            self->n_left_out++;
        }

  self->places[self->n_places++] = (EmberColumnPlace){ EMBER_COLUMN_NAME, 0, MAX (name_px, 0) };
  for (const EmberColumn *column = figures; *column != EMBER_COLUMN_NONE; column++)
    if (widths[*column] > 0)
      {
        const EmberColumnPlace *last = &self->places[self->n_places - 1];

        self->places[self->n_places++] =
            (EmberColumnPlace){ *column, last->x + last->width_px, widths[*column] };
      }
}
