/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Draws what lanes show over time, apart from the calls of a chart. The cost follows the pixels, except that
 * the first drawing of a lane which sums up very many threads reads their rows. */

#pragma once

#include "ember-canvas.h"
#include "ember-frame-colors.h"
#include "ember-lanes.h"
#include "ember-match-density.h"

/* It borrows all that it points to. */
typedef struct
{
  const EmberLanes *lanes;
  EmberCanvas *canvas;
  EmberAxis axis; /* as wide as the rectangles that are drawn in */
  const EmberFrameColors *colors;
  double bin_px;                    /* how wide a bar is */
  const EmberMatchDensity *density; /* it is painted over faded bars; may be NULL */
  GStrv markers;                    /* the names of those that stand out; may be NULL */
  EmberJob *job;                    /* drawing stops once it has failed; may be NULL */
} EmberLanePainter;

/* The rows of markers share the height. Those with room for it have their names. */
void ember_lane_draw_markers (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect);

/* Each value holds until the next. The height spans all values in sight. */
void ember_lane_draw_counter (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect);

/* Any lane, on a shaded ground: one of those two, or bars that show when its threads ran and waited. */
void ember_lane_draw (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect);

/* The marker at a point, or NULL. @share is how far down the rectangle it lies, from 0 to 1. */
const EmberMarker *ember_lane_hit_marker (const EmberLanes *lanes, const EmberLane *lane,
                                          const EmberAxis *axis, double x, double share);

/* The value that a counter has then. NULL before its first, and for any other lane. */
char *ember_lane_dup_value (const EmberLanes *lanes, const EmberLane *lane, gint64 time_ns);

/* For a tooltip: the marker, or the counter's value with its figures for @range. NULL if there is none. */
char *ember_lane_describe_point (const EmberLanes *lanes, const EmberLane *lane, const EmberAxis *axis,
                                 double x, double share, EmberRange range);

/* No bar is shorter than a nanosecond. */
static inline guint
ember_lane_count_bins (const EmberAxis *axis, double bin_px)
{
  return (guint) CLAMP (axis->width_px / bin_px, 1, (double) (axis->range.end_ns - axis->range.start_ns));
}
