/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The waiter of a stack is the code that waited: the stack without the scheduler's frames, and the system
 * call's, on its top. */

#pragma once

#include "ember-traits.h"

/* A plain value that borrows from the profile. */
typedef struct
{
  const EmberStackId *by_stack; /* NULL if every stack is its own waiter */
  const EmberProfile *profile;
  const EmberTraits *traits;
  guint off_states;
  guint unsure_states;
} EmberWaiters;

/* Without the query's hide_scheduler, every stack is its own waiter. */
EmberWaiters ember_waiters_get (const EmberProfile *profile, const EmberQuery *query);

/* The states whose weight on @stack goes to another stack, as bits. Running time never does. */
static inline guint
ember_waiters_get_moved_states (const EmberWaiters *self, EmberStackId stack)
{
  if (self->by_stack == NULL || self->by_stack[stack] == stack)
    return 0;

  return self->traits[self->profile->stacks[stack].frame].traits & EMBER_TRAIT_SWITCH
             ? self->off_states | self->unsure_states
             : self->off_states;
}

/* Where weight on @stack in @state goes. */
static inline EmberStackId
ember_waiters_resolve (const EmberWaiters *self, EmberStackId stack, EmberState state)
{
  return ember_waiters_get_moved_states (self, stack) & 1U << state ? self->by_stack[stack] : stack;
}
