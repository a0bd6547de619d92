/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The time axis and the lanes of ember-lanes.h, on which the range and the threads of the view are chosen. It
 * installs the actions of the group "timeline". */

#pragma once

#include <adwaita.h>

#include "ember-axis.h"
#include "ember-lanes.h"
#include "ember-view.h"

#define EMBER_TYPE_TIMELINE (ember_timeline_get_type ())
G_DECLARE_FINAL_TYPE (EmberTimeline, ember_timeline, EMBER, TIMELINE, GtkWidget)

/* Once. */
void ember_timeline_set_view (EmberTimeline *self, EmberView *view);

/* Scrolls the lanes. */
GtkAdjustment *ember_timeline_get_adjustment (EmberTimeline *self);

/* What is painted on the lanes: the view's search, or else its selection; or NULL. */
EmberSearch *ember_timeline_get_marked (EmberTimeline *self);

/* Where an instant, and the middle of a lane, lie in the widget. */
double ember_timeline_get_x (EmberTimeline *self, gint64 time_ns);
double ember_timeline_get_lane_y (EmberTimeline *self, guint32 lane);
