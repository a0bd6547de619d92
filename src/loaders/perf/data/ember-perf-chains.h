/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gives each sample its stack. */

#pragma once

#include "ember-perf-places.h"
#include "ember-perf-replay.h"

typedef struct _EmberPerfChains EmberPerfChains;

/* The arguments must outlive the result. */
EmberPerfChains *ember_perf_chains_new (EmberPerfScan *scan, EmberPerfReplay *replay,
                                        EmberPerfPlaces *places);
void ember_perf_chains_free (EmberPerfChains *self);

/* The samples of @block have the numbers from @first on, and the replay must have applied them. Returns the
 * number after theirs. A sample that has its stack is passed over; so is one whose deferred chain may still
 * come, unless the scan @is_complete. */
guint32 ember_perf_chains_read (EmberPerfChains *self, const EmberPerfBlock *block, guint32 first,
                                gboolean is_complete);

/* How many samples have their stacks. */
guint32 ember_perf_chains_get_count (const EmberPerfChains *self);

/* Puts the stacks into the scan's batch. */
void ember_perf_chains_finish (EmberPerfChains *self, EmberJob *job);
