/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run of the installed `perf script`, on a perf.data file with something that only perf can read. */

#pragma once

#include "ember-input.h"

typedef struct _EmberPerfScript EmberPerfScript;

gboolean ember_perf_script_is_installed (void);

/* The first folder among @symbols, which may be NULL, stands for the root of the recording machine. */
EmberPerfScript *ember_perf_script_start (EmberInput *input, const char *const *symbols, EmberJob *job,
                                          GError **error);

/* Ends perf if it still runs. */
void ember_perf_script_free (EmberPerfScript *self);

EmberReader *ember_perf_script_get_output (EmberPerfScript *self);

/* Waits for perf, after its output has been read. If it failed, @error quotes it. */
gboolean ember_perf_script_finish (EmberPerfScript *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfScript, ember_perf_script_free)
