/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Rebuilds the calls and markers of all threads from the records of the traced programs. */

#pragma once

#include "ember-ctf-kernel.h"
#include "ember-symbolizer.h"

typedef struct _EmberCtfCalls EmberCtfCalls;

/* The arguments must outlive the result. */
EmberCtfCalls *ember_ctf_calls_new (EmberBuilder *builder, EmberSymbolizer *symbolizer,
                                    EmberCtfKernel *kernel);
void ember_ctf_calls_free (EmberCtfCalls *self);

/* An entry or an exit, in time order. */
void ember_ctf_calls_add_call (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice thread_name);

void ember_ctf_calls_add_marker (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice text);

/* A record about a module. */
void ember_ctf_calls_add_module (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice text);

/* Adds the metrics, and names threads and functions. */
void ember_ctf_calls_finish (EmberCtfCalls *self);
