/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-view-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-column-title.h"
#include "ember-menus.h"
#include "ember-plain.h"
#include "ember-worker.h"

#define LINE_PADDING_PX 6
#define SLIM_LINE_PADDING_PX 3
#define FIRST_LINES 24

/* The overlay scrollbar lies here, beside the last figures. */
#define END_MARGIN_PX 6

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static gboolean
get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  *border = (GtkBorder){ .top = EMBER_TABLE_VIEW (scrollable)->title_px };
  return TRUE;
}

static void
scrollable_init (GtkScrollableInterface *iface)
{
  iface->get_border = get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberTableView, ember_table_view, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, scrollable_init))

guint
ember_table_view_count_lines (EmberTableView *self)
{
  return self->listing != NULL ? self->listing->n_lines : 0;
}

void
ember_table_view_refresh (EmberTableView *self)
{
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

const EmberListing *
ember_table_view_get_listing (EmberTableView *self)
{
  return self->listing;
}

const GtkBitset *
ember_table_view_get_selection (EmberTableView *self)
{
  return self->selection;
}

static int
get_page_height (EmberTableView *self, int height_px)
{
  return MAX (height_px - self->title_px, 0);
}

static void
update_adjustment (EmberTableView *self, int page_px)
{
  double top_px = gtk_adjustment_get_value (self->adjustment);
  double all_px = (double) ember_table_view_count_lines (self) * self->line_px;

  if (self->wanted_line < ember_table_view_count_lines (self) && page_px > 0)
    {
      top_px = MIN (MAX (top_px, (self->wanted_line + 1.0) * self->line_px - page_px),
                    (double) self->wanted_line * self->line_px);
      self->wanted_line = EMBER_NONE;
    }

  g_signal_handlers_block_by_func (self->adjustment, ember_table_view_refresh, self);
  gtk_adjustment_configure (self->adjustment, top_px, 0, MAX (all_px, page_px), self->line_px,
                            MAX (page_px - self->line_px, 1), page_px);
  g_signal_handlers_unblock_by_func (self->adjustment, ember_table_view_refresh, self);
}

static void
add_lines (EmberTableView *self, guint n_lines)
{
  while (self->lines->len < n_lines)
    {
      GtkWidget *line = GTK_WIDGET (ember_table_line_new (self->texts));

      gtk_widget_set_focusable (line, TRUE);

      gtk_widget_insert_before (line, GTK_WIDGET (self), GTK_WIDGET (self->pinned));
      g_ptr_array_add (self->lines, line);
    }
}

/* Adding a widget or moving the focus asks for a new layout, so neither can be done within one. */
static gboolean
settle_cb (gpointer user_data)
{
  EmberTableView *self = user_data;

  self->settle_source = 0;
  if (self->n_needed_lines > self->lines->len)
    add_lines (self, self->n_needed_lines);
  else if (self->n_needed_lines > 0 && EMBER_IS_TABLE_LINE (gtk_widget_get_focus_child (GTK_WIDGET (self))))
    gtk_widget_grab_focus (self->lines->pdata[self->tab_stop % self->lines->len]);

  return G_SOURCE_REMOVE;
}

static void
update_title (EmberTableView *self, EmberColumn column)
{
  const EmberListing *listing = self->listing;
  GtkLabel *label = GTK_LABEL (gtk_button_get_child (GTK_BUTTON (self->titles[column])));
  const char *title = ember_table_get_title (listing->table, column);
  GtkAccessibleSort order = ember_column_title_get_order (column == listing->sort, listing->is_descending);
  g_autofree char *text = ember_column_title_dup (title, ember_column_is_text (column), order);

  if (ember_label_update_text (label, text))
    ember_column_title_describe (self->titles[column], title, order);
}

void
ember_table_view_show (EmberTableView *self, EmberListing *listing, const EmberColumnWish *wishes)
{
  /* They borrow the old listing until the next layout. */
  for (guint i = 0; i < self->lines->len; i++)
    ember_table_line_show (self->lines->pdata[i], NULL, NULL, 0, FALSE);
  ember_table_line_show (self->pinned, NULL, NULL, 0, FALSE);

  ember_clear_later (&self->listing, ember_listing_free);
  self->listing = listing;
  gtk_bitset_remove_range_closed (self->selection, ember_table_view_count_lines (self), G_MAXUINT);

  /* The scrollbar comes and goes now, since that too asks for a new layout. */
  update_adjustment (self, get_page_height (self, gtk_widget_get_height (GTK_WIDGET (self))));
  ember_table_view_refresh (self);
  if (listing == NULL)
    {
      ember_cell_texts_clear (self->texts);
      return;
    }

  memcpy (self->wishes, wishes, sizeof self->wishes);
  for (const EmberColumn *column = ember_columns_for_people; *column != EMBER_COLUMN_NONE; column++)
    update_title (self, *column);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_ROW_COUNT,
                                  (int) listing->n_lines, -1);
}

void
ember_table_view_select (EmberTableView *self, guint line)
{
  gtk_bitset_remove_all (self->selection);
  if (line < ember_table_view_count_lines (self))
    gtk_bitset_add (self->selection, self->cursor = self->anchor = line);

  ember_table_view_refresh (self);
}

/* At once if it has a size: scrolling within a layout asks for a new one of the scrollbar, which GTK 4.8 can
 * lose, and with it all later ones of the table. */
void
ember_table_view_scroll_to (EmberTableView *self, guint line)
{
  self->wanted_line = line;
  update_adjustment (self, get_page_height (self, gtk_widget_get_height (GTK_WIDGET (self))));
  ember_table_view_refresh (self);
}

double
ember_table_view_get_line_y (EmberTableView *self, guint line)
{
  double y = (line + 0.5) * self->line_px - gtk_adjustment_get_value (self->adjustment);

  return self->title_px + CLAMP (y, 0, gtk_adjustment_get_page_size (self->adjustment));
}

static void
place (gpointer child, gboolean is_shown, int x, int y, int width_px, int height_px)
{
  int min_width_px;

  gtk_widget_set_child_visible (child, is_shown);
  gtk_accessible_update_state (child, GTK_ACCESSIBLE_STATE_HIDDEN, !is_shown, -1);
  if (!is_shown)
    return;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &min_width_px, NULL, NULL, NULL);
  gtk_widget_size_allocate (child, &(GtkAllocation){ x, y, MAX (width_px, min_width_px), height_px }, -1);
}

static void
place_titles (EmberTableView *self)
{
  const EmberColumnPlace *places[EMBER_N_COLUMNS] = { NULL };

  self->title_px = 0;
  for (guint i = 0; i < self->layout.n_places; i++)
    {
      int height_px;

      places[self->layout.places[i].column] = &self->layout.places[i];
      gtk_widget_measure (self->titles[self->layout.places[i].column], GTK_ORIENTATION_VERTICAL, -1, NULL,
                          &height_px, NULL, NULL);
      self->title_px = MAX (self->title_px, height_px);
    }

  for (const EmberColumn *column = ember_columns_for_people; *column != EMBER_COLUMN_NONE; column++)
    {
      EmberColumnPlace where = places[*column] != NULL ? *places[*column] : (EmberColumnPlace){ 0 };

      place (self->titles[*column], places[*column] != NULL, where.x, 0, where.width_px, self->title_px);
    }
}

static void
place_pinned (EmberTableView *self, double top_px, int width_px, int page_px)
{
  guint line =
      gtk_bitset_get_size (self->selection) == 1 ? gtk_bitset_get_minimum (self->selection) : EMBER_NONE;
  double middle = (line + 0.5) * self->line_px - top_px;
  gboolean is_pinned = line != EMBER_NONE && (middle < 0 || middle > page_px) && page_px >= 2 * self->line_px;

  /* A line that it would cut through is left out. */
  self->lines_end_px = self->title_px + page_px;
  if (is_pinned && middle > 0)
    self->lines_end_px -= self->line_px + (int) fmod (top_px + page_px, self->line_px);

  ember_table_line_show (self->pinned, is_pinned ? self->listing : NULL, &self->layout, line, TRUE);
  place (self->pinned, is_pinned, 0, self->title_px + (middle < 0 ? 0 : page_px - self->line_px), width_px,
         self->line_px);
}

static void
ember_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberTableView *self = EMBER_TABLE_VIEW (widget);
  g_autoptr (PangoLayout) text = gtk_widget_create_pango_layout (widget, "0");
  guint first, end;
  double top_px;
  int page_px;

  pango_layout_get_pixel_size (text, NULL, &self->line_px);
  self->line_px += gtk_widget_has_css_class (GTK_WIDGET (gtk_widget_get_root (widget)), "short")
                       ? SLIM_LINE_PADDING_PX
                       : LINE_PADDING_PX;
  self->layout.n_places = 0;
  if (self->listing != NULL)
    ember_table_layout_init (&self->layout, widget, self->listing, self->wishes, width - END_MARGIN_PX);
  place_titles (self);

  page_px = get_page_height (self, height);
  update_adjustment (self, page_px);
  top_px = round (gtk_adjustment_get_value (self->adjustment));
  first = top_px / self->line_px;
  end = MIN (ceil ((top_px + page_px) / self->line_px), ember_table_view_count_lines (self));

  self->n_needed_lines = MAX (end, first) - first;
  if (self->settle_source == 0)
    self->settle_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, settle_cb, self, NULL);

  /* Only one line takes the keyboard focus, so that Tab goes through the table in one step. */
  self->tab_stop = self->cursor >= first && self->cursor < end ? self->cursor : first;

  for (guint line = first; line < first + self->lines->len; line++)
    {
      EmberTableLine *child = self->lines->pdata[line % self->lines->len];
      gboolean is_shown = line < end;

      ember_table_line_set_tab_stop (child, line == self->tab_stop);
      ember_table_line_show (child, is_shown ? self->listing : NULL, &self->layout, line,
                             gtk_bitset_contains (self->selection, line));
      /* Hiding the line that has the focus would move that. It lies below the last one, empty, until it has
       * passed the focus on. */
      place (child, is_shown || gtk_widget_is_focus (GTK_WIDGET (child)), 0,
             (int) (self->title_px + (double) line * self->line_px - top_px), width, self->line_px);
    }

  place_pinned (self, top_px, width, page_px);

  ember_menu_reposition (widget);
}

static void
ember_table_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTableView *self = EMBER_TABLE_VIEW (widget);

  gtk_snapshot_push_clip (snapshot, &GRAPHENE_RECT_INIT (0, self->title_px, gtk_widget_get_width (widget),
                                                         self->lines_end_px - self->title_px));
  for (guint i = 0; i < self->lines->len; i++)
    gtk_widget_snapshot_child (widget, self->lines->pdata[i], snapshot);
  gtk_snapshot_pop (snapshot);
  gtk_widget_snapshot_child (widget, GTK_WIDGET (self->pinned), snapshot);

  for (const EmberColumn *column = ember_columns_for_people; *column != EMBER_COLUMN_NONE; column++)
    gtk_widget_snapshot_child (widget, self->titles[*column], snapshot);
}

/* Keys act on the cursor's line, so that comes into sight when Tab arrives at the lines, and gets the focus.
 */
static gboolean
ember_table_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean has_focus = GTK_WIDGET_CLASS (ember_table_view_parent_class)->focus (widget, direction);

  if (has_focus && EMBER_IS_TABLE_LINE (gtk_widget_get_focus_child (widget)))
    ember_table_view_scroll_to (EMBER_TABLE_VIEW (widget), EMBER_TABLE_VIEW (widget)->cursor);
  return has_focus;
}

static void
ember_table_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_VADJUSTMENT ? self->adjustment : self->unused_adjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
ember_table_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);

  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->unused_adjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT && g_value_get_object (value) != NULL
           && g_set_object (&self->adjustment, g_value_get_object (value)))
    g_signal_connect_object (self->adjustment, "value-changed", G_CALLBACK (ember_table_view_refresh), self,
                             G_CONNECT_SWAPPED);
}

static void
ember_table_view_dispose (GObject *object)
{
  g_clear_handle_id (&EMBER_TABLE_VIEW (object)->settle_source, g_source_remove);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (ember_table_view_parent_class)->dispose (object);
}

static void
ember_table_view_finalize (GObject *object)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);

  ember_clear_later (&self->listing, ember_listing_free);
  g_clear_object (&self->adjustment);
  g_clear_object (&self->unused_adjustment);
  ember_cell_texts_free (self->texts);
  g_ptr_array_unref (self->lines);
  gtk_bitset_unref (self->selection);
  G_OBJECT_CLASS (ember_table_view_parent_class)->finalize (object);
}

static void
ember_table_view_class_init (EmberTableViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->get_property = ember_table_view_get_property;
  object_class->set_property = ember_table_view_set_property;
  object_class->dispose = ember_table_view_dispose;
  object_class->finalize = ember_table_view_finalize;
  widget_class->size_allocate = ember_table_view_size_allocate;
  widget_class->snapshot = ember_table_view_snapshot;
  widget_class->focus = ember_table_view_focus;
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  g_signal_new ("sorted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("toggled", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE,
                G_TYPE_DOUBLE);
}

static void
title_clicked_cb (EmberTableView *self, GtkWidget *button)
{
  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++)
    if (self->titles[column] == button)
      g_signal_emit_by_name (self, "sorted", column);
}

static void
add_title (EmberTableView *self, EmberColumn column)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", ember_column_is_text (column) ? 0.0 : 1.0,
                                   "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  self->titles[column] =
      g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "focus-on-click", FALSE, NULL);
  gtk_widget_set_direction (label, GTK_TEXT_DIR_LTR);
  gtk_widget_set_parent (self->titles[column], GTK_WIDGET (self));
  g_signal_connect_swapped (self->titles[column], "clicked", G_CALLBACK (title_clicked_cb), self);
}

static void
ember_table_view_init (EmberTableView *self)
{
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->texts = ember_cell_texts_new (GTK_WIDGET (self));
  self->lines = g_ptr_array_new ();
  self->selection = gtk_bitset_new_empty ();
  self->wanted_line = EMBER_NONE;

  /* Later children are picked first, so the titles cover a line that is scrolled half under them. */
  self->pinned = ember_table_line_new (self->texts);
  gtk_widget_add_css_class (GTK_WIDGET (self->pinned), "pinned");
  gtk_widget_set_parent (GTK_WIDGET (self->pinned), GTK_WIDGET (self));
  for (const EmberColumn *column = ember_columns_for_people; *column != EMBER_COLUMN_NONE; column++)
    add_title (self, *column);
  add_lines (self, FIRST_LINES);

  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Statistics"),
                                  GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE, TRUE, -1);
  ember_table_view_init_input (self);
}
