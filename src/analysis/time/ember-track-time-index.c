/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-track-time-index.h"

#include "ember-distribution.h"

#define GAPS_SAMPLED 1024

static gsize
count_blocks (const EmberTrack *track)
{
  return (track->n_rows - 1) / EMBER_TIME_BLOCK + 1;
}

/* The last block that begins at or before @time_ns; 0 if there is none. A chart searches once for each pixel,
 * and these times stay in the processor's cache, which the rows of a long track do not. */
static gsize
find_block (const EmberTrackTimeIndex *self, gint64 time_ns)
{
  gsize block = 0;

  for (gsize count = count_blocks (self->track); count > 1; count -= count / 2)
    block += self->starts[block + count / 2] <= time_ns ? count / 2 : 0;

  return block;
}

/* Whether @time_ns lies in the block, and a next one gives its end. */
static gboolean
is_inside (const EmberTrackTimeIndex *self, gsize block, gint64 time_ns)
{
  return block + 1 < count_blocks (self->track) && self->starts[block] <= time_ns;
}

/* The same, and it lasts less than @slack_ns. */
static gboolean
is_within_short (const EmberTrackTimeIndex *self, gsize block, gint64 time_ns, gint64 slack_ns)
{
  return is_inside (self, block, time_ns) && self->starts[block + 1] - self->starts[block] < slack_ns;
}

static gsize
find_row_in (const EmberTrackTimeIndex *self, gsize block, gint64 time_ns)
{
  const EmberRow *rows = self->track->rows;
  guint32 start_low = (guint32) self->starts[block];
  gsize row = block * EMBER_TIME_BLOCK;

  /* Rows have only the low bits of their times. */
  if (!is_inside (self, block, time_ns)
      || (guint64) self->starts[block + 1] - (guint64) self->starts[block] > G_MAXUINT32)
    return MAX (ember_track_find_row (self->track, time_ns + 1), 1) - 1;

  for (gsize step = EMBER_TIME_BLOCK / 2; step > 0; step /= 2)
    {
      __builtin_prefetch (&rows[row + step / 2]);
      __builtin_prefetch (&rows[row + step + step / 2]);
      row += rows[row + step].time_low - start_low <= (guint32) time_ns - start_low ? step : 0;
    }

  return row;
}

gsize
ember_track_time_index_find_row (const EmberTrackTimeIndex *self, gint64 time_ns)
{
  return find_row_in (self, find_block (self, time_ns), time_ns);
}

gsize
ember_track_time_index_find_row_roughly (const EmberTrackTimeIndex *self, gint64 time_ns, gint64 slack_ns)
{
  gsize block = find_block (self, time_ns);

  if (is_within_short (self, block, time_ns, slack_ns))
    return (block + 1) * EMBER_TIME_BLOCK - 1;

  return find_row_in (self, block, time_ns);
}

/* Samples that say nothing of time stand for the usual gap between them. */
static gint64
find_usual_gap (const EmberTrack *track)
{
  gsize stride = track->n_rows / GAPS_SAMPLED + 1;
  gint64 gaps[GAPS_SAMPLED];
  gsize n_gaps = 0;

  for (gsize row = 1; row < track->n_rows; row += stride)
    {
      gaps[n_gaps] = ember_track_get_time (track, row) - ember_track_get_time (track, row - 1);
      n_gaps += gaps[n_gaps] > 0;
    }

  return n_gaps > 0 ? ember_distribution_select (gaps, n_gaps, n_gaps / 2) : 1;
}

static void
choose_sources (EmberTrackTimeIndex *self, const EmberProfile *profile)
{
  const EmberTrack *track = self->track;

  for (guint32 i = profile->n_metrics; i-- > 0;)
    {
      if (track->sources[i].kind == EMBER_SOURCE_ELAPSED_SPLIT)
        self->split = track->sources[i].column;
      self->has_unknown_state |= track->sources[i].has_unknown_state;
      if (track->kind == EMBER_TRACK_SAMPLES && track->sources[i].kind != EMBER_SOURCE_NONE
          && profile->metrics[i].unit == EMBER_UNIT_NANOSECONDS)
        self->reach = track->sources[i];
    }

  if (track->kind == EMBER_TRACK_SAMPLES && self->reach.kind == EMBER_SOURCE_NONE)
    self->reach = (EmberSource){ EMBER_SOURCE_CONSTANT, .constant = find_usual_gap (track) };
}

/* @gap_ns is the time to the next row, or negative for the last. A sampler that is a little late leaves no
 * hole. */
static inline gint64
get_length (const EmberTrackTimeIndex *self, gsize row, gint64 gap_ns)
{
  gint64 reach_ns;

  if (G_LIKELY (self->reach.kind == EMBER_SOURCE_NONE))
    return MAX (gap_ns, 0);

  reach_ns =
      MAX (self->reach.kind == EMBER_SOURCE_COLUMN ? self->reach.column[row] : self->reach.constant, 0);
  /* Some formats weigh a sample by the time until the next, and some by the time since the last. */
  if (gap_ns >= 0 && self->reach.kind == EMBER_SOURCE_COLUMN
      && self->reach.column[row + 1] <= gap_ns + gap_ns / 8
      && self->reach.column[row + 1] >= gap_ns - gap_ns / 8)
    return gap_ns;

  return gap_ns >= 0 && gap_ns <= reach_ns + reach_ns / 2 ? gap_ns : reach_ns;
}

gint64
ember_track_time_index_get_end (const EmberTrackTimeIndex *self, gsize row)
{
  const EmberEpoch *epoch = ember_track_get_epoch (self->track, row);
  gint64 time_ns = ember_track_step_time (self->track, &epoch, row);
  gboolean is_last = row + 1 == self->track->n_rows;

  return time_ns
         + get_length (self, row,
                       is_last ? -1 : ember_track_step_time (self->track, &epoch, row + 1) - time_ns);
}

static gint64
measure_row (const EmberTrackTimeIndex *self, gsize row)
{
  return ember_track_time_index_get_end (self, row) - ember_track_get_time (self->track, row);
}

/* A row that is partly off the CPU has the state of its larger part. */
static EmberState
get_main_state (const EmberTrackTimeIndex *self, gsize row)
{
  EmberState state = ember_row_get_state (self->track->rows[row]);

  if (self->track->sources[self->map->metric].has_unknown_state)
    return EMBER_STATE_UNKNOWN;
  if (self->split == NULL)
    return state;

  return self->split[row] > measure_row (self, row) / 2 ? EMBER_STATE_RUNNING
                                                        : ember_state_of_remainder (state);
}

EmberStackId
ember_track_time_index_map_wait (const EmberTrackTimeIndex *self, gsize row)
{
  EmberStackId stack = ember_row_get_stack (self->track->rows[row]);
  EmberState state = get_main_state (self, row);

  if (self->idle_states != NULL && (self->idle_states[stack] & 1U << state) != 0)
    return EMBER_STACK_EMPTY;

  return self->map->places[ember_waiters_resolve (&self->map->waiters, stack, state)];
}

static inline void
add_time (const EmberTrackTimeIndex *self, EmberRow step, EmberState state, gint64 time_ns,
          EmberWeight *total)
{
  if (self->uncounted_states == NULL
      || (self->uncounted_states[ember_row_get_stack (step)] & 1U << state) == 0)
    total->by_state[state] += time_ns;
}

/* The first @part_ns of a row. */
static inline void
add_row (const EmberTrackTimeIndex *self, gsize row, gint64 part_ns, gint64 length_ns, EmberWeight *total)
{
  EmberRow step = self->track->rows[row];
  gint64 on_cpu_ns;

  if (ember_row_get_stack (step) == EMBER_STACK_EMPTY)
    return;

  if (self->split == NULL)
    {
      add_time (self, step, self->has_unknown_state ? EMBER_STATE_UNKNOWN : ember_row_get_state (step),
                part_ns, total);
      return;
    }

  on_cpu_ns = MIN (self->split[row], length_ns);
  if (part_ns < length_ns)
    on_cpu_ns = (gint64) ((EmberWide) on_cpu_ns * part_ns / length_ns);

  add_time (self, step, EMBER_STATE_RUNNING, on_cpu_ns, total);
  add_time (self, step, ember_state_of_remainder (ember_row_get_state (step)), part_ns - on_cpu_ns, total);
}

EmberWeight
ember_track_time_index_weigh_row (const EmberTrackTimeIndex *self, gsize row, gint64 length_ns)
{
  EmberWeight weight = { 0 };

  add_row (self, row, length_ns, length_ns, &weight);
  return weight;
}

/* @end is below the number of rows. */
static void
advance (const EmberTrackTimeIndex *self, EmberTrackTimeIndexCursor *cursor, gsize end)
{
  const EmberEpoch *epoch = ember_track_get_epoch (self->track, cursor->row);
  gint64 time_ns = ember_track_step_time (self->track, &epoch, cursor->row);
  EmberWeight total = cursor->total;

  for (gsize row = cursor->row; row < end; row++)
    {
      gint64 next_ns = ember_track_step_time (self->track, &epoch, row + 1);
      gint64 length_ns = get_length (self, row, next_ns - time_ns);

      add_row (self, row, length_ns, length_ns, &total);
      time_ns = next_ns;
    }

  *cursor = (EmberTrackTimeIndexCursor){ end, total };
}

/* The state that fills all of a block, whose rows then need not be read; else EMBER_N_STATES. */
static EmberState
find_only_state (const EmberTrackTimeIndex *self, gsize block)
{
  EmberState state = 0;

  while (state < EMBER_N_STATES
         && self->totals[block + 1].by_state[state] - self->totals[block].by_state[state]
                != self->starts[block + 1] - self->starts[block])
    state++;

  return state;
}

static EmberWeight
sum_in (const EmberTrackTimeIndex *self, EmberTrackTimeIndexCursor *cursor, gsize block, gint64 time_ns)
{
  EmberState state = is_inside (self, block, time_ns) ? find_only_state (self, block) : EMBER_N_STATES;
  gint64 start_ns, end_ns;
  EmberWeight total;
  gsize row;

  if (state != EMBER_N_STATES)
    {
      total = self->totals[block];
      total.by_state[state] += time_ns - self->starts[block];
      return total;
    }

  row = find_row_in (self, block, time_ns);
  start_ns = ember_track_get_time (self->track, row);
  end_ns = ember_track_time_index_get_end (self, row);

  if (row / EMBER_TIME_BLOCK > cursor->row / EMBER_TIME_BLOCK)
    *cursor = (EmberTrackTimeIndexCursor){ row / EMBER_TIME_BLOCK * EMBER_TIME_BLOCK,
                                           self->totals[row / EMBER_TIME_BLOCK] };
  advance (self, cursor, row);

  total = cursor->total;
  add_row (self, row, CLAMP (time_ns, start_ns, end_ns) - start_ns, end_ns - start_ns, &total);

  return total;
}

EmberWeight
ember_track_time_index_sum_roughly_until (const EmberTrackTimeIndex *self, EmberTrackTimeIndexCursor *cursor,
                                          gint64 time_ns, gint64 slack_ns)
{
  gsize block = find_block (self, time_ns);

  return is_within_short (self, block, time_ns, slack_ns) ? self->totals[block]
                                                          : sum_in (self, cursor, block, time_ns);
}

EmberWeight
ember_track_time_index_sum_until (const EmberTrackTimeIndex *self, EmberTrackTimeIndexCursor *cursor,
                                  gint64 time_ns)
{
  return sum_in (self, cursor, find_block (self, time_ns), time_ns);
}

static void
find_kept (EmberTrackTimeIndex *self, gsize first, gsize end)
{
  for (gsize row = MAX (first, 1); row < end; row++)
    if (ember_track_time_index_get_end (self, row - 1) == ember_track_get_time (self->track, row))
      {
        EmberStackId common =
            ember_track_time_index_find_common_stack (self, ember_track_time_index_get_stack (self, row - 1),
                                                      ember_track_time_index_get_stack (self, row));

        self->kept[row] = self->stacks[common].depth;
      }
}

/* Both of these raise `max_depth`, and return the fewest frames that any of the rows keeps. */
static guint32
survey_rows (EmberTrackTimeIndex *self, gsize first, gsize end)
{
  guint32 min_kept = G_MAXUINT32;

  for (gsize row = first; row < end; row++)
    {
      guint32 depth = self->stacks[ember_track_time_index_get_stack (self, row)].depth;

      min_kept = MIN (min_kept, ember_track_time_index_get_kept (self, row));

      /* An idle thread enters the calls around its wait in no time, which is no reason to give it rows. */
      if (depth > self->max_depth && (self->idle_states == NULL || measure_row (self, row) > 0))
        self->max_depth = depth;
    }

  return min_kept;
}

/* For calls as they were recorded, which is all that a very large trace has. */
static guint32
survey_recorded_calls (EmberTrackTimeIndex *self, gsize first, gsize end)
{
  const guint adding_ops = 1U << EMBER_OP_ENTER | 1U << EMBER_OP_PUT_BACK;
  guint32 max_depth = self->max_depth;
  guint32 min_kept = G_MAXUINT32;

  for (const EmberRow *row = self->track->rows + first; row < self->track->rows + end; row++)
    {
      guint32 depth = self->stacks[ember_row_get_stack (*row)].depth;

      min_kept = MIN (min_kept, depth - (adding_ops >> ember_row_get_op (*row) & 1));
      max_depth = MAX (max_depth, depth);
    }

  self->max_depth = max_depth;
  return min_kept;
}

static void
summarize_block (EmberTrackTimeIndex *self, gsize block, EmberTrackTimeIndexCursor *cursor)
{
  gsize first = block * EMBER_TIME_BLOCK;
  gsize end = MIN (first + EMBER_TIME_BLOCK, self->track->n_rows);
  guint32 *of_superblock = &self->min_kept[1][block / EMBER_TIME_BLOCK];
  guint32 min_kept;

  if (self->totals != NULL)
    {
      advance (self, cursor, first);
      self->totals[block] = cursor->total;
    }
  self->starts[block] = ember_track_get_time (self->track, first);
  if (self->kept != NULL)
    find_kept (self, first, end);

  min_kept = self->kept == NULL && self->map == NULL ? survey_recorded_calls (self, first, end)
                                                     : survey_rows (self, first, end);
  self->min_kept[0][block] = min_kept;
  *of_superblock = block % EMBER_TIME_BLOCK == 0 ? min_kept : MIN (*of_superblock, min_kept);
}

gboolean
ember_track_time_index_init (EmberTrackTimeIndex *self, const EmberProfile *profile, const EmberTrack *track,
                             const EmberStackId *jumps, const EmberIdle *idle, EmberJob *job)
{
  *self = (EmberTrackTimeIndex){
    .track = track,
    .stacks = profile->stacks,
    .jumps = jumps,
    .size = count_blocks (track) * sizeof (EmberWeight),
    .uncounted_states = ember_idle_get_states (idle, track->thread),
    .totals = g_new (EmberWeight, count_blocks (track)),
  };
  choose_sources (self, profile);

  return ember_track_time_index_summarize (self, job);
}

EmberTrackTimeIndex
ember_track_time_index_map (const EmberTrackTimeIndex *self, const EmberStackMap *map,
                            const EmberStackId *jumps)
{
  return (EmberTrackTimeIndex){
    .track = self->track,
    .stacks = map->stacks,
    .jumps = jumps,
    .map = map,
    .reach = self->reach,
    .idle_states = ember_idle_get_states (map->idle, self->track->thread),
    .split = self->split,
  };
}

gboolean
ember_track_time_index_summarize (EmberTrackTimeIndex *self, EmberJob *job)
{
  const EmberTrack *track = self->track;
  gsize n_blocks = count_blocks (track);
  gsize n_kept = track->kind != EMBER_TRACK_CALLS ? track->n_rows : 0;
  EmberTrackTimeIndexCursor cursor = { 0 };

  self->size += (n_blocks + n_kept) * sizeof (guint32) + n_blocks * sizeof (gint64);
  self->starts = g_new (gint64, n_blocks);
  self->kept = g_new0 (guint32, n_kept);
  self->min_kept[0] = g_new (guint32, n_blocks);
  self->min_kept[1] = g_new (guint32, n_blocks / EMBER_TIME_BLOCK + 1);

  for (gsize block = 0; block < n_blocks; block++)
    {
      if (block % EMBER_TIME_BLOCK == 0)
        {
          if (!ember_job_poll (job))
            return FALSE;
          ember_job_advance (job, MIN (EMBER_TIME_SUPERBLOCK, track->n_rows - block * EMBER_TIME_BLOCK));
        }

      summarize_block (self, block, &cursor);
    }

  return TRUE;
}

void
ember_track_time_index_clear (EmberTrackTimeIndex *self)
{
  g_free (self->starts);
  g_free (self->kept);
  g_free (self->totals);
  g_free (self->min_kept[0]);
  g_free (self->min_kept[1]);
}
