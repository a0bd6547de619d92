/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A profile can name frames that are of no interest, such as those of its allocator: `drop_frames`, except
 * for `keep_frames`. They are cut off the stacks together with all that they call. */

#pragma once

#include "ember-builder.h"
#include "ember-pprof-message.h"

typedef struct _EmberPprofPruning EmberPprofPruning;

/* NULL if the profile drops no frames. A pattern that cannot be used is a warning of @builder. */
EmberPprofPruning *ember_pprof_pruning_new (EmberBuilder *builder, const EmberPprofMessage *message);
void ember_pprof_pruning_free (EmberPprofPruning *self);

gboolean ember_pprof_pruning_drops (EmberPprofPruning *self, EmberStringId function);
