/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-joined-track.h"

#define ROWS_PER_POLL ((gsize) 1 << 16)

/* Samplers skip beats, and a short run between two waits often has no sample. Frames that are on the stack
 * on both sides of a hole stay through it, unless it is longer than this many samples. */
#define MAX_HOLE_SAMPLES 10

typedef struct
{
  EmberJoinedTrack *joined;
  const EmberTrackTimeIndex *any; /* for its tree of stacks */
  EmberStackId stack;             /* of the last row */
  gint64 end_ns;                  /* of what is written */
  gint64 sample_ns;               /* how long the latest sample stood for */
} Writer;

static void
add_epoch (EmberJoinedTrack *self, gint64 base_ns)
{
  EmberEpoch *epochs = ember_buffer_ensure (&self->epochs, (self->track.n_epochs + 1) * sizeof (EmberEpoch));

  epochs[self->track.n_epochs] = (EmberEpoch){ self->track.n_rows, base_ns };
  self->track.epochs = epochs;
}

static void
add_row (Writer *self, gint64 time_ns, EmberStackId stack)
{
  EmberTrack *track = &self->joined->track;
  gint64 base_ns = time_ns - (guint32) time_ns;
  EmberRow *rows;

  if (track->n_rows > 0 && stack == self->stack)
    return;

  if (track->n_rows == 0 || track->epochs[track->n_epochs - 1].base_ns != base_ns)
    {
      add_epoch (self->joined, base_ns);
      track->n_epochs++;
    }

  track->rows = rows = ember_buffer_ensure (&self->joined->rows, (track->n_rows + 1) * sizeof (EmberRow));
  rows[track->n_rows++] =
      (EmberRow){ (guint32) time_ns, ember_row_pack (stack, EMBER_STATE_RUNNING, EMBER_OP_NONE) };
  self->stack = stack;
}

static void
add_stretch (Writer *self, gint64 start_ns, gint64 end_ns, EmberStackId stack)
{
  start_ns = MAX (start_ns, self->end_ns);
  if (end_ns <= start_ns)
    return;

  if (start_ns > self->end_ns && self->stack != EMBER_STACK_EMPTY)
    add_row (self, self->end_ns,
             (start_ns - self->end_ns) / MAX_HOLE_SAMPLES < self->sample_ns
                 ? ember_track_time_index_find_common_stack (self->any, self->stack, stack)
                 : EMBER_STACK_EMPTY);

  add_row (self, start_ns, stack);
  self->end_ns = end_ns;
}

static gsize
count_rows (const EmberTrackTimeIndex *index)
{
  return index != NULL ? index->track->n_rows : 0;
}

static gint64
get_start (const EmberTrackTimeIndex *index, gsize row)
{
  return row < count_rows (index) ? ember_track_get_time (index->track, row) : G_MAXINT64;
}

/* Between two waits a track of spans has a row without a stack. */
static gsize
skip_pauses (const EmberTrackTimeIndex *spans, gsize row)
{
  while (row < count_rows (spans) && ember_row_get_stack (spans->track->rows[row]) == EMBER_STACK_EMPTY)
    row++;

  return row;
}

gboolean
ember_joined_track_init (EmberJoinedTrack *self, const EmberTrackTimeIndex *samples,
                         const EmberTrackTimeIndex *spans, EmberJob *job)
{
  Writer writer = { self, samples != NULL ? samples : spans, .end_ns = G_MININT64 };
  gsize sample = 0;
  gsize span = skip_pauses (spans, 0);

  self->track = (EmberTrack){ EMBER_TRACK_SPANS, writer.any->track->thread, writer.any->track->on_timeline };
  if (samples != NULL)
    writer.sample_ns = ember_track_time_index_get_end (samples, 0) - get_start (samples, 0);

  for (gsize step = 1; sample < count_rows (samples) || span < count_rows (spans); step++)
    {
      gint64 sample_start_ns = get_start (samples, sample);
      gint64 span_start_ns = get_start (spans, span);

      if (step % ROWS_PER_POLL == 0 && !ember_job_poll (job))
        return FALSE;

      /* A span is measured and a sample is not, so the span wins where they overlap. */
      if (span == count_rows (spans) || sample_start_ns < span_start_ns)
        {
          gint64 end_ns = ember_track_time_index_get_end (samples, sample);

          add_stretch (&writer, sample_start_ns, MIN (end_ns, span_start_ns),
                       ember_track_time_index_get_stack (samples, sample++));
          writer.sample_ns = end_ns - sample_start_ns;
        }
      else
        {
          add_stretch (&writer, span_start_ns, ember_track_time_index_get_end (spans, span),
                       ember_track_time_index_get_stack (spans, span));
          span = skip_pauses (spans, span + 1);
        }
    }

  add_row (&writer, MAX (writer.end_ns, get_start (writer.any, 0)), EMBER_STACK_EMPTY);
  add_epoch (self, G_MAXINT64);
  return TRUE;
}

void
ember_joined_track_clear (EmberJoinedTrack *self)
{
  ember_buffer_clear (&self->rows);
  ember_buffer_clear (&self->epochs);
}
