/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a query takes each recorded stack, for the flame chart. Its stacks form a tree of their own, in which
 * the frames of one function are one. Immutable. */

#pragma once

#include "ember-job.h"
#include "ember-query.h"

typedef struct
{
  EmberStack *stacks;
  guint32 n_stacks;
  EmberStackId *places; /* by recorded stack; the empty stack for one whose time is dropped */
} EmberStackMap;

/* NULL if the job fails. */
EmberStackMap *ember_stack_map_new (const EmberProfile *profile, const EmberQuery *query, EmberJob *job);
void ember_stack_map_free (EmberStackMap *self);

/* Whether a map would differ from the recorded stacks. */
gboolean ember_stack_map_is_needed (const EmberProfile *profile, const EmberQuery *query);
