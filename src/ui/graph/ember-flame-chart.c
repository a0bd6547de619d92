/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-strv.h"

#define MIN_LEGIBLE_PX 40

/* The share of the width that a call gets when it is shown among its neighbours. */
#define SHOWN_SHARE 0.5

G_DEFINE_FINAL_TYPE (EmberFlameChart, ember_flame_chart, EMBER_TYPE_PLOT)

gint64
ember_flame_chart_get_duration (EmberFlameChart *self)
{
  const EmberProfile *profile =
      self->time_index != NULL ? ember_time_index_get_profile (self->time_index) : NULL;

  return profile != NULL ? MAX (profile->end_ns - profile->start_ns, 1) : 1;
}

static void
update_actions (EmberFlameChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const EmberBox *call = self->chart.selected;
  const EmberCallDetails *details = self->details;
  gboolean can_find = self->time_index != NULL && (self->matches != NULL || self->selected_name != NULL);

  gtk_widget_action_set_enabled (widget, "chart.select-call-range",
                                 call != NULL && call->range.end_ns > call->range.start_ns);
  gtk_widget_action_set_enabled (widget, "chart.zoom-to-call", call != NULL);
  gtk_widget_action_set_enabled (widget, "chart.jump-to-waker",
                                 details != NULL && details->has_wait
                                     && details->wait.waker < EMBER_WAKER_INTERRUPT);
  gtk_widget_action_set_enabled (widget, "chart.follow-flow", details != NULL && details->n_flows_out > 0);
  gtk_widget_action_set_enabled (widget, "chart.follow-flow-back",
                                 details != NULL && details->flows->len > details->n_flows_out);
  gtk_widget_action_set_enabled (widget, "chart.find-next", can_find);
  gtk_widget_action_set_enabled (widget, "chart.find-previous", can_find);
}

static void
store_selection (EmberFlameChart *self, const char *name, const EmberBox *call)
{
  ember_str_set (&self->selected_name, name);
  self->chart.marked = EMBER_NONE;
  if (name != NULL && self->time_index != NULL)
    self->chart.marked =
        ember_profile_find_string (ember_time_index_get_profile (self->time_index), self->selected_name);

  self->chart.selected = call != NULL ? &self->selected_call : NULL;
  if (call != NULL)
    self->selected_call = *call;
  ember_clear_later (&self->details, ember_call_details_unref);
  self->chart.details = self->details =
      call != NULL ? ember_call_details_new (self->time_index, call, self->pointed_ns) : NULL;
  g_signal_emit_by_name (self, "details-changed");

  update_actions (self);
  ember_plot_redraw (EMBER_PLOT (self));
}

static void
fit_matches (EmberFlameChart *self)
{
  gboolean fits =
      self->matches != NULL && self->time_index != NULL
      && ember_profile_has_names_of (self->matches->profile, ember_time_index_get_profile (self->time_index));

  self->chart.matches = fits ? self->matches : NULL;
}

static const EmberProfile *
get_recording (const EmberTimeIndex *time_index)
{
  return time_index != NULL ? ember_profile_get_loaded (ember_time_index_get_profile (time_index)) : NULL;
}

void
ember_flame_chart_set_time_index (EmberFlameChart *self, EmberTimeIndex *time_index)
{
  gboolean is_other_recording = get_recording (time_index) != get_recording (self->time_index);

  if (time_index == self->time_index)
    return;

  ember_clear_later (&self->time_index, ember_time_index_unref);
  self->time_index = time_index != NULL ? ember_time_index_ref (time_index) : NULL;

  if (is_other_recording)
    {
      ember_clear_later (&self->lanes, ember_lanes_unref);
      g_clear_pointer (&self->chosen, g_free);
      self->chart.axis.range = (EmberRange){ 0, ember_flame_chart_get_duration (self) };
      self->gesture_axis = self->chart.axis;
    }

  fit_matches (self);
  store_selection (self, self->selected_name, NULL);
  ember_flame_chart_make_lanes (self);
  ember_plot_describe_selection (EMBER_PLOT (self));
}

EmberTimeIndex *
ember_flame_chart_get_time_index (EmberFlameChart *self)
{
  return self->time_index;
}

void
ember_flame_chart_set_threads (EmberFlameChart *self, const guint8 *chosen)
{
  const EmberProfile *profile =
      self->time_index != NULL ? ember_time_index_get_profile (self->time_index) : NULL;

  if (profile == NULL || ember_query_chosen_equal (chosen, self->chosen, profile))
    return;

  g_free (self->chosen);
  self->chosen = g_memdup2 (chosen, profile->n_threads);
  if (self->chart.selected != NULL && self->chosen != NULL && !self->chosen[self->selected_call.thread])
    store_selection (self, self->selected_name, NULL);

  ember_flame_chart_make_lanes (self);
  ember_plot_set_scroll (EMBER_PLOT (self), 0);
}

void
ember_flame_chart_set_options (EmberFlameChart *self, const EmberViewOptions *options)
{
  if (options->coloring == self->chart.coloring)
    return;

  self->chart.coloring = options->coloring;
  ember_plot_redraw (EMBER_PLOT (self));
}

void
ember_flame_chart_set_query (EmberFlameChart *self, const EmberQuery *query)
{
  g_clear_pointer (&self->query, ember_query_free);
  self->chart.query = self->query = ember_query_copy (query);
  ember_plot_redraw (EMBER_PLOT (self));
}

void
ember_flame_chart_set_matches (EmberFlameChart *self, EmberMatches *matches)
{
  if (matches == self->matches)
    return;

  ember_worker_cancel (self->finder);
  ember_clear_later (&self->matches, ember_matches_unref);
  self->matches = matches != NULL ? ember_matches_ref (matches) : NULL;
  fit_matches (self);
  update_actions (self);
  ember_plot_redraw (EMBER_PLOT (self));
}

void
ember_flame_chart_set_selected_range (EmberFlameChart *self, EmberRange range)
{
  if (ember_range_equal (range, self->chart.selected_range))
    return;

  self->chart.selected_range = range;
  ember_plot_redraw (EMBER_PLOT (self));
}

void
ember_flame_chart_select_range (EmberFlameChart *self, EmberRange range)
{
  g_signal_emit_by_name (self, "range-selected", range.start_ns, range.end_ns);
}

void
ember_flame_chart_set_selected_name (EmberFlameChart *self, const char *name)
{
  if (g_strcmp0 (name, self->selected_name) == 0)
    return;

  store_selection (self, name, NULL);
  ember_plot_describe_selection (EMBER_PLOT (self));
}

const char *
ember_flame_chart_get_selected_name (EmberFlameChart *self)
{
  return self->selected_name;
}

EmberCallDetails *
ember_flame_chart_get_details (EmberFlameChart *self)
{
  return self->details;
}

static const char *
get_stack_name (EmberFlameChart *self, EmberStackId stack)
{
  const EmberProfile *profile = ember_time_index_get_profile (self->time_index);

  return ember_profile_get_function_name (profile,
                                          ember_time_index_get_stacks (self->time_index)[stack].frame);
}

GStrv
ember_flame_chart_dup_selected_path (EmberFlameChart *self)
{
  const EmberStack *stacks;
  GStrv path;

  if (self->chart.selected == NULL)
    return NULL;

  stacks = ember_time_index_get_stacks (self->time_index);
  path = g_new0 (char *, stacks[self->selected_call.stack].depth + 1);
  for (EmberStackId stack = self->selected_call.stack; stack != EMBER_STACK_EMPTY;
       stack = stacks[stack].parent)
    path[stacks[stack].depth - 1] = g_strdup (get_stack_name (self, stack));

  return path;
}

void
ember_flame_chart_select (EmberFlameChart *self, const EmberBox *call)
{
  if (call == NULL && self->selected_name == NULL)
    return;

  store_selection (self, call != NULL ? get_stack_name (self, call->stack) : NULL, call);
  ember_plot_report_selection (EMBER_PLOT (self));
}

void
ember_flame_chart_set_visible_range (EmberFlameChart *self, EmberRange range)
{
  gint64 duration_ns = ember_flame_chart_get_duration (self);

  range.start_ns = CLAMP (range.start_ns, 0, duration_ns - 1);
  range.end_ns = CLAMP (range.end_ns, range.start_ns + 1, duration_ns);
  if (ember_range_equal (range, self->chart.axis.range))
    return;

  self->chart.axis.range = range;
  ember_plot_redraw (EMBER_PLOT (self));
}

EmberRange
ember_flame_chart_get_visible_range (EmberFlameChart *self)
{
  return self->chart.axis.range;
}

void
ember_flame_chart_move (EmberFlameChart *self, EmberRange visible)
{
  EmberRange old = self->chart.axis.range;

  ember_flame_chart_set_visible_range (self, visible);
  if (!ember_range_equal (old, self->chart.axis.range))
    g_signal_emit_by_name (self, "visible-changed");
}

/* Puts @range in the middle of a view that is @length_ns long. */
static void
center_on (EmberFlameChart *self, EmberRange range, long double length_ns)
{
  gint64 duration_ns = ember_flame_chart_get_duration (self);
  gint64 length = CLAMP (length_ns, 1, duration_ns);
  gint64 start =
      CLAMP (range.start_ns - (length - (range.end_ns - range.start_ns)) / 2, 0, duration_ns - length);

  ember_flame_chart_move (self, (EmberRange){ start, start + length });
}

void
ember_flame_chart_zoom_to_share (EmberFlameChart *self, EmberRange range, double share)
{
  center_on (self, range, (long double) (range.end_ns - range.start_ns) / share + 2);
}

static void
reveal_range (EmberFlameChart *self, EmberRange range, gboolean legibly)
{
  const EmberAxis *axis = &self->chart.axis;
  double start_px = ember_axis_get_x (axis, range.start_ns);
  double end_px = ember_axis_get_x (axis, range.end_ns);
  gboolean fits = end_px - start_px <= axis->width_px;

  if (legibly && (!fits || end_px - start_px < MIN_LEGIBLE_PX))
    ember_flame_chart_zoom_to_share (self, range, SHOWN_SHARE);
  else if (fits ? start_px < 0 || end_px > axis->width_px : end_px <= 0 || start_px >= axis->width_px)
    center_on (self, range, axis->range.end_ns - axis->range.start_ns);
}

void
ember_flame_chart_reveal_selection (EmberFlameChart *self, gboolean legibly)
{
  EmberBox call = self->selected_call;

  if (self->chart.selected == NULL)
    return;

  ember_flame_chart_reveal_row (self, call.thread, ember_box_get_depth (&call, self->time_index), legibly);
  reveal_range (self, call.range, legibly);
}

void
ember_flame_chart_show_instant (EmberFlameChart *self, guint32 thread, gint64 time_ns)
{
  EmberBox call;
  gboolean has_call = ember_time_index_find_innermost (self->time_index, thread, time_ns, &call);

  ember_flame_chart_select (self, has_call ? &call : NULL);
  ember_flame_chart_reveal_row (self, thread, has_call ? ember_box_get_depth (&call, self->time_index) : 0,
                                TRUE);
}

void
ember_flame_chart_show_call (EmberFlameChart *self, guint32 thread, guint32 depth, EmberRange range)
{
  EmberBox call;

  if (self->time_index == NULL)
    return;

  if (range.end_ns > range.start_ns
      && ember_time_index_find_recorded_call (self->time_index, thread, range.start_ns, depth, &call))
    {
      store_selection (self, get_stack_name (self, call.stack), &call);
      ember_plot_describe_selection (EMBER_PLOT (self));
      ember_flame_chart_reveal_selection (self, TRUE);
    }
  else
    {
      ember_flame_chart_reveal_row (self, thread, depth, TRUE);
      reveal_range (self, range, TRUE);
    }
}

static double
ember_flame_chart_arrange (EmberPlot *plot)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);

  self->chart.axis.width_px = MAX (gtk_widget_get_width (GTK_WIDGET (self)), 1);

  return self->lanes != NULL
             ? ember_chart_get_row_y (self->lanes->n_rows, ember_plot_get_row_height (plot), 0)
             : 0;
}

static void
ember_flame_chart_draw (EmberPlot *plot, EmberCanvas *canvas, EmberRect area)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);

  if (self->lanes != NULL)
    ember_chart_draw (&self->chart, canvas, area, ember_plot_get_scroll (plot));
}

static void
ember_flame_chart_finalize (GObject *object)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (object);

  ember_worker_free (self->finder);
  ember_clear_later (&self->lanes, ember_lanes_unref);
  ember_clear_later (&self->details, ember_call_details_unref);
  g_strfreev (self->pinned);
  g_free (self->lane_search);
  ember_clear_later (&self->time_index, ember_time_index_unref);
  ember_clear_later (&self->matches, ember_matches_unref);
  g_clear_pointer (&self->query, ember_query_free);
  g_free (self->chosen);
  g_free (self->selected_name);

  G_OBJECT_CLASS (ember_flame_chart_parent_class)->finalize (object);
}

static void
ember_flame_chart_class_init (EmberFlameChartClass *klass)
{
  EmberPlotClass *plot_class = EMBER_PLOT_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_flame_chart_finalize;
  plot_class->arrange = ember_flame_chart_arrange;
  plot_class->draw = ember_flame_chart_draw;
  ember_flame_chart_class_add_hits (plot_class);

  g_signal_new ("range-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT64,
                G_TYPE_INT64);
  g_signal_new ("range-drag", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  g_signal_new ("jumped", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT,
                G_TYPE_INT64);
  g_signal_new ("details-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("visible-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("search-finished", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_BOOLEAN);

  ember_flame_chart_class_add_input (GTK_WIDGET_CLASS (klass));
}

static void
ember_flame_chart_init (EmberFlameChart *self)
{
  self->chart = (EmberChart){
    .axis = { { 0, 1 }, 1 },
    .marked = EMBER_NONE,
    .selected_range = EMBER_RANGE_ALL,
    .can_fold = TRUE,
  };
  self->pointed_ns = -1;
  self->finder = ember_flame_chart_make_finder (self);

  ember_flame_chart_add_input (self);
  update_actions (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Flame Chart"),
                                  -1);
}
