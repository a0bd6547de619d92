/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Arithmetic on numbers that come from a file. */

#pragma once

#include "ember-limits.h"

__extension__ typedef __int128 EmberInt128;

/* For a GCompareFunc. */
#define EMBER_COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* A time or a weight. One that is too large stays just past the limit, so that the builder refuses it. */
static inline gint64
ember_saturate (EmberInt128 value)
{
  return (gint64) CLAMP (value, -EMBER_MAX_MAGNITUDE - 1, EMBER_MAX_MAGNITUDE + 1);
}

static inline gint64
ember_saturating_add (gint64 a, gint64 b)
{
  return ember_saturate ((EmberInt128) a + b);
}

static inline gint64
ember_saturating_multiply (gint64 a, gint64 b)
{
  return ember_saturate ((EmberInt128) a * b);
}

/* The line for a frame: 0 unless @number can be one. */
static inline guint32
ember_to_line (EmberInt128 number)
{
  return number > 0 && number <= G_MAXINT32 ? (guint32) number : 0;
}
