/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stack-map.h"

#include "ember-build-tree.h"

const char *
ember_stack_map_pick_metric (const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_metrics; i++)
    if (ember_metric_can_wait (&profile->metrics[i]))
      return profile->metrics[i].name;

  return NULL;
}

EmberStackMap *
ember_stack_map_new (const EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  g_auto (EmberStatsByStack) by_stack = { 0 };
  g_auto (EmberTree) tree = { 0 };
  EmberStackMap *self;

  if (!ember_build_tree_of_stacks (&tree, &by_stack, profile, query, job))
    return NULL;

  self = g_new0 (EmberStackMap, 1);
  self->metric = ember_query_find_metric (query, profile);
  self->idle = ember_idle_dup (profile, query);
  self->waiters = ember_waiters_get (profile, query);
  self->n_stacks = tree.n_nodes;
  self->stacks = ember_tree_dup_stacks (&tree);
  self->places = g_new0 (EmberStackId, profile->n_stacks);
  for (EmberStackId id = 0; id < profile->n_stacks; id++)
    if (by_stack.entries[id].stack != EMBER_NONE)
      self->places[id] = by_stack.entries[id].stack;

  return self;
}

void
ember_stack_map_free (EmberStackMap *self)
{
  ember_idle_unref (self->idle);
  g_free (self->stacks);
  g_free (self->places);
  g_free (self);
}

gboolean
ember_stack_map_is_needed (const EmberProfile *profile, const EmberQuery *query)
{
  g_autoptr (EmberIdle) idle = ember_idle_dup (profile, query);

  return query->filters->len > 0 || query->own_code || idle != NULL
         || ember_waiters_get (profile, query).by_stack != NULL
         || ember_tree_merges_frames (profile, query->by);
}
