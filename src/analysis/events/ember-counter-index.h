/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The extremes and the sum of any run of a counter's values, at a cost that does not follow its length. */

#pragma once

#include "ember-query.h"

typedef struct
{
  guint64 count;
  double min; /* 0 while there are none, as are the others */
  double max;
  double sum;
} EmberCounterStats;

typedef struct _EmberCounterIndex EmberCounterIndex;

/* Of all counters. The first call reads all values. It lives as long as the profile. */
const EmberCounterIndex *ember_counter_index_get (const EmberProfile *profile);

/* Of the values from @first up to @end. */
EmberCounterStats ember_counter_index_sum (const EmberCounterIndex *self, guint32 index, gsize first,
                                           gsize end);

/* Of the values in @range. None is carried in from before. */
EmberCounterStats ember_counter_index_sum_range (const EmberCounterIndex *self, guint32 index,
                                                 EmberRange range);
