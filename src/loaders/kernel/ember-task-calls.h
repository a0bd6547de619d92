/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes the calls of a system's threads, with their states. */

#pragma once

#include "ember-tasks.h"
#include "ember-trace-calls.h"

/* Pairs the marks of @task among themselves, and adds them to @log as whole calls, to be stacked with those
 * that it has. @names holds the names of @log, or is NULL if those are the builder's. */
void ember_tasks_move_marks (EmberTasks *self, EmberTask *task, EmberTraceLog *log, EmberStrings *names);

/* Consumes the logs and the flow points of all tasks. @has_switches says that the builder has their states.
 */
EmberTraceCallsSummary ember_tasks_write_calls (EmberTasks *self, gboolean has_switches);
