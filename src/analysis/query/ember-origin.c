/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-origin.h"

#include <glib/gi18n.h>

#include "ember-pattern.h"
#include "ember-traits.h"

const char *
ember_origin_get_label (EmberOrigin origin)
{
  static const char *const labels[EMBER_N_ORIGINS] = {
    [EMBER_ORIGIN_OWN] = N_ ("My code"),
    [EMBER_ORIGIN_LIBRARY] = N_ ("Libraries"),
    [EMBER_ORIGIN_RUNTIME] = N_ ("Runtime"),
    [EMBER_ORIGIN_KERNEL] = N_ ("Kernel"),
  };

  return _ (labels[origin]);
}

static void
set_origin_of_matches (EmberOrigins *self, const EmberProfile *profile, GStrv patterns, EmberFrameMatch match,
                       EmberOrigin origin)
{
  g_autoptr (EmberFrameMatches) matches = ember_frame_matches_dup (profile, patterns, NULL);

  for (EmberFrameId id = 1; matches != NULL && id < profile->n_frames; id++)
    if (ember_frame_matches_have (matches, id, match))
      self->by_frame[id] = origin;
}

static gpointer
make_origins (const EmberProfile *profile, gconstpointer data)
{
  const EmberQuery *query = data;
  const EmberTraits *traits = ember_traits_get (profile);
  EmberOrigins *self = g_atomic_rc_box_alloc0 (sizeof (EmberOrigins) + profile->n_frames);

  for (EmberFrameId id = 0; id < profile->n_frames; id++)
    self->by_frame[id] = traits[id].origin;

  /* A pattern that matches a function overrules one that matches its file or module. */
  set_origin_of_matches (self, profile, query->library_patterns, EMBER_MATCHES_HOME, EMBER_ORIGIN_LIBRARY);
  set_origin_of_matches (self, profile, query->own_patterns, EMBER_MATCHES_HOME, EMBER_ORIGIN_OWN);
  set_origin_of_matches (self, profile, query->library_patterns, EMBER_MATCHES_NAME, EMBER_ORIGIN_LIBRARY);
  set_origin_of_matches (self, profile, query->own_patterns, EMBER_MATCHES_NAME, EMBER_ORIGIN_OWN);

  for (EmberFrameId id = 1; id < profile->n_frames; id++)
    if (profile->frames[id].category != EMBER_CATEGORY_NOT_CODE)
      self->present |= 1U << self->by_frame[id];

  return self;
}

EmberOrigins *
ember_origins_dup (const EmberProfile *profile, const EmberQuery *query)
{
  g_autofree char *own = ember_patterns_dup_key (query->own_patterns);
  g_autofree char *library = ember_patterns_dup_key (query->library_patterns);
  g_autofree char *key = g_strdup_printf ("origins %s, %s", own, library);

  return ember_profile_dup_derived (profile, key, make_origins, query);
}

void
ember_origins_unref (EmberOrigins *self)
{
  g_atomic_rc_box_release (self);
}
