/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows the rows of a call track, and knows for each open call the row that entered it. */

#pragma once

#include "ember-track.h"

typedef struct
{
  GArray *open;   /* gsize: rows, the outermost call first */
  GArray *lifted; /* gsize */
} EmberOpenCalls;

void ember_open_calls_init (EmberOpenCalls *self);
void ember_open_calls_clear (EmberOpenCalls *self);

/* Takes the next row, from the first on. Returns the row that entered the call which it enters, leaves, lifts
 * or puts back; or EMBER_NO_ROW if it does none of that. */
gsize ember_open_calls_step (EmberOpenCalls *self, gsize row, EmberOp op);

/* Takes all rows before @end, in place of the first steps. */
void ember_open_calls_run (EmberOpenCalls *self, const EmberTrack *track, gsize end);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberOpenCalls, ember_open_calls_clear)
