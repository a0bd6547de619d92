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
  ember_assert_json_refused (EVENTED "{'type':'O','frame':0}]}]}", EMBER_ERROR_DAMAGED, "type or time");
  ember_assert_json_refused (SAMPLED "'unit':'none','samples':[[0]],'weights':[1,2]}]}", EMBER_ERROR_DAMAGED,
                             "differ");
  ember_assert_json_refused (SAMPLED "'unit':'seconds','samples':[[0]],'weights':[1e30]}]}",
                             EMBER_ERROR_DAMAGED, "too large");
  ember_assert_json_refused (SAMPLED "'unit':'hours'}]}", EMBER_ERROR_UNSUPPORTED, "unit");
  ember_assert_json_refused (EVENTED "]}]}", EMBER_ERROR_EMPTY, "no events");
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
  return g_test_run ();
}
