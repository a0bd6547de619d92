/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-graph-pane.h"

#include <glib/gi18n.h>

#include "ember-flame-chart.h"
#include "ember-flame-graph.h"
#include "ember-menus.h"
#include "ember-stack.h"
#include "ember-worker.h"

struct _EmberGraphPane
{
  EmberPane parent_instance;

  GtkStack *stack;
  EmberFlameGraph *graph;
  EmberFlameChart *chart;
  GtkLabel *note_title;
  GtkLabel *note_text;
  GMenuModel *graph_menu;
  GMenuModel *chart_menu;

  EmberWorker *chart_worker;
  EmberQuery *chart_query; /* of the index that the chart has, or is about to get; NULL if there is none */

  gboolean has_waiting_find; /* for the matches, or for the chart's index */
  gboolean finds_forward;
  gboolean has_waiting_call;
  EmberCall waiting_call; /* for the chart's index; with a depth of 0, the innermost at its start */
};

G_DEFINE_FINAL_TYPE (EmberGraphPane, ember_graph_pane, EMBER_TYPE_PANE)

static gboolean
is_chart (EmberGraphPane *self)
{
  return ember_view_get_mode (ember_pane_get_view (self)) == EMBER_VIEW_CHART;
}

static void
show_note (EmberGraphPane *self, const char *title, const char *reason, const char *advice)
{
  g_autofree char *text = g_strjoin ("\n\n", reason, advice, NULL);

  gtk_label_set_text (self->note_title, title);
  gtk_label_set_text (self->note_text, text);
  ember_stack_show (self->stack, "note");
}

static void
explain_lack (EmberGraphPane *self, const EmberProfile *profile)
{
  if (is_chart (self))
    show_note (self, _ ("No Timeline in This File"),
               _ ("A flame chart needs to know when each stack was seen."),
               ember_profile_get_advice (profile, EMBER_FEATURE_TIMELINE));
  else if (ember_profile_has (profile, EMBER_FEATURE_STATES))
    show_note (self, _ ("No Waiting in This Metric"),
               _ ("It does not tell time on the CPU from time off it. Choose another metric above."), NULL);
  else
    show_note (self, _ ("No Waiting in This File"), _ ("It does not tell time on the CPU from time off it."),
               ember_profile_get_advice (profile, EMBER_FEATURE_STATES));
}

static void
choose_page (EmberGraphPane *self)
{
  EmberView *view = ember_pane_get_view (self);
  const EmberResult *result = ember_view_get_result (view);

  if (result != NULL && !ember_view_can_draw (view))
    explain_lack (self, ember_view_get_profile (view));
  else if (!is_chart (self))
    ember_stack_show (self->stack, "graph");
  else if (ember_flame_chart_get_time_index (self->chart) != NULL)
    ember_stack_show (self->stack, "chart");
  else if (result == NULL || ember_view_is_indexing_time (view) || ember_worker_is_busy (self->chart_worker))
    ember_stack_show (self->stack, "waiting");
  else
    show_note (self, _ ("No Room for the Flame Chart"), _ ("It needs more memory than the budget leaves."),
               NULL);
}

/* Filters can change every row of the chart, so its index is made in a worker, and only while it is shown. */
static void
update_chart_index (EmberGraphPane *self)
{
  EmberView *view = ember_pane_get_view (self);
  EmberResult *result = ember_view_get_result (view);
  g_autoptr (EmberQuery) query = NULL;

  if (!is_chart (self) || result == NULL || ember_view_get_time_index (view) == NULL)
    return;

  query = ember_time_index_dup_chart_query (result->plain->query);
  if (self->chart_query != NULL && ember_query_equal (query, self->chart_query))
    return;

  g_clear_pointer (&self->chart_query, ember_query_free);
  self->chart_query = g_steal_pointer (&query);
  ember_worker_restart (self->chart_worker, ember_result_ref (result));
}

static gboolean
is_chart_ready (EmberGraphPane *self)
{
  return ember_flame_chart_get_time_index (self->chart) != NULL && !ember_worker_is_busy (self->chart_worker);
}

static void
update_result (EmberGraphPane *self)
{
  const EmberResult *result = ember_view_get_result (ember_pane_get_view (self));

  if (result != NULL && result->comparison != NULL)
    ember_flame_graph_set_comparison (self->graph, result->comparison, result->request->side);
  else
    ember_flame_graph_set_graph (self->graph, result != NULL ? result->drawn : NULL);

  ember_flame_graph_set_matches (self->graph, result != NULL ? result->drawn_matches : NULL);
  ember_flame_chart_set_matches (self->chart, result != NULL ? result->matches : NULL);
  update_chart_index (self);
  choose_page (self);

  /* The frame still has to wait for the panel's worker, so there is time for this. */
  if (ember_view_is_dragging (ember_pane_get_view (self)))
    ember_plot_prepare (EMBER_PLOT (self->graph));

  if (self->has_waiting_find && result != NULL)
    ember_graph_pane_find (self, self->finds_forward);
}

static void
update_call (EmberGraphPane *self)
{
  if (ember_pane_get_view (self) != NULL)
    ember_view_set_call (ember_pane_get_view (self),
                         is_chart (self) ? ember_flame_chart_get_details (self->chart) : NULL);
}

static void
update_options (EmberGraphPane *self)
{
  const EmberRequest *request = ember_view_get_request (ember_pane_get_view (self));
  const EmberViewOptions *options = &request->view;

  if (!is_chart (self))
    ember_flame_graph_set_options (self->graph, options);
  ember_flame_chart_set_options (self->chart, options);
  ember_flame_chart_set_lane_options (self->chart, request->pinned_threads, request->lane_search);
  update_call (self);
  update_chart_index (self);
  choose_page (self);
}

static void
update_selection (EmberGraphPane *self)
{
  EmberView *view = ember_pane_get_view (self);
  const char *name = ember_view_get_selected_name (view);

  ember_flame_graph_set_selection (self->graph, name, ember_view_get_selected_path (view));
  ember_flame_chart_set_selected_name (self->chart, name);
}

static void
update_zoom (EmberGraphPane *self)
{
  ember_flame_graph_set_zoom_path (self->graph, ember_view_get_zoom (ember_pane_get_view (self)));
}

static void
update_visible (EmberGraphPane *self)
{
  if (ember_flame_chart_get_time_index (self->chart) != NULL)
    ember_flame_chart_set_visible_range (self->chart, ember_view_get_visible (ember_pane_get_view (self)));
}

static void
update_chart_query (EmberGraphPane *self)
{
  EmberView *view = ember_pane_get_view (self);
  const EmberQuery *query = ember_view_get_query (view);
  g_autofree guint8 *chosen = NULL;

  if (ember_view_get_time_index (view) == NULL)
    return;

  chosen = ember_query_choose_threads (query, ember_view_get_profile (view));
  ember_flame_chart_set_threads (self->chart, chosen);
  ember_flame_chart_set_selected_range (self->chart, query->range);
}

static void
chart_moved_cb (EmberGraphPane *self)
{
  ember_view_set_visible (ember_pane_get_view (self), ember_flame_chart_get_visible_range (self->chart));
}

static void
chart_selected_cb (EmberGraphPane *self)
{
  EmberView *view = ember_pane_get_view (self);
  const EmberQuery *query = ember_view_get_query (view);
  g_auto (GStrv) path = NULL;

  /* The chart's stacks are paths of the graph, unless that is grouped or inverted. */
  if (query->grouping == EMBER_GROUP_ALL && !query->bottom_up)
    path = ember_flame_chart_dup_selected_path (self->chart);

  if (query->by == EMBER_BY_FUNCTION)
    ember_view_select (view, ember_flame_chart_get_selected_name (self->chart), (const char *const *) path);
}

static void
show_call_cb (EmberGraphPane *self, const EmberCall *call)
{
  self->waiting_call = *call;
  self->has_waiting_call = !is_chart_ready (self);
  if (self->has_waiting_call)
    return;

  if (call->depth > 0)
    ember_flame_chart_show_call (self->chart, call->thread, call->depth, call->range);
  else
    ember_flame_chart_show_instant (self->chart, call->thread, call->range.start_ns);
  update_visible (self);
}

static void
go_to_instant_cb (EmberGraphPane *self, guint thread, gint64 time_ns)
{
  show_call_cb (self, &(EmberCall){ thread, .range = { time_ns, time_ns } });
}

static void
chart_jumped_cb (EmberGraphPane *self, guint thread, gint64 time_ns)
{
  ember_view_go_to_instant (ember_pane_get_view (self), thread, time_ns);
}

static gpointer
build_chart_index (gpointer input, EmberJob *job, GError **error)
{
  const EmberResult *result = input;

  return ember_analyzer_dup_chart_index (result->document->analyzer, result->plain->query, job);
}

static void
chart_index_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberGraphPane *self = owner;
  g_autoptr (EmberTimeIndex) time_index = output;

  ember_flame_chart_set_time_index (self->chart, time_index);
  ember_flame_chart_set_query (self->chart, self->chart_query);
  update_chart_query (self);
  update_visible (self);
  update_selection (self);
  update_result (self);

  if (time_index != NULL && self->has_waiting_call)
    show_call_cb (self, &self->waiting_call);
}

static void
update_time_index (EmberGraphPane *self)
{
  self->has_waiting_find = FALSE;
  if (ember_view_get_time_index (ember_pane_get_view (self)) == NULL)
    self->has_waiting_call = FALSE;

  ember_worker_cancel (self->chart_worker);
  g_clear_pointer (&self->chart_query, ember_query_free);
  ember_flame_chart_set_time_index (self->chart, NULL);
  update_result (self);
}

static void
graph_selected_cb (EmberGraphPane *self)
{
  ember_view_select (ember_pane_get_view (self), ember_flame_graph_get_selected_name (self->graph),
                     ember_flame_graph_get_selected_path (self->graph));
}

static void
graph_zoomed_cb (EmberGraphPane *self)
{
  ember_view_set_zoom (ember_pane_get_view (self), ember_flame_graph_get_zoom_path (self->graph));
}

static void
chart_range_cb (EmberGraphPane *self, gint64 start_ns, gint64 end_ns)
{
  ember_view_set_range_between (ember_pane_get_view (self), start_ns, end_ns);
}

static void
chart_drag_cb (EmberGraphPane *self, gboolean has_begun)
{
  if (has_begun)
    ember_view_begin_drag (ember_pane_get_view (self));
  else
    ember_view_end_drag (ember_pane_get_view (self));
}

static void
chart_searched_cb (EmberGraphPane *self, gboolean found)
{
  if (!found)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.toast", "s", _ ("No call matches"));
}

static void
context_menu_cb (EmberGraphPane *self, double x, double y, GtkWidget *widget)
{
  GMenuModel *own = is_chart (self) ? self->chart_menu : self->graph_menu;

  if (ember_view_get_selected_name (ember_pane_get_view (self)) != NULL)
    ember_menu_popup_for_selection (widget, own, x, y);
  else
    ember_menu_popup (widget, own, x, y);
}

static gboolean
comes_before (const EmberCallgraph *graph, guint32 a, guint32 b, gboolean forward)
{
  gint64 a_total = ember_callgraph_get_total (graph, a);
  gint64 b_total = ember_callgraph_get_total (graph, b);

  return a != b && (a_total != b_total ? a_total > b_total : a < b) == forward;
}

/* Wraps around. EMBER_NONE if nothing matches. */
static guint32
find_node (const EmberCallgraph *graph, const EmberMatches *matches, guint32 from, gboolean forward)
{
  gboolean has_start = from != EMBER_NONE && ember_matches_has (matches, graph->nodes[from].name_id);
  guint32 first = EMBER_NONE;
  guint32 next = EMBER_NONE;

  for (guint32 node = 1; node < graph->n_nodes; node++)
    {
      if (!ember_matches_has (matches, graph->nodes[node].name_id)
          || ember_callgraph_get_total (graph, node) == 0)
        continue;

      if (first == EMBER_NONE || comes_before (graph, node, first, forward))
        first = node;
      if (has_start && comes_before (graph, from, node, forward)
          && (next == EMBER_NONE || comes_before (graph, node, next, forward)))
        next = node;
    }

  return next != EMBER_NONE ? next : first;
}

static gboolean
starts_with (const char *const *path, const char *const *start)
{
  for (guint i = 0; start != NULL && start[i] != NULL; i++)
    if (g_strcmp0 (path[i], start[i]) != 0)
      return FALSE;

  return TRUE;
}

void
ember_graph_pane_find (EmberGraphPane *self, gboolean forward)
{
  EmberView *view = ember_pane_get_view (self);
  g_autoptr (EmberResult) result = ember_result_ref (ember_view_get_result (view));
  g_auto (GStrv) path = NULL;
  guint32 node;

  self->finds_forward = forward;
  self->has_waiting_find =
      (ember_request_compare (result->request, ember_view_get_request (view)) & EMBER_REQUEST_SEARCH) != 0
      || (is_chart (self) && ember_worker_is_busy (self->chart_worker));
  if (self->has_waiting_find)
    return;

  if (is_chart (self) && is_chart_ready (self))
    {
      ember_flame_chart_find (self->chart, forward);
      return;
    }

  node = find_node (result->drawn, result->drawn_matches, ember_flame_graph_get_selected_node (self->graph),
                    forward);
  if (node == EMBER_NONE)
    return;

  path = ember_callgraph_dup_path (result->drawn, node);
  if (!starts_with ((const char *const *) path, ember_view_get_zoom (view)))
    ember_view_set_zoom (view, NULL);
  ember_view_select (view, ember_callgraph_get_name (result->drawn, node), (const char *const *) path);
}

void
ember_graph_pane_focus (EmberGraphPane *self)
{
  if (ember_view_can_draw (ember_pane_get_view (self)))
    gtk_widget_grab_focus (is_chart (self) ? GTK_WIDGET (self->chart) : GTK_WIDGET (self->graph));
}

static void
ember_graph_pane_attach (EmberPane *pane)
{
  EmberGraphPane *self = EMBER_GRAPH_PANE (pane);

  ember_pane_observe (pane, "time-index-changed", G_CALLBACK (update_time_index));
  ember_pane_observe (pane, "query-changed", G_CALLBACK (update_chart_query));
  ember_pane_observe (pane, "result-changed", G_CALLBACK (update_result));
  ember_pane_observe (pane, "mode-changed", G_CALLBACK (update_options));
  ember_pane_observe (pane, "visible-changed", G_CALLBACK (update_visible));
  ember_pane_observe (pane, "zoom-changed", G_CALLBACK (update_zoom));
  ember_pane_observe (pane, "selection-changed", G_CALLBACK (update_selection));
  g_signal_connect_object (ember_pane_get_view (self), "go-to-instant", G_CALLBACK (go_to_instant_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (ember_pane_get_view (self), "show-call", G_CALLBACK (show_call_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
ember_graph_pane_dispose (GObject *object)
{
  EmberGraphPane *self = EMBER_GRAPH_PANE (object);

  g_clear_pointer (&self->chart_worker, ember_worker_free);
  g_clear_pointer (&self->chart_query, ember_query_free);

  G_OBJECT_CLASS (ember_graph_pane_parent_class)->dispose (object);
}

static void
ember_graph_pane_class_init (EmberGraphPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_graph_pane_dispose;
  EMBER_PANE_CLASS (klass)->attach = ember_graph_pane_attach;

  g_type_ensure (EMBER_TYPE_FLAME_CHART);
  g_type_ensure (EMBER_TYPE_FLAME_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-graph-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, graph);
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, chart);
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, note_title);
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, note_text);
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, graph_menu);
  gtk_widget_class_bind_template_child (widget_class, EmberGraphPane, chart_menu);
  gtk_widget_class_bind_template_callback (widget_class, chart_drag_cb);
  gtk_widget_class_bind_template_callback (widget_class, chart_jumped_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_call);
  gtk_widget_class_bind_template_callback (widget_class, chart_moved_cb);
  gtk_widget_class_bind_template_callback (widget_class, chart_range_cb);
  gtk_widget_class_bind_template_callback (widget_class, chart_searched_cb);
  gtk_widget_class_bind_template_callback (widget_class, chart_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, context_menu_cb);
  gtk_widget_class_bind_template_callback (widget_class, graph_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, graph_zoomed_cb);
}

static void
ember_graph_pane_init (EmberGraphPane *self)
{
  static const EmberWorkerFuncs funcs = { build_chart_index, chart_index_done_cb,
                                          (GDestroyNotify) ember_result_unref,
                                          (GDestroyNotify) ember_time_index_unref };

  self->chart_worker = ember_worker_new (&funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
