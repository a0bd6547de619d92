/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-index-private.h"

#include "ember-bisect.h"

void
ember_track_index_split (const EmberTrackIndex *self, gsize first, gsize end, GArray *pieces)
{
  while (first < end)
    {
      EmberPiece piece = { .first = ember_track_index_get_bound (self, first),
                           .summary = ember_track_index_get_summary (self, 0, first) };
      gsize best_span = 1;
      guint level = 1;

      for (gsize span = EMBER_INDEX_FAN_OUT; first % span == 0 && first + span <= end;
           span *= EMBER_INDEX_FAN_OUT, level++)
        if (ember_track_index_get_summary (self, level, first / span) != NULL)
          {
            piece.summary = ember_track_index_get_summary (self, level, first / span);
            best_span = span;
          }

      first += best_span;
      piece.end = ember_track_index_get_bound (self, first);
      g_array_append_val (pieces, piece);
    }
}

/* How many bounds lie before @row. */
static gsize
count_bounds_before (const EmberTrackIndex *self, gsize row)
{
  return EMBER_FIND_FIRST_NOT (i, self->bounds->len, ember_track_index_get_bound (self, i) < row);
}

static void
append_rows (GArray *pieces, gsize first, gsize end)
{
  if (first < end)
    g_array_append_vals (pieces, &(EmberPiece){ first, end }, 1);
}

void
ember_index_split (const EmberIndex *self, guint32 track, gsize first, gsize end, GArray *pieces)
{
  const EmberTrackIndex *index =
      self != NULL && self->tracks[track].bounds != NULL ? &self->tracks[track] : NULL;
  gsize first_block = index != NULL ? count_bounds_before (index, first) : 0;
  gsize end_block = index != NULL ? count_bounds_before (index, end + 1) - 1 : 0;

  if (first_block < end_block)
    {
      append_rows (pieces, first, ember_track_index_get_bound (index, first_block));
      ember_track_index_split (index, first_block, end_block, pieces);
      first = ember_track_index_get_bound (index, end_block);
    }

  append_rows (pieces, first, end);
}

EmberIndex *
ember_index_ref (EmberIndex *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
index_clear (gpointer data)
{
  EmberIndex *self = data;

  for (guint32 i = 0; i < self->n_tracks; i++)
    {
      g_clear_pointer (&self->tracks[i].bounds, g_array_unref);
      g_clear_pointer (&self->tracks[i].levels, g_ptr_array_unref);
    }

  g_free (self->tracks);
}

void
ember_index_unref (EmberIndex *self)
{
  g_atomic_rc_box_release_full (self, index_clear);
}

gsize
ember_index_get_size (const EmberIndex *self)
{
  return self->size;
}
