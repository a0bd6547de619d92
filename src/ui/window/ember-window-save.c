/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Save View: asks for a note and a place, and writes the request there. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-chooser.h"
#include "ember-location.h"
#include "ember-saved-view.h"
#include "ember-strv.h"

void
ember_window_save_view (EmberWindow *self, const char *location)
{
  const EmberResult *result = ember_view_get_result (self->view);
  g_autoptr (EmberRequest) request = ember_view_dup_painted_request (self->view);
  gboolean drops_baseline =
      ember_baseline_get_kind (request, result->document->profile) == EMBER_BASELINE_PREVIOUS_RUN;
  g_autofree char *path =
      g_strconcat (location, ember_location_is_saved_view (location) ? "" : EMBER_SAVED_VIEW_SUFFIX, NULL);
  g_autofree char *name = ember_location_dup_title (path);
  g_autofree char *done = g_strdup_printf (
      drops_baseline ? _ ("Saved %s, without the previous run, which is no longer on disk") : _ ("Saved %s"),
      name);
  g_autoptr (GError) error = NULL;

  if (drops_baseline)
    ember_baseline_remove (request, result->document->profile);

  /* The chooser asked only about replacing the name as it was typed. */
  if (!g_str_equal (path, location) && g_file_test (path, G_FILE_TEST_EXISTS))
    ember_fail (&error, EMBER_ERROR_USAGE, _ ("%s already exists. Choose it by its full name to replace it."),
                name);
  else if (ember_saved_view_write (request, result->document,
                                   request->base_files != NULL ? result->base : NULL, path, &error))
    ember_window_tell (self, done);

  ember_window_report (self, error != NULL ? error->message : NULL);
}

static void
file_chosen (gpointer window, const char *const *locations)
{
  if (ember_view_get_document (EMBER_WINDOW (window)->view) != NULL)
    ember_window_save_view (window, locations[0]);
}

/* Beside the trace, so that the two can be moved together. */
static void
choose_file (EmberWindow *self)
{
  const EmberDocument *document = ember_view_get_document (self->view);
  GtkFileChooser *chooser =
      ember_chooser_new (GTK_WINDOW (self), _ ("Save View"), GTK_FILE_CHOOSER_ACTION_SAVE, file_chosen);
  g_autoptr (GFile) trace = ember_location_to_file (document->locations[0]);
  g_autoptr (GFile) folder = g_file_get_parent (trace);
  g_autofree char *name = ember_document_suggest_name (document, &EMBER_SAVED_VIEW_SUFFIX[1]);

  if (folder != NULL)
    gtk_file_chooser_set_current_folder (chooser, folder, NULL);
  gtk_file_chooser_set_current_name (chooser, name);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
response_cb (AdwMessageDialog *dialog, const char *response, EmberWindow *self)
{
  const char *note = gtk_editable_get_text (GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog)));
  EmberRequest *request;

  if (!g_str_equal (response, "save") || ember_view_get_document (self->view) == NULL)
    return;

  request = ember_view_edit (self->view);
  ember_str_set (&request->note, *note != '\0' ? note : NULL);
  ember_view_apply (self->view, request);
  choose_file (self);
}

void
ember_window_ask_to_save_view (EmberWindow *self, GVariant *parameter)
{
  const char *note = ember_view_get_request (self->view)->note;
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (self), _ ("Save View"),
      _ ("A small file that opens this trace as you see it now. To share it, send both.")));
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", note != NULL ? note : "", "placeholder-text",
                                   _ ("What does this view show?"), "activates-default", TRUE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Note"), -1);
  adw_message_dialog_set_extra_child (dialog, entry);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "save", _ ("_Save…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response", G_CALLBACK (response_cb), self, 0);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}
