/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Numbers in as few bytes as they need. Each has its count of bytes, less 1, in its lowest bits, so that it
 * is written and read as one word, without a branch. With the highest count, a whole word follows the first
 * byte. A buffer needs a spare word at its end. */

#pragma once

#include "ember-cursor.h"

#define EMBER_PACKED_COUNT_BITS 3
#define EMBER_PACKED_WHOLE_WORD 7

/* Returns where the next goes. */
static inline guint8 *
ember_pack_number (guint8 *next, guint64 value)
{
  gsize n_more = (guint) (63 ^ __builtin_clzll (value << EMBER_PACKED_COUNT_BITS | 1)) / 8;
  guint64 word = value << EMBER_PACKED_COUNT_BITS | n_more;

  if (G_UNLIKELY (value >> (8 * EMBER_PACKED_WHOLE_WORD - EMBER_PACKED_COUNT_BITS) != 0))
    {
      *next++ = EMBER_PACKED_WHOLE_WORD;
      n_more = EMBER_PACKED_WHOLE_WORD;
      word = value;
    }

  word = GUINT64_TO_LE (word);
  memcpy (next, &word, sizeof word);
  return next + 1 + n_more;
}

static inline guint64
ember_unpack_number (const guint8 **next)
{
  guint64 word = ember_load_le (*next, sizeof word);
  guint n_more = word & EMBER_PACKED_WHOLE_WORD;

  if (G_UNLIKELY (n_more == EMBER_PACKED_WHOLE_WORD))
    {
      word = ember_load_le (*next + 1, sizeof word);
      *next += 1 + sizeof word;
      return word;
    }

  *next += 1 + n_more;
  return (word & G_MAXUINT64 >> 8 * (EMBER_PACKED_WHOLE_WORD - n_more)) >> EMBER_PACKED_COUNT_BITS;
}

/* The same with a sign, which goes into the lowest bit. */
static inline guint8 *
ember_pack_step (guint8 *next, gint64 step)
{
  return ember_pack_number (next, (guint64) step << 1 ^ -(guint64) (step < 0));
}

static inline gint64
ember_unpack_step (const guint8 **next)
{
  guint64 number = ember_unpack_number (next);

  return (gint64) (number >> 1 ^ -(number & 1));
}
