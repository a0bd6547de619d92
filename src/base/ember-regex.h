/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Regular expressions in Perl's syntax, for names of any length. Immutable, so threads may share one.
 *
 * Unlike GRegex, a test can be cancelled, goes on without backtracking where that takes too long, and never
 * takes a failure for "no match". */

#pragma once

#include "ember-job.h"

typedef enum
{
  EMBER_REGEX_CASELESS = 1 << 0,
  EMBER_REGEX_WHOLE = 1 << 1, /* it must match all of a text */
  EMBER_REGEX_MULTILINE = 1 << 2,
  EMBER_REGEX_DOTALL = 1 << 3,
  EMBER_REGEX_EXTENDED = 1 << 4,
} EmberRegexFlags;

typedef struct _EmberRegex EmberRegex;

/* An invalid @pattern is an EMBER_ERROR_USAGE. */
EmberRegex *ember_regex_new (const char *pattern, EmberRegexFlags flags, GError **error);
void ember_regex_free (EmberRegex *self);

/* @text must be valid UTF-8. Fails @job if there is no telling, and is FALSE at once if @job has failed. */
gboolean ember_regex_test (const EmberRegex *self, const char *text, EmberJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRegex, ember_regex_free)
