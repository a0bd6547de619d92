/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-plain.h"
#include "ember-units.h"

#define PADDING_PX 6

#define LEFT_OUT_OPACITY 0.3
#define DIMMING_ALPHA 0.55
#define DIMMING_STRIP_PX 96
#define MAX_STRETCH 64
#define MIN_VIEWPORT_PX 4

typedef struct
{
  EmberTimeline *timeline;
  GtkSnapshot *snapshot;
  const EmberPalette *palette;
  EmberTimelineGeometry geometry;
  PangoLayout *layout;
  int width_px;
  int height_px;
} Painter;

/* Returns the text's width. A negative @max_width_px leaves it whole. */
static int
set_text (const Painter *self, const char *text, int max_width_px)
{
  g_autofree char *line = ember_plain_dup_line (text);

  pango_layout_set_width (self->layout, max_width_px >= 0 ? max_width_px * PANGO_SCALE : -1);
  return ember_paint_measure (self->layout, line);
}

/* In the middle of the row that begins at @y. */
static void
show_text (const Painter *self, EmberColor color, double x, double y)
{
  int height_px;

  pango_layout_get_pixel_size (self->layout, NULL, &height_px);
  ember_paint_layout (self->snapshot, self->layout, color, round (x),
                      round (y + (self->geometry.row_px - height_px) / 2.0));
}

/* Never far outside the lanes, as a zoom can put an instant billions of pixels away. */
static double
get_x (const Painter *self, gint64 time_ns)
{
  const EmberAxis *axis = &self->geometry.axis;

  return self->geometry.gutter_px
         + round (CLAMP (ember_axis_get_x (axis, time_ns), -PADDING_PX, axis->width_px + PADDING_PX));
}

static void
paint_axis (const Painter *self)
{
  EmberTicks ticks = ember_axis_get_ticks (&self->geometry.axis, self->geometry.digit_px);

  for (guint i = 0; i < ticks.count; i++)
    {
      g_autofree char *label = ember_ticks_format (&ticks, i);
      double x = get_x (self, ember_ticks_get_time (&ticks, i));

      ember_paint_fill (self->snapshot, self->palette->grid, 1, x, EMBER_LANE_GAP_PX, 1,
                        self->geometry.row_px - EMBER_LANE_GAP_PX);
      if (x + PADDING_PX + set_text (self, label, -1) <= self->width_px)
        show_text (self, self->palette->dim_foreground, x + PADDING_PX - EMBER_LANE_GAP_PX, 0);
    }
}

static void
clip_below_axis (const Painter *self)
{
  gtk_snapshot_push_clip (self->snapshot,
                          &GRAPHENE_RECT_INIT (0, self->geometry.row_px, self->width_px, self->height_px));
}

/* The image may be of another stretch of time, and of other rows. */
static void
paint_image (const Painter *self)
{
  const EmberTimeline *timeline = self->timeline;
  const EmberAxis *axis = &self->geometry.axis;
  double left = ember_axis_get_x (axis, timeline->image_axis.range.start_ns);
  double factor =
      (ember_axis_get_x (axis, timeline->image_axis.range.end_ns) - left) / timeline->image_axis.width_px;

  if (factor > MAX_STRETCH || factor < 1.0 / MAX_STRETCH || fabs (left) > MAX_STRETCH * axis->width_px)
    return;

  gtk_snapshot_push_clip (self->snapshot,
                          &GRAPHENE_RECT_INIT (self->geometry.gutter_px, 0, axis->width_px, self->height_px));
  gtk_snapshot_save (self->snapshot);
  gtk_snapshot_translate (
      self->snapshot, &GRAPHENE_POINT_INIT (self->geometry.gutter_px + round (left),
                                            ember_timeline_get_row_y (self->timeline, timeline->image_row)));
  gtk_snapshot_scale (self->snapshot, (float) factor, 1);
  gtk_snapshot_append_node (self->snapshot, timeline->image);
  gtk_snapshot_restore (self->snapshot);
  gtk_snapshot_pop (self->snapshot);
}

typedef void (*LaneFunc) (const Painter *self, const EmberLane *lane, double y);

static void
visit_shown_lanes (const Painter *self, LaneFunc func)
{
  const EmberLanes *lanes = self->timeline->lanes;

  for (const EmberLane *lane = ember_timeline_get_lane_at (self->timeline, self->geometry.row_px);
       lane != NULL && lane < lanes->lanes + lanes->n_lanes
       && ember_timeline_get_row_y (self->timeline, lane->first_row) < self->height_px;
       lane++)
    func (self, lane, ember_timeline_get_row_y (self->timeline, lane->first_row));
}

static void
paint_lane (const Painter *self, const EmberLane *lane, double y)
{
  ember_timeline_paint_name (self->timeline, self->snapshot, self->layout, lane);
  if (!ember_timeline_is_included (self->timeline, lane))
    ember_paint_fill (self->snapshot, self->palette->background, 1 - LEFT_OUT_OPACITY,
                      self->geometry.gutter_px, y, self->geometry.axis.width_px,
                      (1.0 + ember_lane_get_shown_depth (lane)) * self->geometry.row_px);
}

static GskRenderNode *
paint_backdrop (const Painter *outer)
{
  Painter self = *outer;

  self.snapshot = gtk_snapshot_new ();
  ember_paint_fill (self.snapshot, self.palette->background, 1, 0, 0, self.width_px, self.height_px);
  paint_axis (&self);

  clip_below_axis (&self);
  if (self.timeline->image != NULL)
    paint_image (&self);
  visit_shown_lanes (&self, paint_lane);
  gtk_snapshot_pop (self.snapshot);

  return gtk_snapshot_free_to_node (self.snapshot);
}

/* A label in the row that begins at @y, beside @x and within the widget. */
static void
paint_flag (const Painter *self, const char *text, double x, double y, EmberColor background)
{
  double width_px = set_text (self, text, -1) + 2 * PADDING_PX;

  if (x + width_px > self->width_px)
    x -= width_px - 1;

  ember_paint_fill (self->snapshot, background, 1, x, y + EMBER_LANE_GAP_PX, width_px,
                    self->geometry.row_px - 2 * EMBER_LANE_GAP_PX);
  show_text (self, self->palette->background, x + PADDING_PX, y);
}

static void
paint_baseline (const Painter *self)
{

  const double dash_px = 4;
  EmberRange range;
  double left, right;

  if (ember_view_get_baseline_kind (self->timeline->view) != EMBER_BASELINE_RANGE)
    return;

  range = ember_range_clamp (ember_view_get_request (self->timeline->view)->base_range,
                             ember_view_get_profile (self->timeline->view));
  left = get_x (self, range.start_ns);
  right = get_x (self, range.end_ns);

  ember_paint_fill (self->snapshot, self->palette->foreground, 0.12, left, 0, right - left, self->height_px);
  for (int dash = 0; dash * 2 * dash_px < self->height_px; dash++)
    {
      ember_paint_fill (self->snapshot, self->palette->foreground, 1, left, dash * 2 * dash_px, 1, dash_px);
      ember_paint_fill (self->snapshot, self->palette->foreground, 1, right - 1, dash * 2 * dash_px, 1,
                        dash_px);
    }

  if (right > self->geometry.gutter_px && left < self->width_px - PADDING_PX)
    paint_flag (self, _ ("Baseline"), MAX (left, self->geometry.gutter_px), 0, self->palette->dim_foreground);
}

/* From a side of the widget, at @from, to @to. GTK paints again only the nodes that differ from the last
 * frame's, so dimming in strips costs a drag only those at the moving edge. */
static void
dim_between (const Painter *self, int from, int to)
{
  clip_below_axis (self);
  for (int done_px = 0; done_px < ABS (to - from); done_px += DIMMING_STRIP_PX)
    {
      int width_px = MIN (ABS (to - from) - done_px, DIMMING_STRIP_PX);

      ember_paint_fill (self->snapshot, self->palette->background, DIMMING_ALPHA,
                        from < to ? from + done_px : from - done_px - width_px, 0, width_px, self->height_px);
    }
  gtk_snapshot_pop (self->snapshot);
}

static void
paint_range (const Painter *self, EmberRange range)
{
  const double edge_px = 2;
  const double handle_px = 6;
  const EmberPalette *palette = self->palette;
  double row_px = self->geometry.row_px;
  double left = get_x (self, range.start_ns);
  double right = MAX (get_x (self, range.end_ns), left + 1);
  double edges[] = { left, right };

  dim_between (self, 0, (int) left);
  dim_between (self, self->width_px, (int) MIN (right, self->width_px));
  ember_paint_fill (self->snapshot, palette->selection, 0.18, left, 0, right - left, row_px);

  for (gsize i = 0; i < G_N_ELEMENTS (edges); i++)
    {
      ember_paint_fill (self->snapshot, palette->selection, 1, edges[i] - edge_px / 2, 0, edge_px,
                        self->height_px);
      ember_paint_fill (self->snapshot, palette->selection, 1, edges[i] - handle_px / 2, 0, handle_px,
                        row_px - EMBER_LANE_GAP_PX);
    }
}

/* A frame around what the chart shows, unless that is all. */
static void
paint_viewport (const Painter *self)
{
  const double bar_px = 4;
  EmberRange visible = ember_view_get_visible (self->timeline->view);
  double left = get_x (self, visible.start_ns);
  double width_px = MAX (get_x (self, visible.end_ns) - left, MIN_VIEWPORT_PX);
  double top = self->geometry.row_px - bar_px;

  if (ember_range_equal (visible, self->geometry.axis.range))
    return;

  ember_paint_fill (self->snapshot, self->palette->foreground, 0.8, left, top, width_px, bar_px);
  ember_paint_fill (self->snapshot, self->palette->foreground, 0.8, left, top + bar_px, 1, self->height_px);
  ember_paint_fill (self->snapshot, self->palette->foreground, 0.8, left + width_px - 1, top + bar_px, 1,
                    self->height_px);
  ember_paint_fill (self->snapshot, self->palette->foreground, 0.07, left, top + bar_px, width_px,
                    self->height_px);
}

/* That of a counter, under the pointer. */
static void
paint_value (const Painter *self, const EmberLane *lane, double y)
{
  double x = floor (self->timeline->pointer_x);
  g_autofree char *value = ember_lane_dup_value (
      self->timeline->lanes, lane, ember_axis_get_time (&self->geometry.axis, x - self->geometry.gutter_px));

  if (value != NULL)
    paint_flag (self, value, x, y - 1, self->palette->foreground);
}

static void
paint_pointer (const Painter *self)
{
  const EmberAxis *axis = &self->geometry.axis;
  double x = floor (self->timeline->pointer_x);
  gint64 pixel_ns = (axis->range.end_ns - axis->range.start_ns) / axis->width_px;
  g_autofree char *time = NULL;

  if (x < self->geometry.gutter_px || x > self->geometry.gutter_px + axis->width_px)
    return;

  time = ember_format_time (ember_axis_get_time (axis, x - self->geometry.gutter_px), pixel_ns);
  ember_paint_fill (self->snapshot, self->palette->foreground, 0.6, x, EMBER_LANE_GAP_PX, 1, self->height_px);
  clip_below_axis (self);
  visit_shown_lanes (self, paint_value);
  gtk_snapshot_pop (self->snapshot);
  paint_flag (self, time, x, 0, self->palette->foreground);
}

static void
paint_cursor (const Painter *self)
{
  const float radius_px = 4;
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (
      1,
      ember_timeline_get_row_y (self->timeline, ember_timeline_get_cursor_lane (self->timeline)->first_row),
      self->geometry.gutter_px - 3, self->geometry.row_px - 1);

  clip_below_axis (self);
  ember_paint_focus_ring (self->snapshot, 1, &bounds, radius_px);
  gtk_snapshot_pop (self->snapshot);
}

static void
paint_overlays (const Painter *self)
{
  GtkWidget *widget = GTK_WIDGET (self->timeline);
  EmberRange range;

  gtk_snapshot_push_clip (self->snapshot,
                          &GRAPHENE_RECT_INIT (self->geometry.gutter_px - 2, 0,
                                               self->geometry.axis.width_px + 4, self->height_px));
  if (ember_timeline_get_range (self->timeline, &range))
    paint_range (self, range);
  paint_baseline (self);
  if (ember_timeline_has_viewport (self->timeline))
    paint_viewport (self);
  gtk_snapshot_pop (self->snapshot);

  if (self->timeline->is_hovered && self->timeline->grip == EMBER_GRIP_NONE)
    paint_pointer (self);
  if (gtk_widget_has_visible_focus (widget) && ember_timeline_get_cursor_lane (self->timeline) != NULL)
    paint_cursor (self);
}

void
ember_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  Painter painter = {
    self,
    snapshot,
    ember_paint_get_palette (),
    ember_timeline_get_geometry (self),
    layout,
    gtk_widget_get_width (widget),
    gtk_widget_get_height (widget),
  };

  if (self->view == NULL || ember_view_get_profile (self->view) == NULL)
    return;

  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_auto_dir (layout, FALSE);

  if (self->backdrop == NULL)
    self->backdrop = paint_backdrop (&painter);
  if (self->backdrop != NULL)
    gtk_snapshot_append_node (snapshot, self->backdrop);

  paint_overlays (&painter);
}
