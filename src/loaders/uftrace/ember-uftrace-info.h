/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The file `info`: how the recording was made. */

#pragma once

#include "ember-cursor.h"
#include "ember-uftrace-folder.h"

typedef struct
{
  gboolean is_big_endian;
  guint word_size;
  gboolean has_relative_symbols;
  gboolean has_kernel_calls;
  gboolean has_estimated_returns;
  GHashTable *items;
} EmberUftraceInfo;

gboolean ember_uftrace_is_info (EmberInput *input);

gboolean ember_uftrace_info_read (EmberUftraceInfo *self, const EmberUftraceFolder *folder, GError **error);
void ember_uftrace_info_clear (EmberUftraceInfo *self);

/* The value of a line `key:value`; empty if there is none. */
const char *ember_uftrace_info_get (const EmberUftraceInfo *self, const char *key);

/* An integer from any of the recording's binary files. */
static inline guint64
ember_uftrace_load (const EmberUftraceInfo *self, const guint8 *data, gsize size)
{
  return G_UNLIKELY (self->is_big_endian) ? ember_load_be (data, size) : ember_load_le (data, size);
}

static inline gint64
ember_uftrace_load_signed (const EmberUftraceInfo *self, const guint8 *data, gsize size)
{
  guint shift = 64 - 8 * size;

  return (gint64) (ember_uftrace_load (self, data, size) << shift) >> shift;
}
