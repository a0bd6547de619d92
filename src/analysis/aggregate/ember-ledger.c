/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ledger.h"

void
ember_ledger_init (EmberLedger *self, const EmberProfile *profile)
{
  *self = (EmberLedger){ 0 };
  ember_slab_ensure (&self->slots, profile->n_stacks * sizeof (guint32));
}

void
ember_ledger_clear (EmberLedger *self)
{
  ember_slab_clear (&self->slab);
  ember_slab_clear (&self->slots);
}

static void
end_section (EmberLedger *self)
{
  guint32 *slots = self->slots.data;

  for (; self->section_start < self->n_entries; self->section_start++)
    slots[self->entries[self->section_start].stack] = 0;
}

void
ember_ledger_reset (EmberLedger *self)
{
  end_section (self);
  self->n_entries = self->section_start = 0;
}

void
ember_ledger_set_section (EmberLedger *self, EmberFrameId group, EmberStackId under)
{
  if (group == self->group && under == self->under)
    return;

  end_section (self);
  self->group = group;
  self->under = under;
}

EmberEntry *
ember_ledger_append (EmberLedger *self, EmberStackId stack)
{
  self->entries = ember_slab_ensure (&self->slab, ((gsize) self->n_entries + 1) * sizeof (EmberEntry));
  self->entries[self->n_entries] = (EmberEntry){ .stack = stack, .under = self->under, .group = self->group };
  ((guint32 *) self->slots.data)[stack] = ++self->n_entries;

  return &self->entries[self->n_entries - 1];
}
