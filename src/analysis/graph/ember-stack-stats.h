/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sums that a query adds up. All are exact and merge in any order, which lets the index stand in for
 * rows. */

#pragma once

#include "ember-profile.h"

__extension__ typedef unsigned __int128 EmberWide __attribute__ ((aligned (8)));

/* A weight in a metric, split by what the thread was doing. In a metric without states it is all "running".
 */
typedef struct
{
  gint64 by_state[EMBER_N_STATES];
} EmberWeight;

/* The lengths of some calls, in a metric, as clipped by the range. */
typedef struct
{
  guint64 count;
  gint64 min; /* 0 while there are none */
  gint64 max;
  EmberWide sum;
  EmberWide squares; /* sticks at its maximum */
} EmberDurations;

typedef struct
{
  EmberWeight self;
  EmberDurations calls;
} EmberStackStats;

typedef struct
{
  EmberStackStats stats;
  EmberStackId
      stack; /* in the profile; ember-build-tree.h turns it into a node of the graph, or EMBER_NONE */
  EmberStackId under; /* the calls that a grafted sample hangs under */
  EmberFrameId group;
} EmberStackEntry;

static inline gint64
ember_weight_get_on_cpu (const EmberWeight *self)
{
  return self->by_state[EMBER_STATE_RUNNING] + self->by_state[EMBER_STATE_SYSCALL]
         + self->by_state[EMBER_STATE_INTERRUPTED];
}

static inline gint64
ember_weight_get_off_cpu (const EmberWeight *self)
{
  return self->by_state[EMBER_STATE_WAIT_CPU] + self->by_state[EMBER_STATE_BLOCKED]
         + self->by_state[EMBER_STATE_OFF_CPU];
}

static inline gint64
ember_weight_get_sum (const EmberWeight *self)
{
  return ember_weight_get_on_cpu (self) + ember_weight_get_off_cpu (self)
         + self->by_state[EMBER_STATE_UNKNOWN];
}

static inline gboolean
ember_weight_is_zero (const EmberWeight *self)
{
  gint64 bits = 0;

  for (guint i = 0; i < EMBER_N_STATES; i++)
    bits |= self->by_state[i];

  return bits == 0;
}

static inline void
ember_weight_merge (EmberWeight *self, const EmberWeight *other)
{
  for (guint i = 0; i < EMBER_N_STATES; i++)
    self->by_state[i] += other->by_state[i];
}

/* Whether it has weight or calls, and a stack that they belong to. */
static inline gboolean
ember_stack_entry_counts (const EmberStackEntry *self)
{
  return self->stack != EMBER_STACK_EMPTY
         && (self->stats.calls.count > 0 || !ember_weight_is_zero (&self->stats.self));
}

/* Takes out the weight of some states, given as bits, and returns it. */
static inline EmberWeight
ember_weight_take (EmberWeight *self, guint states)
{
  EmberWeight taken = { 0 };

  for (guint i = 0; i < EMBER_N_STATES; i++)
    if (states & 1U << i)
      {
        taken.by_state[i] = self->by_state[i];
        self->by_state[i] = 0;
      }

  return taken;
}

/* The same, for a caller that needs only the sum. */
static inline gint64
ember_weight_drop (EmberWeight *self, guint states)
{
  EmberWeight taken = ember_weight_take (self, states);

  return ember_weight_get_sum (&taken);
}

static inline void
ember_durations_merge (EmberDurations *self, const EmberDurations *other)
{
  if (other->count == 0)
    return;

  self->min = self->count == 0 ? other->min : MIN (self->min, other->min);
  self->max = MAX (self->max, other->max);
  self->count += other->count;
  self->sum += other->sum;
  self->squares += other->squares;
  if (G_UNLIKELY (self->squares < other->squares))
    self->squares = ~(EmberWide) 0;
}

static inline void
ember_durations_add (EmberDurations *self, gint64 length)
{
  guint64 value = length;

  /* Without a branch on whether it is the first. */
  self->min = MIN (self->min | (self->count == 0 ? G_MAXINT64 : 0), length);
  self->max = MAX (self->max, length);
  self->count++;
  self->sum += value;
  if (G_UNLIKELY (__builtin_add_overflow (self->squares, (EmberWide) value * value, &self->squares)))
    self->squares = ~(EmberWide) 0;
}

/* NaN without calls. */
long double ember_durations_get_mean (const EmberDurations *self);

/* The sample standard deviation; NaN for fewer than three calls. */
long double ember_durations_get_deviation (const EmberDurations *self);
