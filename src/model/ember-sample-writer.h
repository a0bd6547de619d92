/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writers for stacks that a file gives whole, made with ember_builder_add_stack(). The builder owns them, and
 * they need no closing. */

#pragma once

#include "ember-builder.h"

/* Samples: instants with a weight in each of the writer's metrics. They may come in any order of time. */
typedef struct _EmberSampleWriter EmberSampleWriter;

/* Samples that are not @timed all take the time 0. */
EmberSampleWriter *ember_sample_writer_new (EmberBuilder *builder, guint32 thread, gboolean timed);

/* Every sample weighs @weight in @metric. */
void ember_sample_writer_measure_constant (EmberSampleWriter *self, guint32 metric, gint64 weight);

/* Each sample has its own weight in @metric. Returns its position in the weights of _add(); samples added
 * before weigh 0. */
guint ember_sample_writer_add_column (EmberSampleWriter *self, guint32 metric);

/* The same weights count for @metric as well. In both, EMBER_NONE stands for no metric. */
void ember_sample_writer_share_column (EmberSampleWriter *self, guint column, guint32 metric);

/* From now on the column's weights are in units of 10^-scale; those added so far are converted. */
void ember_sample_writer_raise_scale (EmberSampleWriter *self, guint column, guint scale);

/* @weights has one for each column. */
void ember_sample_writer_add (EmberSampleWriter *self, gint64 time_ns, EmberStackId stack, EmberState state,
                              const gint64 *weights);

/* Gives the sample that was added last its labels, which may be NULL. */
void ember_sample_writer_label (EmberSampleWriter *self, const EmberLabels *labels);

/* Spans: stretches of time spent in one stack, with nothing known about calls. A range clips them. */
typedef struct _EmberSpanWriter EmberSpanWriter;

/* The spans weigh their length in @metric. */
EmberSpanWriter *ember_span_writer_new (EmberBuilder *builder, guint32 thread, guint32 metric);

/* They weigh their length in @metric as well. */
void ember_span_writer_measure (EmberSpanWriter *self, guint32 metric);

/* In time order; what overlaps the span before is cut off. */
void ember_span_writer_add (EmberSpanWriter *self, gint64 start_ns, gint64 end_ns, EmberStackId stack,
                            EmberState state);

/* Gives the span that was added last its labels, which may be NULL. They hang on the row that begins it. */
void ember_span_writer_label (EmberSpanWriter *self, const EmberLabels *labels);
