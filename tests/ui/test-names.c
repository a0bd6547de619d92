/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names from a file stay text, and mean nothing but themselves. */

#include "ember-overview-page.h"
#include "ember-window-test.h"

#define RIGHT_TO_LEFT_OVERRIDE 0x202e
#define LONG_NAME_BYTES 500000
#define MAX_SHOWN_BYTES 5000

#define ODD_JSON "<b>&_x\\u001b[2J\\u202e\\r\\nodd"

static void
assert_harmless (const char *text)
{
  if (text == NULL)
    return;

  g_assert_cmpuint (strlen (text), <, MAX_SHOWN_BYTES);
  g_assert_null (strpbrk (text, "\x1b\r"));
  g_assert_null (g_utf8_strchr (text, -1, RIGHT_TO_LEFT_OVERRIDE));
}

static void
assert_all_harmless (gpointer root)
{
  for (GtkWidget *widget = root; widget != NULL; widget = ember_ui_get_next (root, widget))
    {
      assert_harmless (ember_ui_get_text (widget));
      assert_harmless (gtk_widget_get_tooltip_text (widget));
    }
}

/* The odd name is that of the file, the thread and the outer function, which calls one of a long name. */
static char *
write_odd_trace (void)
{
  g_autofree char *long_name = g_strnfill (LONG_NAME_BYTES, 'w');
  g_autofree char *text = g_strconcat (
      "[{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"thread_name\",\"args\":{\"name\":\"" ODD_JSON "\"}},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"" ODD_JSON "\",\"ts\":0,\"dur\":10},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"",
      long_name, "\",\"ts\":1,\"dur\":8}]", NULL);

  return ember_test_write ("<b>&_x\x1b[2J\r\n.json", text, -1);
}

static void
test_shown (void)
{
  g_autofree char *path = write_odd_trace ();
  g_autoptr (GString) odd = g_string_new ("<b>&_x\x1b[2J\r\nodd");
  g_autofree char *command = NULL;
  EmberWindow *window = ember_window_test_new (path);
  EmberView *view = ember_window_get_view (window);

  g_string_insert_unichar (odd, strcspn (odd->str, "\r"), RIGHT_TO_LEFT_OVERRIDE);
  assert_harmless (gtk_window_get_title (GTK_WINDOW (window)));
  assert_all_harmless (window);
  g_assert_nonnull (ember_ui_find_text (window, "<b>&_x␛[2J"));

  /* From the Overview to the long name, and from there to its caller. */
  ember_ui_click_on (ember_ui_find_text (ember_ui_find (window, EMBER_TYPE_OVERVIEW_PAGE), "www"));
  ember_window_test_settle (window);
  assert_all_harmless (window);
  ember_ui_click_on (ember_ui_find_text (ember_ui_find_id (window, "callers"), "<b>&_x"));
  g_assert_cmpstr (ember_view_get_selected_name (view), ==, odd->str);

  ember_window_test_activate (window, "focus");
  ember_window_test_activate (window, "pin-threads");
  ember_ui_click_on (ember_ui_find_text (window, "Durations"));
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 10000);
  ember_window_test_activate (window, "copy-window-command");
  assert_all_harmless (window);

  command = ember_ui_dup_clipboard ();
  g_assert_null (strpbrk (command, "\x1b\r\n"));

  ember_window_test_activate (window, "summary");
  assert_all_harmless (ember_window_test_find_dialog (window));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_no_pattern (void)
{
  g_autofree char *path = ember_test_write ("ruby.folded", "main;valid? 3\nmain;valid 4\n", -1);
  EmberWindow *window = ember_window_test_new (path);

  ember_view_select (ember_window_get_view (window), "valid?", NULL);
  ember_window_test_activate (window, "focus");
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 3);

  ember_ui_close (GTK_WINDOW (window));
}

/* The name is too long for a regular expression, and the other function's begins with it. */
static void
test_hide_long_name (void)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *text = NULL;
  g_autofree char *path = NULL;
  const EmberTable *table;
  EmberWindow *window;

  while (name->len < LONG_NAME_BYTES)
    g_string_append (name, "std::map<int (*)[2], ");
  g_string_append (name, "int>::find");
  text = g_strdup_printf ("main;%s 3\nmain;%s_if 4\n", name->str, name->str);
  path = ember_test_write ("long.folded", text, -1);
  window = ember_window_test_new (path);

  ember_view_select (ember_window_get_view (window), name->str, NULL);
  ember_window_test_activate (window, "hide");
  table = ember_result_get_table (ember_window_test_settle (window));
  g_assert_cmpuint (ember_table_find (table, name->str), ==, EMBER_NONE);
  g_assert_cmpint (ember_test_get_row (table, "main")->self.by_state[EMBER_STATE_RUNNING], ==, 3);
  assert_all_harmless (window);

  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/names/shown", test_shown);
  g_test_add_func ("/names/no-pattern", test_no_pattern);
  g_test_add_func ("/names/hide-long-name", test_hide_long_name);

  return g_test_run ();
}
