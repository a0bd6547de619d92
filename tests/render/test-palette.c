/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-frame-colors.h"
#include "ember-legend.h"
#include "ember-test-contrast.h"
#include "ember-test.h"

static void
test_known_values (void)
{
  g_assert_cmpfloat_with_epsilon (ember_test_get_contrast (0x000000, 0xffffff), 21, 1e-9);
  g_assert_cmpfloat_with_epsilon (ember_test_get_contrast (0xffffff, 0x767676), 4.54, 0.01);
  g_assert_cmphex (ember_color_from_lch (0.627955, 0.257683, 29.2339), ==, 0xff0000);
  g_assert_cmphex (ember_color_mix (0x000000, 0xff8040, 0.5), ==, 0x804020);
}

static void
assert_legible (const EmberPalette *palette, const EmberColor *boxes, guint count, double ratio)
{
  for (guint i = 0; i < count; i++)
    {
      g_assert_cmpfloat (ember_test_get_contrast (palette->label, boxes[i]), >=, ratio);
      g_assert_cmpfloat (
          ember_test_get_contrast (palette->faded_label, ember_palette_fade (palette, boxes[i])), >=, ratio);
    }
}

static void
test_contrast (void)
{
  for (EmberTheme theme = 0; theme < EMBER_N_THEMES; theme++)
    {
      const EmberPalette *palette = ember_palette_get (theme);
      double ratio = theme >= EMBER_THEME_HIGH_CONTRAST ? 7 : 4.5;

      assert_legible (palette, palette->name_boxes, EMBER_PALETTE_N_SHADES, ratio);
      assert_legible (palette, palette->wait_boxes, EMBER_PALETTE_N_SHADES, ratio);
      assert_legible (palette, palette->module_boxes, EMBER_PALETTE_N_SHADES, ratio);
      assert_legible (palette, palette->state_boxes, EMBER_N_STATES, ratio);
      assert_legible (palette, palette->category_boxes, EMBER_N_CATEGORIES, ratio);
      assert_legible (palette, palette->origin_boxes, EMBER_N_ORIGINS, ratio);
      assert_legible (palette, &palette->match_box, 1, ratio);

      for (int tenths = -10; tenths <= 10; tenths++)
        assert_legible (palette, &(EmberColor){ ember_palette_get_change_box (palette, tenths / 10.0) }, 1,
                        ratio);

      g_assert_cmpfloat (ember_test_get_contrast (palette->dim_foreground, palette->background), >=, ratio);
    }
}

static gboolean
is_warm (EmberColor color)
{
  return ember_color_get_channel (color, 0) > ember_color_get_channel (color, 2);
}

static void
test_cool_means_waiting (void)
{
  for (EmberTheme theme = 0; theme < EMBER_N_THEMES; theme++)
    {
      const EmberPalette *palette = ember_palette_get (theme);

      for (EmberState state = 0; state < EMBER_STATE_UNKNOWN; state++)
        {
          g_assert_cmpint (is_warm (palette->states[state]), ==, ember_state_is_on_cpu (state));
          g_assert_cmpint (is_warm (palette->state_boxes[state]), ==, ember_state_is_on_cpu (state));
        }

      for (guint i = 0; i < EMBER_PALETTE_N_SHADES; i++)
        g_assert_true (is_warm (palette->name_boxes[i]) && !is_warm (palette->wait_boxes[i]));
      for (guint i = 0; i < EMBER_N_ORIGINS; i++)
        g_assert_true (is_warm (palette->origin_boxes[i]));
    }
}

static EmberCallgraph *
run (const char *folded, const char *options)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (folded, -1);

  return ember_test_run (profile, options);
}

static EmberColor
get_color (const EmberCallgraph *graph, EmberColoring coloring, const char *name)
{
  const EmberNode *node = &graph->nodes[ember_callgraph_find_widest (graph, name)];
  g_auto (EmberFrameColors) colors = { 0 };

  ember_frame_colors_init (&colors, ember_palette_get (EMBER_THEME_LIGHT), coloring, graph->profile,
                           graph->query);
  return ember_frame_colors_get (&colors, node->frame, node->name_id);
}

static void
assert_legend (EmberCallgraph *graph, EmberColoring coloring, const char *expected)
{
  g_autoptr (GArray) legend = ember_legend_new (&(EmberViewOptions){ .coloring = coloring }, graph, NULL);
  g_autoptr (GString) labels = g_string_new (NULL);

  for (guint i = 0; i < legend->len; i++)
    g_string_append_printf (labels, "%s%s", i > 0 ? ", " : "",
                            g_array_index (legend, EmberLegendEntry, i).label);

  g_assert_cmpstr (labels->str, ==, expected);
}

static void
test_stable_for_a_name (void)
{
  g_autoptr (EmberCallgraph) one = run ("main;parse 1\n", NULL);
  g_autoptr (EmberCallgraph) other = run ("a;b;c;parse 9\n", NULL);

  g_assert_cmphex (get_color (one, EMBER_COLORING_NAME, "parse"), ==,
                   get_color (other, EMBER_COLORING_NAME, "parse"));
  g_assert_cmphex (get_color (one, EMBER_COLORING_NAME, "parse"), !=,
                   get_color (one, EMBER_COLORING_NAME, "main"));
}

static void
test_origins (void)
{
  static const char stacks[] =
      "java.lang.Thread.run;shop.Cart.add;java.util.HashMap.put;do_page_fault_[k] 1\n";
  const EmberColor *boxes = ember_palette_get (EMBER_THEME_LIGHT)->origin_boxes;
  g_autoptr (EmberCallgraph) graph = run (stacks, NULL);
  g_autoptr (EmberCallgraph) corrected = run (stacks, "--own HashMap");

  g_assert_cmphex (get_color (graph, EMBER_COLORING_ORIGIN, "shop.Cart.add"), ==, boxes[EMBER_ORIGIN_OWN]);
  g_assert_cmphex (get_color (graph, EMBER_COLORING_ORIGIN, "java.util.HashMap.put"), ==,
                   boxes[EMBER_ORIGIN_RUNTIME]);
  g_assert_cmphex (get_color (corrected, EMBER_COLORING_ORIGIN, "java.util.HashMap.put"), ==,
                   boxes[EMBER_ORIGIN_OWN]);
  assert_legend (graph, EMBER_COLORING_ORIGIN, "My code, Runtime, Kernel");
}

static void
test_falls_back_to_names (void)
{
  g_autoptr (EmberCallgraph) graph = run ("main;parse 1\n", NULL);

  for (EmberColoring coloring = EMBER_COLORING_MODULE; coloring <= EMBER_COLORING_ORIGIN; coloring++)
    g_assert_cmphex (get_color (graph, coloring, "parse"), ==,
                     get_color (graph, EMBER_COLORING_NAME, "parse"));

  assert_legend (graph, EMBER_COLORING_MODULE, "By name: the file has no modules");
  assert_legend (graph, EMBER_COLORING_CATEGORY, "By name: the file has no categories");
  assert_legend (graph, EMBER_COLORING_ORIGIN, "By name: all code has one origin");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/palette/known-values", test_known_values);
  g_test_add_func ("/palette/contrast", test_contrast);
  g_test_add_func ("/palette/cool-means-waiting", test_cool_means_waiting);
  g_test_add_func ("/palette/stable-for-a-name", test_stable_for_a_name);
  g_test_add_func ("/palette/origins", test_origins);
  g_test_add_func ("/palette/falls-back-to-names", test_falls_back_to_names);
  return g_test_run ();
}
