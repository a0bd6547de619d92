/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-palette.h"
#include "ember-test.h"

static void
test_known_values (void)
{
  g_assert_cmpfloat_with_epsilon (ember_color_get_contrast (0x000000, 0xffffff), 21, 1e-9);
  g_assert_cmpfloat_with_epsilon (ember_color_get_contrast (0xffffff, 0x767676), 4.54, 0.01);
  g_assert_cmphex (ember_color_from_lch (0.627955, 0.257683, 29.2339), ==, 0xff0000);
  g_assert_cmphex (ember_color_mix (0x000000, 0xff8040, 0.5), ==, 0x804020);
}

static void
assert_legible (const EmberPalette *palette, const EmberColor *boxes, guint count, double ratio)
{
  for (guint i = 0; i < count; i++)
    {
      g_assert_cmpfloat (ember_color_get_contrast (palette->label, boxes[i]), >=, ratio);
      g_assert_cmpfloat (ember_color_get_contrast (palette->label, ember_palette_fade (palette, boxes[i])),
                         >=, ratio);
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
      assert_legible (palette, palette->module_boxes, EMBER_PALETTE_N_SHADES, ratio);
      assert_legible (palette, palette->state_boxes, EMBER_N_STATES, ratio);
      assert_legible (palette, palette->category_boxes, EMBER_N_CATEGORIES, ratio);
      assert_legible (palette, &palette->match_box, 1, ratio);

      for (int tenths = -10; tenths <= 10; tenths++)
        assert_legible (palette, &(EmberColor){ ember_palette_get_change_box (palette, tenths / 10.0) }, 1,
                        ratio);

      g_assert_cmpfloat (ember_color_get_contrast (palette->dim_foreground, palette->background), >=, ratio);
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
        g_assert_true (is_warm (palette->name_boxes[i]));
    }
}

static EmberColor
get_color (const char *folded, const char *name)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (folded, -1);
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  const EmberNode *node = &graph->nodes[ember_callgraph_find_widest (graph, name)];

  return ember_palette_get_frame_box (ember_palette_get (EMBER_THEME_LIGHT), EMBER_COLORING_NAME, profile,
                                      node->frame, node->name_id);
}

static void
test_stable_for_a_name (void)
{
  g_assert_cmphex (get_color ("main;parse 1\n", "parse"), ==, get_color ("a;b;c;parse 9\n", "parse"));
  g_assert_cmphex (get_color ("main;parse 1\n", "parse"), !=, get_color ("main;parse 1\n", "main"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/palette/known-values", test_known_values);
  g_test_add_func ("/palette/contrast", test_contrast);
  g_test_add_func ("/palette/cool-means-waiting", test_cool_means_waiting);
  g_test_add_func ("/palette/stable-for-a-name", test_stable_for_a_name);
  return g_test_run ();
}
