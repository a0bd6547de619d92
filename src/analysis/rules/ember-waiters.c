/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-waiters.h"

static gpointer
find_waiters (const EmberProfile *profile, gconstpointer unused)
{
  const EmberTraits *traits = ember_traits_get (profile);
  EmberStackId *waiters = g_atomic_rc_box_alloc0 (profile->n_stacks * sizeof (EmberStackId));
  g_autofree guint8 *has_user_code = g_new0 (guint8, profile->n_stacks);

  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    {
      EmberStackId parent = profile->stacks[id].parent;
      EmberTraits top = traits[profile->stacks[id].frame];
      gboolean is_kernel = top.origin == EMBER_ORIGIN_KERNEL;

      /* A page fault is no call that the program made, so its frame stays to give the reason. A thread of the
       * kernel has nothing but kernel frames to be named after. */
      gboolean goes = (top.traits & (EMBER_TRAIT_SWITCH | EMBER_TRAIT_PLUMBING))
                      || (is_kernel && has_user_code[parent] && !(top.traits & EMBER_TRAIT_FAULT));

      has_user_code[id] = has_user_code[parent] || !is_kernel;
      waiters[id] = goes && parent != EMBER_STACK_EMPTY ? waiters[parent] : id;
    }

  return waiters;
}

EmberWaiters
ember_waiters_get (const EmberProfile *profile, const EmberQuery *query)
{
  const EmberMetric *metric = &profile->metrics[ember_query_find_metric (query, profile)];

  if (!query->hide_scheduler || !ember_metric_can_wait (metric))
    return (EmberWaiters){ NULL };

  return (EmberWaiters){
    .by_stack = ember_profile_get_derived (profile, "waiters", find_waiters, NULL),
    .profile = profile,
    .traits = ember_traits_get (profile),
    .off_states = ember_metric_get_off_states (metric),
    .unsure_states = ember_metric_get_unsure_states (metric),
  };
}
