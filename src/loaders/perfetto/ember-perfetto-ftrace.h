/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kernel's events in a Perfetto trace: bundles of one CPU each, and the list of processes. */

#pragma once

#include "ember-kernel.h"
#include "ember-perfetto-bundles.h"
#include "ember-perfetto-sequence.h"

typedef struct _EmberPerfettoFtrace EmberPerfettoFtrace;

EmberPerfettoFtrace *ember_perfetto_ftrace_new (EmberKernel *kernel, EmberPerfettoClocks *clocks);
void ember_perfetto_ftrace_free (EmberPerfettoFtrace *self);

/* FALSE if it is malformed. */
gboolean ember_perfetto_ftrace_add_bundle (EmberPerfettoFtrace *self, EmberPerfettoSequence *sequence,
                                           const EmberPerfettoBundles *bundles, guint index);
void ember_perfetto_ftrace_add_process_tree (EmberPerfettoFtrace *self, EmberSlice tree);

/* Adds a fact if the wakeups do not say which were made by interrupts. */
void ember_perfetto_ftrace_report (const EmberPerfettoFtrace *self);
