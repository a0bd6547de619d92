/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a request compares its query with. */

#pragma once

#include "ember-document.h"

typedef enum
{
  EMBER_BASELINE_NONE,
  EMBER_BASELINE_RANGE,        /* another range of the same profile */
  EMBER_BASELINE_THREADS,      /* other threads of it */
  EMBER_BASELINE_REST,         /* what the query's labels and markers leave out */
  EMBER_BASELINE_OWN,          /* the "before" that the file carries itself */
  EMBER_BASELINE_FILE,         /* another profile */
  EMBER_BASELINE_PREVIOUS_RUN, /* the same files, as they were before a reload */
  EMBER_BASELINE_CALLS,        /* some calls of a function against its other calls, per call */
} EmberBaselineKind;

/* @profile is that of the request's files. */
EmberBaselineKind ember_baseline_get_kind (const EmberRequest *request, const EmberProfile *profile);

/* Leaves @request without a baseline, and without the file's own. */
void ember_baseline_remove (EmberRequest *request, const EmberProfile *profile);

/* Compares what its labels and markers keep with the rest; by shares, since the two are of any length. */
void ember_baseline_choose_rest (EmberRequest *request);

/* The query for the "before" that goes with @after, which is asked of @profile. @base is the baseline's
 * profile, which may be the same. Not for EMBER_BASELINE_CALLS. */
EmberQuery *ember_baseline_dup_query (const EmberRequest *request, const EmberQuery *after,
                                      const EmberProfile *profile, const EmberProfile *base);

/* A short translated phrase, such as "Compared with old.trace"; NULL without a baseline. */
char *ember_baseline_describe (const EmberRequest *request, const EmberProfile *profile);
