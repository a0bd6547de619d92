/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lane-picture.h"

#include <math.h>

#define OPAQUE 0xff000000U
#define TRACK_SHADE 0.05
#define FADE 0.45

typedef struct
{
  guint32 *pixels;
  guint width_px;
  guint height_px;
} Canvas;

/* From the bottom up; an end inside a pixel shades that pixel. */
static void
paint_bar (const Canvas *canvas, guint x, double top_px, EmberColor color)
{
  guint whole = MIN ((guint) top_px, canvas->height_px);
  guint32 *column = canvas->pixels + x;

  for (guint y = canvas->height_px - whole; y < canvas->height_px; y++)
    column[(gsize) y * canvas->width_px] = OPAQUE | color;

  if (whole < canvas->height_px && top_px > whole)
    {
      guint32 *edge = &column[(gsize) (canvas->height_px - whole - 1) * canvas->width_px];

      *edge = OPAQUE | ember_color_mix (*edge & ~OPAQUE, color, top_px - whole);
    }
}

/* Whatever happened at all gets a pixel. */
static double
to_height (const Canvas *canvas, double share)
{
  return share > 0 ? MAX (share * canvas->height_px, 1) : 0;
}

/* The tallest bar goes first, and each lower state is painted over it. */
static void
paint_states (const Canvas *canvas, guint x, const EmberWeight *bin, double bin_ns, const EmberColor *colors)
{
  gint64 top_ns = ember_weight_get_sum (bin);
  double whole_ns = MAX (bin_ns, top_ns);

  for (guint state = EMBER_N_STATES; state-- > 0; top_ns -= bin->by_state[state])
    if (bin->by_state[state] > 0)
      paint_bar (canvas, x, to_height (canvas, top_ns / whole_ns), colors[state]);
}

cairo_surface_t *
ember_lane_picture_draw (const EmberLanePicture *self, guint32 thread)
{
  const EmberPalette *palette = self->palette;
  gsize n_pixels = (gsize) self->width_px * self->height_px;
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) self->width_px, (int) self->height_px);
  Canvas canvas = { (guint32 *) cairo_image_surface_get_data (image), self->width_px, self->height_px };
  guint n_bins = ember_lane_count_bins (self->range, self->width_px);
  double bin_ns = floor ((double) (self->range.end_ns - self->range.start_ns) / n_bins);
  g_autofree EmberWeight *bins = g_new (EmberWeight, n_bins);
  g_autofree float *shares = g_new0 (float, self->width_px);
  guint32 track = OPAQUE | ember_color_mix (palette->background, palette->foreground, TRACK_SHADE);
  EmberColor colors[EMBER_N_STATES];

  if (canvas.pixels == NULL)
    {
      cairo_surface_destroy (image);
      return NULL;
    }

  for (guint state = 0; state < EMBER_N_STATES; state++)
    colors[state] =
        ember_color_mix (palette->states[state], palette->background, self->density != NULL ? FADE : 0);

  ember_time_index_get_activity (self->time_index, thread, self->range, n_bins, bins);
  if (self->density != NULL)
    ember_match_density_get_shares (self->density, thread, self->range, self->width_px, shares);

  for (gsize i = 0; i < n_pixels; i++)
    canvas.pixels[i] = track;

  for (guint x = 0; x < self->width_px; x++)
    {
      paint_states (&canvas, x, &bins[(guint64) x * n_bins / self->width_px], bin_ns, colors);
      paint_bar (&canvas, x, shares[x] > 0 ? MAX (to_height (&canvas, shares[x]), self->height_px / 6.0) : 0,
                 palette->match);
    }

  cairo_surface_mark_dirty (image);
  return image;
}
