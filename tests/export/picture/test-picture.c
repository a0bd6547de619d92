/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-palette.h"
#include "ember-picture.h"
#include "ember-test.h"
#include "ember-text.h"

#include <math.h>

#define SCRIPT "@ui 0+main 100+save 300~blocked 700~running 700+free 800- 800- 1000- @io 0+poll 1000-"

/* What an XML parser finds in an SVG. */
typedef struct
{
  GString *texts;  /* a line for each <text> */
  GString *titles; /* likewise */
  guint n_scripts;
} Svg;

static void
svg_clear (Svg *self)
{
  g_string_free (self->texts, TRUE);
  g_string_free (self->titles, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Svg, svg_clear)

static void
start_element_cb (GMarkupParseContext *context, const char *element, const char **names, const char **values,
                  gpointer user_data, GError **error)
{
  ((Svg *) user_data)->n_scripts += g_str_equal (element, "script");

  for (; *names != NULL; names++)
    g_assert_false (g_str_has_prefix (*names, "on"));
}

static void
text_cb (GMarkupParseContext *context, const char *text, gsize length, gpointer user_data, GError **error)
{
  const char *element = g_markup_parse_context_get_element (context);
  Svg *svg = user_data;

  if (g_str_equal (element, "text") || g_str_equal (element, "title"))
    g_string_append_printf (g_str_equal (element, "text") ? svg->texts : svg->titles, "%.*s\n", (int) length,
                            text);
}

static GBytes *
write_picture (const EmberPicture *picture, EmberPictureFormat format, GError **error)
{
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();

  if (!ember_picture_write (picture, format, output, error) || !ember_output_finish (output, error))
    return NULL;

  return ember_output_steal_bytes (output);
}

static Svg
read_svg (const EmberPicture *picture)
{
  static const GMarkupParser parser = { .start_element = start_element_cb, .text = text_cb };
  Svg svg = { g_string_new ("\n"), g_string_new ("\n") };
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = write_picture (picture, EMBER_PICTURE_SVG, &error);
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, &svg, NULL);

  g_assert_no_error (error);
  if (g_markup_parse_context_parse (context, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                                    &error))
    g_markup_parse_context_end_parse (context, &error);
  g_assert_no_error (error);

  g_string_replace (svg.texts, "\u00a0", " ", 0);
  g_string_replace (svg.titles, "\u00a0", " ", 0);
  return svg;
}

#define assert_holds(string, part)                                                                           \
  g_assert_cmpstr (strstr ((string)->str, part) ? part : (string)->str, ==, part)

static EmberCallgraph *
run (EmberProfile *profile, const char *options)
{
  EmberCallgraph *graph = ember_test_run (profile, options);

  ember_profile_unref (profile);
  return graph;
}

static void
assert_refused (const EmberPicture *picture, EmberPictureFormat format, int code)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (write_picture (picture, format, &error));
  g_assert_error (error, EMBER_ERROR, code);
}

static void
test_caption (void)
{
  g_autoptr (EmberCallgraph) graph =
      run (ember_test_profile_from_script (SCRIPT), "--thread ui --range 0ns:800ns --hide free");
  g_autoptr (EmberSearch) search = ember_search_new ("sav", EMBER_SEARCH_TEXT, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, graph->profile, NULL);
  g_auto (Svg) svg =
      read_svg (&(EmberPicture){ { EMBER_VIEW_HOTCOLD }, graph, .matches = matches, .title = "Saving" });

  assert_holds (svg.texts, "\nSaving\nHot/cold graph\nWall time: 800 ns\nRange: ");
  assert_holds (svg.texts, "\nThread: ui (1)\nHide free\nMatched: 87.5%\n");
  assert_holds (svg.texts, "\nOn CPU\nBlocked or asleep\nMatches “sav”\n");
  assert_holds (svg.titles, "\nsave\nTotal: 700 ns (87.5%)\n");
}

static void
test_chart (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (SCRIPT);
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, NULL);
  EmberPicture picture = {
    { EMBER_VIEW_CHART }, .time_index = time_index, .threads = (guint8[]){ 1, 0 }, .range = { 200, 600 }
  };
  g_auto (Svg) svg = read_svg (&picture);

  assert_holds (svg.texts, "\nFlame chart\n");
  assert_holds (svg.texts, "\n300 ns\n");
  assert_holds (svg.titles, "\nsave\nDuration: 700 ns\n");
  g_assert_null (strstr (svg.texts->str, "poll"));
  g_assert_null (strstr (svg.texts->str, "free"));
}

static void
test_names_stay_text (void)
{
  g_autoptr (EmberCallgraph) graph =
      run (ember_test_profile_from_script ("0+</text><script>a&b\"]]> 1+x\001\033\xef\xbf\xbfy 9- 9-"), NULL);
  g_auto (Svg) svg = read_svg (&(EmberPicture){ .graph = graph, .title = "\"><g onload=\"\xff\n" });

  g_assert_cmpuint (svg.n_scripts, ==, 1);
  assert_holds (svg.texts, "\n</text><script>a&b\"]]>\n");
  assert_holds (svg.texts, "\n\"><g onload=\"\ufffd␊\n");
  assert_holds (svg.titles, "\nx␁␛\ufffdy\n");
}

static void
test_long_text (void)
{
  g_autoptr (GString) line = g_string_new (NULL);

  ember_text_append_line (line, "abcé€z", 4);
  ember_text_append_line (line, " four", 5);
  g_assert_cmpstr (line->str, ==, "abcé… four");
}

static EmberColor
get_pixel (cairo_surface_t *image, int x, int y)
{
  guint32 pixel;

  cairo_surface_flush (image);
  memcpy (&pixel,
          cairo_image_surface_get_data (image) + (gsize) y * cairo_image_surface_get_stride (image)
              + x * sizeof pixel,
          sizeof pixel);
  g_assert_cmphex (pixel >> 24, ==, 0xff);
  return pixel & 0xffffff;
}

static void
test_image (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_profile_from_script (SCRIPT), NULL);
  EmberPicture picture = { { .theme = EMBER_THEME_DARK }, graph, .width_px = 600, .scale = 2 };
  const EmberPalette *palette = ember_palette_get (EMBER_THEME_DARK);
  cairo_surface_t *image = ember_picture_draw_image (&picture, NULL);
  cairo_surface_t *thumbnail = ember_picture_draw_thumbnail (&picture, 128, NULL);
  int height = cairo_image_surface_get_height (image);

  g_assert_cmpint (cairo_image_surface_get_width (image), ==, 1200);
  g_assert_cmphex (get_pixel (image, 1199, height - 1), ==, palette->background);
  g_assert_cmphex (get_pixel (image, 600, height - 40), ==, palette->neutral_box);

  g_assert_cmpint (cairo_image_surface_get_height (thumbnail), ==, 128);
  g_assert_cmphex (get_pixel (thumbnail, 64, 0), ==, palette->background);
  g_assert_cmphex (get_pixel (thumbnail, 64, 120), ==, palette->neutral_box);

  cairo_surface_destroy (image);
  cairo_surface_destroy (thumbnail);
}

static void
test_formats (void)
{
  /* The range holds no call of this thread, and still makes a picture. */
  g_autoptr (EmberCallgraph) graph =
      run (ember_test_profile_from_script ("0+a 1- 8+b 9-"), "--range 2ns:5ns");
  g_autoptr (GBytes) png = write_picture (&(EmberPicture){ .graph = graph }, EMBER_PICTURE_PNG, NULL);
  g_autoptr (GBytes) pdf = write_picture (&(EmberPicture){ .graph = graph }, EMBER_PICTURE_PDF, NULL);

  g_assert_cmpmem (g_bytes_get_data (png, NULL), 4, "\x89PNG", 4);
  g_assert_cmpmem (g_bytes_get_data (pdf, NULL), 5, "%PDF-", 5);
  g_assert_cmpmem ((const char *) g_bytes_get_data (pdf, NULL) + g_bytes_get_size (pdf) - 6, 6, "%%EOF\n", 6);
}

static EmberCallgraph *
make_towers (guint count, guint depth)
{
  g_autoptr (GString) folded = g_string_new (NULL);

  for (guint tower = 0; tower < count; tower++)
    {
      g_string_append_printf (folded, "base%u;", tower);
      for (guint i = 2; i < depth; i++)
        g_string_append (folded, "f;");
      g_string_append (folded, "leaf 1\n");
    }

  return run (ember_test_load_data (folded->str, -1), NULL);
}

static void
assert_written (const EmberPicture *picture, EmberPictureFormat format)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = write_picture (picture, format, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (g_bytes_get_size (bytes), >, 0);
}

static void
test_width_and_scale (void)
{
  g_autoptr (EmberCallgraph) graph = make_towers (1, 2);

  assert_written (&(EmberPicture){ .graph = graph, .width_px = 200, .scale = 8 }, EMBER_PICTURE_PNG);
  assert_written (&(EmberPicture){ .graph = graph, .width_px = 32767, .scale = 0.25 }, EMBER_PICTURE_PNG);
  assert_refused (&(EmberPicture){ .graph = graph, .width_px = 199 }, EMBER_PICTURE_SVG, EMBER_ERROR_USAGE);
  assert_refused (&(EmberPicture){ .graph = graph, .width_px = 32768 }, EMBER_PICTURE_PDF, EMBER_ERROR_USAGE);
  assert_refused (&(EmberPicture){ .graph = graph, .scale = 0.24 }, EMBER_PICTURE_PNG, EMBER_ERROR_USAGE);
  assert_refused (&(EmberPicture){ .graph = graph, .scale = 8.01 }, EMBER_PICTURE_PNG, EMBER_ERROR_USAGE);
  assert_refused (&(EmberPicture){ .graph = graph, .scale = NAN }, EMBER_PICTURE_PNG, EMBER_ERROR_USAGE);
}

static void
test_image_size (void)
{
  g_autoptr (EmberCallgraph) low = make_towers (1, 2);
  g_autoptr (EmberCallgraph) high = make_towers (1, 1000);
  g_autoptr (EmberCallgraph) too_high = make_towers (1, 4000);

  assert_refused (&(EmberPicture){ .graph = low, .width_px = 16384, .scale = 2 }, EMBER_PICTURE_PNG,
                  EMBER_ERROR_LIMIT);
  assert_refused (&(EmberPicture){ .graph = high, .width_px = 30000 }, EMBER_PICTURE_PNG, EMBER_ERROR_LIMIT);
  assert_refused (&(EmberPicture){ .graph = too_high }, EMBER_PICTURE_PNG, EMBER_ERROR_LIMIT);
}

/* The root has a row too. */
static void
test_rows_and_boxes (void)
{
  g_autoptr (EmberCallgraph) deepest = make_towers (1, EMBER_PICTURE_MAX_ROWS - 1);
  g_autoptr (EmberCallgraph) too_deep = make_towers (1, EMBER_PICTURE_MAX_ROWS);
  g_autoptr (EmberCallgraph) crowded = make_towers (100, EMBER_PICTURE_MAX_BOXES / 100);

  assert_written (&(EmberPicture){ .graph = deepest }, EMBER_PICTURE_SVG);
  assert_refused (&(EmberPicture){ .graph = too_deep }, EMBER_PICTURE_SVG, EMBER_ERROR_LIMIT);
  assert_refused (&(EmberPicture){ .graph = crowded, .max_depth = EMBER_DEPTH_ALL }, EMBER_PICTURE_SVG,
                  EMBER_ERROR_LIMIT);
}

/* One wide stack that is 3 deep, beside a tower that has a hundredth of the width. */
static EmberCallgraph *
make_skyline (guint tower_depth)
{
  g_autoptr (GString) folded = g_string_new ("main;load;parse 99\nmain");

  for (guint depth = 2; depth <= tower_depth; depth++)
    g_string_append_printf (folded, ";floor%u", depth);
  g_string_append (folded, " 1\n");

  return run (ember_test_load_data (folded->str, -1), NULL);
}

#define assert_lacks(string, part) g_assert_null (strstr ((string)->str, part))

static void
test_trimming (void)
{
  g_autoptr (EmberCallgraph) high = make_skyline (500);
  g_autoptr (EmberCallgraph) low = make_skyline (16);
  g_autoptr (EmberCallgraph) wide = make_towers (1, 500);
  guint32 floor = ember_callgraph_find_widest (high, "floor300");
  g_auto (Svg) trimmed = read_svg (&(EmberPicture){ .graph = high });
  g_auto (Svg) whole = read_svg (&(EmberPicture){ .graph = high, .max_depth = EMBER_DEPTH_ALL });
  g_auto (Svg) cut = read_svg (&(EmberPicture){ .graph = high, .max_depth = 2 });
  g_auto (Svg) selected = read_svg (&(EmberPicture){ .graph = high, .selected_name = "floor300" });
  g_auto (Svg) zoomed = read_svg (&(EmberPicture){ .graph = high, .zoom = floor, .max_depth = 2 });
  g_auto (Svg) spared = read_svg (&(EmberPicture){ .graph = low });
  g_auto (Svg) solid = read_svg (&(EmberPicture){ .graph = wide });

  assert_holds (trimmed.texts, "\nThin towers are trimmed where a bar marks them.");
  assert_holds (trimmed.titles, "\nfloor10\n");
  assert_lacks (trimmed.titles, "\nfloor20\n");

  assert_holds (whole.titles, "\nfloor500\n");
  assert_lacks (whole.texts, "--max-depth");

  assert_holds (cut.texts, "\nStacks are cut at depth 2,");
  assert_holds (cut.titles, "\nload\n");
  assert_lacks (cut.titles, "\nparse\n");

  assert_holds (selected.titles, "\nfloor300\n");
  assert_lacks (selected.titles, "\nfloor301\n");
  assert_holds (zoomed.titles, "\nfloor302\n");
  assert_lacks (zoomed.titles, "\nfloor303\n");

  assert_holds (spared.titles, "\nfloor16\n");
  assert_holds (solid.titles, "\nleaf\n");
}

/* Each thread spends 100 ns in a stack that is 30 deep, and the first ends with a tower of 1 ns. */
static EmberProfile *
make_busy_threads (guint n_threads)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (guint thread = 0; thread < n_threads; thread++)
    {
      guint depth = thread == 0 ? 60 : 30;

      g_string_append_printf (script, "%s@thread%u", thread > 0 ? " " : "", thread);
      for (guint i = 1; i <= depth; i++)
        g_string_append_printf (script, " %u+t%u_%u", i <= 30 ? thread : 99, thread, i);
      for (guint i = 1; i <= depth; i++)
        g_string_append (script, " 100-");
    }

  return ember_test_profile_from_script (script->str);
}

static void
test_trimmed_chart (void)
{
  g_autoptr (EmberProfile) profile = make_busy_threads (5);
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, NULL);
  g_auto (Svg) trimmed = read_svg (&(EmberPicture){ { EMBER_VIEW_CHART }, .time_index = time_index });
  g_auto (Svg) whole = read_svg (
      &(EmberPicture){ { EMBER_VIEW_CHART }, .time_index = time_index, .max_depth = EMBER_DEPTH_ALL });

  assert_holds (trimmed.texts, "marks them. 2 quieter threads are left out.");
  assert_holds (trimmed.titles, "\nt0_30\n");
  assert_lacks (trimmed.titles, "\nt0_31\n");
  assert_lacks (trimmed.titles, "\nt4_1\n");
  assert_holds (whole.titles, "\nt0_60\n");
  assert_holds (whole.titles, "\nt4_30\n");
}

/* Beside it the picture would be blank. */
static void
test_trim_lone_tower (void)
{
  g_autoptr (GString) folded = g_string_new ("main;work 96\nmain");
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberCallgraph) graph = NULL;
  g_auto (Svg) svg = { 0 };

  for (guint i = 1; i <= 40; i++)
    g_string_append_printf (folded, ";import%u", i);
  g_string_append (folded, " 4\n");
  profile = ember_test_load_data (folded->str, -1);
  graph = ember_test_run (profile, NULL);
  svg = read_svg (&(EmberPicture){ .graph = graph });

  assert_holds (svg.titles, "\nimport5\n");
  assert_lacks (svg.titles, "\nimport12\n");
}

static void
test_note (void)
{
  g_autoptr (EmberCallgraph) graph = make_towers (1, 2);
  g_autofree char *word = g_strnfill (100, 'x');
  g_autofree char *note = g_strconcat ("First <b>\nthe second line is too long for it ", word, " end", NULL);
  g_auto (Svg) svg =
      read_svg (&(EmberPicture){ .graph = graph, .title = "Title", .note = note, .width_px = 200 });
  guint n_letters = 0;

  assert_holds (svg.texts, "\nFirst <b>\nthe second line is too long\nfor it\nxxx");
  assert_holds (svg.texts, "end\nFlame graph\n");
  for (const char *at = svg.texts->str; *at != '\0'; at++)
    n_letters += *at == 'x';
  g_assert_cmpuint (n_letters, ==, strlen (word));
}

static void
test_selection (void)
{
  g_autoptr (EmberCallgraph) graph = run (ember_test_profile_from_script (SCRIPT), "--thread ui");
  g_auto (Svg) box = read_svg (&(EmberPicture){
      .graph = graph, .selected_name = "save", .selected = ember_callgraph_find_widest (graph, "save") });
  g_auto (Svg) missing = read_svg (&(EmberPicture){ .graph = graph, .selected_name = "load" });

  assert_holds (box.texts, "\nSelected: save, 700 ns (70.0%)\n");
  assert_holds (missing.texts, "\nSelected, but not in this profile: load\n");
}

/* Whether any pixel of a column has that colour. */
static gboolean
column_has (cairo_surface_t *image, int x, EmberColor color)
{
  for (int y = 0; y < cairo_image_surface_get_height (image); y++)
    if (get_pixel (image, x, y) == color)
      return TRUE;

  return FALSE;
}

/* By how much red exceeds blue at most, in a column of the lanes: the rows that the line at @line_x crosses.
 */
static int
get_warmth (cairo_surface_t *image, int x, int line_x)
{
  int warmth = 0;

  for (int y = 0; y < cairo_image_surface_get_height (image); y++)
    {
      int color = (int) get_pixel (image, x, y);

      if (get_pixel (image, line_x, y) == ember_palette_get (EMBER_THEME_LIGHT)->selection)
        warmth = MAX (warmth, (color >> 16) - (color & 0xff));
    }

  return warmth;
}

static void
test_timeline (void)
{
  const EmberPalette *palette = ember_palette_get (EMBER_THEME_LIGHT);
  const int left = 182; /* the lanes are then a pixel for each nanosecond */
  g_autoptr (EmberCallgraph) graph =
      run (ember_test_profile_from_script (SCRIPT), "--thread ui --range 200ns:800ns");
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (graph->profile, NULL, NULL);
  EmberPicture picture = { .graph = graph,
                           .time_index = time_index,
                           .threads = (guint8[]){ 1, 0 },
                           .shows_timeline = TRUE,
                           .width_px = left + 1000 + 12 };
  cairo_surface_t *image = ember_picture_draw_image (&picture, NULL);

  g_assert_true (column_has (image, left + 200, palette->selection));
  g_assert_true (column_has (image, left + 800, palette->selection));
  /* Running is warm, and fades outside the range. Waiting is not. */
  g_assert_cmpint (get_warmth (image, left + 250, left + 200), >,
                   get_warmth (image, left + 900, left + 200) + 20);
  g_assert_cmpint (get_warmth (image, left + 900, left + 200), >, 20);
  g_assert_cmpint (get_warmth (image, left + 500, left + 200), <, 10);
  cairo_surface_destroy (image);
}

/* perf records each switch as a sample too. Those are no sign that the thread was running. */
static void
test_sleeping_thread (void)
{
  g_autoptr (GString) text = g_string_new ("work 1 1.000000: 1000 cpu-clock:\n\t10 spin+0x1 (/app)\n\n");
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberTimeIndex) time_index = NULL;
  EmberWeight activity;

  for (guint second = 1; second <= 3; second++)
    g_string_append_printf (
        text,
        "nap 2 %u.000000: 1 context-switches:\n\t20 schedule+0x1 ([kernel.kallsyms])\n\n"
        "nap 2 %u.000010: PERF_RECORD_SWITCH OUT\nnap 2 %u.999990: PERF_RECORD_SWITCH IN\n",
        second, second, second);

  profile = ember_test_load_data (text->str, -1);
  time_index = ember_time_index_new (profile, NULL, NULL);
  g_assert_cmpstr (profile->threads[1].name, ==, "nap");
  ember_time_index_get_activity (time_index, 1, ember_range_clamp (EMBER_RANGE_ALL, profile), 1, &activity);
  g_assert_cmpint (ember_weight_get_on_cpu (&activity), <, ember_weight_get_off_cpu (&activity) / 100);
}

static void
test_compared_ranges (void)
{
  g_autoptr (EmberProfile) profile = make_busy_threads (6);
  g_autoptr (EmberCallgraph) before = ember_test_run (profile, "--range 10ns:50ns");
  g_autoptr (EmberCallgraph) after = ember_test_run (profile, "--range 60ns:70ns");
  g_autoptr (EmberComparison) comparison =
      ember_comparison_new (before, after, NULL, EMBER_COMPARE_SHARES, NULL);
  g_autoptr (EmberComparison) of_calls = ember_comparison_new_scaled (
      before, after, NULL, ember_scaling_make (before, after, EMBER_COMPARE_PER_CALL, 12, 2));
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, NULL);
  g_auto (Svg) svg = read_svg (
      &(EmberPicture){ .comparison = comparison, .time_index = time_index, .shows_timeline = TRUE });
  g_auto (Svg) calls = read_svg (&(EmberPicture){ .comparison = of_calls, .function = "serve" });

  assert_holds (svg.texts, "\n240 ns → 60 ns, −75%\n");
  assert_holds (svg.texts, "\n1 more thread\nBefore\nAfter\n");
  assert_holds (calls.texts, "\nTypical 20 ns → Slow 30 ns, +50%\n");
  assert_holds (calls.texts, "\nCalls of serve\nTypical: 12 calls\nSlow: 2 calls\n");
}

static void
test_cancel (void)
{
  g_autoptr (EmberCallgraph) graph = make_towers (1, 5);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);

  g_cancellable_cancel (cancellable);
  for (EmberPictureFormat format = EMBER_PICTURE_PNG; format <= EMBER_PICTURE_PDF; format++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (write_picture (&(EmberPicture){ .graph = graph, .job = job }, format, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static void
test_full_disk (void)
{
  g_autoptr (EmberCallgraph) graph = make_towers (1, 500);

  for (EmberPictureFormat format = EMBER_PICTURE_PNG; format <= EMBER_PICTURE_PDF; format++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberOutput) output = ember_output_new_for_location ("/dev/full", NULL, NULL);

      g_assert_true (
          ember_picture_write (&(EmberPicture){ .graph = graph, .width_px = 200 }, format, output, NULL));
      g_assert_false (ember_output_finish (output, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/picture/caption", test_caption);
  g_test_add_func ("/picture/chart", test_chart);
  g_test_add_func ("/picture/names-stay-text", test_names_stay_text);
  g_test_add_func ("/picture/long-text", test_long_text);
  g_test_add_func ("/picture/image", test_image);
  g_test_add_func ("/picture/formats", test_formats);
  g_test_add_func ("/picture/limits/width-and-scale", test_width_and_scale);
  g_test_add_func ("/picture/limits/image-size", test_image_size);
  g_test_add_func ("/picture/limits/rows-and-boxes", test_rows_and_boxes);
  g_test_add_func ("/picture/trimming", test_trimming);
  g_test_add_func ("/picture/trimmed-chart", test_trimmed_chart);
  g_test_add_func ("/picture/trim-lone-tower", test_trim_lone_tower);
  g_test_add_func ("/picture/note", test_note);
  g_test_add_func ("/picture/selection", test_selection);
  g_test_add_func ("/picture/timeline", test_timeline);
  g_test_add_func ("/picture/sleeping-thread", test_sleeping_thread);
  g_test_add_func ("/picture/compared-ranges", test_compared_ranges);
  g_test_add_func ("/picture/cancel", test_cancel);
  g_test_add_func ("/picture/full-disk", test_full_disk);
  return g_test_run ();
}
