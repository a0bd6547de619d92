/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-event-view.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "ember-column-title.h"
#include "ember-plain.h"
#include "ember-worker.h"

#define MAX_COLUMNS 6
#define FIGURE_CHARS 11
#define LONG_FIGURE_CHARS 14
#define SHORT_TEXT_CHARS 16

struct _EmberEventView
{
  GtkBox parent_instance;

  EmberEventList *list;
  GtkWidget *titles[MAX_COLUMNS];
  GtkStringList *items; /* as many as the list has rows; only their positions count */
  GtkSingleSelection *selection;
  GtkWidget *list_view;
  GHashTable *bound; /* the GtkListItem that show a row */
};

G_DEFINE_FINAL_TYPE (EmberEventView, ember_event_view, GTK_TYPE_BOX)

/* The column of that index among those that people see, or NULL. */
static const EmberEventColumn *
get_column (EmberEventView *self, guint index)
{
  for (const EmberEventColumn *column = self->list != NULL ? ember_event_columns_get (self->list->kind)
                                                           : NULL;
       column != NULL && column->id != NULL; column++)
    if (column->title != NULL && index-- == 0)
      return column;
  return NULL;
}

static GtkWidget *
cell_new (void)
{
  GtkWidget *cell =
      g_object_new (GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE,
                    "css-classes", (const char *[]){ "event-cell", "numeric", NULL }, NULL);

  gtk_widget_set_direction (cell, GTK_TEXT_DIR_LTR);
  return cell;
}

/* Titles and cells line up because they ask for the same widths. Long texts share the room that is left. */
static void
shape (EmberEventView *self, GtkWidget *box, GtkInscription *cell, const EmberEventColumn *column)
{
  gboolean is_text = column != NULL && ember_field_is_text (column->field);
  gboolean is_short = column != NULL
                      && (column->field == EMBER_FIELD_OWNER
                          || (column->field == EMBER_FIELD_NAME && self->list->kind == EMBER_LIST_LABELS));
  g_autoptr (PangoLayout) digit = NULL;
  int n_chars, digit_px;

  gtk_widget_set_visible (box, column != NULL);
  if (column == NULL)
    return;

  digit = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  pango_layout_get_pixel_size (digit, &digit_px, NULL);
  n_chars = column->field == EMBER_FIELD_START || self->list->kind == EMBER_LIST_COUNTERS ? LONG_FIGURE_CHARS
                                                                                          : FIGURE_CHARS;
  gtk_widget_set_size_request (box, (is_text ? SHORT_TEXT_CHARS : n_chars) * digit_px, -1);
  gtk_widget_set_hexpand (box, is_text && !is_short);
  gtk_inscription_set_xalign (cell, is_text ? 0 : 1);
}

static void
fill_row (EmberEventView *self, GtkListItem *item, gboolean reshapes)
{
  guint position = gtk_list_item_get_position (item);
  GtkWidget *line = gtk_list_item_get_child (item);
  g_autoptr (GString) spoken = g_string_new (NULL);
  guint index = 0;

  if (self->list == NULL || position >= self->list->rows->len)
    return;

  for (GtkWidget *box = gtk_widget_get_first_child (line); box != NULL;
       box = gtk_widget_get_next_sibling (box))
    {
      const EmberEventColumn *column = get_column (self, index++);
      GtkInscription *cell = GTK_INSCRIPTION (gtk_widget_get_first_child (box));
      g_autofree char *text = column != NULL ? ember_event_list_format (
                                  self->list, ember_event_list_get_row (self->list, position), column->field)
                                             : NULL;

      if (reshapes)
        shape (self, box, cell, column);
      if (text == NULL)
        continue;

      ember_plain_set_inscription (cell, text);
      ember_plain_set_tooltip (cell, g_utf8_strlen (text, -1) > SHORT_TEXT_CHARS ? text : "");
      g_string_append_printf (spoken, "%s%s %s", index > 1 ? ", " : "", _ (column->title),
                              gtk_inscription_get_text (cell));
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken->str, -1);
}

static void
setup_cb (EmberEventView *self, GtkListItem *item)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  for (guint i = 0; i < MAX_COLUMNS; i++)
    gtk_box_append (GTK_BOX (line), g_object_new (ADW_TYPE_BIN, "child", cell_new (), NULL));
  gtk_list_item_set_child (item, line);
}

static void
bind_cb (EmberEventView *self, GtkListItem *item)
{
  g_hash_table_add (self->bound, item);
  fill_row (self, item, TRUE);
}

static void
unbind_cb (EmberEventView *self, GtkListItem *item)
{
  g_hash_table_remove (self->bound, item);
}

static void
update_titles (EmberEventView *self)
{
  for (guint i = 0; i < MAX_COLUMNS; i++)
    {
      const EmberEventColumn *column = get_column (self, i);
      GtkInscription *cell = GTK_INSCRIPTION (gtk_button_get_child (GTK_BUTTON (self->titles[i])));
      g_autofree char *title = NULL;
      GtkAccessibleSort order;

      shape (self, self->titles[i], cell, column);
      if (column == NULL)
        continue;

      order = ember_column_title_get_order (column == self->list->sort, self->list->is_descending);
      title = ember_column_title_dup (_ (column->title), ember_field_is_text (column->field), order);
      gtk_inscription_set_text (cell, title);
      ember_column_title_describe (self->titles[i], _ (column->title), order);
    }
}

guint
ember_event_view_get_selected (EmberEventView *self)
{
  guint position = gtk_single_selection_get_selected (self->selection);

  return self->list != NULL && position < self->list->rows->len ? position : EMBER_NONE;
}

static guint
find_same_row (const EmberEventList *list, const EmberEventRow *row)
{
  for (guint i = 0; i < list->rows->len; i++)
    {
      const EmberEventRow *other = ember_event_list_get_row (list, i);

      if (g_str_equal (other->name, row->name) && g_strcmp0 (other->value, row->value) == 0
          && (list->kind != EMBER_LIST_MARKERS || other->start_ns == row->start_ns))
        return i;
    }
  return GTK_INVALID_LIST_POSITION;
}

/* The rows keep their widgets, so that a drag only changes texts. */
static void
set_length (EmberEventView *self, guint length)
{
  guint old_length = g_list_model_get_n_items (G_LIST_MODEL (self->items));
  guint n_kept = MIN (length, old_length);
  g_autofree const char **added = g_new0 (const char *, length - n_kept + 1);

  for (guint i = 0; i < length - n_kept; i++)
    added[i] = "";
  gtk_string_list_splice (self->items, n_kept, old_length - n_kept, added);
}

void
ember_event_view_show (EmberEventView *self, EmberEventList *list)
{
  gboolean is_alike = list != NULL && self->list != NULL && list->kind == self->list->kind;
  guint selected = is_alike ? ember_event_view_get_selected (self) : EMBER_NONE;
  GHashTableIter iter;
  gpointer item;

  if (selected != EMBER_NONE)
    selected = find_same_row (list, ember_event_list_get_row (self->list, selected));
  if (!is_alike || list->sort != self->list->sort || list->is_descending != self->list->is_descending)
    set_length (self, 0);

  ember_clear_later (&self->list, ember_event_list_free);
  self->list = list;

  g_hash_table_iter_init (&iter, self->bound);
  while (g_hash_table_iter_next (&iter, &item, NULL))
    fill_row (self, item, FALSE);
  set_length (self, list != NULL ? list->rows->len : 0);
  gtk_single_selection_set_selected (self->selection, selected);
  update_titles (self);
}

const EmberEventList *
ember_event_view_get_list (EmberEventView *self)
{
  return self->list;
}

static void
title_clicked_cb (EmberEventView *self, GtkWidget *button)
{
  for (guint i = 0; i < MAX_COLUMNS; i++)
    if (self->titles[i] == button)
      g_signal_emit_by_name (self, "sorted", get_column (self, i));
}

static void
activate_cb (EmberEventView *self, guint position)
{
  gtk_single_selection_set_selected (self->selection, position);
  g_signal_emit_by_name (self, "activated");
}

static void
selected_cb (EmberEventView *self)
{
  g_signal_emit_by_name (self, "selected");
}

static void
ember_event_view_finalize (GObject *object)
{
  EmberEventView *self = EMBER_EVENT_VIEW (object);

  ember_clear_later (&self->list, ember_event_list_free);
  g_hash_table_unref (self->bound);
  G_OBJECT_CLASS (ember_event_view_parent_class)->finalize (object);
}

static void
ember_event_view_class_init (EmberEventViewClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_event_view_finalize;
  g_signal_new ("sorted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static GtkWidget *
make_titles (EmberEventView *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  for (guint i = 0; i < MAX_COLUMNS; i++)
    {
      self->titles[i] = g_object_new (GTK_TYPE_BUTTON, "child", cell_new (), "has-frame", FALSE,
                                      "focus-on-click", FALSE, "visible", FALSE, NULL);
      g_signal_connect_swapped (self->titles[i], "clicked", G_CALLBACK (title_clicked_cb), self);
      gtk_box_append (GTK_BOX (box), self->titles[i]);
    }
  return box;
}

static void
ember_event_view_init (EmberEventView *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  self->bound = g_hash_table_new (NULL, NULL);
  self->items = gtk_string_list_new (NULL);
  self->selection = gtk_single_selection_new (G_LIST_MODEL (self->items));
  g_object_set (self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  self->list_view = gtk_list_view_new (GTK_SELECTION_MODEL (self->selection), factory);

  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cb), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), self);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cb), self);
  g_signal_connect_object (self->selection, "notify::selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->list_view, "activate", G_CALLBACK (activate_cb), self);

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "event-table");
  gtk_box_append (GTK_BOX (self), make_titles (self));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list_view, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "vexpand", TRUE, NULL));
}
