/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a file is silent, damaged or only an estimate, the reports say so. */

#include "ember-cli-test.h"

static void
write_file (const char *name, const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  g_free (ember_test_write (name, json, -1));
}

static void
write_unfinished_trace (void)
{
  write_file ("open.json", "[{'ph':'X','name':'start','tid':1,'ts':0,'dur':1000,'tdur':400},"
                           "{'ph':'B','name':'never_ends','tid':1,'ts':1000,'tts':400},"
                           "{'ph':'X','name':'task','tid':1,'ts':9000000,'dur':1000,'tdur':300},"
                           "{'ph':'X','name':'no_clock','tid':2,'ts':0,'dur':500}]");
}

static void
test_unknown_state (void)
{
  g_autoptr (JsonNode) all = NULL;
  g_autoptr (JsonNode) on = NULL;
  g_autoptr (JsonNode) off = NULL;

  write_unfinished_trace ();
  all = ember_cli_test_run_json (0, "cli table -f json --sort name open.json");
  on = ember_cli_test_run_json (0, "cli table -f json --state on open.json");
  off = ember_cli_test_run_json (0, "cli table -f json --state off open.json");

  ember_cli_test_assert_json (all, "$.rows[*].name", "\"never_ends\",\"no_clock\",\"start\",\"task\"");
  ember_cli_test_assert_json (all, "$.rows[*].on_cpu", "300000,0,400000,300000");
  ember_cli_test_assert_json (all, "$.rows[*].off_cpu", "700000,0,600000,700000");
  ember_cli_test_assert_json (all, "$.rows[*].unknown", "8999000000,500000,0,0");
  ember_cli_test_assert_json (on, "$.total", "700000");
  ember_cli_test_assert_json (off, "$.total", "1300000");
  ember_cli_test_assert_output ("cli table -f csv --range 1s:2s open.json",
                                "^never_ends,,1000000000,1000000000,0,0,.*,1000000000$");
}

static void
test_merged_with_stateless_file (void)
{
  g_autoptr (JsonNode) root = NULL;

  write_file ("dual.json", "[{'ph':'X','name':'a','tid':1,'ts':0,'dur':10,'tdur':4}]");
  write_file ("wall.json", "{'$schema':'https://www.speedscope.app/file-format-schema.json',"
                           "'shared':{'frames':[{'name':'b'}]},'profiles':[{'type':'sampled',"
                           "'unit':'microseconds','samples':[[0]],'weights':[7]}]}");
  root = ember_cli_test_run_json (0, "cli table -f json --sort name dual.json wall.json");

  ember_cli_test_assert_json (root, "$.rows[*].on_cpu", "4000,0");
  ember_cli_test_assert_json (root, "$.rows[*].unknown", "0,7000");
}

static void
test_unfinished_calls (void)
{
  g_autoptr (JsonNode) whole = NULL;
  g_autoptr (JsonNode) clipped = NULL;
  g_autoptr (JsonNode) finished = NULL;

  write_unfinished_trace ();
  write_file ("twice.json", "[{'ph':'B','name':'f','ts':0},{'ph':'E','ts':5},{'ph':'B','name':'f','ts':5},"
                            "{'ph':'B','name':'g','ts':6},{'ph':'E','ts':20}]");
  whole = ember_cli_test_run_json (0, "cli function f -f json twice.json");
  clipped = ember_cli_test_run_json (0, "cli function f -f json --range 0us:7us twice.json");
  finished = ember_cli_test_run_json (0, "cli function g -f json twice.json");

  ember_cli_test_assert_json (whole, "$.statistics.slowest[*].unfinished", "true,false");
  ember_cli_test_assert_json (whole, "$.statistics.unfinished", "1");
  ember_cli_test_assert_json (clipped, "$.statistics.slowest[*].unfinished", "false,true");
  ember_cli_test_assert_json (finished, "$.statistics.unfinished", "0");
  ember_cli_test_assert_message (0, "cli table twice.json", "1 call never ended, and takes 5% of the time");
  ember_cli_test_assert_output ("cli function never_ends open.json", "--range 1ms:9.001s .* unfinished$");
  ember_cli_test_assert_output ("cli export -f svg --view chart open.json", "Duration: 9.00 s \\(unfinished");
}

static void
test_sum_of_recursive_calls (void)
{
  write_file ("nested.json", "[{'ph':'X','name':'f','ts':0,'dur':10},{'ph':'X','name':'f','ts':1,'dur':8}]");
  ember_cli_test_assert_output ("cli function f nested.json",
                                "^ +Total +10.0 µs(?s:.*)Calls +Sum +Min.*\n +Duration +2 +18.0 µs");
}

int
main (int argc, char **argv)
{
  ember_cli_test_init (&argc, &argv);

  g_test_add_func ("/doubt/unknown-state", test_unknown_state);
  g_test_add_func ("/doubt/merged-with-stateless-file", test_merged_with_stateless_file);
  g_test_add_func ("/doubt/unfinished-calls", test_unfinished_calls);
  g_test_add_func ("/doubt/sum-of-recursive-calls", test_sum_of_recursive_calls);

  return g_test_run ();
}
