/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the timeline can do to the view, for the pointer and the keyboard alike. */

#include "ember-timeline-private.h"

#include <math.h>

#define KEY_ZOOM_FACTOR 1.5
#define KEY_STEPS_PER_WIDTH 50
#define KEY_PAN_SHARE 0.2

static gboolean
is_ready (EmberTimeline *self)
{
  return ember_timeline_get_duration (self) > 0;
}

void
ember_timeline_zoom (EmberTimeline *self, double x, double factor)
{
  EmberTimelineGeometry geometry = ember_timeline_get_geometry (self);

  if (is_ready (self))
    ember_view_set_visible (self->view,
                            ember_axis_zoom (&geometry.axis,
                                             CLAMP (x - geometry.gutter_px, 0, geometry.axis.width_px),
                                             factor, ember_timeline_get_duration (self)));
}

void
ember_timeline_pan (EmberTimeline *self, double distance_px)
{
  EmberAxis axis = ember_timeline_get_geometry (self).axis;

  if (is_ready (self))
    ember_view_set_visible (self->view,
                            ember_axis_pan (&axis, distance_px, ember_timeline_get_duration (self)));
}

void
ember_timeline_choose (EmberTimeline *self, guint32 lane, gboolean alone)
{
  guint32 n_threads = ember_timeline_count_lanes (self);
  g_autofree guint8 *chosen = NULL;
  guint32 thread;

  if (lane >= n_threads)
    return;

  thread = ember_timeline_get_thread (self, lane);
  chosen =
      ember_query_choose_threads (ember_view_get_query (self->view), ember_view_get_profile (self->view));
  chosen[thread] = !chosen[thread];

  /* If that leaves none, all are chosen again. */
  if (alone && memchr (chosen, TRUE, n_threads) != NULL)
    {
      memset (chosen, FALSE, n_threads);
      chosen[thread] = TRUE;
    }

  ember_view_set_chosen_threads (self->view, memchr (chosen, TRUE, n_threads) != NULL ? chosen : NULL);
  ember_timeline_set_cursor_lane (self, lane);
}

void
ember_timeline_move_range (EmberTimeline *self, EmberRange range, gint64 distance_ns)
{
  distance_ns = CLAMP (distance_ns, -range.start_ns, ember_timeline_get_duration (self) - range.end_ns);
  ember_view_set_range_between (self->view, range.start_ns + distance_ns, range.end_ns + distance_ns);
}

gint64
ember_timeline_round (EmberTimeline *self, gint64 time_ns)
{
  EmberAxis axis = ember_timeline_get_geometry (self).axis;
  gint64 pixel_ns = (axis.range.end_ns - axis.range.start_ns) / axis.width_px;
  gint64 step_ns = 1;

  while (step_ns <= pixel_ns / 10)
    step_ns *= 10;

  return llroundl ((long double) time_ns / step_ns) * step_ns;
}

static gint64
get_key_distance (EmberTimeline *self, GVariant *steps)
{
  EmberRange visible = ember_timeline_get_geometry (self).axis.range;

  return g_variant_get_int32 (steps)
         * MAX (ember_timeline_round (self, (visible.end_ns - visible.start_ns) / KEY_STEPS_PER_WIDTH), 1);
}

static void
pan_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);

  ember_timeline_pan (self, g_variant_get_int32 (steps) * KEY_PAN_SHARE
                                * ember_timeline_get_geometry (self).axis.width_px);
}

static void
move_range_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  EmberRange range;

  if (ember_timeline_get_range (self, &range))
    ember_timeline_move_range (self, range, get_key_distance (self, steps));
  else
    pan_action (widget, name, steps);
}

/* Without a range, one grows from the side of the visible stretch that the key leads away from. */
static void
move_edge_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  EmberRange range = ember_timeline_get_geometry (self).axis.range;
  gint64 distance_ns = get_key_distance (self, steps);

  if (!ember_timeline_get_range (self, &range))
    {
      gint64 side_ns = distance_ns > 0 ? range.start_ns : range.end_ns;

      ember_view_set_range_between (self->view, side_ns, side_ns + distance_ns);
    }
  else if (g_str_equal (name, "timeline.move-start"))
    ember_view_set_range_between (self->view, MIN (range.start_ns + distance_ns, range.end_ns), range.end_ns);
  else
    ember_view_set_range_between (self->view, range.start_ns,
                                  MAX (range.end_ns + distance_ns, range.start_ns));
}

static void
zoom_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  EmberRange around = ember_timeline_get_geometry (self).axis.range;

  ember_timeline_get_range (self, &around);
  ember_timeline_zoom (self,
                       ember_timeline_get_x (self, around.start_ns + (around.end_ns - around.start_ns) / 2),
                       pow (KEY_ZOOM_FACTOR, -g_variant_get_int32 (steps)));
}

/* With a margin, so that both edges stay within reach. */
static void
zoom_to_range_action (GtkWidget *widget, const char *name, GVariant *unused)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  EmberRange range;
  gint64 margin_ns;

  if (!ember_timeline_get_range (self, &range))
    return;

  margin_ns = (range.end_ns - range.start_ns) / 10;
  ember_view_set_visible (self->view, (EmberRange){ range.start_ns - margin_ns, range.end_ns + margin_ns });
}

static void
zoom_to_fit_action (GtkWidget *widget, const char *name, GVariant *unused)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);

  if (is_ready (self))
    ember_view_set_visible (self->view, (EmberRange){ 0, ember_timeline_get_duration (self) });
}

static void
clear_action (GtkWidget *widget, const char *name, GVariant *unused)
{
  if (is_ready (EMBER_TIMELINE (widget)))
    ember_view_set_range (EMBER_TIMELINE (widget)->view, EMBER_RANGE_ALL);
}

static void
move_cursor_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  gint64 last = (gint64) ember_timeline_count_lanes (self) - 1;

  if (last >= 0)
    ember_timeline_set_cursor_lane (
        self, CLAMP ((gint64) self->cursor_lane + g_variant_get_int32 (steps), 0, last));
}

static void
choose_action (GtkWidget *widget, const char *name, GVariant *alone)
{
  ember_timeline_choose (EMBER_TIMELINE (widget), EMBER_TIMELINE (widget)->cursor_lane,
                         g_variant_get_int32 (alone));
}

void
ember_timeline_install_actions (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    const char *action;
    int argument;
  } bindings[] = {
    { GDK_KEY_Left, 0, "timeline.move-range", -1 },
    { GDK_KEY_Right, 0, "timeline.move-range", 1 },
    { GDK_KEY_Left, GDK_CONTROL_MASK, "timeline.move-start", -1 },
    { GDK_KEY_Right, GDK_CONTROL_MASK, "timeline.move-start", 1 },
    { GDK_KEY_Left, GDK_SHIFT_MASK, "timeline.move-end", -1 },
    { GDK_KEY_Right, GDK_SHIFT_MASK, "timeline.move-end", 1 },
    { GDK_KEY_a, 0, "timeline.pan", -1 },
    { GDK_KEY_d, 0, "timeline.pan", 1 },
    { GDK_KEY_w, 0, "timeline.zoom", 1 },
    { GDK_KEY_s, 0, "timeline.zoom", -1 },
    { GDK_KEY_plus, 0, "timeline.zoom", 1 },
    { GDK_KEY_equal, 0, "timeline.zoom", 1 },
    { GDK_KEY_KP_Add, 0, "timeline.zoom", 1 },
    { GDK_KEY_minus, 0, "timeline.zoom", -1 },
    { GDK_KEY_KP_Subtract, 0, "timeline.zoom", -1 },
    { GDK_KEY_Up, 0, "timeline.move-cursor", -1 },
    { GDK_KEY_Down, 0, "timeline.move-cursor", 1 },
    { GDK_KEY_Page_Up, 0, "timeline.move-cursor", -10 },
    { GDK_KEY_Page_Down, 0, "timeline.move-cursor", 10 },
    { GDK_KEY_Home, 0, "timeline.move-cursor", G_MININT32 },
    { GDK_KEY_End, 0, "timeline.move-cursor", G_MAXINT32 },
    { GDK_KEY_space, 0, "timeline.choose", FALSE },
    { GDK_KEY_Return, 0, "timeline.choose", TRUE },
  };

  gtk_widget_class_install_action (widget_class, "timeline.move-range", "i", move_range_action);
  gtk_widget_class_install_action (widget_class, "timeline.move-start", "i", move_edge_action);
  gtk_widget_class_install_action (widget_class, "timeline.move-end", "i", move_edge_action);
  gtk_widget_class_install_action (widget_class, "timeline.pan", "i", pan_action);
  gtk_widget_class_install_action (widget_class, "timeline.zoom", "i", zoom_action);
  gtk_widget_class_install_action (widget_class, "timeline.move-cursor", "i", move_cursor_action);
  gtk_widget_class_install_action (widget_class, "timeline.choose", "i", choose_action);
  gtk_widget_class_install_action (widget_class, "timeline.zoom-to-range", NULL, zoom_to_range_action);
  gtk_widget_class_install_action (widget_class, "timeline.zoom-to-fit", NULL, zoom_to_fit_action);
  gtk_widget_class_install_action (widget_class, "timeline.clear", NULL, clear_action);

  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    gtk_widget_class_add_binding_action (widget_class, bindings[i].key, bindings[i].modifiers,
                                         bindings[i].action, "i", bindings[i].argument);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, 0, "timeline.zoom-to-range", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, 0, "timeline.zoom-to-fit", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "timeline.clear", NULL);
}
