/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The "features" of a perf.data file: the sections after its records. What is malformed in them is passed
 * over. */

#pragma once

#include "ember-perf-feature-ids.h"
#include "ember-perf-file.h"

gboolean ember_perf_feature_is_used (guint64 feature);
void ember_perf_feature_read (EmberPerfFile *file, guint64 feature, EmberCursor bytes);

/* One entry of the build ids, after its record header. */
void ember_perf_feature_read_build_id (EmberPerfFile *file, guint16 misc, EmberCursor body);

/* Takes @size bytes, and returns those before the first NUL. */
EmberSlice ember_perf_take_text (EmberCursor *cursor, guint64 size);
