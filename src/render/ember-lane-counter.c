/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lane-painter.h"

#include <math.h>

#include "ember-counter-index.h"
#include "ember-describe.h"
#include "ember-units.h"

#define AREA_FADE 0.7

/* From zero, unless the values vary by less than this part of their size. */
#define MIN_VARIATION_FROM_ZERO 0.1

/* In whole pixels from the bottom: the lowest and the highest value of a bar. 0 before the first value. */
typedef struct
{
  double low_px;
  double high_px;
} Span;

/* The values that hold at some time from @start_ns to @end_ns. */
static EmberCounterStats
sum_holding (const EmberProfile *profile, guint32 index, gint64 start_ns, gint64 end_ns)
{
  const EmberCounter *counter = &profile->events.counters[index];
  gsize first = ember_counter_find (counter, profile->start_ns + start_ns);

  return ember_counter_index_sum (ember_counter_index_get (profile), index, first - (first > 0),
                                  ember_counter_find (counter, profile->start_ns + end_ns));
}

static void
draw_span (const EmberLanePainter *self, Span span, EmberRect rect)
{
  const EmberPalette *palette = self->canvas->palette;
  double bottom = rect.y + rect.height;

  if (span.high_px == 0)
    return;

  if (self->lanes->has_calls)
    ember_canvas_begin_group (self->canvas, &(EmberGroup){ rect.x, rect.width });
  if (span.low_px > 1)
    ember_canvas_fill (self->canvas,
                       (EmberRect){ rect.x, bottom - span.low_px + 1, rect.width, span.low_px - 1 },
                       ember_color_mix (palette->counter, palette->background, AREA_FADE), 1);
  ember_canvas_fill (self->canvas,
                     (EmberRect){ rect.x, bottom - span.high_px, rect.width, span.high_px - span.low_px + 1 },
                     palette->counter, 1);
  if (self->lanes->has_calls)
    ember_canvas_end_group (self->canvas);
}

void
ember_lane_draw_counter (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect)
{
  const EmberProfile *profile = ember_lanes_get_profile (self->lanes);
  const EmberAxis *axis = &self->axis;
  guint n_bins = ember_lane_count_bins (axis, self->bin_px);
  EmberCounterStats all = sum_holding (profile, lane->item, axis->range.start_ns, axis->range.end_ns + 1);
  long double floor_value = all.min;
  long double px_per_unit;
  Span run = { 0 };
  double run_x = 0;

  if (all.min > 0 && (all.min == all.max || all.max - all.min > MIN_VARIATION_FROM_ZERO * all.max))
    floor_value = 0;
  px_per_unit = all.max > floor_value ? (rect.height - 1) / (all.max - floor_value) : 0;

  for (guint bin = 0; bin <= n_bins; bin++)
    {
      double x = axis->width_px * bin / n_bins;
      EmberCounterStats stats = { 0 };
      Span span = { 0 };

      if (bin < n_bins)
        stats = sum_holding (profile, lane->item, ember_axis_get_time (axis, x),
                             ember_axis_get_time (axis, axis->width_px * (bin + 1) / n_bins)
                                 + (bin + 1 == n_bins));
      if (stats.count > 0)
        span = (Span){ 1 + (double) roundl ((stats.min - floor_value) * px_per_unit),
                       1 + (double) roundl ((stats.max - floor_value) * px_per_unit) };

      if (span.low_px != run.low_px || span.high_px != run.high_px)
        {
          draw_span (self, run, (EmberRect){ rect.x + run_x, rect.y, round (x) - run_x, rect.height });
          run = span;
          run_x = round (x);
        }
    }
}

char *
ember_lane_dup_value (const EmberLanes *lanes, const EmberLane *lane, gint64 time_ns)
{
  const EmberProfile *profile = ember_lanes_get_profile (lanes);
  const EmberCounter *counter =
      lane->kind == EMBER_LANE_COUNTER ? &profile->events.counters[lane->item] : NULL;
  gsize next = counter != NULL ? ember_counter_find (counter, profile->start_ns + time_ns + 1) : 0;

  return next > 0 ? ember_format_counter_value (counter->unit, counter->values[next - 1].value) : NULL;
}

static char *
describe_value (const EmberLanes *lanes, const EmberLane *lane, gint64 time_ns, EmberRange range)
{
  g_autofree char *value = ember_lane_dup_value (lanes, lane, time_ns);
  g_autofree char *about = ember_lane_describe (lane, lanes, range);

  return value != NULL ? g_strjoin ("\n", value, about, NULL) : g_steal_pointer (&about);
}

char *
ember_lane_describe_point (const EmberLanes *lanes, const EmberLane *lane, const EmberAxis *axis, double x,
                           double share, EmberRange range)
{
  const EmberMarker *marker = ember_lane_hit_marker (lanes, lane, axis, x, share);
  GString *text;

  if (lane->kind == EMBER_LANE_COUNTER)
    return describe_value (lanes, lane, ember_axis_get_time (axis, CLAMP (x, 0, axis->width_px)), range);
  if (marker == NULL)
    return NULL;

  ember_describe_marker (text = g_string_new (NULL), ember_lanes_get_profile (lanes), marker);
  return g_string_free (text, FALSE);
}
