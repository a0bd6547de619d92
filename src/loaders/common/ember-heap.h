/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A binary heap. The least key comes out first, and of equal keys the greatest value. All zero is empty. */

#pragma once

#include "ember-buffer.h"

typedef struct
{
  gint64 key;
  guint32 value;
} EmberHeapEntry;

typedef struct
{
  EmberBuffer entries;
  gsize length;
} EmberHeap;

static inline void
ember_heap_clear (EmberHeap *self)
{
  ember_buffer_clear (&self->entries);
  self->length = 0;
}

/* Without a branch, which the processor could not foresee. */
static inline gboolean
ember_heap_comes_before (EmberHeapEntry left, EmberHeapEntry right)
{
  return (left.key < right.key) | ((left.key == right.key) & (left.value > right.value));
}

/* There must be one. */
static inline EmberHeapEntry
ember_heap_get_first (const EmberHeap *self)
{
  return *(const EmberHeapEntry *) self->entries.data;
}

/* G_MAXINT64 if the heap is empty. */
static inline gint64
ember_heap_get_least (const EmberHeap *self)
{
  return self->length > 0 ? ember_heap_get_first (self).key : G_MAXINT64;
}

static inline gboolean
ember_heap_has_at_most (const EmberHeap *self, gint64 key)
{
  return self->length > 0 && ember_heap_get_least (self) <= key;
}

static inline void
ember_heap_push (EmberHeap *self, EmberHeapEntry entry)
{
  EmberHeapEntry *entries = ember_buffer_ensure (&self->entries, (self->length + 1) * sizeof entry);
  gsize place = self->length++;

  for (; place > 0 && ember_heap_comes_before (entry, entries[(place - 1) / 2]); place = (place - 1) / 2)
    entries[place] = entries[(place - 1) / 2];
  entries[place] = entry;
}

/* Like a pop and a push, at half the cost. */
static inline void
ember_heap_replace_first (EmberHeap *self, EmberHeapEntry entry)
{
  EmberHeapEntry *entries = self->entries.data;
  gsize place = 0;

  for (gsize child = 1; child < self->length; place = child, child = 2 * child + 1)
    {
      child += ember_heap_comes_before (entries[MIN (child + 1, self->length - 1)], entries[child]);
      if (!ember_heap_comes_before (entries[child], entry))
        break;
      entries[place] = entries[child];
    }
  entries[place] = entry;
}

/* Returns the value of the first. */
static inline guint32
ember_heap_pop (EmberHeap *self)
{
  const EmberHeapEntry *entries = self->entries.data;
  guint32 value = entries[0].value;

  self->length--;
  ember_heap_replace_first (self, entries[self->length]);
  return value;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberHeap, ember_heap_clear)
