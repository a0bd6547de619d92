/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-match-density.h"
#include "ember-paint.h"
#include "ember-timeline.h"
#include "ember-worker.h"

/* What the pointer has hold of. */
typedef enum
{
  EMBER_GRIP_NONE,
  EMBER_GRIP_THREAD,
  EMBER_GRIP_NEW_RANGE,
  EMBER_GRIP_START,
  EMBER_GRIP_END,
  EMBER_GRIP_RANGE,
  EMBER_GRIP_AXIS,
} EmberGrip;

typedef struct
{
  int row_px; /* the height of the axis, and of a lane */
  int digit_px;
  int gutter_px; /* the width of the threads' names */
  EmberAxis axis;
} EmberTimelineGeometry;

struct _EmberTimeline
{
  GtkWidget parent_instance;

  EmberView *view;
  GtkAdjustment *adjustment;
  guint8 *chosen;      /* by thread; NULL while all are */
  guint32 cursor_lane; /* the one that keys act on */
  int row_px;
  int digit_px;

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

/* Lanes are the threads, busiest first. There are none until the time index is built. */
guint32 ember_timeline_count_lanes (EmberTimeline *self);
guint32 ember_timeline_get_thread (EmberTimeline *self, guint32 lane);
guint32 ember_timeline_get_lane_at (EmberTimeline *self, double y); /* or EMBER_NONE */
void ember_timeline_get_shown_lanes (EmberTimeline *self, guint32 *first, guint32 *end);
char *ember_timeline_describe_lane (EmberTimeline *self, guint32 lane);
void ember_timeline_set_cursor_lane (EmberTimeline *self, guint32 lane);

/* ember-timeline-paint.c */
void ember_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);

/* ember-timeline-actions.c */
void ember_timeline_install_actions (GtkWidgetClass *widget_class);
void ember_timeline_zoom (EmberTimeline *self, double x, double factor);
void ember_timeline_pan (EmberTimeline *self, double distance_px);

/* Adds the lane's thread to the chosen ones or takes it out; or with @alone chooses only it, or all again. */
void ember_timeline_choose (EmberTimeline *self, guint32 lane, gboolean alone);

/* @range, moved by as much of @distance_ns as keeps it within the profile. */
void ember_timeline_move_range (EmberTimeline *self, EmberRange range, gint64 distance_ns);

/* The nearest instant with no more digits than a pixel tells. */
gint64 ember_timeline_round (EmberTimeline *self, gint64 time_ns);

/* ember-timeline-pointer.c */
void ember_timeline_add_controllers (EmberTimeline *self);
