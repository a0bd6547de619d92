/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timeline-private.h"

#include <glib/gi18n.h>

#include "ember-describe.h"
#include "ember-menus.h"
#include "ember-plain.h"
#include "ember-units.h"

#define GUTTER_DIGITS 28
#define RIGHT_MARGIN_PX 8
#define NATURAL_ROWS 8

G_DEFINE_FINAL_TYPE (EmberTimeline, ember_timeline, GTK_TYPE_WIDGET)

static EmberProfile *
get_profile (EmberTimeline *self)
{
  return self->view != NULL ? ember_view_get_profile (self->view) : NULL;
}

gboolean
ember_timeline_has_viewport (EmberTimeline *self)
{
  return get_profile (self) != NULL && ember_view_get_mode (self->view) == EMBER_VIEW_CHART;
}

EmberTimelineGeometry
ember_timeline_get_geometry (EmberTimeline *self)
{
  int width_px = gtk_widget_get_width (GTK_WIDGET (self));
  int gutter_px = MIN (GUTTER_DIGITS * self->digit_px, width_px / 4);
  EmberRange visible = { 0, MAX (ember_timeline_get_duration (self), 1) };

  if (get_profile (self) != NULL && !ember_timeline_has_viewport (self))
    visible = ember_view_get_visible (self->view);

  return (EmberTimelineGeometry){
    self->row_px, self->digit_px, gutter_px, { visible, MAX (width_px - gutter_px - RIGHT_MARGIN_PX, 1) }
  };
}

double
ember_timeline_get_x (EmberTimeline *self, gint64 time_ns)
{
  EmberTimelineGeometry geometry = ember_timeline_get_geometry (self);

  return geometry.gutter_px + ember_axis_get_x (&geometry.axis, time_ns);
}

gint64
ember_timeline_get_duration (EmberTimeline *self)
{
  EmberProfile *profile = get_profile (self);

  return profile != NULL ? profile->end_ns - profile->start_ns : 0;
}

gboolean
ember_timeline_get_range (EmberTimeline *self, EmberRange *range)
{
  if (get_profile (self) == NULL || ember_range_is_all (ember_view_get_query (self->view)->range))
    return FALSE;

  *range = ember_range_clamp (ember_view_get_query (self->view)->range, get_profile (self));
  return TRUE;
}

void
ember_timeline_update_description (EmberTimeline *self)
{
  const EmberLane *lane = ember_timeline_get_cursor_lane (self);
  g_autoptr (GString) text = g_string_new (NULL);
  EmberRange range;

  /* A drag has no time to sum up a lane of many threads. */
  if (lane != NULL && !ember_view_is_dragging (self->view))
    {
      g_autofree char *about =
          ember_lane_describe (lane, self->lanes, ember_view_get_query (self->view)->range);

      g_string_append (text, about);
      if (lane->kind == EMBER_LANE_THREAD)
        g_string_append_printf (text, "\n%s",
                                ember_timeline_is_included (self, lane) ? _ ("This thread is included")
                                                                        : _ ("This thread is left out"));
      if (lane->can_fold)
        g_string_append_printf (text, "\n%s", lane->is_folded ? _ ("Folded") : _ ("Unfolded"));
    }

  g_string_append (text, text->len > 0 ? "\n" : "");
  if (ember_timeline_get_range (self, &range))
    {
      g_autofree char *bounds = ember_format_range (range, get_profile (self));

      g_string_append_printf (text, _ ("Range: %s"), bounds);
    }
  else
    g_string_append (text, _ ("No range is selected"));

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
}

static void
query_changed_cb (EmberTimeline *self)
{
  const EmberQuery *query = ember_view_get_query (self->view);
  EmberProfile *profile = get_profile (self);
  g_autofree guint8 *old = self->chosen;

  self->chosen =
      profile != NULL && query->threads != NULL ? ember_query_choose_threads (query, profile) : NULL;
  if (!ember_query_chosen_equal (old, self->chosen, profile))
    g_clear_pointer (&self->backdrop, gsk_render_node_unref);
  ember_timeline_update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
document_changed_cb (EmberTimeline *self)
{
  g_clear_pointer (&self->chosen, g_free);
  ember_clear_later (&self->lanes, ember_lanes_unref);
  self->cursor_lane = 0;
  self->grip = EMBER_GRIP_NONE;
  gtk_adjustment_set_value (self->adjustment, 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
ember_timeline_set_view (EmberTimeline *self, EmberView *view)
{
  g_return_if_fail (self->view == NULL);

  self->view = g_object_ref (view);
  g_signal_connect_object (view, "document-changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "drag-ended", G_CALLBACK (ember_timeline_update_description), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "query-changed", G_CALLBACK (query_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "baseline-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  query_changed_cb (self);
  ember_timeline_observe_lanes (self);
}

GtkAdjustment *
ember_timeline_get_adjustment (EmberTimeline *self)
{
  return self->adjustment;
}

EmberSearch *
ember_timeline_get_marked (EmberTimeline *self)
{
  return self->marked;
}

static void
measure_font (EmberTimeline *self)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  const int padding_px = 4;

  pango_layout_get_pixel_size (layout, &self->digit_px, &self->row_px);
  self->digit_px = MAX (self->digit_px, 1);
  self->row_px += padding_px;
}

/* The window is laid out before the lanes are known. */
static guint64
count_lanes (EmberTimeline *self)
{
  const EmberProfile *profile = get_profile (self);

  if (profile == NULL)
    return 1;
  return (guint64) profile->n_threads + (profile->n_threads > 1) + profile->events.n_marker_tracks
         + profile->events.n_counters;
}

static void
ember_timeline_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);

  measure_font (self);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = GUTTER_DIGITS * self->digit_px;
  else
    {
      *minimum = 2 * self->row_px;
      *natural = (1 + (int) CLAMP (count_lanes (self), 1, NATURAL_ROWS)) * self->row_px;
    }
}

static void
ember_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  double page_px = height - self->row_px;
  double lanes_px = self->lanes != NULL ? (double) self->lanes->n_rows * self->row_px : 0;

  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0,
                            MAX (lanes_px, page_px), self->row_px, page_px, page_px);
  ember_timeline_redraw_lanes (self);
  ember_menu_reposition (widget);
}

static void
ember_timeline_dispose (GObject *object)
{
  EmberTimeline *self = EMBER_TIMELINE (object);

  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data (self->view, self);
  g_clear_object (&self->view);
  ember_timeline_dispose_lanes (self);

  G_OBJECT_CLASS (ember_timeline_parent_class)->dispose (object);
}

static void
ember_timeline_finalize (GObject *object)
{
  EmberTimeline *self = EMBER_TIMELINE (object);

  g_clear_object (&self->adjustment);
  g_clear_pointer (&self->backdrop, gsk_render_node_unref);
  g_clear_pointer (&self->marked, ember_search_unref);
  g_free (self->chosen);

  G_OBJECT_CLASS (ember_timeline_parent_class)->finalize (object);
}

static void
ember_timeline_class_init (EmberTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_timeline_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_timeline_finalize;
  widget_class->measure = ember_timeline_measure;
  widget_class->size_allocate = ember_timeline_size_allocate;
  widget_class->snapshot = ember_timeline_snapshot;

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  ember_timeline_install_actions (widget_class);
}

static void
ember_timeline_init (EmberTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));

  measure_font (self);

  /* Time runs left to right in every language. */
  gtk_widget_set_direction (widget, GTK_TEXT_DIR_LTR);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Timeline"), -1);
  ember_timeline_add_controllers (self);

  ember_timeline_init_lanes (self);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
}
