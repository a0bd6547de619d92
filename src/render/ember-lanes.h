/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a flame chart. Each thread has a lane: a row for its heading, then one for each depth, so that
 * a call's row within its lane is its depth. */

#pragma once

#include "ember-axis.h"
#include "ember-step.h"
#include "ember-time-index.h"

typedef struct
{
  guint32 thread;
  guint32 depth; /* of its deepest row, when it is not folded */
  guint64 first_row;
  gboolean is_folded;
} EmberLane;

/* Fields are for reading. */
typedef struct
{
  EmberTimeIndex *time_index;
  EmberLane *lanes; /* the busiest first */
  guint n_lanes;
  guint64 n_rows;
} EmberLanes;

/* For the @chosen threads; NULL for all. A thread with nothing to show has no lane. */
EmberLanes *ember_lanes_new (EmberTimeIndex *time_index, const guint8 *chosen);
void ember_lanes_free (EmberLanes *self);

/* NULL beyond the last row, and for a thread that has no lane. */
const EmberLane *ember_lanes_find_row (const EmberLanes *self, guint64 row);
const EmberLane *ember_lanes_find_thread (const EmberLanes *self, guint32 thread);

void ember_lanes_set_folded (EmberLanes *self, const EmberLane *lane, gboolean is_folded);

/* Keeps the first @n_lanes, and cuts each to at most its entry of @depths. */
void ember_lanes_limit (EmberLanes *self, const guint32 *depths, guint n_lanes);

/* Cuts each lane to the depth that it reaches on @axis. It stops with FALSE if that still makes more
 * than @max_rows or @max_boxes. */
gboolean ember_lanes_fit (EmberLanes *self, const EmberAxis *axis, guint32 max_rows, guint max_boxes);

/* A bit for each EmberState that the threads are in during @range. */
guint ember_lanes_find_states (const EmberLanes *self, EmberRange range);

/* The call at a pixel and a depth, with its exact ends. Of several there, it is one. */
gboolean ember_lanes_hit (const EmberLanes *self, const EmberLane *lane, guint32 depth, const EmberAxis *axis,
                          double x, EmberBox *box);

/* The call beside, around or within @from. Beyond the outermost or the innermost call, a step leads into the
 * lane above or below. Calls within @visible are preferred. Without @from, it is the first call in sight. */
gboolean ember_lanes_step (const EmberLanes *self, const EmberBox *from, EmberStep step, EmberRange visible,
                           EmberBox *box);

static inline guint32
ember_lane_get_shown_depth (const EmberLane *self)
{
  return self->is_folded ? 0 : self->depth;
}

static inline guint32
ember_box_get_depth (const EmberBox *box, const EmberTimeIndex *time_index)
{
  return ember_time_index_get_stacks (time_index)[box->stack].depth;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLanes, ember_lanes_free)
