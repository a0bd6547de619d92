/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Coming back to a view: by opening the file again, through a saved view, and through a copied command. */

#include <glib/gstdio.h>

#include "ember-command-line.h"
#include "ember-settings.h"
#include "ember-window-test.h"

static const EmberRequest *
open_with (EmberWindow *window, const char *command)
{
  g_autoptr (EmberCommandLine) line = NULL;
  g_auto (GStrv) words = NULL;

  g_assert_true (g_shell_parse_argv (command, NULL, &words, NULL));
  line = ember_command_line_parse ((const char *const *) words, NULL, FALSE, NULL);
  ember_window_open_request (window, line->request);
  ember_window_test_settle (window);
  return ember_view_get_request (ember_window_get_view (window));
}

static const EmberRequest *
open_file (EmberWindow *window, const char *path, const char *options)
{
  g_autofree char *command = g_strdup_printf ("emberline %s '%s'", options, path);

  return open_with (window, command);
}

/* A window on @path in which much was changed, and a copy of its request. */
static EmberWindow *
work_on (const char *path, EmberRequest **request)
{
  g_autofree char *base = ember_window_test_write_trace ("base.json", 20, 300);
  g_autofree char *options = g_strdup_printf ("--base='%s'", base);
  EmberWindow *window = ember_window_test_new (NULL);
  EmberView *view = ember_window_get_view (window);

  open_file (window, path, options);
  ember_view_set_range (view, (EmberRange){ 2000000, 9000000 });
  ember_view_set_option (view, "thread", "main");
  ember_view_set_option (view, "hide", "vector");
  ember_view_set_option (view, "sort", "total_after");
  ember_view_set_zoom (view, (const char *[]){ "request", NULL });
  ember_view_select (view, "parse", (const char *[]){ "request", "parse", NULL });
  ember_window_test_activate (window, "tree");
  ember_window_test_activate (window, "view::chart");
  ember_view_set_visible (view, (EmberRange){ 3000000, 4000000 });
  ember_window_test_settle (window);

  *request = ember_view_edit (view);
  return window;
}

static void
test_last_view (void)
{
  g_autofree char *path = ember_window_test_write_trace ("last.json", 20, 100);
  g_autoptr (EmberRequest) left = NULL;
  EmberWindow *window = work_on (path, &left);
  const EmberRequest *request;

  ember_window_test_activate (window, "close-file");
  g_assert_cmpint (ember_request_compare (open_file (window, path, ""), left), ==, 0);
  ember_ui_wait_until (ember_ui_find_text (window, "Shown as you left it"));

  /* Another recording under the same name keeps only what does not depend on its times. */
  ember_window_test_activate (window, "close-file");
  g_free (ember_window_test_write_trace ("last.json", 30, 100));
  request = open_file (window, path, "");
  g_assert_true (ember_range_is_all (request->query->range) && request->query->threads == NULL);
  g_assert_cmpuint (request->query->filters->len, ==, 1);

  g_assert_cmpuint (open_file (window, path, "--bottom-up")->query->filters->len, ==, 0);
  ember_window_test_activate (window, "reset-view");
  ember_window_test_settle (window);
  g_assert_false (open_file (window, path, "")->query->bottom_up);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_saved_view (void)
{
  g_autofree char *path = ember_window_test_write_trace ("saved.json", 20, 100);
  g_autofree char *view = ember_test_dup_scratch ("why.emberline");
  g_autoptr (EmberRequest) left = NULL;
  EmberWindow *window = work_on (path, &left);

  ember_view_set_option (ember_window_get_view (window), "note", "<b>Look</b> here");
  ember_window_save_view (window, view);
  open_file (window, path, "--view=flame");
  g_assert_cmpint (ember_request_compare (open_file (window, view, ""), left), ==, EMBER_REQUEST_NOTE);
  ember_ui_wait_until (ember_ui_find_text (window, "<b>Look</b> here"));

  g_free (ember_window_test_write_trace ("saved.json", 21, 100));
  open_file (window, view, "");
  ember_ui_wait_until (ember_ui_find_text (window, "has changed"));

  g_assert_no_errno (g_unlink (path));
  open_file (window, view, "");
  ember_ui_wait_until (ember_ui_find_text (window, "which is missing"));
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_copied_command (void)
{
  g_autofree char *path = ember_window_test_write_trace ("copied.json", 20, 100);
  g_autoptr (EmberRequest) left = NULL;
  EmberWindow *window = work_on (path, &left);
  g_autofree char *command = NULL;

  ember_window_test_activate (window, "copy-window-command");
  command = ember_ui_dup_clipboard ();

  g_settings_set_string (ember_settings_get (), "coloring", "module");
  g_settings_set_boolean (ember_settings_get (), "icicle", TRUE);
  g_assert_cmpint (open_file (window, path, "--view=flame")->view.coloring, ==, EMBER_COLORING_MODULE);
  g_assert_cmpint (open_file (window, path, "--color-by=name")->view.coloring, ==, EMBER_COLORING_NAME);
  g_assert_cmpint (ember_request_compare (open_with (window, command), left), ==, 0);
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);
  g_test_add_func ("/views/last-view", test_last_view);
  g_test_add_func ("/views/saved-view", test_saved_view);
  g_test_add_func ("/views/copied-command", test_copied_command);
  return g_test_run ();
}
