/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-picture-layout.h"

#include "ember-caption.h"
#include "ember-chart.h"
#include "ember-legend.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN_PX 12
#define TITLE_HEIGHT_PX 26
#define SPACING_PX 18
#define CONTROLS_WIDTH_PX 360

/* A browser can zoom, so it gets boxes that are too narrow to see at first. */
#define MIN_STILL_BOX_PX 0.5
#define MIN_INTERACTIVE_BOX_PX 0.2

#define BARE_MIN_ROWS 8
#define BARE_MIN_ROW_PX 2

struct _EmberPictureLayout
{
  const EmberPicture *picture;
  EmberCanvas *canvas;
  guint width_px;
  EmberRect plot;

  char *title;
  GPtrArray *phrases;
  GArray *legend;
  GArray *places; /* EmberRect: of each phrase, then of each entry of the legend */

  EmberFlame flame;
  EmberFlameLayout *layout;

  EmberChart chart;
  EmberLanes *lanes;
};

static EmberMatches *
get_matches (const EmberPicture *picture, const EmberProfile *profile)
{
  return picture->matches != NULL && picture->matches->profile == profile ? picture->matches : NULL;
}

static gboolean
make_flame (const EmberPicture *picture, EmberFlame *flame, GError **error)
{
  EmberCallgraph *graph =
      picture->comparison != NULL ? picture->comparison->graphs[picture->side] : picture->graph;

  *flame = (EmberFlame){
    .options = picture->options,
    .graph = graph,
    .comparison = picture->comparison,
    .side = picture->side,
    .matches = get_matches (picture, graph->profile),
    .marked = EMBER_NONE,
    .selected = EMBER_NONE,
  };

  if (!ember_profile_has (graph->profile, EMBER_FEATURE_STACKS))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("This profile has no stacks, so it has no flame graph."));

  return TRUE;
}

static void
fail_too_large (GError **error)
{
  ember_fail (error, EMBER_ERROR_LIMIT,
              _ ("The picture would have more than %d rows or %d boxes. Choose fewer threads, a shorter "
                 "range or a smaller width, or collapse recursion."),
              EMBER_PICTURE_MAX_ROWS, EMBER_PICTURE_MAX_BOXES);
}

static gboolean
prepare_flame (EmberPictureLayout *self, GError **error)
{
  const EmberPicture *picture = self->picture;
  EmberFlame *flame = &self->flame;

  if (!make_flame (picture, flame, error))
    return FALSE;

  self->layout = ember_flame_layout_new (
      flame->graph, picture->zoom, picture->options.order, self->plot.width,
      ember_canvas_is_interactive (self->canvas) ? MIN_INTERACTIVE_BOX_PX : MIN_STILL_BOX_PX);
  if (!ember_flame_layout_extend (self->layout, EMBER_PICTURE_MAX_ROWS + 1, EMBER_PICTURE_MAX_BOXES))
    {
      fail_too_large (error);
      return FALSE;
    }

  self->plot.height = ember_flame_layout_get_n_rows (self->layout) * self->canvas->row_px;
  self->title = ember_caption_dup_title (picture, flame->graph->profile);
  self->phrases = ember_caption_for_flame (flame, picture->zoom);
  self->legend = ember_legend_new (&picture->options, flame->graph, flame->comparison);

  return TRUE;
}

static gboolean
prepare_chart (EmberPictureLayout *self, GError **error)
{
  const EmberPicture *picture = self->picture;
  const EmberProfile *profile = ember_time_index_get_profile (picture->time_index);
  gboolean is_empty = picture->range.end_ns <= picture->range.start_ns;
  EmberRange range = ember_range_clamp (is_empty ? EMBER_RANGE_ALL : picture->range, profile);

  self->lanes = ember_lanes_new (picture->time_index, picture->threads);
  self->chart = (EmberChart){
    .lanes = self->lanes,
    .axis = { { range.start_ns, MAX (range.end_ns, range.start_ns + 1) }, self->plot.width },
    .coloring = picture->options.coloring,
    .matches = get_matches (picture, profile),
    .marked = EMBER_NONE,
    .selected_range = EMBER_RANGE_ALL,
  };

  if (!ember_lanes_fit (self->lanes, &self->chart.axis, EMBER_PICTURE_MAX_ROWS, EMBER_PICTURE_MAX_BOXES))
    {
      fail_too_large (error);
      return FALSE;
    }

  self->plot.height = ember_chart_get_row_y (self->lanes->n_rows, self->canvas->row_px, 0);
  self->title = ember_caption_dup_title (picture, profile);
  self->phrases = ember_caption_for_chart (picture, range);
  self->legend = ember_legend_new_for_chart (&picture->options, profile,
                                             ember_lanes_find_states (self->lanes, self->chart.axis.range));

  return TRUE;
}

static void
break_line (EmberRect *pen)
{
  if (pen->x > MARGIN_PX)
    pen->y += pen->height;
  pen->x = MARGIN_PX;
}

static void
place (EmberPictureLayout *self, EmberRect *pen, double width_px)
{
  pen->width = MIN (ceil (width_px), self->plot.width);
  if (pen->width == 0 || pen->x + pen->width > MARGIN_PX + self->plot.width)
    break_line (pen);

  g_array_append_val (self->places, *pen);
  pen->x += pen->width > 0 ? pen->width + SPACING_PX : 0;
}

static void
arrange (EmberPictureLayout *self)
{
  const EmberMatches *matches = self->lanes != NULL ? self->chart.matches : self->flame.matches;
  EmberRect pen = { MARGIN_PX, MARGIN_PX / 2.0 + TITLE_HEIGHT_PX, 0, self->canvas->row_px };

  if (matches != NULL)
    {
      g_autofree char *label = g_strdup_printf (_ ("Matches “%s”"), ember_search_get_text (matches->search));

      ember_legend_add (self->legend, label, self->canvas->palette->match_box);
    }

  for (guint i = 0; i < self->phrases->len; i++)
    place (self, &pen, ember_canvas_measure (self->canvas, self->phrases->pdata[i], EMBER_FONT_NORMAL));

  break_line (&pen);
  for (guint i = 0; i < self->legend->len; i++)
    place (self, &pen,
           ember_legend_entry_measure (&g_array_index (self->legend, EmberLegendEntry, i), self->canvas) + 1);

  break_line (&pen);
  self->plot.y = pen.y + MARGIN_PX;
}

EmberPictureLayout *
ember_picture_layout_new (const EmberPicture *picture, EmberCanvas *canvas, GError **error)
{
  g_autoptr (EmberPictureLayout) self = g_new0 (EmberPictureLayout, 1);

  self->picture = picture;
  self->canvas = canvas;
  self->width_px = picture->width_px != 0 ? picture->width_px : EMBER_PICTURE_DEFAULT_WIDTH_PX;
  self->plot = (EmberRect){ .x = MARGIN_PX, .width = self->width_px - 2.0 * MARGIN_PX };
  self->places = g_array_new (FALSE, FALSE, sizeof (EmberRect));

  if (self->width_px < EMBER_PICTURE_MIN_WIDTH_PX || self->width_px > EMBER_PICTURE_MAX_SIDE_PX)
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("The width of a picture must be from %d to %d pixels."),
                  EMBER_PICTURE_MIN_WIDTH_PX, EMBER_PICTURE_MAX_SIDE_PX);
      return NULL;
    }

  if (!(picture->options.view == EMBER_VIEW_CHART ? prepare_chart : prepare_flame) (self, error))
    return NULL;

  arrange (self);
  return g_steal_pointer (&self);
}

void
ember_picture_layout_free (EmberPictureLayout *self)
{
  g_free (self->title);
  g_clear_pointer (&self->phrases, g_ptr_array_unref);
  g_clear_pointer (&self->legend, g_array_unref);
  g_clear_pointer (&self->places, g_array_unref);
  g_clear_pointer (&self->layout, ember_flame_layout_free);
  g_clear_pointer (&self->lanes, ember_lanes_free);
  g_free (self);
}

const char *
ember_picture_layout_get_title (const EmberPictureLayout *self)
{
  return self->title;
}

guint
ember_picture_layout_get_width (const EmberPictureLayout *self)
{
  return self->width_px;
}

guint
ember_picture_layout_get_height (const EmberPictureLayout *self)
{
  return self->plot.y + self->plot.height + MARGIN_PX;
}

EmberRect
ember_picture_layout_get_plot (const EmberPictureLayout *self)
{
  return self->plot;
}

EmberRect
ember_picture_layout_get_controls (const EmberPictureLayout *self)
{
  double width_px =
      ember_canvas_is_interactive (self->canvas) ? MIN (CONTROLS_WIDTH_PX, self->plot.width / 2) : 0;

  return (EmberRect){ MARGIN_PX + self->plot.width - width_px, MARGIN_PX / 2.0, width_px, TITLE_HEIGHT_PX };
}

const EmberAxis *
ember_picture_layout_get_axis (const EmberPictureLayout *self)
{
  return self->lanes != NULL ? &self->chart.axis : NULL;
}

void
ember_picture_layout_draw (const EmberPictureLayout *self)
{
  EmberCanvas *canvas = self->canvas;
  EmberRect controls = ember_picture_layout_get_controls (self);
  const EmberRect *rect = (const EmberRect *) self->places->data;

  ember_canvas_fill (canvas, (EmberRect){ 0, 0, self->width_px, ember_picture_layout_get_height (self) },
                     canvas->palette->background, 1);
  ember_canvas_write (canvas, (EmberRect){ MARGIN_PX, controls.y, controls.x - MARGIN_PX, controls.height },
                      self->title, EMBER_FONT_TITLE, canvas->palette->foreground);

  for (guint i = 0; i < self->phrases->len; i++)
    ember_canvas_write (canvas, *rect++, self->phrases->pdata[i], EMBER_FONT_NORMAL,
                        canvas->palette->dim_foreground);
  for (guint i = 0; i < self->legend->len; i++)
    ember_legend_entry_draw (&g_array_index (self->legend, EmberLegendEntry, i), canvas, *rect++);

  if (self->lanes != NULL)
    ember_chart_draw (&self->chart, canvas, self->plot, 0);
  else
    ember_flame_draw (&self->flame, self->layout, canvas, self->plot, 0);
}

gboolean
ember_picture_layout_draw_bare (const EmberPicture *picture, EmberCanvas *canvas, guint size_px,
                                GError **error)
{
  g_autoptr (EmberFlameLayout) layout = NULL;
  EmberRect square = { 0, 0, size_px, size_px };
  EmberFlame flame;

  if (!make_flame (picture, &flame, error))
    return FALSE;

  layout = ember_flame_layout_new (flame.graph, picture->zoom, picture->options.order, size_px, 1);
  ember_flame_layout_extend (layout, size_px, G_MAXUINT);
  canvas->row_px =
      MAX (size_px / MAX (ember_flame_layout_get_n_rows (layout), BARE_MIN_ROWS), BARE_MIN_ROW_PX);

  ember_canvas_fill (canvas, square, canvas->palette->background, 1);
  ember_flame_draw (&flame, layout, canvas, square, 0);
  return TRUE;
}
