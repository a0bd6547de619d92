/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a profile is, in a few lines for people: format, facts, duration, threads, counts and repairs. */

#pragma once

#include "ember-profile.h"

typedef struct
{
  char *label; /* translated */
  char *value; /* plain text, in part from the file */
} EmberFileSummaryLine;

/* An array of EmberFileSummaryLine that frees its lines. The warnings are the profile's own list. */
GArray *ember_file_summary_collect (const EmberProfile *profile);

/* Distinct names among the frames, leaving out those that stand for threads and processes. */
guint32 ember_file_summary_count_functions (const EmberProfile *profile);
