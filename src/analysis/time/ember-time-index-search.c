/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds calls by their place or their name, and says when matching functions ran. */

#include "ember-time-index-private.h"

#include "ember-node-name.h"
#include "ember-numbers.h"
#include "ember-parallel.h"

#define ROWS_PER_POLL ((gsize) 1 << 16)

static gboolean
find_in_track (const EmberTimeIndex *self, const EmberTrackTimeIndex *track_index, guint32 depth,
               EmberRange range, gboolean first, EmberBox *box)
{
  const EmberTrack *track = track_index->track;
  gint64 origin_ns = self->profile->start_ns;
  gsize start = ember_track_time_index_find_row (track_index, origin_ns + range.start_ns);
  gsize end = ember_track_find_row (track, origin_ns + range.end_ns);

  for (gsize i = start; i < end; i++)
    {
      gsize row = first ? i : start + (end - 1 - i);

      if (self->stacks[ember_track_time_index_get_stack (track_index, row)].depth >= depth
          && ember_time_index_find_box (self, track->thread,
                                        MAX (ember_track_get_time (track, row) - origin_ns, range.start_ns),
                                        depth, box))
        return TRUE;
    }

  return FALSE;
}

gboolean
ember_time_index_find_in_range (const EmberTimeIndex *self, guint32 thread, guint32 depth, EmberRange range,
                                gboolean first, EmberBox *box)
{
  const EmberThreadTimeIndex *thread_index = &self->by_thread[thread];
  gboolean found = FALSE;

  range = ember_range_clamp (range, self->profile);

  for (guint i = 0; i < thread_index->n_tracks && range.end_ns > range.start_ns; i++)
    if (thread_index->tracks[i].track->on_timeline
        && find_in_track (self, &thread_index->tracks[i], depth, range, first, box))
      {
        /* Only a nearer call can take its place. */
        range = first ? (EmberRange){ range.start_ns, box->range.start_ns }
                      : (EmberRange){ box->range.end_ns, range.end_ns };
        found = TRUE;
      }

  return found;
}

/* By stack: the depth of its innermost matching frame, or 0. */
static guint32 *
find_matching_depths (const EmberTimeIndex *self, const EmberMatches *matches, EmberBy by)
{
  const EmberProfile *profile = matches->profile;
  guint32 *depths = g_new0 (guint32, self->n_stacks);

  for (EmberStackId id = 1; id < self->n_stacks; id++)
    {
      const EmberStack *stack = &self->stacks[id];

      depths[id] = ember_matches_has (matches, ember_node_name_of_frame (profile, stack->frame, by))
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
  const EmberSearch *search; /* for the labels of calls */
  int direction;
  Place from;
  Place best;
  const EmberTrackTimeIndex *best_track_index;
  gsize best_row;
} MatchSearch;

/* Whether the search comes to @a before @b. */
static gboolean
precedes (const MatchSearch *self, Place a, Place b)
{
  int order = EMBER_COMPARE (a.time_ns, b.time_ns);

  if (order == 0)
    order = a.thread != b.thread ? (int) a.thread - (int) b.thread : (int) a.depth - (int) b.depth;

  return order * self->direction < 0;
}

static void
try_call (MatchSearch *self, const EmberTrackTimeIndex *track_index, gsize row, guint32 depth)
{
  Place place = { ember_track_get_time (track_index->track, row), track_index->track->thread, depth };

  if (precedes (self, self->from, place)
      && (self->best_track_index == NULL || precedes (self, place, self->best)))
    {
      self->best = place;
      self->best_track_index = track_index;
      self->best_row = row;
    }
}

static void
try_row (MatchSearch *self, const EmberTrackTimeIndex *track_index, gsize row)
{
  const EmberStack *stacks = track_index->stacks;
  guint32 kept = ember_track_time_index_get_kept (track_index, row);
  EmberStackId top = ember_track_time_index_get_stack (track_index, row);

  if (track_index->track->n_labels > 0 && stacks[top].depth > kept
      && ember_search_test_labels (self->search, ember_track_get_labels (track_index->track, row), NULL))
    try_call (self, track_index, row, stacks[top].depth);

  for (EmberStackId stack = top; self->matching_depths[stack] > kept; stack = stacks[stack].parent)
    if (self->matching_depths[stack] == stacks[stack].depth)
      try_call (self, track_index, row, stacks[stack].depth);
}

static void
search_track (MatchSearch *self, const EmberTrackTimeIndex *track_index, EmberJob *job)
{
  const EmberTrack *track = track_index->track;
  gsize row = self->direction > 0 ? ember_track_find_row (track, self->from.time_ns)
                                  : ember_track_time_index_find_row (track_index, self->from.time_ns);

  /* Going back, the row wraps around to a number that is too large. */
  for (; row < track->n_rows && (row % ROWS_PER_POLL != 0 || ember_job_poll (job)); row += self->direction)
    {
      if (self->best_track_index != NULL
          && (ember_track_get_time (track, row) - self->best.time_ns) * self->direction > 0)
        return;

      try_row (self, track_index, row);
    }
}

gboolean
ember_time_index_find_match (const EmberTimeIndex *self, const EmberMatches *matches, const guint8 *chosen,
                             const EmberBox *from, gboolean forward, EmberJob *job, EmberBox *box)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint32 *depths = find_matching_depths (self, matches, EMBER_BY_FUNCTION);
  MatchSearch search = {
    .matching_depths = depths,
    .search = matches->search,
    .direction = forward ? 1 : -1,
    .from = { ember_time_index_to_clock (self, from->range.start_ns), from->thread,
              self->stacks[from->stack].depth },
  };

  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    for (guint i = 0; i < self->by_thread[thread].n_tracks && (chosen == NULL || chosen[thread]); i++)
      search_track (&search, &self->by_thread[thread].tracks[i], job);

  if (search.best_track_index == NULL || !ember_job_poll (job))
    return FALSE;

  *box = ember_time_index_make_box (self, search.best_track_index, search.best_row, search.best.depth);
  return TRUE;
}

typedef struct
{
  const EmberTimeIndex *time_index;
  const guint32 *matching_depths;
  const guint32 *threads;
  EmberRuler ruler;
  gint64 *bins;
  EmberJob *job;
} Density;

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
measure_track (const Density *self, const EmberTrackTimeIndex *track_index, gint64 *bins)
{
  const EmberTrack *track = track_index->track;
  gsize end = ember_track_find_row (track, self->ruler.end_ns);
  gsize row = ember_track_time_index_find_row (track_index, self->ruler.start_ns);
  const EmberEpoch *epoch = ember_track_get_epoch (track, row);
  Bin bin = { 0, ember_ruler_get_edge (&self->ruler, 1) };

  for (; row < end && (row % ROWS_PER_POLL != 0 || ember_job_poll (self->job)); row++)
    if (self->matching_depths[ember_track_time_index_get_stack (track_index, row)] > 0)
      {
        gint64 start_ns = ember_track_step_time (track, &epoch, row);
        gint64 end_ns = track->kind == EMBER_TRACK_SAMPLES ? ember_track_time_index_get_end (track_index, row)
                                                           : ember_track_step_time (track, &epoch, row + 1);

        spread (&self->ruler, &bin, start_ns, end_ns, bins);
      }
}

static void
trace_thread (gsize item, guint worker, gpointer user_data)
{
  const Density *self = user_data;
  const EmberThreadTimeIndex *thread_index = &self->time_index->by_thread[self->threads[item]];

  for (guint i = 0; i < thread_index->n_tracks; i++)
    measure_track (self, &thread_index->tracks[i], self->bins + item * self->ruler.n_parts);
}

gint64 *
ember_time_index_dup_match_density (const EmberTimeIndex *self, const EmberMatches *matches, EmberBy by,
                                    const guint32 *threads, guint n_threads, EmberRange range, guint n_bins,
                                    EmberJob *job)
{
  EmberRuler ruler = ember_time_index_make_ruler (self, range, n_bins);
  g_autofree guint32 *depths = find_matching_depths (self, matches, by);
  g_autofree gint64 *bins = g_new0 (gint64, (gsize) n_threads * ruler.n_parts + 1);

  ember_parallel_for (n_threads, trace_thread, &(Density){ self, depths, threads, ruler, bins, job });

  return ember_job_poll (job) ? g_steal_pointer (&bins) : NULL;
}
