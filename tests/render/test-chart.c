/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chart.h"
#include "ember-describe.h"
#include "ember-test-canvas.h"
#include "ember-test.h"

/* Rows: the heading of "ui", main, draw and save, write; the heading of "io", poll. */
#define SCRIPT                                                                                               \
  "@ui 0+main 100+draw 200- 400+save 500+write 550~blocked 650~running 700- 800- 1000- @io 200+poll 300-"

/* Takes @profile. */
static EmberLanes *
filter_lanes (EmberProfile *profile, const char *options)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_test_parse_query (options);
  g_autoptr (EmberTimeIndex) time_index = ember_analyzer_dup_chart_index (analyzer, query, NULL);

  ember_profile_unref (profile);
  return ember_lanes_new (time_index, &(EmberLaneOptions){ .has_calls = TRUE }, NULL);
}

static EmberLanes *
make_lanes (const char *script)
{
  return filter_lanes (ember_test_profile_from_script (script), NULL);
}

static EmberChart
make_chart (const EmberLanes *lanes, EmberRange range)
{
  return (EmberChart){ lanes, { range, 1000 }, .marked = EMBER_NONE, .selected_range = EMBER_RANGE_ALL };
}

static EmberTestCanvas *
draw (const EmberChart *chart, double scroll_px)
{
  EmberTestCanvas *canvas = ember_test_canvas_new ();

  ember_chart_draw (chart, &canvas->canvas, (EmberRect){ 0, 0, 1000, 100 }, scroll_px);
  return canvas;
}

static const char *
get_name (const EmberLanes *lanes, const EmberBox *box)
{
  const EmberProfile *profile = ember_time_index_get_profile (lanes->time_index);

  return ember_profile_get_frame_name (profile,
                                       ember_time_index_get_stacks (lanes->time_index)[box->stack].frame);
}

static void
test_rows (void)
{
  g_autoptr (EmberLanes) lanes = make_lanes (SCRIPT);
  EmberChart chart = make_chart (lanes, (EmberRange){ 0, 300 });
  g_autoptr (EmberLanes) folded = NULL;
  guint32 depth;

  g_assert_cmpuint (lanes->n_rows, ==, 6);
  g_assert_null (ember_chart_get_lane_at (&chart, 5, 10, 0, &depth));
  g_assert_true (ember_chart_get_lane_at (&chart, 65, 10, 0, &depth) == &lanes->lanes[1]);
  g_assert_cmpuint (depth, ==, 1);

  /* The heading stays, over the row that was scrolled beneath it. */
  g_assert_true (ember_chart_get_lane_at (&chart, 15, 10, 20, &depth) == &lanes->lanes[0]);
  g_assert_cmpuint (depth, ==, 0);

  g_assert_false (ember_lanes_fit (lanes, &chart.axis, 2, 100));
  g_assert_false (ember_lanes_fit (lanes, &chart.axis, 100, 1));
  g_assert_true (ember_lanes_fit (lanes, &chart.axis, 100, 100));
  g_assert_cmpuint (lanes->n_rows, ==, 5);

  folded = ember_lanes_new_toggled (lanes, &lanes->lanes[0]);
  g_assert_true (ember_lanes_find_row (folded, 1) == &folded->lanes[1]);
  g_assert_null (ember_lanes_find_row (folded, 3));
}

static void
test_cold_stretch (void)
{
  g_autoptr (EmberLanes) lanes = make_lanes (SCRIPT);
  EmberChart chart = make_chart (lanes, (EmberRange){ 0, 1000 });
  g_autoptr (EmberTestCanvas) canvas = draw (&chart, 0);
  EmberColor blocked = canvas->canvas.palette->states[EMBER_STATE_BLOCKED];

  /* The strip is on the heading and under "write", but not under its callers, and it leaves the boxes whole.
   */
  for (int y = 18; y < 50; y += 10)
    {
      g_assert_cmphex (ember_test_canvas_get_color (canvas, 549, y), !=, blocked);
      g_assert_cmpint (ember_test_canvas_get_color (canvas, 551, y) == blocked, ==, y == 18 || y == 48);
      g_assert_cmphex (ember_test_canvas_get_color (canvas, 651, y), !=, blocked);
      g_assert_cmphex (ember_test_canvas_get_color (canvas, 551, y - 5), ==,
                       ember_test_canvas_get_color (canvas, 549, y - 5));
    }

  g_assert_true (ember_test_canvas_has_text (canvas, "io (2)"));
  g_assert_true (ember_test_canvas_has_text (canvas, "poll"));
  g_assert_cmpuint (ember_lanes_find_states (lanes, chart.axis.range), ==,
                    1 << EMBER_STATE_RUNNING | 1 << EMBER_STATE_BLOCKED);
}

/* The boxes of all lanes, row by row, as in "main 0-9; draw 1-2, save 4-8". */
static void
assert_boxes (const EmberLanes *lanes, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));

  for (const EmberLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes; lane++)
    for (guint32 depth = 1; depth <= lane->depth; depth++)
      {
        ember_time_index_get_boxes (lanes->time_index, lane->thread, (EmberRange){ 0, 1000 }, 1000, depth,
                                    depth, g_array_set_size (boxes, 0));
        for (guint i = 0; i < boxes->len; i++)
          {
            const EmberBox *box = &g_array_index (boxes, EmberBox, i);

            g_string_append_printf (text, "%s%s %ld-%ld",
                                    i > 0           ? ", "
                                    : text->len > 0 ? "; "
                                                    : "",
                                    get_name (lanes, box), (glong) box->range.start_ns,
                                    (glong) box->range.end_ns);
          }
      }

  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_filters (void)
{
  static const char *const cases[][3] = {
    { SCRIPT, "--hide save", "main 0-1000; draw 100-200, write 500-700; poll 200-300" },
    { SCRIPT, "--drop write --drop poll",
      "main 0-500, main 700-1000; draw 100-200, save 400-500, save 700-800" },
    { "@a 0+nap 900- 900+f 910- @b 0+g 100-", "--drop nap", "g 0-100; f 900-910" },
    { SCRIPT, "--focus save", "save 400-800; write 500-700" },
    { SCRIPT, "--focus-path main;draw", "draw 100-200" },
    { SCRIPT, "--hide-idle --idle write",
      "main 0-550, main 650-1000; draw 100-200, save 400-550, save 650-800; write 500-550, write 650-700; "
      "poll 200-300" },
    { "0+shop.Cart.add 10+java.util.HashMap.put 20+java.util.HashMap.resize 30- 40- 50-", "--own-code",
      "shop.Cart.add 0-50; java.util.HashMap.put 10-40" },
    { "0+a 10+f 20- 20+f 30- 40-", "--hide a", "f 10-20, f 20-30" },
    { "0+f 10+g 20+f 30+h 40- 50- 60- 70-", "--collapse-recursion", "f 0-70; g 10-20, h 30-40, g 50-60" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberLanes) lanes = filter_lanes (ember_test_profile_from_script (cases[i][0]), cases[i][1]);

      assert_boxes (lanes, cases[i][2]);
    }
}

static void
test_filtered_calls (void)
{
  g_autoptr (EmberLanes) lanes = filter_lanes (
      ember_test_profile_from_script ("0+start 0+main 10+work 20+wait 40- 50- 60+last 80+step 90-"),
      "--hide start --drop wait");
  g_autoptr (GString) text = g_string_new (NULL);
  EmberBox box;

  g_assert_true (ember_time_index_find_recorded_call (lanes->time_index, 0, 10, 3, &box));
  g_assert_cmpstr (get_name (lanes, &box), ==, "work");
  ember_describe_chart_box (text, lanes->time_index, &box);
  g_assert_nonnull (strstr (text->str, "(part of a call: the rest is filtered out)"));

  g_assert_true (ember_time_index_find_box (lanes->time_index, 0, 10, 1, &box));
  g_assert_false (ember_time_index_is_unfinished (lanes->time_index, &box));
  g_assert_true (ember_time_index_find_box (lanes->time_index, 0, 70, 2, &box));
  g_assert_true (ember_time_index_is_unfinished (lanes->time_index, &box));
  g_assert_false (ember_time_index_is_part_of_call (lanes->time_index, &box));
}

static void
test_shares_say_of_what (void)
{
  g_autoptr (EmberLanes) lanes = make_lanes (SCRIPT);
  g_autoptr (GString) text = g_string_new (NULL);
  EmberBox box;

  g_assert_true (ember_time_index_find_box (lanes->time_index, 0, 400, 2, &box));
  ember_describe_chart_box (text, lanes->time_index, &box);
  g_assert_nonnull (strstr (text->str, "(75.0% of the duration)"));
}

#define PERF_SAMPLE(ns, frames) "app 7 [000] 1.000000" ns ": 10 cpu-clock:\n" frames "\t1 main (app)\n\n"
#define PERF_FRAME(name, line) "\t2 " name " (app)\n  app.c:" line "\n"
#define PERF_SWITCH(ns, direction) "app 7 [000] 1.000000" ns ": PERF_RECORD_SWITCH " direction "\n"

/* The samples are on two lines of "work", one is missed at 20, and the thread waits from 40 to 500. */
static void
test_samples_and_waits (void)
{
  static const char *const events[] = {
    PERF_SAMPLE ("000", PERF_FRAME ("work", "3")),
    PERF_SAMPLE ("010", PERF_FRAME ("work", "4")),
    PERF_SAMPLE ("030", PERF_FRAME ("work", "3")),
    "app 7 [000] 1.000000040: 1 context-switches:\n" PERF_FRAME ("read", "9") "\t1 main (app)\n\n",
    PERF_SWITCH ("040", "OUT"),
    PERF_SWITCH ("500", "IN"),
    PERF_SAMPLE ("505", PERF_FRAME ("work", "3")),
    PERF_SAMPLE ("900", PERF_FRAME ("work", "3")),
    NULL,
  };
  g_autofree char *text = g_strjoinv (NULL, (GStrv) events);
  g_autoptr (EmberLanes) lanes = filter_lanes (ember_test_load_data (text, -1), NULL);

  assert_boxes (lanes, "main 0-515, main 900-910; work 0-40, read 40-500, work 505-515, work 900-910");
}

/* Thread 7 has no sample of the clock, only those of its switches. */
static void
test_thread_that_only_waits (void)
{
  static const char *const events[] = {
    "app 8 [001] 1.000000000: 10 cpu-clock:\n\t1 main (app)\n\n",
    "app 7 [000] 1.000000010: 1 context-switches:\n\t2 sleep (app)\n\n",
    PERF_SWITCH ("011", "OUT"),
    PERF_SWITCH ("200", "IN"),
    "app 7 [000] 1.000000201: 1 context-switches:\n\t2 sleep (app)\n\n",
    PERF_SWITCH ("202", "OUT"),
    PERF_SWITCH ("400", "IN"),
    NULL,
  };
  g_autofree char *text = g_strjoinv (NULL, (GStrv) events);
  g_autoptr (EmberLanes) lanes = filter_lanes (ember_test_load_data (text, -1), NULL);
  EmberWeight states;

  ember_time_index_get_activity (lanes->time_index, lanes->lanes[1].thread, (EmberRange){ 0, 400 }, 1,
                                 &states);
  g_assert_cmpint (ember_weight_get_on_cpu (&states), ==, 0);
  g_assert_cmpint (ember_weight_get_off_cpu (&states), ==, 387);
}

static void
test_hidden_scheduler (void)
{
  static const char *const events[] = {
    PERF_SAMPLE ("000", ""),
    "app 7 [000] 1.000000010: 1 context-switches:\n\tffffffff81000001 schedule ([kernel.kallsyms])\n"
    "\t2 read (app)\n\t1 main (app)\n\n",
    PERF_SWITCH ("010", "OUT"),
    PERF_SWITCH ("500", "IN"),
    NULL,
  };
  g_autofree char *text = g_strjoinv (NULL, (GStrv) events);
  g_autoptr (EmberLanes) recorded = filter_lanes (ember_test_load_data (text, -1), NULL);
  g_autoptr (EmberLanes) hidden = filter_lanes (ember_test_load_data (text, -1), "--hide-scheduler");

  assert_boxes (recorded, "main 0-500; read 10-500; schedule 10-500");
  assert_boxes (hidden, "main 0-500; read 10-500");
}

static void
test_one_nanosecond (void)
{
  g_autoptr (EmberLanes) lanes = make_lanes ("0+main 86400000000001+blink 86400000000002- 90000000000000-");
  EmberChart chart = make_chart (lanes, (EmberRange){ 86400000000000, 86400000000004 });
  g_autoptr (EmberTestCanvas) canvas = draw (&chart, 0);
  EmberColor background = canvas->canvas.palette->background;
  EmberBox box;

  g_assert_cmphex (ember_test_canvas_get_color (canvas, 248, 35), ==, background);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 252, 35), !=, background);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 502, 35), ==, background);

  /* In the whole trace it is drawn a pixel wide, and can be hit there. */
  chart.axis.range = (EmberRange){ 0, 90000000000000 };
  g_assert_true (ember_lanes_hit (lanes, &lanes->lanes[0], 2, &chart.axis, 960.5, &box));
  g_assert_true (ember_range_equal (box.range, (EmberRange){ 86400000000001, 86400000000002 }));
  g_assert_false (ember_lanes_hit (lanes, &lanes->lanes[0], 2, &chart.axis, 950, &box));
}

static void
test_cost_follows_pixels (void)
{
  g_autoptr (GString) script = g_string_new ("0+main");
  g_autoptr (EmberLanes) lanes = NULL;
  g_autoptr (EmberTestCanvas) canvas = NULL;
  EmberChart chart;

  for (guint i = 0; i < 100000; i++)
    g_string_append_printf (script, " %u+f%u %u-", i * 10, i % 7, i * 10 + 8);

  lanes = make_lanes (script->str);
  chart = make_chart (lanes, (EmberRange){ 0, 1000000 });
  canvas = draw (&chart, 0);
  g_assert_cmpuint (canvas->shapes->len, <, 3000);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 500.5, 35), !=, canvas->canvas.palette->background);
}

static void
test_steps (void)
{
  static const struct
  {
    EmberStep step;
    const char *to;
  } walk[] = {
    { EMBER_STEP_CHILD, "draw" },  { EMBER_STEP_LEFT, NULL },     { EMBER_STEP_RIGHT, "save" },
    { EMBER_STEP_LEFT, "draw" },   { EMBER_STEP_RIGHT, "save" },  { EMBER_STEP_CHILD, "write" },
    { EMBER_STEP_PARENT, "save" }, { EMBER_STEP_CHILD, "write" }, { EMBER_STEP_CHILD, "poll" },
    { EMBER_STEP_CHILD, NULL },    { EMBER_STEP_PARENT, "main" }, { EMBER_STEP_PARENT, NULL },
  };
  g_autoptr (EmberLanes) lanes = make_lanes (SCRIPT);
  EmberRange visible = { 0, 1000 };
  EmberBox box;

  g_assert_true (ember_lanes_step (lanes, NULL, EMBER_STEP_CHILD, visible, &box));
  g_assert_cmpstr (get_name (lanes, &box), ==, "main");

  for (guint i = 0; i < G_N_ELEMENTS (walk); i++)
    {
      EmberBox from = box;

      g_assert_cmpstr (ember_lanes_step (lanes, &from, walk[i].step, visible, &box) ? get_name (lanes, &box)
                                                                                    : NULL,
                       ==, walk[i].to);
    }
}

/* However short the calls are beside the trace, stepping meets each of them, in order. */
static void
test_steps_miss_nothing (void)
{
  g_autoptr (GString) script = g_string_new ("0+main");
  g_autoptr (EmberLanes) lanes = NULL;
  gint64 starts_ns[300];
  gint64 time_ns = 1;
  EmberBox box, next;

  for (guint i = 0; i < G_N_ELEMENTS (starts_ns); i++)
    {
      starts_ns[i] = time_ns;
      g_string_append_printf (script, " %ld+f", (glong) time_ns);
      time_ns += 1L << g_test_rand_int_range (0, 20);
      g_string_append_printf (script, " %ld-", (glong) time_ns);
      time_ns += (1L << g_test_rand_int_range (0, 30)) - 1;
    }

  lanes = make_lanes (script->str);
  g_assert_true (ember_time_index_find_box (lanes->time_index, 0, starts_ns[0], 2, &box));

  for (guint i = 1; i < G_N_ELEMENTS (starts_ns); i++, box = next)
    {
      g_assert_true (ember_lanes_step (lanes, &box, EMBER_STEP_RIGHT, EMBER_RANGE_ALL, &next));
      g_assert_cmpint (next.range.start_ns, ==, starts_ns[i]);
      g_assert_true (ember_lanes_step (lanes, &next, EMBER_STEP_LEFT, EMBER_RANGE_ALL, &box));
      g_assert_cmpint (box.range.start_ns, ==, starts_ns[i - 1]);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/chart/rows", test_rows);
  g_test_add_func ("/chart/cold-stretch", test_cold_stretch);
  g_test_add_func ("/chart/filters", test_filters);
  g_test_add_func ("/chart/filtered-calls", test_filtered_calls);
  g_test_add_func ("/chart/shares-say-of-what", test_shares_say_of_what);
  g_test_add_func ("/chart/samples-and-waits", test_samples_and_waits);
  g_test_add_func ("/chart/hidden-scheduler", test_hidden_scheduler);
  g_test_add_func ("/chart/thread-that-only-waits", test_thread_that_only_waits);
  g_test_add_func ("/chart/one-nanosecond", test_one_nanosecond);
  g_test_add_func ("/chart/cost-follows-pixels", test_cost_follows_pixels);
  g_test_add_func ("/chart/steps", test_steps);
  g_test_add_func ("/chart/steps-miss-nothing", test_steps_miss_nothing);
  return g_test_run ();
}
