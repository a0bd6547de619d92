/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-view.h"

#include <glib/gi18n.h>

#include "ember-cell.h"
#include "ember-controller.h"
#include "ember-lines-model.h"
#include "ember-paint.h"
#include "ember-worker.h"

#define NAME_DIGITS 26
#define GROUP_DIGITS 16
#define CELL_PADDING_PX 14
#define HEADER_PADDING_PX 34

/* The lines out of sight catch up, for screen readers, once results have stopped coming for this long. */
#define CATCH_UP_MS 250

/* GTK keeps widgets for about so many lines, in sight or not, and making them all at once takes half a
 * second. So the model grows by a screenful at a time until it has that many. */
#define LIVE_LINES 220
#define LINES_PER_STEP 25

typedef struct
{
  EmberTableView *grid;
  EmberColumn id;
  GtkColumnViewColumn *widget; /* while it is shown */
} Column;

struct _EmberTableView
{
  AdwBin parent_instance;

  GtkColumnView *column_view;
  GtkAdjustment *adjustment;
  EmberLinesModel *model;
  EmberListing *listing;
  GHashTable *cells; /* EmberCell: those that are bound */
  guint catch_up_source;
  guint grow_source;

  Column columns[EMBER_N_COLUMNS];
  guint32 shown_columns;
  EmberColumn asked_column; /* the one whose sorter was asked last */
  EmberColumn sorted_column;
  gboolean is_descending;
  gboolean is_arranging;
};

G_DEFINE_FINAL_TYPE (EmberTableView, ember_table_view, ADW_TYPE_BIN)

enum
{
  SORTED,
  TOGGLED,
  MENU,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

GtkColumnView *
ember_table_view_get_column_view (EmberTableView *self)
{
  return self->column_view;
}

const EmberListing *
ember_table_view_get_listing (EmberTableView *self)
{
  return self->listing;
}

/* All lines are equally high. 0 before the first layout. */
static double
get_line_height (EmberTableView *self)
{
  guint n_lines = g_list_model_get_n_items (G_LIST_MODEL (self->model));
  GHashTableIter iter;
  EmberCell *cell;

  for (g_hash_table_iter_init (&iter, self->cells);
       n_lines > 0 && g_hash_table_iter_next (&iter, (gpointer *) &cell, NULL);)
    {
      GtkWidget *holder = gtk_widget_get_parent (GTK_WIDGET (cell->bar));
      GtkWidget *row = holder != NULL ? gtk_widget_get_parent (holder) : NULL;

      if (row != NULL && gtk_widget_get_allocated_height (row) > 0)
        return gtk_widget_get_allocated_height (row);
    }

  return 0;
}

static void
update_lines (EmberTableView *self, double first, double last)
{
  GHashTableIter iter;
  EmberCell *cell;

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, (gpointer *) &cell, NULL);)
    if (cell->is_stale && gtk_list_item_get_position (cell->item) >= first
        && gtk_list_item_get_position (cell->item) <= last)
      ember_cell_update (cell, self->listing);
}

static void
update_lines_in_sight (EmberTableView *self)
{
  double line_px = get_line_height (self);
  double top_px = gtk_adjustment_get_value (self->adjustment);

  if (line_px > 0)
    update_lines (self, top_px / line_px - 1,
                  (top_px + gtk_adjustment_get_page_size (self->adjustment)) / line_px);
  else
    update_lines (self, 0, G_MAXUINT);
}

static gboolean
catch_up_cb (gpointer user_data)
{
  EmberTableView *self = user_data;

  self->catch_up_source = 0;
  update_lines (self, 0, G_MAXUINT);

  return G_SOURCE_REMOVE;
}

static void
setup_cb (Column *column, GtkListItem *item)
{
  ember_cell_new (item, column->id);
}

static void
bind_cb (Column *column, GtkListItem *item)
{
  g_hash_table_add (column->grid->cells, ember_cell_from_item (item));
  ember_cell_update (ember_cell_from_item (item), column->grid->listing);
}

static void
unbind_cb (Column *column, GtkListItem *item)
{
  g_hash_table_remove (column->grid->cells, ember_cell_from_item (item));
}

/* GTK 4.8 does not tell which column sorts, but its sorter asks that column's first. */
static int
note_column_cb (gconstpointer a, gconstpointer b, gpointer user_data)
{
  Column *column = user_data;

  column->grid->asked_column = column->id;
  return GTK_ORDERING_SMALLER;
}

static void
sorter_changed_cb (EmberTableView *self, GtkSorterChange change, GtkSorter *sorter)
{
  GtkOrdering order =
      self->is_arranging ? GTK_ORDERING_EQUAL : gtk_sorter_compare (sorter, self, self->model);
  EmberColumn column = self->asked_column;

  if (order == GTK_ORDERING_EQUAL)
    return;

  /* GTK begins with rising order, but of figures the largest are wanted. */
  self->is_descending = order == GTK_ORDERING_LARGER;
  g_signal_emit (self, signals[SORTED], 0, column,
                 column == self->sorted_column ? self->is_descending : !ember_column_is_text (column));
}

void
ember_table_view_show_sort (EmberTableView *self, EmberColumn column, gboolean descending)
{
  if (column == self->sorted_column && descending == self->is_descending)
    return;

  self->sorted_column = column;
  self->is_descending = descending;
  self->is_arranging = TRUE;
  gtk_column_view_sort_by_column (self->column_view, NULL, GTK_SORT_ASCENDING);
  if (self->columns[column].widget != NULL)
    gtk_column_view_sort_by_column (self->column_view, self->columns[column].widget,
                                    descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->is_arranging = FALSE;
}

static int
measure_text (EmberTableView *self, const char *text, PangoWeight weight)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_weight_new (weight));
  pango_layout_set_attributes (layout, attributes);

  return ember_paint_measure (layout, text);
}

/* A fixed width spares GTK from measuring the cells. */
static int
choose_width (EmberTableView *self, EmberColumn id, const char *title)
{
  guint n_digits = ember_cell_count_digits (id);

  if (ember_column_is_text (id))
    n_digits = id == EMBER_COLUMN_NAME ? NAME_DIGITS : GROUP_DIGITS;

  return MAX ((int) n_digits * measure_text (self, "0", PANGO_WEIGHT_NORMAL) + CELL_PADDING_PX,
              measure_text (self, title, PANGO_WEIGHT_BOLD) * 9 / 10 + HEADER_PADDING_PX);
}

/* GTK offers no way to align a title, so this finds the newest one's contents among its widgets. */
static void
align_last_title (EmberTableView *self)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (self->column_view)));
  GtkWidget *contents = title != NULL ? gtk_widget_get_first_child (title) : NULL;

  if (contents == NULL || !GTK_IS_BOX (contents))
    return;

  /* The arrow goes before the text, which then ends where the figures do. */
  gtk_widget_set_direction (contents, GTK_TEXT_DIR_LTR);
  gtk_widget_set_halign (contents, GTK_ALIGN_END);
  gtk_box_reorder_child_after (GTK_BOX (contents), gtk_widget_get_last_child (contents), NULL);
}

static void
append_column (EmberTableView *self, EmberColumn id)
{
  Column *column = &self->columns[id];
  const char *title = ember_table_get_title (self->listing->table, id);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) widget = gtk_column_view_column_new (title, factory);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (note_column_cb, column, NULL));

  *column = (Column){ self, id, widget };
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cb), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), column);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cb), column);

  gtk_column_view_column_set_sorter (widget, sorter);
  gtk_column_view_column_set_resizable (widget, TRUE);
  gtk_column_view_column_set_expand (widget, id == EMBER_COLUMN_NAME || id == EMBER_COLUMN_TOTAL);
  gtk_column_view_column_set_fixed_width (widget, choose_width (self, id, title));
  gtk_column_view_append_column (self->column_view, widget);
  if (!ember_column_is_text (id))
    align_last_title (self);
}

/* With no lines, so that GTK makes and drops no cells on the way. */
static void
arrange_columns (EmberTableView *self, guint32 columns)
{
  ember_lines_model_set_count (self->model, 0);
  self->is_arranging = TRUE;
  self->shown_columns = columns;
  self->sorted_column = EMBER_N_COLUMNS;
  gtk_column_view_sort_by_column (self->column_view, NULL, GTK_SORT_ASCENDING);

  for (EmberColumn id = 0; id < EMBER_N_COLUMNS; id++)
    if (self->columns[id].widget != NULL)
      gtk_column_view_remove_column (self->column_view, g_steal_pointer (&self->columns[id].widget));

  for (const EmberColumn *id = ember_columns_for_people; *id != EMBER_COLUMN_NONE; id++)
    if (columns & (1U << *id))
      append_column (self, *id);

  self->is_arranging = FALSE;
}

static guint
count_lines (EmberTableView *self)
{
  return self->listing != NULL ? self->listing->n_lines : 0;
}

/* Returns whether the model still lacks lines. */
static gboolean
grow (EmberTableView *self)
{
  guint count = g_list_model_get_n_items (G_LIST_MODEL (self->model));

  count = MIN (count < LIVE_LINES ? count + LINES_PER_STEP : G_MAXUINT, count_lines (self));
  ember_lines_model_set_count (self->model, count);

  return count < count_lines (self);
}

static gboolean
grow_cb (gpointer user_data)
{
  EmberTableView *self = user_data;

  if (grow (self))
    return G_SOURCE_CONTINUE;

  self->grow_source = 0;
  return G_SOURCE_REMOVE;
}

/* Returns whether there is such a line. */
static gboolean
grow_to (EmberTableView *self, guint line)
{
  if (line < count_lines (self) && line >= g_list_model_get_n_items (G_LIST_MODEL (self->model)))
    ember_lines_model_set_count (self->model, count_lines (self));

  return line < count_lines (self);
}

void
ember_table_view_show (EmberTableView *self, EmberListing *listing, guint32 columns)
{
  GHashTableIter iter;
  EmberCell *cell;

  ember_clear_later (&self->listing, ember_listing_free);
  self->listing = listing;
  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, (gpointer *) &cell, NULL);)
    cell->is_stale = TRUE;

  if (columns != self->shown_columns)
    arrange_columns (self, columns);
  if (listing != NULL)
    gtk_column_view_column_set_title (self->columns[EMBER_COLUMN_NAME].widget,
                                      ember_table_get_title (listing->table, EMBER_COLUMN_NAME));

  if (grow (self) && self->grow_source == 0)
    self->grow_source = g_idle_add (grow_cb, self);
  update_lines_in_sight (self);

  g_clear_handle_id (&self->catch_up_source, g_source_remove);
  self->catch_up_source = g_timeout_add (CATCH_UP_MS, catch_up_cb, self);
}

void
ember_table_view_select (EmberTableView *self, guint line)
{
  if (grow_to (self, line))
    gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->model), line, TRUE);
  else
    gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (self->model));
}

void
ember_table_view_scroll_to (EmberTableView *self, guint line)
{
  if (grow_to (self, line))
    gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->column_view)),
                                "list.scroll-to-item", "u", line);
}

double
ember_table_view_get_line_y (EmberTableView *self, guint line)
{
  double page_px = gtk_adjustment_get_page_size (self->adjustment);
  double y = (line + 0.5) * get_line_height (self) - gtk_adjustment_get_value (self->adjustment);

  return gtk_widget_get_height (GTK_WIDGET (self)) - page_px + CLAMP (y, 0, page_px);
}

static EmberCell *
find_cell (EmberTableView *self, GtkWidget *picked)
{
  GHashTableIter iter;
  EmberCell *cell;

  for (g_hash_table_iter_init (&iter, self->cells);
       picked != NULL && g_hash_table_iter_next (&iter, (gpointer *) &cell, NULL);)
    {
      GtkWidget *holder = gtk_widget_get_parent (GTK_WIDGET (cell->bar));

      if (picked == holder || gtk_widget_is_ancestor (picked, holder))
        return cell;
    }

  return NULL;
}

static void
pressed_cb (EmberTableView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  EmberCell *cell = find_cell (self, picked);
  gboolean is_secondary =
      gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_SECONDARY;

  if (cell == NULL || (!is_secondary && picked != GTK_WIDGET (cell->expander)))
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (is_secondary)
    g_signal_emit (self, signals[MENU], 0, gtk_list_item_get_position (cell->item), x, y);
  else
    g_signal_emit (self, signals[TOGGLED], 0, gtk_list_item_get_position (cell->item));
}

static void
ember_table_view_dispose (GObject *object)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);

  g_clear_handle_id (&self->catch_up_source, g_source_remove);
  g_clear_handle_id (&self->grow_source, g_source_remove);
  ember_clear_later (&self->listing, ember_listing_free);
  if (self->column_view != NULL)
    arrange_columns (self, 0);
  self->column_view = NULL;

  G_OBJECT_CLASS (ember_table_view_parent_class)->dispose (object);
}

static void
ember_table_view_finalize (GObject *object)
{
  EmberTableView *self = EMBER_TABLE_VIEW (object);

  g_hash_table_unref (self->cells);
  g_object_unref (self->model);

  G_OBJECT_CLASS (ember_table_view_parent_class)->finalize (object);
}

static void
ember_table_view_class_init (EmberTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_table_view_finalize;

  signals[SORTED] = g_signal_new ("sorted", EMBER_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
  signals[TOGGLED] = g_signal_new ("toggled", EMBER_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[MENU] = g_signal_new ("menu", EMBER_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
ember_table_view_init (EmberTableView *self)
{
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (gtk_scrolled_window_new ());
  GtkGesture *click =
      ember_controller_add (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (pressed_cb));

  self->cells = g_hash_table_new (NULL, NULL);
  self->model = ember_lines_model_new ();
  self->sorted_column = EMBER_N_COLUMNS;
  self->column_view =
      GTK_COLUMN_VIEW (gtk_column_view_new (GTK_SELECTION_MODEL (g_object_ref (self->model))));
  self->adjustment = gtk_scrolled_window_get_vadjustment (scroller);

  /* Like its cells; mirrored, the view would also start out scrolled away from the names. */
  gtk_widget_set_direction (GTK_WIDGET (self->column_view), GTK_TEXT_DIR_LTR);
  gtk_widget_add_css_class (GTK_WIDGET (self->column_view), "statistics");
  gtk_scrolled_window_set_child (scroller, GTK_WIDGET (self->column_view));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (scroller));

  g_signal_connect_object (self->adjustment, "value-changed", G_CALLBACK (update_lines_in_sight), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->column_view), "changed",
                           G_CALLBACK (sorter_changed_cb), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
}
