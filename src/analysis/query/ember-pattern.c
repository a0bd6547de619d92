/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pattern.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-query.h"

#define POLL_EVERY_FRAMES 1024

enum
{
  UNTRIED,
  MATCHES,
  DIFFERS,
};

gboolean
ember_pattern_check (const char *text, const EmberProfile *profile, GError **error)
{
  g_autofree char *name = ember_pattern_dup_name (text);
  g_autoptr (GError) cause = NULL;
  g_autoptr (EmberRegex) regex = NULL;

  if (name != NULL || ember_profile_find_string (profile, text) != EMBER_NONE)
    return TRUE;

  regex = ember_regex_new (text, 0, &cause);
  return regex != NULL
         || ember_fail (error, EMBER_ERROR_USAGE,
                        _ ("“%s” is neither a name in this profile nor a pattern. %s"), text, cause->message);
}

void
ember_pattern_init (EmberPattern *self, const char *text, const EmberProfile *profile, gboolean whole,
                    EmberJob *job)
{
  EmberStringId spelled = ember_profile_find_string (profile, text);
  g_autofree char *name = spelled == EMBER_NONE ? ember_pattern_dup_name (text) : NULL;

  /* A name needs no regular expression, and may be too long for one. */
  gboolean is_name =
      name != NULL || (spelled != EMBER_NONE && (whole || ember_profile_is_unique_name (profile, spelled)));

  *self = (EmberPattern){
    .profile = profile,
    .literal = name != NULL ? ember_profile_find_string (profile, name) : spelled,
    .regex = is_name ? NULL : ember_regex_new (text, whole ? EMBER_REGEX_WHOLE : 0, NULL),
    .job = job,
    .verdicts = g_new0 (guint8, ember_strings_get_count (profile->strings)),
  };
}

void
ember_pattern_clear (EmberPattern *self)
{
  g_clear_pointer (&self->regex, ember_regex_free);
  g_clear_pointer (&self->verdicts, g_free);
}

gboolean
ember_pattern_test (EmberPattern *self, EmberStringId string)
{
  if (self->verdicts[string] == UNTRIED)
    {
      const char *text = ember_profile_get_string (self->profile, string);
      gboolean matches =
          string == self->literal || (self->regex != NULL && ember_regex_test (self->regex, text, self->job));

      self->verdicts[string] = matches ? MATCHES : DIFFERS;
    }

  return self->verdicts[string] == MATCHES;
}

typedef struct
{
  GStrv patterns;
  EmberJob *job;
} Search;

static EmberFrameMatch
match_frame (EmberPattern *pattern, EmberFrameId id)
{
  const EmberFrame *frame = &pattern->profile->frames[id];
  gboolean matches_home = (frame->file != 0 && ember_pattern_test (pattern, frame->file))
                          || (frame->module != 0 && ember_pattern_test (pattern, frame->module));

  return (ember_pattern_test_frame (pattern, id) ? EMBER_MATCHES_NAME : 0)
         | (matches_home ? EMBER_MATCHES_HOME : 0);
}

static gpointer
match_frames (const EmberProfile *profile, gconstpointer data)
{
  const Search *search = data;
  g_autoptr (EmberFrameMatches) matches = g_atomic_rc_box_alloc0 (profile->n_frames);

  for (GStrv text = search->patterns; *text != NULL; text++)
    {
      EmberPattern pattern;

      ember_pattern_init (&pattern, *text, profile, FALSE, search->job);
      for (EmberFrameId id = 1;
           id < profile->n_frames && (id % POLL_EVERY_FRAMES != 0 || ember_job_poll (search->job)); id++)
        matches[id] |= match_frame (&pattern, id);
      ember_pattern_clear (&pattern);
    }

  return ember_job_poll (search->job) ? g_steal_pointer (&matches) : NULL;
}

EmberFrameMatches *
ember_frame_matches_dup (const EmberProfile *profile, GStrv patterns, EmberJob *job)
{
  g_autofree char *texts = ember_patterns_dup_key (patterns);
  g_autofree char *key = g_strconcat ("matches ", texts, NULL);

  return patterns != NULL ? ember_profile_dup_derived (profile, key, match_frames, &(Search){ patterns, job })
                          : NULL;
}
