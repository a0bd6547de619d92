/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Applies the scan's pending records in the order of time, which tells the maps and the thread's name for
 * each. All but the changes go into the scan's batch. */

#pragma once

#include "ember-perf-modules.h"
#include "ember-perf-scan.h"

typedef struct _EmberPerfReplay EmberPerfReplay;

/* The arguments must outlive the result. */
EmberPerfReplay *ember_perf_replay_new (EmberPerfScan *scan, EmberPerfModules *modules, EmberJob *job);
void ember_perf_replay_free (EmberPerfReplay *self);

/* Applies those that the scan has so far, up to and with @time_ns. */
void ember_perf_replay_advance (EmberPerfReplay *self, guint64 time_ns);

/* Applies the rest. */
void ember_perf_replay_finish (EmberPerfReplay *self);

/* Those of the process at the time of the file's sample with that number, which must have been applied; and
 * the kernel's latest. A map's module is an EmberPerfModule. */
const EmberMaps *ember_perf_replay_get_maps (const EmberPerfReplay *self, guint32 sample);
const EmberMaps *ember_perf_replay_get_kernel_maps (const EmberPerfReplay *self);
