/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "random-ranges.h"

#include "figures.h"

#define SEED 1

static EmberRange
pick_range (GRand *random, const EmberProfile *profile)
{
  double duration_ns = (double) (profile->end_ns - profile->start_ns);
  gint64 one_ns = (gint64) (g_rand_double (random) * duration_ns);
  gint64 other_ns = (gint64) (g_rand_double (random) * duration_ns);

  return (EmberRange){ MIN (one_ns, other_ns), MAX (one_ns, other_ns) };
}

void
bench_time_ranges (const char *name, EmberAnalyzer *analyzer, const EmberQuery *asked, guint n_ranges)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_autoptr (EmberQuery) query = ember_query_copy (asked);
  g_autoptr (GArray) times_ms = bench_times_new ();

  for (guint i = 0; i < n_ranges; i++)
    {
      g_autoptr (GError) error = NULL;
      gint64 began_us = g_get_monotonic_time ();
      EmberCallgraph *graph;

      query->range = pick_range (random, ember_analyzer_get_profile (analyzer));
      graph = ember_analyzer_run (analyzer, query, NULL, &error);
      g_assert_no_error (error);
      bench_times_add_since (times_ms, began_us);
      ember_callgraph_unref (graph);
    }

  bench_times_print (name, times_ms);
}
