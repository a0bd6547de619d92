/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-pane.h"
#include "ember-table-view.h"
#include "ember-ui-test.h"

#define SCRIPT "0+main 1+parse 3+alloc 6- 7- 8+draw 9+alloc 11- 12+fill 22- 23- 24-"

typedef struct
{
  EmberView *view;
  GtkWindow *window;
  EmberTableView *grid;
  GtkColumnView *column_view;
} Fixture;

static void
set_up (Fixture *self, gconstpointer unused)
{
  self->window = ember_ui_show_pane (EMBER_TYPE_TABLE_PANE, SCRIPT, 1200, 400, &self->view);
  self->grid = ember_ui_find (self->window, EMBER_TYPE_TABLE_VIEW);
  self->column_view = ember_table_view_get_column_view (self->grid);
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
  ember_ui_wait_painted (GTK_WIDGET (self->grid));

  for (guint line = 0; line < MIN (n_lines, ember_table_view_get_listing (self->grid)->n_lines); line++)
    {
      GtkWidget *name = gtk_widget_pick (GTK_WIDGET (self->grid), 150,
                                         ember_table_view_get_line_y (self->grid, line), GTK_PICK_DEFAULT);

      g_string_append_printf (names, "%s ", gtk_inscription_get_text (GTK_INSCRIPTION (name)));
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
  ember_ui_click (GTK_WIDGET (self->grid), 150, ember_table_view_get_line_y (self->grid, line),
                  GDK_BUTTON_PRIMARY);
}

static void
test_sorting (Fixture *self, gconstpointer unused)
{
  /* A title ignores the second click of a double one. */
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", 0, NULL);

  assert_names (self, 9, "fill alloc draw main parse ");
  ember_ui_click_on (ember_ui_find_text (self->window, "Total"));
  assert_names (self, 9, "main draw fill parse alloc ");
  ember_ui_click_on (ember_ui_find_text (self->window, "Total"));
  assert_names (self, 9, "alloc parse fill draw main ");
  ember_ui_click_on (ember_ui_find_text (self->window, "Function"));
  assert_names (self, 9, "alloc draw fill main parse ");
}

static void
test_follows_the_view (Fixture *self, gconstpointer unused)
{

  GtkSelectionModel *selection = gtk_column_view_get_model (self->column_view);

  click_line (self, 1);
  g_assert_cmpstr (ember_view_get_selected_name (self->view), ==, "alloc");

  ember_view_set_range (self->view, (EmberRange){ 2, 7 });
  assert_names (self, 9, "alloc parse main ");
  g_assert_true (gtk_selection_model_is_selected (selection, 0));
  g_assert_false (gtk_selection_model_is_selected (selection, 1));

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
  ember_ui_click_on (ember_ui_find_text (self->window, "Function"));
  assert_names (self, 3, "f1 f10 f100 ");
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (gtk_column_view_get_model (self->column_view))),
                    ==, 500000);
}

static void
test_lines_come_in_steps (Fixture *self, gconstpointer unused)
{
  GtkSelectionModel *lines = gtk_column_view_get_model (self->column_view);
  g_autoptr (EmberProfile) profile = load_functions (1000);
  g_autoptr (EmberResult) result = NULL;

  ember_ui_open_profile (self->view, profile, NULL);
  result = ember_result_ref (ember_view_get_result (self->view));
  ember_view_open (self->view, NULL);
  ember_view_open (self->view, result);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (lines)), <, 200);

  ember_view_select (self->view, "f1", NULL);
  g_assert_true (gtk_selection_model_is_selected (lines, 999));
}

int
main (int argc, char **argv)
{
  ember_ui_test_init (&argc, &argv);

  g_test_add ("/table/sorting", Fixture, NULL, set_up, test_sorting, tear_down);
  g_test_add ("/table/follows-the-view", Fixture, NULL, set_up, test_follows_the_view, tear_down);
  g_test_add ("/table/tree", Fixture, NULL, set_up, test_tree, tear_down);
  g_test_add ("/table/copy", Fixture, NULL, set_up, test_copy, tear_down);
  g_test_add ("/table/lines-come-in-steps", Fixture, NULL, set_up, test_lines_come_in_steps, tear_down);
  g_test_add ("/table/many-rows", Fixture, NULL, set_up, test_many_rows, tear_down);

  return g_test_run ();
}
