/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The compression libraries behind one interface. They are used directly, because libarchive's filters hold
 * back up to 64 KiB of a stream that is cut short, and in a small file that is everything. */

#pragma once

#include "ember-cursor.h"

typedef enum
{
  EMBER_CODEC_MORE,
  EMBER_CODEC_END,
  EMBER_CODEC_DAMAGED,
} EmberCodecStatus;

typedef struct
{
  const char *name;

  /* Readies the decoding of one stream; NULL if memory is short. */
  gpointer (*begin) (void);

  /* Consumes some of @packed, and sets @size from the room in @buffer to what it wrote there. Both are below
   * 4 GiB. */
  EmberCodecStatus (*step) (gpointer state, EmberCursor *packed, guint8 *buffer, gsize *size);
  void (*end) (gpointer state);
} EmberCodec;

/* The codec of the stream that begins with @head, or NULL. */
const EmberCodec *ember_codec_detect (EmberSlice head);

/* Its header is too short to be detected among other data. */
extern const EmberCodec ember_zlib_codec;
