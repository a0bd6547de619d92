/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pattern.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-query.h"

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
