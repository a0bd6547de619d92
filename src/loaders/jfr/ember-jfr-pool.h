/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Maps the keys of one pool to numbers above 0. Every event looks up several keys. Most pools count theirs
 * upward, and in a table of their own those hardly ever collide. Zeroed memory is an empty pool. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 key;
  guint32 number; /* 0: the slot is free */
} EmberJfrSlot;

typedef struct
{
  EmberJfrSlot *slots;
  guint32 n_used;
  guint n_bits; /* of the number of slots */
} EmberJfrPool;

/* FALSE if it has @key already. */
gboolean ember_jfr_pool_add (EmberJfrPool *self, guint64 key, guint32 number);
void ember_jfr_pool_clear (EmberJfrPool *self);

/* The slot that has @key, or else the free one for it. */
static inline EmberJfrSlot *
ember_jfr_pool_probe (const EmberJfrPool *self, guint64 key)
{
  gsize index = key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - self->n_bits);

  while (G_UNLIKELY (self->slots[index].key != key && self->slots[index].number != 0))
    index = (index + 1) & (((gsize) 1 << self->n_bits) - 1);

  return &self->slots[index];
}

/* 0 if there is no such key. */
static inline guint32
ember_jfr_pool_find (const EmberJfrPool *self, guint64 key)
{
  return self->slots != NULL ? ember_jfr_pool_probe (self, key)->number : 0;
}
