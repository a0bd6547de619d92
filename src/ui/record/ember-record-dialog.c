/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-record-dialog.h"

#include <glib/gi18n.h>

#include "ember-chooser.h"
#include "ember-clipboard.h"
#include "ember-plain.h"
#include "ember-prefix.h"
#include "ember-record-run.h"
#include "ember-recorder.h"
#include "ember-settings.h"

#define REFRESH_INTERVAL_MS 250

struct _EmberRecordDialog
{
  AdwWindow parent_instance;

  GtkWidget *cancel_button;
  GtkWidget *record_button;
  GtkButton *stop_button;
  GtkWidget *rows;
  GtkEditable *command_entry;
  AdwActionRow *folder_row;
  GtkWidget *compare_row;
  GtkSwitch *compare_switch;
  GtkWidget *sandbox_box;
  GtkLabel *sandbox_label;
  GtkLabel *perf_label;
  GtkWidget *run_box;
  GtkLabel *status_label;
  GtkLabel *time_label;
  GtkTextView *output_view;

  EmberView *view;
  char *folder;
  EmberRecordRun *run; /* while it lasts */
  guint refresh_source;
};

G_DEFINE_FINAL_TYPE (EmberRecordDialog, ember_record_dialog, ADW_TYPE_WINDOW)

static gboolean
shows_file (EmberView *view, const char *path)
{
  const EmberDocument *document = ember_view_get_document (view);

  return document != NULL && ember_document_is_reloadable (document)
         && g_strcmp0 (document->locations[0], path) == 0 && document->locations[1] == NULL;
}

static void
update (EmberRecordDialog *self)
{
  const char *command = gtk_editable_get_text (self->command_entry);
  g_autofree char *path = ember_record_run_dup_path (command);
  g_autofree char *perf = ember_recorder_dup_perf_command (command);
  gboolean is_running = self->run != NULL;
  gboolean can_start = !is_running && !ember_prefix_is_flatpak ();

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.record", can_start && path != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.stop", is_running);
  gtk_widget_set_visible (self->record_button, can_start);
  gtk_window_set_default_widget (GTK_WINDOW (self), can_start ? self->record_button : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->stop_button), is_running);
  gtk_widget_set_sensitive (self->cancel_button, !is_running);
  gtk_widget_set_sensitive (self->rows, !is_running);
  gtk_widget_set_visible (self->compare_row, !ember_prefix_is_flatpak () && shows_file (self->view, path));
  gtk_label_set_text (self->perf_label, perf);
}

static void
set_folder (EmberRecordDialog *self, const char *folder)
{
  g_autofree char *line = ember_plain_dup_line (folder);
  g_autofree char *markup = g_markup_escape_text (line, -1);

  g_free (self->folder);
  self->folder = g_strdup (folder);
  adw_action_row_set_subtitle (self->folder_row, markup);
}

static void
folder_chosen (gpointer dialog, const char *const *locations)
{
  set_folder (dialog, locations[0]);
}

static void
choose_folder_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GFile) folder = g_file_new_for_path (EMBER_RECORD_DIALOG (widget)->folder);
  GtkFileChooser *chooser = ember_chooser_new (GTK_WINDOW (widget), _ ("Folder"),
                                               GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, folder_chosen);

  gtk_file_chooser_set_current_folder (chooser, folder, NULL);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
copy_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_clipboard_set_text (widget, gtk_label_get_text (EMBER_RECORD_DIALOG (widget)->perf_label));
}

static void
show_output (EmberRecordDialog *self, const char *text)
{
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->output_view), text, -1);
}

/* The height of new text is known only later. */
static void
scroll_to_end_cb (GtkAdjustment *adjustment)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment));
}

static gboolean
refresh_cb (gpointer user_data)
{
  EmberRecordDialog *self = user_data;
  int seconds = (int) (ember_record_run_get_elapsed_us (self->run) / G_USEC_PER_SEC);
  g_autofree char *time = g_strdup_printf ("%d:%02d", seconds / 60, seconds % 60);
  g_autofree char *output = ember_record_run_dup_new_output (self->run);

  gtk_label_set_text (self->time_label, time);
  if (output != NULL)
    show_output (self, output);

  return G_SOURCE_CONTINUE;
}

static void
ended_cb (EmberRecordDialog *self)
{
  const char *path = ember_record_run_get_result (self->run);
  int status = ember_record_run_get_status (self->run);
  g_autofree char *failure = g_strdup_printf (_ ("The program ended with status %d"), status);
  g_autoptr (EmberRecordRun) run = NULL;

  refresh_cb (self);
  g_clear_handle_id (&self->refresh_source, g_source_remove);
  run = g_steal_pointer (&self->run);

  if (path != NULL)
    g_signal_emit_by_name (self, "recorded", path,
                           shows_file (self->view, path) && gtk_switch_get_active (self->compare_switch));

  if (path != NULL && (status == 0 || ember_record_run_was_stopped (run)))
    {
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }

  gtk_label_set_text (self->status_label, path != NULL ? failure : _ ("Nothing was recorded"));
  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->command_entry));
}

static void
record_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG (widget);
  const char *command = gtk_editable_get_text (self->command_entry);
  g_autoptr (GError) error = NULL;

  g_settings_set_string (ember_settings_get (), "record-command", command);
  g_settings_set (ember_settings_get (), "record-folder", "^ay", self->folder);

  self->run = ember_record_run_new (command, self->folder, &error);
  gtk_label_set_text (self->status_label, error == NULL ? _ ("Recording…") : _ ("Nothing was recorded"));
  show_output (self, error == NULL ? "" : error->message);
  gtk_widget_show (self->run_box);
  if (self->run == NULL)
    return;

  g_signal_connect_object (self->run, "ended", G_CALLBACK (ended_cb), self, G_CONNECT_SWAPPED);
  self->refresh_source = g_timeout_add (REFRESH_INTERVAL_MS, refresh_cb, self);
  gtk_button_set_label (self->stop_button, _ ("_Stop"));
  refresh_cb (self);

  /* An entry that turns insensitive while it has the focus never learns that it lost it. */
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->stop_button));
}

static void
stop_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG (widget);

  gtk_button_set_label (self->stop_button, _ ("Force _Stop"));
  ember_record_run_stop (self->run);
}

/* While it records, closing is stopping, and the dialog goes when the program has. */
static gboolean
ember_record_dialog_close_request (GtkWindow *window)
{
  if (EMBER_RECORD_DIALOG (window)->run == NULL)
    return GTK_WINDOW_CLASS (ember_record_dialog_parent_class)->close_request (window);

  stop_cb (GTK_WIDGET (window), NULL, NULL);
  return GDK_EVENT_STOP;
}

static void
ember_record_dialog_dispose (GObject *object)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG (object);

  g_clear_handle_id (&self->refresh_source, g_source_remove);
  g_clear_object (&self->run);
  g_clear_object (&self->view);
  g_clear_pointer (&self->folder, g_free);

  G_OBJECT_CLASS (ember_record_dialog_parent_class)->dispose (object);
}

static void
ember_record_dialog_class_init (EmberRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_record_dialog_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = ember_record_dialog_close_request;
  g_signal_new ("recorded", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_STRING, G_TYPE_BOOLEAN);

  gtk_widget_class_install_action (widget_class, "dialog.choose-folder", NULL, choose_folder_cb);
  gtk_widget_class_install_action (widget_class, "dialog.copy", NULL, copy_cb);
  gtk_widget_class_install_action (widget_class, "dialog.record", NULL, record_cb);
  gtk_widget_class_install_action (widget_class, "dialog.stop", NULL, stop_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, rows);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, command_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, folder_row);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, compare_row);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, compare_switch);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, sandbox_box);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, sandbox_label);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, perf_label);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, run_box);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, status_label);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, time_label);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, output_view);
}

static void
ember_record_dialog_init (EmberRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->output_view)), "changed",
                    G_CALLBACK (scroll_to_end_cb), NULL);
}

GtkWindow *
ember_record_dialog_new (GtkWindow *parent, EmberView *view)
{
  EmberRecordDialog *self = g_object_new (EMBER_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);
  g_autofree char *command = g_settings_get_string (ember_settings_get (), "record-command");
  g_autofree char *folder = NULL;

  self->view = g_object_ref (view);
  g_settings_get (ember_settings_get (), "record-folder", "^ay", &folder);
  set_folder (self, g_file_test (folder, G_FILE_TEST_IS_DIR) ? folder : g_get_home_dir ());
  gtk_editable_set_text (self->command_entry, command);

  gtk_label_set_text (self->sandbox_label, ember_recorder_get_sandbox_advice ());
  gtk_widget_set_visible (self->sandbox_box, ember_prefix_is_flatpak ());
  gtk_widget_set_visible (GTK_WIDGET (self->folder_row), !ember_prefix_is_flatpak ());

  g_signal_connect_object (self->command_entry, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "document-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->command_entry));

  return GTK_WINDOW (self);
}
