/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that is painted for one question. It arrives as one, so the numbers always belong to its query.
 * Immutable and reference-counted. Fields are for reading. */

#pragma once

#include "ember-baseline.h"
#include "ember-search.h"

typedef struct
{
  EmberDocument *document;
  EmberQuery *query;
  EmberBaseline *baseline; /* or NULL */
  EmberCompareMode compare_mode;
  EmberSide side;
  EmberSearch *search; /* or NULL */
} EmberQuestion;

typedef struct
{
  EmberQuestion question;

  /* A result that differs from the one before only in its search or side shares these with it. */
  EmberCallgraph *plain;       /* the query's own graph, whatever it is compared with */
  EmberTable *plain_table;     /* of that graph */
  guint32 heaviest_row;        /* of that table, by self weight; EMBER_NONE if it is empty */
  EmberComparison *comparison; /* NULL without a baseline, and when comparison_error says why */
  char *comparison_error;
  EmberBand band; /* of EMBER_BASELINE_CALLS */

  /* Lent by the above: the comparison's, seen from the question's side, or else the plain ones. */
  EmberCallgraph *graph;
  EmberTable *table;

  /* NULL without a search. The two differ when the graph is of another file. */
  EmberMatches *matches;       /* in the document's profile */
  EmberMatches *graph_matches; /* in the graph's */
  gint64 matched_weight;       /* of the graph */
} EmberResult;

void ember_question_copy (const EmberQuestion *self, EmberQuestion *copy);
void ember_question_clear (EmberQuestion *self);

/* Blocks. Takes over what still holds of @previous, which may be NULL. */
EmberResult *ember_result_new (const EmberQuestion *question, const EmberResult *previous, EmberJob *job,
                               GError **error);
EmberResult *ember_result_ref (EmberResult *self);
void ember_result_unref (EmberResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberResult, ember_result_unref)
