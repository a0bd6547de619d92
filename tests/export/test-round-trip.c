/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Emberline exports, it reads back as the same, as far as the format can hold it. */

#include "ember-export-test.h"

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

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strconcat ("/round-trip/", formats[i].id, NULL);

      g_test_add_data_func (path, &formats[i], test_format);
    }
  g_test_add_func ("/round-trip/doubt-survives", test_doubt_survives);

  return g_test_run ();
}
