/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When the selected function, or the search's matches, ran on some threads. Finding that out reads every row
 * in the range, so a worker does it, and the last answer is stretched to fit while the next is on its way. */

#pragma once

#include "ember-time-index.h"

typedef struct
{
  EmberTimeIndex *time_index;
  EmberSearch *search;
  EmberBy by;
  GArray *threads; /* guint32 */
  EmberRange range;
  guint n_bins;
} EmberMatchDensityQuestion;

typedef struct _EmberMatchDensity EmberMatchDensity;

/* Refers to what @question points to. */
EmberMatchDensityQuestion *ember_match_density_question_copy (const EmberMatchDensityQuestion *question);
void ember_match_density_question_free (EmberMatchDensityQuestion *self);

/* Blocks. NULL if the job fails. */
EmberMatchDensity *ember_match_density_new (const EmberMatchDensityQuestion *question, EmberJob *job);
EmberMatchDensity *ember_match_density_ref (EmberMatchDensity *self);
void ember_match_density_unref (EmberMatchDensity *self);

/* For each of @n_columns equal parts of @range, the share of the time, from 0 to 1. */
void ember_match_density_get_shares (const EmberMatchDensity *self, guint32 thread, EmberRange range,
                                     guint n_columns, float *shares);
