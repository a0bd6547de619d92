/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sampling profiles inside a trace: V8's, which come in pieces, and samples with a table of stack
 * frames. */

#pragma once

#include "ember-trace.h"
#include "ember-v8-samples.h"

/* By thread: its EmberV8Sample in time order, or NULL if it has none. */
GPtrArray *ember_trace_resolve_samples (EmberTrace *self, EmberBuilder *builder);
