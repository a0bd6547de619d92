/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-activity-strip.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-axis.h"
#include "ember-lane-painter.h"
#include "ember-legend.h"

#define GUTTER_PX 170
#define BIN_PX 2
#define LANE_GAP_PX 2
#define EDGE_PX 2
#define KEY_SPACING_PX 10

#define INDENT_PX 10
#define DIMMING_ALPHA 0.65
#define RANGE_ALPHA 0.18

typedef struct
{
  const EmberActivityStrip *strip;
  const EmberProfile *profile;
  EmberCanvas *canvas;
  EmberRect area;  /* below the key */
  EmberRect lanes; /* right of the names and below the axis */
  EmberAxis axis;
} Drawing;

static guint
count_lanes (const EmberActivityStrip *self)
{
  return MIN (self->lanes->n_lanes, EMBER_ACTIVITY_STRIP_MAX_LANES);
}

static guint
count_left_out (const EmberActivityStrip *self)
{
  return self->lanes->n_lanes - count_lanes (self);
}

/* The axis and the key have a row each. The names of compared ranges share one with the count of what is left
 * out. */
double
ember_activity_strip_get_height (const EmberActivityStrip *self, const EmberCanvas *canvas)
{
  return (2 + count_lanes (self) + (self->range_name != NULL || count_left_out (self) > 0)) * canvas->row_px;
}

/* What the picture is about: the threads, and the markers that its query names. */
static gboolean
is_main_lane (const EmberActivityStrip *self, const EmberLane *lane)
{
  if (lane->kind == EMBER_LANE_MARKERS)
    return self->query != NULL && self->query->markers != NULL;

  return lane->n_threads > 0;
}

/* Puts count_lanes() of them into @chosen, in the list's order. */
static void
choose_lanes (const EmberActivityStrip *self, const EmberLane **chosen)
{
  const EmberLane *end = self->lanes->lanes + self->lanes->n_lanes;
  guint room = count_lanes (self);
  guint spare = room;

  for (const EmberLane *lane = self->lanes->lanes; lane < end && spare > 0; lane++)
    spare -= is_main_lane (self, lane);

  for (const EmberLane *lane = self->lanes->lanes; room > 0; lane++)
    if (is_main_lane (self, lane) || spare > 0)
      {
        spare -= !is_main_lane (self, lane);
        *chosen++ = lane;
        room--;
      }
}

static void
draw_axis (const Drawing *self)
{
  EmberCanvas *canvas = self->canvas;
  EmberTicks ticks =
      ember_axis_get_ticks (&self->axis, MAX (ember_canvas_measure (canvas, "0", EMBER_FONT_NORMAL), 1));

  for (guint i = 0; i < ticks.count; i++)
    {
      double offset_px = ember_axis_get_x (&self->axis, ember_ticks_get_time (&ticks, i));
      g_autofree char *label = ember_ticks_format (&ticks, i);
      EmberRect tick = { self->lanes.x + offset_px, self->area.y, 1, canvas->row_px };
      EmberRect room = { tick.x + EMBER_LABEL_PADDING_PX, tick.y,
                         self->lanes.width - offset_px - EMBER_LABEL_PADDING_PX, tick.height };

      ember_canvas_fill (canvas, tick, canvas->palette->grid, 1);
      if (ember_canvas_measure (canvas, label, EMBER_FONT_NORMAL) <= room.width)
        ember_canvas_write (canvas, room, label, EMBER_FONT_NORMAL, canvas->palette->dim_foreground);
    }
}

/* Above the axis. */
static void
draw_key (const Drawing *self)
{
  const EmberActivityStrip *strip = self->strip;
  g_autoptr (GArray) key =
      ember_legend_new_for_lanes (self->canvas->palette, strip->coloring, self->profile, strip->query);
  EmberRect rect = { self->lanes.x, self->area.y - self->canvas->row_px, 0, self->canvas->row_px };

  for (guint i = 0; i < key->len; i++, rect.x += rect.width + KEY_SPACING_PX)
    {
      rect.width =
          ceil (ember_legend_entry_measure (&g_array_index (key, EmberLegendEntry, i), self->canvas)) + 1;
      if (rect.x + rect.width <= self->lanes.x + self->lanes.width)
        ember_legend_entry_draw (&g_array_index (key, EmberLegendEntry, i), self->canvas, rect);
    }
}

static void
draw_lane (const Drawing *self, const EmberLanePainter *painter, const EmberLane *lane, guint index)
{
  EmberCanvas *canvas = self->canvas;
  EmberRect rect = { self->lanes.x, self->lanes.y + index * canvas->row_px, self->lanes.width,
                     canvas->row_px - LANE_GAP_PX };
  double left = self->area.x + lane->indent * INDENT_PX;
  g_autofree char *title = ember_lane_dup_title (lane, painter->lanes);

  ember_canvas_write (canvas, (EmberRect){ left, rect.y, rect.x - left - KEY_SPACING_PX, rect.height }, title,
                      EMBER_FONT_NORMAL, canvas->palette->dim_foreground);
  ember_lane_draw (painter, lane, rect);
}

static guint
count_threads (const EmberLane *lane)
{
  return lane->kind == EMBER_LANE_THREAD || lane->is_folded ? lane->n_threads : 0;
}

/* It counts threads if any are left out, since one lane can stand for many. */
static char *
describe_left_out (const EmberActivityStrip *self, const EmberLane *const *chosen)
{
  guint n_lanes = count_left_out (self);
  guint n_threads = 0;

  for (guint i = 0; i < self->lanes->n_lanes; i++)
    n_threads += count_threads (&self->lanes->lanes[i]);
  for (guint i = 0; i < count_lanes (self); i++)
    n_threads -= count_threads (chosen[i]);

  return n_threads > 0
             ? g_strdup_printf (ngettext ("%u more thread", "%u more threads", n_threads), n_threads)
             : g_strdup_printf (ngettext ("%u more lane", "%u more lanes", n_lanes), n_lanes);
}

static void
draw_left_out (const Drawing *self, const EmberLane *const *chosen)
{
  g_autofree char *text = describe_left_out (self->strip, chosen);
  EmberRect rect = { self->area.x, self->lanes.y + self->lanes.height, self->lanes.x - self->area.x,
                     self->canvas->row_px };

  ember_canvas_write (self->canvas, rect, text, EMBER_FONT_NORMAL, self->canvas->palette->dim_foreground);
}

/* The part of the lanes that @range covers; at least a pixel wide. */
static EmberRect
locate (const Drawing *self, EmberRange range)
{
  EmberRange clamped = ember_range_clamp (range, self->profile);
  double left = MIN (round (ember_axis_get_x (&self->axis, clamped.start_ns)), self->lanes.width - 1);
  double right = round (ember_axis_get_x (&self->axis, clamped.end_ns));

  return (EmberRect){ self->lanes.x + left, self->lanes.y, MAX (right - left, 1), self->lanes.height };
}

static void
dim_between (const Drawing *self, double left, double right)
{
  if (right > left)
    ember_canvas_fill (self->canvas, (EmberRect){ left, self->lanes.y, right - left, self->lanes.height },
                       self->canvas->palette->background, DIMMING_ALPHA);
}

static void
draw_edges (const Drawing *self, EmberRect rect, EmberColor color)
{
  EmberRect edge = { rect.x - EDGE_PX / 2.0, rect.y - LANE_GAP_PX, EDGE_PX, rect.height + LANE_GAP_PX };

  ember_canvas_fill (self->canvas, (EmberRect){ rect.x, self->area.y, rect.width, self->canvas->row_px },
                     color, RANGE_ALPHA);
  ember_canvas_fill (self->canvas, edge, color, 1);
  edge.x += rect.width;
  ember_canvas_fill (self->canvas, edge, color, 1);
}

/* Below the start of a range, and within the lanes. */
static EmberRect
place_name (const Drawing *self, const char *name, EmberRect range)
{
  double width_px = ceil (ember_canvas_measure (self->canvas, name, EMBER_FONT_BOLD));

  return (EmberRect){ MIN (range.x, self->lanes.x + self->lanes.width - width_px), range.y + range.height,
                      width_px, self->canvas->row_px };
}

/* Where two names would meet, the left one makes way. */
static void
draw_range_names (const Drawing *self, EmberRect range, EmberRect baseline)
{
  const EmberActivityStrip *strip = self->strip;
  EmberRect range_room = place_name (self, strip->range_name, range);

  if (strip->baseline_name != NULL)
    {
      EmberRect baseline_room = place_name (self, strip->baseline_name, baseline);
      EmberRect *left = baseline.x <= range.x ? &baseline_room : &range_room;
      const EmberRect *right = baseline.x <= range.x ? &range_room : &baseline_room;

      left->x = MAX (MIN (left->x, right->x - left->width - KEY_SPACING_PX), self->area.x);
      ember_canvas_write (self->canvas, baseline_room, strip->baseline_name, EMBER_FONT_BOLD,
                          self->canvas->palette->dim_foreground);
    }

  ember_canvas_write (self->canvas, range_room, strip->range_name, EMBER_FONT_BOLD,
                      self->canvas->palette->selection);
}

static void
draw_ranges (const Drawing *self)
{
  gboolean has_baseline = self->strip->baseline_name != NULL;
  EmberRect range = locate (self, self->strip->range);
  EmberRect baseline = has_baseline ? locate (self, self->strip->baseline) : range;
  double first_end = MIN (range.x + range.width, baseline.x + baseline.width);
  double last_end = MAX (range.x + range.width, baseline.x + baseline.width);

  if (self->strip->range_name != NULL)
    draw_range_names (self, range, baseline);
  if (range.width >= self->lanes.width && !has_baseline)
    return;

  dim_between (self, self->lanes.x, MIN (range.x, baseline.x));
  dim_between (self, first_end, MAX (range.x, baseline.x));
  dim_between (self, last_end, self->lanes.x + self->lanes.width);

  if (has_baseline)
    draw_edges (self, baseline, self->canvas->palette->dim_foreground);
  draw_edges (self, range, self->canvas->palette->selection);
}

void
ember_activity_strip_draw (const EmberActivityStrip *self, EmberCanvas *canvas, EmberRect area)
{
  const EmberProfile *profile = ember_lanes_get_profile (self->lanes);
  double gutter_px = MIN (GUTTER_PX, floor (area.width / 4));
  const EmberLane *chosen[EMBER_ACTIVITY_STRIP_MAX_LANES] = { 0 };
  g_auto (EmberFrameColors) colors = { 0 };
  Drawing drawing = {
    .strip = self,
    .profile = profile,
    .canvas = canvas,
    .area = { area.x, area.y + canvas->row_px, area.width, area.height - canvas->row_px },
    .lanes = { area.x + gutter_px, area.y + 2 * canvas->row_px, area.width - gutter_px,
               count_lanes (self) * canvas->row_px },
    .axis = { { 0, MAX (profile->end_ns - profile->start_ns, 1) }, area.width - gutter_px },
  };
  EmberLanePainter painter = { self->lanes,     canvas,
                               drawing.axis,    &colors,
                               BIN_PX,          .markers = self->query != NULL ? self->query->markers : NULL,
                               .job = self->job };

  ember_frame_colors_init (&colors, canvas->palette, self->coloring, profile, self->query);
  choose_lanes (self, chosen);
  for (guint i = 0; i < count_lanes (self); i++)
    draw_lane (&drawing, &painter, chosen[i], i);
  if (count_left_out (self) > 0)
    draw_left_out (&drawing, chosen);

  draw_ranges (&drawing);
  draw_axis (&drawing);
  draw_key (&drawing);
}
