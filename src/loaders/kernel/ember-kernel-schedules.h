/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the scheduler's events into each thread's changes of state. */

#pragma once

#include "ember-kernel-replay.h"
#include "ember-tasks.h"

typedef struct _EmberKernelSchedules EmberKernelSchedules;

/* @replay is of @log, the scheduler's. This changes neither @tasks nor their builder, so it can run beside
 * other work. */
EmberKernelSchedules *ember_kernel_schedules_new (const EmberTasks *tasks, const EmberKernelLog *log,
                                                  EmberKernelReplay *replay);

typedef struct
{
  guint64 n_all;
  guint64 n_unpaired; /* a task leaves a CPU that it was not seen to come to */
} EmberSwitchCounts;

/* Gives them to the builder, and frees @self. */
EmberSwitchCounts ember_kernel_schedules_finish (EmberKernelSchedules *self, EmberBuilder *builder);
