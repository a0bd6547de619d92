/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lane-painter.h"

#include <math.h>

#include "ember-name.h"

#define TRACK_SHADE 0.05
#define FADE 0.45
#define WAIT_FADE 0.25

/* A box's colour gets this much of that of running, so that a thin bar of it shows. */
#define PHASE_STRENGTH 0.2

/* Whatever happened at all gets a pixel, and a burst with nothing around it gets more. */
#define BURST_SHARE 0.4
#define BURST_PX 3
#define BURST_CLEARANCE_PX 6

#define MIN_MATCH_SHARE (1.0 / 6)

/* A phase is named if it is this wide, and its bars fill this much of the height. */
#define MIN_NAMED_PX 48
#define MIN_NAMED_SHARE 0.6

/* A name that is cut shorter than this says too little to be worth the bars that it covers. */
#define MIN_CUT_NAME_PX 120

/* Of a thread that has only states, so many changes of a bar are looked at. */
#define MAX_CHANGES_PER_BIN 32

typedef struct
{
  const EmberLanePainter *painter;
  EmberRect rect;
  guint n_bins;
  EmberWeight *bins;
  double whole_ns;  /* what fills the height */
  guint32 *threads; /* by bin: the one that ran most, or EMBER_NONE */
  EmberStackId *phases;
  double *tops; /* by bin, in pixels, of the layer at hand */
  EmberColor *colors;
} Bars;

/* The busiest bar fills the height, unless not even one thread is busy. */
static void
sum_threads (Bars *self, const EmberLane *lane)
{
  const EmberLanePainter *painter = self->painter;
  g_autofree gint64 *running_ns = g_new (gint64, self->n_bins);

  ember_time_index_sum_running (painter->lanes->time_index,
                                &(EmberRunningRequest){ lane->threads, lane->n_threads, painter->axis.range,
                                                        self->n_bins, running_ns, self->threads },
                                painter->job);
  for (guint bin = 0; bin < self->n_bins; bin++)
    {
      self->bins[bin].by_state[EMBER_STATE_RUNNING] = running_ns[bin];
      self->whole_ns = MAX (self->whole_ns, (double) running_ns[bin]);
    }
}

/* When it ran, or was ready to. */
static void
read_schedule (Bars *self, const EmberProfile *profile, guint32 thread)
{
  const EmberSchedule *schedule = &profile->events.schedules[thread];
  const EmberAxis *axis = &self->painter->axis;

  for (guint bin = 0; bin < self->n_bins; bin++)
    {
      gint64 start_ns = profile->start_ns + ember_axis_get_time (axis, axis->width_px * bin / self->n_bins);
      gint64 end_ns =
          profile->start_ns + ember_axis_get_time (axis, axis->width_px * (bin + 1) / self->n_bins);
      gsize next = ember_schedule_find_next (schedule, start_ns);
      gint64 time_ns = start_ns;
      EmberWeight seen = { 0 };

      for (gsize last = next + MAX_CHANGES_PER_BIN;
           time_ns < end_ns && next <= MIN (last, schedule->n_changes); next++)
        {
          gint64 until_ns =
              next < schedule->n_changes ? MIN (schedule->changes[next].time_ns, end_ns) : end_ns;

          if (next > 0 && schedule->changes[next - 1].state <= EMBER_STATE_WAIT_CPU)
            seen.by_state[schedule->changes[next - 1].state] += until_ns - time_ns;
          time_ns = until_ns;
        }

      for (EmberState state = 0; state < EMBER_N_STATES && time_ns > start_ns; state++)
        self->bins[bin].by_state[state] =
            (gint64) ((double) seen.by_state[state] * self->whole_ns / (double) (time_ns - start_ns));
    }
}

static void
read_thread (Bars *self, guint32 thread)
{
  const EmberLanes *lanes = self->painter->lanes;
  const EmberProfile *profile = ember_lanes_get_profile (lanes);

  if (profile->threads[thread].n_tracks == 0 && profile->events.schedules != NULL)
    {
      read_schedule (self, profile, thread);
      return;
    }

  ember_time_index_get_activity (lanes->time_index, thread, self->painter->axis.range, self->n_bins,
                                 self->bins);
  for (guint bin = 0; bin < self->n_bins; bin++)
    if (self->bins[bin].by_state[EMBER_STATE_RUNNING] > 0)
      self->threads[bin] = thread;
}

static double
get_edge (const Bars *self, guint bin)
{
  return self->rect.x + round (self->rect.width * bin / self->n_bins);
}

/* Neighbours of one height and colour are one rectangle, which keeps an SVG small. */
static void
draw_layer (const Bars *self)
{
  for (guint start = 0, end; start < self->n_bins; start = end)
    {
      for (end = start + 1; end < self->n_bins && self->tops[end] == self->tops[start]
                            && self->colors[end] == self->colors[start];)
        end++;
      if (self->tops[start] > 0)
        ember_canvas_fill (self->painter->canvas,
                           (EmberRect){ get_edge (self, start),
                                        self->rect.y + self->rect.height - self->tops[start],
                                        get_edge (self, end) - get_edge (self, start), self->tops[start] },
                           self->colors[start], 1);
    }
}

static double
to_height (const Bars *self, double share)
{
  return share > 0 ? CLAMP (round (share * self->rect.height), 1, self->rect.height) : 0;
}

static EmberColor
get_color (const Bars *self, guint bin, EmberState state)
{
  const EmberLanePainter *painter = self->painter;
  const EmberPalette *palette = painter->canvas->palette;
  const EmberProfile *profile = ember_lanes_get_profile (painter->lanes);
  EmberFrameId frame = profile->stacks[self->phases[bin]].frame;
  EmberColor color = palette->states[state];

  if (ember_frame_colors_show_waiting (painter->colors, frame))
    color = ember_frame_colors_get_waiting (painter->colors, frame, profile->functions[frame]);
  else if (state == EMBER_STATE_RUNNING && frame != EMBER_FRAME_NONE)
    color = ember_color_mix (ember_frame_colors_get (painter->colors, frame, profile->functions[frame]),
                             color, PHASE_STRENGTH);
  else if (!ember_state_is_on_cpu (state))
    color = ember_color_mix (color, palette->background, WAIT_FADE);
  return ember_color_mix (color, palette->background, painter->density != NULL ? FADE : 0);
}

/* The tallest layer goes first, and each lower state is painted over it. */
static void
draw_states (const Bars *self)
{
  for (guint state = EMBER_N_STATES; state-- > 0;)
    {
      for (guint bin = 0; bin < self->n_bins; bin++)
        {
          const EmberWeight *weight = &self->bins[bin];
          gint64 top_ns = 0;

          for (guint below = 0; below <= state && weight->by_state[state] > 0; below++)
            top_ns += weight->by_state[below];
          self->tops[bin] = to_height (
              self, (double) top_ns / MAX (self->whole_ns, (double) ember_weight_get_sum (weight)));
          self->colors[bin] = top_ns > 0 ? get_color (self, bin, state) : 0;
        }
      draw_layer (self);
    }
}

static void
draw_bursts (const Bars *self)
{
  double height_px = to_height (self, BURST_SHARE);
  double free_since_px = -G_MAXDOUBLE;

  for (guint start = 0, end, next; start < self->n_bins; start = next)
    {
      for (end = start; end < self->n_bins && ember_weight_get_on_cpu (&self->bins[end]) > 0;)
        end++;
      for (next = end; next < self->n_bins && ember_weight_get_on_cpu (&self->bins[next]) == 0;)
        next++;
      if (end == start)
        continue;

      if (get_edge (self, end) - get_edge (self, start) <= BURST_PX
          && get_edge (self, start) - free_since_px >= BURST_CLEARANCE_PX
          && (next == self->n_bins || get_edge (self, next) - get_edge (self, end) >= BURST_CLEARANCE_PX))
        ember_canvas_fill (
            self->painter->canvas,
            (EmberRect){ MIN (get_edge (self, start), self->rect.x + self->rect.width - BURST_PX),
                         self->rect.y + self->rect.height - height_px, BURST_PX, height_px },
            self->painter->canvas->palette->states[EMBER_STATE_RUNNING], 1);
      free_since_px = get_edge (self, end);
    }
}

static void
draw_matches (const Bars *self, guint32 thread)
{
  const EmberLanePainter *painter = self->painter;
  g_autofree float *shares = g_new0 (float, self->n_bins);

  ember_match_density_get_shares (painter->density, thread, painter->axis.range, self->n_bins, shares);
  for (guint bin = 0; bin < self->n_bins; bin++)
    {
      self->tops[bin] = shares[bin] > 0 ? to_height (self, MAX (shares[bin], MIN_MATCH_SHARE)) : 0;
      self->colors[bin] = painter->canvas->palette->match;
    }
  draw_layer (self);
}

static void
name_phases (const Bars *self)
{
  EmberCanvas *canvas = self->painter->canvas;
  const EmberProfile *profile = ember_lanes_get_profile (self->painter->lanes);

  for (guint start = 0, end; start < self->n_bins; start = end)
    {
      EmberStringId function = profile->functions[profile->stacks[self->phases[start]].frame];
      EmberRect room = { get_edge (self, start) + EMBER_LABEL_PADDING_PX, self->rect.y, 0,
                         self->rect.height };
      g_auto (EmberName) name = { 0 };
      double running_ns = 0;

      for (end = start;
           end < self->n_bins && profile->functions[profile->stacks[self->phases[end]].frame] == function;
           end++)
        running_ns += (double) self->bins[end].by_state[EMBER_STATE_RUNNING];

      room.width = get_edge (self, end) - room.x - EMBER_LABEL_PADDING_PX;
      if (function == 0 || room.width < MIN_NAMED_PX
          || running_ns < MIN_NAMED_SHARE * self->whole_ns * (end - start))
        continue;

      ember_name_init (&name, ember_profile_get_string (profile, function));
      if (room.width < MIN_CUT_NAME_PX
          && ember_canvas_measure (canvas, name.own, EMBER_FONT_NORMAL) > room.width)
        continue;

      ember_canvas_write (canvas, room, name.own, EMBER_FONT_NORMAL,
                          self->painter->density != NULL ? canvas->palette->faded_label
                                                         : canvas->palette->label);
    }
}

/* For each bar, how much of its time the lane's threads ran, in the colour of the function that dominates
 * there; and above that, for one thread, how much it waited. */
static void
draw_activity (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect)
{
  guint n_bins = ember_lane_count_bins (&self->axis, self->bin_px);
  g_autofree EmberWeight *bins = g_new0 (EmberWeight, n_bins);
  g_autofree guint32 *threads = memset (g_new (guint32, n_bins), 0xff, n_bins * sizeof (guint32));
  g_autofree EmberStackId *phases = g_new (EmberStackId, n_bins);
  g_autofree double *tops = g_new (double, n_bins);
  g_autofree EmberColor *colors = g_new (EmberColor, n_bins);
  Bars bars = { self,
                rect,
                n_bins,
                bins,
                floor ((double) (self->axis.range.end_ns - self->axis.range.start_ns) / n_bins),
                threads,
                phases,
                tops,
                colors };

  if (lane->kind == EMBER_LANE_THREAD)
    read_thread (&bars, lane->thread);
  else
    sum_threads (&bars, lane);
  ember_time_index_get_phases (self->lanes->time_index, threads, self->axis.range, n_bins, phases);

  draw_states (&bars);
  draw_bursts (&bars);
  if (self->density == NULL)
    name_phases (&bars);
  else if (lane->kind == EMBER_LANE_THREAD)
    draw_matches (&bars, lane->thread);
}

void
ember_lane_draw (const EmberLanePainter *self, const EmberLane *lane, EmberRect rect)
{
  const EmberPalette *palette = self->canvas->palette;

  ember_canvas_fill (self->canvas, rect,
                     ember_color_mix (palette->background, palette->foreground, TRACK_SHADE), 1);
  if (lane->kind == EMBER_LANE_MARKERS)
    ember_lane_draw_markers (self, lane, rect);
  else if (lane->kind == EMBER_LANE_COUNTER)
    ember_lane_draw_counter (self, lane, rect);
  else if (lane->n_threads > 0)
    draw_activity (self, lane, rect);
}
