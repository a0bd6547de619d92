/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-scan.h"

#define PREFETCH_ROWS 16

void
ember_scan_init (EmberScan *self, const EmberRowWeigher *weigher, EmberStatsByStack *by_stack)
{
  *self = (EmberScan){ .weigher = *weigher, .by_stack = by_stack };
}

void
ember_scan_clear (EmberScan *self)
{
  ember_buffer_clear (&self->unpaired);
}

static EmberStackId
stack_before (const EmberTrack *track, gsize row)
{
  return row > 0 ? ember_row_get_stack (track->rows[row - 1]) : EMBER_STACK_EMPTY;
}

/* @left holds the stats of the stack before the row. */
EMBER_ALWAYS_INLINE void
apply_op (EmberScan *self, EmberOp op, gsize row, gint64 clock, EmberStackStats *left)
{
  EmberUnpairedCall *unpaired = self->unpaired.data;

  if (op == EMBER_OP_LEAVE && G_LIKELY (self->n_open > 0))
    {
      self->n_open--;
      ember_durations_add (&left->calls, clock - unpaired[--self->n_unpaired].clock);
    }
  else if (G_LIKELY (op != EMBER_OP_NONE))
    {
      unpaired[self->n_unpaired++] = (EmberUnpairedCall){ row, clock };
      self->n_open = op == EMBER_OP_ENTER ? self->n_open + 1 : 0;
    }
}

/* Takes in what @row does to the calls, at that clock. */
static void
pair_call (EmberScan *self, gsize row, gint64 clock)
{
  const EmberTrack *track = self->weigher.track;

  ember_buffer_ensure (&self->unpaired, (self->n_unpaired + 1) * sizeof (EmberUnpairedCall));
  apply_op (self, ember_row_get_op (track->rows[row]), row, clock,
            ember_stats_by_stack_get (self->by_stack, stack_before (track, row)));
}

void
ember_scan_join (EmberScan *self, const EmberUnpairedCall *unpaired, gsize n_unpaired, gint64 clock)
{
  for (gsize i = 0; i < n_unpaired; i++)
    pair_call (self, unpaired[i].row, self->clock + unpaired[i].clock);
  self->clock += clock;
}

void
ember_scan_restart (EmberScan *self)
{
  self->clock = 0;
  self->n_unpaired = self->n_open = 0;
}

/* Adds a row's @weight to @stats, except for its idle part. Returns what it added. */
static gint64
add_unless_idle (EmberStatsByStack *by_stack, EmberStackStats *stats, EmberWeight weight, guint idle_states)
{
  by_stack->idle_weight += ember_weight_drop (&weight, idle_states);
  ember_weight_merge (&stats->self, &weight);
  return ember_weight_get_sum (&weight);
}

EMBER_ALWAYS_INLINE gint64
weigh_row (const EmberScan *self, EmberSourceKind kind, gsize index, EmberRow row, gint64 length_ns,
           EmberStackStats *stats)
{
  guint idle_states = ember_row_weigher_get_idle_states (&self->weigher, ember_row_get_stack (row));

  if (G_UNLIKELY (idle_states != 0))
    {
      EmberWeight weight = { 0 };

      ember_row_weigher_weigh (&self->weigher, kind, index, ember_row_get_state (row), length_ns, &weight);
      return add_unless_idle (self->by_stack, stats, weight, idle_states);
    }

  return ember_row_weigher_weigh (&self->weigher, kind, index, ember_row_get_state (row), length_ns,
                                  &stats->self);
}

/* The hottest loop there is. It works on a copy of the scan, which the compiler can keep in registers, and
 * all its rows but the last have their successor in the same epoch. */
EMBER_ALWAYS_INLINE void
scan_steps (EmberScan *self, EmberSourceKind kind, gsize first, gsize end, gint64 last_length_ns)
{
  const EmberRow *rows = self->weigher.track->rows;
  EmberStackStats *stats =
      ember_stats_by_stack_get (self->by_stack, stack_before (self->weigher.track, first));
  EmberScan scan = *self;

  for (gsize row = first; row < end; row++)
    {
      EmberRow step = rows[row];
      gint64 length_ns = row + 1 < end ? rows[row + 1].time_low - step.time_low : last_length_ns;

      ember_stats_by_stack_prefetch (scan.by_stack,
                                     ember_row_get_stack (rows[MIN (row + PREFETCH_ROWS, end)]));
      apply_op (&scan, ember_row_get_op (step), row, scan.clock, stats);
      stats = ember_stats_by_stack_get (scan.by_stack, ember_row_get_stack (step));
      scan.clock += weigh_row (&scan, kind, row, step, length_ns, stats);
    }

  *self = scan;
}

static void
scan_batch (EmberScan *self, gsize first, gsize end, gint64 last_length_ns)
{
  ember_buffer_ensure (&self->unpaired, (self->n_unpaired + end - first) * sizeof (EmberUnpairedCall));

  if (self->weigher.source.kind == EMBER_SOURCE_ELAPSED && !self->weigher.source.has_unknown_state)
    scan_steps (self, EMBER_SOURCE_ELAPSED, first, end, last_length_ns);
  else
    scan_steps (self, self->weigher.source.kind, first, end, last_length_ns);
}

static void
scan_samples (EmberScan *self, gsize first, gsize end)
{
  const EmberRow *rows = self->weigher.track->rows;

  for (gsize row = first; row < end; row++)
    weigh_row (self, self->weigher.source.kind, row, rows[row], 0,
               ember_stats_by_stack_get (self->by_stack, ember_row_get_stack (rows[row])));
}

void
ember_scan_rows (EmberScan *self, gsize first, gsize end)
{
  /* Room for a batch's unpaired calls is made before it, so a batch is short. */
  const gsize batch_rows = 1024;
  const EmberTrack *track = self->weigher.track;
  const EmberEpoch *epoch = ember_track_get_epoch (track, first);

  if (track->kind == EMBER_TRACK_SAMPLES)
    {
      scan_samples (self, first, end);
      return;
    }

  while (first < end)
    {
      gsize batch_end = MIN (MIN (end, first + batch_rows), epoch[1].first_row);
      gint64 last_ns = ember_track_step_time (track, &epoch, batch_end - 1);

      scan_batch (self, first, batch_end, ember_track_step_time (track, &epoch, batch_end) - last_ns);
      first = batch_end;
    }
}

static void
weigh_clipped (EmberScan *self, const EmberRowRange *row_range, gsize row)
{
  EmberStackId stack = ember_row_get_stack (self->weigher.track->rows[row]);
  EmberWeight weight = { 0 };

  ember_row_weigher_weigh_clipped (&self->weigher, row_range, row, &weight);
  self->clock += add_unless_idle (self->by_stack, ember_stats_by_stack_get (self->by_stack, stack), weight,
                                  ember_row_weigher_get_idle_states (&self->weigher, stack));
}

void
ember_scan_begin_range (EmberScan *self, const EmberRowRange *row_range)
{
  if (row_range->first > 0)
    weigh_clipped (self, row_range, row_range->first - 1);
}

/* In place of a clock: the call began before the row range, so it counts from the row range's start. */
#define BEFORE_RANGE (-1)

static gint64
pop_clock (GArray *clocks)
{
  gint64 clock = BEFORE_RANGE;

  if (clocks->len > 0)
    {
      clock = g_array_index (clocks, gint64, clocks->len - 1);
      g_array_set_size (clocks, clocks->len - 1);
    }

  return clock;
}

static void
count_call (EmberScan *self, EmberStackId stack, gint64 began, gint64 ended)
{
  ember_durations_add (&ember_stats_by_stack_get (self->by_stack, stack)->calls, ended - MAX (began, 0));
}

/* Pairs the unpaired calls with the calls that were open before the row range and those open after it. */
static void
pair_remaining (EmberScan *self, const EmberRowRange *row_range, const EmberProfile *profile)
{
  const EmberTrack *track = self->weigher.track;
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) lifted = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (gsize i = 0; i < self->n_unpaired; i++)
    {
      EmberUnpairedCall call = ((const EmberUnpairedCall *) self->unpaired.data)[i];
      EmberOp op = ember_row_get_op (track->rows[call.row]);
      gint64 began = op == EMBER_OP_ENTER ? call.clock : pop_clock (op == EMBER_OP_PUT_BACK ? lifted : open);

      if (op != EMBER_OP_LEAVE)
        g_array_append_val (op == EMBER_OP_LIFT ? lifted : open, began);
      else if (began != BEFORE_RANGE || ember_track_get_time (track, call.row) > row_range->start_ns)
        count_call (self, stack_before (track, call.row), began, call.clock);
    }

  for (EmberStackId stack = ember_profile_get_own_stack (profile, stack_before (track, row_range->end));
       stack != EMBER_STACK_EMPTY; stack = profile->stacks[stack].parent)
    count_call (self, stack, pop_clock (open), self->clock);
}

void
ember_scan_end_range (EmberScan *self, const EmberRowRange *row_range, const EmberProfile *profile)
{
  if (row_range->end > row_range->first)
    {
      pair_call (self, row_range->end - 1, self->clock);
      weigh_clipped (self, row_range, row_range->end - 1);
    }

  if (self->weigher.track->kind == EMBER_TRACK_CALLS)
    pair_remaining (self, row_range, profile);
}
