/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a weight before and a weight after are made comparable, and whether their difference means anything. */

#pragma once

#include "ember-callgraph.h"

typedef enum
{
  EMBER_COMPARE_ABSOLUTE,
  EMBER_COMPARE_SHARES,   /* each side as a fraction of its own total */
  EMBER_COMPARE_PER_CALL, /* each side divided by its number of calls; see ember-calls.h */
} EmberCompareMode;

typedef struct
{
  gint64 total;
  long double divisor;      /* weight / divisor is comparable */
  EmberWeight by_state;     /* of the total */
  double weight_per_sample; /* 0 unless the weights come from samples */
  guint sampled_states;
} EmberScalingSide;

typedef struct
{
  EmberCompareMode mode;
  EmberUnit unit;
  EmberScalingSide before;
  EmberScalingSide after;
} EmberScaling;

/* Values are whole units (nanoseconds, bytes, counts), or fractions of 1 for shares. */
typedef struct
{
  long double before;
  long double after;
  long double change;
  gboolean is_noise; /* sampling alone would give a change this large more than one time in twenty */
} EmberChange;

/* The numbers of calls count only for EMBER_COMPARE_PER_CALL. */
EmberScaling ember_scaling_make (const EmberCallgraph *before, const EmberCallgraph *after,
                                 EmberCompareMode mode, guint64 n_calls_before, guint64 n_calls_after);
EmberChange ember_scaling_compare (const EmberScaling *self, const EmberWeight *before,
                                   const EmberWeight *after);
EmberChange ember_scaling_compare_totals (const EmberScaling *self);

/* For weights whose states are not known. They are not tested for noise. */
EmberChange ember_scaling_compare_sums (const EmberScaling *self, gint64 before, gint64 after);

/* One of a change's values, for people and for programs. A @signed_ one shows its plus. */
char *ember_scaling_format (const EmberScaling *self, long double value, gboolean signed_);
char *ember_scaling_print (const EmberScaling *self, long double value);

/* The change as a fraction of what was before: infinite for what is new, and NaN if both sides are 0. */
long double ember_change_get_growth (const EmberChange *self);

/* "−89%", "+4.2%", "12×" or "new"; empty for NaN. */
char *ember_format_growth (long double growth);

static inline gboolean
ember_scaling_tests_noise (const EmberScaling *self)
{
  return self->before.weight_per_sample > 0 && self->after.weight_per_sample > 0;
}
