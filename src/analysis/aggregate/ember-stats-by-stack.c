/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stats-by-stack.h"

#include <string.h>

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

void
ember_stats_by_stack_end_section (EmberStatsByStack *self)
{
  guint32 *slots = self->slots.data;

  for (gsize i = self->section_start, end = self->n_entries; i < end; i++)
    slots[self->entries[i].stack] = 0;
  self->section_start = self->n_entries;
}

void
ember_stats_by_stack_reset (EmberStatsByStack *self)
{
  ember_stats_by_stack_end_section (self);
  self->n_entries = self->section_start = 0;
  self->idle_weight = 0;
}

void
ember_stats_by_stack_set_section (EmberStatsByStack *self, EmberFrameId group, EmberStackId under)
{
  if (group == self->group && under == self->under)
    return;

  ember_stats_by_stack_end_section (self);
  self->group = group;
  self->under = under;
}

static inline EmberStackEntry *
add_entries (EmberStatsByStack *self, guint32 n_entries)
{
  EmberStackEntry *added;

  self->entries = ember_buffer_ensure (&self->buffer,
                                       ((gsize) self->n_entries + n_entries + 1) * sizeof (EmberStackEntry));
  added = memset (self->entries + self->n_entries, 0, n_entries * sizeof (EmberStackEntry));
  self->n_entries += n_entries;

  for (guint32 i = 0; i < n_entries && (self->under != EMBER_STACK_EMPTY || self->group != EMBER_FRAME_NONE);
       i++)
    {
      added[i].under = self->under;
      added[i].group = self->group;
    }

  return added;
}

EmberStackEntry *
ember_stats_by_stack_append (EmberStatsByStack *self, EmberStackId stack)
{
  EmberStackEntry *entry = add_entries (self, 1);

  entry->stack = stack;
  ((guint32 *) self->slots.data)[stack] = self->n_entries;
  return entry;
}

/* Whether a stack is new cannot be predicted, so the loops that find out have no branch. The first only
 * reads, which lets many slots be on their way from memory at once. */
void
ember_stats_by_stack_index_rows (EmberStatsByStack *self, const EmberRow *rows, guint n_rows,
                                 guint32 *indexes)
{
  const guint32 n_old = self->n_entries;
  guint32 *slots = self->slots.data;
  guint32 missing[EMBER_ROWS_PER_STEP];
  EmberStackId new_stacks[EMBER_ROWS_PER_STEP];
  EmberStackEntry *added;
  gsize n_missing = 0;
  guint32 n_new = 0;

  for (gsize i = 0; i < n_rows; i++)
    {
      guint32 slot = slots[ember_row_get_stack (rows[i])];

      indexes[i] = slot - 1;
      missing[n_missing] = i;
      n_missing += slot == 0;
    }

  for (gsize i = 0; i < n_missing; i++)
    {
      EmberStackId stack = ember_row_get_stack (rows[missing[i]]);
      guint32 slot = slots[stack];
      guint32 is_new = slot == 0;

      new_stacks[n_new] = stack;
      n_new += is_new;
      slots[stack] = slot |= (n_old + n_new) & -is_new;
      indexes[missing[i]] = slot - 1;
    }

  added = add_entries (self, n_new);
  for (guint32 i = 0; i < n_new; i++)
    added[i].stack = new_stacks[i];
}
