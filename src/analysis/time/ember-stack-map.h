/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a query takes each recorded stack, for the flame chart. Its stacks form a tree of their own, in which
 * the frames of one function are one. Immutable. */

#pragma once

#include "ember-idle.h"
#include "ember-job.h"
#include "ember-waiters.h"

typedef struct
{
  EmberStack *stacks;
  guint32 n_stacks;
  EmberStackId *places; /* by recorded stack; the empty stack for one whose time is dropped */

  /* What happens to a stack before that, depending on the thread's state in `metric`. */
  guint32 metric;
  EmberIdle *idle; /* may be NULL */
  EmberWaiters waiters;
} EmberStackMap;

/* The metric by which a chart tells waiting from work, whichever is chosen: the first that has waits. */
const char *ember_stack_map_pick_metric (const EmberProfile *profile);

/* NULL if the job fails. */
EmberStackMap *ember_stack_map_new (const EmberProfile *profile, const EmberQuery *query, EmberJob *job);
void ember_stack_map_free (EmberStackMap *self);

/* Whether a map would differ from the recorded stacks. */
gboolean ember_stack_map_is_needed (const EmberProfile *profile, const EmberQuery *query);
