/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The second pass over the records: gives each sample its stack. */

#pragma once

#include "ember-perf-places.h"
#include "ember-perf-scan.h"

typedef struct _EmberPerfChains EmberPerfChains;

/* @maps are those of ember_perf_replay(). The arguments must outlive the result. */
EmberPerfChains *ember_perf_chains_new (EmberPerfScan *scan, EmberPerfPlaces *places,
                                        const EmberMaps *const *maps);
void ember_perf_chains_free (EmberPerfChains *self);

/* Give it the streams that the scan had, in the same order. */
void ember_perf_chains_read (EmberPerfChains *self, EmberPerfStream *stream);

/* Puts the stacks into the scan's batch. */
void ember_perf_chains_finish (EmberPerfChains *self, EmberJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfChains, ember_perf_chains_free)
