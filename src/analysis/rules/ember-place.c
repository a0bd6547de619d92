/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-place.h"

#include "ember-pattern.h"
#include "ember-traits.h"

static EmberPlace
enter_program_function (EmberPlace place, EmberTraits frame)
{
  gboolean is_loop = place.at_start || (frame.traits & EMBER_TRAIT_LOOP_NAME);

  /* What a wait calls, such as its predicate, is part of it. */
  if (place.waits || place.sleeps)
    return place;

  /* An event loop's poll can call the program back, and that is work. */
  if (frame.origin == EMBER_ORIGIN_OWN && !(frame.traits & EMBER_TRAIT_UNNAMED))
    place.is_idle = FALSE;

  place.at_start = FALSE;
  place.in_loop |= is_loop;
  if (!is_loop && place.work_depth < EMBER_PLACE_IN_TASK)
    place.work_depth++;

  return place;
}

static EmberPlace
enter (EmberPlace place, EmberTraits frame)
{
  if (frame.traits & (EMBER_TRAIT_LOOP | EMBER_TRAIT_START))
    place = (EmberPlace){ .in_loop = TRUE, .at_start = (frame.traits & EMBER_TRAIT_START) != 0 };
  else if (frame.traits & EMBER_TRAIT_TASK)
    place = (EmberPlace){ .work_depth = EMBER_PLACE_IN_TASK };
  else if (frame.origin <= EMBER_ORIGIN_LIBRARY && (frame.traits & EMBER_TRAITS_WAITING) == 0)
    place = enter_program_function (place, frame);

  /* A wait for work takes its own lock again when it wakes, and that is part of it. */
  if ((frame.traits & EMBER_TRAIT_REAL_WAIT) && !place.waits)
    place = (EmberPlace){ .work_depth = EMBER_PLACE_IN_TASK };

  place.sleeps |= (frame.traits & EMBER_TRAIT_SLEEP) != 0;
  place.waits |= (frame.traits & EMBER_TRAIT_WAIT) != 0;
  place.is_idle |=
      (frame.traits & EMBER_TRAIT_IDLE)
      || ((frame.traits & EMBER_TRAIT_WAIT) && place.in_loop && place.work_depth == 0 && !place.sleeps);
  return place;
}

EmberPlace
ember_place_enter (EmberPlace caller, EmberTraits frame, gboolean is_named_idle)
{
  gboolean marks = is_named_idle || (frame.traits & EMBER_TRAIT_IDLE_NAME);
  EmberPlace place = enter (caller, frame);

  place.is_marked = caller.is_marked || marks;
  place.top_waits = marks || ember_traits_show_waiting (frame)
                    || (caller.top_waits && (frame.traits & EMBER_TRAIT_UNNAMED));
  return place;
}

EmberPlace *
ember_places_new (const EmberProfile *profile, GStrv idle_patterns)
{
  const EmberTraits *traits = ember_traits_get (profile);
  g_autoptr (EmberFrameMatches) marked = ember_frame_matches_dup (profile, idle_patterns, NULL);
  EmberPlace *places = g_new0 (EmberPlace, profile->n_stacks);

  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    {
      EmberFrameId frame = profile->stacks[id].frame;

      places[id] = ember_place_enter (places[profile->stacks[id].parent], traits[frame],
                                      ember_frame_matches_have (marked, frame, EMBER_MATCHES_NAME));
    }

  return places;
}
