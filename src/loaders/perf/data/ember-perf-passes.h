/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the records into a scan, and gives the samples their stacks.
 *
 * A stack can be understood once the maps of its time are known. In perf's own files that is two rounds
 * later, so its block is kept until then, and one pass does all. The blocks that would have to be kept for
 * too long are read again in a second pass. */

#pragma once

#include "ember-perf-modules.h"
#include "ember-perf-scan.h"

typedef struct _EmberPerfPasses EmberPerfPasses;

/* The arguments must outlive the result. Rounds tell nothing unless one stream @has_all_records. */
EmberPerfPasses *ember_perf_passes_new (EmberBuilder *builder, EmberPerfScan *scan, EmberPerfModules *modules,
                                        gboolean has_all_records);
void ember_perf_passes_free (EmberPerfPasses *self);

/* Give it each stream, and then end the pass. Nothing shows in the builder yet. A second pass, once it proves
 * necessary, adds @total_size to the job's work. */
void ember_perf_passes_read_first (EmberPerfPasses *self, EmberPerfStream *stream, guint64 total_size);
void ember_perf_passes_end_first (EmberPerfPasses *self);

/* While stacks are lacking, give it the same streams again, in the same order. */
gboolean ember_perf_passes_lacks_stacks (const EmberPerfPasses *self);
void ember_perf_passes_read_second (EmberPerfPasses *self, EmberPerfStream *stream);

/* Puts the stacks into the scan's batch. */
void ember_perf_passes_finish (EmberPerfPasses *self);
