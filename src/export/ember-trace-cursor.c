/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-cursor.h"

gint64
ember_trace_cursor_get_start (const EmberTraceCursor *self)
{
  return MAX (ember_track_get_time (self->weigher.track, self->row), self->row_range.start_ns);
}

gint64
ember_trace_cursor_weigh_sample (const EmberTraceCursor *self)
{
  EmberWeight weight = { 0 };

  return ember_row_weigher_weigh (&self->weigher, self->weigher.source.kind, self->row,
                                  ember_row_get_state (self->weigher.track->rows[self->row]), 0, &weight);
}

gint64
ember_trace_cursor_get_length (const EmberTraceCursor *self)
{
  const EmberTrack *track = self->weigher.track;

  if (track->kind == EMBER_TRACK_SAMPLES)
    return MAX (ember_trace_cursor_weigh_sample (self), 0);
  if (self->row + 1 == track->n_rows)
    return 0;

  return MIN (ember_track_get_time (track, self->row + 1), self->row_range.end_ns)
         - ember_trace_cursor_get_start (self);
}

gint64
ember_trace_cursor_get_idle_part (const EmberTraceCursor *self)
{
  const EmberRowWeigher *weigher = &self->weigher;
  guint states =
      ember_row_weigher_get_idle_states (weigher, ember_row_get_stack (weigher->track->rows[self->row]));
  EmberWeight weight = { 0 };

  if (states == 0 || weigher->source.kind != EMBER_SOURCE_ELAPSED_SPLIT)
    return 0;

  ember_row_weigher_weigh_clipped (weigher, &self->row_range, self->row, &weight);
  return ember_weight_drop (&weight, states);
}

EmberCallEnding
ember_trace_cursor_get_ending (const EmberTraceCursor *self)
{
  const EmberTrack *track = self->weigher.track;
  EmberOp op = ember_row_get_op (track->rows[self->row]);
  const EmberUnfinishedCall *call =
      op == EMBER_OP_LEAVE
          ? ember_track_find_unfinished (track, ember_row_get_stack (track->rows[self->row - 1]))
          : NULL;

  if (op == EMBER_OP_LIFT)
    return EMBER_CALL_IS_LIFTED;

  return call != NULL && call->first_row < self->row ? EMBER_CALL_IS_UNFINISHED : EMBER_CALL_ENDS;
}

gint64
ember_trace_cursor_get_cpu (const EmberTraceCursor *self, gint64 length_ns)
{
  EmberState state = ember_row_get_state (self->weigher.track->rows[self->row]);
  EmberWeight weight = { 0 };

  if (state == EMBER_STATE_UNKNOWN || self->weigher.source.has_unknown_state)
    return -1;
  if (self->cpu.track != NULL)
    return ember_row_weigher_weigh_clipped (&self->cpu, &self->row_range, self->row, &weight);
  if (!self->has_states)
    return -1;

  return ember_state_is_on_cpu (state) ? length_ns : 0;
}

gboolean
ember_trace_cursor_has_overlaps (const EmberTraceCursor *self)
{
  for (gsize row = self->row; row < self->row_range.end; row++)
    if (ember_row_get_op (self->weigher.track->rows[row]) == EMBER_OP_LIFT)
      return TRUE;

  return FALSE;
}
