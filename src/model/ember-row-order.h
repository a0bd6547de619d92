/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sorts a track's rows by time. Recorders write whole buffers, each in order, so the runs that are sorted
 * already are merged, and only the rows that are out of place are copied. */

#pragma once

#include "ember-job.h"
#include "ember-track.h"

/* Neighbours that stay neighbours. They go where the move before has ended. */
typedef struct
{
  gsize from;
  gsize count;
} EmberRowMove;

/* The moves that sort @track, as EmberRowMove; rows of one time keep their order. NULL if @job has failed. */
GArray *ember_row_order_find (const EmberTrack *track, EmberJob *job);

/* Makes the moves in an array whose items have @size bytes. */
void ember_row_order_apply (const GArray *moves, gpointer items, gsize size);
