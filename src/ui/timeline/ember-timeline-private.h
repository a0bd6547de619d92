/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-lane-image.h"
#include "ember-match-density.h"
#include "ember-paint.h"
#include "ember-timeline.h"
#include "ember-worker.h"

/* What the pointer has hold of. */
typedef enum
{
  EMBER_GRIP_NONE,
  EMBER_GRIP_NAME,
  EMBER_GRIP_NEW_RANGE,
  EMBER_GRIP_START,
  EMBER_GRIP_END,
  EMBER_GRIP_RANGE,
  EMBER_GRIP_AXIS,
  EMBER_GRIP_VIEWPORT, /* what the chart shows */
} EmberGrip;

typedef struct
{
  int row_px; /* the height of the axis, and of a row of the lanes */
  int digit_px;
  int gutter_px; /* the width of the lanes' names */
  EmberAxis axis;
} EmberTimelineGeometry;

struct _EmberTimeline
{
  GtkWidget parent_instance;

  EmberView *view;
  GtkAdjustment *adjustment;
  guint8 *chosen;      /* by thread; NULL while all are */
  EmberLanes *lanes;   /* NULL until the time index is built */
  guint32 cursor_lane; /* the one that keys act on */
  int row_px;
  int digit_px;

  EmberWorker *image_worker;
  GskRenderNode *image; /* the last that was drawn, or NULL */
  EmberAxis image_axis;
  guint64 image_row;
  GskRenderNode *backdrop; /* all that a drag leaves as it is; NULL when outdated */
  EmberSearch *marked;
  EmberBy marked_by;
  EmberWorker *density_worker;
  EmberMatchDensity *density;

  gboolean is_hovered;
  double pointer_x;
  EmberGrip grip;
  gboolean has_moved;
  EmberRange gripped; /* the range, or the visible one, when the grip began */
};

EmberTimelineGeometry ember_timeline_get_geometry (EmberTimeline *self);
gint64 ember_timeline_get_duration (EmberTimeline *self);

/* The view's range within the profile. FALSE if it has none. */
gboolean ember_timeline_get_range (EmberTimeline *self, EmberRange *range);

/* Beside a chart it shows the whole recording, and on that what the chart shows. */
gboolean ember_timeline_has_viewport (EmberTimeline *self);

void ember_timeline_update_description (EmberTimeline *self);

/* ember-timeline-lanes.c: the list of lanes, and what is drawn of it. */
void ember_timeline_init_lanes (EmberTimeline *self);
void ember_timeline_dispose_lanes (EmberTimeline *self);
void ember_timeline_observe_lanes (EmberTimeline *self);

/* The lanes show other rows or another stretch of time. */
void ember_timeline_redraw_lanes (EmberTimeline *self);

/* NULL if there is none. */
const EmberLane *ember_timeline_get_lane_at (EmberTimeline *self, double y);
const EmberLane *ember_timeline_get_cursor_lane (EmberTimeline *self);

double ember_timeline_get_row_y (EmberTimeline *self, guint64 row);
void ember_timeline_set_cursor_lane (EmberTimeline *self, const EmberLane *lane);
void ember_timeline_toggle_fold (EmberTimeline *self, const EmberLane *lane);

/* Whether the view has some of the threads that the lane is about. */
gboolean ember_timeline_is_included (EmberTimeline *self, const EmberLane *lane);

/* ember-timeline-names.c */
void ember_timeline_paint_name (EmberTimeline *self, GtkSnapshot *snapshot, PangoLayout *layout,
                                const EmberLane *lane);

/* Whether @x is on the box or the arrow before the lane's name. */
gboolean ember_timeline_is_on_control (EmberTimeline *self, const EmberLane *lane, double x);

/* ember-timeline-paint.c */
void ember_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);

/* ember-timeline-actions.c */
void ember_timeline_install_actions (GtkWidgetClass *widget_class);
void ember_timeline_zoom (EmberTimeline *self, double x, double factor);
void ember_timeline_pan (EmberTimeline *self, double distance_px);

/* Adds the lane's threads to the chosen ones or takes them out; or with @alone chooses only them, or all
 * again. A lane that is not about threads folds instead. */
void ember_timeline_choose (EmberTimeline *self, const EmberLane *lane, gboolean alone);

/* For the lane of the cursor. */
void ember_timeline_show_menu (EmberTimeline *self, double x, double y);

/* @range, moved by as much of @distance_ns as keeps it within the profile. */
void ember_timeline_move_range (EmberTimeline *self, EmberRange range, gint64 distance_ns);

/* The nearest instant with no more digits than a pixel tells. */
gint64 ember_timeline_round (EmberTimeline *self, gint64 time_ns);

/* ember-timeline-pointer.c */
void ember_timeline_add_controllers (EmberTimeline *self);
