/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sample-writer.h"

#include "ember-builder-private.h"

struct _EmberSampleWriter
{
  EmberTrackBuilder track_builder;
  gint64 previous_ns;
};

struct _EmberSpanWriter
{
  EmberTrackBuilder track_builder;
  gint64 previous_ns;
  gboolean has_last; /* the span that was added last has made rows */
};

EmberSampleWriter *
ember_sample_writer_new (EmberBuilder *builder, guint32 thread, gboolean timed)
{
  EmberSampleWriter *self =
      (EmberSampleWriter *) ember_builder_add_track (builder, sizeof *self, EMBER_TRACK_SAMPLES, thread);

  self->track_builder.on_timeline = timed;
  self->previous_ns = G_MININT64;

  return self;
}

void
ember_sample_writer_measure_constant (EmberSampleWriter *self, guint32 metric, gint64 weight)
{
  EmberTrackBuilderSource source = { .metric = metric, .kind = EMBER_SOURCE_CONSTANT, .constant = weight };

  ember_track_builder_add_source (&self->track_builder, &source);
}

guint
ember_sample_writer_add_column (EmberSampleWriter *self, guint32 metric)
{
  guint column = ember_track_builder_add_column (&self->track_builder);

  ember_sample_writer_share_column (self, column, metric);
  return column;
}

void
ember_sample_writer_share_column (EmberSampleWriter *self, guint column, guint32 metric)
{
  EmberTrackBuilderSource source = { .metric = metric, .kind = EMBER_SOURCE_COLUMN, .column = column };

  if (metric != EMBER_NONE)
    ember_track_builder_add_source (&self->track_builder, &source);
}

void
ember_sample_writer_raise_scale (EmberSampleWriter *self, guint column, guint scale)
{
  ember_track_builder_raise_scale (&self->track_builder, column, scale);
}

void
ember_sample_writer_add (EmberSampleWriter *self, gint64 time_ns, EmberStackId stack, EmberState state,
                         const gint64 *weights)
{
  EmberTrackBuilder *track_builder = &self->track_builder;

  if (!track_builder->on_timeline)
    time_ns = 0;

  if (!ember_track_builder_append (track_builder, time_ns, ember_row_pack (stack, state, EMBER_OP_NONE)))
    return;

  for (guint i = 0; i < track_builder->columns->len; i++)
    ember_track_builder_get_column (track_builder, i)[track_builder->n_rows - 1] = weights[i];

  track_builder->states |= 1U << state;
  track_builder->unsorted |= time_ns < self->previous_ns;
  self->previous_ns = time_ns;
}

void
ember_sample_writer_label (EmberSampleWriter *self, const EmberLabels *labels)
{
  if (self->track_builder.n_rows > 0)
    ember_track_builder_label (&self->track_builder, self->track_builder.n_rows - 1, labels);
}

EmberSpanWriter *
ember_span_writer_new (EmberBuilder *builder, guint32 thread, guint32 metric)
{
  EmberSpanWriter *self =
      (EmberSpanWriter *) ember_builder_add_track (builder, sizeof *self, EMBER_TRACK_SPANS, thread);

  ember_span_writer_measure (self, metric);
  self->previous_ns = G_MININT64;

  return self;
}

void
ember_span_writer_measure (EmberSpanWriter *self, guint32 metric)
{
  ember_track_builder_add_source (
      &self->track_builder, &(EmberTrackBuilderSource){ .metric = metric, .kind = EMBER_SOURCE_ELAPSED });
}

void
ember_span_writer_add (EmberSpanWriter *self, gint64 start_ns, gint64 end_ns, EmberStackId stack,
                       EmberState state)
{
  start_ns = MAX (start_ns, self->previous_ns);
  self->has_last = end_ns > start_ns
                   && ember_track_builder_append (&self->track_builder, start_ns,
                                                  ember_row_pack (stack, state, EMBER_OP_NONE))
                   && ember_track_builder_append (&self->track_builder, end_ns,
                                                  ember_row_pack (EMBER_STACK_EMPTY, state, EMBER_OP_NONE));
  if (!self->has_last)
    return;

  self->track_builder.states |= 1U << state;
  self->previous_ns = end_ns;
}

void
ember_span_writer_label (EmberSpanWriter *self, const EmberLabels *labels)
{
  if (self->has_last)
    ember_track_builder_label (&self->track_builder, self->track_builder.n_rows - 2, labels);
}
