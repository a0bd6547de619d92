/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-activity-strip.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-axis.h"
#include "ember-legend.h"

#define GUTTER_PX 170
#define BIN_PX 2
#define LANE_GAP_PX 2
#define EDGE_PX 2
#define KEY_SPACING_PX 10
#define TRACK_SHADE 0.05
#define WAIT_FADE 0.55
#define VEIL_ALPHA 0.65
#define RANGE_ALPHA 0.18

/* A lane's bars are stacked in this order, from the bottom. */
typedef enum
{
  LAYER_ON_CPU,
  LAYER_OFF_CPU,
  LAYER_OTHER, /* time that is not known to be either */
  N_LAYERS
} Layer;

typedef struct
{
  const EmberActivityStrip *strip;
  const EmberProfile *profile;
  EmberCanvas *canvas;
  EmberRect area;
  EmberRect lanes; /* right of the names and below the axis */
  EmberAxis axis;
  guint n_bins;
  EmberColor colors[N_LAYERS];
} Drawing;

/* The chosen threads, the busiest first. */
static GArray *
list_threads (const EmberActivityStrip *self)
{
  const guint32 *busiest = ember_time_index_get_busiest (self->time_index);
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < ember_time_index_get_profile (self->time_index)->n_threads; i++)
    if (self->threads == NULL || self->threads[busiest[i]])
      g_array_append_val (threads, busiest[i]);

  return threads;
}

static guint
count_lanes (const GArray *threads)
{
  return MIN (threads->len, EMBER_ACTIVITY_STRIP_MAX_LANES);
}

/* The axis has a row, and so have the names of compared ranges. */
double
ember_activity_strip_get_height (const EmberActivityStrip *self, const EmberCanvas *canvas)
{
  g_autoptr (GArray) threads = list_threads (self);

  return (1 + count_lanes (threads) + (self->range_name != NULL ? 1 : 0)) * canvas->row_px;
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

/* What the colours mean, in the corner beside the axis. */
static void
draw_key (const Drawing *self)
{
  const char *labels[] = { _ ("On CPU"), _ ("Off CPU") };
  EmberRect rect = { self->area.x, self->area.y, 0, self->canvas->row_px };

  for (Layer layer = LAYER_ON_CPU; layer <= LAYER_OFF_CPU; layer++)
    {
      EmberLegendEntry entry = { .label = (char *) labels[layer],
                                 .colors = { self->colors[layer] },
                                 .n_colors = 1 };

      rect.width = ceil (ember_legend_entry_measure (&entry, self->canvas)) + 1;
      if (rect.x + rect.width <= self->lanes.x)
        ember_legend_entry_draw (&entry, self->canvas, rect);
      rect.x += rect.width + KEY_SPACING_PX;
    }
}

/* For each bin, where each layer ends, in whole pixels from the bottom. Any activity gets a pixel. Several
 * threads fill a lane as soon as they add up to one busy thread. */
static guint *
dup_tops (const Drawing *self, const guint32 *threads, guint n_threads, double height_px)
{
  g_autofree EmberWeight *bins = g_new (EmberWeight, self->n_bins);
  g_autofree double *sums_ns = g_new0 (double, (gsize) self->n_bins *N_LAYERS);
  guint *tops = g_new0 (guint, (gsize) self->n_bins * N_LAYERS);
  double bin_ns = floor ((double) self->axis.range.end_ns / self->n_bins);

  for (guint i = 0; i < n_threads && ember_job_poll (self->strip->job); i++)
    {
      ember_time_index_get_activity (self->strip->time_index, threads[i], self->axis.range, self->n_bins,
                                     bins);
      for (gsize bin = 0; bin < self->n_bins; bin++)
        {
          double on_cpu_ns = (double) ember_weight_get_on_cpu (&bins[bin]);
          double *sums = &sums_ns[bin * N_LAYERS];

          sums[LAYER_ON_CPU] += on_cpu_ns;
          sums[LAYER_OFF_CPU] += on_cpu_ns + (double) ember_weight_get_off_cpu (&bins[bin]);
          sums[LAYER_OTHER] += (double) ember_weight_get_sum (&bins[bin]);
        }
    }

  for (gsize i = 0; i < (gsize) self->n_bins * N_LAYERS; i++)
    tops[i] = sums_ns[i] > 0 ? (guint) CLAMP (round (sums_ns[i] / bin_ns * height_px), 1, height_px) : 0;

  return tops;
}

/* Neighbours of one height are one rectangle, which keeps an SVG small. The layer below is painted over it.
 */
static void
draw_layer (const Drawing *self, const guint *tops, Layer layer, EmberRect lane)
{
  double bin_px = lane.width / self->n_bins;

  for (gsize start = 0, end; start < self->n_bins; start = end)
    {
      guint top = tops[start * N_LAYERS + layer];
      gboolean shows = FALSE;
      double left = round (lane.x + (double) start * bin_px);

      for (end = start; end < self->n_bins && tops[end * N_LAYERS + layer] == top; end++)
        shows |= top > (layer > 0 ? tops[end * N_LAYERS + layer - 1] : 0);

      if (shows)
        ember_canvas_fill (self->canvas,
                           (EmberRect){ left, lane.y + lane.height - top,
                                        round (lane.x + (double) end * bin_px) - left, top },
                           self->colors[layer], 1);
    }
}

static void
draw_lane (const Drawing *self, guint index, const guint32 *threads, guint n_threads)
{
  EmberCanvas *canvas = self->canvas;
  const EmberPalette *palette = canvas->palette;
  const EmberThread *first = &self->profile->threads[threads[0]];
  EmberRect lane = { self->lanes.x, self->lanes.y + index * canvas->row_px, self->lanes.width,
                     canvas->row_px - LANE_GAP_PX };
  g_autofree guint *tops = dup_tops (self, threads, n_threads, lane.height);
  g_autofree char *name =
      n_threads > 1 ? g_strdup_printf (ngettext ("%u other thread", "%u other threads", n_threads), n_threads)
                    : g_strdup (*first->name != '\0' ? first->name : first->id);

  ember_canvas_write (
      canvas, (EmberRect){ self->area.x, lane.y, lane.x - self->area.x - KEY_SPACING_PX, lane.height }, name,
      EMBER_FONT_NORMAL, palette->dim_foreground);
  ember_canvas_fill (canvas, lane, ember_color_mix (palette->background, palette->foreground, TRACK_SHADE),
                     1);
  for (Layer layer = N_LAYERS; layer-- > 0;)
    draw_layer (self, tops, layer, lane);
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
draw_veil (const Drawing *self, double left, double right)
{
  if (right > left)
    ember_canvas_fill (self->canvas, (EmberRect){ left, self->lanes.y, right - left, self->lanes.height },
                       self->canvas->palette->background, VEIL_ALPHA);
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

  draw_veil (self, self->lanes.x, MIN (range.x, baseline.x));
  draw_veil (self, first_end, MAX (range.x, baseline.x));
  draw_veil (self, last_end, self->lanes.x + self->lanes.width);

  if (has_baseline)
    draw_edges (self, baseline, self->canvas->palette->dim_foreground);
  draw_edges (self, range, self->canvas->palette->selection);
}

/* A profile of wall time alone reports all of it as running, although its threads may have slept. */
static gboolean
is_running_known (const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_metrics; i++)
    if (profile->metrics[i].flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU))
      return TRUE;

  return FALSE;
}

void
ember_activity_strip_draw (const EmberActivityStrip *self, EmberCanvas *canvas, EmberRect area)
{
  const EmberProfile *profile = ember_time_index_get_profile (self->time_index);
  const EmberPalette *palette = canvas->palette;
  g_autoptr (GArray) threads = list_threads (self);
  guint n_lanes = count_lanes (threads);
  double gutter_px = MIN (GUTTER_PX, floor (area.width / 4));
  gint64 duration_ns = MAX (profile->end_ns - profile->start_ns, 1);
  EmberColor unknown = ember_color_mix (palette->dim_foreground, palette->background, WAIT_FADE);
  Drawing drawing = {
    .strip = self,
    .profile = profile,
    .canvas = canvas,
    .area = area,
    .lanes = { area.x + gutter_px, area.y + canvas->row_px, area.width - gutter_px, n_lanes * canvas->row_px },
    .axis = { { 0, duration_ns }, area.width - gutter_px },
    .n_bins = (guint) MIN ((double) duration_ns, (area.width - gutter_px) / BIN_PX),
    .colors = {
      is_running_known (profile) ? palette->states[EMBER_STATE_RUNNING] : unknown,
      ember_color_mix (palette->states[EMBER_STATE_OFF_CPU], palette->background, WAIT_FADE),
      unknown,
    },
  };

  for (guint lane = 0; lane < n_lanes; lane++)
    draw_lane (&drawing, lane, &g_array_index (threads, guint32, lane),
               lane + 1 < n_lanes ? 1 : threads->len - lane);

  draw_ranges (&drawing);
  draw_axis (&drawing);
  if (ember_profile_has (profile, EMBER_FEATURE_STATES))
    draw_key (&drawing);
}
