/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What lies at a point of the chart, how it is described, and what a click on it does. */

#include "ember-flame-chart-private.h"

#include <math.h>

#include "ember-describe.h"
#include "ember-lane-painter.h"

/* The share of the width that a call gets when it is zoomed to. */
#define FILLING_SHARE 0.9

static const EmberLane *
get_lane_at (EmberFlameChart *self, double y, guint32 *depth)
{
  EmberPlot *plot = EMBER_PLOT (self);

  if (self->lanes == NULL)
    return NULL;

  return ember_chart_get_lane_at (&self->chart, y, ember_plot_get_row_height (plot),
                                  ember_plot_get_scroll (plot), depth);
}

static gboolean
hit (EmberFlameChart *self, double x, double y, EmberBox *call)
{
  guint32 depth;
  const EmberLane *lane = get_lane_at (self, y, &depth);

  return lane != NULL && ember_lanes_hit (self->lanes, lane, depth, &self->chart.axis, x, call);
}

static gboolean
locate_call (EmberFlameChart *self, const EmberBox *call, EmberRect *rect, GString *description)
{
  const EmberLane *lane = ember_lanes_find_thread (self->lanes, call->thread);
  double row_px = ember_plot_get_row_height (EMBER_PLOT (self));
  guint64 row;

  if (lane == NULL)
    return FALSE;

  row =
      lane->first_row + MIN (ember_box_get_depth (call, self->time_index), ember_lane_get_shown_depth (lane));
  *rect = ember_chart_get_rect (
      &self->chart, call->range,
      ember_chart_get_row_y (row, row_px, ember_plot_get_scroll (EMBER_PLOT (self))), row_px);
  if (description != NULL)
    ember_describe_chart_box (description, self->time_index, call);

  return TRUE;
}

static double
get_share_at (EmberFlameChart *self, const EmberLane *lane, double y)
{
  return ember_chart_get_share_at (lane, y, ember_plot_get_row_height (EMBER_PLOT (self)),
                                   ember_plot_get_scroll (EMBER_PLOT (self)));
}

static const EmberMarker *
hit_marker (EmberFlameChart *self, double x, double y)
{
  guint32 depth;
  const EmberLane *lane = get_lane_at (self, y, &depth);

  return lane != NULL && depth > 0
             ? ember_lane_hit_marker (self->lanes, lane, &self->chart.axis, x, get_share_at (self, lane, y))
             : NULL;
}

/* A marker, or the value of a counter. */
static gboolean
locate_point (EmberFlameChart *self, double x, double y, EmberRect *rect, GString *description)
{
  double row_px = ember_plot_get_row_height (EMBER_PLOT (self));
  const EmberMarker *marker = hit_marker (self, x, y);
  g_autofree char *text = NULL;
  guint32 depth;
  const EmberLane *lane = get_lane_at (self, y, &depth);

  if (marker == NULL && (lane == NULL || lane->kind != EMBER_LANE_COUNTER))
    return FALSE;

  *rect = (EmberRect){ floor (x),
                       ember_chart_get_row_y (lane->first_row + depth, row_px,
                                              ember_plot_get_scroll (EMBER_PLOT (self))),
                       1, row_px };
  if (marker != NULL)
    *rect = ember_chart_get_rect (&self->chart,
                                  ember_marker_get_range (marker, ember_lanes_get_profile (self->lanes)),
                                  rect->y, row_px);
  if (description != NULL)
    g_string_append (description, text = ember_lane_describe_point (self->lanes, lane, &self->chart.axis, x,
                                                                    get_share_at (self, lane, y),
                                                                    self->chart.selected_range));
  return TRUE;
}

static void
describe_wait (EmberFlameChart *self, const EmberWait *wait, GString *description)
{
  g_autofree char *sentence = ember_describe_wait (ember_lanes_get_profile (self->lanes), wait);

  g_string_append_printf (description, "\n%s", sentence);
}

static gboolean
ember_flame_chart_locate (EmberPlot *plot, double x, double y, EmberRect *rect, GString *description)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);
  EmberBox call;
  EmberWait wait;

  if (self->is_dragging)
    return FALSE;
  if (!hit (self, x, y, &call) || !locate_call (self, &call, rect, description))
    return locate_point (self, x, y, rect, description);

  if (description != NULL
      && ember_wait_find (ember_lanes_get_profile (self->lanes), call.thread,
                          ember_axis_get_time (&self->chart.axis, x), &wait))
    describe_wait (self, &wait, description);
  return TRUE;
}

static gboolean
ember_flame_chart_locate_selection (EmberPlot *plot, EmberRect *rect, GString *description)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);

  if (self->chart.selected == NULL || !locate_call (self, self->chart.selected, rect, description))
    return FALSE;

  if (description != NULL && self->details->has_wait)
    describe_wait (self, &self->details->wait, description);
  return TRUE;
}

static void
ember_flame_chart_pick (EmberPlot *plot, double x, double y)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);
  EmberBox call;

  self->pointed_ns = ember_axis_get_time (&self->chart.axis, x);
  ember_flame_chart_select (self, hit (self, x, y, &call) ? &call : NULL);
  self->pointed_ns = -1;
}

static gboolean
ember_flame_chart_click (EmberPlot *plot, double x, double y)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);
  guint32 depth;
  const EmberLane *lane = get_lane_at (self, y, &depth);

  if (lane == NULL || depth > 0)
    return FALSE;

  if (lane->can_fold)
    ember_flame_chart_toggle_lane (self, lane);
  return TRUE;
}

static void
ember_flame_chart_open_selection (EmberPlot *plot)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (plot);
  const EmberMarker *marker;
  double x, y;

  if (self->chart.selected != NULL)
    ember_flame_chart_zoom_to_share (self, self->selected_call.range, FILLING_SHARE);
  else if (ember_plot_get_pointer (plot, &x, &y) && (marker = hit_marker (self, x, y)) != NULL)
    ember_flame_chart_select_range (self,
                                    ember_marker_get_range (marker, ember_lanes_get_profile (self->lanes)));
  else
    ember_flame_chart_move (self, EMBER_RANGE_ALL);
}

void
ember_flame_chart_class_add_hits (EmberPlotClass *plot_class)
{
  plot_class->locate = ember_flame_chart_locate;
  plot_class->locate_selection = ember_flame_chart_locate_selection;
  plot_class->pick = ember_flame_chart_pick;
  plot_class->click = ember_flame_chart_click;
  plot_class->open_selection = ember_flame_chart_open_selection;
}
