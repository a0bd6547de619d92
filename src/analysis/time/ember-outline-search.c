/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When matching functions ran. */

#include "ember-outline-private.h"

#include "ember-label.h"
#include "ember-numbers.h"
#include "ember-parallel.h"

#define ROWS_PER_POLL ((gsize) 1 << 16)

/* By stack: the depth of its innermost matching frame, or 0. */
static guint32 *
find_matching_depths (const EmberMatches *matches, EmberBy by)
{
  const EmberProfile *profile = matches->profile;
  guint32 *depths = g_new0 (guint32, profile->n_stacks);

  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    {
      const EmberStack *stack = &profile->stacks[id];

      depths[id] = ember_matches_has (matches, ember_label_of_frame (profile, stack->frame, by))
                       ? stack->depth
                       : depths[stack->parent];
    }

  return depths;
}

/* The order in which a search meets calls. */
typedef struct
{
  gint64 time_ns;
  guint32 thread;
  guint32 depth;
} Place;

typedef struct
{
  const guint32 *matching_depths;
  int direction;
  Place from;
  Place best;
  const EmberStrand *best_strand;
  gsize best_row;
} Hunt;

/* Whether the hunt comes to @a before @b. */
static gboolean
precedes (const Hunt *self, Place a, Place b)
{
  int order = EMBER_COMPARE (a.time_ns, b.time_ns);

  if (order == 0)
    order = a.thread != b.thread ? (int) a.thread - (int) b.thread : (int) a.depth - (int) b.depth;

  return order * self->direction < 0;
}

static void
try_row (Hunt *self, const EmberStrand *strand, gsize row)
{
  guint32 kept = ember_strand_get_kept (strand, row);

  for (EmberStackId stack = ember_strand_get_stack (strand, row); self->matching_depths[stack] > kept;
       stack = strand->stacks[stack].parent)
    {
      Place place = { ember_track_get_time (strand->track, row), strand->track->thread,
                      strand->stacks[stack].depth };

      if (self->matching_depths[stack] == place.depth && precedes (self, self->from, place)
          && (self->best_strand == NULL || precedes (self, place, self->best)))
        {
          self->best = place;
          self->best_strand = strand;
          self->best_row = row;
        }
    }
}

static void
hunt_strand (Hunt *self, const EmberStrand *strand, EmberJob *job)
{
  const EmberTrack *track = strand->track;
  gsize row = self->direction > 0 ? ember_track_find_row (track, self->from.time_ns)
                                  : ember_strand_find_row (strand, self->from.time_ns);

  /* Going back, the row wraps around to a number that is too large. */
  for (; row < track->n_rows && (row % ROWS_PER_POLL != 0 || ember_job_poll (job)); row += self->direction)
    {
      if (self->best_strand != NULL
          && (ember_track_get_time (track, row) - self->best.time_ns) * self->direction > 0)
        return;

      try_row (self, strand, row);
    }
}

gboolean
ember_outline_find_match (const EmberOutline *self, const EmberMatches *matches, const guint8 *chosen,
                          const EmberBox *from, gboolean forward, EmberJob *job, EmberBox *box)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint32 *depths = find_matching_depths (matches, EMBER_BY_FUNCTION);
  Hunt hunt = {
    .matching_depths = depths,
    .direction = forward ? 1 : -1,
    .from = { ember_outline_to_clock (self, from->range.start_ns), from->thread,
              profile->stacks[from->stack].depth },
  };

  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    for (guint i = 0; i < self->lanes[thread].n_strands && (chosen == NULL || chosen[thread]); i++)
      hunt_strand (&hunt, &self->lanes[thread].strands[i], job);

  if (hunt.best_strand == NULL || !ember_job_poll (job))
    return FALSE;

  *box = ember_outline_make_box (self, hunt.best_strand, hunt.best_row, hunt.best.depth);
  return TRUE;
}

typedef struct
{
  const EmberOutline *outline;
  const guint32 *matching_depths;
  const guint32 *threads;
  EmberRuler ruler;
  gint64 *bins;
  EmberJob *job;
} Presence;

typedef struct
{
  guint index;
  gint64 end_ns;
} Bin;

static void
spread (const EmberRuler *ruler, Bin *bin, gint64 start_ns, gint64 end_ns, gint64 *bins)
{
  start_ns = MAX (start_ns, ruler->start_ns);
  end_ns = MIN (end_ns, ruler->end_ns);

  while (start_ns < end_ns)
    {
      while (bin->end_ns <= start_ns)
        bin->end_ns = ember_ruler_get_edge (ruler, ++bin->index + 1);

      bins[bin->index] += MIN (end_ns, bin->end_ns) - start_ns;
      start_ns = bin->end_ns;
    }
}

static void
trace_strand (const Presence *self, const EmberStrand *strand, gint64 *bins)
{
  const EmberTrack *track = strand->track;
  gsize end = ember_track_find_row (track, self->ruler.end_ns);
  gsize row = ember_strand_find_row (strand, self->ruler.start_ns);
  const EmberEpoch *epoch = ember_track_get_epoch (track, row);
  Bin bin = { 0, ember_ruler_get_edge (&self->ruler, 1) };

  for (; row < end && (row % ROWS_PER_POLL != 0 || ember_job_poll (self->job)); row++)
    if (self->matching_depths[ember_strand_get_stack (strand, row)] > 0)
      {
        gint64 start_ns = ember_track_step_time (track, &epoch, row);
        gint64 end_ns = track->kind == EMBER_TRACK_SAMPLES ? ember_strand_get_end (strand, row)
                                                           : ember_track_step_time (track, &epoch, row + 1);

        spread (&self->ruler, &bin, start_ns, end_ns, bins);
      }
}

static void
trace_thread (gsize item, guint worker, gpointer user_data)
{
  const Presence *self = user_data;
  const EmberLane *lane = &self->outline->lanes[self->threads[item]];

  for (guint i = 0; i < lane->n_strands; i++)
    trace_strand (self, &lane->strands[i], self->bins + item * self->ruler.n_parts);
}

gint64 *
ember_outline_dup_presence (const EmberOutline *self, const EmberMatches *matches, EmberBy by,
                            const guint32 *threads, guint n_threads, EmberRange range, guint n_bins,
                            EmberJob *job)
{
  EmberRuler ruler = ember_outline_make_ruler (self, range, n_bins);
  g_autofree guint32 *depths = find_matching_depths (matches, by);
  g_autofree gint64 *bins = g_new0 (gint64, (gsize) n_threads * ruler.n_parts + 1);

  ember_parallel_for (n_threads, trace_thread, &(Presence){ self, depths, threads, ruler, bins, job });

  return ember_job_poll (job) ? g_steal_pointer (&bins) : NULL;
}
