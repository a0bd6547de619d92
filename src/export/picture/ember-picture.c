/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-picture.h"

#include "config.h"
#include "ember-cairo-canvas.h"
#include "ember-picture-layout.h"
#include "ember-svg.h"
#include "ember-text.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <math.h>
#include <pango/pangocairo.h>

#define FONT "Cantarell, Sans 12px"
#define POINTS_PER_PX 0.75

/* Where cairo writes a file to. */
typedef struct
{
  EmberOutput *output;
  EmberJob *job;
} Stream;

typedef cairo_surface_t Surface;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Surface, cairo_surface_destroy)

const EmberProfile *
ember_picture_get_profile (const EmberPicture *self)
{
  const EmberCallgraph *graph = ember_picture_get_graph (self);

  /* The profile of a graph of both sides has only their names. */
  if (graph != NULL && self->comparison != NULL && self->side == EMBER_SIDE_BOTH)
    graph = self->comparison->graphs[EMBER_SIDE_AFTER];

  return graph != NULL ? graph->profile : ember_time_index_get_profile (self->time_index);
}

EmberRange
ember_picture_get_range (const EmberPicture *self)
{
  const EmberCallgraph *graph = ember_picture_get_graph (self);
  EmberRange of_chart = self->range.end_ns > self->range.start_ns ? self->range : EMBER_RANGE_ALL;

  return ember_range_clamp (graph != NULL ? graph->query->range : of_chart, ember_picture_get_profile (self));
}

EmberMatches *
ember_picture_get_matches (const EmberPicture *self)
{
  const EmberCallgraph *graph = ember_picture_get_graph (self);
  const EmberProfile *profile = graph != NULL ? graph->profile : ember_picture_get_profile (self);

  return self->matches != NULL && ember_profile_has_names_of (self->matches->profile, profile) ? self->matches
                                                                                               : NULL;
}

/* Text is measured without hinting, so that a picture has the same layout at every scale and as a PDF. */
static EmberCairoCanvas *
make_canvas (const EmberPicture *self)
{
  PangoFontMap *fonts = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (fonts);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (FONT);
  cairo_font_options_t *options = cairo_font_options_create ();
  EmberCairoCanvas *canvas;

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (context, options);
  pango_context_set_round_glyph_positions (context, FALSE);
  canvas = ember_cairo_canvas_new (context, font, ember_palette_get (self->options.theme));

  cairo_font_options_destroy (options);
  g_object_unref (context);
  g_object_unref (fonts);
  return canvas;
}

/* A write error is no failure here. The output or the job reports it, with its cause. */
static gboolean
check_status (cairo_status_t status, GError **error)
{
  if (status == CAIRO_STATUS_SUCCESS || status == CAIRO_STATUS_WRITE_ERROR)
    return TRUE;

  return ember_fail (error, EMBER_ERROR_LIMIT, _ ("The picture could not be drawn: %s"),
                     cairo_status_to_string (status));
}

static gboolean
draw_layout (const EmberPictureLayout *layout, EmberCairoCanvas *canvas, cairo_surface_t *surface,
             EmberJob *job, GError **error)
{
  ember_cairo_canvas_begin (canvas, surface);
  ember_picture_layout_draw (layout);
  return check_status (ember_cairo_canvas_end (canvas), error) && ember_job_check (job, error);
}

static gboolean
check_image_size (double width_px, double height_px, EmberJob *job, GError **error)
{
  if (MAX (width_px, height_px) > EMBER_PICTURE_MAX_SIDE_PX
      || width_px * height_px > EMBER_PICTURE_MAX_PIXELS)
    return ember_fail (
        error, EMBER_ERROR_LIMIT,
        _ ("The image would be %.0f × %.0f pixels, but can have at most %d on a side and %d million in all. "
           "Choose a smaller width or scale, or SVG or PDF."),
        width_px, height_px, EMBER_PICTURE_MAX_SIDE_PX, EMBER_PICTURE_MAX_PIXELS / 1000000);

  return ember_job_reserve (job, (guint64) (width_px * height_px) * sizeof (guint32))
         || ember_job_check (job, error);
}

static cairo_surface_t *
make_image (double width_px, double height_px, EmberJob *job, GError **error)
{
  if (!check_image_size (width_px, height_px, job, error))
    return NULL;

  return cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) width_px, (int) height_px);
}

cairo_surface_t *
ember_picture_draw_image (const EmberPicture *self, GError **error)
{
  double scale = self->scale != 0 ? self->scale : 1;
  g_autoptr (EmberCairoCanvas) canvas = NULL;
  g_autoptr (EmberPictureLayout) layout = NULL;
  g_autoptr (Surface) image = NULL;

  if (!(scale >= EMBER_PICTURE_MIN_SCALE && scale <= EMBER_PICTURE_MAX_SCALE))
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("The scale of a picture must be from %g to %g."),
                  EMBER_PICTURE_MIN_SCALE, EMBER_PICTURE_MAX_SCALE);
      return NULL;
    }

  canvas = make_canvas (self);
  layout = ember_picture_layout_new (self, ember_cairo_canvas_get_canvas (canvas), error);
  if (layout == NULL)
    return NULL;

  image = make_image (round (ember_picture_layout_get_width (layout) * scale),
                      round (ember_picture_layout_get_height (layout) * scale), self->job, error);
  if (image == NULL)
    return NULL;

  cairo_surface_set_device_scale (image, scale, scale);
  return draw_layout (layout, canvas, image, self->job, error) ? g_steal_pointer (&image) : NULL;
}

cairo_surface_t *
ember_picture_draw_thumbnail (const EmberPicture *self, guint size_px, GError **error)
{
  g_autoptr (EmberCairoCanvas) canvas =
      ember_cairo_canvas_new (NULL, NULL, ember_palette_get (self->options.theme));
  g_autoptr (Surface) image = make_image (size_px, size_px, self->job, error);

  if (image == NULL)
    return NULL;

  ember_cairo_canvas_begin (canvas, image);
  ember_picture_layout_draw_thumbnail (self, ember_cairo_canvas_get_canvas (canvas), size_px);
  return check_status (ember_cairo_canvas_end (canvas), error) ? g_steal_pointer (&image) : NULL;
}

/* Compressing a large image takes longer than drawing it, so a cancelled job stops that too. */
static cairo_status_t
write_cb (void *closure, const unsigned char *data, unsigned int size)
{
  const Stream *stream = closure;

  ember_output_write (stream->output, data, size);
  return ember_output_has_failed (stream->output) || !ember_job_poll (stream->job) ? CAIRO_STATUS_WRITE_ERROR
                                                                                   : CAIRO_STATUS_SUCCESS;
}

static gboolean
write_image (cairo_surface_t *image, Stream stream, GError **error)
{
  return check_status (cairo_surface_write_to_png_stream (image, write_cb, &stream), error)
         && ember_job_check (stream.job, error);
}

gboolean
ember_picture_write_image (cairo_surface_t *image, EmberOutput *output, GError **error)
{
  return write_image (image, (Stream){ output, NULL }, error);
}

static gboolean
write_png (const EmberPicture *self, EmberOutput *output, GError **error)
{
  g_autoptr (Surface) image = ember_picture_draw_image (self, error);

  return image != NULL && write_image (image, (Stream){ output, self->job }, error);
}

static gboolean
write_pdf (const EmberPicture *self, EmberOutput *output, GError **error)
{
  g_autoptr (EmberCairoCanvas) canvas = make_canvas (self);
  g_autoptr (EmberPictureLayout) layout =
      ember_picture_layout_new (self, ember_cairo_canvas_get_canvas (canvas), error);
  g_autoptr (GString) title = g_string_new (NULL);
  Stream stream = { output, self->job };
  g_autoptr (Surface) pdf = NULL;

  if (layout == NULL)
    return FALSE;

  pdf = cairo_pdf_surface_create_for_stream (write_cb, &stream,
                                             ember_picture_layout_get_width (layout) * POINTS_PER_PX,
                                             ember_picture_layout_get_height (layout) * POINTS_PER_PX);
  ember_text_append_line (title, ember_picture_layout_get_title (layout), EMBER_PICTURE_MAX_TITLE_BYTES);
  cairo_pdf_surface_set_metadata (pdf, CAIRO_PDF_METADATA_TITLE, title->str);
  cairo_pdf_surface_set_metadata (pdf, CAIRO_PDF_METADATA_CREATOR, "Emberline " EMBER_VERSION);
  cairo_surface_set_device_scale (pdf, POINTS_PER_PX, POINTS_PER_PX);

  if (!draw_layout (layout, canvas, pdf, self->job, error))
    return FALSE;

  cairo_surface_finish (pdf);
  return check_status (cairo_surface_status (pdf), error) && ember_job_check (self->job, error);
}

gboolean
ember_picture_write (const EmberPicture *self, EmberPictureFormat format, EmberOutput *output, GError **error)
{
  switch (format)
    {
    case EMBER_PICTURE_SVG:
      return ember_svg_write (self, output, error);
    case EMBER_PICTURE_PDF:
      return write_pdf (self, output, error);
    default:
      return write_png (self, output, error);
    }
}
