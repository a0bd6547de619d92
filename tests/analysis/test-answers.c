/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Comparisons, slow calls, and searches in graphs and over time. */

#include "ember-calls.h"
#include "ember-test.h"
#include "ember-time-index.h"

static EmberComparison *
compare (EmberProfile *before, EmberProfile *after, EmberCompareMode mode, GError **error)
{
  g_autoptr (EmberCallgraph) before_graph = ember_test_run (before, NULL);
  g_autoptr (EmberCallgraph) after_graph = ember_test_run (after, NULL);

  g_autoptr (EmberPairing) pairing = ember_pairing_new (after_graph->profile, before_graph->profile);

  return ember_comparison_new (before_graph, after_graph, pairing, mode, error);
}

static EmberChange
get_change (const EmberComparison *comparison, const char *name)
{
  g_assert_cmpuint (ember_table_find (comparison->table, name), !=, EMBER_NONE);
  return ember_table_get_change (comparison->table, ember_table_find (comparison->table, name), FALSE);
}

static const char *
get_top_change (const EmberComparison *comparison)
{
  g_autofree guint32 *order = ember_table_dup_order (comparison->table, EMBER_COLUMN_CHANGE, TRUE);

  return comparison->table->rows[order[0]].name;
}

static void
test_comparison (void)
{
  g_autoptr (EmberProfile) before = ember_test_profile_from_script ("0+main 0+old 30- 30+same 40- 40-");
  g_autoptr (EmberProfile) after = ember_test_profile_from_script ("0+main 0+same 10- 10+new 20- 20-");
  g_autoptr (EmberComparison) absolute = compare (before, after, EMBER_COMPARE_ABSOLUTE, NULL);
  g_autoptr (EmberComparison) shares = compare (before, after, EMBER_COMPARE_SHARES, NULL);
  guint32 old = ember_callgraph_find_widest (absolute->graphs[EMBER_SIDE_BEFORE], "old");
  guint32 same = ember_callgraph_find_widest (absolute->graphs[EMBER_SIDE_AFTER], "same");

  g_assert_cmpstr (get_top_change (absolute), ==, "old");
  g_assert_cmpfloat (get_change (absolute, "new").change, ==, 10);
  g_assert_cmpfloat (get_change (absolute, "same").change, ==, 0);
  g_assert_false (get_change (absolute, "new").is_noise);
  g_assert_cmpfloat (get_change (shares, "same").change, ==, 0.25);
  g_assert_cmpfloat (ember_comparison_get_change (absolute, EMBER_SIDE_BEFORE, old, TRUE).change, ==, -30);
  g_assert_cmpfloat (ember_comparison_get_change (absolute, EMBER_SIDE_AFTER, same, TRUE).before, ==, 10);
}

/* 1.96 * sqrt (100 + 128) is 29.6, and 1.96 * sqrt (100 + 130) is 29.7. */
static void
test_noise (void)
{
  g_autoptr (EmberProfile) before = ember_test_load_data ("a 100\nb 100\nc 800\n", -1);
  g_autoptr (EmberProfile) after = ember_test_load_data ("a 128\nb 130\nc 1742\n", -1);
  g_autoptr (EmberProfile) doubled = ember_test_load_data ("a 210\nb 260\nc 1530\n", -1);
  g_autoptr (EmberProfile) timed = ember_test_profile_from_script ("0+a 1-");
  g_autoptr (EmberComparison) counts = compare (before, after, EMBER_COMPARE_ABSOLUTE, NULL);
  g_autoptr (EmberComparison) shares = compare (before, doubled, EMBER_COMPARE_SHARES, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (get_change (counts, "a").is_noise);
  g_assert_false (get_change (counts, "b").is_noise);
  g_assert_true (get_change (shares, "a").is_noise);
  g_assert_false (get_change (shares, "b").is_noise);

  g_assert_null (compare (before, timed, EMBER_COMPARE_ABSOLUTE, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_MISMATCH);
}

/* A hundred requests, 1000 ns apart. Each works for 100 ns, and one in fifty then waits 500 ns for a lock. */
static EmberProfile *
make_requests (void)
{
  g_autoptr (GString) script = g_string_new ("0+main");

  for (int i = 0, t = 0; i < 100; i++, t += 1000)
    {
      g_string_append_printf (script, " %d+request %d+work %d-", t, t + 10, t + 110);
      if (i % 50 == 7)
        g_string_append_printf (script, " %d+lock %d~blocked %d~running %d- %d-", t + 110, t + 110, t + 610,
                                t + 610, t + 610);
      else
        g_string_append_printf (script, " %d-", t + 110);
    }

  return ember_test_profile_from_script (script->str);
}

static void
test_slow_calls (void)
{
  g_autoptr (EmberProfile) profile = make_requests ();
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCalls) calls = ember_calls_new (analyzer, query, "request", NULL, NULL, NULL);
  g_autoptr (EmberComparison) slow =
      ember_calls_compare (calls, ember_calls_get_slowest_band (calls, 0.02), NULL, NULL);

  g_assert_cmpuint (calls->count, ==, 100);
  g_assert_cmpint (calls->p50, ==, 110);
  g_assert_cmpint (calls->p90, ==, 110);
  g_assert_cmpint (calls->p99, ==, 610);
  g_assert_cmpuint (calls->bins[0].count, ==, 98);
  g_assert_cmpuint (calls->bins[calls->n_bins - 1].count, ==, 2);
  g_assert_true (ember_range_equal (calls->slowest[1].range, (EmberRange){ 57000, 57610 }));
  g_assert_cmpint (calls->figures[EMBER_FIGURE_SELF].stats.max, ==, 10);
  g_assert_cmpint (calls->figures[EMBER_FIGURE_CPU].stats.max, ==, 110);

  g_assert_cmpstr (get_top_change (slow), ==, "lock");
  g_assert_cmpfloat (get_change (slow, "lock").change, ==, 500);
  g_assert_cmpfloat (get_change (slow, "work").change, ==, 0);
  g_assert_cmpfloat (slow->scaling.before.divisor, ==, 98);
}

/* As a regular expression, the name would also match its caller's. */
static void
test_name_is_no_pattern (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+valid 1+valid? 2- 3+valid? 9- 10-");
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCalls) calls = ember_calls_new (analyzer, query, "valid?", NULL, NULL, NULL);
  g_autoptr (EmberComparison) slow =
      ember_calls_compare (calls, ember_calls_get_slowest_band (calls, 0.5), NULL, NULL);

  g_assert_cmpuint (slow->table->n_rows, ==, 1);
  ember_assert_folded (profile, "--focus valid?", "valid? 7\n");
}

/* The slowest 5% reach down to a duration that all other calls share. */
static void
test_slowest_with_ties (void)
{
  g_autoptr (EmberProfile) profile = make_requests ();
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCalls) requests = ember_calls_new (analyzer, query, "request", NULL, NULL, NULL);
  g_autoptr (EmberCalls) work = ember_calls_new (analyzer, query, "work", NULL, NULL, NULL);
  g_autoptr (EmberComparison) slow =
      ember_calls_compare (requests, ember_calls_get_slowest_band (requests, 0.05), NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpfloat (slow->scaling.after.divisor, ==, 2);
  g_assert_null (ember_calls_compare (work, ember_calls_get_slowest_band (work, 0.05), NULL, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_USAGE);
}

/* Two real recordings of data/sample/shop.c, whose flaws are planted. */
static void
test_planted_causes (void)
{
  g_autoptr (EmberProfile) shop = ember_test_load (ember_test_get_source ("../data/sample/shop.tar.xz"));
  g_autoptr (EmberProfile) slow_tax =
      ember_test_load (ember_test_get_source ("analysis/fixtures/shop-slow-tax.tar.xz"));
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (shop);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCalls) orders = ember_calls_new (analyzer, query, "handle_order", NULL, NULL, NULL);
  g_autoptr (EmberComparison) slow =
      ember_calls_compare (orders, ember_calls_get_slowest_band (orders, 0.05), NULL, NULL);
  g_autoptr (EmberComparison) builds = compare (shop, slow_tax, EMBER_COMPARE_ABSOLUTE, NULL);

  g_assert_cmpuint (orders->count, ==, 500);
  g_assert_cmpstr (get_top_change (slow), ==, "lock_ledger");
  g_assert_cmpstr (get_top_change (builds), ==, "compute_tax");
}

static void
test_calls_of_a_path (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("@x 0+a 1+f 3- 4- 5+f 9- @y 0+a 1+f 8- 9-");
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) plain = ember_query_new ();
  g_autoptr (EmberQuery) shaped = ember_test_parse_query ("--by-thread --hide a");
  g_autoptr (EmberCalls) under_a =
      ember_calls_new (analyzer, plain, "f", (const char *[]){ "a", "f", NULL }, NULL, NULL);
  g_autoptr (EmberCalls) on_x =
      ember_calls_new (analyzer, shaped, "f", (const char *[]){ "x", "f", NULL }, NULL, NULL);

  g_assert_cmpint (under_a->figures[EMBER_FIGURE_DURATION].stats.sum, ==, 2 + 7);
  g_assert_cmpuint (under_a->figures[EMBER_FIGURE_DURATION].longest.thread, ==, 1);
  g_assert_cmpint (on_x->figures[EMBER_FIGURE_DURATION].stats.sum, ==, 2 + 4);
}

static void
test_self_takes_hidden_callees (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+f 1+hidden 4+g 6- 7- 10-");
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_test_parse_query ("--hide hidden");
  g_autoptr (EmberCalls) calls = ember_calls_new (analyzer, query, "f", NULL, NULL, NULL);

  g_assert_cmpuint (calls->count, ==, 1);
  g_assert_cmpint (calls->figures[EMBER_FIGURE_SELF].stats.max, ==, 8);
}

static void
test_search (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("0+main 1+Läuft(x) 2+läuft(y) 5- 6- 7+other 9- 10-");
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  g_autoptr (EmberSearch) text = ember_search_new ("LÄUFT(", EMBER_SEARCH_TEXT, NULL);
  g_autoptr (EmberSearch) regex = ember_search_new ("y.$|^o", EMBER_SEARCH_REGEX, NULL);
  g_autoptr (EmberMatches) text_matches = ember_matches_new (text, profile, NULL);
  g_autoptr (EmberMatches) regex_matches = ember_matches_new (regex, profile, NULL);

  g_assert_cmpint (ember_matches_weigh (text_matches, graph), ==, 5);
  g_assert_cmpint (ember_matches_weigh (regex_matches, graph), ==, 3 + 2);
  g_assert_null (ember_search_new ("(", EMBER_SEARCH_REGEX, NULL));
}

static char *
list_matches (const EmberTimeIndex *time_index, const EmberMatches *matches, gboolean forward)
{
  GString *list = g_string_new (NULL);
  EmberBox box = { .range.start_ns = forward ? 0 : 100 };

  while (ember_time_index_find_match (time_index, matches, NULL,
                                      &(EmberBox){ box.thread, box.stack, box.range }, forward, NULL, &box))
    g_string_append_printf (list, "%u:%d-%d ", box.thread, (int) box.range.start_ns, (int) box.range.end_ns);

  return g_string_free (list, FALSE);
}

static void
test_next_match (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("@x 0+f 0+f 2- 3- 8+g 9+f 10- 11- @y 0+f 1- 5+f 20-");
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, NULL);
  g_autoptr (EmberSearch) search = ember_search_new ("f", EMBER_SEARCH_NAME, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, profile, NULL);
  g_autofree char *forward = list_matches (time_index, matches, TRUE);
  g_autofree char *backward = list_matches (time_index, matches, FALSE);

  g_assert_cmpstr (forward, ==, "0:0-3 0:0-2 1:0-1 1:5-20 0:9-10 ");
  g_assert_cmpstr (backward, ==, "0:9-10 1:5-20 1:0-1 0:0-2 0:0-3 ");
  g_assert_cmpuint (ember_time_index_get_busiest (time_index)[0], ==, 1);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/answers/comparison", test_comparison);
  g_test_add_func ("/answers/noise", test_noise);
  g_test_add_func ("/answers/slow-calls", test_slow_calls);
  g_test_add_func ("/answers/slowest-with-ties", test_slowest_with_ties);
  g_test_add_func ("/answers/planted-causes", test_planted_causes);
  g_test_add_func ("/answers/calls-of-a-path", test_calls_of_a_path);
  g_test_add_func ("/answers/self-takes-hidden-callees", test_self_takes_hidden_callees);
  g_test_add_func ("/answers/search", test_search);
  g_test_add_func ("/answers/next-match", test_next_match);
  g_test_add_func ("/answers/name-is-no-pattern", test_name_is_no_pattern);

  return g_test_run ();
}
