/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-marker-index.h"

/* The end of every so many members is copied, so that most steps of a search stay in the cache. */
#define STRIDE ((gsize) 16)

/* A row lists only the markers that end after all before them. The others lie hidden behind those. */
typedef struct
{
  gsize starts[EMBER_MARKER_MAX_ROWS + 1]; /* of each row in `members`, and of the next */
} TrackRows;

struct _EmberMarkerIndex
{
  const EmberMarkerTrack *tracks;
  gint64 *ends;
  guint32 *members; /* positions in a track */
  TrackRows rows[];
};

/* By marker: its row, or EMBER_MARKER_MAX_ROWS if it is hidden. */
static guint8 *
assign_rows (const EmberMarkerTrack *track, gsize *counts)
{
  guint8 *rows = g_new (guint8, track->n_markers);
  gint64 ends[EMBER_MARKER_MAX_ROWS];

  for (guint row = 0; row < EMBER_MARKER_MAX_ROWS; row++)
    ends[row] = G_MININT64;

  for (gsize i = 0; i < track->n_markers; i++)
    {
      const EmberMarker *marker = &track->markers[i];
      guint row = 0;

      while (row + 1 < EMBER_MARKER_MAX_ROWS && ends[row] > marker->start_ns)
        row++;
      rows[i] = ends[row] <= marker->end_ns ? row : EMBER_MARKER_MAX_ROWS;
      ends[row] = MAX (ends[row], marker->end_ns);
      counts[rows[i]]++;
    }
  return rows;
}

static gpointer
build (const EmberProfile *profile, gconstpointer unused)
{
  const EmberEvents *events = &profile->events;
  EmberMarkerIndex *self;
  gsize n_members = 0;

  for (guint32 i = 0; i < events->n_marker_tracks; i++)
    n_members += events->marker_tracks[i].n_markers;

  self = g_atomic_rc_box_alloc (sizeof *self + events->n_marker_tracks * sizeof (TrackRows)
                                + (n_members / STRIDE + 1) * sizeof (gint64) + n_members * sizeof (guint32));
  self->tracks = events->marker_tracks;
  self->ends = (gpointer) (self->rows + events->n_marker_tracks);
  self->members = (gpointer) (self->ends + n_members / STRIDE + 1);
  n_members = 0;

  for (guint32 i = 0; i < events->n_marker_tracks; i++)
    {
      gsize counts[EMBER_MARKER_MAX_ROWS + 1] = { 0 };
      g_autofree guint8 *rows = assign_rows (&self->tracks[i], counts);
      TrackRows next;

      for (guint row = 0; row <= EMBER_MARKER_MAX_ROWS; row++)
        {
          next.starts[row] = n_members;
          n_members += row < EMBER_MARKER_MAX_ROWS ? counts[row] : 0;
        }
      self->rows[i] = next;

      for (gsize k = 0; k < self->tracks[i].n_markers; k++)
        if (rows[k] < EMBER_MARKER_MAX_ROWS)
          {
            gsize member = next.starts[rows[k]]++;

            self->members[member] = k;
            if (member % STRIDE == 0)
              self->ends[member / STRIDE] = self->tracks[i].markers[k].end_ns;
          }
    }
  return self;
}

const EmberMarkerIndex *
ember_marker_index_get (const EmberProfile *profile)
{
  return ember_profile_get_derived (ember_profile_get_loaded (profile), "marker index", build, NULL);
}

guint
ember_marker_index_count_rows (const EmberMarkerIndex *self, guint32 track)
{
  const gsize *starts = self->rows[track].starts;
  guint n_rows = 1;

  while (n_rows < EMBER_MARKER_MAX_ROWS && starts[n_rows + 1] > starts[n_rows])
    n_rows++;
  return n_rows;
}

const EmberMarker *
ember_marker_index_find (const EmberMarkerIndex *self, guint32 track, guint row, gint64 time_ns)
{
  const EmberMarker *markers = self->tracks[track].markers;
  gsize low = self->rows[track].starts[row];
  gsize end = self->rows[track].starts[row + 1];

  for (gsize high = end; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (middle - middle % STRIDE >= low)
        middle -= middle % STRIDE;
      if ((middle % STRIDE == 0 ? self->ends[middle / STRIDE] : markers[self->members[middle]].end_ns)
          < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low < end ? &markers[self->members[low]] : NULL;
}
