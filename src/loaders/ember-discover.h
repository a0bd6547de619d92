/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the profiles in what the user has named, looking into folders and archives, and a loader for each. */

#pragma once

#include "ember-loader.h"

/* An archive may hold another, as a download from a build server often does, but that one no third. */
#define EMBER_MAX_ARCHIVE_NESTING 2U

typedef struct
{
  EmberInput *input;
  const EmberLoader *loader;
} EmberLoadSource;

/* At least one EmberLoadSource, in the order of @inputs and then of names. @forced may be NULL. What is left
 * out becomes a warning of @builder. An error begins with the name of the input at fault. */
GArray *ember_discover (EmberBuilder *builder, GPtrArray *inputs, const EmberLoader *forced, GError **error);

/* Readers end early when the job fails or the input is damaged, and a loader then reports a misleading error.
 * If that has happened, this replaces @error with the true cause and returns TRUE. */
gboolean ember_replace_with_true_cause (EmberInput *input, EmberJob *job, GError **error);
