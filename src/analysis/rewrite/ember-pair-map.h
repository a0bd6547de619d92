/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Maps pairs of ids to ids other than 0. The pairs lie in the slots, so a lookup misses the cache once at
 * most, where one in an EmberTrie misses it in the slot and again in the node. Starts from zeroes. */

#pragma once

#include "ember-buffer.h"

typedef struct
{
  guint32 first;
  guint32 second;
  guint32 value; /* 0 in a free slot */
} EmberPairSlot;

typedef struct
{
  /*< private >*/
  EmberBuffer slots;
  guint n_bits; /* of a slot's index */
  gsize n_pairs;
} EmberPairMap;

void ember_pair_map_clear (EmberPairMap *self);

/* The pair must be new. */
void ember_pair_map_add (EmberPairMap *self, guint32 first, guint32 second, guint32 value);

/* The slot that has the pair, or the free one where it belongs. The map must have slots. */
static inline EmberPairSlot *
ember_pair_map_find_slot (const EmberPairMap *self, guint32 first, guint32 second)
{
  guint64 hash = ((guint64) first << 32 | second) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  for (gsize i = hash >> (64 - self->n_bits);; i++)
    {
      EmberPairSlot *slot = (EmberPairSlot *) self->slots.data + (i & (((gsize) 1 << self->n_bits) - 1));

      if (slot->value == 0 || (slot->first == first && slot->second == second))
        return slot;
    }
}

/* 0 if the pair has none. */
static inline guint32
ember_pair_map_get (const EmberPairMap *self, guint32 first, guint32 second)
{
  return self->n_pairs > 0 ? ember_pair_map_find_slot (self, first, second)->value : 0;
}
