/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Weighs the rows of one track in one metric, under a CPU filter. */

#pragma once

#include "ember-query.h"
#include "ember-stack-stats.h"

#define EMBER_ALWAYS_INLINE static inline __attribute__ ((always_inline))

typedef struct
{
  const EmberTrack *track;
  EmberSource source; /* never EMBER_SOURCE_ELAPSED_ON_CPU: `uncounted` says that */
  guint uncounted;    /* a bit for each state that weighs nothing */
  const guint8 *idle; /* NULL, until the caller sets it to what ember_idle_get_states() gives */
} EmberRowWeigher;

/* The rows of a track that lie in a range, whose ends are here on the track's clock. Where rows last, the row
 * before `first` reaches into the range, and the row before `end` may reach out of it. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  gsize first;
  gsize end;
} EmberRowRange;

/* FALSE if the track has no part in the metric. */
gboolean ember_row_weigher_init (EmberRowWeigher *self, const EmberTrack *track, guint32 metric,
                                 EmberCpuFilter cpu);

/* Whether it counts all of every row, in the row's own state. */
gboolean ember_row_weigher_is_plain (const EmberRowWeigher *self);

/* FALSE if nothing of the track meets the range. */
gboolean ember_row_range_init (EmberRowRange *self, const EmberProfile *profile, const EmberTrack *track,
                               EmberRange range);

/* Like ember_row_weigher_weigh(), for the part of the row that lies in the row range. */
gint64 ember_row_weigher_weigh_clipped (const EmberRowWeigher *self, const EmberRowRange *row_range,
                                        gsize row, EmberWeight *into);

EMBER_ALWAYS_INLINE gint64
ember_row_weigher_count (const EmberRowWeigher *self, EmberState state, gint64 weight, EmberWeight *into)
{
  weight &= -(gint64) ((self->uncounted >> state & 1) == 0);
  into->by_state[state] += weight;
  return weight;
}

/* Adds the weight of a whole row to @into, and returns it. @kind is the source's; where it is a constant, the
 * other cases fold away. */
EMBER_ALWAYS_INLINE gint64
ember_row_weigher_weigh (const EmberRowWeigher *self, EmberSourceKind kind, gsize row, EmberState state,
                         gint64 length_ns, EmberWeight *into)
{
  gint64 on_cpu_ns;

  if (self->source.has_unknown_state)
    state = EMBER_STATE_UNKNOWN;

  switch (kind)
    {
    case EMBER_SOURCE_ELAPSED_SPLIT:
      on_cpu_ns = MIN (self->source.column[row], length_ns);
      return ember_row_weigher_count (self, EMBER_STATE_RUNNING, on_cpu_ns, into)
             + ember_row_weigher_count (self, ember_state_of_remainder (state), length_ns - on_cpu_ns, into);
    case EMBER_SOURCE_COLUMN:
      return ember_row_weigher_count (self, state, self->source.column[row], into);
    case EMBER_SOURCE_CONSTANT:
      return ember_row_weigher_count (self, state, self->source.constant, into);
    default:
      return ember_row_weigher_count (self, state, length_ns, into);
    }
}

/* The states in which weight on @stack is idle, as bits. */
static inline guint
ember_row_weigher_get_idle_states (const EmberRowWeigher *self, EmberStackId stack)
{
  return self->idle != NULL ? self->idle[stack] : 0;
}
