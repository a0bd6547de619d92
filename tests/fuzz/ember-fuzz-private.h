/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-fuzz.h"
#include "ember-request.h"

#define EMBER_FUZZ_BUNDLE_MARK "\n--8<-- "

/* Tells V8's profiles from traces, in the target that they share. JSON allows it. */
#define EMBER_FUZZ_V8_MARK "\t"

/* No input can be taken through every query and export at a useful speed, so its hash picks some. */
static inline guint
ember_fuzz_pick (guint32 *dice, guint n_choices)
{
  *dice = *dice * 1664525U + 1013904223U;
  return (*dice >> 16) % n_choices;
}

gboolean ember_fuzz_has_prefix (GBytes *bytes, const char *prefix);

/* Both take @profile, and return whether there is one. The first only checks it. */
gboolean ember_fuzz_check_profile (EmberProfile *profile);
gboolean ember_fuzz_use_profile (EmberProfile *profile, guint32 dice, EmberJob *job);
void ember_fuzz_use_request (const EmberRequest *request, EmberProfile *profile, guint32 dice, EmberJob *job);
void ember_fuzz_use_stackprof (EmberInput *input, guint32 dice, EmberJob *job);

/* The options of both programs, one to a line; or a saved view. */
gboolean ember_fuzz_run_options (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error);
gboolean ember_fuzz_use_options (GBytes *bytes, EmberJob *job, GError **error);
void ember_fuzz_add_options (const EmberFuzzTarget *target, GPtrArray *seeds);

gboolean ember_fuzz_run_unwind (const EmberFuzzTarget *self, GBytes *bytes, EmberJob *job, GError **error);
void ember_fuzz_add_unwind (const EmberFuzzTarget *target, GPtrArray *seeds);

void ember_fuzz_add_files (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_uftrace (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_trace_events (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_ctf_traces (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_ctf_parts (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_containers (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_everything (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_symbols (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_perf_text (const EmberFuzzTarget *target, GPtrArray *seeds);
void ember_fuzz_add_perf_data (const EmberFuzzTarget *target, GPtrArray *seeds);

void ember_fuzz_bundle_add (GString *bundle, const char *name, gconstpointer data, gsize size);

/* A file that cannot be made under its name is left out. */
void ember_fuzz_add_scratch_file (EmberScratch *scratch, const char *entry, GBytes *bytes, EmberJob *job);
