/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-describe.h"
#include "ember-legend.h"
#include "ember-listing.h"
#include "ember-test-canvas.h"
#include "ember-test-contrast.h"
#include "ember-test.h"

#define BEFORE "main;slower 20000\nmain;steady 29700\nmain;vanished;deep 30000\nmain;hair 100\n"
#define AFTER "main;hair 300\nmain;steady 29690\nmain;slower 40000\n"

static const char *const locations[] = { "profile", NULL };

static EmberDocument *
load (const char *text)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (text, -1);

  return ember_document_new (locations, profile);
}

static EmberResult *
compare (const char *before, const char *after, const char *options)
{
  g_autoptr (EmberDocument) base = load (before);
  g_autoptr (EmberDocument) document = load (after);
  g_autofree char *with_base = g_strconcat ("--base old ", options, NULL);
  g_autoptr (EmberRequest) request = ember_test_parse_request (g_strchomp (with_base));

  return ember_result_new (request, document, base, NULL, NULL, NULL);
}

static EmberFlame
make_flame (const EmberResult *result)
{
  return (EmberFlame){ { .icicle = TRUE },    result->drawn, result->comparison, result->request->side,
                       result->drawn_matches, EMBER_NONE,    EMBER_NONE };
}

static EmberTestCanvas *
draw (const EmberResult *result)
{
  g_autoptr (EmberFlameLayout) layout =
      ember_flame_layout_new (result->drawn, 0, EMBER_ORDER_HEAVIEST, 1000, 1);
  EmberTestCanvas *canvas = ember_test_canvas_new ();
  EmberFlame flame = make_flame (result);

  ember_flame_draw (&flame, layout, &canvas->canvas, (EmberRect){ 0, 0, 1000, 100 }, 0);
  return canvas;
}

static void
assert_described (const EmberResult *result, const char *name, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  EmberFlame flame = make_flame (result);

  ember_describe_flame_box (text, &flame, ember_callgraph_find_widest (flame.graph, name), NULL, NULL);
  g_string_replace (text, "\u00a0", " ", 0);
  g_assert_cmpstr (text->str, ==, expected);
}

static double
get_width (const EmberResult *result, const char *name)
{
  guint32 node = ember_callgraph_find_widest (result->drawn, name);

  return node == EMBER_NONE ? 0
                            : (double) ember_callgraph_get_total (result->drawn, node)
                                  / (double) ember_callgraph_get_total (result->drawn, EMBER_ROOT_NODE);
}

static void
test_widths (void)
{
  g_autoptr (EmberResult) both = compare (BEFORE, AFTER, "");
  g_autoptr (EmberResult) after = compare (BEFORE, AFTER, "--side after");
  g_autoptr (EmberResult) before = compare (BEFORE, AFTER, "--side before");
  g_autoptr (EmberResult) shares = compare ("a 1\nb 3\n", "a 3000000\nc 1000000\n", "--shares");
  g_autoptr (EmberResult) inverted = compare (BEFORE, AFTER, "--bottom-up");

  g_assert_cmpfloat_with_epsilon (get_width (both, "slower"), 0.4, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_width (both, "vanished"), 0.3, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_width (inverted, "deep"), 0.3, 1e-9);
  g_assert_true (both->graph == both->plain);

  g_assert_cmpfloat (get_width (after, "vanished"), ==, 0);
  g_assert_cmpfloat_with_epsilon (get_width (before, "slower"), 20000 / 79800.0, 1e-9);

  g_assert_cmpfloat_with_epsilon (get_width (shares, "b"), 3 / 7.0, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_width (shares, "c"), 1 / 7.0, 1e-9);
}

/* From the left: slower to 400, vanished to 700, steady to 997, and hair. */
static void
test_colors (void)
{
  g_autoptr (EmberResult) result = compare (BEFORE, AFTER, "");
  g_autoptr (EmberTestCanvas) canvas = draw (result);
  const EmberPalette *palette = canvas->canvas.palette;
  EmberColor hair = ember_test_canvas_get_color (canvas, 997.5, 25);

  g_assert_true (ember_test_canvas_has_text (canvas, "▲ slower"));
  g_assert_true (ember_test_canvas_has_text (canvas, "▼ vanished"));
  g_assert_true (ember_test_canvas_has_text (canvas, "steady"));
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 500, 25), ==, palette->shrunk_box);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 800, 25), ==, palette->neutral_box);

  g_assert_cmphex (hair, !=, palette->neutral_box);
  g_assert_cmpfloat (
      ember_test_get_contrast (hair, palette->neutral_box), <,
      ember_test_get_contrast (ember_palette_get_change_box (palette, 0.25), palette->neutral_box));
}

static void
test_tooltips (void)
{
  g_autoptr (EmberResult) result = compare (BEFORE, AFTER, "");

  assert_described (
      result, "hair",
      "hair\nBefore: 100\nAfter: 300\nChange in total: +200 (+200%)\nChange in self: +200 (+200%)");
  assert_described (result, "vanished", "vanished\nBefore: 30000\nAfter: 0\nChange in total: −30000 (gone)");
  assert_described (
      result, "steady",
      "steady\nBefore: 29700\nAfter: 29690\nChange in total: −10 (−0.0%)\nChange in self: −10 (−0.0%)\n"
      "The change is within sampling noise.");
}

static void
test_path_of_one_side (void)
{
  static const char *const path[] = { "main", "vanished", "deep", NULL };
  g_autoptr (EmberResult) result = compare (BEFORE, AFTER, "--search deep --tree");
  EmberListingOptions options = ember_request_get_listing_options (result->request);
  g_autoptr (EmberListing) listing = ember_listing_new (result, &options);
  g_autoptr (EmberTestCanvas) canvas = draw (result);
  g_auto (GStrv) listed = ember_listing_dup_path (listing, 2);

  g_assert_cmpuint (result->drawn->nodes[ember_callgraph_find_path (result->drawn, path)].depth, ==, 3);
  g_assert_cmphex (ember_test_canvas_get_color (canvas, 500, 35), ==, canvas->canvas.palette->match_box);
  g_assert_cmpfloat (result->matched_change.change, ==, -30000);

  g_assert_cmpuint (listing->n_lines, ==, 3);
  g_assert_cmpuint (ember_listing_find (listing, "deep", path), ==, 2);
  g_assert_cmpstrv (listed, path);
  g_assert_cmpfloat (ember_table_get_change (listing->table, 2, FALSE).change, ==, -30000);
}

/* A speedscope file with a sample in each of these functions, which are all called "load". */
static char *
make_namesakes (const char *const *files)
{
  g_autoptr (GString) frames = g_string_new (NULL);
  g_autoptr (GString) samples = g_string_new (NULL);
  g_autoptr (GString) weights = g_string_new (NULL);

  for (guint i = 0; files[i] != NULL; i++)
    {
      const char *comma = i > 0 ? "," : "";

      g_string_append_printf (frames, "%s{\"name\":\"load\",\"file\":\"%s\"}", comma, files[i]);
      g_string_append_printf (samples, "%s[%u]", comma, i);
      g_string_append_printf (weights, "%s1", comma);
    }

  return g_strdup_printf (
      "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
      "\"shared\":{\"frames\":[%s]},\"profiles\":[{\"type\":\"sampled\",\"name\":\"app\","
      "\"unit\":\"none\",\"startValue\":0,\"endValue\":3,\"samples\":[%s],\"weights\":[%s]}]}",
      frames->str, samples->str, weights->str);
}

/* The files have moved, and one of three is gone. */
static void
test_namesakes (void)
{
  g_autofree char *before =
      make_namesakes ((const char *[]){ "/old/a/db.py", "/old/b/db.py", "/old/net.py", NULL });
  g_autofree char *after = make_namesakes ((const char *[]){ "/new/net.py", "/new/b/db.py", NULL });
  g_autoptr (EmberResult) result = compare (before, after, "");

  g_assert_cmpuint (result->drawn->n_nodes, ==, 4);
  assert_described (result, "load (db.py)",
                    "load (db.py)\nBefore: 1\nAfter: 1\nChange in total: 0\nFile: /new/b/db.py");
  g_assert_cmpfloat_with_epsilon (get_width (result, "load (a/db.py)"), 1 / 3.0, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_width (result, "load"), 1 / 3.0, 1e-9);
}

static void
test_slow_calls (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("0+f 0+hit 10- 10- 20+f 20+hit 30- 30- 40+f 40+miss 140- 140-");
  g_autoptr (EmberDocument) document = ember_document_new (locations, profile);
  g_autoptr (EmberRequest) request = ember_test_parse_request ("--function f --band 50ns:500ns");
  g_autoptr (EmberResult) result = ember_result_new (request, document, NULL, NULL, NULL, NULL);
  g_autoptr (GArray) legend = ember_legend_new (&request->view, result->drawn, result->comparison);

  g_assert_cmpfloat_with_epsilon (get_width (result, "hit"), 1 / 11.0, 1e-9);
  assert_described (
      result, "f",
      "f\nTypical: 10 ns (per call)\nSlow: 100 ns (per call)\nDifference in total: +90 ns (10×)");
  g_assert_cmpstr (g_array_index (legend, EmberLegendEntry, 0).label, ==, "▲ More in slow calls");
}

static void
test_formats (void)
{
  g_autofree char *before = ember_test_write ("before.folded", BEFORE, -1);
  g_autofree char *after = ember_test_write ("after.folded", AFTER, -1);
  static const char *const formats[] = { "svg", "folded", "speedscope" };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *out = NULL;

      g_assert_cmpint (
          ember_test_run_cli (&out, NULL, "export", after, "--base", before, "-f", formats[i], NULL), ==, 0);
      g_assert_nonnull (strstr (out, "slower"));
      g_assert_cmpint (strstr (out, "vanished") != NULL, ==, i == 0);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/comparison/widths", test_widths);
  g_test_add_func ("/comparison/colors", test_colors);
  g_test_add_func ("/comparison/tooltips", test_tooltips);
  g_test_add_func ("/comparison/path-of-one-side", test_path_of_one_side);
  g_test_add_func ("/comparison/namesakes", test_namesakes);
  g_test_add_func ("/comparison/slow-calls", test_slow_calls);
  g_test_add_func ("/comparison/formats", test_formats);
  return g_test_run ();
}
