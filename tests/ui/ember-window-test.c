/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-window-test.h"

#include <glib/gstdio.h>

#include "ember-application.h"
#include "ember-last-view.h"
#include "ember-settings.h"

void
ember_window_test_init (int *argc, char ***argv)
{
  ember_ui_test_init (argc, argv);
  g_settings_set (ember_settings_get (), "window-size", "(ii)", 1024, 600);
  g_application_set_default (ember_application_new (G_APPLICATION_NON_UNIQUE));
  g_assert_true (g_application_register (g_application_get_default (), NULL, NULL));
}

static void
append_call (GString *text, guint thread, const char *name, guint start_us, guint length_us)
{
  g_string_append_printf (text, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":\"%s\",\"ts\":%u,\"dur\":%u}",
                          thread, name, start_us, length_us);
}

char *
ember_window_test_write_trace (const char *name, guint n_requests, guint parse_us)
{
  g_autoptr (GString) text = g_string_new (
      "[{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"thread_name\",\"args\":{\"name\":\"main\"}},\n"
      "{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_name\",\"args\":{\"name\":\"io\"}}");

  append_call (text, 2, "copy", 0, n_requests * 1000);
  for (guint i = 0; i < n_requests; i++)
    {
      append_call (text, 1, "request", i * 1000, 1000);
      append_call (text, 1, "parse", i * 1000 + 50, parse_us);
      if (i >= n_requests / 2)
        append_call (text, 1, "vector<int>&", i * 1000 + 600, 300);
    }

  g_string_append (text, "]\n");
  return ember_test_write (name, text->str, text->len);
}

void
ember_window_test_forget_views (void)
{
  g_autofree char *folder = ember_last_view_dup_folder ();
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_assert_no_errno (g_unlink (path));
    }
}

EmberWindow *
ember_window_test_new (const char *path)
{
  EmberWindow *window = ember_window_new (GTK_APPLICATION (g_application_get_default ()));

  ember_window_test_forget_views ();
  gtk_window_present (GTK_WINDOW (window));
  ember_ui_focus_window (GTK_WINDOW (window));
  if (path != NULL)
    {
      ember_window_open (window, (const char *[]){ path, NULL });
      ember_window_test_settle (window);
    }

  return window;
}

const EmberResult *
ember_window_test_settle (EmberWindow *window)
{
  ember_ui_wait_idle ();
  ember_ui_wait_painted (GTK_WIDGET (window));
  ember_ui_wait_idle ();

  return ember_view_get_result (ember_window_get_view (window));
}

void
ember_window_test_activate (EmberWindow *window, const char *action)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  g_assert_true (g_action_parse_detailed_name (action, &name, &target, NULL));
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (window), name));
  g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
}

GtkWindow *
ember_window_test_find_dialog (gpointer window)
{
  g_autoptr (GList) toplevels = gtk_window_list_toplevels ();

  for (GList *item = toplevels; item != NULL; item = item->next)
    if (gtk_window_get_transient_for (item->data) == window && gtk_widget_get_visible (item->data))
      return item->data;

  return NULL;
}
