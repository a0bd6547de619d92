/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The names beside the timeline's lanes, each after a box that includes its thread or an arrow that folds it.
 */

#include "ember-timeline-private.h"

#include <math.h>

#include "ember-paint.h"
#include "ember-plain.h"

#define PADDING_PX 6
#define INDENT_PX 10
#define CONTROL_PX 11

static int
get_left (const EmberLane *lane)
{
  return PADDING_PX + (int) lane->indent * INDENT_PX;
}

gboolean
ember_timeline_is_on_control (EmberTimeline *self, const EmberLane *lane, double x)
{
  return x < get_left (lane) + CONTROL_PX + PADDING_PX / 2.0;
}

static void
draw_box (cairo_t *cr, const EmberPalette *palette, gboolean is_checked)
{
  cairo_set_line_width (cr, 1);
  cairo_rectangle (cr, 0, 0, CONTROL_PX - 1, CONTROL_PX - 1);
  cairo_stroke (cr);
  if (!is_checked)
    return;

  cairo_set_line_width (cr, 1.6);
  cairo_move_to (cr, 2, 5);
  cairo_line_to (cr, 4.2, 7.5);
  cairo_line_to (cr, 8, 2.5);
  ember_color_set_source (palette->foreground, 1, cr);
  cairo_stroke (cr);
}

static void
draw_arrow (cairo_t *cr, gboolean is_folded)
{
  cairo_translate (cr, 5, 5);
  cairo_rotate (cr, is_folded ? -G_PI_2 : 0);
  cairo_set_line_width (cr, 1.6);
  cairo_move_to (cr, -4, -2);
  cairo_line_to (cr, 0, 2);
  cairo_line_to (cr, 4, -2);
  cairo_stroke (cr);
}

static void
paint_control (EmberTimeline *self, GtkSnapshot *snapshot, const EmberLane *lane, double y)
{
  const EmberPalette *palette = ember_paint_get_palette ();
  double top = round (y + (self->row_px - CONTROL_PX) / 2.0);
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (get_left (lane), top, CONTROL_PX + 1, CONTROL_PX + 1));

  cairo_translate (cr, get_left (lane) + 0.5, top + 0.5);
  ember_color_set_source (palette->dim_foreground, 1, cr);
  if (lane->kind == EMBER_LANE_THREAD)
    draw_box (cr, palette, ember_timeline_is_included (self, lane));
  else
    draw_arrow (cr, lane->is_folded);
  cairo_destroy (cr);
}

/* Returns its width. */
static int
set_text (PangoLayout *layout, const char *text, int max_width_px)
{
  g_autofree char *line = ember_plain_dup_line (text);

  pango_layout_set_width (layout, MAX (max_width_px, 0) * PANGO_SCALE);
  return ember_paint_measure (layout, line);
}

void
ember_timeline_paint_name (EmberTimeline *self, GtkSnapshot *snapshot, PangoLayout *layout,
                           const EmberLane *lane)
{
  const EmberPalette *palette = ember_paint_get_palette ();
  gboolean is_heading =
      lane->kind == EMBER_LANE_PROCESS || lane->kind == EMBER_LANE_ALL_THREADS || lane->is_pinned;
  gboolean is_strong =
      (is_heading || lane->kind == EMBER_LANE_THREAD) && ember_timeline_is_included (self, lane);
  g_autofree char *title = ember_lane_dup_title (lane, self->lanes);
  g_autofree char *id = ember_lane_dup_id (lane, self->lanes);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  double y = ember_timeline_get_row_y (self, lane->first_row) - 1;
  int left_px = get_left (lane) + (lane->kind != EMBER_LANE_ALL_THREADS ? CONTROL_PX + PADDING_PX : 0);
  int right_px = ember_timeline_get_geometry (self).gutter_px - PADDING_PX;
  int height_px;

  if (lane->kind == EMBER_LANE_THREAD || lane->can_fold)
    paint_control (self, snapshot, lane, y);

  right_px -= set_text (layout, id, (right_px - left_px) / 2);
  pango_layout_get_pixel_size (layout, NULL, &height_px);
  y = round (y + (self->row_px - height_px) / 2.0);
  ember_paint_layout (snapshot, layout, palette->dim_foreground, right_px, y);

  pango_attr_list_insert (attributes,
                          pango_attr_weight_new (is_heading ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
  pango_layout_set_attributes (layout, attributes);
  set_text (layout, title, right_px - left_px - (*id != '\0' ? PADDING_PX : 0));
  ember_paint_layout (snapshot, layout, is_strong ? palette->foreground : palette->dim_foreground, left_px,
                      y);
  pango_layout_set_attributes (layout, NULL);
}
