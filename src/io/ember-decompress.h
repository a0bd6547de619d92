/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-reader.h"

/* Whether the bytes begin a gzip, zstd, xz, bzip2 or LZ4 stream. */
gboolean ember_is_compressed (const guint8 *head, gsize size);

/* Takes @packed. If it is damaged or cut short, what came before is still delivered, and @on_damage is called
 * with the number of those bytes and the cause. */
typedef void (*EmberDamageFunc) (guint64 offset, const char *cause, gpointer user_data);
EmberStream *ember_decompress (EmberReader *packed, EmberDamageFunc on_damage, gpointer user_data);

/* The same two for one zlib stream, where a format expects that. What follows it is not read. */
gboolean ember_is_zlib (EmberSlice head);
EmberStream *ember_decompress_zlib (EmberReader *packed, EmberDamageFunc on_damage, gpointer user_data);
