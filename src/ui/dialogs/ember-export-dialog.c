/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-dialog.h"

#include <glib/gi18n.h>

#include "ember-chooser.h"
#include "ember-export-preview.h"
#include "ember-overview.h"
#include "ember-settings.h"
#include "ember-worker.h"

struct _EmberExportDialog
{
  AdwWindow parent_instance;

  EmberExportPreview *preview;
  GtkLabel *remark;
  AdwComboRow *format_row;
  GtkWidget *title_row;
  GtkEditable *title;
  GtkWidget *note_row;
  GtkEditable *note;
  GtkWidget *picture_rows;
  GtkWidget *timeline_row;
  GtkSwitch *timeline;
  GtkWidget *selection_row;
  GtkSwitch *selection;
  GtkSwitch *trim;
  GtkWidget *dark_row;
  GtkSwitch *dark;
  GtkSpinButton *width;
  GtkWidget *scale_row;
  GtkSpinButton *scale;
  GtkWidget *max_nodes_row;
  GtkSpinButton *max_nodes;
  GtkWidget *min_share_row;
  GtkSpinButton *min_share;
  GtkWidget *node_filter_row;
  GtkEditable *node_filter;

  EmberView *view;
  EmberWorker *overview_worker;
};

G_DEFINE_FINAL_TYPE (EmberExportDialog, ember_export_dialog, ADW_TYPE_WINDOW)

static const struct
{
  const char *id;
  const char *description;
} contents[] = {
  { "html",
    N_ ("One page with the overview, the graph and a sortable table. It opens offline in any browser.") },
  { "csv", N_ ("The rows of the table with exact numbers, for a spreadsheet.") },
  { "folded",
    N_ ("A line for each stack with its weight, for flamegraph.pl and the tools that read its input.") },
  { "hotcold", N_ ("A line for each stack with its time on and off the CPU.") },
  { "callgrind", N_ ("Functions with their lines and calls, for KCachegrind.") },
  { "graphviz", N_ ("Who calls whom, for Graphviz to draw.") },
  { "pprof", N_ ("Stacks with their files and lines, for pprof, Pyroscope and Parca.") },
  { "speedscope", N_ ("The summed stacks of each thread, for speedscope.") },
  { "trace-event", N_ ("Calls and samples in the order of time, for Perfetto and Chrome.") },
};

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

/* A web page follows its reader's style. */
static gboolean
has_theme (const EmberExportFormat *format)
{
  return !g_str_equal (format->id, "html");
}

/* Empty for a format whose preview says it all. */
static const char *
describe_contents (const EmberExportFormat *format)
{
  for (gsize i = 0; i < G_N_ELEMENTS (contents); i++)
    if (g_str_equal (contents[i].id, format->id))
      return _ (contents[i].description);

  return "";
}

static const char *
describe_scope (const EmberExportFormat *format, const EmberResult *result)
{
  if (result->comparison != NULL && !(format->flags & EMBER_EXPORT_COMPARES))
    return _ ("This format cannot hold a comparison. It gets the side that shapes the graph, or the newer of "
              "both.");

  return _ ("The file holds the selected range and threads.");
}

static char *
dup_text (GtkEditable *entry)
{
  const char *text = gtk_editable_get_text (entry);

  return *text != '\0' ? g_strdup (text) : NULL;
}

static EmberRequest *
dup_options (EmberExportDialog *self, const EmberExportFormat *format)
{
  EmberRequest *options = ember_view_dup_painted_request (self->view);

  ember_request_set_parts (options, NULL,
                           EMBER_REQUEST_NOTE | EMBER_REQUEST_PICTURE | EMBER_REQUEST_GRAPHVIZ);
  options->title = dup_text (self->title);
  options->note = dup_text (self->note);
  options->shows_timeline = gtk_switch_get_active (self->timeline);
  options->max_depth = gtk_switch_get_active (self->trim) ? EMBER_DEPTH_AUTOMATIC : EMBER_DEPTH_ALL;
  options->view.theme = ember_theme_pick (has_theme (format) && gtk_switch_get_active (self->dark), FALSE);
  options->width_px = gtk_spin_button_get_value_as_int (self->width);
  options->scale = has_scale (format) ? gtk_spin_button_get_value (self->scale) : 0;
  options->max_nodes = gtk_spin_button_get_value_as_int (self->max_nodes);
  options->min_share = gtk_spin_button_get_value (self->min_share) / 100;
  options->node_filter = dup_text (self->node_filter);

  if (!gtk_switch_get_active (self->selection))
    ember_request_set_parts (options, NULL, EMBER_REQUEST_SELECTION);

  ember_request_give_all (options, TRUE);
  return options;
}

static void
show_rows (EmberExportDialog *self, const EmberExportFormat *format)
{
  gboolean is_picture = (format->flags & EMBER_EXPORT_PICTURE) != 0;
  gboolean is_graphviz = (format->parts & EMBER_REQUEST_GRAPHVIZ) != 0;

  gtk_widget_set_visible (self->title_row, is_picture);
  gtk_widget_set_visible (self->note_row, is_picture);
  gtk_widget_set_visible (self->picture_rows, is_picture && ember_view_can_draw (self->view));
  gtk_widget_set_visible (self->dark_row, has_theme (format));
  gtk_widget_set_visible (self->scale_row, has_scale (format));
  gtk_widget_set_visible (self->max_nodes_row, is_graphviz);
  gtk_widget_set_visible (self->min_share_row, is_graphviz);
  gtk_widget_set_visible (self->node_filter_row, is_graphviz);

  /* The row does not tell a screen reader what is chosen, and its empty subtitle would hide the description.
   */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->format_row), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self->format_row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      gtk_string_object_get_string (adw_combo_row_get_selected_item (self->format_row)), -1);
}

static void
update (EmberExportDialog *self)
{
  const EmberExportFormat *format = get_format (self);
  const EmberResult *result = ember_view_get_result (self->view);
  const char *remark = "";
  g_autoptr (GError) error = NULL;

  show_rows (self, format);
  if (ember_export_check (format, result->graph, &error) && (format->flags & EMBER_EXPORT_PICTURE)
      && ember_view_get_mode (self->view) == EMBER_VIEW_CHART)
    ember_export_check_features (result->plain->profile, EMBER_FEATURE_TIMELINE, &error);

  if (error != NULL)
    ember_export_preview_show_text (self->preview, "dialog-warning-symbolic", _ ("Not for This Profile"),
                                    error->message);
  else if ((format->flags & EMBER_EXPORT_PICTURE) && ember_view_can_draw (self->view))
    {
      g_autoptr (EmberRequest) options = dup_options (self, format);

      ember_export_preview_show_picture (self->preview,
                                         ember_export_task_new (self->view, NULL, options, NULL));
      remark = describe_contents (format);
    }
  else
    {
      ember_export_preview_show_text (self->preview, "text-x-generic-symbolic", _ (format->label),
                                      describe_contents (format));
      remark = describe_scope (format, result);
    }

  gtk_label_set_text (self->remark, remark);
  gtk_widget_set_visible (GTK_WIDGET (self->remark), *remark != '\0');
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.choose-file", error == NULL);
}

/* As on the command line, a known extension decides the format. */
static void
file_chosen (gpointer dialog, const char *const *locations)
{
  EmberExportDialog *self = dialog;
  const EmberExportFormat *named = ember_export_guess_format (locations[0]);
  const EmberExportFormat *format = named != NULL ? named : get_format (self);
  GtkSpinButton *numbers[] = { self->width, self->scale, self->max_nodes, self->min_share };
  g_autoptr (EmberRequest) options = NULL;

  /* What is typed counts even if the focus has not left the field. */
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    gtk_spin_button_update (numbers[i]);

  options = dup_options (self, format);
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

static gpointer
overview_run (gpointer result, EmberJob *job, GError **error)
{
  return ember_overview_new (result, FALSE, job, error);
}

static void
overview_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberExportDialog *self = owner;
  g_autoptr (GArray) findings = output;
  const char *selected = ember_view_get_selected_name (self->view);
  guint chosen = 0;

  if (findings == NULL || findings->len == 0)
    {
      gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.quote-overview", FALSE);
      return;
    }

  for (guint i = findings->len; selected != NULL && i-- > 0;)
    if (g_strcmp0 (g_array_index (findings, EmberFinding, i).name, selected) == 0)
      chosen = i;
  gtk_editable_set_text (self->note, g_array_index (findings, EmberFinding, chosen).text);
}

static const EmberWorkerFuncs overview_funcs = {
  overview_run,
  overview_done_cb,
  (GDestroyNotify) ember_result_unref,
  (GDestroyNotify) g_array_unref,
};

static void
quote_overview_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberExportDialog *self = EMBER_EXPORT_DIALOG (widget);
  EmberResult *result = ember_view_get_result (self->view);

  if (result != NULL)
    ember_worker_restart (self->overview_worker, ember_result_ref (result));
}

static void
ember_export_dialog_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_EXPORT_DIALOG (object)->overview_worker, ember_worker_free);

  G_OBJECT_CLASS (ember_export_dialog_parent_class)->dispose (object);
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

  G_OBJECT_CLASS (klass)->dispose = ember_export_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_export_dialog_finalize;

  g_type_ensure (EMBER_TYPE_EXPORT_PREVIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, format_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, title_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, title);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, note_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, note);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, picture_rows);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, timeline_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, timeline);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, selection_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, selection);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, trim);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, width);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, scale_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, scale);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, dark_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, dark);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, max_nodes_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, max_nodes);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, min_share_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, min_share);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, node_filter_row);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, node_filter);
  gtk_widget_class_bind_template_child (widget_class, EmberExportDialog, remark);
  gtk_widget_class_install_action (widget_class, "dialog.choose-file", NULL, choose_file_action);
  gtk_widget_class_install_action (widget_class, "dialog.quote-overview", NULL, quote_overview_action);
}

static void
ember_export_dialog_init (EmberExportDialog *self)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  self->overview_worker = ember_worker_new (&overview_funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  for (const EmberExportFormat *format = ember_export_get_formats (); format->id != NULL; format++)
    gtk_string_list_append (labels, _ (format->label));
  adw_combo_row_set_model (self->format_row, G_LIST_MODEL (labels));
}

/* The dialog begins with what Copy as Image would give. A switch for something that is not there is hidden.
 */
static void
show_defaults (EmberExportDialog *self)
{
  g_autoptr (EmberExportTask) usual = ember_export_task_new (self->view, NULL, NULL, NULL);
  const EmberRequest *request = usual->request;

  gtk_editable_set_text (self->note, request->note != NULL ? request->note : "");
  gtk_switch_set_active (self->timeline, request->shows_timeline);
  gtk_switch_set_active (self->selection, TRUE);
  gtk_switch_set_active (self->trim, request->max_depth == EMBER_DEPTH_AUTOMATIC);
  gtk_widget_set_visible (self->timeline_row,
                          ember_profile_has (usual->result->graph->profile, EMBER_FEATURE_TIMELINE));
  gtk_widget_set_visible (self->selection_row, request->selected_name != NULL);
}

static void
watch_controls (EmberExportDialog *self)
{
  const struct
  {
    gpointer control;
    const char *signal;
  } sources[] = {
    { self->format_row, "notify::selected" },
    { self->title, "changed" },
    { self->note, "changed" },
    { self->timeline, "notify::active" },
    { self->selection, "notify::active" },
    { self->trim, "notify::active" },
    { self->dark, "notify::active" },
    { self->width, "value-changed" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    g_signal_connect_object (sources[i].control, sources[i].signal, G_CALLBACK (update), self,
                             G_CONNECT_SWAPPED);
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
  show_defaults (self);
  update (self);
  watch_controls (self);
  gtk_window_set_focus (GTK_WINDOW (self), gtk_window_get_default_widget (GTK_WINDOW (self)));
  g_signal_connect_object (self->view, "document-changed", G_CALLBACK (gtk_window_destroy), self,
                           G_CONNECT_SWAPPED);

  return GTK_WINDOW (self);
}
