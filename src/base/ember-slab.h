/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Growable, zero-filled memory for bulk data. A large slab is mapped directly: it grows without copying, the
 * part not yet written costs nothing, and huge pages spare most of the faults of the first touch. */

#pragma once

#include <glib.h>

typedef struct
{
  gpointer data;
  gsize capacity;
} EmberSlab;

/* Makes room for at least @size bytes; the data may move. Aborts like g_malloc(): ask ember_job_reserve()
 * first where the size comes from a file. */
void ember_slab_grow (EmberSlab *self, gsize size);

/* Gives back what lies beyond @size; the data may move. */
void ember_slab_trim (EmberSlab *self, gsize size);
void ember_slab_clear (EmberSlab *self);

static inline gpointer
ember_slab_ensure (EmberSlab *self, gsize size)
{
  if (G_UNLIKELY (size > self->capacity))
    ember_slab_grow (self, size);
  return self->data;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberSlab, ember_slab_clear)
