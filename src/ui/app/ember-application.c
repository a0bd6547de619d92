/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-application.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-chooser.h"
#include "ember-command-line.h"
#include "ember-settings.h"
#include "ember-shortcuts.h"
#include "ember-window.h"
#include "ember-worker.h"

struct _EmberApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (EmberApplication, ember_application, ADW_TYPE_APPLICATION)

static EmberWindow *
ensure_empty_window (GApplication *application)
{
  EmberWindow *window = NULL;

  for (GList *item = gtk_application_get_windows (GTK_APPLICATION (application));
       item != NULL && window == NULL; item = item->next)
    if (EMBER_IS_WINDOW (item->data) && ember_window_is_empty (item->data))
      window = item->data;

  return window != NULL ? window : ember_window_new (GTK_APPLICATION (application));
}

/* The files load while the window is put on the screen. */
static void
open_in_window (GApplication *application, const EmberRequest *request)
{
  EmberWindow *window = ensure_empty_window (application);

  ember_window_open_request (window, request);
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
    gtk_window_present (GTK_WINDOW (ensure_empty_window (application)));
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
      EmberWindow *window = ensure_empty_window (application);

      ember_window_open (window, (const char *[]){ location, NULL });
      gtk_window_present (GTK_WINDOW (window));
    }
}

static void
ember_application_activate (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (ensure_empty_window (application)));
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
ember_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = {
    { "new-window", new_window_action },
    { "about", about_action },
    { "quit", quit_action },
  };
  g_autoptr (GAction) style = g_settings_create_action (ember_settings_get (), "style");

  G_APPLICATION_CLASS (ember_application_parent_class)->startup (application);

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
  application_class->activate = ember_application_activate;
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
