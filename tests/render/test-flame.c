/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-describe.h"
#include "ember-legend.h"
#include "ember-test-canvas.h"
#include "ember-test.h"
#include "ember-waiting.h"

/* main is 1000 long. Of it, save has 600: 200 running and 400 blocked. */
#define SCRIPT "0+main 100+save 300~blocked 700~running 700- 1000-"

static const EmberRect area = { 0, 0, 1000, 100 };

static EmberCallgraph *
run (EmberProfile *profile)
{
  EmberCallgraph *graph = ember_test_run (profile, NULL);

  ember_profile_unref (profile);
  return graph;
}

static EmberFlame
make_flame (EmberCallgraph *graph, EmberViewKind view)
{
  return (EmberFlame){ { view, .icicle = TRUE }, graph, .marked = EMBER_NONE, .selected = EMBER_NONE };
}

static EmberTestCanvas *
draw (const EmberFlame *flame, double scroll_px)
{
  g_autoptr (EmberFlameLayout) layout =
      ember_flame_layout_new (flame->graph, 0, EMBER_ORDER_HEAVIEST, area.width, 1);
  EmberTestCanvas *canvas = ember_test_canvas_new ();

  ember_flame_draw (flame, layout, &canvas->canvas, area, scroll_px);
  return canvas;
}

static char *
describe (const EmberFlame *flame, const char *name)
{
  GString *text = g_string_new (NULL);

  ember_describe_flame_box (text, flame, ember_callgraph_find_widest (flame->graph, name), NULL, NULL);
  g_string_replace (text, "\u00a0", " ", 0);
  return g_string_free (text, FALSE);
}

static void
test_rows (void)
{
  for (gboolean icicle = FALSE; icicle <= TRUE; icicle++)
    {
      EmberFlame flame = { .options.icicle = icicle };
      double y = ember_flame_get_row_y (&flame, 7, 10, 100, 25);

      g_assert_cmpfloat (ember_flame_get_row_y (&flame, 0, 10, 100, 0), ==, icicle ? 0 : 90);
      g_assert_cmpuint (ember_flame_get_row_at (&flame, y, 10, 100, 25), ==, 7);
      g_assert_cmpuint (ember_flame_get_row_at (&flame, y + 9.9, 10, 100, 25), ==, 7);
      g_assert_cmpuint (ember_flame_get_row_at (&flame, icicle ? -1 : 100, 10, 100, 0), ==, EMBER_NONE);
    }
}

static void
test_only_rows_in_sight (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_load_data ("a;b;c;d;e;f;g;h;i;j;k;l;m;n 1\n", -1));
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);
  g_autoptr (EmberTestCanvas) canvas = draw (&flame, 25);

  g_assert_cmpstr (canvas->texts->str, ==, "\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n");
}

static void
test_hot_and_cold (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_profile_from_script (SCRIPT));
  EmberFlame flame = make_flame (graph, EMBER_VIEW_HOTCOLD);
  g_autoptr (EmberTestCanvas) canvas = draw (&flame, 0);
  g_autoptr (GArray) legend = ember_legend_new (&flame.options, graph, NULL);
  const EmberPalette *palette = canvas->canvas.palette;

  g_assert_cmphex (ember_test_canvas_get_color (canvas, 199, 25), ==,
                   palette->state_boxes[EMBER_STATE_RUNNING]);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 201, 25), ==,
                   palette->state_boxes[EMBER_STATE_BLOCKED]);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 601, 25), ==, palette->background);
  g_assert_false (ember_test_canvas_is_hatched (canvas, 599, 15));
  g_assert_true (ember_test_canvas_is_hatched (canvas, 601, 15));

  g_assert_cmpuint (legend->len, ==, 2);
  g_assert_cmpstr (g_array_index (legend, EmberLegendEntry, 0).label, ==, "On CPU");
  g_assert_true (g_array_index (legend, EmberLegendEntry, 1).is_hatched);
}

static gboolean
is_cool (EmberColor color)
{
  return ember_color_get_channel (color, 2) > ember_color_get_channel (color, 0);
}

/* "nap" sleeps, "work" is preempted, and "main" does some of each. */
static void
test_waits_are_cool (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_profile_from_script (
      "0+main 0+nap 10~blocked 500~running 500- 500+work 510~wait_cpu 800~running 800- 1000-"));
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);
  g_autoptr (EmberTestCanvas) canvas = draw (&flame, 0);
  g_autoptr (GArray) legend = ember_legend_new (&flame.options, graph, NULL);

  g_assert_false (is_cool (ember_test_canvas_get_color (canvas, 100, 15)));
  g_assert_true (is_cool (ember_test_canvas_get_color (canvas, 100, 25)));
  g_assert_false (is_cool (ember_test_canvas_get_color (canvas, 700, 25)));
  g_assert_cmpstr (g_array_index (legend, EmberLegendEntry, 1).label, ==, "Mostly waiting");
}

static void
test_waits_without_states (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("main;query;nanosleep 70\nmain;render 30\n", -1);
  g_autoptr (EmberCallgraph) graph = run (ember_profile_ref (profile));
  g_autoptr (EmberCallgraph) inverted = ember_test_run (profile, "--bottom-up");
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);
  g_autoptr (GArray) legend = ember_legend_new (&flame.options, graph, NULL);
  g_autoptr (EmberTestCanvas) canvas = draw (&flame, 0);
  g_auto (EmberWaiting) waiting = { 0 };
  g_auto (EmberWaiting) of_callers = { 0 };

  g_assert_true (is_cool (ember_test_canvas_get_color (canvas, 100, 25)));
  g_assert_false (is_cool (ember_test_canvas_get_color (canvas, 900, 25)));

  ember_waiting_init (&waiting, graph);
  g_assert_cmpfloat_with_epsilon (
      ember_waiting_get_share (&waiting, ember_callgraph_find_widest (graph, "main")), 0.7, 1e-9);
  g_assert_cmpfloat (ember_waiting_get_share (&waiting, ember_callgraph_find_widest (graph, "query")), ==, 1);
  g_assert_cmpfloat (ember_waiting_get_share (&waiting, ember_callgraph_find_widest (graph, "render")), ==,
                     0);
  g_assert_cmpstr (g_array_index (legend, EmberLegendEntry, 1).label, ==, "In calls that wait");

  ember_waiting_init (&of_callers, inverted);
  g_assert_cmpfloat (ember_waiting_get_share (&of_callers, ember_callgraph_find_widest (inverted, "main")),
                     ==, 1);
  g_assert_cmpfloat (ember_waiting_get_share (&of_callers, ember_callgraph_find_widest (inverted, "render")),
                     ==, 0);
}

static void
test_tooltip (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_profile_from_script (SCRIPT));
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);
  g_autofree char *text = describe (&flame, "save");

  g_assert_cmpstr (text, ==,
                   "save\nTotal: 600 ns (60.0%)\nSelf: 600 ns (60.0%)\nCalls: 1\nOn CPU: 200 ns (20.0%)\n"
                   "Off CPU: 400 ns (40.0%)\n\u2003Blocked or asleep: 400 ns (40.0%)");
}

static void
test_tooltip_of_long_name (void)
{
  g_autofree char *arguments = g_strnfill (5000, 'x');
  g_autofree char *folded = g_strdup_printf ("std::map<%s>::find 1\n", arguments);
  g_autoptr (EmberCallgraph) graph = run (ember_test_load_data (folded, -1));
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);
  g_autofree char *text = describe (&flame, ember_callgraph_get_name (graph, 1));

  g_assert_nonnull (strstr (text, "…\nFunction: std::map::find\nTotal"));
}

static void
test_search_and_selection (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_load_data ("a;lock 50\nb;lock 30\nc 20\n", -1));
  g_autoptr (EmberSearch) search = ember_search_new ("LOC", EMBER_SEARCH_TEXT, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, graph->profile, NULL);
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);
  g_autoptr (EmberTestCanvas) plain = draw (&flame, 0);
  g_autoptr (EmberTestCanvas) canvas = NULL;
  const EmberPalette *palette = plain->canvas.palette;

  flame.matches = matches;
  flame.marked = ember_callgraph_find_name (graph, "lock");
  flame.selected = ember_callgraph_find_widest (graph, "lock");
  canvas = draw (&flame, 0);

  g_assert_cmphex (ember_test_canvas_get_color (canvas, 600, 25), ==, palette->match_box);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 900, 15), ==,
                   ember_palette_fade (palette, ember_test_canvas_get_color (plain, 900, 15)));
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 100, 20), ==, palette->foreground);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 600, 20), ==, palette->match);
}

static void
assert_label (EmberCallgraph *graph, double width_px, const char *label)
{
  g_autoptr (EmberFlameLayout) layout = ember_flame_layout_new (graph, 0, EMBER_ORDER_HEAVIEST, width_px, 1);
  g_autoptr (EmberTestCanvas) canvas = ember_test_canvas_new ();
  EmberFlame flame = make_flame (graph, EMBER_VIEW_FLAME);

  ember_flame_draw (&flame, layout, &canvas->canvas, area, 0);
  g_assert_true (ember_test_canvas_has_text (canvas, label));
}

static void
test_labels (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("@pool.io.worker 0+shop::csv::Reader<char>::parse_row(int) 9-");
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, "--group thread");

  assert_label (graph, 210, "shop::csv::Reader<char>::parse_row(int)");
  assert_label (graph, 200, "shop::csv::Reader::parse_row");
  assert_label (graph, 140, "Reader::parse_row");
  assert_label (graph, 90, "parse_row");
  assert_label (graph, 40, "parse_row");
  assert_label (graph, 40, "pool.io.worker");
}

static void
assert_matched_up_to (EmberFlame *flame, EmberFlameLayout *layout, const char *text, double end_px)
{
  g_autoptr (EmberSearch) search = ember_search_new (text, EMBER_SEARCH_TEXT, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, flame->graph->profile, NULL);
  g_autoptr (EmberTestCanvas) canvas = ember_test_canvas_new ();
  EmberColor match = canvas->canvas.palette->match_box;

  flame->matches = matches;
  ember_flame_draw (flame, layout, &canvas->canvas, area, 0);
  flame->matches = NULL;

  g_assert_cmpint (ember_test_canvas_get_color (canvas, end_px - 0.5, 15) == match, ==, end_px > 600);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, end_px + 0.5, 15), !=, match);
}

/* The narrow frames lie from 600 to 1000, and a quarter of them call "lock". */
static void
test_search_in_narrow_frames (void)
{
  g_autoptr (GString) folded = g_string_new ("wide;lock 3000\n");
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberFlameLayout) layout = NULL;
  EmberFlame flame;

  for (guint i = 0; i < 2000; i++)
    g_string_append_printf (folded, "narrow%u%s 1\n", i, i % 4 == 0 ? ";lock;unlock" : "");

  graph = run (ember_test_load_data (folded->str, -1));
  flame = make_flame (graph, EMBER_VIEW_FLAME);
  layout = ember_flame_layout_new (graph, 0, EMBER_ORDER_HEAVIEST, area.width, 1);

  assert_matched_up_to (&flame, layout, "lock", 700);
  assert_matched_up_to (&flame, layout, "narrow1999", 601);
  assert_matched_up_to (&flame, layout, "nothing", 600);
}

static void
test_thread_names (void)
{
  g_autofree char *with_id =
      ember_describe_thread (&(EmberThread){ .id = "12", .name = "Thread 12", .alias = "" });
  g_autofree char *without =
      ember_describe_thread (&(EmberThread){ .id = "2", .name = "pool-12", .alias = "" });

  g_assert_cmpstr (with_id, ==, "Thread 12");
  g_assert_cmpstr (without, ==, "pool-12 (2)");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/flame/rows", test_rows);
  g_test_add_func ("/flame/only-rows-in-sight", test_only_rows_in_sight);
  g_test_add_func ("/flame/hot-and-cold", test_hot_and_cold);
  g_test_add_func ("/flame/tooltip", test_tooltip);
  g_test_add_func ("/flame/tooltip-of-long-name", test_tooltip_of_long_name);
  g_test_add_func ("/flame/search-and-selection", test_search_and_selection);
  g_test_add_func ("/flame/labels", test_labels);
  g_test_add_func ("/flame/search-in-narrow-frames", test_search_in_narrow_frames);
  g_test_add_func ("/flame/thread-names", test_thread_names);
  g_test_add_func ("/flame/waits-are-cool", test_waits_are_cool);
  g_test_add_func ("/flame/waits-without-states", test_waits_without_states);
  return g_test_run ();
}
