/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../json/ember-test-json.h"

#define START                                                                                                \
  "{'shared':{'frames':[{'name':'a','file':'a.py','line':3},{'name':'a','file':'a.py','line':4},{'name':'b'" \
  ",'file':null}]},'profiles':[{"
#define SAMPLED START "'type':'sampled',"
#define EVENTED START "'type':'evented','unit':'nanoseconds','endValue':20,'events':["

static void
test_evented (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/speedscope/fixtures/evented.json"));
  g_autoptr (EmberTable) table = ember_test_table (profile, "--thread 0");

  ember_assert_folded (profile, "--thread Loader --range 4ms:", "walk 500000\n");
  g_assert_cmpint (table->total, ==, 12000000);
  g_assert_cmpuint (ember_test_get_row (table, "walk")->calls.count, ==, 2);
}

static void
test_sampled (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json (SAMPLED "'unit':'seconds','startValue':1,'samples':[[0],[],[1,2],[1]],'weights':["
                                    "0.001,1e-3,0.0020000005,0]}]}");

  ember_assert_folded (profile, NULL, "a 1000000\na;b 2000001\n");
  ember_assert_folded (profile, "--metric samples", "a 2\na;b 1\n");
  ember_assert_folded (profile, "--range 2ms:3ms", "a;b 2000001\n");
  g_assert_true (ember_profile_has (profile, EMBER_FEATURE_LINES));
}

static void
test_other_units (void)
{
  g_autoptr (EmberProfile) bytes =
      ember_test_load (ember_test_get_source ("loaders/speedscope/fixtures/unit-bytes.json"));
  g_autoptr (EmberProfile) plain =
      ember_test_load_json (SAMPLED "'samples':[[0],[2]],'weights':[0.25,2],'unit':'none'}]}");
  g_autoptr (EmberTable) table = ember_test_table (plain, "--metric weight");

  ember_assert_folded (bytes, "--metric bytes", "main 36\nmain;alloc 5000000064\n");
  g_assert_false (ember_profile_has (bytes, EMBER_FEATURE_TIMELINE));
  g_assert_cmpuint (plain->metrics[0].scale, ==, 6);
  g_assert_cmpint (table->total, ==, 2250000);
}

static void
test_events_beside_fractions (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      SAMPLED "'unit':'none','samples':[[0]],'weights':[0.5]},"
              "{'type':'evented','unit':'none','endValue':7,'events':[{'type':'O','frame':2,'at':1}]}]}");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
  g_autofree char *mean = ember_table_print_cell (table, ember_table_find (table, "b"), EMBER_COLUMN_MEAN);

  ember_assert_folded (profile, NULL, "a 0.5\nb 6\n");
  g_assert_cmpstr (mean, ==, "6");
}

static void
test_repairs (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      EVENTED "{'type':'O','frame':0,'at':2},{'type':'C','frame':2,'at':3},{'type':'O','frame':2,'at':1},"
              "{'type':'C','frame':0,'at':7},{'type':'O','frame':2,'at':9}]}]}");

  ember_assert_folded (profile, NULL, "a;b 5\nb 11\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_DROPPED], ==, 1);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 1);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_NEVER_LEFT], ==, 1);
}

static void
test_refusals (void)
{
  ember_assert_json_refused (SAMPLED "'unit':'none','samples':[[3]],'weights':[1]}]}", EMBER_ERROR_DAMAGED,
                             "table of frames");
  ember_assert_json_refused (EVENTED "{'type':'O','frame':-1,'at':2}]}]}", EMBER_ERROR_DAMAGED,
                             "table of frames");
  ember_assert_json_refused (EVENTED "{'type':'O','frame':0}]}]}", EMBER_ERROR_DAMAGED, "valid type");
  ember_assert_json_refused (SAMPLED "'unit':'seconds','samples':[[0]],'weights':[1e30]}]}",
                             EMBER_ERROR_DAMAGED, "weight");
  ember_assert_json_refused (START "'type':'tree'}]}", EMBER_ERROR_UNSUPPORTED, "types");
  ember_assert_json_refused (EVENTED "]}]}", EMBER_ERROR_EMPTY, "no events");
}

static void
test_rbspy_processes (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/speedscope/fixtures/rbspy-two-processes.json"));

  ember_assert_folded (profile, NULL, "<main>;serve 1\n<main>;serve;render 3\n<main>;sweep 2\n");
  g_assert_cmpuint (ember_profile_find_metric (profile, "wall"), ==, EMBER_NONE);
  g_assert_true (ember_test_has_warning (profile, "weights are unknown: 6 of 6"));
}

static void
test_open_before_close (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/speedscope/fixtures/dotnet-open-before-close.json"));

  ember_assert_folded (profile, NULL,
                       "Shop!Shop.Program.Main() 5000000\n"
                       "Shop!Shop.Program.Main();Shop!Shop.Cart.Load() 5000000\n"
                       "Shop!Shop.Program.Main();Shop!Shop.Cart.Save() 10000000\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_DROPPED], ==, 0);
}

static void
test_staircase_stays_linear (void)
{
  const guint n_calls = 3000;
  g_autoptr (GString) text = g_string_new (EVENTED);
  g_autoptr (EmberProfile) profile = NULL;

  /* Every call of frame 0 ends under all the calls of frame 2. */
  for (guint i = 0; i < 4 * n_calls; i++)
    g_string_append_printf (text, "{'type':'%c','frame':%u,'at':%u},", i < 2 * n_calls ? 'O' : 'C',
                            i / n_calls % 2 * 2, i);

  profile = ember_test_load_json (g_string_append (text, "]}]}")->str);
  g_assert_cmpuint (profile->n_rows, <, 50 * (guint64) n_calls);
  g_assert_true (ember_test_has_warning (profile, "Overlapping calls shortened"));
}

static void
test_one_odd_value (void)
{
  g_autoptr (EmberProfile) samples = ember_test_load_json (
      SAMPLED "'unit':'nanoseconds','samples':[[0],[9],[2],[2]],'weights':[1,2,null,8]},{'type':'tree'}]}");
  g_autoptr (EmberProfile) events = ember_test_load_json (
      EVENTED
      "{'type':'O','frame':0,'at':2},{'type':'O','frame':9,'at':3},{'type':'C','frame':0,'at':7}]}]}");
  g_autoptr (EmberProfile) untyped =
      ember_test_load_json (START "'unit':'hours','samples':[[0]],'weights':[3]}]}");

  ember_assert_folded (samples, NULL, "a 1\nb 8\n");
  ember_assert_fact (samples, "broken_samples", "2 of 4 (50%)");
  ember_assert_fact (samples, "unknown_types", "1 of 2 (50%)");
  ember_assert_folded (events, NULL, "a 5\n");
  ember_assert_fact (events, "malformed_events", "1 of 3 (33%)");
  ember_assert_folded (untyped, "--metric weight", "a 3\n");
  g_assert_true (ember_test_has_warning (untyped, "unknown unit"));
}

#define EXPORTED_BY(name) SAMPLED "'unit':'none','samples':[[0],[1]],'weights':[1,1]}],'exporter':'" name "'}"

static void
test_meaning_of_line (void)
{
  g_autoptr (EmberProfile) py_spy = ember_test_load_json (EXPORTED_BY ("py-spy@0.4.2"));
  g_autoptr (EmberProfile) ours = ember_test_load_json (EXPORTED_BY ("emberline@1.0"));

  g_assert_cmpuint (ember_test_find_frame (py_spy, "a")->line, ==, 3);
  g_assert_cmpuint (ember_test_find_frame (py_spy, "a")->first_line, ==, 0);
  g_assert_cmpuint (ember_test_find_frame (ours, "a")->line, ==, 0);
  g_assert_cmpuint (ember_test_find_frame (ours, "a")->first_line, ==, 3);
}

static void
test_last_sample (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json (SAMPLED "'unit':'nanoseconds','samples':[[0],[0]],'weights':[3,7]}]}");

  g_assert_cmpint (profile->end_ns - profile->start_ns, ==, 10);
  g_assert_cmpint (profile->tracks_end_ns, ==, profile->end_ns);
}

#define IN_APP(name, line) "{'name':'" name "','file':'app.py','line':" #line "},"

/* "main" holds the definition of "key", and is still one function. */
static void
test_namesakes_in_one_file (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'shared':{'frames':[" IN_APP ("<module>", 40) IN_APP ("main", 30) IN_APP ("key", 32)
          IN_APP ("main", 35) IN_APP ("run", 3) IN_APP ("run", 4) IN_APP ("stop", 7)
              IN_APP ("run", 12) "]},"
                                 "'profiles':[{'type':'sampled','unit':'none','samples':[[0,1,4],[0,1,5,6],["
                                 "0,3,7],[0,3,2]],'weights':[1,2,4,8]}]}");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  g_assert_cmpint (ember_test_get_row (table, "run (app.py:3)")->total.by_state[EMBER_STATE_RUNNING], ==, 3);
  g_assert_cmpint (ember_test_get_row (table, "run (app.py:12)")->total.by_state[EMBER_STATE_RUNNING], ==, 4);
  g_assert_cmpuint (profile->namesakes->len, ==, 2);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/speedscope/evented", test_evented);
  g_test_add_func ("/speedscope/sampled", test_sampled);
  g_test_add_func ("/speedscope/other-units", test_other_units);
  g_test_add_func ("/speedscope/events-beside-fractions", test_events_beside_fractions);
  g_test_add_func ("/speedscope/repairs", test_repairs);
  g_test_add_func ("/speedscope/refusals", test_refusals);
  g_test_add_func ("/speedscope/rbspy-processes", test_rbspy_processes);
  g_test_add_func ("/speedscope/open-before-close", test_open_before_close);
  g_test_add_func ("/speedscope/staircase-stays-linear", test_staircase_stays_linear);
  g_test_add_func ("/speedscope/one-odd-value", test_one_odd_value);
  g_test_add_func ("/speedscope/meaning-of-line", test_meaning_of_line);
  g_test_add_func ("/speedscope/last-sample", test_last_sample);
  g_test_add_func ("/speedscope/namesakes-in-one-file", test_namesakes_in_one_file);
  return g_test_run ();
}
