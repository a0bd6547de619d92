/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-outline.h"
#include "ember-strand.h"

/* A thread's calls; or else its samples and its spans. */
typedef struct
{
  EmberStrand strands[2];
  guint n_strands;
  gint64 on_cpu_ns;
} EmberLane;

struct _EmberOutline
{
  EmberProfile *profile;
  EmberLane *lanes; /* by thread */
  guint32 *busiest;
  EmberStackId *jumps; /* NULL if all tracks are of calls */
};

/* An offset as a time on the tracks' clock, kept far enough from the limits that a nanosecond can be
 * added. */
static inline gint64
ember_outline_to_clock (const EmberOutline *self, gint64 offset_ns)
{
  gint64 time_ns;

  if (__builtin_add_overflow (self->profile->start_ns, offset_ns, &time_ns))
    return offset_ns > 0 ? G_MAXINT64 - 1 : G_MININT64;

  return MIN (time_ns, G_MAXINT64 - 1);
}

/* A range on the tracks' clock, cut into equal parts. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  guint n_parts;
} EmberRuler;

static inline EmberRuler
ember_outline_make_ruler (const EmberOutline *self, EmberRange range, guint n_parts)
{
  gint64 start_ns = ember_outline_to_clock (self, range.start_ns);

  return (EmberRuler){ start_ns, MAX (ember_outline_to_clock (self, range.end_ns), start_ns),
                       MAX (n_parts, 1) };
}

/* Where a part begins. */
static inline gint64
ember_ruler_get_edge (const EmberRuler *self, guint part)
{
  guint64 length_ns = (guint64) self->end_ns - (guint64) self->start_ns;

  return (gint64) ((guint64) self->start_ns + (guint64) ((EmberWide) length_ns * part / self->n_parts));
}

/* The box of the frame at @depth in the row's stack, with its exact ends. */
EmberBox ember_outline_make_box (const EmberOutline *self, const EmberStrand *strand, gsize row,
                                 guint32 depth);
