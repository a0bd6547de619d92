/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-fuzz.h"
#include "ember-request.h"

#define EMBER_FUZZ_BUNDLE_MARK "\n--8<-- "

/* No input can be taken through every query and export at a useful speed, so its hash picks some. */
static inline guint
ember_fuzz_pick (guint32 *dice, guint n_choices)
{
  *dice = *dice * 1664525U + 1013904223U;
  return (*dice >> 16) % n_choices;
}

/* Takes @profile, and returns whether there is one. */
gboolean ember_fuzz_use_profile (EmberProfile *profile, guint32 dice, EmberJob *job);
void ember_fuzz_use_request (const EmberRequest *request, EmberProfile *profile, guint32 dice, EmberJob *job);
void ember_fuzz_use_stackprof (EmberInput *input, guint32 dice, EmberJob *job);

/* The options of both programs, one to a line. */
gboolean ember_fuzz_run_options (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error);
void ember_fuzz_add_options (const EmberFuzzTarget *target, GPtrArray *seeds);

void ember_fuzz_add_files (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_folders (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_ctf_traces (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_ctf_records (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_containers (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_symbols (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_perf_data (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_perf_dumps (const EmberFuzzTarget *target, GPtrArray *seeds);

void ember_fuzz_bundle_add (GString *bundle, const char *name, gconstpointer data, gsize size);
