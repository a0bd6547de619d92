/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-scan.h"

void
ember_scan_init (EmberScan *self, const EmberGauge *gauge, EmberLedger *ledger)
{
  *self = (EmberScan){ .gauge = *gauge, .ledger = ledger };
}

void
ember_scan_clear (EmberScan *self)
{
  ember_slab_clear (&self->marks);
}

static EmberStackId
stack_before (const EmberTrack *track, gsize row)
{
  return row > 0 ? ember_row_get_stack (track->rows[row - 1]) : EMBER_STACK_EMPTY;
}

/* @left is the tally of the stack before the row. */
EMBER_ALWAYS_INLINE void
apply_op (EmberScan *self, EmberOp op, gsize row, gint64 clock, EmberTally *left)
{
  EmberMark *marks = self->marks.data;

  if (op == EMBER_OP_LEAVE && G_LIKELY (self->n_open > 0))
    {
      self->n_open--;
      ember_durations_add (&left->calls, clock - marks[--self->n_marks].clock);
    }
  else if (G_LIKELY (op != EMBER_OP_NONE))
    {
      marks[self->n_marks++] = (EmberMark){ row, clock };
      self->n_open = op == EMBER_OP_ENTER ? self->n_open + 1 : 0;
    }
}

void
ember_scan_mark (EmberScan *self, gsize row, gint64 clock)
{
  const EmberTrack *track = self->gauge.track;

  ember_slab_ensure (&self->marks, (self->n_marks + 1) * sizeof (EmberMark));
  apply_op (self, ember_row_get_op (track->rows[row]), row, clock,
            ember_ledger_get (self->ledger, stack_before (track, row)));
}

/* The hottest loop there is. It works on a copy of the scan, which the compiler can keep in registers, and
 * all its rows but the last have their successor in the same epoch. */
EMBER_ALWAYS_INLINE void
scan_steps (EmberScan *self, EmberSourceKind kind, gsize first, gsize end, gint64 last_length_ns)
{
  const EmberRow *rows = self->gauge.track->rows;
  EmberTally *tally = ember_ledger_get (self->ledger, stack_before (self->gauge.track, first));
  EmberScan scan = *self;

  for (gsize row = first; row < end; row++)
    {
      EmberRow step = rows[row];
      gint64 length_ns = row + 1 < end ? rows[row + 1].time_low - step.time_low : last_length_ns;

      apply_op (&scan, ember_row_get_op (step), row, scan.clock, tally);
      tally = ember_ledger_get (scan.ledger, ember_row_get_stack (step));
      scan.clock +=
          ember_gauge_weigh (&scan.gauge, kind, row, ember_row_get_state (step), length_ns, &tally->self);
    }

  *self = scan;
}

static void
scan_batch (EmberScan *self, gsize first, gsize end, gint64 last_length_ns)
{
  ember_slab_ensure (&self->marks, (self->n_marks + end - first) * sizeof (EmberMark));

  if (self->gauge.source.kind == EMBER_SOURCE_ELAPSED)
    scan_steps (self, EMBER_SOURCE_ELAPSED, first, end, last_length_ns);
  else
    scan_steps (self, self->gauge.source.kind, first, end, last_length_ns);
}

static void
scan_samples (EmberScan *self, gsize first, gsize end)
{
  const EmberRow *rows = self->gauge.track->rows;

  for (gsize row = first; row < end; row++)
    ember_gauge_weigh (&self->gauge, self->gauge.source.kind, row, ember_row_get_state (rows[row]), 0,
                       &ember_ledger_get (self->ledger, ember_row_get_stack (rows[row]))->self);
}

void
ember_scan_rows (EmberScan *self, gsize first, gsize end)
{
  /* Room for a batch's marks is made before it, so a batch is short. */
  const gsize batch_rows = 1024;
  const EmberTrack *track = self->gauge.track;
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
weigh_clipped (EmberScan *self, const EmberWindow *window, gsize row)
{
  EmberTally *tally = ember_ledger_get (self->ledger, ember_row_get_stack (self->gauge.track->rows[row]));

  self->clock += ember_gauge_weigh_clipped (&self->gauge, window, row, &tally->self);
}

void
ember_scan_begin_window (EmberScan *self, const EmberWindow *window)
{
  if (window->first > 0)
    weigh_clipped (self, window, window->first - 1);
}

/* In place of a clock: the call began before the window, so it counts from the window's start. */
#define BEFORE_WINDOW (-1)

static gint64
pop_clock (GArray *clocks)
{
  gint64 clock = BEFORE_WINDOW;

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
  ember_durations_add (&ember_ledger_get (self->ledger, stack)->calls, ended - MAX (began, 0));
}

/* Pairs the remaining marks with the calls that were open before the window and those open after it. */
static void
settle_marks (EmberScan *self, const EmberWindow *window, const EmberProfile *profile)
{
  const EmberTrack *track = self->gauge.track;
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) lifted = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (gsize i = 0; i < self->n_marks; i++)
    {
      EmberMark mark = ((const EmberMark *) self->marks.data)[i];
      EmberOp op = ember_row_get_op (track->rows[mark.row]);
      gint64 began = op == EMBER_OP_ENTER ? mark.clock : pop_clock (op == EMBER_OP_PUT_BACK ? lifted : open);

      if (op != EMBER_OP_LEAVE)
        g_array_append_val (op == EMBER_OP_LIFT ? lifted : open, began);
      else if (began != BEFORE_WINDOW || ember_track_get_time (track, mark.row) > window->start_ns)
        count_call (self, stack_before (track, mark.row), began, mark.clock);
    }

  for (EmberStackId stack = stack_before (track, window->end); stack != EMBER_STACK_EMPTY;
       stack = profile->stacks[stack].parent)
    count_call (self, stack, pop_clock (open), self->clock);
}

void
ember_scan_end_window (EmberScan *self, const EmberWindow *window, const EmberProfile *profile)
{
  if (window->end > window->first)
    {
      ember_scan_mark (self, window->end - 1, self->clock);
      weigh_clipped (self, window, window->end - 1);
    }

  if (self->gauge.track->kind == EMBER_TRACK_CALLS)
    settle_marks (self, window, profile);
}
