/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Emberline exports, it reads back as the same, as far as the format can hold it. */

#include "ember-export-test.h"
#include "ember-test-events.h"

typedef enum
{
  HOLDS_NAMESAKES = 1 << 0,
  HOLDS_SIDES = 1 << 1, /* on and off the CPU */
  HOLDS_STATES = 1 << 2,
  HOLDS_CALLS = 1 << 3,
} Holds;

typedef struct
{
  const char *id;
  Holds holds;
} Format;

static const Format formats[] = {
  { "folded", 0 },
  { "hotcold", HOLDS_SIDES },
  { "pprof", HOLDS_NAMESAKES | HOLDS_SIDES | HOLDS_STATES },
  { "speedscope", HOLDS_NAMESAKES },
  { "trace-event", HOLDS_SIDES | HOLDS_CALLS },
};

static EmberProfile *
load_json (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return ember_test_load_data (json, -1);
}

static EmberProfile *
reload (EmberProfile *profile, const char *format)
{
  g_autofree char *path = ember_test_export (profile, format, "");

  return ember_test_load (path);
}

static void
assert_same_stacks (EmberProfile *profile, EmberProfile *back, const char *options,
                    char *(*fold) (const EmberCallgraph *) )
{
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, options);
  g_autoptr (EmberCallgraph) back_graph = ember_test_run (back, options);
  g_autofree char *expected = fold (graph);
  g_autofree char *folded = fold (back_graph);

  g_assert_cmpstr (folded, ==, expected);
}

static void
assert_same_calls (EmberProfile *profile, EmberProfile *back)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, "--by name");
  g_autoptr (EmberTable) back_table = ember_test_table (back, "--by name");

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      const EmberDurations *calls = &ember_test_get_row (back_table, row->name)->calls;

      g_assert_cmpmem (calls, sizeof *calls, &row->calls, sizeof row->calls);
    }
}

/* Takes over @profile. */
static void
assert_round_trip (EmberProfile *profile, const Format *format)
{
  g_autoptr (EmberProfile) original = profile;
  gboolean has_states = (profile->metrics[0].flags & EMBER_METRIC_STATES) != 0;
  g_autoptr (EmberProfile) back = NULL;

  if (!has_states && g_str_equal (format->id, "hotcold"))
    return;

  back = reload (original, format->id);
  assert_same_stacks (original, back, format->holds & HOLDS_NAMESAKES ? NULL : "--by name", ember_test_fold);
  if (has_states && (format->holds & HOLDS_SIDES))
    assert_same_stacks (original, back, "--by name --state off", ember_test_fold);
  if (has_states && (format->holds & HOLDS_STATES))
    assert_same_stacks (original, back, NULL, ember_test_fold_by_state);
  if (original->metrics[0].has_calls && (format->holds & HOLDS_CALLS))
    assert_same_calls (original, back);
}

static void
test_format (gconstpointer format)
{
  assert_round_trip (ember_test_profile_from_script (EMBER_TEST_SCRIPT), format);
  assert_round_trip (ember_test_profile_from_script ("0+a 20~blocked 40~running 50+b 100-a 120+c 150-b 220-"),
                     format);
  assert_round_trip (ember_test_load (ember_test_get_source ("loaders/perf/fixtures/hotcold-fp.txt.gz")),
                     format);
  assert_round_trip (
      load_json (
          "[{'ph':'X','name':'f','ts':0,'dur':10,'tdur':4},{'ph':'X','name':'f','ts':5,'dur':20,'tdur':3}]"),
      format);
  assert_round_trip (
      load_json (
          "[{'ph':'X','name':'step 1','ts':0,'dur':100},{'ph':'X','name':'step 2','ts':200,'dur':300}]"),
      format);
  assert_round_trip (
      load_json (
          "{'$schema':'https://www.speedscope.app/file-format-schema.json','shared':{'frames':["
          "{'name':'load','file':'db.py'},{'name':'load','file':'ui.py'}]},'profiles':[{'type':'sampled',"
          "'unit':'microseconds','samples':[[0],[1],[1,0]],'weights':[1,2,4]}]}"),
      format);
}

static void
test_doubt_survives (void)
{
  g_autoptr (EmberProfile) open =
      load_json ("[{'ph':'B','name':'open','ts':0},{'ph':'X','name':'f','ts':5,'dur':10,'tdur':3}]");
  g_autoptr (EmberProfile) sampled =
      ember_test_load (ember_test_get_source ("loaders/perf/fixtures/hotcold-fp.txt.gz"));
  g_autoptr (EmberProfile) as_events = reload (open, "trace-event");
  g_autoptr (EmberProfile) as_pprof = reload (open, "pprof");
  g_autoptr (EmberProfile) as_calls = reload (sampled, "trace-event");

  assert_same_stacks (open, as_events, NULL, ember_test_fold_by_state);
  assert_same_stacks (open, as_pprof, NULL, ember_test_fold_by_state);
  g_assert_cmpuint (as_events->repairs[EMBER_REPAIR_NEVER_LEFT], ==, 1);
  g_assert_true (as_calls->metrics[0].flags & EMBER_METRIC_ESTIMATED_CALLS);
  g_assert_false (as_events->metrics[0].flags & EMBER_METRIC_ESTIMATED_CALLS);
}

/* Two calls of "get" differ only in their labels, "late" outlives its caller, and "boot" precedes all calls.
 */
#define LABELED_TRACE                                                                                        \
  "[{'ph':'X','name':'main','pid':1,'tid':1,'ts':10,'dur':20,'cat':'app','args':{'user':'ann'}},"            \
  "{'ph':'X','name':'get','pid':1,'tid':1,'ts':12,'dur':3,'args':{'url':'/a','data':{'n':1}}},"              \
  "{'ph':'X','name':'get','pid':1,'tid':1,'ts':15,'dur':5,'args':{'url':'/b'}},"                             \
  "{'ph':'X','name':'parse','pid':1,'tid':1,'ts':16,'dur':1,'cat':'io'},"                                    \
  "{'ph':'X','name':'work','pid':1,'tid':2,'ts':10,'dur':5,'args':{'k':1}},"                                 \
  "{'ph':'X','name':'late','pid':1,'tid':2,'ts':13,'dur':9,'args':{'k':2}},"                                 \
  "{'ph':'i','name':'boot','s':'g','ts':9.5},{'ph':'i','name':'tick','pid':1,'tid':2,'ts':14,'args':{'n':1}" \
  "},"                                                                                                       \
  "{'ph':'b','name':'load','cat':'net','id':1,'pid':1,'ts':11},{'ph':'e','cat':'net','id':1,'pid':1,'ts':"   \
  "19},"                                                                                                     \
  "{'ph':'b','name':'open','id':2,'pid':3,'ts':25},"                                                         \
  "{'ph':'C','name':'Heap','pid':1,'ts':12,'args':{'used':0.1}},{'ph':'C','name':'n','pid':1,'ts':17,'args'" \
  ":{'':2}},"                                                                                                \
  "{'ph':'s','name':'post','id':1,'pid':1,'tid':1,'ts':13},{'ph':'f','bp':'e','id':1,'pid':1,'tid':2,'ts':"  \
  "14}]"

static EmberProfile *
reload_with (const char *text, const char *format, const char *options)
{
  g_autoptr (EmberProfile) profile = load_json (text);
  g_autofree char *path = ember_test_export (profile, format, options);

  return ember_test_load (path);
}

static void
test_events_survive (void)
{
  g_autoptr (EmberProfile) profile = load_json (LABELED_TRACE);
  g_autoptr (EmberProfile) back = reload (profile, "trace-event");
  g_autofree char *labels = ember_test_dump_labels (profile);

  ember_assert_dump (labels, back, labels);
  ember_assert_dump (markers, back,
                     "- boot -500..-500\np1 load 1000..9000 {category: net}\np3 open 15000..20000+\n"
                     "t2 tick 4000..4000 {n: 1}\n");
  ember_assert_dump (counters, back, "p1 Heap used []: 2000=0.1\np1 n []: 7000=2\n");
  ember_assert_dump (flows, back, "post: t1 3000 > t2 4000\n");
}

static void
test_events_follow_query (void)
{
  g_autoptr (EmberProfile) range =
      reload_with (LABELED_TRACE, "trace-event", "--range 6500ns:8us --hide get");
  g_autoptr (EmberProfile) thread = reload_with (LABELED_TRACE, "trace-event", "--thread 2");

  ember_assert_dump (labels, range, "late {k: 2}\nmain {category: app, user: ann}\nparse {category: io}\n");
  ember_assert_dump (markers, range, "p1 load 6500..8000 {category: net}\n");
  ember_assert_dump (counters, range, "p1 n []: 7000=2\n");
  ember_assert_dump (flows, range, "");
  ember_assert_dump (markers, thread, "t2 tick 4000..4000 {n: 1}\n");
  ember_assert_dump (counters, thread, "");
}

static void
test_labels_in_pprof (void)
{
  static const char *const queries[] = { "", "--range 3us:6500ns", "--hide get --by-thread",
                                         "--label url=/b" };
  g_autoptr (EmberProfile) profile = load_json (LABELED_TRACE);
  g_autoptr (EmberProfile) back = reload (profile, "pprof");
  g_autoptr (EmberProfile) again = reload (back, "pprof");
  g_autofree char *labels = ember_test_dump_labels (back);

  assert_same_stacks (profile, back, "--label url=/b", ember_test_fold);
  assert_same_stacks (profile, back, "--label user=ann", ember_test_fold);
  assert_same_stacks (profile, back, "--label k=2", ember_test_fold);
  g_assert_nonnull (strstr (labels, "parse {category: io, url: /b, user: ann}\n"));
  ember_assert_dump (labels, again, labels);

  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    {
      g_autoptr (EmberProfile) part = reload_with (LABELED_TRACE, "pprof", queries[i]);
      g_autoptr (EmberCallgraph) graph = ember_test_run (profile, queries[i]);
      g_autofree char *expected = ember_test_fold (graph);

      ember_assert_folded (part, NULL, expected);
    }
}

static void
test_labels_of_samples (void)
{
  static const char text[] =
      "{'traceEvents':[],'stackFrames':{'1':{'name':'a'},'2':{'name':'b','parent':1}},'samples':["
      "{'ts':0,'sf':1,'args':{'k':1}},{'ts':1,'sf':2,'args':{'k':2}},{'ts':3,'sf':2},{'ts':7,'sf':2}]}";
  g_autoptr (EmberProfile) listed = reload_with (text, "trace-event", "--metric samples");
  g_autoptr (EmberProfile) lasting = reload_with (text, "trace-event", "--metric wall");

  ember_assert_folded (listed, "--metric samples --label k=2", "a;b 1\n");
  ember_assert_folded (lasting, "--label k=2", "a;b 2000\n");
}

/* Takes over @profile. */
static void
assert_same_table (EmberProfile *profile)
{
  static const EmberColumn columns[] = { EMBER_COLUMN_SELF, EMBER_COLUMN_TOTAL, EMBER_COLUMN_CALLS };
  g_autoptr (EmberProfile) original = profile;
  g_autoptr (EmberProfile) back = reload (original, "callgrind");
  g_autoptr (EmberTable) table = ember_test_table (original, NULL);
  g_autoptr (EmberTable) back_table = ember_test_table (back, NULL);

  g_assert_cmpstr (back->metrics[0].name, ==, original->metrics[0].name);
  g_assert_cmpuint (back->warnings->len, ==, 0);
  g_assert_cmpuint (back_table->n_rows, ==, table->n_rows);

  for (guint32 row = 0; row < table->n_rows; row++)
    for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
      {
        g_autofree char *expected = ember_table_print_cell (table, row, columns[i]);
        g_autofree char *cell = ember_table_print_cell (
            back_table, ember_test_get_row (back_table, table->rows[row].name) - back_table->rows,
            columns[i]);

        g_assert_cmpstr (cell, ==, expected);
      }
}

static void
test_callgrind (void)
{
  static const char *const files[] = { "loaders/perf/fixtures/hotcold-fp.txt.gz",
                                       "loaders/pstats/fixtures/python3.6.pstats",
                                       "loaders/callgrind/fixtures/recursion.out" };

  assert_same_table (ember_test_profile_from_script (EMBER_TEST_SCRIPT));
  assert_same_table (ember_test_profile_from_script ("0+a 1+b 3+a 7+b 15- 31- 63- 127-"));
  assert_same_table (ember_test_profile_from_script ("0+(root) 1+a 3- 7- 8+a 16-"));
  assert_same_table (load_json (
      "{'$schema':'https://www.speedscope.app/"
      "file-format-schema.json','exporter':'emberline@1','shared':{'frames':["
      "{'name':'f','file':'a.js','line':1},{'name':'f','file':'a.js','line':9},{'name':'g'},{'name':'g','"
      "file':'a.js'}]},"
      "'profiles':[{'type':'sampled','unit':'bytes','samples':[[0],[0,1],[2,3]],'weights':[1,2,4]}]}"));
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    assert_same_table (ember_test_load (ember_test_get_source (files[i])));
}

static void
test_estimate_is_marked (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/callgrind/fixtures/recursion.out"));
  g_autoptr (EmberProfile) folded = reload (profile, "folded");
  g_autoptr (EmberProfile) pprof = reload (profile, "pprof");
  g_autofree char *speedscope = ember_test_export_text (profile, "speedscope", "");
  g_autofree char *svg = ember_test_export_text (profile, "svg", "");

  ember_assert_folded (folded, NULL,
                       "[estimated call paths];main 15\n[estimated call paths];main;(below main) "
                       "20\n[estimated call paths];main;fib 100\n");
  g_assert_cmpstr (ember_test_get_fact (pprof, "comment"), ==, "[estimated call paths]");
  g_assert_nonnull (strstr (speedscope, "[estimated call paths]"));
  g_assert_nonnull (strstr (svg, "Call paths are estimated"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strconcat ("/round-trip/", formats[i].id, NULL);

      g_test_add_data_func (path, &formats[i], test_format);
    }
  g_test_add_func ("/round-trip/callgrind", test_callgrind);
  g_test_add_func ("/round-trip/estimate-is-marked", test_estimate_is_marked);
  g_test_add_func ("/round-trip/doubt-survives", test_doubt_survives);
  g_test_add_func ("/round-trip/events-survive", test_events_survive);
  g_test_add_func ("/round-trip/events-follow-query", test_events_follow_query);
  g_test_add_func ("/round-trip/labels-in-pprof", test_labels_in_pprof);
  g_test_add_func ("/round-trip/labels-of-samples", test_labels_of_samples);

  return g_test_run ();
}
