/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Growable, zero-filled memory for bulk data. A large buffer is mapped directly: it grows without copying,
 * the part not yet written costs nothing, and huge pages spare most of the faults of the first touch. */

#pragma once

#include <glib.h>

typedef struct
{
  gpointer data;
  gsize capacity;
} EmberBuffer;

/* Makes room for at least @size bytes; the data may move. Aborts like g_malloc(): ask ember_job_reserve()
 * first where the size comes from a file. */
void ember_buffer_grow (EmberBuffer *self, gsize size);

/* Gives back what lies beyond @size; the data may move. */
void ember_buffer_trim (EmberBuffer *self, gsize size);
void ember_buffer_clear (EmberBuffer *self);

static inline gpointer
ember_buffer_ensure (EmberBuffer *self, gsize size)
{
  if (G_UNLIKELY (size > self->capacity))
    ember_buffer_grow (self, size);
  return self->data;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberBuffer, ember_buffer_clear)
