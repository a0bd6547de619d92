/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-line.h"
#include "ember-table-pane.h"
#include "ember-table-view.h"
#include "ember-ui-test.h"

#define SCRIPT "0+main 1+parse 3+alloc 6- 7- 8+draw 9+alloc 11- 12+fill 22- 23- 24-"

typedef struct
{
  EmberView *view;
  GtkWindow *window;
  EmberTableView *table_view;

} Fixture;

static void
set_up (Fixture *self, gconstpointer unused)
{
  self->window = ember_ui_show_pane (EMBER_TYPE_TABLE_PANE, SCRIPT, 1200, 400, &self->view);
  self->table_view = ember_ui_find (self->window, EMBER_TYPE_TABLE_VIEW);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  ember_ui_close_pane (self->window, self->view);
}

/* The text of each line's first cell, as the widgets have it, from the top. */
static char *
read_names (Fixture *self, guint n_lines)
{
  GString *names = g_string_new (NULL);

  ember_ui_wait_until (ember_view_is_settled (self->view));
  ember_ui_wait_idle ();
  ember_ui_wait_painted (GTK_WIDGET (self->table_view));

  for (guint line = 0; line < MIN (n_lines, ember_table_view_get_listing (self->table_view)->n_lines); line++)
    {
      GtkWidget *name =
          gtk_widget_pick (GTK_WIDGET (self->table_view), 150,
                           ember_table_view_get_line_y (self->table_view, line), GTK_PICK_DEFAULT);

      const char *text = ember_table_line_get_text (EMBER_TABLE_LINE (name));

      g_string_append_printf (names, "%.*s ", (int) strcspn (text, ","), text);
    }

  return g_string_free (names, FALSE);
}

static void
assert_names (Fixture *self, guint n_lines, const char *expected)
{
  g_autofree char *names = read_names (self, n_lines);

  g_assert_cmpstr (names, ==, expected);
}

static void
click_line (Fixture *self, guint line)
{
  ember_ui_click (GTK_WIDGET (self->table_view), 150, ember_table_view_get_line_y (self->table_view, line),
                  GDK_BUTTON_PRIMARY);
}

static void
click_title (Fixture *self, const char *title)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->table_view));

  while (!GTK_IS_BUTTON (child) || ember_ui_find_text (child, title) == NULL)
    child = gtk_widget_get_next_sibling (child);

  ember_ui_click_on (child);
}

static void
test_sorting (Fixture *self, gconstpointer unused)
{

  assert_names (self, 9, "fill alloc draw main parse ");
  click_title (self, "Total");
  assert_names (self, 9, "main draw fill parse alloc ");
  click_title (self, "Total");
  assert_names (self, 9, "alloc parse fill draw main ");
  click_title (self, "Function");
  assert_names (self, 9, "alloc draw fill main parse ");
}

static void
test_follows_the_view (Fixture *self, gconstpointer unused)
{

  const GtkBitset *selection = ember_table_view_get_selection (self->table_view);

  click_line (self, 1);
  g_assert_cmpstr (ember_view_get_selected_name (self->view), ==, "alloc");

  ember_view_set_range (self->view, (EmberRange){ 2, 7 });
  assert_names (self, 9, "alloc parse main ");
  g_assert_true (gtk_bitset_contains (selection, 0));
  g_assert_false (gtk_bitset_contains (selection, 1));

  ember_view_set_range (self->view, EMBER_RANGE_ALL);
  ember_view_set_search (self->view, "L", FALSE);
  assert_names (self, 9, "fill alloc ");
}

static void
test_tree (Fixture *self, gconstpointer unused)
{
  ember_ui_click_on (ember_ui_find_text (self->window, "Call Tree"));
  assert_names (self, 9, "main draw fill alloc parse ");

  click_line (self, 1);
  g_assert_cmpstrv (ember_view_get_selected_path (self->view), ((const char *[]){ "main", "draw", NULL }));
  ember_ui_press_keys ("Left");
  assert_names (self, 9, "main draw parse ");

  ember_view_select (self->view, "alloc", (const char *[]){ "main", "parse", "alloc", NULL });
  assert_names (self, 9, "main draw parse alloc ");

  ember_view_set_option (self->view, "bottom-up", NULL);
  assert_names (self, 4, "fill draw main alloc ");
}

/* Self belongs to the function that ran, not to its outermost caller, where the branch ends. */
static void
test_bottom_up_self (Fixture *self, gconstpointer unused)
{
  const EmberListing *listing;

  ember_ui_click_on (ember_ui_find_text (self->window, "Call Tree"));
  ember_view_set_option (self->view, "bottom-up", NULL);
  assert_names (self, 3, "fill draw main ");

  listing = ember_table_view_get_listing (self->table_view);
  for (guint line = 0; line < 3; line++)
    g_assert_cmpint (
        listing->table->rows[ember_listing_get_row (listing, line)].self.by_state[EMBER_STATE_RUNNING], ==,
        line == 0 ? 10 : 0);
}

static void
test_copy (Fixture *self, gconstpointer unused)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  click_line (self, 0);
  ember_ui_press_keys ("shift+Down ctrl+c");
  text = ember_ui_dup_clipboard ();

  lines = g_strsplit (g_strchomp (text), "\n", -1);
  g_assert_cmpuint (g_strv_length (lines), ==, 3);
  g_assert_true (g_str_has_prefix (lines[1], "fill\t10\t10\t"));
  g_assert_true (g_str_has_prefix (lines[2], "alloc\t5\t5\t"));
}

static EmberProfile *
load_functions (int count)
{
  g_autoptr (GString) folded = g_string_new (NULL);

  for (int i = 1; i <= count; i++)
    g_string_append_printf (folded, "f%d %d\n", i, i);

  return ember_test_load_data (folded->str, (gssize) folded->len);
}

static void
test_many_rows (Fixture *self, gconstpointer unused)
{
  g_autoptr (EmberProfile) profile = load_functions (500000);

  ember_ui_open_profile (self->view, profile, NULL);
  assert_names (self, 2, "f500000 f499999 ");
  click_title (self, "Function");
  assert_names (self, 3, "f1 f10 f100 ");
  click_line (self, 0);
  ember_ui_press_keys ("End");
  g_assert_cmpstr (ember_view_get_selected_name (self->view), ==, "f99999");
}

static void
test_selection_is_pinned (Fixture *self, gconstpointer unused)
{
  g_autoptr (EmberProfile) profile = load_functions (1000);
  GtkWidget *table = GTK_WIDGET (self->table_view);

  ember_ui_open_profile (self->view, profile, NULL);
  ember_view_select (self->view, "f7", NULL);
  assert_names (self, 2, "f1000 f999 ");
  g_assert_cmpstr (ember_table_line_get_text (EMBER_TABLE_LINE (
                       gtk_widget_pick (table, 150, gtk_widget_get_height (table) - 5, GTK_PICK_DEFAULT))),
                   ==, "f7, Self 7, Total 7");

  /* A click on it goes there. */
  ember_ui_click (table, 150, gtk_widget_get_height (table) - 5, GDK_BUTTON_PRIMARY);
  ember_ui_wait_painted (table);
  g_assert_cmpfloat (gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (table))), >,
                     0);
}

/* The lines are a pool, so the one with the focus may be spare after the table has scrolled. */
static void
test_focus_follows_the_cursor (Fixture *self, gconstpointer unused)
{
  g_autoptr (EmberProfile) profile = load_functions (1000);

  ember_ui_open_profile (self->view, profile, NULL);
  assert_names (self, 1, "f1000 ");
  click_line (self, 0);
  for (guint page = 0; page < 6; page++)
    {
      g_autofree char *start = NULL;

      ember_ui_press_keys ("Page_Down");
      ember_ui_wait_painted (GTK_WIDGET (self->table_view));
      start = g_strconcat (ember_view_get_selected_name (self->view), ",", NULL);
      ember_ui_wait_until (
          EMBER_IS_TABLE_LINE (gtk_window_get_focus (self->window))
          && g_str_has_prefix (
              ember_table_line_get_text (EMBER_TABLE_LINE (gtk_window_get_focus (self->window))), start));
    }

  /* Not within the next layout. */
  ember_table_view_scroll_to (self->table_view, 0);
  g_assert_cmpfloat (
      gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->table_view))), ==, 0);
}

static void
test_columns_fit (Fixture *self, gconstpointer unused)
{
  EmberColumnWish wishes[EMBER_N_COLUMNS] = { [EMBER_COLUMN_TOTAL] = EMBER_WISH_USUAL,
                                              [EMBER_COLUMN_CALLS] = EMBER_WISH_USUAL,
                                              [EMBER_COLUMN_MEAN] = EMBER_WISH_CHOSEN };
  gboolean seen[6] = { FALSE };

  for (int width_px = 300; width_px < 1200; width_px += 10)
    {
      EmberTableLayout layout;
      const EmberColumnPlace *last;

      ember_table_layout_init (&layout, GTK_WIDGET (self->table_view),
                               ember_table_view_get_listing (self->table_view), wishes, width_px);
      last = &layout.places[layout.n_places - 1];
      seen[layout.n_places] = TRUE;
      g_assert_cmpint (last->x + last->width_px, ==, width_px);
      g_assert_cmpint (layout.places[0].width_px, >, width_px / 3);
      g_assert_cmpint (layout.places[1].column, ==, EMBER_COLUMN_SELF);
      g_assert_cmpint (last->column, ==, layout.n_places > 2 ? EMBER_COLUMN_MEAN : EMBER_COLUMN_SELF);
    }

  g_assert_true (seen[2] && seen[3] && seen[4] && seen[5]);
}

int
main (int argc, char **argv)
{
  ember_ui_test_init (&argc, &argv);

  g_test_add ("/table/sorting", Fixture, NULL, set_up, test_sorting, tear_down);
  g_test_add ("/table/follows-the-view", Fixture, NULL, set_up, test_follows_the_view, tear_down);
  g_test_add ("/table/tree", Fixture, NULL, set_up, test_tree, tear_down);
  g_test_add ("/table/bottom-up-self", Fixture, NULL, set_up, test_bottom_up_self, tear_down);
  g_test_add ("/table/copy", Fixture, NULL, set_up, test_copy, tear_down);
  g_test_add ("/table/selection-is-pinned", Fixture, NULL, set_up, test_selection_is_pinned, tear_down);
  g_test_add ("/table/focus-follows-the-cursor", Fixture, NULL, set_up, test_focus_follows_the_cursor,
              tear_down);
  g_test_add ("/table/columns-fit", Fixture, NULL, set_up, test_columns_fit, tear_down);
  g_test_add ("/table/many-rows", Fixture, NULL, set_up, test_many_rows, tear_down);

  return g_test_run ();
}
