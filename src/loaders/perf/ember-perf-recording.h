/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The back end of both readers. @batches are EmberPerfBatch, in the recording's order. */

#pragma once

#include "ember-perf-batch.h"

/* Makes threads, metrics, samples, markers, time off the CPU and warnings. Rewrites the records on the way.
 * FALSE if there is nothing to show. */
gboolean ember_perf_add_recording (EmberBuilder *builder, GPtrArray *batches);

/* EMBER_PERF_ABSENT if no record has a time. */
gint64 ember_perf_find_first_time (GPtrArray *batches);
