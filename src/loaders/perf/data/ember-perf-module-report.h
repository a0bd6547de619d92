/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-perf-modules.h"

/* Tells that the file of an open module is missing, or that its names may be wrong. @recording_path may be
 * NULL. */
void ember_perf_module_report (const EmberPerfModule *self, EmberBuilder *builder,
                               const char *recording_path);
