/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Answers queries about one profile: from the cache, else from the range index where there is one, else from
 * the rows. Reference-counted and thread-safe. Work blocks, polls its job and reports progress to it. */

#pragma once

#include "ember-callgraph.h"
#include "ember-job.h"
#include "ember-time-index.h"

typedef struct _EmberAnalyzer EmberAnalyzer;

EmberAnalyzer *ember_analyzer_new (EmberProfile *profile);
EmberAnalyzer *ember_analyzer_ref (EmberAnalyzer *self);
void ember_analyzer_unref (EmberAnalyzer *self);
EmberProfile *ember_analyzer_get_profile (EmberAnalyzer *self);

/* The profile that answers @query: the analyzer's own, or one that is rewritten from it. Graphs and time
 * indexes are of such profiles too. The last few are kept. */
EmberProfile *ember_analyzer_dup_profile (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job,
                                          GError **error);

EmberCallgraph *ember_analyzer_run (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job,
                                    GError **error);

/* Builds the range index for the query's metric, CPU filter and idle time, unless it is there or being built.
 * It costs about two runs over the whole profile, so it pays from the third range on. Queries can run
 * meanwhile. */
void ember_analyzer_build_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job);
gsize ember_analyzer_get_index_size (EmberAnalyzer *self);

/* The time index of the recording, split as @query says and without the time that it hides as idle. A thread
 * with calls and samples is shown by those that the metric counts. The first call builds it. NULL if the job
 * fails. */
EmberTimeIndex *ember_analyzer_dup_time_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job);

/* The same for a flame chart with the filters, labels and markers of @query. Only the latest is kept. */
EmberTimeIndex *ember_analyzer_dup_chart_index (EmberAnalyzer *self, const EmberQuery *query, EmberJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAnalyzer, ember_analyzer_unref)
