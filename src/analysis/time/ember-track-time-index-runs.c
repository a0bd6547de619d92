/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How long frames stay on the stack, from the minima of the blocks. */

#include "ember-track-time-index.h"

/* The longest summarised run that begins at @row, or with @backward ends there, and keeps at least @depth
 * frames throughout; else 1 if that one row does; else 0. */
static gsize
measure_run (const EmberTrackTimeIndex *self, gsize row, gboolean backward, guint32 depth)
{
  gsize inside = backward ? row - 1 : row;

  if (row % EMBER_TIME_SUPERBLOCK == 0 && self->min_kept[1][inside / EMBER_TIME_SUPERBLOCK] >= depth)
    return EMBER_TIME_SUPERBLOCK;
  if (row % EMBER_TIME_BLOCK == 0 && self->min_kept[0][inside / EMBER_TIME_BLOCK] >= depth)
    return EMBER_TIME_BLOCK;

  return ember_track_time_index_get_kept (self, inside) >= depth ? 1 : 0;
}

/* Blocks that cannot lower the minimum are not opened, so the inner ones go first. */
guint32
ember_track_time_index_get_min_kept (const EmberTrackTimeIndex *self, gsize first, gsize end)
{
  gsize inner_first = MIN ((first + EMBER_TIME_BLOCK - 1) / EMBER_TIME_BLOCK * EMBER_TIME_BLOCK, end);
  gsize inner_end = MAX (end / EMBER_TIME_BLOCK * EMBER_TIME_BLOCK, inner_first);
  guint32 least = G_MAXUINT32;

  for (gsize row = inner_first; row < inner_end;)
    {
      gboolean is_super = row % EMBER_TIME_SUPERBLOCK == 0 && row + EMBER_TIME_SUPERBLOCK <= inner_end;

      least = MIN (least, is_super ? self->min_kept[1][row / EMBER_TIME_SUPERBLOCK]
                                   : self->min_kept[0][row / EMBER_TIME_BLOCK]);
      row += is_super ? EMBER_TIME_SUPERBLOCK : EMBER_TIME_BLOCK;
    }

  for (gsize row = first; row < inner_first && self->min_kept[0][row / EMBER_TIME_BLOCK] < least; row++)
    least = MIN (least, ember_track_time_index_get_kept (self, row));
  for (gsize row = inner_end; row < end && self->min_kept[0][row / EMBER_TIME_BLOCK] < least; row++)
    least = MIN (least, ember_track_time_index_get_kept (self, row));

  return least;
}

void
ember_track_time_index_find_ends (const EmberTrackTimeIndex *self, gsize row, guint32 depth, gint64 *start_ns,
                                  gint64 *end_ns)
{
  gsize n_rows = self->track->n_rows;
  gsize after_start = row + 1;
  gsize end = row + 1;
  gsize run;

  /* The first row keeps nothing, which ends this search. */
  while ((run = measure_run (self, after_start, TRUE, depth)) > 0)
    after_start -= run;
  while (end < n_rows && (run = measure_run (self, end, FALSE, depth)) > 0)
    end += run;

  *start_ns = ember_track_get_time (self->track, after_start - 1);
  *end_ns = ember_track_time_index_get_end (self, MIN (end, n_rows) - 1);
}
