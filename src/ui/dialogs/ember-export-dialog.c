/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-dialog.h"

#include <glib/gi18n.h>

#include "ember-chooser.h"
#include "ember-plain.h"
#include "ember-settings.h"

struct _EmberExportDialog
{
  AdwWindow parent_instance;

  AdwComboRow *format_row;
  GtkWidget *width_row;
  GtkSpinButton *width;
  GtkWidget *scale_row;
  GtkSpinButton *scale;
  GtkWidget *dark_row;
  GtkSwitch *dark;
  GtkWidget *max_nodes_row;
  GtkSpinButton *max_nodes;
  GtkWidget *min_share_row;
  GtkSpinButton *min_share;
  GtkEditable *node_filter;
  GtkLabel *remark;

  EmberView *view;
};

G_DEFINE_FINAL_TYPE (EmberExportDialog, ember_export_dialog, ADW_TYPE_WINDOW)

static const EmberExportFormat *
get_format (EmberExportDialog *self)
{
  return &ember_export_get_formats ()[adw_combo_row_get_selected (self->format_row)];
}

static gboolean
has_scale (const EmberExportFormat *format)
{
  return g_str_equal (format->id, "png");
}

static const char *
describe_format (const EmberExportFormat *format, const EmberResult *result)
{
  if (result->comparison != NULL && !(format->flags & EMBER_EXPORT_COMPARES))
    return _ ("This format cannot hold a comparison. It gets the side that shapes the graph.");
  if (format->flags & EMBER_EXPORT_PICTURE)
    return _ ("The picture shows the current view, with its title, range and legend.");

  return _ ("The file holds the selected range and threads.");
}

static void
format_changed_cb (EmberExportDialog *self)
{
  const EmberExportFormat *format = get_format (self);
  const EmberResult *result = ember_view_get_result (self->view);
  gboolean is_picture = (format->flags & EMBER_EXPORT_PICTURE) != 0;
  gboolean is_graphviz = (format->parts & EMBER_REQUEST_GRAPHVIZ) != 0;
  g_autoptr (GError) error = NULL;

  gtk_widget_set_visible (self->width_row, is_picture);
  gtk_widget_set_visible (self->dark_row, is_picture);
  gtk_widget_set_visible (self->scale_row, has_scale (format));
  gtk_widget_set_visible (self->max_nodes_row, is_graphviz);
  gtk_widget_set_visible (self->min_share_row, is_graphviz);
  gtk_widget_set_visible (GTK_WIDGET (self->node_filter), is_graphviz);

  if (ember_export_check (format, result->graph, &error) && is_picture
      && ember_view_get_mode (self->view) == EMBER_VIEW_CHART)
    ember_export_check_features (result->plain->profile, EMBER_FEATURE_TIMELINE, &error);

  ember_plain_set_lines (self->remark, error != NULL ? error->message : describe_format (format, result));
  gtk_widget_set_css_classes (GTK_WIDGET (self->remark),
                              (const char *[]){ error != NULL ? "error" : "dim-label", NULL });
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.choose-file", error == NULL);
}

/* What is typed counts even if the focus has not left the field. */
static double
read_number (GtkSpinButton *button)
{
  gtk_spin_button_update (button);

  return gtk_spin_button_get_value (button);
}

/* As on the command line, a known extension decides the format. */
static void
file_chosen (gpointer dialog, const char *const *locations)
{
  EmberExportDialog *self = dialog;
  const EmberExportFormat *named = ember_export_guess_format (locations[0]);
  const EmberExportFormat *format = named != NULL ? named : get_format (self);
  const char *filter = gtk_editable_get_text (self->node_filter);
  g_autoptr (EmberRequest) options = ember_request_new ();

  options->view.theme = ember_theme_pick (gtk_switch_get_active (self->dark), FALSE);
  options->width_px = read_number (self->width);
  options->scale = has_scale (format) ? read_number (self->scale) : 0;
  options->max_nodes = read_number (self->max_nodes);
  options->min_share = read_number (self->min_share) / 100;
  options->node_filter = *filter != '\0' ? g_strdup (filter) : NULL;

  g_settings_set_string (ember_settings_get (), "export-format", format->id);
  ember_window_export (EMBER_WINDOW (gtk_window_get_transient_for (dialog)), format, options, locations[0]);
  gtk_window_destroy (dialog);
}

static void
choose_file_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberExportDialog *self = EMBER_EXPORT_DIALOG (widget);
  g_autofree char *name =
      ember_document_suggest_name (ember_view_get_document (self->view), get_format (self)->extension);
  GtkFileChooser *chooser =
      ember_chooser_new (GTK_WINDOW (self), _ ("Export"), GTK_FILE_CHOOSER_ACTION_SAVE, file_chosen);

  gtk_file_chooser_set_current_name (chooser, name);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
ember_export_dialog_finalize (GObject *object)
{
  g_object_unref (EMBER_EXPORT_DIALOG (object)->view);

  G_OBJECT_CLASS (ember_export_dialog_parent_class)->finalize (object);
}

static void
ember_export_dialog_class_init (EmberExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_export_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, format_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, width_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, width);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, scale_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, scale);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, dark_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, dark);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, max_nodes_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, max_nodes);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, min_share_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, min_share);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, node_filter);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, remark);
  gtk_widget_class_install_action (widget_class, "dialog.choose-file", NULL, choose_file_action);
}

static void
ember_export_dialog_init (EmberExportDialog *self)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (const EmberExportFormat *format = ember_export_get_formats (); format->id != NULL; format++)
    gtk_string_list_append (labels, _ (format->label));
  adw_combo_row_set_model (self->format_row, G_LIST_MODEL (labels));
}

GtkWindow *
ember_export_dialog_new (EmberWindow *window)
{
  EmberExportDialog *self = g_object_new (EMBER_TYPE_EXPORT_DIALOG, "transient-for", window, NULL);
  g_autofree char *id = g_settings_get_string (ember_settings_get (), "export-format");
  const EmberExportFormat *format = ember_export_find_format (id, NULL);

  self->view = g_object_ref (ember_window_get_view (window));
  if (format == NULL || !ember_export_check (format, ember_view_get_result (self->view)->graph, NULL))
    format = ember_export_find_format (ember_view_can_draw (self->view) ? "svg" : "csv", NULL);

  adw_combo_row_set_selected (self->format_row, format - ember_export_get_formats ());
  format_changed_cb (self);
  gtk_window_set_focus (GTK_WINDOW (self), gtk_window_get_default_widget (GTK_WINDOW (self)));
  g_signal_connect_swapped (self->format_row, "notify::selected", G_CALLBACK (format_changed_cb), self);
  g_signal_connect_object (self->view, "document-changed", G_CALLBACK (gtk_window_destroy), self,
                           G_CONNECT_SWAPPED);

  return GTK_WINDOW (self);
}
