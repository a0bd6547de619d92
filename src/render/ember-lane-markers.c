/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lane-painter.h"

#include <math.h>

#include "ember-describe.h"
#include "ember-marker-index.h"

#define INSTANT_PX 2
#define MIN_NAMED_PX 26
#define MIN_GAPPED_PX 4
#define REACH_PX 3

/* A row that is lower than this part of a line of text has no names. */
#define MIN_NAMED_SHARE 0.75

/* How far a marker's colour is taken towards that of the text, where it is too narrow to show otherwise. */
#define NARROW_SHADE 0.3

static gint64
get_clock (const EmberProfile *profile, const EmberAxis *axis, double x)
{
  return profile->start_ns + ember_axis_get_time (axis, CLAMP (x, -REACH_PX, axis->width_px + REACH_PX));
}

static gboolean
is_faded (const EmberLanePainter *self, const char *name)
{
  return self->markers != NULL && !g_strv_contains ((const char *const *) self->markers, name);
}

static EmberColor
get_color (const EmberLanePainter *self, const char *name, EmberStringId id, double width_px)
{
  const EmberPalette *palette = self->canvas->palette;
  EmberColor color = ember_marker_get_color (palette, ember_lanes_get_profile (self->lanes), id);

  if (is_faded (self, name))
    return ember_palette_fade (palette, color);
  if (self->markers != NULL)
    return width_px < MIN_GAPPED_PX ? palette->match : palette->match_box;
  return width_px < MIN_GAPPED_PX ? ember_color_mix (color, palette->foreground, NARROW_SHADE) : color;
}

static void
draw_marker (const EmberLanePainter *self, const EmberMarker *marker, EmberRect rect)
{
  EmberCanvas *canvas = self->canvas;
  const EmberProfile *profile = ember_lanes_get_profile (self->lanes);
  const char *name = ember_profile_get_string (profile, marker->name);
  EmberGroup group = { rect.x, rect.width };
  g_autoptr (GString) tooltip = NULL;

  /* Only a chart's boxes answer to a zoom in a browser. */
  if (ember_canvas_is_interactive (canvas) && self->lanes->has_calls)
    {
      ember_describe_marker (tooltip = g_string_new (NULL), profile, marker);
      group.tooltip = tooltip->str;
      ember_canvas_begin_group (canvas, &group);
    }

  ember_canvas_fill (canvas,
                     (EmberRect){ rect.x, rect.y, rect.width - (rect.width >= MIN_GAPPED_PX), rect.height },
                     get_color (self, name, marker->name, rect.width), 1);
  if (rect.width >= MIN_NAMED_PX && rect.height >= MIN_NAMED_SHARE * canvas->row_px)
    ember_canvas_write (canvas,
                        (EmberRect){ rect.x + EMBER_LABEL_PADDING_PX, rect.y,
                                     rect.width - 2 * EMBER_LABEL_PADDING_PX, rect.height },
                        name, EMBER_FONT_NORMAL,
                        is_faded (self, name) ? canvas->palette->faded_label : canvas->palette->label);

  if (tooltip != NULL)
    ember_canvas_end_group (canvas);
}

/* Of the markers that share a pixel, only the first is looked at. */
static void
draw_row (const EmberLanePainter *self, const EmberLane *lane, guint row, EmberRect rect)
{
  const EmberProfile *profile = ember_lanes_get_profile (self->lanes);
  const EmberMarkerIndex *index = ember_marker_index_get (profile);
  const EmberAxis *axis = &self->axis;
  gint64 from_ns = profile->start_ns + axis->range.start_ns;

  for (double x = 0; x < rect.width;)
    {
      const EmberMarker *marker = ember_marker_index_find (index, lane->item, row, from_ns);
      double start, end;

      if (marker == NULL || marker->start_ns > profile->start_ns + axis->range.end_ns)
        return;

      start = MAX (floor (ember_axis_get_x (axis, marker->start_ns - profile->start_ns)), x);
      start = MIN (start, rect.width - 1);
      end =
          MIN (MAX (round (ember_axis_get_x (axis, marker->end_ns - profile->start_ns)), start + INSTANT_PX),
               rect.width);
      draw_marker (self, marker, (EmberRect){ rect.x + start, rect.y, end - start, rect.height });

      x = end;
      from_ns = MAX (get_clock (profile, axis, x), marker->end_ns + 1);
    }
}

void
ember_lane_draw_markers (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect)
{
  guint n_rows = ember_marker_index_count_rows (
      ember_marker_index_get (ember_lanes_get_profile (self->lanes)), lane->item);

  for (guint row = 0; row < n_rows; row++)
    {
      double top = round ((rect.height + 1) * row / n_rows);

      draw_row (self, lane, row,
                (EmberRect){ rect.x, rect.y + top, rect.width,
                             round ((rect.height + 1) * (row + 1) / n_rows) - top - 1 });
    }
}

const EmberMarker *
ember_lane_hit_marker (const EmberLanes *lanes, const EmberLane *lane, const EmberAxis *axis, double x,
                       double share)
{
  const EmberProfile *profile = ember_lanes_get_profile (lanes);
  const EmberMarkerIndex *index = ember_marker_index_get (profile);
  guint n_rows;

  if (lane->kind != EMBER_LANE_MARKERS)
    return NULL;

  /* One that is right there goes before one that is near. */
  n_rows = ember_marker_index_count_rows (index, lane->item);
  for (int reach_px = 0; reach_px <= REACH_PX; reach_px += REACH_PX)
    {
      const EmberMarker *marker =
          ember_marker_index_find (index, lane->item, (guint) CLAMP (share * n_rows, 0, n_rows - 1),
                                   get_clock (profile, axis, x - reach_px));

      if (marker != NULL && marker->start_ns <= get_clock (profile, axis, x + reach_px))
        return marker;
    }
  return NULL;
}
