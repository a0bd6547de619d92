/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-intervals.h"

#include "ember-bisect.h"
#include "ember-numbers.h"

GArray *
ember_intervals_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (EmberInterval));
}

void
ember_intervals_add (GArray *self, gint64 start_ns, gint64 end_ns)
{
  EmberInterval *last = self->len > 0 ? &g_array_index (self, EmberInterval, self->len - 1) : NULL;

  if (last != NULL && start_ns < last->end_ns)
    last->end_ns = MAX (last->end_ns, end_ns);
  else if (start_ns < end_ns)
    g_array_append_vals (self, &(EmberInterval){ start_ns, end_ns }, 1);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberInterval *) a)->start_ns, ((const EmberInterval *) b)->start_ns);
}

void
ember_intervals_normalize (GArray *self)
{
  g_autofree EmberInterval *given = NULL;
  gsize n_given;

  g_array_sort (self, compare_starts);
  given = g_array_steal (self, &n_given);
  for (gsize i = 0; i < n_given; i++)
    ember_intervals_add (self, given[i].start_ns, given[i].end_ns);
}

guint
ember_intervals_find (const GArray *self, gint64 time_ns)
{
  return EMBER_FIND_FIRST_NOT (i, self->len, ember_intervals_get (self, i).end_ns <= time_ns);
}

/* It searches in @b, so it is quick where @a is short. */
GArray *
ember_intervals_intersect (const GArray *a, const GArray *b)
{
  GArray *both = ember_intervals_new ();

  for (guint i = 0; i < a->len; i++)
    {
      EmberInterval one = ember_intervals_get (a, i);

      for (guint k = ember_intervals_find (b, one.start_ns);
           k < b->len && ember_intervals_get (b, k).start_ns < one.end_ns; k++)
        ember_intervals_add (both, MAX (one.start_ns, ember_intervals_get (b, k).start_ns),
                             MIN (one.end_ns, ember_intervals_get (b, k).end_ns));
    }
  return both;
}

GArray *
ember_intervals_complement (const GArray *self)
{
  GArray *rest = ember_intervals_new ();
  gint64 start_ns = G_MININT64;

  for (guint i = 0; i < self->len; i++)
    {
      ember_intervals_add (rest, start_ns, ember_intervals_get (self, i).start_ns);
      start_ns = ember_intervals_get (self, i).end_ns;
    }
  ember_intervals_add (rest, start_ns, G_MAXINT64);
  return rest;
}
