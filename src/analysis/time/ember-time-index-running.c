/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When a thread ran, and mostly in what: the data behind lanes that sum many threads, and behind their
 * colours. */

#include "ember-time-index-private.h"

/* More are summed once, for all drawings. */
#define MAX_VISITED_THREADS 200

/* A phase is found among the stacks of so many parts on either side. */
#define PHASE_REACH 6

/* A stack is looked for so many rows after an instant at which the thread did not run. */
#define MAX_ROWS_AHEAD 8

static gint64
sum_running (const EmberTrackTimeIndex *track_index, EmberTrackTimeIndexCursor *cursor, gint64 until_ns)
{
  EmberWeight total = ember_track_time_index_sum_until (track_index, cursor, until_ns);

  return ember_weight_get_sum (&total) - ember_weight_get_off_cpu (&total);
}

/* Strides double for as long as they find nothing. */
static void
visit_track (const EmberTrackTimeIndex *track_index, const EmberRuler *ruler,
             const EmberRunningRequest *request, gint64 *most_ns)
{
  EmberTrackTimeIndexCursor cursor = { 0 };
  gint64 before_ns = sum_running (track_index, &cursor, ruler->start_ns);
  guint limit = ruler->n_parts; /* something lies before it, or it is the end */
  guint stride = 1;

  for (guint bin = 0; bin < ruler->n_parts;)
    {
      EmberTrackTimeIndexCursor ahead = cursor;
      guint end = MIN (bin + stride, MAX (limit, bin + 1));
      gint64 after_ns = sum_running (track_index, &ahead, ember_ruler_get_edge (ruler, end));

      if (after_ns != before_ns && end > bin + 1)
        {
          limit = bin + (end - bin) / 2;
          continue;
        }

      request->running_ns[bin] += after_ns - before_ns;
      if (after_ns - before_ns > most_ns[bin])
        {
          most_ns[bin] = after_ns - before_ns;
          request->leaders[bin] = track_index->track->thread;
        }

      stride = after_ns != before_ns ? 1 : 2 * (end - bin);
      limit = end >= limit ? ruler->n_parts : limit;
      before_ns = after_ns;
      cursor = ahead;
      bin = end;
    }
}

void
ember_time_index_sum_running (const EmberTimeIndex *self, const EmberRunningRequest *request, EmberJob *job)
{
  const EmberTimeIndex *recorded = ember_time_index_get_recorded (self);
  EmberRuler ruler = ember_time_index_make_ruler (self, request->range, request->n_bins);
  g_autofree gint64 *most_ns = g_new0 (gint64, request->n_bins);

  if (request->n_threads > MAX_VISITED_THREADS
      && ember_running_sums_read (recorded->running_sums, recorded, request, job))
    return;

  memset (request->running_ns, 0, request->n_bins * sizeof *request->running_ns);
  memset (request->leaders, 0xff, request->n_bins * sizeof *request->leaders);
  for (guint32 i = 0; i < request->n_threads && ember_job_poll (job); i++)
    {
      const EmberThreadTimeIndex *thread_index = &recorded->by_thread[request->threads[i]];

      for (guint k = 0; k < thread_index->n_tracks; k++)
        visit_track (&thread_index->tracks[k], &ruler, request, most_ns);
    }
}

static gboolean
is_running (const EmberTrackTimeIndex *track_index, gsize row)
{
  EmberRow step = track_index->track->rows[row];
  const guint8 *idle = track_index->uncounted_states;

  return ember_row_get_stack (step) != EMBER_STACK_EMPTY
         && !ember_state_is_off_cpu (ember_row_get_state (step))
         && (idle == NULL || !(idle[ember_row_get_stack (step)] & 1U << ember_row_get_state (step)));
}

/* A stack in which the thread ran, in or just before the part that begins at @time_ns. */
static EmberStackId
sample (const EmberTrackTimeIndex *track_index, gint64 time_ns)
{
  gsize first = ember_track_time_index_find_row (track_index, time_ns);

  for (gsize row = first; row < MIN (first + MAX_ROWS_AHEAD, track_index->track->n_rows); row++)
    if (is_running (track_index, row))
      return ember_row_get_stack (track_index->track->rows[row]);
  return EMBER_STACK_EMPTY;
}

/* The stack of that depth with which more than half of the samples begin, by Boyer and Moore's vote. */
static EmberStackId
find_majority (const EmberTrackTimeIndex *tree, const EmberStackId *samples, guint n_samples, guint32 depth)
{
  EmberStackId cut[2 * PHASE_REACH + 1];
  EmberStackId candidate = EMBER_STACK_EMPTY;
  guint votes = 0;

  for (guint i = 0; i < n_samples; i++)
    {
      cut[i] = ember_track_time_index_climb (tree, samples[i], depth);
      candidate = votes == 0 ? cut[i] : candidate;
      votes = cut[i] == candidate ? votes + 1 : votes - 1;
    }

  votes = 0;
  for (guint i = 0; i < n_samples; i++)
    votes += cut[i] == candidate;
  return 2 * votes > n_samples && tree->stacks[candidate].depth == depth ? candidate : EMBER_STACK_EMPTY;
}

static EmberStackId
find_phase (const EmberTrackTimeIndex *tree, const EmberStackId *around, guint n_around)
{
  EmberStackId samples[2 * PHASE_REACH + 1];
  EmberStackId phase = EMBER_STACK_EMPTY;
  guint32 high = 0;
  guint n_samples = 0;

  for (guint i = 0; i < n_around; i++)
    if (around[i] != EMBER_STACK_EMPTY)
      {
        samples[n_samples++] = around[i];
        high = MAX (high, tree->stacks[around[i]].depth);
      }

  while (tree->stacks[phase].depth < high)
    {
      guint32 middle = high - (high - tree->stacks[phase].depth) / 2;
      EmberStackId deeper = find_majority (tree, samples, n_samples, middle);

      if (deeper != EMBER_STACK_EMPTY)
        phase = deeper;
      else
        high = middle - 1;
    }
  return phase;
}

void
ember_time_index_get_phases (const EmberTimeIndex *self, const guint32 *threads, EmberRange range,
                             guint n_bins, EmberStackId *phases)
{
  const EmberTimeIndex *recorded = ember_time_index_get_recorded (self);
  EmberRuler ruler = ember_time_index_make_ruler (self, range, n_bins);
  g_autofree EmberStackId *samples = g_new0 (EmberStackId, n_bins);
  const EmberTrackTimeIndex tree = { .stacks = recorded->stacks, .jumps = recorded->jumps };

  for (guint bin = 0; bin < n_bins; bin++)
    if (threads[bin] != EMBER_NONE && recorded->by_thread[threads[bin]].n_tracks > 0)
      samples[bin] =
          sample (&recorded->by_thread[threads[bin]].tracks[0], ember_ruler_get_edge (&ruler, bin));

  for (guint bin = 0; bin < n_bins; bin++)
    {
      guint first = bin - MIN (bin, PHASE_REACH);

      phases[bin] = threads[bin] != EMBER_NONE
                        ? find_phase (&tree, samples + first, MIN (bin + PHASE_REACH + 1, n_bins) - first)
                        : EMBER_STACK_EMPTY;
    }
}
