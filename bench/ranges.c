/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-ranges FILE [N_RANGES [N_RESCANS]]
 *
 * Times the same random ranges with the index and without it, and prints a name and a figure on each line. */

#include <sys/resource.h>

#include "ember-analyzer.h"
#include "ember-load.h"
#include "ember-time-index.h"
#include "figures.h"

#define SEED 1
#define DEFAULT_N_RANGES 101

static EmberRange
pick_range (GRand *random, const EmberProfile *profile)
{
  double duration_ns = (double) (profile->end_ns - profile->start_ns);
  gint64 one_ns = (gint64) (g_rand_double (random) * duration_ns);
  gint64 other_ns = (gint64) (g_rand_double (random) * duration_ns);

  return (EmberRange){ MIN (one_ns, other_ns), MAX (one_ns, other_ns) };
}

/* No range comes twice, so the cache answers none. */
static void
time_ranges (const char *name, EmberAnalyzer *analyzer, const EmberQuery *asked, guint n_ranges)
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

/* Holds all that the window holds. */
static void
measure_indexed (EmberProfile *profile, guint n_ranges)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCallgraph) whole = NULL;
  g_autoptr (EmberTimeIndex) time_index = NULL;
  gint64 began_us = g_get_monotonic_time ();
  struct rusage usage;

  whole = ember_analyzer_run (analyzer, query, NULL, NULL);
  bench_print ("whole_ms", bench_get_ms_since (began_us));
  bench_print ("nodes", whole->n_nodes);

  began_us = g_get_monotonic_time ();
  time_index = ember_time_index_new (profile, NULL, NULL);
  bench_print ("time_index_ms", bench_get_ms_since (began_us));
  bench_print ("time_index_bytes", (double) ember_time_index_get_size (time_index));

  began_us = g_get_monotonic_time ();
  ember_analyzer_build_index (analyzer, query, NULL);
  bench_print ("index_ms", bench_get_ms_since (began_us));
  bench_print ("index_bytes", (double) ember_analyzer_get_index_size (analyzer));

  time_ranges ("indexed", analyzer, query, n_ranges);
  getrusage (RUSAGE_SELF, &usage);
  bench_print ("peak_bytes", (double) usage.ru_maxrss * 1024);
}

/* With idle time and the scheduler hidden, and only own code. */
static void
measure_hiding_idle (EmberProfile *profile, guint n_ranges)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();

  query->hide_idle = query->hide_scheduler = query->own_code = TRUE;
  ember_analyzer_build_index (analyzer, query, NULL);
  time_ranges ("hiding_idle", analyzer, query, n_ranges);
}

static void
measure_rescanned (EmberProfile *profile, guint n_ranges)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();

  time_ranges ("rescanned", analyzer, query, n_ranges);
}

int
main (int argc, char **argv)
{
  guint n_ranges = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : DEFAULT_N_RANGES;
  guint n_rescans = argc > 3 ? g_ascii_strtoull (argv[3], NULL, 10) : n_ranges;
  gint64 began_us = g_get_monotonic_time ();
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (GError) error = NULL;

  if (argc < 2)
    {
      g_printerr ("usage: bench-ranges FILE [N_RANGES [N_RESCANS]]\n");
      return 2;
    }

  profile = ember_load ((const char *[]){ argv[1], NULL }, NULL, NULL, &error);
  if (profile == NULL || !ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    {
      g_printerr ("bench-ranges: %s\n", error != NULL ? error->message : "The file has no timeline");
      return 1;
    }

  bench_print ("load_ms", bench_get_ms_since (began_us));
  bench_print ("rows", (double) profile->n_rows);
  bench_print ("stacks", profile->n_stacks);
  measure_indexed (profile, n_ranges);
  measure_hiding_idle (profile, n_ranges);
  measure_rescanned (profile, n_rescans);

  return 0;
}
