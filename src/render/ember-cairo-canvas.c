/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-cairo-canvas.h"

#include "ember-text.h"

#include <math.h>
#include <pango/pangocairo.h>

#define MAX_LABEL_BYTES 600
#define MAX_CACHED_LAYOUTS 4096
#define ROW_PADDING_PX 4
#define TITLE_SCALE 1.35
#define HATCH_PERIOD_PX 6
#define HATCH_ALPHA 0.3
#define MAX_RAW_WIDTH_PX 16
#define OPAQUE 0xff000000U

typedef struct
{
  PangoFontDescription *description;
  GHashTable *layouts; /* by their text */
  double baseline_px;  /* below the middle of a line */
} Font;

struct _EmberCairoCanvas
{
  EmberCanvas canvas;
  PangoContext *context;
  Font fonts[EMBER_N_FONTS];
  GString *line;

  cairo_t *cr;
  cairo_pattern_t *stripes;
  cairo_surface_t *image; /* NULL on a surface without pixels, where the scale is 0 */
  double scale;
  gboolean has_raw_pixels; /* the image was written to behind cairo's back */
};

static double
snap (const EmberCairoCanvas *self, double position_px)
{
  return self->scale > 0 ? floor (position_px * self->scale + 0.5) / self->scale : position_px;
}

/* Call it before cairo draws. */
static void
hand_back_pixels (EmberCairoCanvas *self)
{
  if (self->has_raw_pixels)
    cairo_surface_mark_dirty (self->image);
  self->has_raw_pixels = FALSE;
}

/* The pixels from @start_px over @length_px: at least one, unless that lies beyond the @limit. */
static void
find_pixels (const EmberCairoCanvas *self, double start_px, double length_px, int limit, int *first, int *end)
{
  double from = floor (start_px * self->scale + 0.5);
  double to = floor ((start_px + length_px) * self->scale + 0.5);

  *first = CLAMP (from, 0, limit);
  *end = CLAMP (MAX (to, from + 1), 0, limit);
}

/* A busy chart has tens of thousands of boxes a pixel wide, and cairo takes a microsecond to begin each. */
static void
fill_pixels (EmberCairoCanvas *self, EmberRect rect, EmberColor color)
{
  gsize stride = cairo_image_surface_get_stride (self->image) / sizeof (guint32);
  guint32 *pixels = (guint32 *) cairo_image_surface_get_data (self->image);
  int left, right, top, bottom;

  if (!self->has_raw_pixels)
    cairo_surface_flush (self->image);
  self->has_raw_pixels = TRUE;

  find_pixels (self, rect.x, rect.width, cairo_image_surface_get_width (self->image), &left, &right);
  find_pixels (self, rect.y, rect.height, cairo_image_surface_get_height (self->image), &top, &bottom);

  for (int x = left; x < right; x++)
    for (int y = top; y < bottom; y++)
      pixels[y * stride + x] = OPAQUE | color;
}

static void
fill_snapped (EmberCairoCanvas *self, EmberRect rect)
{
  double x = snap (self, rect.x);
  double y = snap (self, rect.y);
  double least_px = self->scale > 0 ? 1 / self->scale : 0;
  double width = snap (self, rect.x + rect.width) - x;
  double height = snap (self, rect.y + rect.height) - y;

  hand_back_pixels (self);
  cairo_rectangle (self->cr, x, y, MAX (width, least_px), MAX (height, least_px));
  cairo_fill (self->cr);
}

static void
fill (EmberCanvas *canvas, EmberRect rect, EmberColor color, double alpha)
{
  EmberCairoCanvas *self = (EmberCairoCanvas *) canvas;

  if (self->image != NULL && alpha == 1 && rect.width <= MAX_RAW_WIDTH_PX)
    {
      fill_pixels (self, rect, color);
      return;
    }

  ember_color_set_source (color, alpha, self->cr);
  fill_snapped (self, rect);
}

/* Many periods wide, as a narrow tile is slow to repeat. */
static cairo_pattern_t *
make_stripes (EmberCairoCanvas *self)
{
  const int height = HATCH_PERIOD_PX * 4;
  const int width = HATCH_PERIOD_PX * 40;
  cairo_surface_t *tile =
      cairo_surface_create_similar (cairo_get_target (self->cr), CAIRO_CONTENT_COLOR_ALPHA, width, height);
  cairo_t *cr = cairo_create (tile);
  cairo_pattern_t *stripes = cairo_pattern_create_for_surface (tile);

  for (int x = -height - HATCH_PERIOD_PX; x <= width; x += HATCH_PERIOD_PX)
    {
      cairo_move_to (cr, x - 1, height + 1);
      cairo_line_to (cr, x + height + 1, -1);
    }

  ember_color_set_source (self->canvas.palette->background, HATCH_ALPHA, cr);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (tile);
  cairo_pattern_set_extend (stripes, CAIRO_EXTEND_REPEAT);

  return stripes;
}

static void
hatch (EmberCanvas *canvas, EmberRect rect)
{
  EmberCairoCanvas *self = (EmberCairoCanvas *) canvas;

  if (self->stripes == NULL)
    self->stripes = make_stripes (self);

  cairo_set_source (self->cr, self->stripes);
  fill_snapped (self, rect);
}

static PangoLayout *
get_layout (EmberCairoCanvas *self, const char *text, EmberFont font)
{
  GHashTable *layouts = self->fonts[font].layouts;
  PangoLayout *layout;

  ember_text_append_line (g_string_truncate (self->line, 0), text, MAX_LABEL_BYTES);
  layout = g_hash_table_lookup (layouts, self->line->str);
  if (layout != NULL)
    return layout;

  layout = pango_layout_new (self->context);
  pango_layout_set_font_description (layout, self->fonts[font].description);
  pango_layout_set_text (layout, self->line->str, self->line->len);
  g_hash_table_insert (layouts, (gpointer) pango_layout_get_text (layout), layout);

  return layout;
}

static double
get_width (PangoLayout *layout)
{
  int width;

  pango_layout_get_size (layout, &width, NULL);
  return pango_units_to_double (width);
}

static double
measure (EmberCanvas *canvas, const char *text, EmberFont font)
{
  EmberCairoCanvas *self = (EmberCairoCanvas *) canvas;

  return self->context != NULL ? get_width (get_layout (self, text, font)) : 0;
}

static void
show_layout (EmberCairoCanvas *self, PangoLayout *layout, double x, double baseline)
{
  hand_back_pixels (self);
  cairo_move_to (self->cr, snap (self, x), snap (self, baseline));
  pango_cairo_show_layout_line (self->cr, pango_layout_get_line_readonly (layout, 0));
  cairo_new_path (self->cr);
}

/* The width of the whole characters that fit. */
static double
find_cut (PangoLayout *layout, double width_px)
{
  PangoLayoutLine *line = pango_layout_get_line_readonly (layout, 0);
  int index, x;

  pango_layout_line_x_to_index (line, pango_units_from_double (width_px), &index, NULL);
  pango_layout_line_index_to_x (line, index, FALSE, &x);

  return MIN (pango_units_to_double (x), width_px);
}

/* Text is shaped once, at full length, and clipped: to ellipsize it anew for each width costs twice as
 * much. */
static void
write_text (EmberCanvas *canvas, EmberRect rect, const char *text, EmberFont font, EmberColor color)
{
  EmberCairoCanvas *self = (EmberCairoCanvas *) canvas;
  double baseline = rect.y + rect.height / 2 + self->fonts[font].baseline_px;
  PangoLayout *layout, *ellipsis;
  double cut_px;

  if (self->context == NULL)
    return;

  layout = get_layout (self, text, font);
  ember_color_set_source (color, 1, self->cr);
  if (get_width (layout) <= rect.width)
    {
      show_layout (self, layout, rect.x, baseline);
      return;
    }

  ellipsis = get_layout (self, "…", font);
  cut_px = find_cut (layout, rect.width - get_width (ellipsis));
  if (cut_px <= 0)
    return;

  cairo_save (self->cr);
  cairo_rectangle (self->cr, snap (self, rect.x) - 1, floor (rect.y), snap (self, cut_px) + 1,
                   ceil (rect.height) + 1);
  cairo_clip (self->cr);
  show_layout (self, layout, rect.x, baseline);
  cairo_restore (self->cr);
  show_layout (self, ellipsis, rect.x + cut_px, baseline);
}

/* Returns the height of a line. */
static double
init_font (Font *self, PangoContext *context, const PangoFontDescription *normal, EmberFont font)
{
  PangoFontMetrics *metrics;
  double ascent_px, descent_px;

  self->layouts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  self->description = pango_font_description_copy (normal);
  if (font == EMBER_FONT_BOLD || font == EMBER_FONT_TITLE)
    pango_font_description_set_weight (self->description, PANGO_WEIGHT_BOLD);

  if (font == EMBER_FONT_TITLE)
    {
      int size = pango_font_description_get_size (normal) * TITLE_SCALE;

      if (pango_font_description_get_size_is_absolute (normal))
        pango_font_description_set_absolute_size (self->description, size);
      else
        pango_font_description_set_size (self->description, size);
    }

  metrics = pango_context_get_metrics (context, self->description, NULL);
  ascent_px = pango_units_to_double (pango_font_metrics_get_ascent (metrics));
  descent_px = pango_units_to_double (pango_font_metrics_get_descent (metrics));
  pango_font_metrics_unref (metrics);
  self->baseline_px = (ascent_px - descent_px) / 2;

  return ascent_px + descent_px;
}

EmberCairoCanvas *
ember_cairo_canvas_new (PangoContext *context, const PangoFontDescription *font, const EmberPalette *palette)
{
  static const EmberCanvasFuncs funcs = { fill, hatch, write_text, measure };
  EmberCairoCanvas *self = g_new0 (EmberCairoCanvas, 1);

  self->canvas = (EmberCanvas){ &funcs, palette };
  self->line = g_string_new (NULL);
  g_set_object (&self->context, context);

  for (EmberFont i = 0; context != NULL && i < EMBER_N_FONTS; i++)
    {
      double line_px = init_font (&self->fonts[i], context, font, i);

      if (i == EMBER_FONT_NORMAL)
        self->canvas.row_px = round (line_px) + ROW_PADDING_PX;
    }

  return self;
}

void
ember_cairo_canvas_free (EmberCairoCanvas *self)
{
  for (EmberFont i = 0; i < EMBER_N_FONTS; i++)
    {
      g_clear_pointer (&self->fonts[i].layouts, g_hash_table_unref);
      g_clear_pointer (&self->fonts[i].description, pango_font_description_free);
    }

  g_clear_object (&self->context);
  g_string_free (self->line, TRUE);
  g_free (self);
}

EmberCanvas *
ember_cairo_canvas_get_canvas (EmberCairoCanvas *self)
{
  return &self->canvas;
}

void
ember_cairo_canvas_begin (EmberCairoCanvas *self, cairo_surface_t *surface)
{
  self->cr = cairo_create (surface);
  self->image = cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE ? surface : NULL;
  self->scale = 0;
  if (self->image != NULL)
    cairo_surface_get_device_scale (surface, &self->scale, NULL);
}

cairo_status_t
ember_cairo_canvas_end (EmberCairoCanvas *self)
{
  cairo_status_t status = cairo_status (self->cr);

  hand_back_pixels (self);
  g_clear_pointer (&self->stripes, cairo_pattern_destroy);
  g_clear_pointer (&self->cr, cairo_destroy);

  for (EmberFont i = 0; self->context != NULL && i < EMBER_N_FONTS; i++)
    if (g_hash_table_size (self->fonts[i].layouts) > MAX_CACHED_LAYOUTS)
      g_hash_table_remove_all (self->fonts[i].layouts);

  return status;
}
