/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-screen.h"

#include "ember-paint.h"

#define FONT_SCALE 0.85

EmberCairoCanvas *
ember_screen_make_canvas (GtkWidget *widget)
{
  PangoContext *context = gtk_widget_create_pango_context (widget);
  g_autoptr (PangoFontDescription) font =
      pango_font_description_copy (pango_context_get_font_description (context));
  int size = pango_font_description_get_size (font) * FONT_SCALE;
  EmberCairoCanvas *canvas;

  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_absolute_size (font, size);
  else
    pango_font_description_set_size (font, size);

  /* Names and time run from the left in every language. */
  pango_context_set_base_dir (context, PANGO_DIRECTION_LTR);
  canvas = ember_cairo_canvas_new (context, font, ember_paint_get_palette ());
  g_object_unref (context);

  return canvas;
}

void
ember_screen_warm_up (GtkWidget *widget)
{
  static const char text[] = "0123456789 .,:%_()<>… abcdefghijklmnopqrstuvwxyz ABCDEFGHILMNOPRSTW";
  int scale = gtk_widget_get_scale_factor (widget);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  EmberCairoCanvas *canvas = ember_screen_make_canvas (widget);
  cairo_surface_t *image;
  int width, height;
  cairo_t *cr;

  pango_layout_get_pixel_size (layout, &width, &height);
  image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);
  cairo_surface_set_device_scale (image, scale, scale);

  ember_cairo_canvas_begin (canvas, image);
  ember_canvas_write (ember_cairo_canvas_get_canvas (canvas), (EmberRect){ 0, 0, width, height }, text,
                      EMBER_FONT_NORMAL, 0);
  ember_cairo_canvas_end (canvas);
  ember_cairo_canvas_free (canvas);

  cr = cairo_create (image);
  pango_cairo_show_layout (cr, layout);
  pango_layout_set_markup (layout, "<b>acefghilmnoprstuv</b>", -1);
  pango_cairo_show_layout (cr, layout);
  cairo_destroy (cr);
  cairo_surface_destroy (image);
}

void
ember_screen_watch (GtkWidget *widget, void (*changed) (GtkWidget *widget))
{
  AdwStyleManager *styles = adw_style_manager_get_default ();
  GtkSettings *settings = gtk_widget_get_settings (widget);

  g_signal_connect_object (styles, "notify::dark", G_CALLBACK (changed), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (styles, "notify::high-contrast", G_CALLBACK (changed), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (settings, "notify::gtk-font-name", G_CALLBACK (changed), widget,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (settings, "notify::gtk-xft-dpi", G_CALLBACK (changed), widget, G_CONNECT_SWAPPED);
  g_signal_connect (widget, "notify::scale-factor", G_CALLBACK (changed), NULL);
  g_signal_connect (widget, "realize", G_CALLBACK (changed), NULL);
}

GskRenderNode *
ember_screen_draw (GtkWidget *widget, EmberCairoCanvas *canvas, EmberDrawFunc draw)
{
  int scale = gtk_widget_get_scale_factor (widget);
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);

  if (cairo_image_surface_get_data (image) == NULL)
    {
      cairo_surface_destroy (image);
      return NULL;
    }

  cairo_surface_set_device_scale (image, scale, scale);
  ember_cairo_canvas_begin (canvas, image);
  draw (widget, ember_cairo_canvas_get_canvas (canvas), (EmberRect){ 0, 0, width, height });
  ember_cairo_canvas_end (canvas);

  return ember_paint_make_node (widget, image, 0, 0);
}
