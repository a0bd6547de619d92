/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The commands `markers`, `counters` and `labels`. */

#include "ember-cli-test.h"

/* With apostrophes for quotation marks. */
static const char trace[] =
    "[{'ph':'M','pid':1,'tid':1,'name':'thread_name','args':{'name':'main'}},"
    "{'ph':'M','pid':1,'name':'process_name','args':{'name':'shop'}},"
    "{'ph':'X','pid':1,'tid':1,'name':'query','ts':0,'dur':100,'args':{'table':'users','rows':3}},"
    "{'ph':'X','pid':1,'tid':1,'name':'scan','ts':10,'dur':50,'args':{'table':'users'}},"
    "{'ph':'X','pid':1,'tid':1,'name':'query','ts':100,'dur':300,'args':{'table':'a,b'}},"
    "{'ph':'i','pid':1,'tid':1,'name':'miss','ts':50,'s':'t'},"
    "{'ph':'b','pid':1,'tid':1,'name':'request','id':1,'ts':0,'args':{'url':'/cart'}},"
    "{'ph':'e','pid':1,'tid':1,'name':'request','id':1,'ts':100},"
    "{'ph':'b','pid':1,'tid':1,'name':'request','id':2,'ts':100,'args':{'url':'/search'}},"
    "{'ph':'e','pid':1,'tid':1,'name':'request','id':2,'ts':400},"
    "{'ph':'C','pid':1,'tid':1,'name':'queue','ts':0,'args':{'value':4}},"
    "{'ph':'C','pid':1,'tid':1,'name':'queue','ts':200,'args':{'value':-1.5}},"
    "{'ph':'C','pid':1,'tid':1,'name':'queue','ts':300,'args':{'value':8}}]";

static void
assert_prints (const char *script, const char *expected)
{
  g_autofree char *output = ember_cli_test_run (0, script, NULL);

  g_assert_cmpstr (output, ==, expected);
}

static void
test_markers (void)
{
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli markers events.json --list --format json");

  ember_cli_test_assert_output ("cli markers events.json",
                                "^ *2 +400 µs +100 µs +300 µs +200 µs +request\n *1 +– +– +– +– +miss$");
  ember_cli_test_assert_output ("cli markers events.json --list --limit 1", "url: /search\n2 more rows");
  assert_prints ("cli markers events.json --format csv --range 60us:200us",
                 "name,count,total,min,max,mean\nrequest,2,140000,40000,100000,70000\n");
  assert_prints ("cli markers events.json --format csv --split-by url --sort name --reverse | cut -d, -f1",
                 "name\nrequest (/cart)\nrequest (/search)\nmiss\n");
  assert_prints ("cli markers events.json --format csv --search cart | cut -d, -f1,3",
                 "name,total\nrequest,100000\n");
  assert_prints ("cli markers events.json --format csv --label url=/search | cut -d, -f1,3",
                 "name,total\nrequest,300000\n");
  assert_prints ("cli markers events.json --search nothing", "Nothing to list\n");

  ember_cli_test_assert_json (root, "$.rows[*].start", "100000,0,50000");
  ember_cli_test_assert_json (root, "$.rows[*].duration", "300000,100000,0");
  ember_cli_test_assert_json (root, "$.rows[*].owner", "\"shop (1)\",\"shop (1)\",\"main (1)\"");
  ember_cli_test_assert_json (root, "$.rows[0].labels.url", "\"/search\"");
  ember_cli_test_assert_json (root, "$.rows[0].unfinished", "false");
}

static void
test_counters (void)
{
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli counters events.json --list --format json");

  ember_cli_test_assert_output ("cli counters events.json", "^ *3 +[-−]1.50? +8 +3.50? +queue");
  assert_prints ("cli counters events.json --format csv --range 100us:400us | cut -d, -f2-",
                 "count,min,max,mean,unit\n2,-1.5,8,3.25,\n");
  assert_prints ("cli counters events.json --range 1us:200us", "Nothing to list\n");
  ember_cli_test_assert_json (root, "$.rows[*].time", "0,200000,300000");
  ember_cli_test_assert_json (root, "$.rows[*].value", "4,-1.5,8");
}

static void
test_labels (void)
{
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli labels events.json --key table --format json");

  ember_cli_test_assert_output ("cli labels events.json", "^ *300 µs +1 +table +a,b$");

  /* A call inside another of the same label counts, but its time does not count twice. */
  assert_prints ("cli labels events.json --format csv",
                 "key,value,total,count\ntable,\"a,b\",300000,1\nrows,3,100000,1\ntable,users,100000,2\n");
  assert_prints ("cli labels events.json --format csv --drop scan --search users",
                 "key,value,total,count\ntable,users,50000,1\n");
  assert_prints ("cli labels events.json --format csv --search rows",
                 "key,value,total,count\nrows,3,100000,1\n");
  ember_cli_test_assert_json (root, "$.rows[*].value", "\"a,b\",\"users\"");
  ember_cli_test_assert_json (root, "$.unit", "\"ns\"");
}

static void
test_errors (void)
{
  ember_cli_test_assert_message (2, "cli labels events.json --key tabel", "Unknown label “tabel”.*table");
  ember_cli_test_assert_message (2, "cli labels old.folded --key table", "has no labels");
  ember_cli_test_assert_message (2, "cli markers events.json --sort size", "--sort: .*size.*total");
  ember_cli_test_assert_message (2, "cli counters events.json --format svg", "svg");
  ember_cli_test_assert_message (2, "cli table events.json --marker frame", "No marker is called “frame”");
  ember_cli_test_assert_message (2, "cli table events.json --label table", "write KEY=VALUE");
  ember_cli_test_assert_message (2, "cli table events.json --rest", "no rest without");
  ember_cli_test_assert_message (2, "cli table events.json --follow-waits", "which thread ended a wait");
  assert_prints ("cli markers old.folded; cli counters old.folded; cli labels old.folded",
                 "Nothing to list\nNothing to list\nNothing to list\n");
}

static void
test_unknown_label (void)
{
  ember_cli_test_assert_message (0, "cli markers events.json --label ur=/cart", "Unknown label “ur”");
  ember_cli_test_assert_message (2, "cli function query events.json --label tabel=users",
                                 "Unknown label “tabel”");
  assert_prints (
      "cli function query events.json --split-by tabel --slowest 50% 2>&1 | grep -c 'Unknown label'", "1\n");
}

static void
test_info (void)
{
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli info events.json --format json");

  ember_cli_test_assert_output ("cli info events.json", "^Holds .*labels, markers, counters$");
  ember_cli_test_assert_json (root, "$.has.markers", "true");
  ember_cli_test_assert_json (root, "$.has.wakeups", "false");
}

int
main (int argc, char **argv)
{
  g_autofree char *json = g_strdelimit (g_strdup (trace), "'", '"');

  ember_cli_test_init (&argc, &argv);
  g_free (ember_test_write ("events.json", json, -1));
  g_test_add_func ("/cli-events/markers", test_markers);
  g_test_add_func ("/cli-events/counters", test_counters);
  g_test_add_func ("/cli-events/labels", test_labels);
  g_test_add_func ("/cli-events/errors", test_errors);
  g_test_add_func ("/cli-events/unknown-label", test_unknown_label);
  g_test_add_func ("/cli-events/info", test_info);
  return g_test_run ();
}
