/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The real window, used with a real pointer and keyboard. */

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "ember-flame-chart.h"
#include "ember-flame-graph-private.h"
#include "ember-table-pane.h"
#include "ember-timeline-pane.h"
#include "ember-units.h"
#include "ember-window-test.h"
#include "ember-worker.h"

typedef struct
{
  char *path;
  EmberWindow *window;
  EmberView *view;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->path = ember_window_test_write_trace ("shop <1> & co.json", 100, 200);
  fixture->window = ember_window_test_new (fixture->path);
  fixture->view = ember_window_get_view (fixture->window);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  ember_ui_close_pane (GTK_WINDOW (fixture->window), g_object_ref (fixture->view));
  g_free (fixture->path);
}

static void
test_opens_on_the_answer (Fixture *fixture, gconstpointer data)
{
  GtkWidget *graph = ember_ui_find (fixture->window, EMBER_TYPE_FLAME_GRAPH);
  int min_width_px;
  int min_height_px;

  g_assert_nonnull (strstr (gtk_window_get_title (GTK_WINDOW (fixture->window)), "shop <1> & co.json"));
  g_assert_true (gtk_widget_get_mapped (graph));
  g_assert_true (gtk_widget_has_focus (graph));
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "vector<int>&"));

  gtk_widget_measure (GTK_WIDGET (fixture->window), GTK_ORIENTATION_HORIZONTAL, -1, &min_width_px, NULL, NULL,
                      NULL);
  gtk_widget_measure (GTK_WIDGET (fixture->window), GTK_ORIENTATION_VERTICAL, 1024, &min_height_px, NULL,
                      NULL, NULL);
  g_assert_cmpint (min_width_px, <=, 1024);
  g_assert_cmpint (min_height_px, <=, 600);
}

static void
test_drag (Fixture *fixture, gconstpointer data)
{
  GtkWidget *timeline = ember_ui_find (fixture->window, EMBER_TYPE_TIMELINE_PANE);
  GtkWidget *table = ember_ui_find (fixture->window, EMBER_TYPE_TABLE_PANE);
  EmberFlameGraph *graph = ember_ui_find (fixture->window, EMBER_TYPE_FLAME_GRAPH);
  double y = gtk_widget_get_height (timeline) - 10;
  gint64 last_length_ns = 0;

  ember_ui_move_pointer (timeline, 300, y);
  ember_ui_xdotool ("mousedown 1");
  for (int x = 400; x <= 900; x += 100)
    {
      g_autofree char *length = NULL;
      EmberRange range;

      ember_ui_move_pointer (timeline, x, y);
      range = ember_window_test_settle (fixture->window)->request->query->range;
      g_assert_true (ember_view_is_dragging (fixture->view));
      g_assert_cmpint (range.end_ns - range.start_ns, >, last_length_ns);
      last_length_ns = range.end_ns - range.start_ns;

      /* Both threads are busy throughout, and `copy` is all that one of them does. */
      g_assert_cmpint (ember_callgraph_get_total (graph->flame.graph, EMBER_ROOT_NODE), ==,
                       2 * last_length_ns);
      length = ember_format_duration (last_length_ns);
      ember_ui_wait_until (ember_ui_find_text (table, length));
    }
  ember_ui_xdotool ("mouseup 1");
  g_assert_false (ember_view_is_dragging (fixture->view));

  ember_ui_press_keys ("alt+Left");
  g_assert_true (ember_range_is_all (ember_window_test_settle (fixture->window)->request->query->range));
}

static void
test_chart_drag (Fixture *fixture, gconstpointer data)
{
  GtkWidget *chart = ember_ui_find (fixture->window, EMBER_TYPE_FLAME_CHART);

  ember_window_test_activate (fixture->window, "view::chart");
  ember_window_test_settle (fixture->window);
  ember_ui_move_pointer (chart, 100, 5);
  ember_ui_xdotool ("mousedown 1");
  for (int x = 300; x <= 900; x += 300)
    ember_ui_move_pointer (chart, x, 5);
  ember_ui_xdotool ("mouseup 1");

  /* As on the timeline, it can take in the last instant, and is one step. */
  g_assert_cmpint (ember_view_get_query (fixture->view)->range.start_ns, >, 0);
  g_assert_cmpint (ember_view_get_query (fixture->view)->range.end_ns, ==, EMBER_RANGE_OPEN_END);
  g_assert_false (ember_view_is_dragging (fixture->view));
  ember_view_go_back (fixture->view);
  g_assert_true (ember_range_is_all (ember_view_get_query (fixture->view)->range));

  /* It ends when the chart goes. */
  ember_ui_move_pointer (chart, 100, 5);
  ember_ui_xdotool ("mousedown 1");
  ember_ui_move_pointer (chart, 300, 5);
  ember_window_test_activate (fixture->window, "view::flame");
  g_assert_false (ember_view_is_dragging (fixture->view));
  ember_ui_release_orphaned_button ();
}

static void
test_replaced_in_mid_drag (Fixture *fixture, gconstpointer data)
{
  GtkWidget *timeline = ember_ui_find (fixture->window, EMBER_TYPE_TIMELINE_PANE);
  g_autofree char *other = ember_test_write ("other.folded", "a;b 3\n", -1);
  double y = gtk_widget_get_height (timeline) - 10;

  ember_ui_move_pointer (timeline, 300, y);
  ember_ui_xdotool ("mousedown 1");
  ember_ui_move_pointer (timeline, 500, y);

  ember_window_open (fixture->window, (const char *[]){ other, NULL });
  ember_window_test_settle (fixture->window);
  ember_ui_xdotool ("mousemove_relative 50 0");
  ember_ui_release_orphaned_button ();

  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (fixture->window))->total, ==, 3);
  g_assert_true (ember_range_is_all (ember_view_get_query (fixture->view)->range));
}

static void
ignore_new_leaks (gboolean ignores)
{
#ifdef __SANITIZE_ADDRESS__
  (ignores ? __lsan_disable : __lsan_enable) ();
#endif
}

static void
test_closed_in_mid_drag (void)
{
  g_autofree char *path = ember_window_test_write_trace ("drag.json", 100, 200);
  EmberWindow *window = ember_window_test_new (path);
  GtkWidget *timeline = ember_ui_find (window, EMBER_TYPE_TIMELINE_PANE);

  ember_ui_move_pointer (timeline, 300, gtk_widget_get_height (timeline) - 10);
  ember_ui_xdotool ("mousedown 1");
  ember_ui_move_pointer (timeline, 500, gtk_widget_get_height (timeline) - 10);
  g_assert_true (ember_view_is_dragging (ember_window_get_view (window)));

  /* GTK 4.8 takes its tooltip off the disposed window, and thereby gives that an action muxer which it never
   * frees. What was allocated before is still checked. */
  ignore_new_leaks (TRUE);
  ember_ui_close (GTK_WINDOW (window));
  ignore_new_leaks (FALSE);
  ember_ui_xdotool ("mouseup 1");
}

static void
test_dividers (Fixture *fixture, gconstpointer data)
{
  GtkWidget *table = ember_ui_find (fixture->window, EMBER_TYPE_TABLE_PANE);
  GtkWidget *button =
      gtk_widget_get_ancestor (ember_ui_find_text (table, "Call Tree"), GTK_TYPE_TOGGLE_BUTTON);
  int height_px = gtk_widget_get_height (table);

  /* Right beside a divider. */
  ember_ui_click (button, 10, 3, 1);
  g_assert_true (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button)));

  ember_ui_move_pointer (table, 300, -3);
  ember_ui_xdotool ("mousedown 1");
  ember_ui_move_pointer (table, 300, -63);
  ember_ui_xdotool ("mouseup 1");
  ember_ui_wait_until (gtk_widget_get_height (table) > height_px + 50);
}

static void
test_search (Fixture *fixture, gconstpointer data)
{
  ember_ui_press_keys ("ctrl+f P a r Return");
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "matched (20.0"));
  g_assert_cmpstr (ember_view_get_selected_name (fixture->view), ==, "parse");

  ember_window_test_activate (fixture->window, "filter-matches::drop");
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (fixture->window))->total, ==, 180000000);
  ember_ui_wait_until (ember_view_get_request (fixture->view)->search == NULL);
}

static void
test_invalid_search_ends (Fixture *fixture, gconstpointer data)
{
  gtk_toggle_button_set_active (ember_ui_find_id (fixture->window, "regex_button"), TRUE);
  ember_ui_press_keys ("ctrl+f parenleft");
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "Invalid expression"));

  /* That empties the entry. */
  ember_window_test_activate (fixture->window, "reload");
  ember_window_test_settle (fixture->window);
  g_assert_null (ember_ui_find_text (fixture->window, "Invalid expression"));
}

static void
test_filter_chip (Fixture *fixture, gconstpointer data)
{
  g_autofree char *text = NULL;
  GtkWidget *label;

  ember_view_select (fixture->view, "vector<int>&", NULL);
  ember_window_test_activate (fixture->window, "focus");
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (fixture->window))->total, ==, 15000000);

  text =
      ember_filter_describe (&g_array_index (ember_view_get_query (fixture->view)->filters, EmberFilter, 0));
  label = ember_ui_find_text (fixture->window, text);
  ember_ui_click (gtk_widget_get_next_sibling (label), 8, 8, 1);
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (fixture->window))->total, ==, 200000000);
  g_assert_null (ember_ui_find_text (fixture->window, text));
}

static void
test_context_menu (Fixture *fixture, gconstpointer data)
{
  GtkWidget *graph = ember_ui_find (fixture->window, EMBER_TYPE_FLAME_GRAPH);

  ember_view_select (fixture->view, "parse", NULL);
  ember_window_test_settle (fixture->window);
  ember_ui_press_keys ("Menu");
  ember_ui_wait_until (ember_ui_find_text (graph, "Hide Function"));
  gtk_widget_activate (gtk_widget_get_parent (ember_ui_find_text (graph, "Hide Function")));
  ember_ui_wait_until (ember_view_get_query (fixture->view)->filters->len == 1);

  g_assert_cmpuint (
      ember_table_find (ember_result_get_table (ember_window_test_settle (fixture->window)), "parse"), ==,
      EMBER_NONE);
}

static void
test_says_what_is_lacking (Fixture *fixture, gconstpointer data)
{
  g_autofree char *folded = ember_test_write ("plain.folded", "a;b 3\n", -1);

  ember_window_open (fixture->window, (const char *[]){ folded, NULL });
  ember_window_test_settle (fixture->window);
  ember_ui_press_keys ("ctrl+2");
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "No Waiting in This File"));
  ember_ui_press_keys ("ctrl+3");
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "No Timeline in This File"));
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (fixture->window), "copy-image"));
}

static void
test_no_room_for_the_chart (Fixture *fixture, gconstpointer data)
{
  g_autoptr (EmberDocument) fresh =
      ember_document_new ((const char *[]){ "-", NULL }, ember_view_get_profile (fixture->view));
  g_autoptr (EmberResult) result =
      ember_result_new (ember_view_get_request (fixture->view), fresh, NULL, NULL, NULL, NULL);

  ember_workers_set_memory_budget (1);
  ember_view_open (fixture->view, result);
  ember_workers_set_memory_budget (0);

  ember_window_test_activate (fixture->window, "view::chart");
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "No Room for the Flame Chart"));
}

static void
test_copy_as_command (Fixture *fixture, gconstpointer data)
{
  g_autofree char *command = NULL;
  g_autofree char *line = NULL;
  g_autofree char *out = NULL;

  ember_view_set_range (fixture->view, (EmberRange){ 0, 10000000 });
  ember_window_test_activate (fixture->window, "pin-range");
  ember_view_set_range (fixture->view, (EmberRange){ 90000000, 100000000 });
  ember_window_test_settle (fixture->window);
  ember_ui_press_keys ("ctrl+shift+c");
  command = ember_ui_dup_clipboard ();
  g_assert_true (g_str_has_prefix (command, "emberline-cli diff "));

  line =
      g_strconcat ("'" EMBER_TEST_CLI "' diff --format csv", command + strlen ("emberline-cli diff"), NULL);
  g_assert_true (g_spawn_command_line_sync (line, &out, NULL, NULL, NULL));
  g_assert_true (g_regex_match_simple ("^vector<int>&,.*\\b0,3000000,3000000\\b", out, G_REGEX_MULTILINE, 0));
}

static void
test_copy_as_image (Fixture *fixture, gconstpointer data)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (fixture->window));

  ember_window_test_activate (fixture->window, "copy-image");
  ember_ui_wait_until (ember_ui_find_text (fixture->window, "Image copied"));
  g_assert_true (gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_TEXTURE));
}

static void
test_dialogs (Fixture *fixture, gconstpointer data)
{
  const char *const actions[][2] = { { "summary", "Threads" },
                                     { "shortcuts", "Next match" },
                                     { "export", "Width" },
                                     { "help", "Choosing a range" } };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      GtkWindow *dialog;

      ember_window_test_activate (fixture->window, actions[i][0]);
      dialog = ember_window_test_find_dialog (fixture->window);
      ember_ui_focus_window (dialog);
      g_assert_nonnull (ember_ui_find_text (dialog, actions[i][1]));
      ember_ui_press_keys ("Escape");
      ember_ui_wait_until (ember_window_test_find_dialog (fixture->window) == NULL);
    }
}

static gboolean
looks_stale (GtkWidget *window)
{
  for (GtkWidget *widget = window; widget != NULL; widget = ember_ui_get_next (window, widget))
    if (gtk_widget_has_css_class (widget, "stale"))
      return TRUE;

  return FALSE;
}

/* The pattern would take minutes, so closing has to cancel it. */
static void
test_slow_query (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *filler = g_strnfill (100, 'a');
  g_autofree char *path = NULL;
  EmberWindow *window;

  for (guint i = 0; i < 20000; i++)
    g_string_append_printf (text, "main;%s%u 1\n", filler, i);
  path = ember_test_write ("slow.folded", text->str, text->len);
  window = ember_window_test_new (path);
  g_assert_false (looks_stale (GTK_WIDGET (window)));

  ember_view_set_option (ember_window_get_view (window), "idle", "(.*)(.*)\\2\\1[#!]");
  ember_ui_wait_until (looks_stale (GTK_WIDGET (window)));
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add ("/window/opens-on-the-answer", Fixture, NULL, set_up, test_opens_on_the_answer, tear_down);
  g_test_add ("/window/drag", Fixture, NULL, set_up, test_drag, tear_down);
  g_test_add ("/window/chart-drag", Fixture, NULL, set_up, test_chart_drag, tear_down);
  g_test_add ("/window/replaced-in-mid-drag", Fixture, NULL, set_up, test_replaced_in_mid_drag, tear_down);
  g_test_add_func ("/window/closed-in-mid-drag", test_closed_in_mid_drag);
  g_test_add ("/window/dividers", Fixture, NULL, set_up, test_dividers, tear_down);
  g_test_add ("/window/search", Fixture, NULL, set_up, test_search, tear_down);
  g_test_add ("/window/invalid-search-ends", Fixture, NULL, set_up, test_invalid_search_ends, tear_down);
  g_test_add ("/window/filter-chip", Fixture, NULL, set_up, test_filter_chip, tear_down);
  g_test_add ("/window/context-menu", Fixture, NULL, set_up, test_context_menu, tear_down);
  g_test_add ("/window/says-what-is-lacking", Fixture, NULL, set_up, test_says_what_is_lacking, tear_down);
  g_test_add ("/window/no-room-for-the-chart", Fixture, NULL, set_up, test_no_room_for_the_chart, tear_down);
  g_test_add ("/window/copy-as-command", Fixture, NULL, set_up, test_copy_as_command, tear_down);
  g_test_add ("/window/copy-as-image", Fixture, NULL, set_up, test_copy_as_image, tear_down);
  g_test_add ("/window/dialogs", Fixture, NULL, set_up, test_dialogs, tear_down);

  g_test_add_func ("/window/slow-query", test_slow_query);
  return g_test_run ();
}
