/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-cell.h"

#include <math.h>

#include "ember-plain.h"
#include "ember-units.h"

#define CELL_KEY "ember-cell"
#define FIGURE_DIGITS 8
#define COUNT_DIGITS 10
#define SHARE_DIGITS 7
#define INDENT_PX 12
#define MAX_INDENTS 40

guint
ember_cell_count_digits (EmberColumn column)
{
  if (ember_column_has (column, EMBER_COLUMN_HAS_SHARE))
    return FIGURE_DIGITS + SHARE_DIGITS + 1;

  return column == EMBER_COLUMN_CALLS || ember_column_is_change (column) ? COUNT_DIGITS : FIGURE_DIGITS;
}

EmberCell *
ember_cell_new (GtkListItem *item, EmberColumn column)
{
  EmberCell *self = g_new0 (EmberCell, 1);

  *self = (EmberCell){ .item = item, .column = column, .bar = ember_bar_new () };

  if (column == EMBER_COLUMN_NAME)
    {
      self->expander = g_object_new (GTK_TYPE_IMAGE, "visible", FALSE, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      gtk_widget_set_direction (GTK_WIDGET (self->expander), GTK_TEXT_DIR_LTR);
      gtk_box_append (GTK_BOX (self->bar), GTK_WIDGET (self->expander));
    }

  self->text = ember_column_is_text (column) ? ember_bar_add_name (self->bar)
                                             : ember_bar_add_figure (self->bar, 1, FALSE);
  if (ember_column_has (column, EMBER_COLUMN_HAS_SHARE))
    self->share = ember_bar_add_figure (self->bar, SHARE_DIGITS, TRUE);

  gtk_list_item_set_child (item, GTK_WIDGET (self->bar));
  g_object_set_data_full (G_OBJECT (item), CELL_KEY, self, g_free);

  return self;
}

EmberCell *
ember_cell_from_item (GtkListItem *item)
{
  return g_object_get_data (G_OBJECT (item), CELL_KEY);
}

static void
update_expander (EmberCell *self, const EmberListing *listing, const EmberBranch *branch)
{
  const char *icon = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->expander), branch != NULL);
  if (branch == NULL)
    return;

  if (branch->has_children)
    icon = branch->is_open ? "pan-down-symbolic" : "pan-end-symbolic";
  if (g_strcmp0 (icon, gtk_image_get_icon_name (self->expander)) != 0)
    gtk_image_set_from_icon_name (self->expander, icon);

  gtk_widget_set_margin_start (GTK_WIDGET (self->expander),
                               (int) MIN (listing->result->drawn->nodes[branch->node].depth - 1, MAX_INDENTS)
                                   * INDENT_PX);
}

static void
update_share (EmberCell *self, const EmberTable *table, guint32 row)
{
  const EmberWeight *weight =
      self->column == EMBER_COLUMN_SELF ? &table->rows[row].self : &table->rows[row].total;
  double sum = ember_weight_get_sum (weight);

  ember_inscription_take_text (self->share, ember_format_share (sum, table->total));
  ember_bar_set_weight (self->bar, weight, table->total);
}

/* What grew is warm and what shrank is cool, as in the graph. */
static char *
update_change (EmberCell *self, const EmberListing *listing, guint32 row)
{
  EmberChange change =
      ember_table_get_change (listing->table, row, self->column == EMBER_COLUMN_TOTAL_CHANGE);
  g_autofree char *text = ember_table_format_cell (listing->table, row, self->column);
  gboolean is_noise = change.is_noise && change.change != 0;

  ember_bar_set_shares (self->bar,
                        is_noise ? 0
                                 : fabsl (change.change)
                                       / listing->largest_change[self->column == EMBER_COLUMN_TOTAL_CHANGE],
                        change.change < 0);
  return g_strconcat (is_noise ? "≈ " : "", text, NULL);
}

void
ember_cell_update (EmberCell *self, const EmberListing *listing)
{
  guint line = gtk_list_item_get_position (self->item);
  g_autofree char *text = NULL;
  guint32 row;

  self->is_stale = FALSE;
  if (listing == NULL || line >= listing->n_lines || !ember_table_has_column (listing->table, self->column))
    return;

  row = ember_listing_get_row (listing, line);
  text = ember_column_is_change (self->column) ? update_change (self, listing, row)
                                               : ember_table_format_cell (listing->table, row, self->column);
  ember_plain_set_inscription (self->text, text);

  if (self->expander != NULL)
    update_expander (self, listing, ember_listing_get_branch (listing, line));
  if (self->share != NULL)
    update_share (self, listing->table, row);
}
