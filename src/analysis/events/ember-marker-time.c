/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-marker-time.h"

/* An EmberMarkersKind for each string. */
static gpointer
find_kinds (const EmberProfile *profile, gconstpointer unused)
{
  guint8 *kinds = g_atomic_rc_box_alloc0 (ember_strings_get_count (profile->strings));

  for (guint32 i = 0; i < profile->events.n_marker_tracks; i++)
    {
      const EmberMarkerTrack *track = &profile->events.marker_tracks[i];

      for (const EmberMarker *marker = track->markers; marker < track->markers + track->n_markers; marker++)
        kinds[marker->name] =
            MAX (kinds[marker->name],
                 marker->end_ns > marker->start_ns ? EMBER_MARKERS_LASTING : EMBER_MARKERS_INSTANT);
    }
  return kinds;
}

EmberMarkersKind
ember_markers_get_kind (const EmberProfile *profile, const char *name)
{
  const EmberProfile *loaded = ember_profile_get_loaded (profile);
  const guint8 *kinds = ember_profile_get_derived (loaded, "marker kinds", find_kinds, NULL);
  EmberStringId id = ember_profile_find_string (loaded, name);

  return id != EMBER_NONE ? kinds[id] : EMBER_MARKERS_ABSENT;
}

GArray *
ember_markers_dup_time (const EmberProfile *profile, GStrv names)
{
  g_autofree guint8 *is_named = g_new0 (guint8, ember_strings_get_count (profile->strings));
  GArray *time = ember_intervals_new ();

  for (; *names != NULL; names++)
    {
      EmberStringId name = ember_profile_find_string (profile, *names);

      if (name != EMBER_NONE)
        is_named[name] = TRUE;
    }

  for (guint32 i = 0; i < profile->events.n_marker_tracks; i++)
    {
      const EmberMarkerTrack *track = &profile->events.marker_tracks[i];

      for (const EmberMarker *marker = track->markers; marker < track->markers + track->n_markers; marker++)
        if (is_named[marker->name])
          g_array_append_vals (time, &(EmberInterval){ marker->start_ns, marker->end_ns }, 1);
    }

  ember_intervals_normalize (time);
  return time;
}
