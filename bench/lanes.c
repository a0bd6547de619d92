/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-lanes markers|values|threads COUNT
 *
 * Makes a profile with so many of them, and times drawing a page of its timeline, as the window does. */

#include <pango/pangocairo.h>

#include "ember-cairo-canvas.h"
#include "ember-call-writer.h"
#include "ember-event-writer.h"
#include "ember-lane-painter.h"
#include "figures.h"

#define DURATION_NS 1000000000
#define CALLS_PER_THREAD 20

#define WIDTH_PX 1600
#define ROW_PX 20
#define N_ROWS 20
#define N_DRAWINGS 41

/* Each thread works once, at a time of its own, for a hundredth of the recording. */
static void
add_threads (EmberBuilder *builder, GRand *random, guint count)
{
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0);
  EmberFrameId work = ember_builder_add_named_frame (builder, "work", -1);
  const gint64 step_ns = DURATION_NS / 100 / CALLS_PER_THREAD;

  for (guint i = 1; i <= count; i++)
    {
      g_autofree char *id = g_strdup_printf ("%u", i);
      EmberCallWriter *calls = ember_call_writer_new (builder, ember_builder_add_thread (builder, id, NULL));
      gint64 time_ns = g_rand_int_range (random, 0, DURATION_NS);

      ember_call_writer_measure (calls, wall, EMBER_SOURCE_ELAPSED);
      for (guint call = 0; call < CALLS_PER_THREAD; call++, time_ns += step_ns)
        {
          ember_call_writer_enter (calls, time_ns, work);
          ember_call_writer_leave (calls, time_ns + step_ns / 2);
        }
      ember_call_writer_close (calls, NULL, NULL);
    }
}

/* They overlap, and so fill all rows of their lane. */
static void
add_markers (EmberBuilder *builder, GRand *random, guint count)
{
  guint32 track = ember_builder_add_marker_track (builder, EMBER_OWNED_BY_NOBODY, NULL);
  EmberStringId name = ember_builder_add_string (builder, "request", -1);
  gint64 step_ns = DURATION_NS / count;

  for (gint64 i = 0; i < count; i++)
    ember_builder_add_marker (
        builder, track,
        &(EmberMarker){ i * step_ns, (i + g_rand_int_range (random, 0, 5)) * step_ns, NULL, name });
}

static void
add_values (EmberBuilder *builder, GRand *random, guint count)
{
  guint32 counter = ember_builder_add_counter (builder, EMBER_OWNED_BY_NOBODY, "Heap", "bytes");
  double value = 0;

  for (gint64 i = 0; i < count; i++)
    ember_builder_add_counter_value (builder, counter, i * (DURATION_NS / count),
                                     value += g_rand_double_range (random, -1, 1));
}

static EmberProfile *
make_profile (const char *what, guint count)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  ember_builder_include_time (builder, 0);
  add_threads (builder, random, g_str_equal (what, "threads") ? count : 1);
  if (g_str_equal (what, "markers"))
    add_markers (builder, random, count);
  else if (g_str_equal (what, "values"))
    add_values (builder, random, count);
  return ember_builder_finish (builder, NULL);
}

static void
draw_page (const EmberLanes *lanes, EmberCairoCanvas *canvas, cairo_surface_t *image, EmberRange range)
{
  g_auto (EmberFrameColors) colors = { 0 };
  EmberLanePainter painter = {
    lanes, ember_cairo_canvas_get_canvas (canvas), { range, WIDTH_PX }, &colors, 1
  };

  ember_frame_colors_init (&colors, painter.canvas->palette, EMBER_COLORING_NAME,
                           ember_lanes_get_profile (lanes), NULL);
  ember_cairo_canvas_begin (canvas, image);
  for (const EmberLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes && lane->first_row < N_ROWS;
       lane++)
    ember_lane_draw (&painter, lane,
                     (EmberRect){ 0, (double) lane->first_row * ROW_PX, WIDTH_PX,
                                  (1.0 + ember_lane_get_shown_depth (lane)) * ROW_PX - 2 });
  ember_cairo_canvas_end (canvas);
}

/* The first page is of all the time, and counts with the indexes and the list of lanes. The others zoom in to
 * a fifth. */
static void
measure (EmberProfile *profile)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  PangoFontDescription *font = pango_font_description_from_string ("Sans 9");
  g_autoptr (EmberCairoCanvas) canvas =
      ember_cairo_canvas_new (context, font, ember_palette_get (EMBER_THEME_LIGHT));
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH_PX, N_ROWS * ROW_PX);
  g_autoptr (GArray) times_ms = bench_times_new ();
  gint64 began_us = g_get_monotonic_time ();
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, NULL);
  g_autoptr (EmberLanes) lanes = ember_lanes_new (time_index, &(EmberLaneOptions){ 0 }, NULL);

  draw_page (lanes, canvas, image, (EmberRange){ 0, DURATION_NS });
  bench_print ("first_ms", bench_get_ms_since (began_us));

  for (gint64 i = 0; i < N_DRAWINGS; i++)
    {
      began_us = g_get_monotonic_time ();
      draw_page (lanes, canvas, image, (EmberRange){ i * DURATION_NS / 100, (100 - i) * DURATION_NS / 100 });
      bench_times_add_since (times_ms, began_us);
    }
  bench_times_print ("draw", times_ms);

  cairo_surface_destroy (image);
  pango_font_description_free (font);
  g_object_unref (context);
}

int
main (int argc, char **argv)
{
  g_autoptr (EmberProfile) profile = NULL;
  guint64 count;

  if (argc != 3 || !g_strv_contains ((const char *[]){ "markers", "values", "threads", NULL }, argv[1])
      || !g_ascii_string_to_unsigned (argv[2], 10, 1, DURATION_NS, &count, NULL))
    {
      g_printerr ("usage: bench-lanes markers|values|threads COUNT\n");
      return 2;
    }

  profile = make_profile (argv[1], count);
  g_assert_nonnull (profile);
  measure (profile);
  return 0;
}
