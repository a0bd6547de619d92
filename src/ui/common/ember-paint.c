/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-paint.h"

#define RING_PX 2

EmberTheme
ember_paint_get_theme (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return ember_theme_pick (adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
}

const EmberPalette *
ember_paint_get_palette (void)
{
  return ember_palette_get (ember_paint_get_theme ());
}

static GdkRGBA
to_rgba (EmberColor color, double alpha)
{
  return (GdkRGBA){ ember_color_get_channel (color, 0), ember_color_get_channel (color, 1),
                    ember_color_get_channel (color, 2), alpha };
}

void
ember_paint_fill (GtkSnapshot *snapshot, EmberColor color, double alpha, double x, double y, double width,
                  double height)
{
  GdkRGBA rgba = to_rgba (color, alpha);

  if (width > 0 && height > 0)
    gtk_snapshot_append_color (snapshot, &rgba, &GRAPHENE_RECT_INIT (x, y, width, height));
}

void
ember_paint_focus_ring (GtkSnapshot *snapshot, double alpha, const graphene_rect_t *bounds, float radius_px)
{
  GdkRGBA rgba = to_rgba (ember_paint_get_palette ()->selection, alpha);
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, bounds, radius_px);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ RING_PX, RING_PX, RING_PX, RING_PX },
                              (GdkRGBA[]){ rgba, rgba, rgba, rgba });
}

int
ember_paint_measure (PangoLayout *layout, const char *text)
{
  int width_px;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width_px, NULL);

  return width_px;
}

void
ember_paint_layout (GtkSnapshot *snapshot, PangoLayout *layout, EmberColor color, double x, double y)
{
  GdkRGBA rgba = to_rgba (color, 1);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, y));
  gtk_snapshot_append_layout (snapshot, layout, &rgba);
  gtk_snapshot_restore (snapshot);
}

GdkTexture *
ember_paint_make_texture (cairo_surface_t *image)
{
  int height_px = cairo_image_surface_get_height (image);
  gsize stride = cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * height_px,
                                  (GDestroyNotify) cairo_surface_destroy, image);

  cairo_surface_flush (image);
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height_px, GDK_MEMORY_DEFAULT, pixels,
                                 stride);
}

GskRenderNode *
ember_paint_make_node (GtkWidget *widget, cairo_surface_t *image, double x, double y)
{
  graphene_rect_t bounds;
  GskRenderNode *node;
  double scale;
  cairo_t *cr;

  cairo_surface_get_device_scale (image, &scale, NULL);
  bounds = GRAPHENE_RECT_INIT (x, y, cairo_image_surface_get_width (image) / scale,
                               cairo_image_surface_get_height (image) / scale);

  if (!GSK_IS_CAIRO_RENDERER (gtk_native_get_renderer (gtk_widget_get_native (widget))))
    {
      g_autoptr (GdkTexture) texture = ember_paint_make_texture (image);

      return gsk_texture_node_new (texture, &bounds);
    }

  /* In software, GTK 4.8 takes each pixel of a texture through floats for each frame. */
  node = gsk_cairo_node_new (&bounds);
  cr = gsk_cairo_node_get_draw_context (node);
  cairo_set_source_surface (cr, image, x, y);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (image);

  return node;
}
