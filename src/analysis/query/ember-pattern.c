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
  g_autoptr (GRegex) regex = NULL;

  if (name != NULL || ember_profile_find_string (profile, text) != EMBER_NONE)
    return TRUE;

  regex = g_regex_new (text, 0, 0, &cause);
  return regex != NULL
         || ember_fail (error, EMBER_ERROR_USAGE,
                        _ ("“%s” is neither a name in this profile nor a pattern: %s"), text, cause->message);
}

void
ember_pattern_init (EmberPattern *self, const char *text, const EmberProfile *profile, gboolean whole)
{
  EmberStringId spelled = ember_profile_find_string (profile, text);
  g_autofree char *name = spelled == EMBER_NONE ? ember_pattern_dup_name (text) : NULL;
  g_autofree char *anchored = g_strdup_printf ("\\A(?:%s)\\z", text);

  /* A name needs no regular expression, and may be too long for one. */
  gboolean is_name =
      name != NULL || (spelled != EMBER_NONE && (whole || spelled >= profile->first_unique_name));

  *self = (EmberPattern){
    .profile = profile,
    .literal = name != NULL ? ember_profile_find_string (profile, name) : spelled,
    .regex = is_name ? NULL : g_regex_new (whole ? anchored : text, 0, 0, NULL),
    .verdicts = g_new0 (guint8, ember_strings_get_count (profile->strings)),
  };
}

void
ember_pattern_clear (EmberPattern *self)
{
  g_clear_pointer (&self->regex, g_regex_unref);
  g_clear_pointer (&self->verdicts, g_free);
}

gboolean
ember_pattern_test (EmberPattern *self, EmberStringId string)
{
  if (self->verdicts[string] == UNTRIED)
    {
      const char *text = ember_profile_get_string (self->profile, string);
      gboolean matches =
          string == self->literal || (self->regex != NULL && g_regex_match (self->regex, text, 0, NULL));

      self->verdicts[string] = matches ? MATCHES : DIFFERS;
    }

  return self->verdicts[string] == MATCHES;
}
