/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-waits FILE
 *
 * Times loading a file, following its waits, and ranges with and without that. */

#include "ember-load.h"
#include "figures.h"
#include "random-ranges.h"

#define N_RANGES 21

/* Prints NAME_ms, NAME_nodes and NAME_peak_bytes for the first graph. */
static void
measure (const char *name, EmberAnalyzer *analyzer, const EmberQuery *query)
{
  g_autofree char *time_name = g_strconcat (name, "_ms", NULL);
  g_autofree char *nodes_name = g_strconcat (name, "_nodes", NULL);
  g_autofree char *peak_name = g_strconcat (name, "_peak_bytes", NULL);
  g_autoptr (GError) error = NULL;
  gint64 began_us = g_get_monotonic_time ();
  g_autoptr (EmberCallgraph) graph = ember_analyzer_run (analyzer, query, NULL, &error);

  g_assert_no_error (error);
  bench_print (time_name, bench_get_ms_since (began_us));
  bench_print (nodes_name, graph->n_nodes);
  bench_print_peak (peak_name);
}

int
main (int argc, char **argv)
{
  gint64 began_us = g_get_monotonic_time ();
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberAnalyzer) analyzer = NULL;
  g_autoptr (EmberQuery) plain = ember_query_new ();
  g_autoptr (EmberQuery) followed = ember_query_new ();
  g_autoptr (GError) error = NULL;

  if (argc != 2)
    {
      g_printerr ("usage: bench-waits FILE\n");
      return 2;
    }

  profile = ember_load ((const char *[]){ argv[1], NULL }, NULL, NULL, &error);
  if (profile == NULL || !ember_profile_has (profile, EMBER_FEATURE_WAKEUPS))
    {
      g_printerr ("bench-waits: %s\n", error != NULL ? error->message : "The file has no wakeups");
      return 1;
    }
  bench_print ("load_ms", bench_get_ms_since (began_us));

  analyzer = ember_analyzer_new (profile);
  followed->follow_waits = TRUE;
  measure ("plain", analyzer, plain);
  measure ("followed", analyzer, followed);

  ember_analyzer_build_index (analyzer, plain, NULL);
  ember_analyzer_build_index (analyzer, followed, NULL);
  bench_time_ranges ("plain_range", analyzer, plain, N_RANGES);
  bench_time_ranges ("followed_range", analyzer, followed, N_RANGES);
  return 0;
}
