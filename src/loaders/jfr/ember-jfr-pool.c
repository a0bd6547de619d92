/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-pool.h"

#define FIRST_BITS 4

static gsize
count_slots (const EmberJfrPool *self)
{
  return self->slots != NULL ? (gsize) 1 << self->n_bits : 0;
}

static void
grow (EmberJfrPool *self)
{
  EmberJfrPool old = *self;

  self->n_bits = MAX (old.n_bits + 1, FIRST_BITS);
  self->slots = g_new0 (EmberJfrSlot, (gsize) 1 << self->n_bits);
  for (gsize i = 0; i < count_slots (&old); i++)
    if (old.slots[i].number != 0)
      *ember_jfr_pool_probe (self, old.slots[i].key) = old.slots[i];

  ember_jfr_pool_clear (&old);
}

gboolean
ember_jfr_pool_add (EmberJfrPool *self, guint64 key, guint32 number)
{
  EmberJfrSlot *slot;

  if (self->n_used >= count_slots (self) / 2)
    grow (self);

  slot = ember_jfr_pool_probe (self, key);
  if (slot->number != 0)
    return FALSE;

  *slot = (EmberJfrSlot){ key, number };
  self->n_used++;
  return TRUE;
}

void
ember_jfr_pool_clear (EmberJfrPool *self)
{
  g_clear_pointer (&self->slots, g_free);
}
