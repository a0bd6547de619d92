/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the timeline can do to the view, for the pointer and the keyboard alike. */

#include "ember-timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-menus.h"
#include "ember-strv.h"

#define KEY_ZOOM_FACTOR 1.5
#define KEY_STEPS_PER_WIDTH 50
#define KEY_PAN_SHARE 0.2

static gboolean
is_ready (EmberTimeline *self)
{
  return ember_timeline_get_duration (self) > 0;
}

/* The visible stretch, as wide as it is drawn. */
static EmberAxis
get_visible_axis (EmberTimeline *self)
{
  EmberRange visible = ember_view_get_visible (self->view);

  return (EmberAxis){ visible, ember_timeline_get_x (self, visible.end_ns)
                                   - ember_timeline_get_x (self, visible.start_ns) };
}

void
ember_timeline_zoom (EmberTimeline *self, double x, double factor)
{
  EmberAxis axis;
  double share;

  if (!is_ready (self))
    return;

  axis = get_visible_axis (self);
  share =
      CLAMP ((x - ember_timeline_get_x (self, axis.range.start_ns)) / MAX (axis.width_px, G_MINDOUBLE), 0, 1);
  axis.width_px = ember_timeline_get_geometry (self).axis.width_px;
  ember_view_set_visible (
      self->view, ember_axis_zoom (&axis, share * axis.width_px, factor, ember_timeline_get_duration (self)));
}

void
ember_timeline_show_menu (EmberTimeline *self, double x, double y)
{
  const EmberLane *lane = ember_timeline_get_cursor_lane (self);
  g_autoptr (GMenu) menu = g_menu_new ();

  if (lane != NULL && (lane->kind == EMBER_LANE_THREAD || lane->kind == EMBER_LANE_PROCESS))
    g_menu_append (menu, lane->kind == EMBER_LANE_THREAD ? _ ("_Only This Thread") : _ ("_Only This Process"),
                   "timeline.choose(1)");
  if (lane != NULL && lane->kind == EMBER_LANE_THREAD)
    g_menu_append (menu, lane->is_pinned ? _ ("Un_pin") : _ ("_Pin to the Top"), "timeline.pin");
  if (lane != NULL && lane->can_fold)
    g_menu_append (menu, lane->is_folded ? _ ("Un_fold") : _ ("_Fold"), "timeline.fold");

  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 0)
    ember_menu_popup (GTK_WIDGET (self), G_MENU_MODEL (menu), x, y);
}

void
ember_timeline_pan (EmberTimeline *self, double distance_px)
{
  EmberAxis axis = ember_timeline_get_geometry (self).axis;

  if (!is_ready (self))
    return;

  axis.range = ember_view_get_visible (self->view);
  ember_view_set_visible (self->view,
                          ember_axis_pan (&axis, distance_px, ember_timeline_get_duration (self)));
}

void
ember_timeline_choose (EmberTimeline *self, const EmberLane *lane, gboolean alone)
{
  const EmberProfile *profile = ember_view_get_profile (self->view);
  g_autofree guint8 *chosen = ember_query_choose_threads (ember_view_get_query (self->view), profile);
  g_autofree guint8 *own = g_new0 (guint8, profile->n_threads + 1);
  gboolean is_included = ember_timeline_is_included (self, lane);

  ember_timeline_set_cursor_lane (self, lane);
  if (lane->n_threads == 0 || (lane->kind == EMBER_LANE_IDLE_THREADS && alone))
    {
      ember_timeline_toggle_fold (self, lane);
      return;
    }

  for (guint32 i = 0; i < lane->n_threads; i++)
    own[lane->threads[i]] = TRUE;
  if (alone && !ember_query_chosen_equal (own, chosen, profile))
    memcpy (chosen, own, profile->n_threads);
  else
    for (guint32 i = 0; i < lane->n_threads; i++)
      chosen[lane->threads[i]] = !is_included;

  /* If that leaves none, all are chosen again. */
  ember_view_set_chosen_threads (self->view,
                                 memchr (chosen, TRUE, profile->n_threads) != NULL ? chosen : NULL);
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
  EmberRange around = is_ready (self) ? ember_view_get_visible (self->view) : (EmberRange){ 0 };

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

/* Without a range, the key is left to the window. */
static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberRange range;

  return ember_timeline_get_range (EMBER_TIMELINE (widget), &range)
         && gtk_widget_activate_action (widget, "timeline.clear", NULL);
}

static void
move_cursor_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  gint64 index = (gint64) self->cursor_lane + g_variant_get_int32 (steps);

  if (ember_timeline_get_cursor_lane (self) != NULL)
    ember_timeline_set_cursor_lane (self,
                                    &self->lanes->lanes[CLAMP (index, 0, (gint64) self->lanes->n_lanes - 1)]);
}

static void
unpin (GStrv *pinned, const EmberProfile *profile, guint32 thread)
{
  EmberQuery query = { .threads = *pinned };
  g_autofree guint8 *is_pinned = ember_query_choose_threads (&query, profile);

  /* One name can stand for several threads, so the list is written anew. */
  is_pinned[thread] = FALSE;
  ember_query_set_chosen_threads (&query, profile, is_pinned);
  *pinned = query.threads;
}

static void
pin (GStrv *pinned, const EmberProfile *profile, guint32 thread)
{
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autofree guint8 *only = g_new0 (guint8, profile->n_threads);

  only[thread] = TRUE;
  ember_query_set_chosen_threads (query, profile, only);

  /* A query names no thread if it has them all, as with a profile of just one. */
  ember_strv_add (pinned, query->threads != NULL ? query->threads[0] : "#1");
}

static void
toggle_pin (EmberTimeline *self, const EmberLane *lane)
{
  EmberRequest *request = ember_view_edit (self->view);

  (lane->is_pinned ? unpin : pin) (&request->pinned_threads, ember_view_get_profile (self->view),
                                   lane->thread);
  ember_view_apply (self->view, request);

  /* The lane has moved, perhaps out of sight. */
  if (ember_timeline_get_cursor_lane (self) != NULL)
    ember_timeline_set_cursor_lane (self, ember_timeline_get_cursor_lane (self));
}

static void
lane_action (GtkWidget *widget, const char *name, GVariant *alone)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  const EmberLane *lane = ember_timeline_get_cursor_lane (self);

  if (lane == NULL)
    return;

  if (g_str_equal (name, "timeline.choose"))
    ember_timeline_choose (self, lane, g_variant_get_int32 (alone));
  else if (g_str_equal (name, "timeline.fold"))
    ember_timeline_toggle_fold (self, lane);
  else if (g_str_equal (name, "timeline.menu"))
    ember_timeline_show_menu (self, self->row_px, ember_timeline_get_lane_y (self, self->cursor_lane));
  else if (lane->kind == EMBER_LANE_THREAD)
    toggle_pin (self, lane);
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
  gtk_widget_class_install_action (widget_class, "timeline.choose", "i", lane_action);
  gtk_widget_class_install_action (widget_class, "timeline.fold", NULL, lane_action);
  gtk_widget_class_install_action (widget_class, "timeline.pin", NULL, lane_action);
  gtk_widget_class_install_action (widget_class, "timeline.menu", NULL, lane_action);
  gtk_widget_class_install_action (widget_class, "timeline.zoom-to-range", NULL, zoom_to_range_action);
  gtk_widget_class_install_action (widget_class, "timeline.zoom-to-fit", NULL, zoom_to_fit_action);
  gtk_widget_class_install_action (widget_class, "timeline.clear", NULL, clear_action);

  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    gtk_widget_class_add_binding_action (widget_class, bindings[i].key, bindings[i].modifiers,
                                         bindings[i].action, "i", bindings[i].argument);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, 0, "timeline.fold", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_p, 0, "timeline.pin", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "timeline.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "timeline.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, 0, "timeline.zoom-to-range", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, 0, "timeline.zoom-to-fit", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);
}
