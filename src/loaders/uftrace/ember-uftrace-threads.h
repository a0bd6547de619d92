/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the records of all threads, side by side. */

#pragma once

#include "ember-timing.h"
#include "ember-uftrace-modules.h"

/* Gives the builder the threads and their calls, and says what was left out. Fails if there is no call. */
gboolean ember_uftrace_load_threads (const EmberUftraceFolder *folder, const EmberUftraceInfo *info,
                                     const EmberUftraceTasks *tasks, EmberUftraceModules *modules,
                                     EmberTiming timing, GError **error);
