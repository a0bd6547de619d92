/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The single calls of a function, or of one call path: their distribution, the extremes, and what sets some
 * of them apart from the rest. Each step reads all rows in the range. Immutable and reference-counted. */

#pragma once

#include "ember-analyzer.h"
#include "ember-comparison.h"

#define EMBER_CALLS_N_SLOWEST 10
#define EMBER_CALLS_MAX_BINS 40

/* A call as the range clips it. */
typedef struct
{
  guint32 thread;
  guint32 depth; /* in the thread's own stack, from 1 */
  EmberRange range;
  const EmberLabels *labels;
  gint64 value;           /* its length in the figure at hand */
  gboolean is_unfinished; /* the recording ended first, so it really took longer */
} EmberCall;

typedef enum
{
  EMBER_FIGURE_DURATION, /* in the query's metric */
  EMBER_FIGURE_SELF,
  EMBER_FIGURE_CPU, /* the part of the duration that was on the CPU; no calls where that is unknown */
  EMBER_N_FIGURES
} EmberFigure;

typedef struct
{
  EmberDurations stats;
  EmberCall shortest;
  EmberCall longest;
} EmberFigureStats;

/* Durations from low to high, both included. */
typedef struct
{
  gint64 low;
  gint64 high;
} EmberBand;

typedef struct
{
  EmberBand band;
  guint64 count;
} EmberBin;

typedef struct
{
  const EmberMetric *metric;
  guint64 count;
  guint64 n_unfinished;
  EmberFigureStats figures[EMBER_N_FIGURES];
  gint64 p50; /* by nearest rank */
  gint64 p90;
  gint64 p99;
  EmberBin bins[EMBER_CALLS_MAX_BINS]; /* neighbours on a logarithmic scale, the shortest first */
  guint n_bins;
  EmberCall slowest[EMBER_CALLS_N_SLOWEST]; /* the slowest first */
  guint n_slowest;
} EmberCalls;

/* All calls of @name; or, if @path is not NULL, those of that node of the query's top-down graph, as
 * ember_callgraph_dup_path() names it. An EMBER_ERROR_USAGE if the metric has no calls. */
EmberCalls *ember_calls_new (EmberAnalyzer *analyzer, const EmberQuery *query, const char *name,
                             const char *const *path, EmberJob *job, GError **error);
void ember_calls_unref (EmberCalls *self);

/* The band that holds the slowest @share of the calls (between 0 and 1), and at least one. */
EmberBand ember_calls_get_slowest_band (const EmberCalls *self, double share);

/* The calls whose durations lie in @band. */
EmberDurations ember_calls_sum_band (const EmberCalls *self, EmberBand band);

/* A label that most of some calls have, and few of the others. */
typedef struct
{
  EmberLabel label;
  guint64 n_chosen;      /* the calls in the band */
  guint64 n_chosen_with; /* those that have it */
  guint64 n_others;
  guint64 n_others_with;
} EmberSharedLabel;

/* The label that best tells the calls in @band from the others. FALSE if none does. */
gboolean ember_calls_find_shared_label (const EmberCalls *self, EmberBand band, EmberSharedLabel *shared);

/* A translated sentence. */
char *ember_shared_label_describe (const EmberSharedLabel *self);

/* Compares, per call, what happened inside the calls in @band ("after") with the other calls ("before"). The
 * divisors of its scaling are the numbers of calls. An EMBER_ERROR_USAGE if either side has none. */
EmberComparison *ember_calls_compare (const EmberCalls *self, EmberBand band, EmberJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCalls, ember_calls_unref)
