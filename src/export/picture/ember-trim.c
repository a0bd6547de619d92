/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trim.h"

#include "ember-picture.h"
#include "ember-tile.h"

/* A tower is thin once it is higher than this many rows for each hundredth of the width that it has. */
#define ROWS_PER_PERCENT 12

/* A tower with this share of the width is never thin, however high it is. */
#define WIDE_SHARE 0.5

/* Above the last row that is this full, a tower is thin much sooner: the picture would be blank beside it. */
#define FULL_ROW_SHARE 0.3
#define SPARSE_ROWS_PER_PERCENT 2

/* Trimming that would save fewer rows than this is not worth its explanation. */
#define MIN_SAVED_ROWS 8

/* Once the busiest lanes of a chart have this many rows, the others are left out. */
#define FULL_CHART_ROWS 80

static gboolean
is_thin (double share, guint32 height)
{
  return share < MIN (height / (100.0 * ROWS_PER_PERCENT), WIDE_SHARE);
}

static gboolean
is_selected (const EmberFlame *flame, guint32 node)
{
  return flame->selected != EMBER_NONE ? node == flame->selected
                                       : flame->graph->nodes[node].name_id == flame->marked;
}

/* The row of the selected box, or else of the widest box of the marked function; 0 if none is drawn. */
static guint32
find_selected_row (const EmberFlame *flame, EmberFlameLayout *layout, guint32 max_rows, guint max_boxes)
{
  guint32 found = 0;
  double widest_px = 0;
  guint64 n_seen = 0;
  guint n_boxes = 1;

  if (flame->selected == EMBER_NONE && flame->marked == EMBER_NONE)
    return 0;

  for (guint32 row = 1; n_boxes > 0 && row < max_rows && n_seen < max_boxes && ember_job_poll (flame->job);
       row++)
    {
      const EmberFlameBox *boxes = ember_flame_layout_get_row (layout, row, &n_boxes);

      n_seen += n_boxes;
      for (guint i = 0; i < n_boxes; i++)
        if (boxes[i].remainder == EMBER_NONE && boxes[i].width > widest_px
            && is_selected (flame, boxes[i].node))
          {
            widest_px = boxes[i].width;
            found = row;
          }
    }

  return found;
}

static double
get_widest_px (const EmberFlameBox *boxes, guint n_boxes)
{
  double widest_px = 0;

  for (guint i = 0; i < n_boxes; i++)
    widest_px = MAX (widest_px, boxes[i].width);

  return widest_px;
}

static double
get_filled_px (const EmberFlameBox *boxes, guint n_boxes)
{
  double filled_px = 0;

  for (guint i = 0; i < n_boxes; i++)
    filled_px += boxes[i].width;
  return filled_px;
}

static gboolean
has_row (EmberFlameLayout *layout, guint32 row)
{
  guint n_boxes;

  return ember_flame_layout_get_row (layout, row, &n_boxes) != NULL;
}

guint32
ember_trim_flame (const EmberFlame *flame, EmberFlameLayout *layout, guint max_depth, guint32 max_rows,
                  guint max_boxes)
{
  gboolean is_automatic = max_depth == EMBER_DEPTH_AUTOMATIC;
  guint32 zoom_row = flame->graph->nodes[ember_flame_layout_get_zoom (layout)].depth;
  guint32 selected_row = is_automatic ? find_selected_row (flame, layout, max_rows, max_boxes) : 0;
  guint n_boxes;
  double whole_px = ember_flame_layout_get_row (layout, 0, &n_boxes)->width;
  guint64 n_drawn = n_boxes;
  guint32 full_row = 0;

  for (guint32 row = 1; row <= max_rows && n_drawn <= max_boxes && ember_job_poll (flame->job); row++)
    {
      const EmberFlameBox *boxes = ember_flame_layout_get_row (layout, row, &n_boxes);
      guint32 height = row - MIN (row, zoom_row);
      double filled = get_filled_px (boxes, n_boxes) / whole_px;
      gboolean is_sparse;

      if (n_boxes == 0 || (!is_automatic && height > max_depth))
        return row;
      if (filled >= FULL_ROW_SHARE)
        full_row = row;
      is_sparse =
          row - full_row > MIN_SAVED_ROWS && filled < (row - full_row) / (100.0 * SPARSE_ROWS_PER_PERCENT);
      if (is_automatic && row > selected_row
          && (is_sparse || is_thin (get_widest_px (boxes, n_boxes) / whole_px, height))
          && has_row (layout, row + MIN_SAVED_ROWS - 1))
        return row;

      n_drawn += n_boxes;
    }

  return 0;
}

/* The share of the axis that the widest box at that depth has; negative if there is none. */
static double
find_widest_share (const EmberLanes *lanes, const EmberLane *lane, const EmberAxis *axis, guint32 depth)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));
  gint64 longest_ns = -1;

  ember_time_index_get_boxes (lanes->time_index, lane->thread, axis->range, axis->width_px, depth, depth,
                              boxes);
  for (guint i = 0; i < boxes->len; i++)
    {
      EmberRange range = g_array_index (boxes, EmberBox, i).range;

      longest_ns = MAX (longest_ns, range.end_ns - range.start_ns);
    }

  return (double) longest_ns / (double) (axis->range.end_ns - axis->range.start_ns);
}

/* The deepest row, or 0, that is not thin; or that has any call, if @counts_thin. Calls only get shorter
 * with depth, so this can bisect. */
static guint32
find_last_depth (const EmberLanes *lanes, const EmberLane *lane, const EmberAxis *axis, gboolean counts_thin)
{
  guint32 low = 0;

  for (guint32 high = lane->depth; low < high;)
    {
      guint32 middle = high - (high - low) / 2;
      double share = find_widest_share (lanes, lane, axis, middle);

      if (counts_thin ? share < 0 : is_thin (share, middle))
        high = middle - 1;
      else
        low = middle;
    }

  return low;
}

static guint32
choose_lane_depth (const EmberLanes *lanes, const EmberLane *lane, const EmberAxis *axis)
{
  guint32 trimmed = MAX (find_last_depth (lanes, lane, axis, FALSE), 1);
  guint32 whole = find_last_depth (lanes, lane, axis, TRUE);

  return whole >= trimmed + MIN_SAVED_ROWS ? trimmed : whole;
}

gboolean
ember_trim_lanes (EmberLanes *lanes, const EmberAxis *axis, guint max_depth, guint *n_left_out)
{
  g_autofree guint32 *depths = g_new (guint32, lanes->n_lanes);
  gboolean is_automatic = max_depth == EMBER_DEPTH_AUTOMATIC;
  gboolean is_trimmed = FALSE;
  guint n_kept = 0;

  for (guint64 n_rows = 0; n_kept < lanes->n_lanes && (!is_automatic || n_rows < FULL_CHART_ROWS); n_kept++)
    {
      const EmberLane *lane = &lanes->lanes[n_kept];
      guint32 depth = lane->depth;

      if (lane->kind == EMBER_LANE_THREAD)
        depth = is_automatic ? choose_lane_depth (lanes, lane, axis) : max_depth;

      is_trimmed |= depth < lane->depth && find_widest_share (lanes, lane, axis, depth + 1) >= 0;
      depths[n_kept] = depth;
      n_rows += depth;
    }

  *n_left_out = 0;
  for (guint i = n_kept; i < lanes->n_lanes; i++)
    if (lanes->lanes[i].kind == EMBER_LANE_THREAD || lanes->lanes[i].is_folded)
      *n_left_out += lanes->lanes[i].n_threads;
  ember_lanes_limit (lanes, depths, n_kept);
  return is_trimmed;
}

static void
draw_mark (EmberCanvas *canvas, double x, double y, double width_px)
{
  ember_canvas_begin_group (canvas, &(EmberGroup){ x, width_px });
  ember_canvas_fill (canvas, (EmberRect){ x, y, ember_tile_get_body_size (width_px), EMBER_TRIM_MARK_PX },
                     canvas->palette->foreground, 1);
  ember_canvas_end_group (canvas);
}

void
ember_trim_mark_flame (const EmberFlame *flame, EmberFlameLayout *layout, guint32 n_rows, EmberCanvas *canvas,
                       EmberRect area)
{
  double y = flame->options.icicle ? area.y + area.height : area.y - EMBER_TRIM_MARK_PX - 1;
  guint n_boxes;
  const EmberFlameBox *boxes = ember_flame_layout_get_row (layout, n_rows, &n_boxes);

  for (guint i = 0; i < n_boxes; i++)
    draw_mark (canvas, area.x + boxes[i].x, y, boxes[i].width);
}

void
ember_trim_mark_chart (const EmberChart *chart, EmberCanvas *canvas, EmberRect area)
{
  const EmberLanes *lanes = chart->lanes;
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));

  for (const EmberLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes; lane++)
    {
      double bottom = area.y + ember_chart_get_row_y (lane->first_row + lane->depth + 1, canvas->row_px, 0);

      if (lane->kind != EMBER_LANE_THREAD)
        continue;
      ember_time_index_get_boxes (lanes->time_index, lane->thread, chart->axis.range, chart->axis.width_px,
                                  lane->depth + 1, lane->depth + 1, g_array_set_size (boxes, 0));
      for (guint i = 0; i < boxes->len; i++)
        {
          EmberRect rect = ember_chart_get_rect (chart, g_array_index (boxes, EmberBox, i).range, 0, 0);

          draw_mark (canvas, area.x + rect.x, bottom - EMBER_TRIM_MARK_PX, rect.width);
        }
    }
}
