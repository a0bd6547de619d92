/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-writer.h"

#include "ember-builder-private.h"

#define MAX_SURVEYED_ROWS 65536

static void
writer_clear (gpointer data)
{
  ember_trie_clear (&((EmberCallWriter *) data)->calls);
}

EmberCallWriter *
ember_call_writer_new (EmberBuilder *builder, guint32 thread)
{
  EmberCallWriter *self =
      (EmberCallWriter *) ember_builder_add_track (builder, sizeof *self, EMBER_TRACK_CALLS, thread);

  self->track_builder.clear = writer_clear;
  self->track_builder.states = 1U << EMBER_STATE_RUNNING;
  self->builder = builder;
  self->time_ns = G_MININT64;
  ember_trie_init (&self->calls);

  return self;
}

void
ember_call_writer_add_cpu_column (EmberCallWriter *self)
{
  if (self->track_builder.columns->len == 0)
    ember_track_builder_add_column (&self->track_builder);
}

void
ember_call_writer_measure (EmberCallWriter *self, guint32 metric, EmberSourceKind kind)
{
  g_return_if_fail (kind != EMBER_SOURCE_NONE && kind != EMBER_SOURCE_CONSTANT);

  if (kind == EMBER_SOURCE_COLUMN || kind == EMBER_SOURCE_ELAPSED_SPLIT)
    ember_call_writer_add_cpu_column (self);
  ember_track_builder_add_source (&self->track_builder,
                                  &(EmberTrackBuilderSource){ .metric = metric, .kind = kind });
}

void
ember_call_writer_set_private_clock (EmberCallWriter *self, guint scale)
{
  self->track_builder.on_timeline = FALSE;
  self->track_builder.time_scale = scale;
}

void
ember_call_writer_set_stateless (EmberCallWriter *self)
{
  self->track_builder.is_stateless = TRUE;
}

void
ember_call_writer_set_estimated (EmberCallWriter *self)
{
  self->track_builder.has_estimated_calls = TRUE;
}

guint32
ember_call_writer_add_node (EmberCallWriter *self, guint64 key)
{
  if (!ember_builder_may_add_stack (self->track_builder.job, self->calls.n_nodes))
    return self->top;

  return ember_trie_add (&self->calls, self->top, key);
}

/* An event that becomes several rows is one repair, not several. */
static gint64
raise_time (EmberCallWriter *self, gint64 time_ns)
{
  self->n_raised += time_ns < self->time_ns;
  return MAX (time_ns, self->time_ns);
}

void
ember_call_writer_leave_to (EmberCallWriter *self, gint64 time_ns, guint32 depth)
{
  if (self->depth > depth)
    time_ns = raise_time (self, time_ns);

  while (self->depth > depth)
    ember_call_writer_leave (self, time_ns);
}

void
ember_call_writer_leave_under (EmberCallWriter *self, gint64 time_ns, guint32 depth)
{
  g_autofree guint64 *lifted = NULL;
  guint32 n_lifted;

  g_return_if_fail (depth >= 1 && depth <= self->depth);

  if (depth == self->depth)
    {
      ember_call_writer_leave (self, time_ns);
      return;
    }

  time_ns = raise_time (self, time_ns);
  n_lifted = self->depth - depth;
  lifted = g_new (guint64, n_lifted);

  for (guint32 i = 0; i < n_lifted; i++)
    {
      lifted[i] = ember_call_writer_get_top (self);
      ember_call_writer_pop (self);
      ember_call_writer_emit (self, time_ns, EMBER_OP_LIFT);
    }

  ember_call_writer_leave (self, time_ns);

  for (guint32 i = n_lifted; i-- > 0;)
    {
      ember_call_writer_push (self, lifted[i]);
      ember_call_writer_emit (self, time_ns, EMBER_OP_PUT_BACK);
    }
}

void
ember_call_writer_leave_unfinished (EmberCallWriter *self, gint64 time_ns)
{
  EmberTrackBuilder *track = &self->track_builder;
  gsize *rows = ember_buffer_ensure (&track->unfinished_rows, (track->n_unfinished + 1) * sizeof *rows);

  rows[track->n_unfinished++] = track->n_rows;
  ember_call_writer_leave (self, MAX (time_ns, self->time_ns));
}

/* The old root becomes the call, under a new root. Rows already written name their nodes, so they need no
 * change. */
void
ember_call_writer_leave_unentered (EmberCallWriter *self, gint64 time_ns, guint64 key)
{
  guint32 call = self->root;

  time_ns = raise_time (self, time_ns);
  ember_call_writer_leave_to (self, time_ns, 0);

  if (!ember_builder_may_add_stack (self->track_builder.job, self->calls.n_nodes))
    return;

  self->root = self->top = ember_trie_add_root (&self->calls);
  self->calls.nodes[call].parent = self->root;
  self->calls.nodes[call].key = key;
  self->n_unentered++;
  ember_call_writer_emit (self, time_ns, EMBER_OP_LEAVE);
}

void
ember_call_writer_label (EmberCallWriter *self, const EmberLabels *labels)
{
  const EmberRow *rows = self->track_builder.rows;
  gsize row = self->n_event_rows;

  if (labels == NULL || row == 0)
    return;

  do
    row--;
  while (row > 0 && ember_row_get_op (rows[row]) == EMBER_OP_PUT_BACK);

  if (ember_row_get_op (rows[row]) == EMBER_OP_NONE)
    return;
  self->has_exit_labels |= ember_row_get_op (rows[row]) == EMBER_OP_LEAVE;
  ember_track_builder_label (&self->track_builder, row, labels);
}

void
ember_call_writer_touch (EmberCallWriter *self, gint64 time_ns)
{
  ember_call_writer_emit (self, time_ns, EMBER_OP_NONE);
}

void
ember_call_writer_set_state (EmberCallWriter *self, gint64 time_ns, EmberState state)
{
  if (state == self->state)
    return;

  self->state = state;
  self->track_builder.states |= 1U << state;
  if (self->track_builder.n_rows == 0)
    return;

  self->time_ns = MAX (time_ns, self->time_ns);
  ember_track_builder_append (&self->track_builder, self->time_ns,
                              ember_row_pack (self->top, state, EMBER_OP_NONE));
}

void
ember_call_writer_add_unknown_cpu (EmberCallWriter *self)
{
  EmberRow *row;

  if (self->n_event_rows == 0)
    return;

  row = &self->track_builder.rows[self->n_event_rows - 1];
  row->word = ember_row_pack (ember_row_get_stack (*row), EMBER_STATE_UNKNOWN, ember_row_get_op (*row));
  self->track_builder.states |= 1U << EMBER_STATE_UNKNOWN;
}

void
ember_call_writer_survey (const EmberCallWriter *self, EmberEventTiming *timing)
{
  const EmberRow *rows = self->track_builder.rows;

  for (gsize i = 1; i < MIN (self->n_event_rows, MAX_SURVEYED_ROWS); i++)
    {
      gboolean is_simultaneous = rows[i].time_low == rows[i - 1].time_low;
      gboolean ends_leaf =
          ember_row_get_op (rows[i]) == EMBER_OP_LEAVE && ember_row_get_op (rows[i - 1]) == EMBER_OP_ENTER;

      timing->n_events++;
      timing->n_simultaneous += is_simultaneous;
      timing->n_leaves += ends_leaf;
      timing->n_empty_leaves += ends_leaf && is_simultaneous;
    }
}

guint32
ember_call_writer_find (const EmberCallWriter *self, guint64 key)
{
  guint32 depth = self->depth;

  for (guint32 node = self->top; depth > 0 && self->calls.nodes[node].key != key; depth--)
    node = self->calls.nodes[node].parent;

  return depth;
}
