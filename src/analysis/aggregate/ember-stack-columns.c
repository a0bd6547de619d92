/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stack-columns.h"

#define ENTRIES_PER_STEP 128

EmberStackColumns *
ember_stack_columns_new (const EmberStatsByStack *by_stack)
{
  EmberStackColumns *self = g_malloc0 (sizeof *self + by_stack->n_entries * sizeof (EmberStackId));

  self->stats.n_expected = by_stack->n_entries;
  for (guint32 first = 0; first < by_stack->n_entries; first += ENTRIES_PER_STEP)
    {
      EmberStackEntry step[ENTRIES_PER_STEP];
      guint32 n_kept = 0;

      for (guint32 i = first; i < MIN (first + ENTRIES_PER_STEP, by_stack->n_entries); i++)
        if (ember_stack_entry_counts (&by_stack->entries[i]))
          {
            step[n_kept++] = (EmberStackEntry){ by_stack->entries[i].stats, .stack = self->n_stacks };
            self->stacks[self->n_stacks++] = by_stack->entries[i].stack;
          }
      ember_node_stats_add (&self->stats, step, n_kept);
    }

  ember_node_stats_seal (&self->stats, self->n_stacks);
  return g_realloc (self, sizeof *self + self->n_stacks * sizeof (EmberStackId));
}

void
ember_stack_columns_free (EmberStackColumns *self)
{
  ember_node_stats_clear (&self->stats);
  g_free (self);
}

gsize
ember_stack_columns_get_size (const EmberStackColumns *self)
{
  return sizeof *self + self->n_stacks * sizeof (EmberStackId) + ember_node_stats_get_size (&self->stats);
}
