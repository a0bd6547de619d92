/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-table-pane.h"

#include <glib/gi18n.h>

#include "ember-clipboard.h"
#include "ember-column-choice.h"
#include "ember-event-pane.h"
#include "ember-label-keys.h"
#include "ember-menus.h"
#include "ember-rows.h"
#include "ember-settings.h"
#include "ember-table-view.h"
#include "ember-units.h"
#include "ember-worker.h"

/* Up to here a listing takes a millisecond or two, and is made at once, so that it is painted with its
 * graph. */
#define QUICK_ROWS 5000
#define QUICK_NODES 100000

struct _EmberTablePane
{
  EmberPane parent_instance;

  EmberTableView *table_view;
  GtkWidget *function_page;
  EmberEventPane *event_pane;
  GtkBox *bar;
  GtkWidget *function_bar;
  GtkToggleButton *flat_button;
  GtkToggleButton *tree_button;
  GtkToggleButton *markers_button;
  GtkToggleButton *counters_button;
  GtkToggleButton *labels_button;
  GtkInscription *count_label;
  GtkMenuButton *columns_button;
  GtkLabel *empty_label;
  GMenuModel *row_menu;

  GActionGroup *column_actions;
  GHashTable *folds;
  EmberWorker *worker;
  gboolean has_waits;      /* in the whole recording or a range since, so that no column goes during a drag */
  gboolean is_following;   /* the view's selection is changing to match the table's */
  gboolean wants_selected; /* the next listing scrolls to the selection */
};

G_DEFINE_FINAL_TYPE (EmberTablePane, ember_table_pane, EMBER_TYPE_PANE)

typedef struct
{
  EmberResult *result;
  EmberListingOptions options; /* with its own folds */
} Task;

static gboolean
shows_tree (EmberTablePane *self)
{
  return ember_view_get_request (ember_pane_get_view (self))->lists_tree;
}

static guint
follow_selection (EmberTablePane *self)
{
  EmberView *view = ember_pane_get_view (self);
  const EmberListing *listing = ember_table_view_get_listing (self->table_view);
  guint line = listing != NULL ? ember_listing_find (listing, ember_view_get_selected_name (view),
                                                     ember_view_get_selected_path (view))
                               : EMBER_NONE;

  ember_table_view_select (self->table_view, line);

  return line;
}

static const char *
explain_miss (const EmberProfile *profile)
{
  return ember_profile_has (profile, EMBER_FEATURE_LABELS | EMBER_FEATURE_MARKERS)
             ? _ ("No function matches the search. Markers and labels are searched in their own tables.")
             : _ ("No name matches the search");
}

static void
update_labels (EmberTablePane *self, const EmberListing *listing)
{
  guint32 n_rows = ember_result_get_table (listing->result)->n_rows;
  gboolean is_searched = listing->result->search != NULL;
  g_autofree char *shown = ember_format_count (listing->n_lines);
  g_autofree char *all = ember_format_count (n_rows);
  g_autofree char *count =
      is_searched ? g_strdup_printf (ngettext ("%s of %s row", "%s of %s rows", n_rows), shown, all)
                  : g_strdup_printf (ngettext ("%s row", "%s rows", n_rows), all);

  gtk_inscription_set_text (self->count_label, listing->branches == NULL ? count : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), listing->n_lines == 0);
  if (listing->n_lines == 0)
    gtk_label_set_text (self->empty_label, is_searched && n_rows > 0
                                               ? explain_miss (listing->result->document->profile)
                                               : _ ("Nothing to list"));
}

/* Takes @listing. */
static void
show_listing (EmberTablePane *self, EmberListing *listing)
{
  EmberColumnWish wishes[EMBER_N_COLUMNS] = { 0 };
  const EmberCallgraph *graph = listing->table->graph;
  EmberWeight total = ember_callgraph_get_total_weight (graph, EMBER_ROOT_NODE);
  guint line;

  self->has_waits = ember_weight_get_off_cpu (&total) != 0
                    || (self->has_waits && !ember_range_is_all (graph->query->range));
  ember_column_choice_apply (self->column_actions, listing->table, self->has_waits, wishes);
  ember_table_view_show (self->table_view, listing, wishes);
  update_labels (self, listing);

  line = follow_selection (self);
  if (self->wants_selected && line != EMBER_NONE)
    ember_table_view_scroll_to (self->table_view, line);
  self->wants_selected = FALSE;
}

static void
task_free (gpointer data)
{
  g_autofree Task *task = data;

  ember_result_unref (task->result);
  g_hash_table_unref (task->options.folds);
}

static gpointer
list_run (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;

  return ember_listing_new (task->result, &task->options);
}

static void
list_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  if (output != NULL)
    show_listing (owner, output);
}

static const EmberWorkerFuncs list_funcs = {
  list_run,
  list_done_cb,
  task_free,
  (GDestroyNotify) ember_listing_free,
};

static gboolean
is_quick (EmberTablePane *self, const EmberResult *result)
{
  return ember_result_get_table (result)->n_rows <= QUICK_ROWS
         && (!shows_tree (self) || result->drawn->n_nodes <= QUICK_NODES);
}

static void
relist (EmberTablePane *self)
{
  EmberView *view = ember_pane_get_view (self);
  Task task = { view != NULL ? ember_view_get_result (view) : NULL };

  if (task.result == NULL || self->worker == NULL)
    return;

  task.options = ember_request_get_listing_options (ember_view_get_request (view));
  task.options.folds = self->folds;

  if (is_quick (self, task.result))
    {
      ember_worker_cancel (self->worker);
      show_listing (self, ember_listing_new (task.result, &task.options));
      return;
    }

  ember_result_ref (task.result);
  task.options.folds = ember_folds_copy (self->folds);
  ember_worker_queue (self->worker, g_memdup2 (&task, sizeof task));
}

static void
show_functions (EmberTablePane *self)
{
  gtk_toggle_button_set_active (shows_tree (self) ? self->tree_button : self->flat_button, TRUE);
}

static gboolean
has_labeled_rows (const EmberProfile *profile)
{
  const EmberLabelKeys *keys = ember_label_keys_get (profile);

  return keys->n_keys > 0 && keys->keys[0].n_rows > 0;
}

static void
offer (EmberTablePane *self, GtkToggleButton *button, gboolean has_data)
{
  gtk_widget_set_visible (GTK_WIDGET (button), has_data);
  if (!has_data && gtk_toggle_button_get_active (button))
    show_functions (self);
}

static void
document_changed_cb (EmberTablePane *self)
{
  EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));

  ember_worker_cancel (self->worker);
  g_hash_table_remove_all (self->folds);
  ember_table_view_show (self->table_view, NULL, NULL);

  offer (self, self->markers_button, profile != NULL && ember_profile_has (profile, EMBER_FEATURE_MARKERS));
  offer (self, self->counters_button, profile != NULL && ember_profile_has (profile, EMBER_FEATURE_COUNTERS));
  offer (self, self->labels_button, profile != NULL && has_labeled_rows (profile));

  if (profile != NULL && profile->n_stacks <= 1 && ember_profile_has (profile, EMBER_FEATURE_MARKERS))
    gtk_toggle_button_set_active (self->markers_button, TRUE);
}

static void
listing_changed_cb (EmberTablePane *self)
{
  self->wants_selected = shows_tree (self) && !gtk_toggle_button_get_active (self->tree_button);
  if (gtk_widget_get_visible (self->function_page))
    show_functions (self);
  ember_folds_reveal (self->folds, ember_view_get_selected_path (ember_pane_get_view (self)));
  ember_table_view_scroll_to (self->table_view, 0);
  relist (self);
}

static void
reveal_selection (EmberTablePane *self)
{
  if (self->is_following)
    return;

  if (shows_tree (self))
    {
      ember_folds_reveal (self->folds, ember_view_get_selected_path (ember_pane_get_view (self)));
      self->wants_selected = TRUE;
      relist (self);
    }
  else
    follow_selection (self);
}

static void
kind_toggled_cb (EmberTablePane *self, GtkToggleButton *button)
{
  gboolean lists_functions = button == self->flat_button || button == self->tree_button;
  EmberRequest *request;

  if (!gtk_toggle_button_get_active (button))
    return;

  gtk_widget_set_visible (self->function_page, lists_functions);
  gtk_widget_set_visible (self->function_bar, lists_functions);
  if (!lists_functions)
    ember_event_pane_set_kind (self->event_pane, button == self->markers_button    ? EMBER_LIST_MARKER_NAMES
                                                 : button == self->counters_button ? EMBER_LIST_COUNTERS
                                                                                   : EMBER_LIST_LABELS);
  gtk_widget_set_visible (GTK_WIDGET (self->event_pane), !lists_functions);
  if (!lists_functions)
    return;

  request = ember_view_edit (ember_pane_get_view (self));
  request->lists_tree = button == self->tree_button;
  ember_view_apply (ember_pane_get_view (self), request);
  reveal_selection (self);
}

/* EMBER_NONE unless exactly one is selected. */
static guint
get_selected_line (EmberTablePane *self)
{
  const GtkBitset *lines = ember_table_view_get_selection (self->table_view);

  return gtk_bitset_get_size (lines) == 1 ? gtk_bitset_get_minimum (lines) : EMBER_NONE;
}

static void
lines_selected_cb (EmberTablePane *self)
{
  const EmberListing *listing = ember_table_view_get_listing (self->table_view);
  guint line = get_selected_line (self);
  g_auto (GStrv) path = NULL;

  if (line == EMBER_NONE)
    return;

  if (listing->branches != NULL || listing->result->graph->group_depth > 0)
    path = ember_listing_dup_path (listing, line);

  self->is_following = TRUE;
  ember_view_select (ember_pane_get_view (self),
                     listing->table->rows[ember_listing_get_row (listing, line)].name,
                     (const char *const *) path);
  self->is_following = FALSE;
}

/* A second click on a title turns the order around. */
static void
sorted_cb (EmberTablePane *self, EmberColumn column)
{
  EmberRequest *request = ember_view_edit (ember_pane_get_view (self));

  request->reverse = column == ember_table_view_get_listing (self->table_view)->sort && !request->reverse;
  request->sort = column;
  ember_view_apply (ember_pane_get_view (self), request);
}

static void
toggled_cb (EmberTablePane *self, guint line)
{
  const EmberBranch *branch =
      ember_listing_get_branch (ember_table_view_get_listing (self->table_view), line);

  ember_folds_set (self->folds, branch->key, !branch->is_open);
  relist (self);
}

/* A branch opens or closes; a function's widest box fills the graph. */
static void
activated_cb (EmberTablePane *self, guint line)
{
  const EmberListing *listing = ember_table_view_get_listing (self->table_view);
  g_auto (GStrv) path = listing->branches == NULL ? ember_listing_dup_path (listing, line) : NULL;

  if (listing->branches != NULL)
    toggled_cb (self, line);
  else if (path != NULL)
    ember_view_set_zoom (ember_pane_get_view (self), (const char *const *) path);
}

static void
menu_cb (EmberTablePane *self, double x, double y)
{
  ember_menu_popup_for_selection (GTK_WIDGET (self->table_view), self->row_menu, x, y);
}

static void
menu_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberTablePane *self = EMBER_TABLE_PANE (widget);
  const GtkBitset *lines = ember_table_view_get_selection (self->table_view);
  guint line = gtk_bitset_get_minimum (lines);

  if (!gtk_bitset_is_empty (lines))
    menu_cb (self, gtk_widget_get_width (widget) / 4.0, ember_table_view_get_line_y (self->table_view, line));
}

static void
copy_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberTablePane *self = EMBER_TABLE_PANE (widget);
  const EmberListing *listing = ember_table_view_get_listing (self->table_view);
  const GtkBitset *lines = ember_table_view_get_selection (self->table_view);
  g_autofree guint32 *rows = g_new (guint32, gtk_bitset_get_size (lines) + 1);
  g_autofree char *text = NULL;
  guint32 n_rows = 0;
  GtkBitsetIter iter;
  guint line;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, lines, &line); more;
       more = gtk_bitset_iter_next (&iter, &line))
    rows[n_rows++] = line;
  if (n_rows == 0)
    return;

  text = ember_rows_dup_tsv (listing, rows, n_rows);
  ember_clipboard_set_text (widget, text);
}

static void
ember_table_pane_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "document-changed", G_CALLBACK (document_changed_cb));
  ember_pane_observe (pane, "result-changed", G_CALLBACK (relist));
  ember_pane_observe (pane, "listing-changed", G_CALLBACK (listing_changed_cb));
  ember_pane_observe (pane, "selection-changed", G_CALLBACK (reveal_selection));
  g_signal_connect_object (ember_settings_get (), "changed::" EMBER_COLUMN_CHOICE_KEY, G_CALLBACK (relist),
                           pane, G_CONNECT_SWAPPED);
}

static void
ember_table_pane_dispose (GObject *object)
{
  EmberTablePane *self = EMBER_TABLE_PANE (object);

  g_clear_pointer (&self->worker, ember_worker_free);
  g_clear_pointer (&self->folds, g_hash_table_unref);
  g_clear_object (&self->column_actions);

  G_OBJECT_CLASS (ember_table_pane_parent_class)->dispose (object);
}

static void
ember_table_pane_class_init (EmberTablePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_table_pane_dispose;
  EMBER_PANE_CLASS (klass)->attach = ember_table_pane_attach;

  g_type_ensure (EMBER_TYPE_EVENT_PANE);
  g_type_ensure (EMBER_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-table-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, table_view);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, function_page);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, event_pane);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, bar);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, function_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, flat_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, tree_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, markers_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, counters_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, labels_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, count_label);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, columns_button);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, empty_label);
  gtk_widget_class_bind_template_child (widget_class, EmberTablePane, row_menu);
  gtk_widget_class_bind_template_callback (widget_class, kind_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, sorted_cb);
  gtk_widget_class_bind_template_callback (widget_class, toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, menu_cb);
  gtk_widget_class_bind_template_callback (widget_class, activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, lines_selected_cb);

  gtk_widget_class_install_action (widget_class, "table.copy", NULL, copy_action);
  gtk_widget_class_install_action (widget_class, "table.menu", NULL, menu_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "table.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu", NULL);
}

static void
ember_table_pane_init (EmberTablePane *self)
{
  g_autoptr (GMenuModel) columns_menu = ember_column_choice_new_menu ();

  self->folds = ember_folds_new ();
  self->worker = ember_worker_new (&list_funcs, self);
  self->column_actions = ember_column_choice_new_actions ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_box_append (self->bar, ember_event_pane_get_bar (self->event_pane));
  g_object_bind_property (self->event_pane, "visible", ember_event_pane_get_bar (self->event_pane), "visible",
                          G_BINDING_SYNC_CREATE);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "column", self->column_actions);
  ember_menu_button_defer (self->columns_button, columns_menu);
}
