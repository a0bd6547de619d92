/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the values of a Trace Event file into an EmberTrace. An object with a fault inside is left out. */

#pragma once

#include "ember-trace.h"

/* One item of the array of events. FALSE if it is no whole object. */
gboolean ember_trace_parse_event (EmberTrace *self, EmberJson *json);

/* The values of the outermost keys "samples" and "stackFrames". */
void ember_trace_parse_samples (EmberTrace *self, EmberJson *json);
void ember_trace_parse_stack_frames (EmberTrace *self, EmberJson *json);
