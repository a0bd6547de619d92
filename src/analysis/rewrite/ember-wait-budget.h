/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How much following waits may cost, and what is given up to keep to that.
 *
 * A thousand threads that wait for one would each copy its rows, and chains multiply stacks. Where an attempt
 * passes the budget, the next looks at the wakers less often, only names those of short waits, or follows
 * shorter chains. */

#pragma once

#include "ember-profile.h"

#define EMBER_WAIT_MAX_CHAIN 64

/* Ten for each power of ten of nanoseconds. */
#define EMBER_WAIT_N_LENGTHS 190

/* What an attempt has done. */
typedef struct
{
  guint64 n_rows;   /* that it has read */
  guint64 n_looks;  /* readings of what a waker was doing */
  guint32 n_stacks; /* new ones, but not those of short waits: each look makes at most one of these */
  guint32 stacks_by_length[EMBER_WAIT_N_LENGTHS];
  gboolean has_cut_chain;
} EmberWaitCost;

typedef struct
{
  guint max_chain;
  gint64 step_ns; /* wakers are looked at only at multiples of it */

  /*< private >*/
  const EmberProfile *profile;
  gint64 min_wait_ns;
  guint64 max_looks;
  guint32 max_stacks;
  guint n_raises; /* of min_wait_ns */
} EmberWaitBudget;

/* At first nothing is given up but chains beyond EMBER_WAIT_MAX_CHAIN. */
void ember_wait_budget_init (EmberWaitBudget *self, const EmberProfile *profile);

/* Readies it for the attempt after one that has passed it. In the end some attempt succeeds. */
void ember_wait_budget_relax (EmberWaitBudget *self, const EmberWaitCost *cost);

/* Translated sentences on what a finished attempt has given up, or NULL. */
char *ember_wait_budget_describe (const EmberWaitBudget *self, const EmberWaitCost *cost);

void ember_wait_cost_add_stacks (EmberWaitCost *self, gint64 wait_ns, guint32 n_stacks);

static inline gboolean
ember_wait_budget_is_passed (const EmberWaitBudget *self, guint64 n_looks, guint64 n_stacks)
{
  return n_looks > self->max_looks || n_stacks > self->max_stacks;
}

/* Whether a wait of this length gains only its waker's name and state. */
static inline gboolean
ember_wait_budget_is_short (const EmberWaitBudget *self, gint64 wait_ns)
{
  return wait_ns < self->min_wait_ns;
}
