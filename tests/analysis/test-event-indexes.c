/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The indexes of markers and counters, held against scans. */

#include "ember-counter-index.h"
#include "ember-event-writer.h"
#include "ember-marker-index.h"
#include "ember-test.h"

#define DURATION_NS 2000
#define N_RANGES 500

static EmberBuilder *
builder_new (void)
{
  EmberBuilder *builder = ember_builder_new (NULL);

  ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0);
  ember_builder_include_time (builder, 0);
  return builder;
}

static void
check_counter (const EmberProfile *profile, guint32 index, EmberRange range)
{
  const EmberCounter *counter = &profile->events.counters[index];
  EmberCounterStats got = ember_counter_index_sum_range (ember_counter_index_get (profile), index, range);
  EmberCounterStats expected = { 0 };

  for (const EmberCounterValue *at = counter->values; at < counter->values + counter->n_values; at++)
    if (at->time_ns - profile->start_ns >= range.start_ns && at->time_ns - profile->start_ns < range.end_ns)
      {
        expected.min = expected.count > 0 ? MIN (expected.min, at->value) : at->value;
        expected.max = expected.count > 0 ? MAX (expected.max, at->value) : at->value;
        expected.sum += at->value;
        expected.count++;
      }

  g_assert_cmpuint (got.count, ==, expected.count);
  g_assert_cmpfloat (got.min, ==, expected.min);
  g_assert_cmpfloat (got.max, ==, expected.max);
  g_assert_cmpfloat (got.sum, ==, expected.sum);
}

static void
test_counters (void)
{
  /* Around the sizes at which the index gains a level. */
  static const guint sizes[] = { 1, 15, 16, 17, 255, 256, 257, 4096, 5000 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (EmberBuilder) builder = builder_new ();
  g_autoptr (EmberProfile) profile = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autofree char *name = g_strdup_printf ("%u values", sizes[i]);
      guint32 counter = ember_builder_add_counter (builder, EMBER_OWNED_BY_NOBODY, name, "");

      for (guint k = 0; k < sizes[i]; k++)
        ember_builder_add_counter_value (builder, counter, g_rand_int_range (rand, 0, DURATION_NS),
                                         g_rand_int_range (rand, -100000, 100000));
    }
  profile = ember_builder_finish (builder, NULL);
  g_assert_cmpuint (profile->events.n_counters, ==, G_N_ELEMENTS (sizes));

  for (guint32 counter = 0; counter < profile->events.n_counters; counter++)
    {
      check_counter (profile, counter, EMBER_RANGE_ALL);
      for (guint i = 0; i < N_RANGES; i++)
        {
          int start_ns = g_rand_int_range (rand, 0, DURATION_NS);

          check_counter (profile, counter,
                         (EmberRange){ start_ns, g_rand_int_range (rand, start_ns, DURATION_NS + 1) });
        }
    }
}

/* Each marker goes to the first row in which all before it have ended, or else to the last. */
static guint8 *
dup_rows (const EmberMarkerTrack *track)
{
  guint8 *rows = g_new0 (guint8, track->n_markers);

  for (gsize i = 0; i < track->n_markers; i++)
    {
      guint taken = 0;

      for (gsize k = 0; k < i; k++)
        taken |= (guint) (track->markers[k].end_ns > track->markers[i].start_ns) << rows[k];
      while (rows[i] + 1 < EMBER_MARKER_MAX_ROWS && (taken & 1U << rows[i]))
        rows[i]++;
    }
  return rows;
}

static void
check_markers (const EmberProfile *profile, guint32 number)
{
  const EmberMarkerIndex *index = ember_marker_index_get (profile);
  const EmberMarkerTrack *track = &profile->events.marker_tracks[number];
  g_autofree guint8 *rows = dup_rows (track);
  guint n_rows = 0;

  for (gsize i = 0; i < track->n_markers; i++)
    n_rows = MAX (n_rows, rows[i] + 1U);
  g_assert_cmpuint (ember_marker_index_count_rows (index, number), ==, n_rows);

  for (guint row = 0; row < n_rows; row++)
    for (gint64 time_ns = -1; time_ns < (gint64) 2 * DURATION_NS; time_ns++)
      {
        gsize first = 0;

        while (first < track->n_markers && (rows[first] != row || track->markers[first].end_ns < time_ns))
          first++;
        g_assert_true (ember_marker_index_find (index, number, row, time_ns)
                       == (first < track->n_markers ? &track->markers[first] : NULL));
      }
}

static void
test_markers (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (EmberBuilder) builder = builder_new ();
  g_autoptr (EmberProfile) profile = NULL;

  /* From instants to markers that all overlap. */
  for (int longest_ns = 1; longest_ns < DURATION_NS; longest_ns *= 4)
    {
      g_autofree char *title = g_strdup_printf ("under %d ns", longest_ns);
      guint32 track = ember_builder_add_marker_track (builder, EMBER_OWNED_BY_NOBODY, title);

      for (guint i = 0; i < 100; i++)
        {
          gint64 start_ns = g_rand_int_range (rand, 0, DURATION_NS);

          ember_builder_add_marker (
              builder, track, &(EmberMarker){ start_ns, start_ns + g_rand_int_range (rand, 0, longest_ns) });
        }
    }
  profile = ember_builder_finish (builder, NULL);
  g_assert_cmpuint (profile->events.n_marker_tracks, ==, 6);

  for (guint32 track = 0; track < profile->events.n_marker_tracks; track++)
    check_markers (profile, track);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/event-indexes/counters", test_counters);
  g_test_add_func ("/event-indexes/markers", test_markers);
  return g_test_run ();
}
