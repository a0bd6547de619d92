/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timeline-private.h"

#include <math.h>

#include "ember-controller.h"
#include "ember-plain.h"

#define EDGE_REACH_PX 6
#define DRAG_FROM_PX 3
#define WHEEL_ZOOM_FACTOR 1.25
#define WHEEL_STEP_PX 40

static EmberGrip
find_grip (EmberTimeline *self, double x, double y)
{
  double from_start_px, from_end_px;
  EmberRange range;

  if (ember_timeline_get_duration (self) == 0)
    return EMBER_GRIP_NONE;
  if (x < ember_timeline_get_geometry (self).gutter_px - EDGE_REACH_PX)
    return ember_timeline_get_lane_at (self, y) != NULL ? EMBER_GRIP_NAME : EMBER_GRIP_NONE;
  if (y < self->row_px && ember_timeline_has_viewport (self)
      && !ember_range_equal (ember_view_get_visible (self->view),
                             ember_timeline_get_geometry (self).axis.range))
    return EMBER_GRIP_VIEWPORT;
  if (!ember_timeline_get_range (self, &range))
    return EMBER_GRIP_NEW_RANGE;

  from_start_px = x - ember_timeline_get_x (self, range.start_ns);
  from_end_px = x - ember_timeline_get_x (self, range.end_ns);
  if (MIN (fabs (from_start_px), fabs (from_end_px)) <= EDGE_REACH_PX)
    return from_start_px < -from_end_px ? EMBER_GRIP_START : EMBER_GRIP_END;

  return from_start_px > 0 && from_end_px < 0 ? EMBER_GRIP_RANGE : EMBER_GRIP_NEW_RANGE;
}

static void
show_cursor (EmberTimeline *self, EmberGrip grip)
{
  static const char *const names[] = {
    [EMBER_GRIP_NAME] = "pointer",  [EMBER_GRIP_NEW_RANGE] = "text", [EMBER_GRIP_START] = "ew-resize",
    [EMBER_GRIP_END] = "ew-resize", [EMBER_GRIP_RANGE] = "grab",     [EMBER_GRIP_AXIS] = "grabbing",
    [EMBER_GRIP_VIEWPORT] = "grab",
  };
  GdkCursor *cursor = gtk_widget_get_cursor (GTK_WIDGET (self));

  if (g_strcmp0 (cursor != NULL ? gdk_cursor_get_name (cursor) : NULL, names[grip]) != 0)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), names[grip]);
}

static void
motion_cb (EmberTimeline *self, double x, double y)
{
  self->is_hovered = TRUE;
  self->pointer_x = x;
  show_cursor (self, self->grip != EMBER_GRIP_NONE ? self->grip : find_grip (self, x, y));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
leave_cb (EmberTimeline *self)
{
  self->is_hovered = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
is_held (gpointer controller, GdkModifierType modifier)
{
  return (gtk_event_controller_get_current_event_state (controller) & modifier) != 0;
}

/* The middle button pans, and Shift begins a new range inside the old one. */
static void
drag_begin_cb (EmberTimeline *self, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->grip = button != GDK_BUTTON_SECONDARY ? find_grip (self, x, y) : EMBER_GRIP_NONE;
  self->has_moved = FALSE;
  ember_timeline_get_range (self, &self->gripped);

  if (button == GDK_BUTTON_SECONDARY && ember_timeline_get_lane_at (self, y) != NULL)
    {
      ember_timeline_set_cursor_lane (self, ember_timeline_get_lane_at (self, y));
      ember_timeline_show_menu (self, x, y);
    }
  else if (self->grip == EMBER_GRIP_VIEWPORT
           || (self->grip != EMBER_GRIP_NONE && button == GDK_BUTTON_MIDDLE))
    {
      self->grip = ember_timeline_has_viewport (self) ? EMBER_GRIP_VIEWPORT : EMBER_GRIP_AXIS;
      self->gripped = ember_view_get_visible (self->view);
    }
  else if (self->grip == EMBER_GRIP_RANGE && is_held (gesture, GDK_SHIFT_MASK))
    self->grip = EMBER_GRIP_NEW_RANGE;
}

static gint64
get_time (EmberTimeline *self, double x)
{
  EmberTimelineGeometry geometry = ember_timeline_get_geometry (self);

  return ember_timeline_round (self, ember_axis_get_time (&geometry.axis, x - geometry.gutter_px));
}

static void
center_viewport (EmberTimeline *self, double x)
{
  gint64 length_ns = self->gripped.end_ns - self->gripped.start_ns;
  gint64 start_ns =
      CLAMP (get_time (self, x) - length_ns / 2, 0, ember_timeline_get_duration (self) - length_ns);

  ember_view_set_visible (self->view, (EmberRange){ start_ns, start_ns + length_ns });
}

/* How far down its lane @y lies, from 0 to 1. */
static double
get_share (EmberTimeline *self, const EmberLane *lane, double y)
{
  return (y - ember_timeline_get_row_y (self, lane->first_row))
         / ((1.0 + ember_lane_get_shown_depth (lane)) * self->row_px);
}

static const EmberMarker *
find_marker (EmberTimeline *self, double x, double y)
{
  EmberTimelineGeometry geometry = ember_timeline_get_geometry (self);
  const EmberLane *lane = ember_timeline_get_lane_at (self, y);

  if (lane == NULL || x < geometry.gutter_px)
    return NULL;
  return ember_lane_hit_marker (self->lanes, lane, &geometry.axis, x - geometry.gutter_px,
                                get_share (self, lane, y));
}

/* A click on a thread's box, or with Ctrl, toggles it; one on its name chooses it alone. An arrow folds. */
static void
click_name (EmberTimeline *self, double x, double y, gboolean toggles)
{
  const EmberLane *lane = ember_timeline_get_lane_at (self, y);

  if (lane != NULL && lane->can_fold && ember_timeline_is_on_control (self, lane, x))
    ember_timeline_toggle_fold (self, lane);
  else if (lane != NULL)
    ember_timeline_choose (
        self, lane,
        !toggles && !(lane->kind == EMBER_LANE_THREAD && ember_timeline_is_on_control (self, lane, x)));
}

static void
drag_update_cb (EmberTimeline *self, double offset_x, double offset_y, GtkGestureDrag *gesture)
{
  EmberAxis before = { self->gripped, ember_timeline_get_geometry (self).axis.width_px };
  double start_x;

  if (self->grip <= EMBER_GRIP_NAME || (!self->has_moved && fabs (offset_x) < DRAG_FROM_PX))
    return;

  if (!self->has_moved)
    ember_view_begin_drag (self->view);
  self->has_moved = TRUE;
  gtk_gesture_drag_get_start_point (gesture, &start_x, NULL);

  if (self->grip == EMBER_GRIP_AXIS)
    ember_view_set_visible (self->view,
                            ember_axis_pan (&before, -offset_x, ember_timeline_get_duration (self)));
  else if (self->grip == EMBER_GRIP_VIEWPORT)
    center_viewport (self, start_x + offset_x);
  else if (self->grip == EMBER_GRIP_RANGE)
    ember_timeline_move_range (self, self->gripped,
                               get_time (self, start_x + offset_x) - get_time (self, start_x));
  else if (self->grip == EMBER_GRIP_NEW_RANGE)
    ember_view_set_range_between (self->view, get_time (self, start_x), get_time (self, start_x + offset_x));
  else
    ember_view_set_range_between (
        self->view, self->grip == EMBER_GRIP_START ? self->gripped.end_ns : self->gripped.start_ns,
        get_time (self, start_x + offset_x));
}

static void
drag_end_cb (EmberTimeline *self, double offset_x, double offset_y, GtkGestureDrag *gesture)
{
  EmberGrip grip = self->grip;
  double x, y;

  self->grip = EMBER_GRIP_NONE;
  if (grip == EMBER_GRIP_NONE || self->view == NULL)
    return;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  if (self->has_moved)
    ember_view_end_drag (self->view);
  else if (grip == EMBER_GRIP_NAME)
    click_name (self, x, y, is_held (gesture, GDK_CONTROL_MASK));
  else if (grip == EMBER_GRIP_VIEWPORT)
    center_viewport (self, x);
  else if (grip == EMBER_GRIP_NEW_RANGE && find_marker (self, x, y) == NULL)
    ember_view_set_range (self->view, EMBER_RANGE_ALL);

  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A press that is broken off is no click. */
static void
drag_cancel_cb (EmberTimeline *self)
{
  if (!self->has_moved)
    self->grip = EMBER_GRIP_NONE;
}

static void
pressed_cb (EmberTimeline *self, int n_presses, double x, double y)
{
  const EmberMarker *marker = n_presses == 2 ? find_marker (self, x, y) : NULL;
  EmberGrip grip = find_grip (self, x, y);

  if (marker != NULL)
    ember_view_show_marker (self->view, ember_timeline_get_lane_at (self, y)->owner,
                            ember_marker_get_range (marker, ember_view_get_profile (self->view)));
  else if (n_presses == 2 && grip >= EMBER_GRIP_NEW_RANGE)
    gtk_widget_activate_action (GTK_WIDGET (self),
                                grip == EMBER_GRIP_NEW_RANGE || grip == EMBER_GRIP_VIEWPORT
                                    ? "timeline.zoom-to-fit"
                                    : "timeline.zoom-to-range",
                                NULL);
}

static gboolean
scroll_cb (EmberTimeline *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GtkAdjustment *adjustment = self->adjustment;
  double unit_px =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_STEP_PX : 1;

  if (is_held (controller, GDK_CONTROL_MASK))
    ember_timeline_zoom (self, self->pointer_x, pow (WHEEL_ZOOM_FACTOR, dy * unit_px / WHEEL_STEP_PX));
  else if (is_held (controller, GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    ember_timeline_pan (self, (dx + dy) * unit_px);
  else
    gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + dy * unit_px);

  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (EmberTimeline *self)
{
  self->grip = EMBER_GRIP_NONE;
  self->gripped = self->view != NULL ? ember_view_get_visible (self->view) : (EmberRange){ 0, 1 };
  if (self->view != NULL)
    ember_view_end_drag (self->view);
}

static void
pinch_cb (EmberTimeline *self, double scale, GtkGesture *gesture)
{
  EmberRange visible = ember_view_get_visible (self->view);
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    ember_timeline_zoom (self, x,
                         (double) (self->gripped.end_ns - self->gripped.start_ns) / scale
                             / (double) (visible.end_ns - visible.start_ns));
}

static gboolean
query_tooltip_cb (EmberTimeline *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  EmberTimelineGeometry geometry = ember_timeline_get_geometry (self);
  const EmberLane *lane =
      by_keyboard ? ember_timeline_get_cursor_lane (self) : ember_timeline_get_lane_at (self, y);
  g_autofree char *text = NULL;
  g_autofree char *plain = NULL;

  if (lane == NULL || self->grip != EMBER_GRIP_NONE)
    return FALSE;

  text =
      by_keyboard || x < geometry.gutter_px
          ? ember_lane_describe (lane, self->lanes, ember_view_get_query (self->view)->range)
          : ember_lane_describe_point (self->lanes, lane, &geometry.axis, x - geometry.gutter_px,
                                       get_share (self, lane, y), ember_view_get_query (self->view)->range);
  if (text == NULL)
    return FALSE;

  plain = ember_plain_dup_tooltip (text);
  gtk_tooltip_set_text (tooltip, plain);
  return TRUE;
}

void
ember_timeline_add_controllers (EmberTimeline *self)
{
  GtkEventController *motion =
      ember_controller_add (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (motion_cb));
  GtkGestureSingle *drag =
      ember_controller_add (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (drag_begin_cb));
  GtkGesture *pinch =
      ember_controller_add (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (pinch_begin_cb));

  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  gtk_gesture_single_set_button (drag, 0);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "cancel", G_CALLBACK (drag_cancel_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);

  ember_controller_add (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (pressed_cb));
  ember_controller_add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                        "scroll", G_CALLBACK (scroll_cb));

  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (query_tooltip_cb), NULL);
}
