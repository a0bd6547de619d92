/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-scan.h"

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

/* Takes in what @row does to the calls, at that clock. */
static void
pair_call (EmberScan *self, gsize row, gint64 clock)
{
  const EmberTrack *track = self->weigher.track;
  EmberOp op = ember_row_get_op (track->rows[row]);
  EmberUnpairedCall *unpaired =
      ember_buffer_ensure (&self->unpaired, (self->n_unpaired + 1) * sizeof (EmberUnpairedCall));

  if (op == EMBER_OP_LEAVE && self->n_unpaired > self->first_open)
    ember_durations_add (&ember_stats_by_stack_get (self->by_stack, stack_before (track, row))->calls,
                         clock - unpaired[--self->n_unpaired].clock);
  else if (op != EMBER_OP_NONE)
    {
      unpaired[self->n_unpaired++] = (EmberUnpairedCall){ row, clock };
      if (op != EMBER_OP_ENTER)
        self->first_open = self->n_unpaired;
    }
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
  self->n_unpaired = self->first_open = 0;
}

/* Adds a row's @weight to @stats, except for its idle part. Returns what it added. */
static gint64
add_unless_idle (EmberStatsByStack *by_stack, EmberStackStats *stats, EmberWeight weight, guint idle_states)
{
  by_stack->idle_weight += ember_weight_drop (&weight, idle_states);
  ember_weight_merge (&stats->self, &weight);
  return ember_weight_get_sum (&weight);
}

/* Adds the weight of a whole row to @stats. Returns what it added. */
EMBER_ALWAYS_INLINE gint64
weigh_row (const EmberRowWeigher *weigher, EmberSourceKind kind, gsize index, gint64 length_ns,
           EmberStatsByStack *by_stack, EmberStackStats *stats)
{
  EmberRow row = weigher->track->rows[index];
  guint idle_states = ember_row_weigher_get_idle_states (weigher, ember_row_get_stack (row));

  if (G_UNLIKELY (idle_states != 0))
    {
      EmberWeight weight = { 0 };

      ember_row_weigher_weigh (weigher, kind, index, ember_row_get_state (row), length_ns, &weight);
      return add_unless_idle (by_stack, stats, weight, idle_states);
    }

  return ember_row_weigher_weigh (weigher, kind, index, ember_row_get_state (row), length_ns, &stats->self);
}

/* Rows that go through a few short loops, one after the other. Those loops are where the time of a query
 * goes. All rows but the last have their successor in the same epoch. */
typedef struct
{
  gsize first;
  gsize n_rows;
  gint64 last_length_ns;
  guint32 indexes[EMBER_ROWS_PER_STEP]; /* of their entries */
  gint64 clocks[EMBER_ROWS_PER_STEP];   /* at their starts */
} Step;

/* It works on copies, which the compiler can keep in registers. A plain weigher counts every row as it is. */
EMBER_ALWAYS_INLINE void
weigh_rows_as (EmberScan *self, Step *step, EmberSourceKind kind, gboolean is_plain)
{
  const EmberTrack track = *self->weigher.track;
  const EmberRow *rows = track.rows + step->first;
  const gsize first = step->first;
  const gsize last = step->n_rows - 1;
  EmberRowWeigher weigher = self->weigher;
  EmberStackEntry *entries = self->by_stack->entries;
  gint64 clock = self->clock;

  weigher.track = &track;
  if (is_plain)
    weigher = (EmberRowWeigher){ &track, { kind, weigher.source.column } };

  for (gsize i = 0; i < last; i++)
    {
      step->clocks[i] = clock;
      clock += weigh_row (&weigher, kind, first + i, rows[i + 1].time_low - rows[i].time_low, self->by_stack,
                          &entries[step->indexes[i]].stats);
    }

  step->clocks[last] = clock;
  self->clock = clock
                + weigh_row (&weigher, kind, first + last, step->last_length_ns, self->by_stack,
                             &entries[step->indexes[last]].stats);
}

/* The usual cases get loops of their own, in which the others fold away. */
static void
weigh_rows (EmberScan *self, Step *step)
{
  EmberSourceKind kind = self->weigher.source.kind;
  gboolean is_plain = ember_row_weigher_is_plain (&self->weigher);

  if (kind == EMBER_SOURCE_ELAPSED && is_plain)
    weigh_rows_as (self, step, EMBER_SOURCE_ELAPSED, TRUE);
  else if (kind == EMBER_SOURCE_ELAPSED)
    weigh_rows_as (self, step, EMBER_SOURCE_ELAPSED, FALSE);
  else if (kind == EMBER_SOURCE_ELAPSED_SPLIT && is_plain)
    weigh_rows_as (self, step, EMBER_SOURCE_ELAPSED_SPLIT, TRUE);
  else
    weigh_rows_as (self, step, kind, FALSE);
}

/* Does what pair_call() does for the rows from @start on, up to one that is neither an entry nor the exit of
 * such an entry. Returns that. Entries and exits come in no order that can be predicted, so each row is
 * written down as both, and only the counts tell which it was. */
static gsize
pair_nested_calls (EmberScan *self, const Step *step, gsize start)
{
  const EmberRow *rows = self->weigher.track->rows + step->first;
  EmberStackEntry *entries = self->by_stack->entries;
  guint32 open[EMBER_ROWS_PER_STEP + 1]; /* from 1 */
  guint32 entering[EMBER_ROWS_PER_STEP];
  guint32 leaving[EMBER_ROWS_PER_STEP];
  gsize n_open = 0, n_ended = 0;
  gsize end;

  open[0] = 0;
  for (end = start; end < step->n_rows; end++)
    {
      EmberOp op = ember_row_get_op (rows[end]);
      gsize leaves = op == EMBER_OP_LEAVE;

      if (G_UNLIKELY (op > EMBER_OP_LEAVE || n_open < leaves))
        break;

      entering[n_ended] = open[n_open];
      leaving[n_ended] = open[n_open + 1] = end;
      n_ended += leaves;
      n_open += (op == EMBER_OP_ENTER) - leaves;
    }

  for (gsize i = 0; i < n_ended; i++)
    ember_durations_add (&entries[step->indexes[entering[i]]].stats.calls,
                         step->clocks[leaving[i]] - step->clocks[entering[i]]);
  for (gsize i = 1; i <= n_open; i++)
    pair_call (self, step->first + open[i], step->clocks[open[i]]);

  return end;
}

static void
scan_step (EmberScan *self, gsize first, gsize end, gint64 last_length_ns)
{
  Step step;

  step.first = first;
  step.n_rows = end - first;
  step.last_length_ns = last_length_ns;

  ember_stats_by_stack_index_rows (self->by_stack, self->weigher.track->rows + first, step.n_rows,
                                   step.indexes);
  weigh_rows (self, &step);
  if (self->weigher.track->kind == EMBER_TRACK_CALLS)
    for (gsize i = 0; (i = pair_nested_calls (self, &step, i)) < step.n_rows; i++)
      pair_call (self, first + i, step.clocks[i]);
}

static void
scan_samples (EmberScan *self, gsize first, gsize end)
{
  const EmberRow *rows = self->weigher.track->rows;

  for (gsize row = first; row < end; row++)
    weigh_row (&self->weigher, self->weigher.source.kind, row, 0, self->by_stack,
               ember_stats_by_stack_get (self->by_stack, ember_row_get_stack (rows[row])));
}

void
ember_scan_rows (EmberScan *self, gsize first, gsize end)
{
  const EmberTrack *track = self->weigher.track;
  const EmberEpoch *epoch = ember_track_get_epoch (track, first);

  if (track->kind == EMBER_TRACK_SAMPLES)
    {
      scan_samples (self, first, end);
      return;
    }

  while (first < end)
    {
      gsize step_end = MIN (MIN (end, first + EMBER_ROWS_PER_STEP), epoch[1].first_row);
      gint64 last_ns = ember_track_step_time (track, &epoch, step_end - 1);

      scan_step (self, first, step_end, ember_track_step_time (track, &epoch, step_end) - last_ns);
      first = step_end;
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
