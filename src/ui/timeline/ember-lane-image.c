/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lane-image.h"

#include <pango/pangocairo.h>

#include "ember-cairo-canvas.h"

EmberLaneImage *
ember_lane_image_copy (const EmberLaneImage *self)
{
  EmberLaneImage *copy = g_memdup2 (self, sizeof *self);

  ember_lanes_ref (copy->lanes);
  copy->font = pango_font_description_copy (self->font);
  copy->query = ember_query_copy (self->query);
  if (copy->density != NULL)
    ember_match_density_ref (copy->density);
  return copy;
}

void
ember_lane_image_free (EmberLaneImage *self)
{
  ember_lanes_unref (self->lanes);
  pango_font_description_free (self->font);
  ember_query_free (self->query);
  g_clear_pointer (&self->density, ember_match_density_unref);
  g_free (self);
}

static void
draw_lanes (const EmberLaneImage *self, EmberCanvas *canvas, EmberJob *job)
{
  const EmberLanes *lanes = self->lanes;
  g_auto (EmberFrameColors) colors = { 0 };
  EmberLanePainter painter = {
    lanes, canvas, self->axis, &colors, 1, self->density, self->query->markers, job
  };

  ember_frame_colors_init (&colors, self->palette, self->coloring, ember_lanes_get_profile (lanes),
                           self->query);
  for (const EmberLane *lane = ember_lanes_find_row (lanes, self->first_row);
       lane != NULL && lane < lanes->lanes + lanes->n_lanes
       && lane->first_row < self->first_row + self->n_rows && ember_job_poll (job);
       lane++)
    ember_lane_draw (
        &painter, lane,
        (EmberRect){ 0, ((double) lane->first_row - (double) self->first_row) * self->row_px,
                     self->axis.width_px,
                     (1.0 + ember_lane_get_shown_depth (lane)) * self->row_px - EMBER_LANE_GAP_PX });
}

cairo_surface_t *
ember_lane_image_draw (const EmberLaneImage *self, EmberJob *job)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (EmberCairoCanvas) canvas = ember_cairo_canvas_new (context, self->font, self->palette);
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) self->axis.width_px * self->scale,
                                  (int) self->n_rows * self->row_px * self->scale);

  g_object_unref (context);
  if (cairo_image_surface_get_data (image) == NULL)
    {
      cairo_surface_destroy (image);
      return NULL;
    }

  cairo_surface_set_device_scale (image, self->scale, self->scale);
  ember_cairo_canvas_begin (canvas, image);
  draw_lanes (self, ember_cairo_canvas_get_canvas (canvas), job);
  ember_cairo_canvas_end (canvas);
  return image;
}
