/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lanes-private.h"

#include "ember-strv.h"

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

static EmberLanes *
lanes_new (EmberTimeIndex *time_index, const EmberLaneOptions *options, const EmberLanes *previous)
{
  const EmberProfile *profile = ember_time_index_get_profile (time_index);
  EmberLanes *self = g_atomic_rc_box_new0 (EmberLanes);
  GHashTableIter iter;
  gpointer key, choice;

  self->time_index = ember_time_index_ref (time_index);
  self->has_calls = options->has_calls;
  if (options->chosen != NULL && memchr (options->chosen, FALSE, profile->n_threads) != NULL)
    self->chosen = g_memdup2 (options->chosen, profile->n_threads);
  self->pinned = g_strdupv (options->pinned);
  self->search = g_strdup (options->search);
  self->folds = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  if (previous == NULL
      || ember_profile_get_loaded (ember_lanes_get_profile (previous)) != ember_profile_get_loaded (profile))
    return self;

  g_hash_table_iter_init (&iter, previous->folds);
  while (g_hash_table_iter_next (&iter, &key, &choice))
    g_hash_table_insert (self->folds, g_memdup2 (key, sizeof (guint64)), choice);
  return self;
}

static EmberLanes *
arrange (EmberLanes *self)
{
  ember_lanes_arrange (self);
  number_rows (self);
  return self;
}

EmberLanes *
ember_lanes_new (EmberTimeIndex *time_index, const EmberLaneOptions *options, const EmberLanes *previous)
{
  return arrange (lanes_new (time_index, options, previous));
}

gboolean
ember_lanes_have_options (const EmberLanes *self, const EmberLaneOptions *options)
{
  return ember_strv_equal (self->pinned, options->pinned) && g_strcmp0 (self->search, options->search) == 0;
}

EmberLanes *
ember_lanes_new_toggled (const EmberLanes *self, const EmberLane *lane)
{
  EmberLanes *toggled =
      lanes_new (self->time_index,
                 &(EmberLaneOptions){ self->has_calls, self->chosen, self->pinned, self->search }, self);

  g_hash_table_insert (toggled->folds, g_memdup2 (&lane->key, sizeof lane->key),
                       GINT_TO_POINTER (!lane->is_folded));
  return arrange (toggled);
}

EmberLanes *
ember_lanes_ref (EmberLanes *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
lanes_clear (gpointer data)
{
  EmberLanes *self = data;

  ember_time_index_unref (self->time_index);
  g_hash_table_unref (self->folds);
  g_strfreev (self->pinned);
  g_free (self->search);
  g_free (self->chosen);
  g_free (self->threads);
  g_free (self->lane_of_thread);
  g_free (self->is_ambiguous);
  g_free (self->processes);
  g_free (self->lanes);
}

void
ember_lanes_unref (EmberLanes *self)
{
  g_atomic_rc_box_release_full (self, lanes_clear);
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
ember_lanes_find_place (const EmberLanes *self, guint32 thread)
{
  return self->lane_of_thread[thread] < self->n_lanes ? &self->lanes[self->lane_of_thread[thread]] : NULL;
}

const EmberLane *
ember_lanes_find_thread (const EmberLanes *self, guint32 thread)
{
  const EmberLane *lane = ember_lanes_find_place (self, thread);

  return lane != NULL && lane->kind == EMBER_LANE_THREAD ? lane : NULL;
}

guint32
ember_lanes_find_key (const EmberLanes *self, guint64 key)
{
  for (guint i = 0; i < self->n_lanes; i++)
    if (self->lanes[i].key == key)
      return i;
  return EMBER_NONE;
}

void
ember_lanes_limit (EmberLanes *self, const guint32 *depths, guint n_lanes)
{
  self->n_lanes = n_lanes;
  for (guint i = 0; i < self->n_lanes; i++)
    if (self->lanes[i].kind == EMBER_LANE_THREAD)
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
      guint32 depth = lane->kind == EMBER_LANE_THREAD ? 0 : lane->depth;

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

      if (self->lanes[i].kind == EMBER_LANE_THREAD)
        ember_time_index_get_activity (self->time_index, self->lanes[i].thread, range, 1, &weight);
      for (EmberState state = 0; state < EMBER_N_STATES; state++)
        states |= (guint) (weight.by_state[state] > 0) << state;
    }

  return states;
}
