/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chart.h"

#include "ember-chart-states.h"
#include "ember-describe.h"
#include "ember-frame-colors.h"
#include "ember-lane-painter.h"
#include "ember-tile.h"
#include "ember-units.h"

#include <math.h>

#define HEADING_STRIP_PX 4
#define DIMMING_ALPHA 0.45
#define NEUTRAL_STRIP_SHADE 0.25
#define HEADING_SHADE 0.45
#define GROUP_SHADE 0.9
#define INDENT_PX 12
#define COUNTER_BIN_PX 2
#define MAX_SLIVER_PX 2
#define N_RECENT_FRAMES 1024

/* A dense chart shows few frames, in tens of thousands of boxes. */
typedef struct
{
  gboolean is_known;
  EmberFrameId frame;
  EmberColor color;
  gboolean is_marked;
} FrameLook;

typedef struct
{
  const EmberChart *chart;
  const EmberTimeIndex *time_index;
  const EmberProfile *profile;
  EmberCanvas *canvas;
  EmberRect area;
  double scroll_px;
  GArray *boxes; /* EmberBox, of the lane at hand */
  EmberChartStates *states;
  GString *tooltip;
  const EmberFrameColors *colors;
  FrameLook *recent_looks; /* by frame, modulo N_RECENT_FRAMES */
} Drawing;

double
ember_chart_get_row_y (guint64 row, double row_px, double scroll_px)
{
  return (double) (row + 1) * row_px - scroll_px;
}

const EmberLane *
ember_chart_get_lane_at (const EmberChart *self, double y, double row_px, double scroll_px, guint32 *depth)
{
  guint64 row;
  const EmberLane *lane;

  *depth = 0;
  if (y < row_px)
    return NULL;

  row = (y + scroll_px) / row_px - 1;
  lane = ember_lanes_find_row (self->lanes, row);
  if (lane != NULL && (y >= 2 * row_px || lane->kind != EMBER_LANE_THREAD))
    *depth = row - lane->first_row;

  return lane;
}

/* Below its heading, unless it is folded. A counter's graph lies behind its heading too. */
static guint32
count_heading_rows (const EmberLane *lane)
{
  return lane->kind == EMBER_LANE_MARKERS && !lane->is_folded;
}

double
ember_chart_get_share_at (const EmberLane *lane, double y, double row_px, double scroll_px)
{
  return (y - ember_chart_get_row_y (lane->first_row + count_heading_rows (lane), row_px, scroll_px))
         / ((1 + ember_lane_get_shown_depth (lane) - count_heading_rows (lane)) * row_px);
}

EmberRect
ember_chart_get_rect (const EmberChart *self, EmberRange range, double y, double height)
{
  const EmberAxis *axis = &self->axis;
  double start = ember_axis_get_x (axis, CLAMP (range.start_ns, axis->range.start_ns, axis->range.end_ns));
  double end = ember_axis_get_x (axis, CLAMP (range.end_ns, axis->range.start_ns, axis->range.end_ns));

  return (EmberRect){ MIN (start, axis->width_px - 1), y, MAX (end - start, 1), height };
}

/* A drawn box is cut to the view, and right only to a pixel or two. */
static EmberBox
get_exact_box (const Drawing *self, const EmberBox *box)
{
  gint64 middle_ns = box->range.start_ns + (box->range.end_ns - box->range.start_ns) / 2;
  EmberBox exact;

  if (!box->is_many
      && ember_time_index_find_box (self->time_index, box->thread, middle_ns,
                                    ember_box_get_depth (box, self->time_index), &exact)
      && exact.stack == box->stack)
    return exact;

  return *box;
}

static gboolean
is_match (const Drawing *self, const EmberBox *box, EmberStringId name)
{
  const EmberMatches *matches = self->chart->matches;
  EmberBox exact;

  if (ember_matches_has (matches, name) || !ember_profile_has (self->profile, EMBER_FEATURE_LABELS))
    return ember_matches_has (matches, name);

  exact = get_exact_box (self, box);
  return ember_search_test_labels (matches->search, ember_time_index_get_labels (self->time_index, &exact),
                                   NULL);
}

static FrameLook
get_look (const Drawing *self, EmberFrameId frame)
{
  FrameLook *look = &self->recent_looks[frame % N_RECENT_FRAMES];
  EmberStringId name = self->profile->functions[frame];

  if (!look->is_known || look->frame != frame)
    *look = (FrameLook){
      .is_known = TRUE,
      .frame = frame,
      .color = ember_frame_colors_show_waiting (self->colors, frame)
                   ? ember_frame_colors_get_waiting (self->colors, frame, name)
                   : ember_frame_colors_get (self->colors, frame, name),
      .is_marked = ember_node_name_is_meant (self->profile, name, self->chart->marked),
    };

  return *look;
}

static EmberBorder
get_border (const EmberChart *chart, const EmberBox *box, FrameLook look)
{
  const EmberBox *selected = chart->selected;
  gint64 middle_ns = box->range.start_ns + (box->range.end_ns - box->range.start_ns) / 2;

  if (selected != NULL && selected->thread == box->thread && selected->stack == box->stack
      && middle_ns >= selected->range.start_ns
      && middle_ns < MAX (selected->range.end_ns, selected->range.start_ns + 1))
    return EMBER_BORDER_SELECTED;

  return look.is_marked ? EMBER_BORDER_MARKED : EMBER_BORDER_NONE;
}

static void
draw_tile (const Drawing *self, const EmberBox *box, EmberRect rect, FrameLook look)
{
  const EmberChart *chart = self->chart;
  EmberStringId name = self->profile->functions[look.frame];
  g_autofree char *note = NULL;
  EmberTile tile = {
    .group = { rect.x, rect.width, .is_many = box->is_many },
    .y = rect.y,
    .color = look.color,
    .shows_states_as_strip = TRUE,
    .label = ember_profile_get_string (self->profile, name),
    .border = get_border (chart, box, look),
  };

  tile.group.function = tile.label;
  if (chart->matches != NULL)
    tile.group.emphasis = is_match (self, box, name) ? EMBER_EMPHASIS_MATCH : EMBER_EMPHASIS_MISS;

  /* A box at an edge of the view may go on beyond it. It gets no duration, which is slow to find. */
  if (!box->is_many && rect.width >= EMBER_TILE_MIN_NOTE_PX
      && box->range.start_ns > chart->axis.range.start_ns && box->range.end_ns < chart->axis.range.end_ns)
    {
      EmberRange exact = get_exact_box (self, box).range;

      note = ember_format_duration ((double) (exact.end_ns - exact.start_ns));
      tile.note = note;
    }

  if (ember_canvas_is_interactive (self->canvas))
    {
      EmberBox exact = get_exact_box (self, box);

      /* A zoom would magnify the part of a pixel by which the drawn box is off. */
      rect = ember_chart_get_rect (chart, exact.range, 0, 0);
      tile.group.x = self->area.x + rect.x;
      tile.group.width = rect.width;

      ember_describe_chart_box (g_string_truncate (self->tooltip, 0), self->time_index, &exact);
      tile.group.tooltip = self->tooltip->str;
    }

  tile.is_open_ended = ember_time_index_is_unfinished (self->time_index, box);
  ember_chart_states_mark_waits (self->states, box, &tile);
  ember_tile_draw (&tile, self->canvas);
}

/* Most boxes of a large trace are slivers, which have no room for more than their color. */
static void
draw_boxes (const Drawing *self, const EmberLane *lane)
{
  const EmberChart *chart = self->chart;
  const EmberStack *stacks = ember_time_index_get_stacks (self->time_index);
  gboolean slivers_are_plain = chart->matches == NULL && !ember_canvas_is_interactive (self->canvas);
  double row_px = self->canvas->row_px;
  double height_px = ember_tile_get_body_size (row_px);

  for (guint i = 0; i < self->boxes->len; i++)
    {
      const EmberBox *box = &g_array_index (self->boxes, EmberBox, i);
      FrameLook look = get_look (self, stacks[box->stack].frame);
      double y = ember_chart_get_row_y (lane->first_row + stacks[box->stack].depth, row_px, self->scroll_px);
      EmberRect rect = ember_chart_get_rect (chart, box->range, self->area.y + y, height_px);

      rect.x += self->area.x;
      if (slivers_are_plain && box->is_many && rect.width <= MAX_SLIVER_PX
          && get_border (chart, box, look) == EMBER_BORDER_NONE)
        ember_canvas_fill (self->canvas, rect, look.color, 1);
      else
        draw_tile (self, box, rect, look);
    }
}

static void
draw_title (const Drawing *self, const EmberLane *lane, double y)
{
  const EmberPalette *palette = self->canvas->palette;
  gboolean is_minor = lane->kind != EMBER_LANE_THREAD && lane->kind != EMBER_LANE_PROCESS;
  double left_px = EMBER_LABEL_PADDING_PX + lane->indent * INDENT_PX;
  g_autofree char *title = ember_lane_dup_title (lane, self->chart->lanes);
  g_autofree char *id = ember_lane_dup_id (lane, self->chart->lanes);
  g_autoptr (GString) label = g_string_new (NULL);

  if (self->chart->can_fold && lane->can_fold)
    g_string_append (label, lane->is_folded ? "▸ " : "▾ ");
  g_string_append (label, title);
  if (*id != '\0')
    g_string_append_printf (label, " (%s)", id);

  ember_canvas_write (self->canvas,
                      (EmberRect){ self->area.x + left_px, y,
                                   self->area.width - left_px - EMBER_LABEL_PADDING_PX,
                                   self->canvas->row_px - HEADING_STRIP_PX },
                      label->str, is_minor ? EMBER_FONT_NORMAL : EMBER_FONT_BOLD, palette->foreground);
}

/* In a file without states, the strip says only when the thread was seen. */
static void
draw_heading (const Drawing *self, const EmberLane *lane, double y)
{
  const EmberPalette *palette = self->canvas->palette;
  EmberRect rect = { self->area.x, y, self->area.width, self->canvas->row_px - 1 };
  gboolean has_states = ember_profile_has (self->profile, EMBER_FEATURE_STATES);
  EmberColor neutral = ember_color_mix (palette->grid, palette->dim_foreground, NEUTRAL_STRIP_SHADE);

  ember_canvas_fill (self->canvas, rect, ember_color_mix (palette->background, palette->grid, HEADING_SHADE),
                     1);

  ember_canvas_begin_group (self->canvas, &(EmberGroup){ rect.x, rect.width });
  for (guint i = 0; i < self->states->stretches->len; i++)
    {
      const EmberStretch *stretch = &g_array_index (self->states->stretches, EmberStretch, i);

      ember_canvas_fill (self->canvas,
                         (EmberRect){ stretch->start_px, y + rect.height - HEADING_STRIP_PX,
                                      stretch->end_px - stretch->start_px, HEADING_STRIP_PX },
                         has_states ? palette->states[stretch->state] : neutral, 1);
    }
  ember_canvas_end_group (self->canvas);

  draw_title (self, lane, y);
}

static void
draw_lane (Drawing *self, const EmberLane *lane, guint64 first_row, guint64 last_row)
{
  const EmberAxis *axis = &self->chart->axis;
  double row_px = self->canvas->row_px;
  guint32 depth = ember_lane_get_shown_depth (lane);
  guint32 min_depth = MAX (first_row, lane->first_row + 1) - lane->first_row;
  guint32 max_depth = MIN (last_row - lane->first_row, depth);
  double top = ember_chart_get_row_y (lane->first_row, row_px, self->scroll_px);

  g_array_set_size (self->boxes, 0);
  if (min_depth <= max_depth)
    ember_time_index_get_boxes (self->time_index, lane->thread, axis->range, axis->width_px, min_depth,
                                max_depth, self->boxes);

  ember_chart_states_read (self->states, lane->thread, self->boxes);
  draw_boxes (self, lane);

  draw_heading (self, lane, self->area.y + CLAMP (row_px, top, top + depth * row_px));
}

static void
draw_other_lane (const Drawing *self, const EmberLane *lane)
{
  const EmberChart *chart = self->chart;
  const EmberPalette *palette = self->canvas->palette;
  double row_px = self->canvas->row_px;
  double top = self->area.y + ember_chart_get_row_y (lane->first_row, row_px, self->scroll_px);
  EmberRect rect = { self->area.x, top + count_heading_rows (lane) * row_px, self->area.width,
                     (1 + ember_lane_get_shown_depth (lane) - count_heading_rows (lane)) * row_px - 1 };
  EmberLanePainter painter = { chart->lanes,
                               self->canvas,
                               chart->axis,
                               self->colors,
                               ember_canvas_is_interactive (self->canvas) ? COUNTER_BIN_PX : 1,
                               .markers = chart->query != NULL ? chart->query->markers : NULL };

  if (lane->kind == EMBER_LANE_MARKERS)
    ember_lane_draw_markers (&painter, lane, rect);
  else if (lane->kind == EMBER_LANE_COUNTER)
    ember_lane_draw_counter (&painter, lane, rect);
  else
    ember_canvas_fill (self->canvas, rect,
                       ember_color_mix (palette->background, palette->grid,
                                        lane->kind == EMBER_LANE_PROCESS ? GROUP_SHADE : HEADING_SHADE),
                       1);
  draw_title (self, lane, top);
}

static void
draw_grid (const Drawing *self, const EmberTicks *ticks)
{
  for (guint i = 0; i < ticks->count; i++)
    {
      double x = self->area.x + ember_axis_get_x (&self->chart->axis, ember_ticks_get_time (ticks, i));

      ember_canvas_begin_group (self->canvas, &(EmberGroup){ x });
      ember_canvas_fill (self->canvas, (EmberRect){ x, self->area.y, 1, self->area.height },
                         self->canvas->palette->grid, 0.6);
      ember_canvas_end_group (self->canvas);
    }
}

static void
draw_axis (const Drawing *self, const EmberTicks *ticks)
{
  const EmberPalette *palette = self->canvas->palette;
  EmberRect rect = { self->area.x, self->area.y, self->area.width, self->canvas->row_px };

  ember_canvas_fill (self->canvas, rect, palette->background, 1);

  for (guint i = 0; i < ticks->count; i++)
    {
      double x = rect.x + ember_axis_get_x (&self->chart->axis, ember_ticks_get_time (ticks, i));
      g_autofree char *label = ember_ticks_format (ticks, i);
      EmberRect room = { x + EMBER_LABEL_PADDING_PX, rect.y, rect.x + rect.width - x - EMBER_LABEL_PADDING_PX,
                         rect.height };

      ember_canvas_begin_group (self->canvas, &(EmberGroup){ x });
      ember_canvas_fill (self->canvas, (EmberRect){ x, rect.y, 1, rect.height }, palette->grid, 1);
      if (ember_canvas_measure (self->canvas, label, EMBER_FONT_NORMAL) <= room.width)
        ember_canvas_write (self->canvas, room, label, EMBER_FONT_NORMAL, palette->dim_foreground);
      ember_canvas_end_group (self->canvas);
    }
}

/* Dims from the edge of the view at @edge_ns to the end of the selected range at @end_ns. */
static void
dim_outside (const Drawing *self, gint64 edge_ns, gint64 end_ns)
{
  const EmberRange *visible = &self->chart->axis.range;
  EmberRect rect =
      ember_chart_get_rect (self->chart, (EmberRange){ MIN (edge_ns, end_ns), MAX (edge_ns, end_ns) },
                            self->area.y + self->canvas->row_px, self->area.height - self->canvas->row_px);

  rect.x += self->area.x;
  ember_canvas_fill (self->canvas, rect, self->canvas->palette->background, DIMMING_ALPHA);

  if (end_ns > visible->start_ns && end_ns < visible->end_ns)
    ember_canvas_fill (self->canvas,
                       (EmberRect){ end_ns > edge_ns ? rect.x + rect.width - 1 : rect.x, self->area.y, 1,
                                    self->area.height },
                       self->canvas->palette->selection, 1);
}

void
ember_chart_draw (const EmberChart *self, EmberCanvas *canvas, EmberRect area, double scroll_px)
{
  const EmberLanes *lanes = self->lanes;
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));
  g_auto (EmberChartStates) states = { 0 };
  g_autoptr (GString) tooltip = g_string_new (NULL);
  g_auto (EmberFrameColors) colors = { 0 };
  g_autofree FrameLook *recent_looks = g_new0 (FrameLook, N_RECENT_FRAMES);
  Drawing drawing = {
    self,
    lanes->time_index,
    ember_time_index_get_profile (lanes->time_index),
    canvas,
    area,
    scroll_px,
    boxes,
    &states,
    tooltip,
    &colors,
    recent_looks,
  };
  EmberTicks ticks =
      ember_axis_get_ticks (&self->axis, MAX (ember_canvas_measure (canvas, "0", EMBER_FONT_NORMAL), 1));
  guint64 first_row = scroll_px / canvas->row_px;
  guint64 last_row = MAX (ceil ((scroll_px + area.height) / canvas->row_px) - 2, 0);

  ember_frame_colors_init (&colors, canvas->palette, self->coloring, drawing.profile, self->query);
  ember_chart_states_init (&states, self, area.x);
  draw_grid (&drawing, &ticks);

  for (const EmberLane *lane = ember_lanes_find_row (lanes, first_row);
       lane != NULL && lane < lanes->lanes + lanes->n_lanes && lane->first_row <= last_row
       && ember_job_poll (self->job);
       lane++)
    if (lane->kind == EMBER_LANE_THREAD)
      draw_lane (&drawing, lane, first_row, last_row);
    else
      draw_other_lane (&drawing, lane);

  if (self->details != NULL)
    ember_chart_draw_arrows (self, canvas, area, scroll_px);

  draw_axis (&drawing, &ticks);

  if (self->selected_range.start_ns > self->axis.range.start_ns)
    dim_outside (&drawing, self->axis.range.start_ns, self->selected_range.start_ns);
  if (self->selected_range.end_ns < self->axis.range.end_ns)
    dim_outside (&drawing, self->axis.range.end_ns, self->selected_range.end_ns);
}
