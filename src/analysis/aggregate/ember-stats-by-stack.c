/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stats-by-stack.h"

void
ember_stats_by_stack_init (EmberStatsByStack *self, const EmberProfile *profile)
{
  *self = (EmberStatsByStack){ 0 };
  ember_buffer_ensure (&self->slots, profile->n_stacks * sizeof (guint32));
}

void
ember_stats_by_stack_clear (EmberStatsByStack *self)
{
  ember_buffer_clear (&self->buffer);
  ember_buffer_clear (&self->slots);
}

static void
end_section (EmberStatsByStack *self)
{
  guint32 *slots = self->slots.data;

  for (; self->section_start < self->n_entries; self->section_start++)
    slots[self->entries[self->section_start].stack] = 0;
}

void
ember_stats_by_stack_reset (EmberStatsByStack *self)
{
  end_section (self);
  self->n_entries = self->section_start = 0;
  self->idle_weight = 0;
}

void
ember_stats_by_stack_set_section (EmberStatsByStack *self, EmberFrameId group, EmberStackId under)
{
  if (group == self->group && under == self->under)
    return;

  end_section (self);
  self->group = group;
  self->under = under;
}

EmberStackEntry *
ember_stats_by_stack_append (EmberStatsByStack *self, EmberStackId stack)
{
  self->entries =
      ember_buffer_ensure (&self->buffer, ((gsize) self->n_entries + 1) * sizeof (EmberStackEntry));
  self->entries[self->n_entries] =
      (EmberStackEntry){ .stack = stack, .under = self->under, .group = self->group };
  ((guint32 *) self->slots.data)[stack] = ++self->n_entries;

  return &self->entries[self->n_entries - 1];
}
