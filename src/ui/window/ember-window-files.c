/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The ways in: choosers, drag and drop, recent files, recording, reloading and symbols. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-chooser.h"
#include "ember-location.h"
#include "ember-menus.h"
#include "ember-options.h"
#include "ember-prefix.h"
#include "ember-record-dialog.h"
#include "ember-settings.h"
#include "ember-strv.h"

static void
several_response_cb (AdwMessageDialog *dialog, const char *response, EmberWindow *self)
{
  const char *const *locations = g_object_get_data (G_OBJECT (dialog), "locations");

  if (g_str_equal (response, "merge"))
    ember_window_open (self, locations);

  for (guint i = 0; g_str_equal (response, "separate") && locations[i] != NULL; i++)
    {
      EmberWindow *window = i == 0 ? self : ember_window_new (gtk_window_get_application (GTK_WINDOW (self)));

      ember_window_open (window, (const char *[]){ locations[i], NULL });
      gtk_window_present (GTK_WINDOW (window));
    }
}

static void
open_chosen (gpointer window, const char *const *locations)
{
  guint count = g_strv_length ((GStrv) locations);
  AdwMessageDialog *dialog;

  if (count == 1)
    {
      ember_window_open (window, locations);
      return;
    }

  dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      window, NULL, _ ("Merged, they add up to one profile. Separately, each gets a window of its own.")));
  adw_message_dialog_format_heading (dialog, ngettext ("Open %u File", "Open %u Files", count), count);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "separate", _ ("_Separately"), "merge",
                                    _ ("_Merged"), NULL);
  adw_message_dialog_set_default_response (dialog, "merge");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_object_set_data_full (G_OBJECT (dialog), "locations", g_strdupv ((GStrv) locations),
                          (GDestroyNotify) g_strfreev);
  g_signal_connect_object (dialog, "response", G_CALLBACK (several_response_cb), window, 0);
  gtk_window_present (GTK_WINDOW (dialog));
}

/* Adds @locations to a list of the request, and loads again. */
static void
reopen_with (EmberWindow *self, gsize list_offset, const char *const *locations)
{
  EmberRequest *request;

  if (ember_view_get_document (self->view) == NULL)
    return;

  request = ember_view_edit (self->view);
  for (guint i = 0; locations[i] != NULL; i++)
    ember_strv_add (G_STRUCT_MEMBER_P (request, list_offset), locations[i]);

  ember_opener_reopen (self->opener, request);
}

static void
merge_chosen (gpointer window, const char *const *locations)
{
  reopen_with (window, offsetof (EmberRequest, files), locations);
}

static void
symbols_chosen (gpointer window, const char *const *locations)
{
  reopen_with (window, offsetof (EmberRequest, symbols), locations);
}

static void
baseline_chosen (gpointer window, const char *const *locations)
{
  EmberWindow *self = window;

  if (ember_view_get_document (self->view) != NULL)
    ember_opener_open_baseline (self->opener, locations);
}

/* Formats are told by content, so there is no filter by name. */
static void
choose (EmberWindow *self, const char *title, GtkFileChooserAction action, EmberChosenFunc chosen)
{
  GtkFileChooser *chooser = ember_chooser_new (GTK_WINDOW (self), title, action, chosen);
  const EmberDocument *document = ember_view_get_document (self->view);

  if (document != NULL && ember_document_is_reloadable (document))
    {
      g_autoptr (GFile) file = ember_location_to_file (document->locations[0]);
      g_autoptr (GFile) folder = g_file_get_parent (file);

      if (folder != NULL)
        gtk_file_chooser_set_current_folder (chooser, folder, NULL);
    }

  gtk_file_chooser_set_select_multiple (chooser, action == GTK_FILE_CHOOSER_ACTION_OPEN);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
open_file (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Open a Profile"), GTK_FILE_CHOOSER_ACTION_OPEN, open_chosen);
}

static void
open_folder (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Open a Trace Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, open_chosen);
}

static void
merge (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Merge With"), GTK_FILE_CHOOSER_ACTION_OPEN, merge_chosen);
}

static void
compare_file (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Choose the Baseline"), GTK_FILE_CHOOSER_ACTION_OPEN, baseline_chosen);
}

static void
compare_folder (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Choose the Baseline"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, baseline_chosen);
}

static void
load_symbols (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Choose Programs, Libraries or nm Output"), GTK_FILE_CHOOSER_ACTION_OPEN, symbols_chosen);
}

static void
load_symbols_folder (EmberWindow *self, GVariant *parameter)
{
  choose (self, _ ("Choose a Folder of Programs and Libraries"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
          symbols_chosen);
}

static void
open_uri (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));
  g_autofree char *location = ember_file_dup_location (file);

  /* It comes back to the front once it has opened. */
  ember_settings_remove_recent (location);
  ember_window_open (self, (const char *[]){ location, NULL });
}

static void
open_sample (EmberWindow *self, GVariant *parameter)
{
  g_autofree char *path =
      ember_prefix_dup_path (EMBER_DATADIR "/emberline/shop.tar.xz", "src/ui/shop.tar.xz");

  g_autoptr (EmberRequest) request = ember_request_new ();

  ember_strv_add (&request->files, path);
  ember_option_parse (ember_option_find ("note"), request,
                      _ ("A few orders of this shop are slow. Click the function under “Slow calls” in the "
                         "Overview to see why, then drag over the timeline."),
                      NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    ember_window_open_request (self, request);
  else
    ember_window_report (self, _ ("The sample is not installed."));
}

/* The baseline is the run in memory: on disk it would lose its names once the program is rebuilt. */
static void
recorded_cb (EmberWindow *self, const char *path, gboolean compare)
{
  if (compare)
    ember_opener_reload (self->opener, TRUE);
  else
    ember_window_open (self, (const char *[]){ path, NULL });
}

static void
record (EmberWindow *self, GVariant *parameter)
{
  GtkWindow *dialog = ember_record_dialog_new (GTK_WINDOW (self), self->view);

  g_signal_connect_object (dialog, "recorded", G_CALLBACK (recorded_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (dialog);
}

static void
reload (EmberWindow *self, GVariant *parameter)
{
  ember_opener_reload (self->opener, FALSE);
}

static void
reload_and_compare (EmberWindow *self, GVariant *parameter)
{
  ember_opener_reload (self->opener, TRUE);
}

static void
cancel (EmberWindow *self, GVariant *parameter)
{
  ember_opener_cancel (self->opener);
}

static void
close_file (EmberWindow *self, GVariant *parameter)
{
  ember_opener_close (self->opener);
}

const EmberAction ember_window_file_actions[] = {
  { "open", open_file },
  { "open-folder", open_folder },
  { "open-uri", open_uri, 0, "s" },
  { "open-sample", open_sample },
  { "record", record },
  { "merge", merge, EMBER_NEEDS_RELOADABLE },
  { "compare-file", compare_file, EMBER_NEEDS_DOCUMENT },
  { "compare-folder", compare_folder, EMBER_NEEDS_DOCUMENT },
  { "load-symbols", load_symbols, EMBER_NEEDS_RELOADABLE },
  { "load-symbols-folder", load_symbols_folder, EMBER_NEEDS_RELOADABLE },
  { "reload", reload, EMBER_NEEDS_RELOADABLE },
  { "reload-and-compare", reload_and_compare, EMBER_NEEDS_RELOADABLE },
  { "cancel", cancel, EMBER_NEEDS_LOADING },
  { "close-file", close_file, EMBER_NEEDS_DOCUMENT },
  { NULL },
};

static gboolean
drop_cb (EmberWindow *self, const GValue *value)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) locations = NULL;

  for (const GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    {
      g_autofree char *location = ember_file_dup_location (file->data);

      g_strv_builder_add (builder, location);
    }

  locations = g_strv_builder_end (builder);
  if (locations[0] != NULL)
    open_chosen (self, (const char *const *) locations);

  return locations[0] != NULL;
}

static void
list_recent (EmberWindow *self)
{
  g_auto (GStrv) uris = g_settings_get_strv (ember_settings_get (), "recent-files");

  g_menu_remove_all (self->recent_menu);
  for (guint i = 0; uris[i] != NULL; i++)
    {
      g_autofree char *name = ember_location_dup_title (uris[i]);

      ember_menu_append_text (self->recent_menu, name, "win.open-uri", uris[i]);
    }
}

void
ember_window_init_files (EmberWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));

  g_signal_connect_swapped (ember_settings_get (), "changed::recent-files", G_CALLBACK (list_recent), self);
  list_recent (self);
}
