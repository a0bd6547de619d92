/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-event-pane.h"

#include <glib/gi18n.h>

#include "ember-clipboard.h"
#include "ember-event-rows-writer.h"
#include "ember-event-view.h"
#include "ember-label-keys.h"
#include "ember-plain.h"
#include "ember-strv.h"
#include "ember-units.h"
#include "ember-worker.h"

/* The list is cut here. A search, a range or another order brings up the rest. */
#define MAX_ROWS 2000
#define MAX_KEYS 200

struct _EmberEventPane
{
  EmberPane parent_instance;

  EmberEventView *event_view;
  GtkLabel *empty_label;
  GtkWidget *bar;
  GtkInscription *count_label;
  GtkToggleButton *each_button;
  GtkDropDown *key_choice;
  GtkStringList *key_names;
  GtkWidget *keep_button;
  GtkWidget *compare_button;

  EmberWorker *worker;
  EmberListKind kind;
  const EmberEventColumn *sorts[EMBER_N_LISTS];
  gboolean reversals[EMBER_N_LISTS];
};

G_DEFINE_FINAL_TYPE (EmberEventPane, ember_event_pane, EMBER_TYPE_PANE)

typedef struct
{
  EmberDocument *document;
  EmberQuery *query;
  EmberSearch *search;
  EmberEventListOptions options;
} Task;

static void
task_free (gpointer data)
{
  g_autofree Task *task = data;

  ember_document_unref (task->document);
  ember_query_free (task->query);
  g_clear_pointer (&task->search, ember_search_unref);
}

static EmberListKind
get_list_kind (EmberEventPane *self)
{
  return self->kind == EMBER_LIST_MARKER_NAMES && gtk_toggle_button_get_active (self->each_button)
             ? EMBER_LIST_MARKERS
             : self->kind;
}

/* NULL if the profile has none. */
static const char *
get_key (EmberEventPane *self)
{
  const EmberLabelKeys *keys = ember_label_keys_get (ember_view_get_profile (ember_pane_get_view (self)));
  guint index = gtk_drop_down_get_selected (self->key_choice);

  return index < keys->n_keys ? keys->keys[index].name : NULL;
}

/* Removes from @query what was chosen from this list, so that the list still shows the other rows. */
static void
remove_choice (EmberQuery *query, EmberListKind kind, const char *key)
{
  g_auto (GStrv) labels = kind == EMBER_LIST_LABELS && key != NULL ? g_steal_pointer (&query->labels) : NULL;

  for (guint i = 0; labels != NULL && labels[i] != NULL; i++)
    if (!g_str_has_prefix (labels[i], key) || labels[i][strlen (key)] != '=')
      ember_strv_add (&query->labels, labels[i]);

  if (kind == EMBER_LIST_MARKER_NAMES)
    ember_strv_set (&query->markers, NULL);
  query->takes_rest &= ember_query_keeps_part (query);
}

static void
relist (EmberEventPane *self)
{
  EmberView *view = ember_pane_get_view (self);
  const EmberResult *result = view != NULL ? ember_view_get_result (view) : NULL;
  EmberListKind kind;
  Task task;

  if (result == NULL || self->worker == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  kind = get_list_kind (self);
  task =
      (Task){ ember_document_ref (result->document),
              ember_query_copy (result->plain->query),
              ember_request_dup_search (result->request),
              { kind, .sort = self->sorts[kind], .reverse = self->reversals[kind], .max_rows = MAX_ROWS } };
  task.options.search = task.search;

  /* A search looks in all labels. */
  if (kind == EMBER_LIST_LABELS && task.search == NULL)
    task.options.key = get_key (self);
  gtk_widget_set_sensitive (GTK_WIDGET (self->key_choice), task.search == NULL);
  remove_choice (task.query, kind, task.options.key);

  (ember_view_is_dragging (view) ? ember_worker_queue
                                 : ember_worker_restart) (self->worker, g_memdup2 (&task, sizeof task));
}

static gpointer
list_run (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;

  return ember_event_list_new (task->document->analyzer, task->query, &task->options, job, error);
}

static const EmberEventRow *
get_selected_row (EmberEventPane *self)
{
  guint index = ember_event_view_get_selected (self->event_view);

  return index != EMBER_NONE ? ember_event_list_get_row (ember_event_view_get_list (self->event_view), index)
                             : NULL;
}

/* Instants cover no time. */
static gboolean
can_keep (EmberEventPane *self, const EmberEventRow *row)
{
  return row != NULL && self->kind != EMBER_LIST_COUNTERS
         && (self->kind == EMBER_LIST_LABELS || row->max > 0);
}

static void
update_buttons (EmberEventPane *self)
{
  gtk_widget_set_sensitive (self->keep_button, can_keep (self, get_selected_row (self)));
  gtk_widget_set_sensitive (self->compare_button, can_keep (self, get_selected_row (self)));
}

static void
list_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberEventPane *self = owner;
  EmberEventList *list = output;
  guint n_rows = list != NULL ? list->rows->len : 0;
  guint64 n_all = list != NULL ? n_rows + list->n_left_out : 0;
  g_autofree char *shown = ember_format_count (n_rows);
  g_autofree char *all = ember_format_count (n_all);
  g_autofree char *count =
      n_all > n_rows ? g_strdup_printf (ngettext ("%s of %s row", "%s of %s rows", n_all), shown, all)
                     : g_strdup_printf (ngettext ("%s row", "%s rows", n_all), all);

  ember_event_view_show (self->event_view, list);
  gtk_inscription_set_text (self->count_label, count);
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), n_rows == 0);
  ember_plain_set_lines (self->empty_label, error != NULL ? error->message : _ ("Nothing to list"));
  update_buttons (self);
}

static void
sorted_cb (EmberEventPane *self, const EmberEventColumn *column)
{
  const EmberEventList *list = ember_event_view_get_list (self->event_view);

  self->reversals[list->kind] = column == list->sort && !self->reversals[list->kind];
  self->sorts[list->kind] = column;
  relist (self);
}

/* The request for only the time of the selected row, in place of its alternatives. */
static EmberRequest *
edit_part (EmberEventPane *self, const EmberEventRow *row)
{
  EmberRequest *request = ember_view_edit (ember_pane_get_view (self));
  g_autofree char *label = NULL;

  remove_choice (request->query, self->kind, row->name);
  request->query->takes_rest = FALSE;
  if (self->kind == EMBER_LIST_LABELS)
    ember_strv_add (&request->query->labels, label = g_strconcat (row->name, "=", row->value, NULL));
  else
    ember_strv_add (&request->query->markers, row->name);
  return request;
}

static void
keep_cb (EmberEventPane *self)
{
  const EmberEventRow *row = get_selected_row (self);
  const EmberEventList *list = ember_event_view_get_list (self->event_view);
  EmberView *view = ember_pane_get_view (self);

  if (row != NULL && list->kind == EMBER_LIST_MARKERS)
    ember_view_show_marker (view, row->owner,
                            (EmberRange){ row->start_ns, row->start_ns + (gint64) row->total });
  else if (row != NULL && list->kind == EMBER_LIST_COUNTERS)
    ember_view_set_option (view, "lanes", row->name);
  else if (can_keep (self, row))
    ember_view_apply (view, edit_part (self, row));
}

static void
compare_cb (EmberEventPane *self)
{
  EmberRequest *request = edit_part (self, get_selected_row (self));

  ember_baseline_choose_rest (request);
  ember_view_apply (ember_pane_get_view (self), request);
}

static void
copy_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberEventView *event_view = EMBER_EVENT_PANE (widget)->event_view;
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *text = NULL;

  if (ember_event_view_get_selected (event_view) == EMBER_NONE)
    return;

  ember_event_rows_write (ember_event_view_get_list (event_view), ember_event_view_get_selected (event_view),
                          1, '\t', output);
  ember_output_finish (output, NULL);
  bytes = ember_output_steal_bytes (output);
  text = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  ember_clipboard_set_text (widget, text);
}

/* The keys that only markers have come last, and are left out. */
static void
document_changed_cb (EmberEventPane *self)
{
  const EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));
  const EmberLabelKeys *keys = profile != NULL ? ember_label_keys_get (profile) : NULL;
  guint chosen = 0;

  ember_worker_cancel (self->worker);
  ember_event_view_show (self->event_view, NULL);
  gtk_string_list_splice (self->key_names, 0, g_list_model_get_n_items (G_LIST_MODEL (self->key_names)),
                          NULL);

  for (guint i = 0; keys != NULL && i < MIN (keys->n_keys, MAX_KEYS) && keys->keys[i].n_rows > 0; i++)
    {
      gtk_string_list_take (self->key_names, ember_plain_dup_line (keys->keys[i].name));
      if (g_strcmp0 (keys->keys[i].name, profile->suggested_split) == 0)
        chosen = i;
    }
  gtk_drop_down_set_selected (self->key_choice, chosen);
}

void
ember_event_pane_set_kind (EmberEventPane *self, EmberListKind kind)
{
  if (kind != self->kind)
    ember_event_view_show (self->event_view, NULL);
  self->kind = kind;

  gtk_widget_set_visible (GTK_WIDGET (self->each_button), kind == EMBER_LIST_MARKER_NAMES);
  gtk_widget_set_visible (GTK_WIDGET (self->key_choice), kind == EMBER_LIST_LABELS);
  gtk_widget_set_visible (self->keep_button, kind != EMBER_LIST_COUNTERS);
  gtk_widget_set_visible (self->compare_button, kind != EMBER_LIST_COUNTERS);
  update_buttons (self);
  relist (self);
}

GtkWidget *
ember_event_pane_get_bar (EmberEventPane *self)
{
  return self->bar;
}

static void
ember_event_pane_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "document-changed", G_CALLBACK (document_changed_cb));
  ember_pane_observe (pane, "result-changed", G_CALLBACK (relist));
}

static void
ember_event_pane_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_EVENT_PANE (object)->worker, ember_worker_free);
  G_OBJECT_CLASS (ember_event_pane_parent_class)->dispose (object);
}

static void
ember_event_pane_class_init (EmberEventPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_event_pane_dispose;
  EMBER_PANE_CLASS (klass)->attach = ember_event_pane_attach;

  g_type_ensure (EMBER_TYPE_EVENT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-event-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, event_view);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, empty_label);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, bar);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, count_label);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, each_button);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, key_choice);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, key_names);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, keep_button);
  gtk_widget_class_bind_template_child (widget_class, EmberEventPane, compare_button);
  gtk_widget_class_bind_template_callback (widget_class, compare_cb);
  gtk_widget_class_bind_template_callback (widget_class, keep_cb);
  gtk_widget_class_bind_template_callback (widget_class, relist);
  gtk_widget_class_bind_template_callback (widget_class, sorted_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_buttons);

  gtk_widget_class_install_action (widget_class, "events.copy", NULL, copy_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "events.copy", NULL);
}

static void
ember_event_pane_init (EmberEventPane *self)
{
  static const EmberWorkerFuncs funcs = { list_run, list_done_cb, task_free,
                                          (GDestroyNotify) ember_event_list_free };

  self->worker = ember_worker_new (&funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_after (self, "map", G_CALLBACK (relist), NULL);
}
