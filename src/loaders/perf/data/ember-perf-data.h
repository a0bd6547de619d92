/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A perf.data file, or the folder that `perf record --threads` makes in its place. */

#pragma once

#include "ember-loader.h"

typedef struct _EmberPerfData EmberPerfData;

gboolean ember_perf_data_detect (EmberInput *input);

/* Reads the records. Nothing shows in @builder yet. */
EmberPerfData *ember_perf_data_open (EmberBuilder *builder, EmberInput *input,
                                     const EmberLoadOptions *options, GError **error);
void ember_perf_data_free (EmberPerfData *self);

/* Whether it has a hardware trace, or mostly stacks that we cannot unwind. The rest can still be loaded. */
gboolean ember_perf_data_needs_perf (const EmberPerfData *self);

gboolean ember_perf_data_load (EmberPerfData *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfData, ember_perf_data_free)
