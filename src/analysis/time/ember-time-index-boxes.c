/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The boxes of a flame chart. Of the rows within one pixel only the last is looked at; the index says how
 * many frames lasted through the others. */

#include "ember-time-index-private.h"

typedef struct
{
  const EmberTrackTimeIndex *track_index;
  EmberRuler ruler;
  gint64 origin_ns;
  gint64 pixel_ns;
  guint32 min_depth;
  guint32 max_depth;
  GArray *boxes;
  guint *latest; /* by depth from min_depth: its latest box, plus 1 */
  guint32 depth; /* of the open boxes, whether they are shown or not */
} BoxCollector;

static EmberBox *
get_latest (const BoxCollector *self, guint32 depth)
{
  guint index = self->latest[depth - self->min_depth];

  return index > 0 ? &g_array_index (self->boxes, EmberBox, index - 1) : NULL;
}

static gint64
to_offset (const BoxCollector *self, gint64 time_ns)
{
  return CLAMP (time_ns, self->ruler.start_ns, self->ruler.end_ns) - self->origin_ns;
}

/* With @skipped, the boxes ended in rows that were not looked at. */
static void
close_boxes (BoxCollector *self, guint32 kept, gint64 time_ns, gboolean skipped)
{
  for (guint32 depth = MAX (kept + 1, self->min_depth); depth <= MIN (self->depth, self->max_depth); depth++)
    {
      EmberBox *box = get_latest (self, depth);

      box->range.end_ns = to_offset (self, time_ns);
      box->is_many |= skipped && box->range.end_ns - box->range.start_ns < 2 * self->pixel_ns;
    }

  self->depth = MIN (self->depth, kept);
}

/* A sliver that follows another of the same stack joins it. */
static void
open_box (BoxCollector *self, EmberStackId stack, gint64 start_ns, gboolean is_sliver)
{
  guint32 depth = self->track_index->stacks[stack].depth;
  EmberBox box = { .thread = self->track_index->track->thread,
                   .stack = stack,
                   .range = { start_ns, start_ns } };
  const EmberBox *latest = get_latest (self, depth);

  if (is_sliver && latest != NULL && latest->is_many && latest->stack == stack
      && start_ns - latest->range.end_ns < self->pixel_ns)
    return;

  g_array_append_val (self->boxes, box);
  self->latest[depth - self->min_depth] = self->boxes->len;
}

/* Opens the frames of @row that are not open. Those deeper than @lasting go again within a pixel or two. */
static void
open_boxes (BoxCollector *self, gsize row, gint64 time_ns, guint32 lasting)
{
  const EmberStack *stacks = self->track_index->stacks;
  EmberStackId top = ember_track_time_index_get_stack (self->track_index, row);
  gint64 start_ns = to_offset (self, time_ns);

  if (self->depth < self->max_depth)
    for (EmberStackId stack = ember_track_time_index_climb (self->track_index, top, self->max_depth);
         stacks[stack].depth > MAX (self->depth, self->min_depth - 1); stack = stacks[stack].parent)
      open_box (self, stack, start_ns, stacks[stack].depth > lasting);

  self->depth = stacks[top].depth;
}

/* The last row of the pixel in which @row lies; where rows are dense, one of the next pixel may stand for it.
 * @pixel only moves on. */
static gsize
find_last_in_pixel (const BoxCollector *self, gsize row, guint *pixel)
{
  gint64 time_ns = ember_track_get_time (self->track_index->track, row);

  while (*pixel < self->ruler.n_parts && ember_ruler_get_edge (&self->ruler, *pixel + 1) <= time_ns)
    ++*pixel;

  return ember_track_time_index_find_row_roughly (
      self->track_index, ember_ruler_get_edge (&self->ruler, *pixel + 1) - 1, self->pixel_ns / 2);
}

static guint32
get_depth (const EmberTrackTimeIndex *track_index, gsize row)
{
  return track_index->stacks[ember_track_time_index_get_stack (track_index, row)].depth;
}

/* Calls that come and go within a pixel would leave no trace where the thread then rests, so one of them
 * stands for all. */
static void
show_short_calls (BoxCollector *self, gsize first, gsize last)
{
  const EmberTrackTimeIndex *track_index = self->track_index;
  gsize middle = first + (last - first - 1) / 2;
  guint32 kept = self->depth;

  if (get_depth (track_index, last) > kept)
    return;

  /* Of two neighbours, one is inside a call. */
  if (get_depth (track_index, middle + 1) > get_depth (track_index, middle))
    middle++;

  open_boxes (self, middle, ember_track_get_time (track_index->track, first), kept);
  close_boxes (self, kept, ember_track_get_time (track_index->track, last), last - first > 1);
}

static void
collect_track (BoxCollector *self)
{
  const EmberTrackTimeIndex *track_index = self->track_index;
  gsize end = ember_track_find_row (track_index->track, self->ruler.end_ns);
  gsize row = ember_track_time_index_find_row (track_index, self->ruler.start_ns);
  guint pixel = 0;

  while (row < end)
    {
      gint64 start_ns = ember_track_get_time (track_index->track, row);
      gint64 end_ns = ember_track_time_index_get_end (track_index, row);
      gsize next = end;
      guint32 kept = 0;
      gboolean skips;

      if (row + 1 < end)
        {
          next = find_last_in_pixel (self, row + 1, &pixel);
          next = MIN (next, end - 1);
          kept = ember_track_time_index_get_min_kept (track_index, row + 1, next + 1);
        }
      skips = next > row + 1;

      if (end_ns > self->ruler.start_ns)
        open_boxes (self, row, start_ns, skips && end_ns - start_ns < self->pixel_ns ? kept : G_MAXUINT32);

      /* Among many short calls a box stretches to the next that is shown, so that the pixels are filled. */
      if (skips && ember_track_get_time (track_index->track, next) - end_ns < self->pixel_ns)
        end_ns = ember_track_get_time (track_index->track, next);

      close_boxes (self, kept, end_ns, skips);
      if (skips)
        show_short_calls (self, row + 1, next);
      row = next;
    }
}

void
ember_time_index_get_boxes (const EmberTimeIndex *self, guint32 thread, EmberRange range, guint n_pixels,
                            guint32 min_depth, guint32 max_depth, GArray *boxes)
{
  const EmberThreadTimeIndex *thread_index = &self->by_thread[thread];
  EmberRuler ruler = ember_time_index_make_ruler (self, range, n_pixels);

  min_depth = MAX (min_depth, 1);

  for (const EmberTrackTimeIndex *track_index = thread_index->tracks;
       track_index < thread_index->tracks + thread_index->n_tracks; track_index++)
    {
      guint32 deepest = MIN (max_depth, track_index->max_depth);
      g_autofree guint *latest = deepest >= min_depth ? g_new0 (guint, deepest - min_depth + 1) : NULL;
      BoxCollector collector = {
        track_index,
        ruler,
        self->profile->start_ns,
        ember_ruler_get_edge (&ruler, 1) - ruler.start_ns + 1,
        min_depth,
        deepest,
        boxes,
        latest,
      };

      if (latest != NULL && ruler.start_ns < ruler.end_ns)
        collect_track (&collector);
    }
}

gboolean
ember_time_index_is_unfinished (const EmberTimeIndex *self, const EmberBox *box)
{
  const EmberTrack *track = self->by_thread[box->thread].tracks[0].track;
  const EmberUnfinishedCall *call = ember_track_find_unfinished (track, box->stack);
  gint64 middle_ns = box->range.start_ns + (box->range.end_ns - box->range.start_ns) / 2;
  EmberBox exact;

  if (call == NULL || box->is_many
      || self->profile->start_ns + middle_ns < ember_track_get_time (track, call->first_row))
    return FALSE;

  /* Filters can cut a call into parts, and only the last has the open end. */
  return self->map == NULL
         || (ember_time_index_find_box (self, box->thread, middle_ns, self->stacks[box->stack].depth, &exact)
             && self->profile->start_ns + exact.range.end_ns
                    >= ember_track_get_time (track, track->n_rows - 1));
}
