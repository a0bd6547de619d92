/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chart.h"
#include "ember-test-canvas.h"
#include "ember-test.h"

/* Rows: the heading of "ui", main, draw and save, write; the heading of "io", poll. */
#define SCRIPT                                                                                               \
  "@ui 0+main 100+draw 200- 400+save 500+write 550~blocked 650~running 700- 800- 1000- @io 200+poll 300-"

static EmberLanes *
make_lanes (const char *script)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (script);
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL);

  return ember_lanes_new (time_index, NULL);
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

  return ember_profile_get_frame_name (profile, profile->stacks[box->stack].frame);
}

static void
test_rows (void)
{
  g_autoptr (EmberLanes) lanes = make_lanes (SCRIPT);
  EmberChart chart = make_chart (lanes, (EmberRange){ 0, 300 });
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

  ember_lanes_set_folded (lanes, &lanes->lanes[0], TRUE);
  g_assert_true (ember_lanes_find_row (lanes, 1) == &lanes->lanes[1]);
  g_assert_null (ember_lanes_find_row (lanes, 3));
}

static void
test_cold_stretch (void)
{
  g_autoptr (EmberLanes) lanes = make_lanes (SCRIPT);
  EmberChart chart = make_chart (lanes, (EmberRange){ 0, 1000 });
  g_autoptr (EmberTestCanvas) canvas = draw (&chart, 0);
  EmberColor blocked = canvas->canvas.palette->state_boxes[EMBER_STATE_BLOCKED];

  for (int y = 25; y < 50; y += 10)
    {
      g_assert_cmphex (ember_test_canvas_get_color (canvas, 549, y), !=, blocked);
      g_assert_cmphex (ember_test_canvas_get_color (canvas, 551, y), ==, blocked);
      g_assert_true (ember_test_canvas_is_hatched (canvas, 649, y));
      g_assert_false (ember_test_canvas_is_hatched (canvas, 651, y));
    }

  g_assert_true (ember_test_canvas_has_text (canvas, "io (2)"));
  g_assert_true (ember_test_canvas_has_text (canvas, "poll"));
  g_assert_cmpuint (ember_lanes_find_states (lanes, chart.axis.range), ==,
                    1 << EMBER_STATE_RUNNING | 1 << EMBER_STATE_BLOCKED);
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
  g_test_add_func ("/chart/one-nanosecond", test_one_nanosecond);
  g_test_add_func ("/chart/cost-follows-pixels", test_cost_follows_pixels);
  g_test_add_func ("/chart/steps", test_steps);
  g_test_add_func ("/chart/steps-miss-nothing", test_steps_miss_nothing);
  return g_test_run ();
}
