/* SPDX-License-Identifier: GPL-3.0-or-later */

/* "systemTraceEvents": the text of ftrace inside the JSON. It gives the JSON's threads their states and their
 * atrace marks, and adds the rest of the system. */

#pragma once

#include "ember-trace-threads.h"
#include "ember-trace.h"

/* Reads the value of that key. */
void ember_trace_parse_system_events (EmberTrace *self, EmberJson *json);

/* After the whole file. */
void ember_trace_replay_system_events (EmberTrace *self);

/* After that. If the kernel knows @thread, this completes it and returns TRUE: the builder has it already. */
gboolean ember_trace_join_system_thread (EmberTrace *self, EmberThreadCalls *thread);
