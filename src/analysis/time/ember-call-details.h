/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is known of one call in a chart besides its time: its labels, the flows that begin or end in it, and
 * the threads that it waited for. Times count from the profile's start. Immutable and reference-counted. */

#pragma once

#include "ember-time-index.h"

/* A stretch in which a thread was blocked. */
typedef struct
{
  guint32 thread;
  guint32 waker; /* a thread, EMBER_WAKER_INTERRUPT or EMBER_NONE */
  EmberRange range;
} EmberWait;

/* FALSE if the thread was not blocked then, or the profile has no wakeups. */
gboolean ember_wait_find (const EmberProfile *profile, guint32 thread, gint64 time_ns, EmberWait *wait);

/* A part of a wait for which a call waited, directly or through other threads. */
typedef struct
{
  EmberWait wait;
  EmberRange part;
  guint parent; /* the step whose waker this wait is of, or EMBER_NONE */
} EmberChainStep;

typedef struct
{
  EmberTimeIndex *time_index;
  EmberBox box;
  const EmberLabels *labels;
  GArray *flows; /* EmberFlow: those that lead out of it, then those that lead in */
  guint n_flows_out;
  gboolean has_wait;
  EmberWait wait; /* the one that was pointed at, else its longest */
  GArray *chain;  /* EmberChainStep: that wait first, and only the longest of many */
} EmberCallDetails;

/* @box has its exact ends. @pointed_ns may lie outside it. The cost is bounded, so this can run while
 * drawing. */
EmberCallDetails *ember_call_details_new (EmberTimeIndex *time_index, const EmberBox *box, gint64 pointed_ns);
EmberCallDetails *ember_call_details_ref (EmberCallDetails *self);
void ember_call_details_unref (EmberCallDetails *self);

static inline gboolean
ember_call_details_is_empty (const EmberCallDetails *self)
{
  return self == NULL || (self->labels == NULL && self->flows->len == 0 && !self->has_wait);
}

/* Where its first flow leads; or where the first flow into it began. FALSE if it has none. */
gboolean ember_call_details_follow (const EmberCallDetails *self, gboolean forward, guint32 *thread,
                                    gint64 *time_ns);

/* Makes the first _new() for a profile as quick as the others. */
void ember_call_details_prepare (const EmberProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCallDetails, ember_call_details_unref)
