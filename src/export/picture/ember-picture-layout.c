/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-picture-layout.h"

#include "ember-activity-strip.h"
#include "ember-caption.h"
#include "ember-name.h"
#include "ember-text-flow.h"
#include "ember-trim.h"
#include "ember-units.h"

#include <glib/gi18n.h>

#define MARGIN_PX 12
#define GAP_PX 8
#define TITLE_HEIGHT_PX 26
#define CONTROLS_WIDTH_PX 500

/* A browser can zoom, so it gets boxes that are too narrow to see at first. */
#define MIN_STILL_BOX_PX 0.5
#define MIN_INTERACTIVE_BOX_PX 0.2

#define THUMBNAIL_MIN_ROWS 8
#define THUMBNAIL_MIN_ROW_PX 2

struct _EmberPictureLayout
{
  const EmberPicture *picture;
  EmberCanvas *canvas;
  guint width_px;
  guint height_px;
  EmberRect plot;
  gboolean is_trimmed;

  EmberCaption caption;
  GArray *legend;
  EmberTextFlow *text;

  EmberActivityStrip timeline;
  EmberLanes *timeline_lanes;
  EmberRect timeline_area;

  EmberFlame flame;
  EmberFlameLayout *flame_layout;
  guint32 n_rows;

  EmberChart chart;
  EmberLanes *lanes;
  guint n_lanes_left_out;
};

static void
make_flame (const EmberPicture *picture, EmberFlame *flame)
{
  EmberCallgraph *graph = ember_picture_get_graph (picture);

  *flame = (EmberFlame){
    .options = picture->options,
    .graph = graph,
    .comparison = picture->comparison,
    .side = picture->side,
    .matches = ember_picture_get_matches (picture),
    .marked = picture->selected_name != NULL ? ember_callgraph_find_name (graph, picture->selected_name)
                                             : EMBER_NONE,
    .selected = picture->selected != EMBER_ROOT_NODE ? picture->selected : EMBER_NONE,
    .job = picture->job,
  };
}

static EmberLanes *
make_lanes (const EmberPicture *picture, gboolean has_calls)
{
  return ember_lanes_new (
      picture->time_index,
      &(EmberLaneOptions){ has_calls, picture->threads, picture->pinned_threads, picture->lane_search },
      NULL);
}

/* Laying out stops early for two reasons: the job has failed, or the picture is too large. */
static gboolean
fail_unfinished (const EmberPictureLayout *self, GError **error)
{
  return ember_job_check (self->picture->job, error)
         && ember_fail (
             error, EMBER_ERROR_LIMIT,
             _ ("The picture would have more than %d rows or %d boxes. Choose fewer threads, a shorter "
                "range or a smaller width, or collapse recursion."),
             EMBER_PICTURE_MAX_ROWS, EMBER_PICTURE_MAX_BOXES);
}

static gboolean
prepare_flame (EmberPictureLayout *self, GError **error)
{
  const EmberPicture *picture = self->picture;
  EmberFlame *flame = &self->flame;
  guint n_boxes_beyond;

  make_flame (picture, flame);
  self->flame_layout = ember_flame_layout_new (
      flame->graph, picture->zoom, picture->options.order, self->plot.width,
      ember_canvas_is_interactive (self->canvas) ? MIN_INTERACTIVE_BOX_PX : MIN_STILL_BOX_PX);
  self->n_rows = ember_trim_flame (flame, self->flame_layout, picture->max_depth, EMBER_PICTURE_MAX_ROWS,
                                   EMBER_PICTURE_MAX_BOXES);
  if (self->n_rows == 0)
    return fail_unfinished (self, error);

  self->is_trimmed = ember_flame_layout_get_row (self->flame_layout, self->n_rows, &n_boxes_beyond) != NULL;
  self->plot.height = self->n_rows * self->canvas->row_px;
  self->legend = ember_legend_new (&picture->options, flame->graph, flame->comparison);

  return TRUE;
}

static gboolean
prepare_chart (EmberPictureLayout *self, GError **error)
{
  const EmberPicture *picture = self->picture;
  const EmberProfile *profile = ember_picture_get_profile (picture);
  EmberRange range = ember_picture_get_range (picture);

  self->lanes = make_lanes (picture, TRUE);
  self->chart = (EmberChart){
    .lanes = self->lanes,
    .axis = { { range.start_ns, MAX (range.end_ns, range.start_ns + 1) }, self->plot.width },
    .coloring = picture->options.coloring,
    .query = picture->chart_query,
    .matches = ember_picture_get_matches (picture),
    .marked = picture->selected_name != NULL ? ember_profile_find_string (profile, picture->selected_name)
                                             : EMBER_NONE,
    .selected_range = EMBER_RANGE_ALL,
    .job = picture->job,
  };

  self->is_trimmed =
      ember_trim_lanes (self->lanes, &self->chart.axis, picture->max_depth, &self->n_lanes_left_out);
  if (!ember_lanes_fit (self->lanes, &self->chart.axis, EMBER_PICTURE_MAX_ROWS, EMBER_PICTURE_MAX_BOXES))
    return fail_unfinished (self, error);

  self->plot.height = ember_chart_get_row_y (self->lanes->n_rows, self->canvas->row_px, 0);
  self->legend = ember_legend_new_for_chart (&picture->options, profile, picture->chart_query,
                                             ember_lanes_find_states (self->lanes, self->chart.axis.range));

  return TRUE;
}

static void
add_caption (EmberPictureLayout *self)
{
  const EmberPalette *palette = self->canvas->palette;
  const EmberCaption *caption = &self->caption;
  const char *note = self->picture->note;

  if (caption->headline != NULL)
    {
      ember_text_flow_add_phrase (self->text, caption->headline, EMBER_FONT_TITLE, palette->foreground);
      ember_text_flow_reserve (self->text, GAP_PX);
    }

  if (note != NULL && *note != '\0')
    {
      ember_text_flow_add_paragraph (self->text, note, palette->foreground);
      ember_text_flow_reserve (self->text, GAP_PX);
    }

  ember_text_flow_add_phrase (self->text, caption->kind, EMBER_FONT_NORMAL, palette->dim_foreground);
  for (guint i = 0; i < caption->phrases->len; i++)
    ember_text_flow_add_phrase (self->text, caption->phrases->pdata[i], EMBER_FONT_NORMAL,
                                palette->dim_foreground);
  ember_text_flow_reserve (self->text, GAP_PX);
}

/* A comparison of two ranges shows both. One of two files shows one of them, and says which. */
static void
add_timeline (EmberPictureLayout *self)
{
  const EmberPicture *picture = self->picture;
  EmberActivityStrip *timeline = &self->timeline;

  self->timeline_lanes = make_lanes (picture, FALSE);
  *timeline = (EmberActivityStrip){ self->timeline_lanes,
                                    self->lanes != NULL ? picture->chart_query : self->flame.graph->query,
                                    picture->options.coloring, ember_picture_get_range (picture),
                                    .job = picture->job };

  if (self->flame.comparison != NULL)
    {
      const EmberCallgraph *before = self->flame.comparison->graphs[EMBER_SIDE_BEFORE];
      const EmberCallgraph *after = self->flame.comparison->graphs[EMBER_SIDE_AFTER];
      gboolean has_two_files =
          ember_profile_get_loaded (before->profile) != ember_profile_get_loaded (after->profile);
      gboolean is_of_baseline =
          has_two_files
          && ember_profile_get_loaded (ember_time_index_get_profile (picture->time_index))
                 == ember_profile_get_loaded (before->profile);

      timeline->range = (is_of_baseline ? before : after)->query->range;
      timeline->baseline = before->query->range;
      if (has_two_files)
        timeline->range_name = is_of_baseline ? _ ("Before") : _ ("After");
      else if (!ember_range_equal (timeline->range, timeline->baseline))
        {
          timeline->range_name = _ ("After");
          timeline->baseline_name = _ ("Before");
        }
    }

  self->timeline_area =
      ember_text_flow_reserve (self->text, ember_activity_strip_get_height (timeline, self->canvas));
  ember_text_flow_reserve (self->text, GAP_PX);
}

/* A box can be too narrow for its name, so the selection is also named in words. */
static void
add_selection (EmberPictureLayout *self)
{
  const EmberPicture *picture = self->picture;
  const EmberCallgraph *graph = self->flame.graph;
  gboolean is_one_box = graph != NULL && self->flame.selected != EMBER_NONE;
  gboolean is_known = (graph != NULL ? self->flame.marked : self->chart.marked) != EMBER_NONE;
  g_auto (EmberName) name = { 0 };
  g_autofree char *label = NULL;

  ember_name_init (&name, picture->selected_name);
  if (is_one_box && picture->comparison == NULL)
    {
      gint64 total = ember_callgraph_get_total (graph, picture->selected);
      g_autofree char *weight = ember_format_weight (graph->metric, total);
      g_autofree char *share =
          ember_format_share ((double) total, (double) ember_callgraph_get_total (graph, EMBER_ROOT_NODE));

      /* Translators: a function, its weight and its share, such as "parse, 1.2 s (31%)". */
      label = g_strdup_printf (_ ("Selected: %s, %s (%s)"), name.owned, weight, share);
    }
  else
    label = g_strdup_printf (is_known ? _ ("Selected: %s") : _ ("Selected, but not in this profile: %s"),
                             name.owned);

  ember_text_flow_add_phrase (self->text, label, EMBER_FONT_BOLD,
                              is_one_box ? self->canvas->palette->foreground : self->canvas->palette->match);
}

static void
add_legend (EmberPictureLayout *self)
{
  const EmberMatches *matches = ember_picture_get_matches (self->picture);

  if (matches != NULL)
    {
      g_autofree char *label = g_strdup_printf (_ ("Matches “%s”"), ember_search_get_text (matches->search));

      ember_legend_add (self->legend, label, self->canvas->palette->match_box);
    }

  for (guint i = 0; i < self->legend->len; i++)
    ember_text_flow_add_legend_entry (self->text, &g_array_index (self->legend, EmberLegendEntry, i));

  if (self->picture->selected_name != NULL)
    add_selection (self);
}

static void
add_trim_notice (EmberPictureLayout *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint max_depth = self->picture->max_depth;

  if (self->is_trimmed && max_depth == EMBER_DEPTH_AUTOMATIC)
    g_string_append (text, _ ("Thin towers are trimmed where a bar marks them."));
  else if (self->is_trimmed)
    g_string_append_printf (text, _ ("Stacks are cut at depth %u, where a bar marks them."), max_depth);

  if (self->n_lanes_left_out > 0)
    g_string_append_printf (g_string_append (text, text->len > 0 ? " " : ""),
                            ngettext ("%u quieter thread is left out.", "%u quieter threads are left out.",
                                      self->n_lanes_left_out),
                            self->n_lanes_left_out);

  if (text->len > 0)
    ember_text_flow_add_paragraph (self->text, text->str, self->canvas->palette->dim_foreground);
}

/* The notice of trimming stands at the edge of the graph where stacks are cut. */
static void
arrange (EmberPictureLayout *self)
{
  gboolean is_cut_below = self->flame.options.icicle;

  self->text = ember_text_flow_new (
      self->canvas, (EmberRect){ MARGIN_PX, MARGIN_PX / 2.0 + TITLE_HEIGHT_PX, self->plot.width });
  if (self->picture->is_embedded)
    ember_text_flow_reserve (self->text, GAP_PX);
  else
    add_caption (self);
  if (self->picture->shows_timeline)
    add_timeline (self);
  add_legend (self);

  if (!is_cut_below)
    add_trim_notice (self);
  ember_text_flow_reserve (self->text, MARGIN_PX);
  self->plot = ember_text_flow_reserve (self->text, self->plot.height);
  if (is_cut_below && self->is_trimmed)
    {
      ember_text_flow_reserve (self->text, GAP_PX);
      add_trim_notice (self);
    }

  self->height_px = ember_text_flow_reserve (self->text, 0).y + MARGIN_PX;
}

EmberPictureLayout *
ember_picture_layout_new (const EmberPicture *picture, EmberCanvas *canvas, GError **error)
{
  g_autoptr (EmberPictureLayout) self = g_new0 (EmberPictureLayout, 1);

  self->picture = picture;
  self->canvas = canvas;
  self->width_px = picture->width_px != 0 ? picture->width_px : EMBER_PICTURE_DEFAULT_WIDTH_PX;
  self->plot = (EmberRect){ .x = MARGIN_PX, .width = self->width_px - 2.0 * MARGIN_PX };

  if (self->width_px < EMBER_PICTURE_MIN_WIDTH_PX || self->width_px > EMBER_PICTURE_MAX_SIDE_PX)
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("The width of a picture must be from %d to %d pixels."),
                  EMBER_PICTURE_MIN_WIDTH_PX, EMBER_PICTURE_MAX_SIDE_PX);
      return NULL;
    }

  if (!(picture->options.view == EMBER_VIEW_CHART ? prepare_chart : prepare_flame) (self, error))
    return NULL;

  ember_caption_init (&self->caption, picture);
  arrange (self);
  return g_steal_pointer (&self);
}

void
ember_picture_layout_free (EmberPictureLayout *self)
{
  ember_caption_clear (&self->caption);
  g_clear_pointer (&self->text, ember_text_flow_free);
  g_clear_pointer (&self->legend, g_array_unref);
  g_clear_pointer (&self->flame_layout, ember_flame_layout_free);
  g_clear_pointer (&self->lanes, ember_lanes_unref);
  g_clear_pointer (&self->timeline_lanes, ember_lanes_unref);
  g_free (self);
}

const char *
ember_picture_layout_get_title (const EmberPictureLayout *self)
{
  return self->caption.title;
}

guint
ember_picture_layout_get_width (const EmberPictureLayout *self)
{
  return self->width_px;
}

guint
ember_picture_layout_get_height (const EmberPictureLayout *self)
{
  return self->height_px;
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

gboolean
ember_picture_layout_is_partial (const EmberPictureLayout *self)
{
  return self->is_trimmed || self->n_lanes_left_out > 0;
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

  ember_canvas_fill (canvas, (EmberRect){ 0, 0, self->width_px, self->height_px },
                     canvas->palette->background, 1);
  ember_canvas_write (canvas, (EmberRect){ MARGIN_PX, controls.y, controls.x - MARGIN_PX, controls.height },
                      self->picture->is_embedded ? self->caption.kind : self->caption.title, EMBER_FONT_TITLE,
                      canvas->palette->foreground);
  ember_text_flow_draw (self->text);

  if (self->picture->shows_timeline)
    ember_activity_strip_draw (&self->timeline, canvas, self->timeline_area);

  if (self->lanes != NULL)
    ember_chart_draw (&self->chart, canvas, self->plot, 0);
  else
    ember_flame_draw (&self->flame, self->flame_layout, canvas, self->plot, 0);

  if (self->is_trimmed && self->lanes != NULL)
    ember_trim_mark_chart (&self->chart, canvas, self->plot);
  else if (self->is_trimmed)
    ember_trim_mark_flame (&self->flame, self->flame_layout, self->n_rows, canvas, self->plot);
}

void
ember_picture_layout_draw_thumbnail (const EmberPicture *picture, EmberCanvas *canvas, guint size_px)
{
  g_autoptr (EmberFlameLayout) layout = NULL;
  EmberRect square = { 0, 0, size_px, size_px };
  EmberFlame flame;

  make_flame (picture, &flame);
  layout = ember_flame_layout_new (flame.graph, picture->zoom, picture->options.order, size_px, 1);
  ember_flame_layout_extend (layout, size_px, G_MAXUINT);
  canvas->row_px =
      MAX (size_px / MAX (ember_flame_layout_get_n_rows (layout), THUMBNAIL_MIN_ROWS), THUMBNAIL_MIN_ROW_PX);

  ember_canvas_fill (canvas, square, canvas->palette->background, 1);
  ember_flame_draw (&flame, layout, canvas, square, 0);
}
