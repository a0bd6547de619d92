/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a trace without calls and samples shows: each thread is a function, whose own time is its running
 * time, and whose callees are its kinds of wait. */

#pragma once

#include "ember-kernel-replay.h"
#include "ember-tasks.h"

/* @replay is of the scheduler's log, and the threads have their names. FALSE if no state has a length. */
gboolean ember_tasks_write_states (EmberTasks *tasks, EmberKernelReplay *replay);
