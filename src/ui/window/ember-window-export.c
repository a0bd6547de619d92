/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Exports to files and to the clipboard. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-clipboard.h"
#include "ember-command.h"
#include "ember-export-dialog.h"
#include "ember-export-task.h"
#include "ember-launch.h"
#include "ember-location.h"
#include "ember-paint.h"

/* A quicker export shows no toast until it is done. */
#define SLOW_EXPORT_MS 300

/* A toast has room for only one button, so the Open button is part of its title. */
static void
offer_exported (EmberWindow *self, const char *location)
{
  g_autoptr (GFile) file = ember_location_to_file (location);
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *name = ember_location_dup_title (location);
  g_autofree char *text = g_strdup_printf (_ ("Exported %s"), name);
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/emberline/Emberline/exported-toast.ui");
  AdwToast *toast = ADW_TOAST (gtk_builder_get_object (builder, "toast"));
  GtkActionable *open_button = GTK_ACTIONABLE (gtk_builder_get_object (builder, "open_button"));

  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "label")), text);
  gtk_actionable_set_action_target (open_button, "s", uri);
  gtk_actionable_set_action_name (open_button, "win.launch");
  adw_toast_set_action_target (toast, "s", uri);
  ember_window_show_toast (self, g_object_ref (toast));
}

static void
end_export (EmberWindow *self)
{
  g_clear_handle_id (&self->export_progress_source, g_source_remove);
  ember_window_show_toast (self, NULL);
  ember_window_update_actions (self);
}

static void
export_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberWindow *self = owner;
  const EmberExportTask *task = input;
  g_autoptr (GdkTexture) texture = output;

  end_export (self);
  ember_window_report (self, error != NULL ? error->message : NULL);

  if (texture != NULL)
    {
      gdk_clipboard_set_texture (gtk_widget_get_clipboard (GTK_WIDGET (self)), texture);
      ember_window_tell (self, _ ("Image copied"));
    }
  else if (error == NULL)
    offer_exported (self, task->location);
}

static gboolean
slow_export_cb (gpointer user_data)
{
  EmberWindow *self = user_data;

  self->export_progress_source = 0;
  ember_window_show_toast (self, g_object_new (ADW_TYPE_TOAST, "title", _ ("Exporting…"), "timeout", 0,
                                               "button-label", _ ("_Cancel"), "action-name",
                                               "win.cancel-export", NULL));

  return G_SOURCE_REMOVE;
}

/* Takes @task. */
static void
start_export (EmberWindow *self, EmberExportTask *task)
{
  ember_worker_queue (self->exporter, task);
  g_clear_handle_id (&self->export_progress_source, g_source_remove);
  self->export_progress_source = g_timeout_add (SLOW_EXPORT_MS, slow_export_cb, self);
  ember_window_update_actions (self);
}

void
ember_window_export (EmberWindow *self, const EmberExportFormat *format, const EmberRequest *options,
                     const char *location)
{
  const EmberDocument *base = ember_view_get_base (self->view);
  EmberExportTask *task;

  if (ember_view_get_document (self->view) == NULL)
    return;

  task = ember_export_task_new (self->view, format, options, location);

  /* Naming the baseline's files protects them from being overwritten, even if the comparison has failed. */
  if (base != NULL && task->request->base_files == NULL)
    task->request->base_files = g_strdupv (base->locations);

  start_export (self, task);
}

static void
show_export_dialog (EmberWindow *self, GVariant *parameter)
{
  gtk_window_present (ember_export_dialog_new (self));
}

static void
cancel_export (EmberWindow *self, GVariant *parameter)
{
  ember_worker_cancel (self->exporter);
  end_export (self);
}

static void
copy_image (EmberWindow *self, GVariant *parameter)
{
  EmberExportTask *task = ember_export_task_new (self->view, NULL, NULL, NULL);

  task->request->view.theme = ember_paint_get_theme ();
  task->request->scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  start_export (self, task);
}

static void
copy_text (EmberWindow *self, const char *text, const char *confirmation)
{
  ember_clipboard_set_text (GTK_WIDGET (self), text);
  ember_window_tell (self, confirmation);
}

static void
copy_name (EmberWindow *self, GVariant *parameter)
{
  copy_text (self, ember_view_get_selected_name (self->view), _ ("Name copied"));
}

/* Takes @command. */
static void
copy_line (EmberWindow *self, char *command)
{
  const char *confirmation = _ ("Command copied");

  if (ember_view_get_baseline_kind (self->view) == EMBER_BASELINE_PREVIOUS_RUN)
    confirmation = _ ("Command copied. The previous run is no longer on disk: put in the name of a copy.");

  copy_text (self, command, confirmation);
  g_free (command);
}

static void
copy_command (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (EmberRequest) request = ember_view_dup_painted_request (self->view);

  copy_line (self, ember_command_for_table (request, ember_view_get_profile (self->view)));
}

static void
copy_picture_command (EmberWindow *self, GVariant *parameter)
{
  const EmberExportFormat *format = ember_export_find_format ("svg", NULL);
  g_autoptr (EmberExportTask) task = ember_export_task_new (self->view, format, NULL, NULL);
  g_autofree char *name =
      ember_document_suggest_name (ember_view_get_document (self->view), format->extension);

  copy_line (self, ember_command_for_export (task->request, format, name));
}

static void
copy_window_command (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (EmberRequest) request = ember_view_dup_painted_request (self->view);

  copy_line (self, ember_command_for_window (request));
}

static void
launched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;

  if (!ember_launch_finish (result, &error) && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ember_window_report (user_data, error->message);
}

static void
launch (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));

  ember_launch_open (file, self->closing, launched_cb, self);
  ember_window_show_toast (self, NULL);
}

static void
show_in_folder (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));
  GApplication *application = G_APPLICATION (gtk_window_get_application (GTK_WINDOW (self)));

  ember_launch_show_in_folder (g_application_get_dbus_connection (application), file, self->closing,
                               launched_cb, self);
}

const EmberAction ember_window_export_actions[] = {
  { "export", show_export_dialog, EMBER_NEEDS_DOCUMENT | EMBER_NEEDS_NO_EXPORT },
  { "save-view", ember_window_ask_to_save_view, EMBER_NEEDS_FILES },
  { "cancel-export", cancel_export },
  { "copy-image", copy_image, EMBER_NEEDS_PICTURE | EMBER_NEEDS_NO_EXPORT },
  { "copy-name", copy_name, EMBER_NEEDS_SELECTION },
  { "copy-command", copy_command, EMBER_NEEDS_DOCUMENT },
  { "copy-picture-command", copy_picture_command, EMBER_NEEDS_PICTURE },
  { "copy-window-command", copy_window_command, EMBER_NEEDS_DOCUMENT },
  { "launch", launch, 0, "s" },
  { "show-in-folder", show_in_folder, 0, "s" },
  { NULL },
};

void
ember_window_init_export (EmberWindow *self)
{
  static const EmberWorkerFuncs funcs = { ember_export_task_run, export_done, ember_export_task_free,
                                          g_object_unref };

  self->exporter = ember_worker_new (&funcs, self);
}

void
ember_window_dispose_export (EmberWindow *self)
{
  g_clear_handle_id (&self->export_progress_source, g_source_remove);
  g_clear_pointer (&self->exporter, ember_worker_free);
}
