/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the calls of a chart by pixel, and by step from one to the next. */

#include "ember-chart.h"

/* Of the boxes that are drawn within a pixel of @x, the nearest; or NULL. */
static const EmberBox *
find_nearest (GArray *boxes, const EmberAxis *axis, double x)
{
  const EmberBox *nearest = NULL;
  double least_px = 1;

  for (guint i = 0; i < boxes->len; i++)
    {
      const EmberBox *box = &g_array_index (boxes, EmberBox, i);
      double start = ember_axis_get_x (axis, box->range.start_ns);
      double end = MAX (ember_axis_get_x (axis, box->range.end_ns), start + 1);
      double distance_px = MAX (MAX (start - x, x - end), 0);

      if (distance_px <= least_px)
        {
          nearest = box;
          least_px = distance_px;
        }
    }

  return nearest;
}

gboolean
ember_lanes_hit (const EmberLanes *self, const EmberLane *lane, guint32 depth, const EmberAxis *axis,
                 double x, EmberBox *box)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));
  const EmberBox *drawn;

  if (lane->kind != EMBER_LANE_THREAD || depth == 0 || x < 0 || x >= axis->width_px)
    return FALSE;

  /* Many calls can share a pixel. The pointer means the one that is drawn there, even if it misses its
   * time. */
  ember_time_index_get_boxes (self->time_index, lane->thread, axis->range, axis->width_px, depth, depth,
                              boxes);
  drawn = find_nearest (boxes, axis, x);
  if (drawn == NULL)
    return FALSE;

  return (ember_time_index_find_box (self->time_index, lane->thread, ember_axis_get_time (axis, x), depth,
                                     box)
          && box->stack == drawn->stack)
         || ember_time_index_find_in_range (self->time_index, lane->thread, depth, drawn->range, TRUE, box);
}

/* The first call in sight, in the lanes from @index on in that direction. */
static gboolean
enter_lane (const EmberLanes *self, gssize index, int direction, EmberRange visible, EmberBox *box)
{
  for (; index >= 0 && index < self->n_lanes; index += direction)
    if (self->lanes[index].kind == EMBER_LANE_THREAD
        && ember_time_index_find_in_range (self->time_index, self->lanes[index].thread, 1, visible, TRUE,
                                           box))
      return TRUE;

  return FALSE;
}

gboolean
ember_lanes_step (const EmberLanes *self, const EmberBox *from, EmberStep step, EmberRange visible,
                  EmberBox *box)
{
  const EmberLane *lane = from != NULL ? ember_lanes_find_thread (self, from->thread) : NULL;
  EmberRange call, seen;
  guint32 depth;

  if (lane == NULL)
    return enter_lane (self, 0, 1, visible, box);

  call = from->range;
  seen = (EmberRange){ MAX (call.start_ns, visible.start_ns), MIN (call.end_ns, visible.end_ns) };
  depth = ember_box_get_depth (from, self->time_index);

  switch (step)
    {
    case EMBER_STEP_LEFT:
      return ember_time_index_find_in_range (self->time_index, lane->thread, depth,
                                             (EmberRange){ 0, call.start_ns }, FALSE, box);
    case EMBER_STEP_RIGHT:
      return ember_time_index_find_in_range (self->time_index, lane->thread, depth,
                                             (EmberRange){ call.end_ns, EMBER_RANGE_OPEN_END }, TRUE, box);
    case EMBER_STEP_PARENT:
      return depth > 1 && !lane->is_folded
                 ? ember_time_index_find_box (self->time_index, lane->thread, call.start_ns, depth - 1, box)
                 : enter_lane (self, lane - self->lanes - 1, -1, visible, box);
    default:
      return (!lane->is_folded
              && (ember_time_index_find_in_range (self->time_index, lane->thread, depth + 1, seen, TRUE, box)
                  || ember_time_index_find_in_range (self->time_index, lane->thread, depth + 1, call, TRUE,
                                                     box)))
             || enter_lane (self, lane - self->lanes + 1, 1, visible, box);
    }
}
