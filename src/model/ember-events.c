/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-events.h"

/* Of @n_items of @size bytes that each begin with a time: the first at or after @time_ns. */
static gsize
find_time (gconstpointer items, gsize n_items, gsize size, gint64 time_ns)
{
  gsize low = 0;
  gsize high = n_items;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      /* Most steps in a long table miss the cache. */
      __builtin_prefetch ((const char *) items + (low + (middle - low) / 2) * size);
      __builtin_prefetch ((const char *) items + (middle + (high - middle) / 2) * size);
      if (*(const gint64 *) (gconstpointer) ((const char *) items + middle * size) < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gsize
ember_counter_find (const EmberCounter *self, gint64 time_ns)
{
  return find_time (self->values, self->n_values, sizeof *self->values, time_ns);
}

gsize
ember_marker_track_find (const EmberMarkerTrack *self, gint64 time_ns)
{
  return find_time (self->markers, self->n_markers, sizeof *self->markers, time_ns);
}

gsize
ember_schedule_find_next (const EmberSchedule *self, gint64 time_ns)
{
  return find_time (self->changes, self->n_changes, sizeof *self->changes, time_ns + 1);
}
