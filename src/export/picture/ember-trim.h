/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How deep a picture goes. One thin tower can be many times as high as all that is worth reading, so by
 * default a picture ends where only such towers are left, and marks the boxes that go on. */

#pragma once

#include "ember-chart.h"
#include "ember-flame.h"

/* The thickness of a mark. */
#define EMBER_TRIM_MARK_PX 3

/* @max_depth is a picture's, here and below.
 *
 * How many rows of @layout to draw, counting the root's. It lays them out, and returns 0 if they have more
 * than @max_rows or @max_boxes, or if the job fails. Unless a depth is given, the selection stays in sight.
 */
guint32 ember_trim_flame (const EmberFlame *flame, EmberFlameLayout *layout, guint max_depth,
                          guint32 max_rows, guint max_boxes);

/* Cuts each lane, and returns whether a tower was trimmed. Unless a depth is given, a high chart also loses
 * the lanes of its quietest threads; @n_left_out counts those. */
gboolean ember_trim_lanes (EmberLanes *lanes, const EmberAxis *axis, guint max_depth, guint *n_left_out);

/* These mark the places where a trimmed graph or chart in @area goes on. A graph's marks lie just outside. */
void ember_trim_mark_flame (const EmberFlame *flame, EmberFlameLayout *layout, guint32 n_rows,
                            EmberCanvas *canvas, EmberRect area);
void ember_trim_mark_chart (const EmberChart *chart, EmberCanvas *canvas, EmberRect area);
