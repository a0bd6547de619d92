/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame chart: calls in time order, a lane for each thread. A GtkScrollable: put it right into a
 * GtkScrolledWindow.
 *
 * Setters emit nothing; the signals tell what the user did:
 *
 *   selected ()                                      a call was selected or found, or the selection cleared
 *   range-selected (gint64 start_ns, gint64 end_ns)  Select This Call's Range, or a drag with Shift
 *   range-drag (gboolean has_begun)                  before and after the ranges of one drag
 *   context-menu (double x, double y)                for the selected call, at that point of the widget
 *   visible-changed ()                               after a zoom or a pan
 *   search-finished (gboolean found)
 *   jumped (guint thread, gint64 time_ns)            along a flow, or to the thread that ended a wait
 *
 * It also emits details-changed () whenever another call is selected, by the user or not.
 *
 * Its actions are chart.select-call-range, chart.zoom-to-call,
 * chart.zoom-in, chart.zoom-out, chart.reset-zoom, chart.find-next, chart.find-previous, chart.jump-to-waker,
 * chart.follow-flow and chart.follow-flow-back. */

#pragma once

#include "ember-call-details.h"
#include "ember-plot.h"
#include "ember-time-index.h"
#include "ember-view-options.h"

#define EMBER_TYPE_FLAME_CHART (ember_flame_chart_get_type ())
G_DECLARE_FINAL_TYPE (EmberFlameChart, ember_flame_chart, EMBER, FLAME_CHART, EmberPlot)

/* The time index of another profile shows all its threads and all its time; one of the same profile keeps
 * both as they are. It may be NULL. */
void ember_flame_chart_set_time_index (EmberFlameChart *self, EmberTimeIndex *time_index);
EmberTimeIndex *ember_flame_chart_get_time_index (EmberFlameChart *self);

/* As ember_query_choose_threads() gives them for the time index's profile; NULL for all. It is copied. */
void ember_flame_chart_set_threads (EmberFlameChart *self, const guint8 *chosen);

/* See EmberLaneOptions. Both are copied. */ void
ember_flame_chart_set_lane_options (EmberFlameChart *self, GStrv pinned,
                                    const char *search); /* Only the colouring counts. */
void ember_flame_chart_set_options (EmberFlameChart *self, const EmberViewOptions *options);

/* Only its markers and its corrections to origins count. It is copied. */
void ember_flame_chart_set_query (EmberFlameChart *self, const EmberQuery *query);
void ember_flame_chart_set_matches (EmberFlameChart *self, EmberMatches *matches);

/* What lies outside it is dimmed. */
void ember_flame_chart_set_selected_range (EmberFlameChart *self, EmberRange range);

/* Marks all calls of @name, which may be NULL. A selected call of another name is let go. */
void ember_flame_chart_set_selected_name (EmberFlameChart *self, const char *name);
const char *ember_flame_chart_get_selected_name (EmberFlameChart *self);

/* NULL if no single call is selected. The path is that of its stack, from the outermost name. */
EmberCallDetails *ember_flame_chart_get_details (EmberFlameChart *self);
GStrv ember_flame_chart_dup_selected_path (EmberFlameChart *self);

void ember_flame_chart_set_visible_range (EmberFlameChart *self, EmberRange range);
EmberRange ember_flame_chart_get_visible_range (EmberFlameChart *self);

/* Selects a call, as an EmberCall describes it, and zooms and scrolls to it. */
void ember_flame_chart_show_call (EmberFlameChart *self, guint32 thread, guint32 depth, EmberRange range);

/* Selects the thread's innermost call at that instant, as the user would, and scrolls to it. */
void ember_flame_chart_show_instant (EmberFlameChart *self, guint32 thread, gint64 time_ns);

/* Looks, in a worker, for the next or previous call that the search matches, or without a search for one of
 * the selected function, and shows it. It wraps around. */
void ember_flame_chart_find (EmberFlameChart *self, gboolean forward);
