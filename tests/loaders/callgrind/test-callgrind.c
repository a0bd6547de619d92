/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "ember-edges.h"
#include "ember-lines.h"

#define RECURSION "loaders/callgrind/fixtures/recursion.out"

/* "name self total calls" for each row, by name. */
static void
assert_table (EmberProfile *profile, const char *options, const char *expected)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, options);
  g_autofree guint32 *order = ember_table_dup_order (table, EMBER_COLUMN_NAME, FALSE);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; i < table->n_rows; i++)
    g_string_append_printf (text, "%s %.0Lf %.0Lf %.0Lf\n", table->rows[order[i]].name,
                            ember_table_get_value (table, order[i], EMBER_COLUMN_SELF),
                            ember_table_get_value (table, order[i], EMBER_COLUMN_TOTAL),
                            ember_table_get_value (table, order[i], EMBER_COLUMN_CALLS));

  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_table (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (RECURSION));
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  assert_table (profile, NULL, "(below main) 20 20 2\nfib 100 100 9\nmain 15 135 0\n");
  assert_table (profile, "--metric Dr", "(below main) 0 0 2\nfib 7 7 9\nmain 2 9 0\n");
  g_assert_false (ember_table_has_column (table, EMBER_COLUMN_MEAN));
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_edges (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (RECURSION));
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  g_autoptr (GArray) edges = ember_edges_collect (graph, "fib");

  g_assert_cmpuint (edges->len, ==, 2);
  g_assert_cmpint (g_array_index (edges, EmberEdge, 0).weight, ==, 100);
  g_assert_cmpuint (g_array_index (edges, EmberEdge, 0).calls, ==, 1);
  g_assert_cmpint (g_array_index (edges, EmberEdge, 1).weight, ==, 70);
  g_assert_cmpuint (g_array_index (edges, EmberEdge, 1).calls, ==, 8);
}

static void
test_lines (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (RECURSION));
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberLines) lines = ember_lines_new (analyzer, query, NULL, TRUE, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < lines->lines->len; i++)
    {
      const EmberLine *line = &g_array_index (lines->lines, EmberLine, i);

      g_string_append_printf (text, "%s:%u %d %d\n", ember_profile_get_string (profile, line->file),
                              line->line, (int) line->self, (int) line->total);
    }

  g_assert_cmpstr (text->str, ==,
                   "demo.c:10 5 5\ndemo.c:12 0 100\ndemo.c:13 0 20\ndemo.c:21 100 100\ndemo.c:22 0 "
                   "70\ninline.h:3 10 10\n");
  g_assert_false (lines->is_estimate);
}

static void
test_xdebug (void)
{
  g_autoptr (EmberProfile) old =
      ember_test_load_data ("creator: xdebug 2.9.8\nevents: Time Memory\nfl=a.php\nfn=free\n3 7 -64\n", -1);
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/callgrind/fixtures/xdebug.out.gz"));
  g_autoptr (EmberTable) memory = ember_test_table (profile, "--metric memory");

  g_assert_cmpint (ember_test_get_total (old, "--metric wall"), ==, 7000);
  ember_assert_folded (old, "--metric memory", "free -64\n");
  g_assert_cmpstr (profile->metrics[0].name, ==, "wall");
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (memory, "Shop\\Basket->add")->self), ==, 3480);
  g_assert_cmpuint (ember_test_get_row (memory, "Shop\\Basket->add")->calls.count, ==, 110);
}

static void
test_homes (void)
{
  g_autoptr (EmberProfile) inlined =
      ember_test_load_data ("events: Ir\nfl=vector.h\nfn=main\n1 9\nfl=a.c\nfn=main\n2 1\n", -1);
  g_autoptr (EmberProfile) called = ember_test_load_data (
      "events: Ir\nfl=a.c\nfn=init\n1 1\ncfn=work\ncalls=3 1\n2 6\nfl=b.c\nfn=work\n1 6\nfn=init\n9 2\n", -1);

  assert_table (inlined, "--by file", "a.c 10 nan nan\n");
  assert_table (called, NULL, "init (a.c) 1 7 0\ninit (b.c) 2 2 0\nwork 6 6 3\n");
}

static void
test_cycle_without_levels (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "events: Ir\nfn=a\n1 4\ncfn=b\ncalls=1 1\n1 7\nfn=b\n1 5\ncfn=a\ncalls=1 1\n1 2\n", -1);

  assert_table (profile, NULL, "a 4 9 1\nb 5 7 1\n");
  g_assert_true (ember_test_has_warning (profile, "totals may be too high"));
}

static void
test_damage (void)
{
  g_autoptr (GString) file = ember_test_read_fixture (RECURSION);
  g_autoptr (EmberProfile) garbled = ember_test_load_data ("events: Ir\nfn=a\n1 4\n2 x\nfn=(9)\n1 1\n", -1);

  for (const char *cut = strstr (file->str, "fi="); cut < strstr (file->str, "totals:"); cut++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, cut - file->str);

      g_assert_true (ember_test_has_warning (profile, "cut short"));
    }

  g_assert_true (ember_test_has_warning (garbled, "The first is line 4"));
  ember_assert_refused ("# callgrind format\nfn=a\n1 4\n", -1, EMBER_ERROR_DAMAGED, "events:");
  ember_assert_refused ("version: 1\nevents: Ir\ntotals: 0\n", -1, EMBER_ERROR_EMPTY, "no functions");
  ember_assert_refused ("events: Ir\nfn=a\n1 4\nevents: Dr\n", -1, EMBER_ERROR_MISMATCH, "Line 4");
}

/* A row has room only for the events that it has had a cost in. */
static void
test_late_events (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "events: A B C D E\nfn=f\n1 1\nfn=g\n1 2\nfn=f\n1 1 3\n1 1 0 0 0 5\nfn=g\n1 2 7\n", -1);

  ember_assert_folded (profile, "--metric A", "f 3\ng 4\n");
  ember_assert_folded (profile, "--metric B", "f 3\ng 7\n");
  ember_assert_folded (profile, "--metric E", "f 5\n");
  g_assert_cmpuint (profile->counts.functions->len, ==, 5);
}

/* As `grep --color=always` writes it. */
static void
test_color_codes (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "\033[01;31m\033[Kevents\033[m\033[K: Ir\nfn=\033[01;31m\033[Kparse\033[m\033[K_row\n1 5\n", -1);

  ember_assert_folded (profile, NULL, "parse_row 5\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/callgrind/table", test_table);
  g_test_add_func ("/callgrind/edges", test_edges);
  g_test_add_func ("/callgrind/lines", test_lines);
  g_test_add_func ("/callgrind/xdebug", test_xdebug);
  g_test_add_func ("/callgrind/homes", test_homes);
  g_test_add_func ("/callgrind/cycle-without-levels", test_cycle_without_levels);
  g_test_add_func ("/callgrind/damage", test_damage);
  g_test_add_func ("/callgrind/color-codes", test_color_codes);
  g_test_add_func ("/callgrind/late-events", test_late_events);

  return g_test_run ();
}
