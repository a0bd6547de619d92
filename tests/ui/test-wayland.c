/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The other tests need X for their pointer. This one opens the window, its views and a dialog under Wayland.
 */

#include "ember-window-test.h"

static void
test_window (void)
{
  static const char *const actions[] = { "view::hotcold", "view::chart", "view::flame" };
  EmberWindow *window = ember_window_new (GTK_APPLICATION (g_application_get_default ()));
  EmberView *view = ember_window_get_view (window);

  g_assert_cmpstr (G_OBJECT_TYPE_NAME (gdk_display_get_default ()), ==, "GdkWaylandDisplay");
  gtk_window_present (GTK_WINDOW (window));
  ember_window_open (window, (const char *[]){ ember_test_get_source ("../data/sample/chain.txt"), NULL });
  ember_ui_wait_until (ember_ui_find_text (window, "Longest waits") != NULL);

  ember_view_set_range (view, (EmberRange){ 0, 10000000 });
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      ember_window_test_activate (window, actions[i]);
      g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 30000000);
    }

  ember_window_test_activate (window, "summary");
  ember_ui_wait_until (ember_window_test_find_dialog (window) != NULL);
  ember_ui_wait_painted (GTK_WIDGET (ember_window_test_find_dialog (window)));
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);
  g_test_add_func ("/wayland/window", test_window);

  return g_test_run ();
}
