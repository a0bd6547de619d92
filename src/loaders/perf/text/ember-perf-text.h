/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text of `perf script`. */

#pragma once

#include "ember-loader.h"

gboolean ember_perf_text_detect (EmberInput *input);
gboolean ember_perf_text_load (EmberBuilder *builder, EmberInput *input, GError **error);

/* @input is a perf.data file, which the installed perf turns into text. */
gboolean ember_perf_text_load_by_script (EmberBuilder *builder, EmberInput *input,
                                         const EmberLoadOptions *options, GError **error);
