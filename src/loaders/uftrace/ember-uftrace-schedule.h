/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files `perf-cpu*.dat`: what the kernel's scheduler did to the tasks, and what they were called. */

#pragma once

#include "ember-uftrace-info.h"
#include "ember-uftrace-tasks.h"

/* Gives @tasks their names, and their switches in time order. Returns whether there was any switch. */
gboolean ember_uftrace_read_schedule (const EmberUftraceFolder *folder, const EmberUftraceInfo *info,
                                      EmberUftraceTasks *tasks);
