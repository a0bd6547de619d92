/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lanes.h"

/* Fitting asks for this many rows at a time, so that a hopeless case is given up early. */
#define FIT_STRIDE 256

static void
number_rows (EmberLanes *self)
{
  self->n_rows = 0;

  for (guint i = 0; i < self->n_lanes; i++)
    {
      self->lanes[i].first_row = self->n_rows;
      self->n_rows += 1 + ember_lane_get_shown_depth (&self->lanes[i]);
    }
}

EmberLanes *
ember_lanes_new (EmberTimeIndex *time_index, const guint8 *chosen)
{
  const guint32 *busiest = ember_time_index_get_busiest (time_index);
  guint32 n_threads = ember_time_index_get_profile (time_index)->n_threads;
  EmberLanes *self = g_new0 (EmberLanes, 1);

  self->time_index = ember_time_index_ref (time_index);
  self->lanes = g_new (EmberLane, n_threads);

  for (guint32 i = 0; i < n_threads; i++)
    if ((chosen == NULL || chosen[busiest[i]]) && ember_time_index_get_max_depth (time_index, busiest[i]) > 0)
      self->lanes[self->n_lanes++] =
          (EmberLane){ busiest[i], ember_time_index_get_max_depth (time_index, busiest[i]) };

  number_rows (self);
  return self;
}

void
ember_lanes_free (EmberLanes *self)
{
  ember_time_index_unref (self->time_index);
  g_free (self->lanes);
  g_free (self);
}

static int
compare_row (gconstpointer key, gconstpointer element)
{
  const guint64 *row = key;
  const EmberLane *lane = element;

  return *row < lane->first_row ? -1 : *row > lane->first_row + ember_lane_get_shown_depth (lane);
}

const EmberLane *
ember_lanes_find_row (const EmberLanes *self, guint64 row)
{
  return row < self->n_rows ? bsearch (&row, self->lanes, self->n_lanes, sizeof (EmberLane), compare_row)
                            : NULL;
}

const EmberLane *
ember_lanes_find_thread (const EmberLanes *self, guint32 thread)
{
  for (guint i = 0; i < self->n_lanes; i++)
    if (self->lanes[i].thread == thread)
      return &self->lanes[i];

  return NULL;
}

void
ember_lanes_set_folded (EmberLanes *self, const EmberLane *lane, gboolean is_folded)
{
  self->lanes[lane - self->lanes].is_folded = is_folded;
  number_rows (self);
}

void
ember_lanes_limit (EmberLanes *self, const guint32 *depths, guint n_lanes)
{
  self->n_lanes = n_lanes;
  for (guint i = 0; i < self->n_lanes; i++)
    self->lanes[i].depth = MIN (self->lanes[i].depth, depths[i]);

  number_rows (self);
}

gboolean
ember_lanes_fit (EmberLanes *self, const EmberAxis *axis, guint32 max_rows, guint max_boxes)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));
  guint64 n_rows = 0;
  guint64 n_boxes = 0;

  for (guint i = 0; i < self->n_lanes; i++)
    {
      EmberLane *lane = &self->lanes[i];
      guint32 depth = 0;

      for (guint32 asked = 0; depth == asked && asked < lane->depth; asked += FIT_STRIDE)
        {
          ember_time_index_get_boxes (self->time_index, lane->thread, axis->range, axis->width_px, asked + 1,
                                      MIN (asked + FIT_STRIDE, lane->depth), g_array_set_size (boxes, 0));
          for (guint j = 0; j < boxes->len; j++)
            depth = MAX (depth, ember_box_get_depth (&g_array_index (boxes, EmberBox, j), self->time_index));

          n_boxes += boxes->len;
          if (n_rows + depth >= max_rows || n_boxes > max_boxes)
            return FALSE;
        }

      lane->depth = depth;
      n_rows += 1 + depth;
    }

  number_rows (self);
  return n_rows <= max_rows;
}

guint
ember_lanes_find_states (const EmberLanes *self, EmberRange range)
{
  guint states = 0;

  for (guint i = 0; i < self->n_lanes; i++)
    {
      EmberWeight weight = { 0 };

      ember_time_index_get_activity (self->time_index, self->lanes[i].thread, range, 1, &weight);
      for (EmberState state = 0; state < EMBER_N_STATES; state++)
        states |= (guint) (weight.by_state[state] > 0) << state;
    }

  return states;
}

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

  if (depth == 0 || x < 0 || x >= axis->width_px)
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
    if (ember_time_index_find_in_range (self->time_index, self->lanes[index].thread, 1, visible, TRUE, box))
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
