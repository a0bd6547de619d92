/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-chart-private.h"

#include <math.h>

#include "ember-controller.h"

#define WHEEL_ZOOM 1.4
#define KEY_ZOOM 2.0
#define PAN_SHARE 0.125

static void
zoom (EmberFlameChart *self, double x, double factor)
{
  ember_flame_chart_move (
      self, ember_axis_zoom (&self->chart.axis, x, factor, ember_flame_chart_get_duration (self)));
}

static void
pan (EmberFlameChart *self, double distance_px)
{
  const EmberAxis *axis = &self->chart.axis;

  self->unspent_pan_px += distance_px;
  if (fabs (self->unspent_pan_px) * 2 < ember_axis_get_x (axis, axis->range.start_ns + 1))
    return;

  ember_flame_chart_move (self,
                          ember_axis_pan (axis, self->unspent_pan_px, ember_flame_chart_get_duration (self)));
  self->unspent_pan_px = 0;
}

/* A plain wheel scrolls the lanes. Where that would do nothing, and over the axis, it zooms. */
static gboolean
scroll_cb (EmberFlameChart *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  EmberPlot *plot = EMBER_PLOT (self);
  GdkModifierType keys = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double pan_px = is_wheel ? self->chart.axis.width_px * PAN_SHARE : 1;
  double x, y;

  if (!ember_plot_get_pointer (plot, &x, &y))
    x = self->chart.axis.width_px / 2;

  if (fabs (dx) > fabs (dy) || (keys & GDK_SHIFT_MASK) != 0)
    pan (self, (fabs (dx) > fabs (dy) ? dx : dy) * pan_px);
  else if ((keys & GDK_CONTROL_MASK) != 0
           || (is_wheel && (!ember_plot_can_scroll (plot) || y < ember_plot_get_row_height (plot))))
    zoom (self, x, pow (WHEEL_ZOOM, is_wheel ? dy : dy / EMBER_PLOT_TOUCHPAD_PX_PER_NOTCH));
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static void
drag_begin_cb (EmberFlameChart *self, double x, double y, GtkEventController *gesture)
{
  self->gesture_axis = self->chart.axis;
  self->gesture_scroll_px = ember_plot_get_scroll (EMBER_PLOT (self));
  self->drag_selects = (gtk_event_controller_get_current_event_state (gesture) & GDK_SHIFT_MASK) != 0
                       || y < ember_plot_get_row_height (EMBER_PLOT (self));
}

static void
select_between (EmberFlameChart *self, double from_x, double to_x)
{
  const EmberAxis *axis = &self->gesture_axis;
  EmberRange range = { ember_axis_get_time (axis, MAX (MIN (from_x, to_x), 0)),
                       ember_axis_get_time (axis, MIN (MAX (from_x, to_x), axis->width_px)) };

  if (range.end_ns > range.start_ns)
    ember_flame_chart_select_range (self, range);
}

static void
drag_update_cb (EmberFlameChart *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (self->time_index == NULL
      || (!self->is_dragging && !gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, dx, dy)))
    return;

  if (!self->is_dragging)
    {
      self->is_dragging = TRUE;
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), self->drag_selects ? "col-resize" : "grabbing");
      if (self->drag_selects)
        g_signal_emit_by_name (self, "range-drag", TRUE);
    }

  if (self->drag_selects)
    {
      gtk_gesture_drag_get_start_point (gesture, &x, NULL);
      select_between (self, x, x + dx);
    }
  else
    {
      ember_plot_set_scroll (EMBER_PLOT (self), self->gesture_scroll_px - dy);
      ember_flame_chart_move (
          self, ember_axis_pan (&self->gesture_axis, -dx, ember_flame_chart_get_duration (self)));
    }
}

static void
drag_end_cb (EmberFlameChart *self)
{
  if (self->is_dragging && self->drag_selects)
    g_signal_emit_by_name (self, "range-drag", FALSE);

  self->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
pinch_begin_cb (EmberFlameChart *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  self->gesture_axis = self->chart.axis;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
pinch_cb (EmberFlameChart *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    ember_flame_chart_move (
        self, ember_axis_zoom (&self->gesture_axis, x, 1 / scale, ember_flame_chart_get_duration (self)));
}

void
ember_flame_chart_add_input (EmberFlameChart *self)
{
  GtkGesture *drag =
      ember_controller_add (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (drag_begin_cb));
  GtkGesture *pinch =
      ember_controller_add (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (pinch_begin_cb));

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);
  ember_controller_add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                        "scroll", G_CALLBACK (scroll_cb));
}

/* Keys zoom around the selected call if it is in sight, else around the pointer, else around the middle. */
static double
get_zoom_anchor (EmberFlameChart *self)
{
  const EmberBox *call = self->chart.selected;
  EmberRange visible = self->chart.axis.range;
  double x, y;

  if (call != NULL && call->range.end_ns >= visible.start_ns && call->range.start_ns < visible.end_ns)
    {
      EmberRange seen = { MAX (call->range.start_ns, visible.start_ns),
                          MIN (call->range.end_ns, visible.end_ns) };

      return (ember_axis_get_x (&self->chart.axis, seen.start_ns)
              + ember_axis_get_x (&self->chart.axis, seen.end_ns))
             / 2;
    }

  return ember_plot_get_pointer (EMBER_PLOT (self), &x, &y) ? x : self->chart.axis.width_px / 2;
}

static void
zoom_in_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  zoom (EMBER_FLAME_CHART (widget), get_zoom_anchor (EMBER_FLAME_CHART (widget)), 1 / KEY_ZOOM);
}

static void
zoom_out_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  zoom (EMBER_FLAME_CHART (widget), get_zoom_anchor (EMBER_FLAME_CHART (widget)), KEY_ZOOM);
}

static void
reset_zoom_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_flame_chart_move (EMBER_FLAME_CHART (widget), EMBER_RANGE_ALL);
}

static void
zoom_to_call_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EMBER_PLOT_GET_CLASS (widget)->open_selection (EMBER_PLOT (widget));
}

static void
select_call_range_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (widget);

  ember_flame_chart_select_range (self, self->selected_call.range);
}

static void
find_next_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_flame_chart_find (EMBER_FLAME_CHART (widget), TRUE);
}

static void
find_previous_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_flame_chart_find (EMBER_FLAME_CHART (widget), FALSE);
}

static void
jump_to_waker_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const EmberWait *wait = &EMBER_FLAME_CHART (widget)->details->wait;

  g_signal_emit_by_name (widget, "jumped", wait->waker, wait->range.end_ns - 1);
}

static void
follow_flow_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint32 thread;
  gint64 time_ns;

  if (ember_call_details_follow (EMBER_FLAME_CHART (widget)->details,
                                 g_str_equal (action, "chart.follow-flow"), &thread, &time_ns))
    g_signal_emit_by_name (widget, "jumped", thread, time_ns);
}

static gboolean
pan_cb (GtkWidget *widget, GVariant *direction, gpointer user_data)
{
  pan (EMBER_FLAME_CHART (widget),
       g_variant_get_int32 (direction) * gtk_widget_get_width (widget) * PAN_SHARE);
  return TRUE;
}

static gboolean
step_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (widget);
  EmberStep step = g_variant_get_int32 (arguments);
  EmberBox call;

  if (self->lanes == NULL)
    return FALSE;

  if (self->chart.selected == NULL && (step == EMBER_STEP_LEFT || step == EMBER_STEP_RIGHT))
    pan (self, (step == EMBER_STEP_LEFT ? -PAN_SHARE : PAN_SHARE) * self->chart.axis.width_px);
  else if (ember_lanes_step (self->lanes, self->chart.selected, step, self->chart.axis.range, &call))
    {
      ember_flame_chart_select (self, &call);
      ember_flame_chart_reveal_selection (self, FALSE);
    }
  else
    gtk_widget_error_bell (widget);

  return TRUE;
}

static gboolean
fold_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (widget);
  const EmberLane *lane =
      self->chart.selected != NULL ? ember_lanes_find_thread (self->lanes, self->selected_call.thread) : NULL;

  if (lane != NULL)
    ember_flame_chart_toggle_lane (self, lane);

  return lane != NULL;
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberFlameChart *self = EMBER_FLAME_CHART (widget);
  EmberRange visible = self->chart.axis.range;

  if (visible.end_ns - visible.start_ns < ember_flame_chart_get_duration (self))
    ember_flame_chart_move (self, EMBER_RANGE_ALL);
  else if (self->selected_name != NULL)
    ember_flame_chart_select (self, NULL);
  else
    return FALSE;

  return TRUE;
}

void
ember_flame_chart_class_add_input (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    guint keys[4]; /* menus show the last */
    GdkModifierType modifiers;
  } actions[] = {
    { "chart.zoom-in", zoom_in_cb, { GDK_KEY_w, GDK_KEY_equal, GDK_KEY_KP_Add, GDK_KEY_plus } },
    { "chart.zoom-out", zoom_out_cb, { GDK_KEY_s, GDK_KEY_KP_Subtract, GDK_KEY_minus } },
    { "chart.reset-zoom", reset_zoom_cb, { GDK_KEY_KP_0, GDK_KEY_0 } },
    { "chart.zoom-to-call", zoom_to_call_cb, { GDK_KEY_KP_Enter, GDK_KEY_Return } },
    { "chart.select-call-range", select_call_range_cb, { GDK_KEY_r } },
    { "chart.jump-to-waker", jump_to_waker_cb, { GDK_KEY_j } },
    { "chart.follow-flow", follow_flow_cb, { GDK_KEY_f } },
    { "chart.follow-flow-back", follow_flow_cb, { GDK_KEY_f }, GDK_SHIFT_MASK },
    { "chart.find-next", find_next_cb, { GDK_KEY_n, GDK_KEY_F3 } },
    { "chart.find-previous", find_previous_cb, { GDK_KEY_n, GDK_KEY_F3 }, GDK_SHIFT_MASK },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].activate);
      for (guint j = 0; j < G_N_ELEMENTS (actions[i].keys) && actions[i].keys[j] != 0; j++)
        gtk_widget_class_add_binding_action (widget_class, actions[i].keys[j], actions[i].modifiers,
                                             actions[i].name, NULL);
    }

  gtk_widget_class_add_binding (widget_class, GDK_KEY_a, 0, pan_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_d, 0, pan_cb, "i", 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, GDK_SHIFT_MASK, pan_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, GDK_SHIFT_MASK, pan_cb, "i", 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, step_cb, "i", EMBER_STEP_LEFT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, step_cb, "i", EMBER_STEP_RIGHT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, 0, step_cb, "i", EMBER_STEP_PARENT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, step_cb, "i", EMBER_STEP_CHILD);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_space, 0, fold_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);
}
