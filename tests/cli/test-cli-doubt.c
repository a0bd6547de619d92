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

/* An Android trace in which main() calls work() 40 times, with @gap_us between two calls. */
static void
write_android_trace (const char *name, guint32 gap_us)
{
  static const char header[32] = "SLOW\3\0\40\0\0\0\0\0\0\0\0\0\12";
  g_autoptr (GString) file = g_string_new ("*version\n3\nclock=wall\n*threads\n1\tmain\n*methods\n"
                                           "0x4\tA\tmain\t()V\n0x8\tA\twork\t()V\n*end\n");

  g_string_append_len (file, header, sizeof header);
  for (guint32 i = 0; i <= 80; i++)
    {
      guint16 thread = GUINT16_TO_LE (1);
      guint32 words[] = { GUINT32_TO_LE (i == 0 ? 4 : 9 - i % 2),
                          GUINT32_TO_LE (i / 2 * 1000 + i % 2 * gap_us) };

      g_string_append_len (file, (const char *) &thread, sizeof thread);
      g_string_append_len (file, (const char *) words, sizeof words);
    }

  g_free (ember_test_write (name, file->str, file->len));
}

static void
test_estimated_calls (void)
{
  g_autoptr (JsonNode) sampled = NULL;
  g_autoptr (JsonNode) traced = NULL;

  write_android_trace ("sampled.trace", 0);
  write_android_trace ("traced.trace", 3);
  sampled = ember_cli_test_run_json (0, "cli table -f json sampled.trace");
  traced = ember_cli_test_run_json (0, "cli table -f json traced.trace");

  ember_cli_test_assert_json (sampled, "$.calls_estimated", "true");
  ember_cli_test_assert_json (sampled, "$.rows[0].calls", "40");
  ember_cli_test_assert_json (traced, "$.calls_estimated", "false");
  ember_cli_test_assert_output ("cli table sampled.trace",
                                "100.0% +≈40 +≈1.00 ms +≈1.00 ms +≈1.00 ms +A.work$");
  ember_cli_test_assert_output ("cli table traced.trace", "% +40 +997 µs");
}

static void
test_warnings_in_json (void)
{
  static const char *const commands[] = {
    "info", "table", "tree", "function task", "diff calls.json", "function handle --slowest 5% calls.json"
  };

  write_unfinished_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *script = g_strdup_printf ("cli %s open.json -f json", commands[i]);

      ember_cli_test_assert_output (script, "\"warnings\": *\\[[^]]*never ended");
    }
}

static void
test_failed_match (void)
{
  static const char *const commands[] = {
    "table --drop",
    "table --hide",
    "table --focus",
    "table --regex --search",
    "export -f graphviz --node-filter",
    "stackprof --select-names",
    "stackprof --method",
  };

  write_file ("a.dump",
              "{'version':1.2,'mode':'object','samples':1,'raw':[1,1,1],'frames':{'1':{'file':'a.rb',"
              "'name':'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!','total_samples':1,'samples':1}}}");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *script = g_strdup_printf ("cli %s '(a+)+\\1$' a.dump", commands[i]);

      ember_cli_test_assert_message (1, script, "too costly for a name of 41 bytes");
    }
}

/* StackProf counts a line once for each level of a recursion, and keeps no times by line. */
static void
test_lines_of_recursion (void)
{
  g_autoptr (JsonNode) root = NULL;

  write_file (
      "fib.dump",
      "{'version':1.2,'mode':'wall','interval':1000,'samples':4,'frames':{"
      "'1':{'name':'fib','file':'a.rb','line':1,'total_samples':3,'samples':3,'lines':{'2':[1,1],'3':[8,2]}},"
      "'2':{'name':'near','file':'a.rb','line':5,'total_samples':1,'samples':1,'lines':{'6':[1,1]}}},"
      "'raw':[3,1,1,1,3,1,2,1],'raw_timestamp_deltas':[1000,2000,3000,4000]}");
  root = ember_cli_test_run_json (0, "cli function fib -f json fib.dump");

  ember_cli_test_assert_json (root, "$.source.metric", "\"wall\"");
  ember_cli_test_assert_json (root, "$.source.estimated", "true");
  ember_cli_test_assert_json (root, "$.source.lines[*].line", "2,3");
  ember_cli_test_assert_json (root, "$.source.lines[*].self", "2000000,4000000");
  ember_cli_test_assert_json (root, "$.source.lines[*].total", "2000000,6000000");
  ember_cli_test_assert_output ("cli function fib fib.dump", "≈4.00 ms +40.0% +≈6.00 ms +60.0% +3");
}

static void
test_futile_options (void)
{
  g_autofree char *messages = NULL;

  write_file ("edges.callgrind", "events: Ir\nfn=main\n1 9\n");
  ember_cli_test_assert_message (0, "cli table --hide-idle edges.callgrind",
                                 "--hide-idle changes nothing.*no waits");
  ember_cli_test_assert_message (0, "cli table --own-code edges.callgrind",
                                 "--own-code changes nothing.*no stacks");
  ember_cli_test_assert_message (0, "cli table --hide-scheduler edges.callgrind",
                                 "--hide-scheduler changes nothing");
  ember_cli_test_assert_message (0, "cli table --own-code old.folded", "All functions count as your own");
  ember_cli_test_assert_message (0, "cli table --hide-module libc old.folded", "names no modules");
  ember_cli_test_assert_message (0, "cli table --hide prase old.folded", "--hide changes nothing.*matches");
  ember_cli_test_assert_message (0, "cli table --drop prase old.folded", "--drop changes nothing.*matches");
  ember_cli_test_assert_message (0, "cli table --focus pars old.folded", "--focus leaves nothing");
  ember_cli_test_assert_message (0, "cli info --symbols . old.folded", "--symbols changes nothing");
  write_file ("script.txt", "app 7 1.000000: 1000 cpu-clock:\n\t401000 main+0x10 (/app)\n\n");
  ember_cli_test_assert_message (0, "cli table --symbols . script.txt", "--symbols changes nothing");
  ember_cli_test_assert_output ("cli table -f json --hide-idle --idle prase old.folded",
                                "--idle changes nothing");

  g_free (ember_cli_test_run (0, "cli table --hide-idle --own-code --library parse --hide pars old.folded",
                              &messages));
  g_assert_cmpstr (messages, ==, "");
}

static void
test_lines_of_a_neighbour (void)
{
  g_autoptr (JsonNode) root = NULL;

  write_file ("app.py", "def a():\n  one()\ndef b():\n  two()\n");
  write_file ("spy.json", "{'$schema':'','shared':{'frames':[{'name':'a','file':'app.py','line':2},"
                          "{'name':'b','file':'app.py','line':4}]},'profiles':[{'type':'sampled',"
                          "'unit':'nanoseconds','samples':[[0],[1]],'weights':[1,9]}]}");
  root = ember_cli_test_run_json (0, "cli function a -f json spy.json");

  ember_cli_test_assert_json (root, "$.source.lines[*].self", "0,1,0,0");
}

int
main (int argc, char **argv)
{
  ember_cli_test_init (&argc, &argv);

  g_test_add_func ("/doubt/unknown-state", test_unknown_state);
  g_test_add_func ("/doubt/merged-with-stateless-file", test_merged_with_stateless_file);
  g_test_add_func ("/doubt/unfinished-calls", test_unfinished_calls);
  g_test_add_func ("/doubt/sum-of-recursive-calls", test_sum_of_recursive_calls);
  g_test_add_func ("/doubt/estimated-calls", test_estimated_calls);
  g_test_add_func ("/doubt/warnings-in-json", test_warnings_in_json);
  g_test_add_func ("/doubt/failed-match", test_failed_match);
  g_test_add_func ("/doubt/lines-of-recursion", test_lines_of_recursion);
  g_test_add_func ("/doubt/futile-options", test_futile_options);
  g_test_add_func ("/doubt/lines-of-a-neighbour", test_lines_of_a_neighbour);

  return g_test_run ();
}
