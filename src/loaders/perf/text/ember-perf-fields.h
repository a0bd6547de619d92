/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The data of a tracepoint as `perf script` prints it: "key=value key=value", or "key: value, key: value". */

#pragma once

#include "ember-label-writer.h"
#include "ember-perf-line.h"

/* Returns the value for EmberPerfRecord.tracepoint, which is 0 unless @header is of a marker or a wakeup. */
guint32 ember_perf_fields_read (EmberPerfBatch *batch, EmberLabelWriter *labels,
                                const EmberPerfHeader *header);
