/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread's samples and its spans as one track of spans, so that a frame that stays on the stack while the
 * thread runs, waits and runs again is one box. Its rows have the stacks of a map, and no states. */

#pragma once

#include "ember-track-time-index.h"

typedef struct
{
  EmberTrack track;

  /*< private >*/
  EmberBuffer rows;
  EmberBuffer epochs;
} EmberJoinedTrack;

/* Either index may be NULL; both give the stacks of the map. FALSE if the job fails. @self starts from
 * zeroes, and must be cleared either way. */
gboolean ember_joined_track_init (EmberJoinedTrack *self, const EmberTrackTimeIndex *samples,
                                  const EmberTrackTimeIndex *spans, EmberJob *job);
void ember_joined_track_clear (EmberJoinedTrack *self);
