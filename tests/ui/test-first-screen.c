/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window says unasked, and how the user corrects it: idle time, own code and the Overview. */

#include "ember-overview-page.h"

#include "ember-chips.h"
#include "ember-graph-header.h"
#include "ember-legend-view.h"
#include "ember-settings.h"
#include "ember-table-view.h"
#include "ember-window-test.h"
#include <fcntl.h>
#include <sys/stat.h>

#define MOSTLY_IDLE "main;get (queue.py:171);wait (threading.py:320) 900\nmain;parse 70\nmain;nap 30\n"
#define SORTING "main 1\nmain;qsort;memcpy 2\nmain;qsort;memcpy;compare 4\n"

static EmberWindow *
open_text (const char *name, const char *text)
{
  g_autofree char *path = ember_test_write (name, text, -1);

  return ember_window_test_new (path);
}

static void
assert_shows (EmberWindow *window, const char *expected)
{
  g_autofree char *folded = ember_test_fold (ember_window_test_settle (window)->graph);

  g_assert_cmpstr (folded, ==, expected);
}

static void
assert_setting (const char *key, const char *expected)
{
  g_auto (GStrv) patterns = g_settings_get_strv (ember_settings_get (), key);
  g_autofree char *joined = g_strjoinv (" ", patterns);

  g_assert_cmpstr (joined, ==, expected);
}

static void
act_on (EmberWindow *window, const char *function, const char *action)
{
  ember_view_select (ember_window_get_view (window), function, NULL);
  ember_window_test_settle (window);
  ember_window_test_activate (window, action);
}

static void
test_idle_is_hidden (void)
{
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);

  assert_shows (window, "main;nap 30\nmain;parse 70\n");
  ember_ui_click_on (gtk_widget_get_next_sibling (ember_ui_find_text (window, "Idle hidden: 900")));
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 1000);
  g_assert_null (ember_ui_find_text (window, "Idle hidden"));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_mark_idle (void)
{
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);

  ember_window_test_activate (window, "turn-off::hide-idle");
  act_on (window, "nap", "mark-idle");
  assert_shows (window, "main;parse 70\n");
  assert_setting ("idle-patterns", "^nap$");
  ember_ui_close (GTK_WINDOW (window));

  window = open_text ("another.folded", "run;nap 5\nrun;draw 3\n");
  assert_shows (window, "run;draw 3\n");
  ember_window_test_activate (window, "forget-idle");
  assert_shows (window, "run;draw 3\nrun;nap 5\n");
  assert_setting ("idle-patterns", "");
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_mark_origin (void)
{
  EmberWindow *window = open_text ("sorting.folded", SORTING);

  ember_window_test_activate (window, "own-code");
  assert_shows (window, "main 1\nmain;qsort 2\nmain;qsort;compare 4\n");

  act_on (window, "compare", "mark-library");
  assert_shows (window, "main 1\nmain;qsort 6\n");
  assert_setting ("library-patterns", "^compare$");

  act_on (window, "qsort", "mark-own");
  assert_shows (window, "main 1\nmain;qsort;memcpy 6\n");
  assert_setting ("own-patterns", "^qsort$");

  ember_window_test_activate (window, "forget-origins");
  assert_shows (window, "main 1\nmain;qsort 2\nmain;qsort;compare 4\n");
  assert_setting ("own-patterns", "");
  assert_setting ("library-patterns", "");
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_own_code_drops_the_focused_path (void)
{
  EmberWindow *window = open_text ("sorting.folded", SORTING);
  EmberView *view = ember_window_get_view (window);

  ember_view_add_filter (view, EMBER_FILTER_FOCUS, "qsort");
  ember_view_add_filter (view, EMBER_FILTER_FOCUS_PATH, "qsort;memcpy;compare");
  assert_shows (window, "compare 4\n");
  ember_window_test_activate (window, "own-code");
  assert_shows (window, "qsort 2\nqsort;compare 4\n");
  ember_window_test_activate (window, "back");
  assert_shows (window, "compare 4\n");

  ember_window_test_activate (window, "forward");
  ember_view_add_filter (view, EMBER_FILTER_FOCUS_PATH, "qsort;compare");
  assert_shows (window, "compare 4\n");
  ember_window_test_activate (window, "turn-off::own-code");
  assert_shows (window, "qsort;memcpy 2\nqsort;memcpy;compare 4\n");
  ember_ui_close (GTK_WINDOW (window));
}

static void
follow_finding (EmberWindow *window, const char *text)
{
  GtkWidget *page = ember_ui_find (window, EMBER_TYPE_OVERVIEW_PAGE);

  ember_ui_wait_until (ember_ui_find_text (page, text));
  ember_window_test_settle (window);
  ember_ui_click_on (ember_ui_find_text (page, text));
  ember_window_test_settle (window);
}

static void
test_overview_selects (void)
{
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);
  EmberView *view = ember_window_get_view (window);

  follow_finding (window, "70.0%");
  g_assert_cmpstr (ember_view_get_selected_name (view), ==, "parse");
  g_assert_null (ember_ui_find_text (window, "Most time"));

  ember_ui_press_keys ("Escape");
  g_assert_null (ember_view_get_selected_name (view));
  ember_ui_wait_until (ember_ui_find_text (window, "Most time"));
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_overview_compares_slow_calls (void)
{
  g_autoptr (GString) script = g_string_new ("@main");
  g_autoptr (EmberProfile) profile = NULL;
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);
  EmberView *view = ember_window_get_view (window);

  for (guint i = 0; i < 100; i++)
    g_string_append_printf (script, " %u+handle %u-", i * 1000, i * 1000 + (i % 10 == 9 ? 900 : 10));
  profile = ember_test_profile_from_script (script->str);
  ember_ui_open_profile (view, profile, NULL);

  follow_finding (window, "handle typically takes");
  g_assert_cmpstr (ember_view_get_request (view)->function, ==, "handle");
  g_assert_nonnull (ember_view_get_result (view)->comparison);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_menus_open (void)
{
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);
  GtkWidget *root = GTK_WIDGET (window);
  guint n_opened = 0;

  ember_ui_press_keys ("ctrl+f");
  ember_ui_wait_painted (root);
  for (GtkWidget *widget = root; widget != NULL; widget = ember_ui_get_next (root, widget))
    if (GTK_IS_MENU_BUTTON (widget) && gtk_widget_get_mapped (widget))
      {
        g_assert_true (gtk_widget_is_sensitive (gtk_widget_get_first_child (widget)));
        gtk_menu_button_popup (GTK_MENU_BUTTON (widget));
        g_assert_true (
            gtk_widget_get_visible (GTK_WIDGET (gtk_menu_button_get_popover (GTK_MENU_BUTTON (widget)))));
        gtk_menu_button_popdown (GTK_MENU_BUTTON (widget));
        n_opened++;
      }

  g_assert_cmpuint (n_opened, >=, 10);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_short_window (void)
{
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);
  GtkWidget *table = ember_ui_find (window, EMBER_TYPE_TABLE_VIEW);
  GtkAdjustment *lines = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (table));

  gtk_window_set_default_size (GTK_WINDOW (window), 1024, 600);
  ember_ui_wait_until (gtk_widget_get_height (GTK_WIDGET (window)) <= 600
                       && gtk_widget_has_css_class (GTK_WIDGET (window), "short"));
  ember_ui_wait_painted (table);
  g_assert_cmpfloat (gtk_adjustment_get_page_size (lines), >=, 5 * gtk_adjustment_get_step_increment (lines));
  ember_ui_close (GTK_WINDOW (window));
}

static gboolean
has_own_row (GtkWidget *child)
{
  GtkAllocation area;

  gtk_widget_get_allocation (child, &area);
  return area.y >= gtk_widget_get_height (gtk_widget_get_first_child (gtk_widget_get_parent (child)));
}

static void
test_header_rows (void)
{
  EmberWindow *window = open_text ("idle.folded", MOSTLY_IDLE);
  GtkWidget *header = ember_ui_find (window, EMBER_TYPE_GRAPH_HEADER);
  GtkWidget *chips = ember_ui_find (window, EMBER_TYPE_CHIPS);
  GtkWidget *legend = ember_ui_find (window, EMBER_TYPE_LEGEND_VIEW);
  int row_px, bar_px;

  gtk_widget_measure (header, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &row_px, NULL, NULL);
  gtk_widget_measure (gtk_widget_get_first_child (header), GTK_ORIENTATION_HORIZONTAL, -1, NULL, &bar_px,
                      NULL, NULL);

  gtk_window_set_default_size (GTK_WINDOW (window), bar_px + 40, 700);
  ember_ui_wait_until (has_own_row (chips) && has_own_row (legend));
  gtk_window_set_default_size (GTK_WINDOW (window), row_px + 60, 700);
  ember_ui_wait_until (!has_own_row (chips) && !has_own_row (legend));
  ember_ui_close (GTK_WINDOW (window));
}

static void
set_flag_cb (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static gint64
count_frames_of_a_pause (GtkWidget *widget)
{
  gint64 before = gdk_frame_clock_get_frame_counter (gtk_widget_get_frame_clock (widget));
  gboolean is_over = FALSE;

  g_timeout_add_once (300, set_flag_cb, &is_over);
  ember_ui_wait_until (is_over);
  return gdk_frame_clock_get_frame_counter (gtk_widget_get_frame_clock (widget)) - before;
}

/* A pipe has no size, so the bar pulses. */
static void
test_rests_after_a_slow_load (void)
{
  g_autofree char *path = ember_test_dup_scratch ("slow.folded");
  EmberWindow *window = ember_window_test_new (NULL);
  int pipe_end;

  g_assert_no_errno (mkfifo (path, 0600));
  pipe_end = open (path, O_RDWR | O_CLOEXEC);
  ember_window_open (window, (const char *[]){ path, NULL });
  ember_ui_wait_until (count_frames_of_a_pause (GTK_WIDGET (window)) > 5);

  g_assert_cmpint (write (pipe_end, SORTING, strlen (SORTING)), ==, strlen (SORTING));
  close (pipe_end);
  ember_window_test_settle (window);
  ember_ui_wait_until (count_frames_of_a_pause (GTK_WIDGET (window)) == 0);
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/first-screen/idle-is-hidden", test_idle_is_hidden);
  g_test_add_func ("/first-screen/mark-idle", test_mark_idle);
  g_test_add_func ("/first-screen/mark-origin", test_mark_origin);
  g_test_add_func ("/first-screen/own-code-drops-the-focused-path", test_own_code_drops_the_focused_path);
  g_test_add_func ("/first-screen/overview-selects", test_overview_selects);
  g_test_add_func ("/first-screen/overview-compares-slow-calls", test_overview_compares_slow_calls);

  g_test_add_func ("/first-screen/menus-open", test_menus_open);
  g_test_add_func ("/first-screen/short-window", test_short_window);
  g_test_add_func ("/first-screen/header-rows", test_header_rows);
  g_test_add_func ("/first-screen/rests-after-a-slow-load", test_rests_after_a_slow_load);
  return g_test_run ();
}
