/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which lanes the flame chart has, and which of them are folded. */

#include "ember-flame-chart-private.h"

#include "ember-strv.h"

/* Takes @lanes, which may be NULL. */
static void
set_lanes (EmberFlameChart *self, EmberLanes *lanes)
{
  ember_clear_later (&self->lanes, ember_lanes_unref);
  self->chart.lanes = self->lanes = lanes;
  ember_plot_rearrange (EMBER_PLOT (self));
}

/* The lane that was on top stays there. */
void
ember_flame_chart_make_lanes (EmberFlameChart *self)
{
  EmberPlot *plot = EMBER_PLOT (self);
  double row_px = ember_plot_get_row_height (plot);
  double scroll_px = ember_plot_get_scroll (plot);
  const EmberLane *old_top = self->lanes != NULL && scroll_px > 0
                                 ? ember_lanes_find_row (self->lanes, (guint64) (scroll_px / row_px))
                                 : NULL;
  EmberLanes *lanes =
      self->time_index != NULL
          ? ember_lanes_new (self->time_index,
                             &(EmberLaneOptions){ TRUE, self->chosen, self->pinned, self->lane_search },
                             self->lanes)
          : NULL;
  guint32 top = old_top != NULL && lanes != NULL ? ember_lanes_find_key (lanes, old_top->key) : EMBER_NONE;

  ember_worker_cancel (self->finder);
  set_lanes (self, lanes);
  ember_plot_set_scroll (plot, top != EMBER_NONE ? (double) lanes->lanes[top].first_row * row_px : 0);
}

void
ember_flame_chart_set_lane_options (EmberFlameChart *self, GStrv pinned, const char *search)
{
  if (ember_strv_equal (pinned, self->pinned) && g_strcmp0 (search, self->lane_search) == 0)
    return;

  ember_strv_set (&self->pinned, (const char *const *) pinned);
  ember_str_set (&self->lane_search, search);
  ember_flame_chart_make_lanes (self);
  ember_plot_set_scroll (EMBER_PLOT (self), 0);
}

void
ember_flame_chart_toggle_lane (EmberFlameChart *self, const EmberLane *lane)
{
  EmberPlot *plot = EMBER_PLOT (self);
  double top_px = (double) lane->first_row * ember_plot_get_row_height (plot);

  set_lanes (self, ember_lanes_new_toggled (self->lanes, lane));
  ember_plot_set_scroll (plot, MIN (ember_plot_get_scroll (plot), top_px));
}

void
ember_flame_chart_reveal_row (EmberFlameChart *self, guint32 thread, guint32 depth, gboolean unfolds)
{
  double row_px = ember_plot_get_row_height (EMBER_PLOT (self));
  const EmberLane *lane;
  double y;

  while ((lane = ember_lanes_find_place (self->lanes, thread)) != NULL && lane->is_folded && unfolds)
    ember_flame_chart_toggle_lane (self, lane);
  if (lane == NULL)
    return;

  /* The axis and a heading cover two rows; one more on either side gives context. */
  y = ember_chart_get_row_y (lane->first_row + MIN (depth, ember_lane_get_shown_depth (lane)), row_px, 0);
  ember_plot_reveal (EMBER_PLOT (self), y - 3 * row_px, y + 2 * row_px);
}
