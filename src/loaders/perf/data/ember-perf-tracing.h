/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The layouts of tracepoints, which perf copies from the `format` files of tracefs, and the data in them. */

#pragma once

#include "ember-cursor.h"
#include "ember-label-writer.h"

typedef struct _EmberPerfTracing EmberPerfTracing;
typedef struct _EmberPerfLayout EmberPerfLayout;

EmberPerfTracing *ember_perf_tracing_new (void);
void ember_perf_tracing_free (EmberPerfTracing *self);

/* Adds the layouts of the feature "tracing data", as far as it is whole. */
void ember_perf_tracing_read (EmberPerfTracing *self, EmberCursor bytes);

/* @id is the `config` of the event. NULL if it is unknown. */
const EmberPerfLayout *ember_perf_tracing_find (const EmberPerfTracing *self, guint64 id);

/* Such as "sched:sched_waking". */
const char *ember_perf_layout_get_name (const EmberPerfLayout *self);

/* @data is a sample's raw data. A field that it does not hold is 0, or left out. */
guint64 ember_perf_layout_get_integer (const EmberPerfLayout *self, const char *field, EmberSlice data);
const EmberLabels *ember_perf_layout_make_labels (const EmberPerfLayout *self, EmberSlice data,
                                                  EmberLabelWriter *writer);
