/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-joined-track.h"
#include "ember-running-sum.h"

/* A thread's calls; or else its samples and its spans. */
typedef struct
{
  EmberTrackTimeIndex tracks[2];
  guint n_tracks;
  gint64 busy_ns;
  EmberWeight total; /* not in the index of a chart */

  /* In the index of a chart, one of these is its only track. */
  EmberJoinedTrack joined;
  EmberTrack calls; /* the recorded rows; it owns its unfinished calls, which have the chart's stacks */
} EmberThreadTimeIndex;

struct _EmberTimeIndex
{
  EmberProfile *profile;
  const EmberStack *stacks;
  guint32 n_stacks;
  EmberStackId *jumps;
  EmberThreadTimeIndex *by_thread;
  guint32 *busiest;
  EmberIdle *idle;                /* what its activity leaves out; may be NULL */
  EmberRunningSums *running_sums; /* NULL in the index of a chart */

  /* Only in the index of a chart, which leaves states to the recorded one. */
  EmberTimeIndex *recorded;
  EmberStackMap *map;
};

void ember_time_index_order_threads (EmberTimeIndex *self);

static inline const EmberTimeIndex *
ember_time_index_get_recorded (const EmberTimeIndex *self)
{
  return self->recorded != NULL ? self->recorded : self;
}

/* An offset as a time on the tracks' clock, kept far enough from the limits that a nanosecond can be
 * added. */
static inline gint64
ember_time_index_to_clock (const EmberTimeIndex *self, gint64 offset_ns)
{
  gint64 time_ns;

  if (__builtin_add_overflow (self->profile->start_ns, offset_ns, &time_ns))
    return offset_ns > 0 ? G_MAXINT64 - 1 : G_MININT64;

  return MIN (time_ns, G_MAXINT64 - 1);
}

/* A range on the tracks' clock, cut into equal parts. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  guint n_parts;
} EmberRuler;

static inline EmberRuler
ember_time_index_make_ruler (const EmberTimeIndex *self, EmberRange range, guint n_parts)
{
  gint64 start_ns = ember_time_index_to_clock (self, range.start_ns);

  return (EmberRuler){ start_ns, MAX (ember_time_index_to_clock (self, range.end_ns), start_ns),
                       MAX (n_parts, 1) };
}

/* Where a part begins. */
static inline gint64
ember_ruler_get_edge (const EmberRuler *self, guint part)
{
  guint64 length_ns = (guint64) self->end_ns - (guint64) self->start_ns;

  return (gint64) ((guint64) self->start_ns + (guint64) ((EmberWide) length_ns * part / self->n_parts));
}

/* The box of the frame at @depth in the row's stack, with its exact ends. */
EmberBox ember_time_index_make_box (const EmberTimeIndex *self, const EmberTrackTimeIndex *track_index,
                                    gsize row, guint32 depth);
