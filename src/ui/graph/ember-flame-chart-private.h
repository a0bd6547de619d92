/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-chart.h"
#include "ember-flame-chart.h"
#include "ember-worker.h"

struct _EmberFlameChart
{
  EmberPlot parent_instance;

  EmberChart chart; /* points at the fields below */
  EmberTimeIndex *time_index;
  EmberLanes *lanes; /* NULL without a time index */
  EmberQuery *query;
  guint8 *chosen;
  EmberMatches *matches;
  char *selected_name;
  EmberBox selected_call;
  EmberCallDetails *details; /* of that; NULL if there is none */
  gint64 pointed_ns;         /* where the call that is being selected was clicked; else negative */
  GStrv pinned;
  char *lane_search;
  EmberWorker *finder;

  /* Where a drag or a pinch began. */
  EmberAxis gesture_axis;
  double gesture_scroll_px;
  gboolean is_dragging;
  gboolean drag_selects;

  double unspent_pan_px; /* less than a nanosecond so far */
};

gint64 ember_flame_chart_get_duration (EmberFlameChart *self);

/* These are the user's doing, so they emit their signals. */
void ember_flame_chart_move (EmberFlameChart *self, EmberRange visible);
void ember_flame_chart_select_range (EmberFlameChart *self, EmberRange range);
void ember_flame_chart_select (EmberFlameChart *self, const EmberBox *call);

/* Gives @range that share of the width. */
void ember_flame_chart_zoom_to_share (EmberFlameChart *self, EmberRange range, double share);

/* Pans and scrolls to the selected call. With @legibly it also zooms, if the call is too short or too
 * long. */
void ember_flame_chart_reveal_selection (EmberFlameChart *self, gboolean legibly);
void ember_flame_chart_toggle_lane (EmberFlameChart *self, const EmberLane *lane);

/* ember-flame-chart-lanes.c. What is folded stays so. */
void ember_flame_chart_make_lanes (EmberFlameChart *self);

/* Scrolls to a depth of the thread, after unfolding what hides it if @unfolds. */
void ember_flame_chart_reveal_row (EmberFlameChart *self, guint32 thread, guint32 depth, gboolean unfolds);

/* ember-flame-chart-input.c: the wheel, drags, pinches, keys and actions. */
void ember_flame_chart_class_add_input (GtkWidgetClass *widget_class);
void ember_flame_chart_add_input (EmberFlameChart *self);

/* ember-flame-chart-hits.c */
void ember_flame_chart_class_add_hits (EmberPlotClass *plot_class);

/* ember-flame-chart-find.c */
EmberWorker *ember_flame_chart_make_finder (EmberFlameChart *self);
