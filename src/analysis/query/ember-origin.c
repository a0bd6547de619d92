/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-origin.h"

#include <glib/gi18n.h>

#include "ember-pattern.h"
#include "ember-traits.h"

static const struct
{
  const char *id;
  const char *label;
} terms[EMBER_N_ORIGINS] = {
  [EMBER_ORIGIN_OWN] = { "own", N_ ("My code") },
  [EMBER_ORIGIN_LIBRARY] = { "library", N_ ("Libraries") },
  [EMBER_ORIGIN_RUNTIME] = { "runtime", N_ ("Runtime") },
  [EMBER_ORIGIN_KERNEL] = { "kernel", N_ ("Kernel") },
};

const char *
ember_origin_get_id (EmberOrigin origin)
{
  return terms[origin].id;
}

const char *
ember_origin_get_label (EmberOrigin origin)
{
  return _ (terms[origin].label);
}

static gboolean
matches_home (EmberPattern *pattern, const EmberFrame *frame)
{
  return (frame->file != 0 && ember_pattern_test (pattern, frame->file))
         || (frame->module != 0 && ember_pattern_test (pattern, frame->module));
}

static void
correct (EmberOrigins *self, const EmberProfile *profile, GStrv texts, gboolean by_name, EmberOrigin origin)
{
  for (; texts != NULL && *texts != NULL; texts++)
    {
      EmberPattern pattern;

      ember_pattern_init (&pattern, *texts, profile, FALSE, NULL);
      for (EmberFrameId id = 1; id < profile->n_frames; id++)
        if (by_name ? ember_pattern_test_frame (&pattern, id) : matches_home (&pattern, &profile->frames[id]))
          self->by_frame[id] = origin;
      ember_pattern_clear (&pattern);
    }
}

static gpointer
make_origins (const EmberProfile *profile, gconstpointer data)
{
  const EmberQuery *query = data;
  const EmberTraits *traits = ember_traits_get (profile);
  EmberOrigins *self = g_atomic_rc_box_alloc0 (sizeof (EmberOrigins) + profile->n_frames);

  for (EmberFrameId id = 0; id < profile->n_frames; id++)
    self->by_frame[id] = traits[id].origin;

  /* What is said of a function overrules what is said of its file or module. */
  for (gboolean by_name = FALSE; by_name <= TRUE; by_name++)
    {
      correct (self, profile, query->library_patterns, by_name, EMBER_ORIGIN_LIBRARY);
      correct (self, profile, query->own_patterns, by_name, EMBER_ORIGIN_OWN);
    }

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
