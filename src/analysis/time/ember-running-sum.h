/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The running time of many threads as one function of time, so that a lane which sums them up need not look
 * at each. Times are on the tracks' clock. */

#pragma once

#include "ember-time-index.h"

/* The last few sums of one time index. Thread-safe. */
typedef struct _EmberRunningSums EmberRunningSums;

EmberRunningSums *ember_running_sums_new (void);
void ember_running_sums_free (EmberRunningSums *self);

/* As ember_time_index_sum_running(), but rounded; a part's leader is any thread that ran in it. The first
 * call for these threads reads their rows. FALSE if they start and stop too often to keep, or the job fails.
 */
gboolean ember_running_sums_read (EmberRunningSums *self, const EmberTimeIndex *time_index,
                                  const EmberRunningRequest *request, EmberJob *job);
