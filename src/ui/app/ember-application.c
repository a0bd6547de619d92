/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-application.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-chooser.h"
#include "ember-command-line.h"
#include "ember-settings.h"
#include "ember-shortcuts.h"
#include "ember-strv.h"
#include "ember-window.h"
#include "ember-worker.h"

#define WINDOW_ICON_PX 48

struct _EmberApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (EmberApplication, ember_application, ADW_TYPE_APPLICATION)

static EmberWindow *
find_empty_window (GtkApplication *application)
{
  for (GList *item = gtk_application_get_windows (application); item != NULL; item = item->next)
    if (EMBER_IS_WINDOW (item->data) && ember_window_is_empty (item->data))
      return item->data;

  return NULL;
}

static void
show_empty_window (GApplication *application)
{
  EmberWindow *window = find_empty_window (GTK_APPLICATION (application));

  gtk_window_present (
      GTK_WINDOW (window != NULL ? window : ember_window_new (GTK_APPLICATION (application))));
}

static void
open_in_window (GApplication *application, const EmberRequest *request)
{
  EmberWindow *window = find_empty_window (GTK_APPLICATION (application));

  if (window != NULL)
    ember_window_open_request (window, request);
  else
    window = ember_window_new_opening (GTK_APPLICATION (application), request);

  gtk_window_present (GTK_WINDOW (window));
}

static void
remember_source_roots (GStrv roots)
{
  for (guint i = g_strv_length (roots); i-- > 0;)
    ember_settings_add_source_root (roots[i]);
}

static void
open_separately (GApplication *application, const EmberRequest *request)
{
  for (guint i = 0; request->files[i] != NULL; i++)
    {
      EmberRequest one = *request;

      one.files = (char *[]){ request->files[i], NULL };
      open_in_window (application, &one);
    }
}

static int
ember_application_command_line (GApplication *application, GApplicationCommandLine *remote)
{
  g_auto (GStrv) arguments = g_application_command_line_get_arguments (remote, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberCommandLine) line = ember_command_line_parse (
      (const char *const *) arguments, g_application_command_line_get_cwd (remote), FALSE, &error);

  if (line == NULL)
    {
      g_application_command_line_printerr (remote, "emberline: %s\n", error->message);
      return EMBER_EXIT_USAGE;
    }

  if (line->request->max_memory_bytes > 0)
    ember_workers_set_memory_budget (line->request->max_memory_bytes);
  if (line->request->source_roots != NULL)
    remember_source_roots (line->request->source_roots);

  if (line->request->files == NULL)
    show_empty_window (application);
  else if (line->separate)
    open_separately (application, line->request);
  else
    open_in_window (application, line->request);

  return EXIT_SUCCESS;
}

static void
ember_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  for (int i = 0; i < n_files; i++)
    {
      g_autofree char *location = ember_file_dup_location (files[i]);
      g_autoptr (EmberRequest) request = ember_request_new ();

      ember_strv_add (&request->files, location);
      open_in_window (application, request);
    }
}

static void
new_window_action (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present (GTK_WINDOW (ember_window_new (application)));
}

static void
about_action (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         g_get_application_name (), "application-icon", EMBER_APP_ID, "version",
                         EMBER_VERSION, "developer-name", _ ("The Emberline contributors"), "comments",
                         _ ("See where the time went, running or waiting, in any range of any trace."),
                         "license-type", GTK_LICENSE_GPL_3_0, "translator-credits", _ ("translator-credits"),
                         "destroy-with-parent", TRUE, NULL);
}

/* Window by window, so that each keeps its settings and ends its work. */
static void
quit_action (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *item = g_list_last (windows); item != NULL; item = item->prev)
    gtk_window_close (item->data);
}

static void
apply_style (AdwApplication *application)
{
  adw_style_manager_set_color_scheme (adw_application_get_style_manager (application),
                                      g_settings_get_enum (ember_settings_get (), "style"));
}

static void
load_icons_thread (GTask *task, gpointer theme, gpointer data, GCancellable *cancellable)
{
  g_object_unref (gtk_icon_theme_lookup_icon (theme, EMBER_APP_ID, NULL, WINDOW_ICON_PX, 1, GTK_TEXT_DIR_NONE,
                                              GTK_ICON_LOOKUP_PRELOAD));
  g_task_return_boolean (task, TRUE);
}

/* The first lookup reads the icon theme and loads the SVG library, which can go on while the window is built.
 */
static void
preload_icons (void)
{
  g_autoptr (GTask) task =
      g_task_new (gtk_icon_theme_get_for_display (gdk_display_get_default ()), NULL, NULL, NULL);

  g_task_run_in_thread (task, load_icons_thread);
}

static void
ember_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = {
    { "new-window", new_window_action },
    { "about", about_action },
    { "quit", quit_action },
  };
  g_autoptr (GAction) style = g_settings_create_action (ember_settings_get (), "style");

  G_APPLICATION_CLASS (ember_application_parent_class)->startup (application);
  preload_icons ();

  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries), application);
  g_action_map_add_action (G_ACTION_MAP (application), style);
  ember_shortcuts_install (GTK_APPLICATION (application));

  g_signal_connect_object (ember_settings_get (), "changed::style", G_CALLBACK (apply_style), application,
                           G_CONNECT_SWAPPED);
  apply_style (ADW_APPLICATION (application));
}

static void
ember_application_class_init (EmberApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = ember_application_startup;
  application_class->activate = show_empty_window;
  application_class->open = ember_application_open;
  application_class->command_line = ember_application_command_line;
}

static void
ember_application_init (EmberApplication *self)
{
}

GApplication *
ember_application_new (GApplicationFlags flags)
{
  g_set_application_name ("Emberline");

  return g_object_new (EMBER_TYPE_APPLICATION, "application-id", EMBER_APP_ID, "flags",
                       flags | G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_HANDLES_OPEN, NULL);
}
