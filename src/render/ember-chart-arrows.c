/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chart.h"

#include <math.h>

#define LINE_PX 2
#define HEAD_PX 6
#define CHAIN_ALPHA 0.16

/* Only a wait that is this wide gets an arrow, unless it is the selected one. */
#define MIN_ARROW_WAIT_PX 12

typedef struct
{
  const EmberChart *chart;
  EmberCanvas *canvas;
  EmberRect area; /* below the axis */
  double scroll_px;
} Drawing;

typedef struct
{
  double x;
  double y;
} Point;

static void
fill (const Drawing *self, double left, double top, double right, double bottom, EmberColor color,
      double alpha)
{
  EmberRect area = self->area;
  double x = MAX (MIN (left, right), area.x);
  double y = MAX (MIN (top, bottom), area.y);
  EmberRect rect = { x, y, MIN (MAX (left, right), area.x + area.width) - x,
                     MIN (MAX (top, bottom), area.y + area.height) - y };

  if (rect.width > 0 && rect.height > 0)
    ember_canvas_fill (self->canvas, rect, color, alpha);
}

static double
get_x (const Drawing *self, gint64 time_ns)
{
  const EmberAxis *axis = &self->chart->axis;

  return self->area.x
         + round (CLAMP (ember_axis_get_x (axis, time_ns), -2 * HEAD_PX, axis->width_px + 2 * HEAD_PX));
}

static double
get_top (const Drawing *self, guint64 row)
{
  return self->area.y + (double) row * self->canvas->row_px - self->scroll_px;
}

/* The middle of the row of the thread's innermost call at @inside_ns, or else of its heading. */
static gboolean
locate (const Drawing *self, guint32 thread, gint64 time_ns, gint64 inside_ns, Point *point)
{
  const EmberLanes *lanes = self->chart->lanes;
  const EmberLane *lane = ember_lanes_find_place (lanes, thread);
  guint32 depth = 0;
  EmberBox box;

  if (lane == NULL)
    return FALSE;

  if (ember_time_index_find_innermost (lanes->time_index, thread, inside_ns, &box))
    depth = MIN (ember_box_get_depth (&box, lanes->time_index), ember_lane_get_shown_depth (lane));
  *point = (Point){ get_x (self, time_ns),
                    round (get_top (self, lane->first_row + depth) + self->canvas->row_px / 2) };
  return TRUE;
}

/* First up or down, then along the row. */
static void
draw_arrow (const Drawing *self, Point from, Point to, EmberColor color)
{
  const double half_px = LINE_PX / 2.0;
  gboolean ends_upright = fabs (to.x - from.x) < 2 * HEAD_PX && to.y != from.y;
  double back = ends_upright ? copysign (1, from.y - to.y) : copysign (1, from.x - to.x);

  if (ends_upright)
    from.x = to.x;

  fill (self, from.x - 3 * half_px, from.y - 3 * half_px, from.x + 3 * half_px, from.y + 3 * half_px, color,
        1);
  fill (self, from.x - half_px, from.y, from.x + half_px, to.y, color, 1);
  fill (self, from.x - half_px, to.y - half_px, ends_upright ? from.x + half_px : to.x, to.y + half_px, color,
        1);

  for (int step = 0; step < HEAD_PX; step++)
    if (ends_upright)
      fill (self, to.x - step - 1, to.y + back * step, to.x + step + 1, to.y + back * (step + 1), color, 1);
    else
      fill (self, to.x + back * step, to.y - step - 1, to.x + back * (step + 1), to.y + step + 1, color, 1);
}

static void
draw_step (const Drawing *self, const EmberChainStep *step, gboolean is_selected)
{
  const EmberPalette *palette = self->canvas->palette;
  const EmberWait *wait = &step->wait;
  const EmberLane *lane = ember_lanes_find_place (self->chart->lanes, wait->waker);
  double left = get_x (self, step->part.start_ns);
  double right = MAX (get_x (self, step->part.end_ns), left + 1);
  Point from, to;

  if (lane == NULL)
    return;

  fill (self, left, get_top (self, lane->first_row), right,
        get_top (self, lane->first_row + 1 + ember_lane_get_shown_depth (lane)) - 1, palette->selection,
        CHAIN_ALPHA);
  fill (self, left, get_top (self, lane->first_row), right, get_top (self, lane->first_row) + LINE_PX,
        palette->selection, 1);

  if (step->part.end_ns == wait->range.end_ns && (is_selected || right - left >= MIN_ARROW_WAIT_PX)
      && locate (self, wait->waker, wait->range.end_ns, wait->range.end_ns - 1, &from)
      && locate (self, wait->thread, wait->range.end_ns, wait->range.end_ns - 1, &to))
    draw_arrow (self, from, to, is_selected ? palette->foreground : palette->selection);
}

void
ember_chart_draw_arrows (const EmberChart *self, EmberCanvas *canvas, EmberRect area, double scroll_px)
{
  const EmberCallDetails *details = self->details;
  Drawing drawing = {
    self, canvas, { area.x, area.y + canvas->row_px, area.width, area.height - canvas->row_px }, scroll_px
  };

  for (guint i = details->chain->len; i-- > 0;)
    {
      const EmberChainStep *step = &g_array_index (details->chain, EmberChainStep, i);

      draw_step (&drawing, step,
                 step->parent == EMBER_NONE && ember_range_equal (step->wait.range, details->wait.range));
    }

  for (guint i = 0; i < details->flows->len; i++)
    {
      const EmberFlow *flow = &g_array_index (details->flows, EmberFlow, i);
      Point from, to;

      if (locate (&drawing, flow->from_thread, flow->from_ns, flow->from_ns, &from)
          && locate (&drawing, flow->to_thread, flow->to_ns, flow->to_ns, &to))
        draw_arrow (&drawing, from, to, canvas->palette->foreground);
    }
}
