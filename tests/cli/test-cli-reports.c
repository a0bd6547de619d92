/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each command prints. The fields of the JSON are a promise to scripts. */

#include "ember-cli-test.h"

static void
test_info (void)
{
  g_autoptr (JsonNode) calls = ember_cli_test_run_json (0, "cli info --format json calls.json");
  g_autoptr (JsonNode) folded = ember_cli_test_run_json (0, "cli info old.folded --format json");

  ember_cli_test_assert_json (calls, "$.format", "\"trace-event\"");
  ember_cli_test_assert_json (calls, "$.duration", "2000000");
  ember_cli_test_assert_json (calls, "$.threads[*].id", "\"1\",\"2\"");
  ember_cli_test_assert_json (calls, "$.metrics[0].name", "\"wall\"");
  ember_cli_test_assert_json (calls, "$.counts.functions", "4");
  ember_cli_test_assert_json (folded, "$.duration", "null");
  ember_cli_test_assert_json (folded, "$.has.timeline", "false");
  ember_cli_test_assert_json (folded, "$.threads", "[]");
  ember_cli_test_assert_output ("cli info calls.json", "^Duration +2.00 ms$");
}

static void
test_summary (void)
{
  g_autoptr (JsonNode) plain = ember_cli_test_run_json (0, "cli summary old.folded --format json");
  g_autoptr (JsonNode) compared =
      ember_cli_test_run_json (0, "cli summary new.folded --base old.folded -f json");
  g_autoptr (JsonNode) idle =
      ember_cli_test_run_json (0, "cli summary old.folded --hide-idle --idle draw -f json");

  ember_cli_test_assert_json (plain, "$.findings[0].kind", "\"time\"");
  ember_cli_test_assert_json (plain, "$.findings[0].name", "\"draw\"");
  ember_cli_test_assert_json (plain, "$.findings[0].value", "700");
  ember_cli_test_assert_json (plain, "$.warnings", "[]");
  ember_cli_test_assert_json (compared, "$.findings[*].kind", "\"change\",\"shrank\",\"grew\",\"grew\"");
  ember_cli_test_assert_json (idle, "$.hidden_idle", "700");
  ember_cli_test_assert_json (idle, "$.total", "300");

  ember_cli_test_assert_output ("cli summary old.folded", "^Most time +draw accounts for 70.0%");
  ember_cli_test_assert_output ("cli summary old.folded --drop main", "^Nothing stands out");
  ember_cli_test_assert_output (
      "cli export calls.json -f trace-event --hide-idle --idle ^lock | cli table - -f json",
      "\"total\": ?1940000");
  ember_cli_test_assert_message (2, "cli summary old.folded --own '('", "nor a pattern");
}

static void
test_table (void)
{
  g_autoptr (JsonNode) calls = ember_cli_test_run_json (0, "cli table calls.json --format json --sort total");
  g_autoptr (JsonNode) folded = ember_cli_test_run_json (0, "cli table -f json --limit 1 - <old.folded");
  g_autoptr (JsonNode) merged =
      ember_cli_test_run_json (0, "cli table old.folded -f json new.folded --search AR");

  ember_cli_test_assert_json (calls, "$.unit", "\"ns\"");
  ember_cli_test_assert_json (calls, "$.total", "2030000");
  ember_cli_test_assert_json (calls, "$.rows[*].name", "\"main\",\"handle\",\"work\",\"lock\"");
  ember_cli_test_assert_json (calls, "$.rows[*].self", "1710000,80000,150000,90000");
  ember_cli_test_assert_json (calls, "$.rows[*].calls", "1,20,21,1");
  ember_cli_test_assert_json (calls, "$.rows[1].mean", "14500");
  ember_cli_test_assert_json (calls, "$.rows[1].stddev", "20125");
  ember_cli_test_assert_json (
      folded, "$.rows[*]",
      "{\"name\":\"draw\",\"group\":null,\"self\":700,\"total\":700,\"on_cpu\":null,\"off_cpu\":null,"
      "\"running\":null,\"syscall\":null,\"interrupted\":null,\"wait_cpu\":null,\"blocked\":null,\"calls\":"
      "null,"
      "\"min\":null,\"max\":null,\"mean\":null,\"stddev\":null,\"file\":null,\"module\":null,\"unique_name\":"
      "\"draw\",\"unknown\":null}");
  ember_cli_test_assert_json (merged, "$.rows[*].total", "600");

  ember_cli_test_assert_output ("cli table old.folded -n 1", "^ *700 +70.0% +700 +70.0% +draw\n3 more rows");
  ember_cli_test_assert_output ("cli table old.folded -o t.CSV --sort name && cat t.CSV",
                                "module,unique_name,unknown\ndraw,,700,700,");
}

static void
test_tree (void)
{
  g_autoptr (JsonNode) down = ember_cli_test_run_json (0, "cli tree new.folded -f json");
  g_autoptr (JsonNode) up =
      ember_cli_test_run_json (0, "cli tree new.folded -f json --bottom-up --max-depth 2 --min-share 9%");

  ember_cli_test_assert_json (down, "$.rows[*].name", "\"main\",\"draw\",\"parse\",\"lex\"");
  ember_cli_test_assert_json (down, "$.rows[*].parent", "null,0,0,2");
  ember_cli_test_assert_json (down, "$.rows[*].total", "1050,560,400,100");
  ember_cli_test_assert_json (up, "$.rows[*].name", "\"draw\",\"main\",\"parse\",\"main\",\"lex\",\"parse\"");
  ember_cli_test_assert_output ("cli tree new.folded", "^ +100 +9.5% +100      lex$");
  ember_cli_test_assert_output ("cli tree calls.json -f csv", "^handle,2,80000,290000,,,20,,handle$");
}

static void
test_function (void)
{
  g_autoptr (JsonNode) all = ember_cli_test_run_json (0, "cli function handle calls.json -f json");
  g_autoptr (JsonNode) path =
      ember_cli_test_run_json (0, "cli function work calls.json -f json --call-path work");

  ember_cli_test_assert_json (all, "$.function.total", "290000");
  ember_cli_test_assert_json (all, "$.callers[*]",
                              "{\"name\":\"main\",\"unique_name\":\"main\",\"total\":290000,\"calls\":20}");
  ember_cli_test_assert_json (all, "$.callees[*].total", "120000,90000");
  ember_cli_test_assert_json (all, "$.statistics.p50", "10000");
  ember_cli_test_assert_json (all, "$.statistics.p99", "100000");
  ember_cli_test_assert_json (all, "$.statistics.self.max", "4000");
  ember_cli_test_assert_json (all, "$.statistics.cpu", "null");
  ember_cli_test_assert_json (all, "$.statistics.histogram[0].count", "19");
  ember_cli_test_assert_json (all, "$.statistics.slowest[0]",
                              "{\"value\":100000,\"thread\":\"1\",\"start\":700000,\"end\":800000,"
                              "\"unfinished\":false,\"labels\":{}}");
  ember_cli_test_assert_json (path, "$.statistics.duration.total", "30000");

  ember_cli_test_assert_output ("cli function handle calls.json", "^ +100 µs +--range 700us:800us +1 ");
  ember_cli_test_assert_message (2, "cli function Handel calls.json", "close:\n  handle$");
  ember_cli_test_assert_message (2, "cli function work calls.json --call-path 'main;work'", "No call");
}

static void
test_short_names (void)
{
  g_autofree char *path = ember_test_write (
      "shop.folded", "shop::Cart::add(int) 3\nshop::Ledger::add 4\nshop::Ledger::flush 5\n", -1);

  ember_cli_test_assert_output ("cli function flush shop.folded", "^shop::Ledger::flush$");
  ember_cli_test_assert_output ("cli function Cart::add shop.folded", "^shop::Cart::add\\(int\\)$");
  ember_cli_test_assert_message (2, "cli function add shop.folded",
                                 "close:\n  shop::Ledger::add\n  shop::Cart");
}

static void
test_slowest (void)
{
  g_autoptr (JsonNode) root =
      ember_cli_test_run_json (0, "cli function handle calls.json --slowest 5% -f json");

  ember_cli_test_assert_json (root, "$.calls_before", "19");
  ember_cli_test_assert_json (root, "$.calls_after", "1");
  ember_cli_test_assert_json (root, "$.rows[0].name", "\"lock\"");
  ember_cli_test_assert_json (root, "$.rows[*].change", "90000,0,0");
  ember_cli_test_assert_message (2, "cli function parse old.folded --slowest 5%", "calls");
}

static void
test_source (void)
{
  g_autoptr (JsonNode) found = NULL, missing = NULL, whole = NULL;

  g_free (ember_test_write ("src/lib/app.py", "1\n2\n3\ndef f():\n\tslow()\n6\n7\n8\n", -1));
  g_free (
      ember_test_write ("lines.json",
                        "{\"shared\":{\"frames\":[{\"name\":\"f\",\"file\":\"/ci/lib/app.py\",\"line\":5}]},"
                        "\"profiles\":[{\"type\":\"sampled\",\"name\":\"t\",\"unit\":\"nanoseconds\","
                        "\"startValue\":0,\"endValue\":4,\"samples\":[[0]],\"weights\":[4]}]}",
                        -1));

  found = ember_cli_test_run_json (0, "cli function f lines.json -f json --source-root src");
  ember_cli_test_assert_json (found, "$.source.path", "\"src/lib/app.py\"");
  ember_cli_test_assert_json (found, "$.source.lines[*].line", "3,4,5,6,7");
  ember_cli_test_assert_json (found, "$.source.lines[2]",
                              "{\"line\":5,\"self\":4,\"total\":4,\"text\":\"\\tslow()\"}");

  whole = ember_cli_test_run_json (0, "cli function f lines.json -f json --source-root src --whole-file");
  ember_cli_test_assert_json (whole, "$.source.lines[*].self", "0,0,0,0,4,0,0,0");

  missing = ember_cli_test_run_json (0, "cli function f lines.json -f json");
  ember_cli_test_assert_json (missing, "$.source.lines[*]",
                              "{\"line\":5,\"self\":4,\"total\":4,\"text\":null}");
  ember_cli_test_assert_message (0, "cli function f lines.json", "--source-root");
  ember_cli_test_assert_output ("cli function f lines.json --source-root src",
                                "4 ns +100.0% +5 {10}slow\\(\\)$");
}

static void
test_diff (void)
{
  g_autoptr (JsonNode) files = ember_cli_test_run_json (0, "cli diff old.folded new.folded -f json");
  g_autoptr (JsonNode) shares =
      ember_cli_test_run_json (0, "cli diff old.folded new.folded -f json --shares");
  g_autoptr (JsonNode) ranges =
      ember_cli_test_run_json (0, "cli diff calls.json -f json --base-range 600us:700us --range 700us:800us");
  g_autoptr (JsonNode) threads =
      ember_cli_test_run_json (0, "cli diff calls.json -f json --base-thread 2 --thread 1 --search work");

  ember_cli_test_assert_json (files, "$.rows[*].name", "\"draw\",\"lex\",\"parse\",\"gone\",\"main\"");
  ember_cli_test_assert_json (files, "$.rows[*].before", "700,0,200,10,90");
  ember_cli_test_assert_json (files, "$.rows[*].change", "-140,100,100,-10,0");
  ember_cli_test_assert_json (files, "$.rows[*].noise", "false,false,false,false,true");
  ember_cli_test_assert_json (files, "$.change", "50");
  ember_cli_test_assert_json (shares, "$.mode", "\"shares\"");
  ember_cli_test_assert_json (ranges, "$.rows[*].change", "90000,-90000,0,0");
  ember_cli_test_assert_json (ranges, "$.noise", "null");
  ember_cli_test_assert_json (threads, "$.rows[*].change", "90000");

  ember_cli_test_assert_output ("cli diff old.folded new.folded", "^ +90 +90 +0 +~ .* main$");
  ember_cli_test_assert_output ("cli diff old.folded new.folded --shares -f csv",
                                "^draw,,0.7,0.533333333,-0.166666667,");
  ember_cli_test_assert_output ("echo 'a;b 5 8' | cli diff - -f csv", "^b,,5,8,3,");
  ember_cli_test_assert_output ("cli diff --base old.folded --base old.folded new.folded -f csv",
                                "^draw,,1400,560,");
  ember_cli_test_assert_message (2, "cli diff old.folded", "nothing to compare");
  ember_cli_test_assert_message (1, "cli diff old.folded calls.json", ".");
}

static void
test_gate (void)
{
  static const struct
  {
    const char *options;
    int status;
  } cases[] = {
    { "--fail-above 5%", 0 },
    { "--fail-above 4.99%", 3 },
    { "--fail-above 0% --ignore-noise", 0 },
    { "--fail-above 99% --function parse", 3 },
    { "--fail-above 99% --function parse --ignore-noise --limit 0", 3 },
    { "--fail-above 100% --function parse", 0 },
    { "--fail-above 99% --function parse --shares", 0 },
    { "--fail-above 0% --function draw --function gone", 0 },
    { "--fail-above 1000% --function lex --function draw", 3 },
    { "--fail-above 5% --function parse -o /dev/full", 1 },
    { "--fail-above 5% --function typo", 2 },
    { "--fail-above 5% --shares", 2 },
    { "--fail-above 5", 2 },
    { "--function parse", 2 },
  };
  g_autoptr (JsonNode) root =
      ember_cli_test_run_json (3, "cli diff old.folded new.folded -f json --fail-above 10% --function parse");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script = g_strconcat ("cli diff old.folded new.folded ", cases[i].options, NULL);

      g_free (ember_cli_test_run (cases[i].status, script, NULL));
    }

  ember_cli_test_assert_json (
      root, "$.gate[*]",
      "{\"function\":\"parse\",\"before\":200,\"after\":400,\"growth\":1,\"exceeded\":true}");
}

static void
test_pictures (void)
{
  ember_cli_test_assert_output (
      "cli export calls.json -o a.png --width 300 --scale 2 && od -An -j16 -N4 -tu1 a.png",
      "^ +0 +0 +2 +88$");
  ember_cli_test_assert_output ("cli export calls.json -o a.pdf --view chart && head -c 4 a.pdf", "%PDF");
  ember_cli_test_assert_output ("cli export calls.json --title Hello --view hotcold --icicle", ">Hello<");
  ember_cli_test_assert_output ("cli diff old.folded new.folded --side before -f svg", ">gone");
  ember_cli_test_assert_output ("cli diff old.folded new.folded -o d.svg --fail-above 1%; echo $?; cat d.svg",
                                "(?s)\\A3\n.*<svg");
  ember_cli_test_assert_message (2, "cli export calls.json -f svg --width 5", "width|wide");
}

int
main (int argc, char **argv)
{
  ember_cli_test_init (&argc, &argv);

  g_test_add_func ("/cli/info", test_info);
  g_test_add_func ("/cli/summary", test_summary);
  g_test_add_func ("/cli/table", test_table);
  g_test_add_func ("/cli/tree", test_tree);
  g_test_add_func ("/cli/function", test_function);
  g_test_add_func ("/cli/function-slowest", test_slowest);
  g_test_add_func ("/cli/function-short-names", test_short_names);
  g_test_add_func ("/cli/function-source", test_source);
  g_test_add_func ("/cli/diff", test_diff);
  g_test_add_func ("/cli/gate", test_gate);
  g_test_add_func ("/cli/pictures", test_pictures);

  return g_test_run ();
}
