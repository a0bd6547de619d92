/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps the timeline's list of lanes, and the image of those in sight, up to date. */

#include "ember-timeline-private.h"

#include <adwaita.h>
#include <math.h>

#include "ember-paint.h"

#define FONT_SCALE 0.85

double
ember_timeline_get_row_y (EmberTimeline *self, guint64 row)
{
  return (double) (row + 1) * self->row_px - floor (gtk_adjustment_get_value (self->adjustment));
}

double
ember_timeline_get_lane_y (EmberTimeline *self, guint32 lane)
{
  return ember_timeline_get_row_y (self, self->lanes->lanes[lane].first_row) + self->row_px / 2.0;
}

const EmberLane *
ember_timeline_get_lane_at (EmberTimeline *self, double y)
{
  if (self->lanes == NULL || y < self->row_px)
    return NULL;
  return ember_lanes_find_row (self->lanes,
                               (guint64) ((y - ember_timeline_get_row_y (self, 0)) / self->row_px));
}

const EmberLane *
ember_timeline_get_cursor_lane (EmberTimeline *self)
{
  return self->lanes != NULL && self->cursor_lane < self->lanes->n_lanes
             ? &self->lanes->lanes[self->cursor_lane]
             : NULL;
}

void
ember_timeline_set_cursor_lane (EmberTimeline *self, const EmberLane *lane)
{
  self->cursor_lane = lane - self->lanes->lanes;
  gtk_adjustment_clamp_page (self->adjustment, (double) lane->first_row * self->row_px,
                             (double) (lane->first_row + 1) * self->row_px);
  ember_timeline_update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gboolean
ember_timeline_is_included (EmberTimeline *self, const EmberLane *lane)
{
  if (self->chosen == NULL || lane->thread != EMBER_NONE)
    return self->chosen == NULL || self->chosen[lane->thread];

  for (guint32 i = 0; i < lane->n_threads; i++)
    if (self->chosen[lane->threads[i]])
      return TRUE;
  return lane->n_threads == 0;
}

static void
invalidate (EmberTimeline *self)
{
  g_clear_pointer (&self->backdrop, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Another thread has no display to tell it the resolution. */
static PangoFontDescription *
dup_font (EmberTimeline *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  g_autoptr (PangoFont) font =
      pango_context_load_font (context, pango_context_get_font_description (context));
  PangoFontDescription *description = pango_font_describe_with_absolute_size (font);

  pango_font_description_set_absolute_size (description,
                                            pango_font_description_get_size (description) * FONT_SCALE);
  return description;
}

static guint64
get_first_row (EmberTimeline *self)
{
  return (guint64) (gtk_adjustment_get_value (self->adjustment) / self->row_px);
}

static guint
count_rows (EmberTimeline *self)
{
  return gtk_widget_get_height (GTK_WIDGET (self)) / self->row_px + 1;
}

static void
ask_for_image (EmberTimeline *self)
{
  g_autoptr (PangoFontDescription) font = NULL;

  invalidate (self);
  if (self->lanes == NULL || self->image_worker == NULL || gtk_widget_get_width (GTK_WIDGET (self)) == 0)
    return;

  font = dup_font (self);
  ember_worker_queue (self->image_worker,
                      ember_lane_image_copy (&(EmberLaneImage){
                          self->lanes, ember_timeline_get_geometry (self).axis, get_first_row (self),
                          count_rows (self), self->row_px, gtk_widget_get_scale_factor (GTK_WIDGET (self)),
                          ember_paint_get_palette (), font, ember_view_get_options (self->view)->coloring,
                          (EmberQuery *) ember_view_get_query (self->view), self->density }));
}

static gpointer
image_run (gpointer input, EmberJob *job, GError **error)
{
  return ember_lane_image_draw (input, job);
}

static void
image_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberTimeline *self = owner;
  const EmberLaneImage *drawn = input;

  g_clear_pointer (&self->image, gsk_render_node_unref);
  if (output != NULL && gtk_widget_get_realized (owner))
    self->image = ember_paint_make_node (owner, output, 0, 0);
  else
    g_clear_pointer (&output, cairo_surface_destroy);

  self->image_axis = drawn->axis;
  self->image_row = drawn->first_row;
  invalidate (self);
}

static gpointer
density_run (gpointer input, EmberJob *job, GError **error)
{
  return ember_match_density_new (input, job);
}

static void
density_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberTimeline *self = owner;

  ember_clear_later (&self->density, ember_match_density_unref);
  self->density = output;
  ask_for_image (self);
}

void
ember_timeline_redraw_lanes (EmberTimeline *self)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  EmberAxis axis = ember_timeline_get_geometry (self).axis;

  ask_for_image (self);
  if (self->marked == NULL || self->lanes == NULL)
    return;

  for (guint64 row = get_first_row (self); row < get_first_row (self) + count_rows (self); row++)
    {
      const EmberLane *lane = ember_lanes_find_row (self->lanes, row);

      if (lane != NULL && lane->kind == EMBER_LANE_THREAD)
        g_array_append_val (threads, lane->thread);
    }

  ember_worker_queue (self->density_worker,
                      ember_match_density_question_copy (&(EmberMatchDensityQuestion){
                          self->lanes->time_index, self->marked, ember_view_get_query (self->view)->by,
                          threads, axis.range, ember_lane_count_bins (&axis, 1) }));
}

static void
forget_density (EmberTimeline *self)
{
  ember_worker_cancel (self->density_worker);
  ember_clear_later (&self->density, ember_match_density_unref);
}

static void
update_marked (EmberTimeline *self)
{
  const char *selected = ember_view_get_selected_name (self->view);
  g_autoptr (EmberSearch) marked = ember_request_dup_search (ember_view_get_request (self->view));

  if (marked == NULL && selected != NULL)
    marked = ember_search_new (selected, EMBER_SEARCH_NAME, NULL);

  if (ember_search_equal (marked, self->marked) && ember_view_get_query (self->view)->by == self->marked_by)
    return;

  self->marked_by = ember_view_get_query (self->view)->by;
  g_clear_pointer (&self->marked, ember_search_unref);
  self->marked = g_steal_pointer (&marked);
  forget_density (self);
  ember_timeline_redraw_lanes (self);
}

/* Takes @lanes, which may be NULL. The cursor stays on its lane. */
static void
set_lanes (EmberTimeline *self, EmberLanes *lanes)
{
  const EmberLane *cursor = ember_timeline_get_cursor_lane (self);
  guint32 index = cursor != NULL && lanes != NULL ? ember_lanes_find_key (lanes, cursor->key) : EMBER_NONE;

  self->cursor_lane = index != EMBER_NONE ? index : 0;
  ember_clear_later (&self->lanes, ember_lanes_unref);
  self->lanes = lanes;

  ember_worker_cancel (self->image_worker);
  if (lanes == NULL)
    g_clear_pointer (&self->image, gsk_render_node_unref);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  ember_timeline_redraw_lanes (self);
  ember_timeline_update_description (self);
}

void
ember_timeline_toggle_fold (EmberTimeline *self, const EmberLane *lane)
{
  if (lane->can_fold)
    set_lanes (self, ember_lanes_new_toggled (self->lanes, lane));
}

static void
update_lanes (EmberTimeline *self)
{
  const EmberRequest *request = ember_view_get_request (self->view);
  EmberTimeIndex *time_index = ember_view_get_time_index (self->view);
  EmberLaneOptions options = { .pinned = request->pinned_threads, .search = request->lane_search };

  if (self->lanes != NULL && self->lanes->time_index == time_index
      && ember_lanes_have_options (self->lanes, &options))
    {
      ember_timeline_redraw_lanes (self);
      return;
    }

  forget_density (self);
  set_lanes (self, time_index != NULL ? ember_lanes_new (time_index, &options, self->lanes) : NULL);
}

/* A drag changes nothing that the image shows. */
static void
query_changed_cb (EmberTimeline *self)
{
  if (!ember_view_is_dragging (self->view))
    ask_for_image (self);
}

static void
visible_changed_cb (EmberTimeline *self)
{
  if (ember_timeline_has_viewport (self))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  else
    ember_timeline_redraw_lanes (self);
}

static void
observe (EmberTimeline *self, gpointer object, const char *signal, GCallback callback)
{
  g_signal_connect_object (object, signal, callback, self, G_CONNECT_SWAPPED);
}

void
ember_timeline_observe_lanes (EmberTimeline *self)
{
  observe (self, self->view, "time-index-changed", G_CALLBACK (update_lanes));
  observe (self, self->view, "mode-changed", G_CALLBACK (update_lanes));
  observe (self, self->view, "visible-changed", G_CALLBACK (visible_changed_cb));
  observe (self, self->view, "query-changed", G_CALLBACK (query_changed_cb));
  observe (self, self->view, "query-changed", G_CALLBACK (update_marked));
  observe (self, self->view, "search-changed", G_CALLBACK (update_marked));
  observe (self, self->view, "selection-changed", G_CALLBACK (update_marked));
  update_lanes (self);
  update_marked (self);
}

void
ember_timeline_init_lanes (EmberTimeline *self)
{
  static const EmberWorkerFuncs image_funcs = { image_run, image_done_cb,
                                                (GDestroyNotify) ember_lane_image_free,
                                                (GDestroyNotify) cairo_surface_destroy };
  static const EmberWorkerFuncs density_funcs = { density_run, density_done_cb,
                                                  (GDestroyNotify) ember_match_density_question_free,
                                                  (GDestroyNotify) ember_match_density_unref };

  self->image_worker = ember_worker_new (&image_funcs, self);
  self->density_worker = ember_worker_new (&density_funcs, self);
  observe (self, self->adjustment, "value-changed", G_CALLBACK (ember_timeline_redraw_lanes));
  observe (self, adw_style_manager_get_default (), "notify", G_CALLBACK (ask_for_image));
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (ask_for_image), NULL);
}

void
ember_timeline_dispose_lanes (EmberTimeline *self)
{
  g_clear_pointer (&self->image_worker, ember_worker_free);
  g_clear_pointer (&self->density_worker, ember_worker_free);
  g_clear_pointer (&self->image, gsk_render_node_unref);
  ember_clear_later (&self->density, ember_match_density_unref);
  ember_clear_later (&self->lanes, ember_lanes_unref);
}
