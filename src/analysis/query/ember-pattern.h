/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A filter's pattern, tried on the strings of one profile, each at most once. */

#pragma once

#include "ember-profile.h"
#include "ember-regex.h"

typedef struct
{
  const EmberProfile *profile;
  EmberStringId literal;
  EmberRegex *regex;
  EmberJob *job;
  guint8 *verdicts;
} EmberPattern;

/* A pattern must be a regular expression, or spell out a name that the profile has. */
gboolean ember_pattern_check (const char *text, const EmberProfile *profile, GError **error);

/* With @whole, a name that the profile has matches only itself, so that "valid?" is not also "valid"; any
 * other text is a regular expression for all of a string. Tests fail @job as ember_regex_test() does. */
void ember_pattern_init (EmberPattern *self, const char *text, const EmberProfile *profile, gboolean whole,
                         EmberJob *job);
void ember_pattern_clear (EmberPattern *self);
gboolean ember_pattern_test (EmberPattern *self, EmberStringId string);

/* Whether it matches the frame's name, or spells out the unique name of its function. */
static inline gboolean
ember_pattern_test_frame (EmberPattern *self, EmberFrameId frame)
{
  return self->profile->functions[frame] == self->literal
         || ember_pattern_test (self, self->profile->frames[frame].name);
}

/* Which frames any of some patterns match. Immutable and reference-counted. */
typedef guint8 EmberFrameMatches;

typedef enum
{
  EMBER_MATCHES_NAME = 1 << 0,
  EMBER_MATCHES_HOME = 1 << 1, /* the file or the module */
} EmberFrameMatch;

/* NULL without @patterns, or if the job fails. The profile keeps the last few results, so after a call with a
 * job, one without a job is quick. */
EmberFrameMatches *ember_frame_matches_dup (const EmberProfile *profile, GStrv patterns, EmberJob *job);

/* @self may be NULL. */
static inline gboolean
ember_frame_matches_have (const EmberFrameMatches *self, EmberFrameId frame, EmberFrameMatch any_of)
{
  return self != NULL && (self[frame] & any_of) != 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFrameMatches, g_atomic_rc_box_release)
