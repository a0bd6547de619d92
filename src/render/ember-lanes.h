/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one list of lanes that the timeline, the flame chart and pictures show. Threads are grouped by process,
 * the busiest first, each with its markers and counters below it; pinned ones come first, and idle ones are
 * folded into one lane at the end. A lane is a row for its heading and `depth` more. Reference-counted;
 * fields are for reading. */

#pragma once

#include "ember-axis.h"
#include "ember-time-index.h"

typedef enum
{
  EMBER_LANE_THREAD,
  EMBER_LANE_MARKERS,
  EMBER_LANE_COUNTER,

  /* These sum up threads. All but the first fold the lanes that follow them. */
  EMBER_LANE_ALL_THREADS,
  EMBER_LANE_PROCESS,
  EMBER_LANE_IDLE_THREADS,

  /* These only fold, where one owner has many. */
  EMBER_LANE_MARKERS_GROUP,
  EMBER_LANE_COUNTERS_GROUP,
} EmberLaneKind;

typedef struct
{
  EmberLaneKind kind;
  guint32 thread;          /* its own, or its owner's; else EMBER_NONE */
  guint32 item;            /* its marker track or counter; for a group, how many it has */
  const EmberOwner *owner; /* of markers and counters; for a process, its id and name */
  const guint32 *threads;  /* those that it sums up, or only its own */
  guint32 n_threads;
  guint32 depth; /* the rows below its heading, when it is not folded */
  guint64 first_row;
  guint64 key; /* stands for it in any list of the profile */
  guint indent;
  gboolean can_fold;
  gboolean is_folded;
  gboolean is_pinned;
} EmberLane;

/* It borrows all that it points to. */
typedef struct
{
  gboolean has_calls;   /* for a chart: threads have a row for each depth, and nothing sums up all of them */
  const guint8 *chosen; /* by thread: the others get no lane; NULL for all */
  GStrv pinned;         /* threads, as a query names them */
  const char *search;   /* only the lanes whose names contain this; may be NULL */
} EmberLaneOptions;

typedef struct
{
  EmberTimeIndex *time_index;
  EmberLane *lanes;
  guint n_lanes;
  guint64 n_rows;
  gboolean has_calls;

  /*< private >*/
  guint8 *chosen;
  GStrv pinned;
  char *search;
  GHashTable *folds;       /* by key: the user's choice */
  guint32 *threads;        /* what the lanes point into */
  guint32 *lane_of_thread; /* its own, or the folded one that has it; else EMBER_NONE */
  guint8 *is_ambiguous;    /* by thread: another has the same name and id */
  EmberOwner *processes;
} EmberLanes;

/* What is folded in @previous stays so, if that is of the same recording. It may be NULL. */
EmberLanes *ember_lanes_new (EmberTimeIndex *time_index, const EmberLaneOptions *options,
                             const EmberLanes *previous);

/* Whether it has these pins and this search. */
gboolean ember_lanes_have_options (const EmberLanes *self, const EmberLaneOptions *options);

/* The same list, with that lane folded or unfolded. */
EmberLanes *ember_lanes_new_toggled (const EmberLanes *self, const EmberLane *lane);

EmberLanes *ember_lanes_ref (EmberLanes *self);
void ember_lanes_unref (EmberLanes *self);

/* NULL beyond the last row. */
const EmberLane *ember_lanes_find_row (const EmberLanes *self, guint64 row);

/* The thread's lane; or, for the second, the folded one in which that is. NULL if there is none. */
const EmberLane *ember_lanes_find_thread (const EmberLanes *self, guint32 thread);
const EmberLane *ember_lanes_find_place (const EmberLanes *self, guint32 thread);

/* The index of the lane that has @key, or EMBER_NONE. */
guint32 ember_lanes_find_key (const EmberLanes *self, guint64 key);

/* The next two are for a picture, before the list is shared. This keeps the first @n_lanes, and cuts each
 * thread to at most its entry of @depths. */
void ember_lanes_limit (EmberLanes *self, const guint32 *depths, guint n_lanes);

/* Cuts each thread to the depth that it reaches on @axis. It stops with FALSE if that still makes more than
 * @max_rows or @max_boxes. */
gboolean ember_lanes_fit (EmberLanes *self, const EmberAxis *axis, guint32 max_rows, guint max_boxes);

/* A bit for each EmberState that the threads are in during @range. */
guint ember_lanes_find_states (const EmberLanes *self, EmberRange range);

/* ember-lane-text.c. A title, and what tells it from its namesakes, which may be empty. */
char *ember_lane_dup_title (const EmberLane *self, const EmberLanes *lanes);
char *ember_lane_dup_id (const EmberLane *self, const EmberLanes *lanes);

/* For a tooltip and a screen reader: its name, and a fact about @range on each further line. */
char *ember_lane_describe (const EmberLane *self, const EmberLanes *lanes, EmberRange range);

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

static inline const EmberProfile *
ember_lanes_get_profile (const EmberLanes *self)
{
  return ember_time_index_get_profile (self->time_index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLanes, ember_lanes_unref)
