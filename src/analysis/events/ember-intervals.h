/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A set of instants, as a GArray of half-open EmberInterval on the tracks' clock. They are in order, none is
 * empty, and none overlaps another; two may touch. */

#pragma once

#include <glib.h>

typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
} EmberInterval;

GArray *ember_intervals_new (void);

/* It must not start before the last one does, and is joined to that if they overlap. */
void ember_intervals_add (GArray *self, gint64 start_ns, gint64 end_ns);

/* Makes a set of any intervals, in any order. */
void ember_intervals_normalize (GArray *self);

GArray *ember_intervals_intersect (const GArray *a, const GArray *b);
GArray *ember_intervals_complement (const GArray *self);

/* The first that ends after @time_ns; the length if there is none. */
guint ember_intervals_find (const GArray *self, gint64 time_ns);

static inline EmberInterval
ember_intervals_get (const GArray *self, guint index)
{
  return g_array_index (self, EmberInterval, index);
}

static inline gboolean
ember_intervals_contain (const GArray *self, gint64 time_ns)
{
  guint index = ember_intervals_find (self, time_ns);

  return index < self->len && ember_intervals_get (self, index).start_ns <= time_ns;
}
