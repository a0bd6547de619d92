/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table's answer to the pointer and the keyboard. */

#include "ember-table-view-private.h"

#include "ember-controller.h"

/* Shift selects all from the anchor; Ctrl leaves the selection alone. */
static void
move_cursor (EmberTableView *self, gint64 line, GdkModifierType modifiers)
{
  self->cursor = CLAMP (line, 0, (gint64) ember_table_view_count_lines (self) - 1);
  ember_table_view_scroll_to (self, self->cursor);
  if (modifiers & GDK_CONTROL_MASK)
    return;

  if (!(modifiers & GDK_SHIFT_MASK) || self->anchor >= ember_table_view_count_lines (self))
    self->anchor = self->cursor;

  gtk_bitset_remove_all (self->selection);
  gtk_bitset_add_range_closed (self->selection, MIN (self->anchor, self->cursor),
                               MAX (self->anchor, self->cursor));
  g_signal_emit_by_name (self, "selected");
}

static void
toggle_selection (EmberTableView *self, guint line)
{
  if (!gtk_bitset_remove (self->selection, line))
    gtk_bitset_add (self->selection, line);

  self->cursor = self->anchor = line;
  ember_table_view_refresh (self);
  g_signal_emit_by_name (self, "selected");
}

static void
pressed_cb (EmberTableView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  guint line =
      EMBER_IS_TABLE_LINE (picked) ? ember_table_line_get_number (EMBER_TABLE_LINE (picked)) : EMBER_NONE;
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  if (line == EMBER_NONE)
    return;

  /* The next layout passes the focus on to the line of the cursor. */
  if (!gtk_widget_grab_focus (picked))
    gtk_widget_grab_focus (
        self->lines->pdata[(guint) (gtk_adjustment_get_value (self->adjustment) / self->line_px)
                           % self->lines->len]);

  if (button == GDK_BUTTON_SECONDARY)
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      if (!gtk_bitset_contains (self->selection, line))
        move_cursor (self, line, 0);
      g_signal_emit_by_name (self, "menu", x, y);
    }
  else if (ember_table_line_has_expander_at (EMBER_TABLE_LINE (picked), x))
    g_signal_emit_by_name (self, "toggled", line);
  else if (modifiers & GDK_CONTROL_MASK)
    toggle_selection (self, line);
  else if (n_presses == 2 && line == self->cursor)
    g_signal_emit_by_name (self, "activated", line);
  else
    move_cursor (self, line, modifiers);
}

/* Right opens a branch. Left closes it, or goes to its caller. */
static gboolean
fold (EmberTableView *self, gboolean opens)
{
  const EmberBranch *branch = ember_listing_get_branch (self->listing, self->cursor);

  if (branch == NULL)
    return GDK_EVENT_PROPAGATE;

  if (branch->has_children && branch->is_open != opens)
    g_signal_emit_by_name (self, "toggled", self->cursor);
  else if (!opens && branch->parent_line != EMBER_NONE)
    move_cursor (self, branch->parent_line, 0);

  return GDK_EVENT_STOP;
}

static gboolean
key_pressed_cb (EmberTableView *self, guint key, guint code, GdkModifierType modifiers)
{
  guint n_lines = ember_table_view_count_lines (self);
  gint64 page = MAX (gtk_adjustment_get_page_increment (self->adjustment) / MAX (self->line_px, 1), 1);
  gint64 cursor;

  if (n_lines == 0 || (modifiers & GDK_ALT_MASK)
      || !EMBER_IS_TABLE_LINE (gtk_widget_get_focus_child (GTK_WIDGET (self))))
    return GDK_EVENT_PROPAGATE;

  cursor = self->cursor = MIN (self->cursor, n_lines - 1);
  switch (key)
    {
    case GDK_KEY_Up:
      move_cursor (self, cursor - 1, modifiers);
      break;
    case GDK_KEY_Down:
      move_cursor (self, cursor + !gtk_bitset_is_empty (self->selection), modifiers);
      break;
    case GDK_KEY_Page_Up:
      move_cursor (self, cursor - page, modifiers);
      break;
    case GDK_KEY_Page_Down:
      move_cursor (self, cursor + page, modifiers);
      break;
    case GDK_KEY_Home:
      move_cursor (self, 0, modifiers);
      break;
    case GDK_KEY_End:
      move_cursor (self, n_lines, modifiers);
      break;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      return fold (self, key == GDK_KEY_Right);
    case GDK_KEY_space:
      toggle_selection (self, self->cursor);
      break;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      g_signal_emit_by_name (self, "activated", self->cursor);
      break;
    case GDK_KEY_a:
      if (!(modifiers & GDK_CONTROL_MASK))
        return GDK_EVENT_PROPAGATE;
      gtk_bitset_add_range (self->selection, 0, n_lines);
      ember_table_view_refresh (self);
      break;
    default:
      return GDK_EVENT_PROPAGATE;
    }

  return GDK_EVENT_STOP;
}

void
ember_table_view_init_input (EmberTableView *self)
{
  GtkGestureSingle *click =
      ember_controller_add (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (pressed_cb));

  gtk_gesture_single_set_button (click, 0);
  ember_controller_add (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (key_pressed_cb));
}
