/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The boxes of a flame chart. Of the rows within one pixel only the last is looked at; the strand says how
 * many frames lasted through the others. */

#include "ember-outline-private.h"

typedef struct
{
  const EmberStrand *strand;
  EmberRuler ruler;
  gint64 origin_ns;
  gint64 pixel_ns;
  guint32 min_depth;
  guint32 max_depth;
  GArray *boxes;
  guint *latest; /* by depth from min_depth: its latest box, plus 1 */
  guint32 depth; /* of the open boxes, whether they are shown or not */
} Sketch;

static EmberBox *
get_latest (const Sketch *self, guint32 depth)
{
  guint index = self->latest[depth - self->min_depth];

  return index > 0 ? &g_array_index (self->boxes, EmberBox, index - 1) : NULL;
}

static gint64
to_offset (const Sketch *self, gint64 time_ns)
{
  return CLAMP (time_ns, self->ruler.start_ns, self->ruler.end_ns) - self->origin_ns;
}

/* With @skipped, the boxes ended in rows that were not looked at. */
static void
close_boxes (Sketch *self, guint32 kept, gint64 time_ns, gboolean skipped)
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
open_box (Sketch *self, EmberStackId stack, gint64 start_ns, gboolean is_sliver)
{
  guint32 depth = self->strand->stacks[stack].depth;
  EmberBox box = { .thread = self->strand->track->thread, .stack = stack, .range = { start_ns, start_ns } };
  const EmberBox *latest = get_latest (self, depth);

  if (is_sliver && latest != NULL && latest->is_many && latest->stack == stack
      && start_ns - latest->range.end_ns < self->pixel_ns)
    return;

  g_array_append_val (self->boxes, box);
  self->latest[depth - self->min_depth] = self->boxes->len;
}

/* Opens the frames of @row that are not open. Those deeper than @lasting go again within a pixel or two. */
static void
open_boxes (Sketch *self, gsize row, gint64 time_ns, guint32 lasting)
{
  const EmberStack *stacks = self->strand->stacks;
  EmberStackId top = ember_strand_get_stack (self->strand, row);
  gint64 start_ns = to_offset (self, time_ns);

  if (self->depth < self->max_depth)
    for (EmberStackId stack = ember_strand_climb (self->strand, top, self->max_depth);
         stacks[stack].depth > MAX (self->depth, self->min_depth - 1); stack = stacks[stack].parent)
      open_box (self, stack, start_ns, stacks[stack].depth > lasting);

  self->depth = stacks[top].depth;
}

/* The last row of the pixel in which @row lies. @pixel only moves on. */
static gsize
find_last_in_pixel (const Sketch *self, gsize row, guint *pixel)
{
  gint64 time_ns = ember_track_get_time (self->strand->track, row);

  while (*pixel < self->ruler.n_parts && ember_ruler_get_edge (&self->ruler, *pixel + 1) <= time_ns)
    ++*pixel;

  return ember_strand_find_row (self->strand, ember_ruler_get_edge (&self->ruler, *pixel + 1) - 1);
}

static guint32
get_depth (const EmberStrand *strand, gsize row)
{
  return strand->stacks[ember_strand_get_stack (strand, row)].depth;
}

/* Calls that come and go within a pixel would leave no trace where the thread then rests, so one of them
 * stands for all. */
static void
show_blip (Sketch *self, gsize first, gsize last)
{
  const EmberStrand *strand = self->strand;
  gsize middle = first + (last - first - 1) / 2;
  guint32 kept = self->depth;

  if (get_depth (strand, last) > kept)
    return;

  /* Of two neighbours, one is inside a call. */
  if (get_depth (strand, middle + 1) > get_depth (strand, middle))
    middle++;

  open_boxes (self, middle, ember_track_get_time (strand->track, first), kept);
  close_boxes (self, kept, ember_track_get_time (strand->track, last), last - first > 1);
}

static void
sketch_strand (Sketch *self)
{
  const EmberStrand *strand = self->strand;
  gsize end = ember_track_find_row (strand->track, self->ruler.end_ns);
  gsize row = ember_strand_find_row (strand, self->ruler.start_ns);
  guint pixel = 0;

  while (row < end)
    {
      gint64 start_ns = ember_track_get_time (strand->track, row);
      gint64 end_ns = ember_strand_get_end (strand, row);
      gsize next = row + 1 < end ? find_last_in_pixel (self, row + 1, &pixel) : end;
      guint32 kept = next < end ? ember_strand_get_min_kept (strand, row + 1, next + 1) : 0;
      gboolean skips = next > row + 1;

      if (end_ns > self->ruler.start_ns)
        open_boxes (self, row, start_ns, skips && end_ns - start_ns < self->pixel_ns ? kept : G_MAXUINT32);

      /* In a crowd a box stretches to the next that is shown, so that the pixels are filled. */
      if (skips && ember_track_get_time (strand->track, next) - end_ns < self->pixel_ns)
        end_ns = ember_track_get_time (strand->track, next);

      close_boxes (self, kept, end_ns, skips);
      if (skips)
        show_blip (self, row + 1, next);
      row = next;
    }
}

void
ember_outline_get_boxes (const EmberOutline *self, guint32 thread, EmberRange range, guint n_pixels,
                         guint32 min_depth, guint32 max_depth, GArray *boxes)
{
  const EmberLane *lane = &self->lanes[thread];
  EmberRuler ruler = ember_outline_make_ruler (self, range, n_pixels);

  min_depth = MAX (min_depth, 1);

  for (const EmberStrand *strand = lane->strands; strand < lane->strands + lane->n_strands; strand++)
    {
      guint32 deepest = MIN (max_depth, strand->max_depth);
      g_autofree guint *latest = deepest >= min_depth ? g_new0 (guint, deepest - min_depth + 1) : NULL;
      Sketch sketch = {
        strand,
        ruler,
        self->profile->start_ns,
        ember_ruler_get_edge (&ruler, 1) - ruler.start_ns + 1,
        min_depth,
        deepest,
        boxes,
        latest,
      };

      if (latest != NULL && ruler.start_ns < ruler.end_ns)
        sketch_strand (&sketch);
    }
}
