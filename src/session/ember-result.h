/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The answer to a request: what is painted, printed and exported, by both programs. Immutable and
 * reference-counted. Fields are for reading. */

#pragma once

#include "ember-baseline.h"

typedef struct
{
  EmberRequest *request; /* only its parts in EMBER_REQUEST_ANSWERED count */
  EmberDocument *document;
  EmberDocument *base; /* of the request's base files, or NULL */

  /* A result that differs from the one before only in its search or side shares these with it. */
  EmberCallgraph *plain;       /* the query's own graph, whatever it is compared with */
  EmberComparison *comparison; /* NULL without a baseline, and when comparison_error says why */
  GError *comparison_error;
  EmberBand band;                /* of the calls that are compared */
  EmberSharedLabel shared_label; /* of those; its key is NULL if they share none */

  /* Borrowed from the above: the graph of the request's side, and the analyzer of its profile. For both sides
   * that is the graph of after, and only what is drawn, and listed as a tree, has the paths of both. */
  EmberCallgraph *graph;
  EmberAnalyzer *analyzer;
  EmberCallgraph *drawn;

  /* NULL without a search. The kinds of matches differ when a graph is of another file. */
  EmberSearch *search;
  EmberMatches *matches;       /* in the plain graph's profile */
  EmberMatches *graph_matches; /* in the graph's */
  EmberMatches *drawn_matches; /* in the drawn graph's */
  EmberMatches *base_matches;  /* in the baseline's; NULL without a comparison */
  gint64 matched_weight;       /* of the graph */
  EmberChange matched_change;  /* in a comparison, of the drawn paths */

  EmberPairing *pairing; /* from the document to the base; NULL without one */

  /*< private >*/
  EmberTable *plain_table;
  char *caveat;
} EmberResult;

/* Blocks. Takes over what still holds of @previous, which may be NULL. A comparison that cannot be made is no
 * error: the result then shows the plain graph. */
EmberResult *ember_result_new (const EmberRequest *request, EmberDocument *document, EmberDocument *base,
                               const EmberResult *previous, EmberJob *job, GError **error);

/* Returns NULL for NULL. */
EmberResult *ember_result_ref (EmberResult *self);
void ember_result_unref (EmberResult *self);

/* The table of the plain graph; and the comparison's, or else that one. Most exports need neither, so the
 * first call makes it, and blocks. */
EmberTable *ember_result_get_plain_table (const EmberResult *self);
EmberTable *ember_result_get_table (const EmberResult *self);

/* The weights of its graph as a top-down graph of frames merged @by and grouped so. No query selects single
 * calls, so for a comparison of calls it returns the graph as it is. */
EmberCallgraph *ember_result_dup_graph (const EmberResult *self, EmberBy by, EmberGrouping grouping,
                                        EmberJob *job, GError **error);

/* Builds the range indexes that make other ranges of the same request quick. Blocks. */
void ember_result_build_indexes (const EmberResult *self, EmberJob *job);

/* A translated sentence on how the result differs from what was asked for, or NULL. */
const char *ember_result_get_caveat (const EmberResult *self);

/* A translated sentence for wherever its graph or call tree is shown, if that is an estimate; else NULL. */
const char *ember_result_describe_estimate (const EmberResult *self);

static inline gboolean
ember_result_compares_calls (const EmberResult *self)
{
  return self->comparison != NULL && self->comparison->scaling.mode == EMBER_COMPARE_PER_CALL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberResult, ember_result_unref)
