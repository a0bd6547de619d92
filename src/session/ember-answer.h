/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The graph or the comparison that a request asks for: what is shown, printed and exported. It holds a
 * reference to each of its fields, so a caller that has them already can also fill one in and lend it. */

#pragma once

#include "ember-request.h"
#include "ember-time-index.h"

typedef struct
{
  EmberAnalyzer *analyzer;     /* of the graph's profile */
  EmberCallgraph *graph;       /* in a comparison, that of the request's side */
  EmberComparison *comparison; /* or NULL */
  EmberTimeIndex *time_index;  /* of that profile if one is at hand; else NULL, and a chart makes its own */
} EmberAnswer;

/* @base_analyzer is that of the request's base files, or NULL if it has none. Blocks. */
EmberAnswer *ember_answer_new (const EmberRequest *request, EmberAnalyzer *analyzer,
                               EmberAnalyzer *base_analyzer, EmberJob *job, GError **error);
void ember_answer_free (EmberAnswer *self);

/* Whether the answer for @profile is a comparison with the "before" that the file carries itself. */
gboolean ember_answer_uses_own_baseline (const EmberRequest *request, const EmberProfile *profile);

/* The comparison's table, or a new one of the graph. */
EmberTable *ember_answer_dup_table (const EmberAnswer *self);

/* The row numbers (guint32) of @table that the request's search keeps, in its order. An EMBER_ERROR_USAGE if
 * the table lacks the column to sort by. */
GArray *ember_answer_choose_rows (const EmberRequest *request, const EmberTable *table, GError **error);

/* The same weights as a top-down graph of frames merged @by and grouped so. Some calls of a function are no
 * query's answer: their graph stays merged and grouped as it is. */
EmberCallgraph *ember_answer_dup_graph (const EmberAnswer *self, EmberBy by, EmberGrouping grouping,
                                        EmberJob *job, GError **error);

static inline gboolean
ember_answer_compares_calls (const EmberAnswer *self)
{
  return self->comparison != NULL && self->comparison->scaling.mode == EMBER_COMPARE_PER_CALL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAnswer, ember_answer_free)
