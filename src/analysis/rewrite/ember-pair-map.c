/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pair-map.h"

#define MIN_BITS 6

void
ember_pair_map_clear (EmberPairMap *self)
{
  ember_buffer_clear (&self->slots);
  *self = (EmberPairMap){ 0 };
}

static void
grow (EmberPairMap *self)
{
  g_auto (EmberBuffer) old = self->slots;
  gsize n_old_slots = self->n_bits > 0 ? (gsize) 1 << self->n_bits : 0;

  self->n_bits = MAX (self->n_bits + 2, MIN_BITS);
  self->slots = (EmberBuffer){ 0 };
  ember_buffer_grow (&self->slots, sizeof (EmberPairSlot) << self->n_bits);

  for (gsize i = 0; i < n_old_slots; i++)
    {
      const EmberPairSlot *slot = (const EmberPairSlot *) old.data + i;

      if (slot->value != 0)
        *ember_pair_map_find_slot (self, slot->first, slot->second) = *slot;
    }
}

void
ember_pair_map_add (EmberPairMap *self, guint32 first, guint32 second, guint32 value)
{
  if (++self->n_pairs > ((gsize) 1 << self->n_bits) / 2)
    grow (self);
  *ember_pair_map_find_slot (self, first, second) = (EmberPairSlot){ first, second, value };
}
