/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-samples.h"

#include "ember-numbers.h"
#include "ember-stack-table.h"

static void
add_table_samples (EmberTrace *self, EmberBuilder *builder, GPtrArray *by_thread, EmberV8Counts *counts)
{
  g_autoptr (EmberStackTable) stacks = ember_stack_table_new (builder);
  g_autofree guint32 *rows = g_new0 (guint32, ember_strings_get_count (self->strings));
  const EmberTraceStackFrame *frames = (gpointer) self->stack_frames->data;

  /* Unknown ids map to row 0, which is marked as broken. */
  ember_stack_table_add (stacks, EMBER_NONE, EMBER_NONE);
  for (guint i = 0; i < self->stack_frames->len; i++)
    rows[frames[i].id] = i + 1;
  for (guint i = 0; i < self->stack_frames->len; i++)
    ember_stack_table_add (stacks, frames[i].parent_id != 0 ? rows[frames[i].parent_id] : EMBER_NONE,
                           ember_trace_add_frame (self, builder, frames[i].name));

  for (guint i = 0; i < self->samples->len; i++)
    {
      const EmberTraceSample *read = &g_array_index (self->samples, EmberTraceSample, i);
      EmberV8Sample sample = { read->time_ns, ember_stack_table_resolve (stacks, rows[read->frame_id]),
                               EMBER_STATE_RUNNING, read->weight, read->labels };

      if (sample.stack == EMBER_NONE || sample.time_ns == EMBER_JSON_MISSING || sample.weight < 0)
        counts->n_broken++;
      else
        g_array_append_val (ember_v8_ensure_samples (by_thread, read->thread), sample);
    }

  counts->n_samples += self->samples->len;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberV8Sample *) a)->time_ns, ((const EmberV8Sample *) b)->time_ns);
}

GPtrArray *
ember_trace_resolve_samples (EmberTrace *self, EmberBuilder *builder)
{
  EmberV8Counts counts = { 0 };
  GPtrArray *by_thread;

  for (guint i = 0; i < self->pieces->len; i++)
    {
      EmberV8Piece *piece = &g_array_index (self->pieces, EmberV8Piece, i);

      piece->process = ember_trace_get_thread (self, piece->thread)->pid;

      /* A malformed event may have been a piece with nodes. */
      piece->content->is_mended = piece->content->has_mended_nodes = self->counts.n_malformed > 0;
    }

  by_thread = ember_v8_join_pieces (self->pieces, self->threads->len, builder, &counts);
  if (self->samples->len > 0)
    add_table_samples (self, builder, by_thread, &counts);
  ember_v8_report (&counts, builder);

  for (guint i = 0; i < by_thread->len; i++)
    if (by_thread->pdata[i] != NULL)
      g_array_sort (by_thread->pdata[i], compare_samples);

  return by_thread;
}
