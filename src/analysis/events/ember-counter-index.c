/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-counter-index.h"

/* A block sums up so many values, or blocks of the level below. */
#define FAN_OUT 16

struct _EmberCounterIndex
{
  const EmberProfile *profile;
  gsize *first_blocks;        /* by counter */
  EmberCounterStats blocks[]; /* of each counter, level by level; only whole ones */
};

static void
merge_stats (EmberCounterStats *self, const EmberCounterStats *other)
{
  if (other->count == 0)
    return;

  self->min = self->count > 0 ? MIN (self->min, other->min) : other->min;
  self->max = self->count > 0 ? MAX (self->max, other->max) : other->max;
  self->sum += other->sum;
  self->count += other->count;
}

/* @blocks is NULL for the level of the values. */
static void
add_run (EmberCounterStats *stats, const EmberCounter *counter, const EmberCounterStats *blocks, gsize first,
         gsize end)
{
  for (gsize i = first; i < end && blocks != NULL; i++)
    merge_stats (stats, &blocks[i]);
  for (gsize i = first; i < end && blocks == NULL; i++)
    {
      double value = counter->values[i].value;

      merge_stats (stats, &(EmberCounterStats){ 1, value, value, value });
    }
}

static gpointer
build (const EmberProfile *profile, gconstpointer unused)
{
  const EmberEvents *events = &profile->events;
  EmberCounterIndex *self;
  EmberCounterStats *next;
  gsize n_blocks = 0;

  for (guint32 i = 0; i < events->n_counters; i++)
    n_blocks += events->counters[i].n_values / (FAN_OUT - 1);

  self =
      g_atomic_rc_box_alloc0 (sizeof *self + n_blocks * sizeof *next + events->n_counters * sizeof (gsize));
  self->profile = profile;
  self->first_blocks = (gpointer) (self->blocks + n_blocks);
  next = self->blocks;

  for (guint32 i = 0; i < events->n_counters; i++)
    {
      const EmberCounterStats *below = NULL;

      self->first_blocks[i] = next - self->blocks;
      for (gsize count = events->counters[i].n_values / FAN_OUT; count > 0; count /= FAN_OUT)
        {
          for (gsize k = 0; k < count; k++)
            add_run (&next[k], &events->counters[i], below, k * FAN_OUT, (k + 1) * FAN_OUT);
          below = next;
          next += count;
        }
    }
  return self;
}

const EmberCounterIndex *
ember_counter_index_get (const EmberProfile *profile)
{
  return ember_profile_get_derived (ember_profile_get_loaded (profile), "counter index", build, NULL);
}

EmberCounterStats
ember_counter_index_sum (const EmberCounterIndex *self, guint32 index, gsize first, gsize end)
{
  const EmberCounter *counter = &self->profile->events.counters[index];
  const EmberCounterStats *above = self->blocks + self->first_blocks[index];
  const EmberCounterStats *level = NULL;
  EmberCounterStats stats = { 0 };

  for (gsize count = counter->n_values / FAN_OUT; first < end; count /= FAN_OUT)
    {
      gsize inner_first = MIN ((first + FAN_OUT - 1) / FAN_OUT * FAN_OUT, end);
      gsize inner_end = MAX (end / FAN_OUT * FAN_OUT, inner_first);

      add_run (&stats, counter, level, first, inner_first);
      add_run (&stats, counter, level, inner_end, end);
      first = inner_first / FAN_OUT;
      end = inner_end / FAN_OUT;
      level = above;
      above += count;
    }
  return stats;
}

EmberCounterStats
ember_counter_index_sum_range (const EmberCounterIndex *self, guint32 index, EmberRange range)
{
  const EmberCounter *counter = &self->profile->events.counters[index];
  EmberRange on_clock = ember_range_to_clock (range, self->profile);

  return ember_counter_index_sum (self, index, ember_counter_find (counter, on_clock.start_ns),
                                  ember_counter_find (counter, on_clock.end_ns));
}
