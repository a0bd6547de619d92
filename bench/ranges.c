/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-ranges FILE [N_RANGES [N_RESCANS]]
 *
 * Times the same random ranges with the index and without it, and prints a name and a figure on each line. */

#include "ember-analyzer.h"
#include "ember-load.h"
#include "ember-time-index.h"
#include "figures.h"
#include "random-ranges.h"

#define DEFAULT_N_RANGES 101

/* Holds all that the window holds. */
static void
measure_indexed (EmberProfile *profile, guint n_ranges)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCallgraph) whole = NULL;
  g_autoptr (EmberTimeIndex) time_index = NULL;
  gint64 began_us = g_get_monotonic_time ();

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

  bench_time_ranges ("indexed", analyzer, query, n_ranges);
  bench_print_peak ("peak_bytes");
}

/* With idle time and the scheduler hidden, and only own code. */
static void
measure_hiding_idle (EmberProfile *profile, guint n_ranges)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();

  query->hide_idle = query->hide_scheduler = query->own_code = TRUE;
  ember_analyzer_build_index (analyzer, query, NULL);
  bench_time_ranges ("hiding_idle", analyzer, query, n_ranges);
}

static void
measure_rescanned (EmberProfile *profile, guint n_ranges)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();

  bench_time_ranges ("rescanned", analyzer, query, n_ranges);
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
