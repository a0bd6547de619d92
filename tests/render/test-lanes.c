/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The list of lanes, and what is drawn in them. */

#include "ember-activity-strip.h"
#include "ember-call-writer.h"
#include "ember-event-writer.h"
#include "ember-lane-painter.h"
#include "ember-test-canvas.h"
#include "ember-test.h"

#define DURATION_NS 1000
#define N_BINS 50

/* It runs from the start, and then waits. */
typedef struct
{
  const char *id;
  const char *name;
  const char *process_id; /* "10" is called "shop", and the others "db" */
  gint64 running_ns;
  gint64 waiting_ns;
} Thread;

static const Thread crowd[] = {
  { "21", "writer", "20", 500 },   { "11", "ui", "10", 1000 },
  { "12", "pool", "10", 1 },       { "13", "pool", "10", 2 },
  { "14", "stuck", "10", 3, 900 }, { "22", "timer", "20", 4 },
  { "15", "net", "10", 300 },      { NULL },
};

static EmberBuilder *
build (const Thread *threads)
{
  EmberBuilder *builder = ember_builder_new (NULL);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);

  for (const Thread *at = threads; at->id != NULL; at++)
    {
      guint32 thread = ember_builder_add_thread (builder, at->id, at->name);
      EmberCallWriter *calls = ember_call_writer_new (builder, thread);

      ember_builder_set_thread_process (builder, thread, at->process_id,
                                        g_str_equal (at->process_id, "10") ? "shop" : "db");
      ember_call_writer_measure (calls, wall, EMBER_SOURCE_ELAPSED);
      ember_call_writer_enter (calls, 0, ember_builder_add_named_frame (builder, "work", -1));
      ember_call_writer_set_state (calls, at->running_ns, EMBER_STATE_BLOCKED);
      ember_call_writer_leave (calls, at->running_ns + at->waiting_ns);
      ember_call_writer_close (calls, NULL, NULL);
    }
  return builder;
}

/* Takes @builder. */
static EmberTimeIndex *
finish (EmberBuilder *builder)
{
  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, NULL);

  ember_builder_free (builder);
  return ember_time_index_new (profile, NULL, NULL);
}

static EmberLanes *
arrange (EmberTimeIndex *time_index)
{
  return ember_lanes_new (time_index, &(EmberLaneOptions){ 0 }, NULL);
}

/* Lanes are joined by "|". Each has a dot for each indent, its title and id, and a "+" if it hides something.
 */
static void
assert_lanes (const EmberLanes *lanes, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint64 row = 0;

  for (const EmberLane *lane = lanes->lanes; lane < lanes->lanes + lanes->n_lanes; lane++)
    {
      g_autofree char *title = ember_lane_dup_title (lane, lanes);
      g_autofree char *id = ember_lane_dup_id (lane, lanes);

      g_string_append_printf (text, "%s%.*s%s%s%s%s", text->len > 0 ? "|" : "", (int) lane->indent, "....",
                              title, *id != '\0' ? " " : "", id, lane->is_folded ? "+" : "");
      g_assert_cmpuint (ember_lanes_find_key (lanes, lane->key), ==, lane - lanes->lanes);
      for (guint32 depth = 0; depth <= ember_lane_get_shown_depth (lane); depth++)
        g_assert_true (ember_lanes_find_row (lanes, row++) == lane);
    }

  g_assert_cmpstr (text->str, ==, expected);
  g_assert_cmpuint (lanes->n_rows, ==, row);
  g_assert_null (ember_lanes_find_row (lanes, row));
}

static void
assert_arranged (EmberTimeIndex *time_index, EmberLaneOptions options, const char *expected)
{
  g_autoptr (EmberLanes) lanes = ember_lanes_new (time_index, &options, NULL);

  assert_lanes (lanes, expected);
}

static void
test_processes_and_idle_threads (void)
{
  g_autoptr (EmberTimeIndex) time_index = finish (build (crowd));
  g_autoptr (EmberLanes) lanes = arrange (time_index);

  assert_lanes (lanes, "All threads|shop 10|.ui 11|.net 15|.stuck 14|db 20|.writer 21|3 idle threads+");
  g_assert_cmpuint (lanes->lanes[0].n_threads, ==, 7);
  g_assert_true (ember_lanes_find_thread (lanes, 1) == &lanes->lanes[2]);
  g_assert_null (ember_lanes_find_thread (lanes, 2));
  g_assert_true (ember_lanes_find_place (lanes, 2) == &lanes->lanes[7]);

  /* A few threads are all shown, and one process needs no heading. */
  assert_arranged (time_index, (EmberLaneOptions){ TRUE, (guint8[]){ 0, 1, 1, 1, 0, 0, 0 } },
                   "ui 11|pool 13|pool 12");
}

static void
test_folds (void)
{
  g_autoptr (EmberTimeIndex) time_index = finish (build (crowd));
  g_autoptr (EmberTimeIndex) reloaded = finish (build (crowd));
  g_autoptr (EmberLanes) lanes = arrange (time_index);
  g_autoptr (EmberLanes) opened = ember_lanes_new_toggled (lanes, &lanes->lanes[7]);
  g_autoptr (EmberLanes) closed = ember_lanes_new_toggled (opened, &opened->lanes[1]);
  g_autoptr (EmberLanes) later = ember_lanes_new (time_index, &(EmberLaneOptions){ 0 }, closed);
  g_autoptr (EmberLanes) other = ember_lanes_new (reloaded, &(EmberLaneOptions){ 0 }, closed);

  assert_lanes (later, "All threads|shop 10+|db 20|.writer 21|3 idle threads|.timer 22|.pool 13|.pool 12");
  g_assert_true (ember_lanes_find_place (later, 1) == &later->lanes[1]);
  g_assert_cmpuint (other->n_lanes, ==, lanes->n_lanes);
  g_assert_false (other->lanes[1].is_folded);
}

static void
test_pins_and_search (void)
{
  g_autoptr (EmberTimeIndex) time_index = finish (build (crowd));
  g_auto (GStrv) pinned = g_strsplit ("writer gone", " ", -1);

  assert_arranged (time_index, (EmberLaneOptions){ .pinned = pinned },
                   "All threads|writer 21|ui 11|net 15|stuck 14|3 idle threads+");
  assert_arranged (time_index, (EmberLaneOptions){ .search = "POOL" }, "3 idle threads|.pool 13|.pool 12");
  assert_arranged (time_index, (EmberLaneOptions){ .search = "15" }, "shop 10|.net 15");
  assert_arranged (time_index, (EmberLaneOptions){ .search = "db" },
                   "db 20|.writer 21|3 idle threads|.timer 22");
  assert_arranged (time_index, (EmberLaneOptions){ .pinned = pinned, .search = "net" }, "writer 21|net 15");
  assert_arranged (time_index, (EmberLaneOptions){ .search = "nothing" }, "");
}

static void
test_namesakes (void)
{
  static const Thread threads[] = {
    { "1", "pool-12", "10", 60 }, { "2", "pool-12", "10", 50 }, { "12", "pool-12", "10", 40 },
    { "7", "main", "10", 30 },    { "7", "main", "10", 20 },    { NULL },
  };
  g_autoptr (EmberTimeIndex) time_index = finish (build (threads));

  assert_arranged (time_index, (EmberLaneOptions){ TRUE }, "pool-12 1|pool-12 2|pool-12|main #4|main #5");
}

static EmberTimeIndex *
make_events (void)
{
  static const char *const names[] = { "cpu0", "cpu1", "cpu2", "cpu3" };
  EmberBuilder *builder = build ((Thread[]){ { "11", "ui", "10", DURATION_NS }, { NULL } });
  guint32 track = ember_builder_add_marker_track (builder, EMBER_OWNED_BY_THREAD (0), NULL);
  guint32 heap = ember_builder_add_counter (builder, EMBER_OWNED_BY_PROCESS ("10", NULL), "Heap", "");

  ember_builder_add_marker (builder, track,
                            &(EmberMarker){ 100, 500, NULL, ember_builder_add_string (builder, "load", -1) });
  ember_builder_add_marker (builder, track,
                            &(EmberMarker){ 200, 300, NULL, ember_builder_add_string (builder, "gc", -1) });
  ember_builder_add_counter_value (builder, heap, 200, 10);
  ember_builder_add_counter_value (builder, heap, 600, 100);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    ember_builder_add_counter_value (
        builder, ember_builder_add_counter (builder, EMBER_OWNED_BY_NOBODY, names[i], "kHz"), 0, 1);
  return finish (builder);
}

static void
test_strip_prefers_threads (void)
{
  static const Thread threads[] = {
    { "1", "first", "10", 400 },
    { "2", "second", "10", 300 },
    { "3", "third", "10", 200 },
    { "4", "last", "10", 100 },
    { NULL },
  };
  EmberBuilder *builder = build (threads);
  g_autoptr (EmberTestCanvas) canvas = ember_test_canvas_new ();
  g_autoptr (EmberTimeIndex) time_index = NULL;
  g_autoptr (EmberLanes) lanes = NULL;

  for (guint32 thread = 0; thread < 3; thread++)
    ember_builder_add_marker (builder,
                              ember_builder_add_marker_track (builder, EMBER_OWNED_BY_THREAD (thread), NULL),
                              &(EmberMarker){ 10, 11, NULL, ember_builder_add_string (builder, "gc", -1) });
  time_index = finish (builder);
  lanes = arrange (time_index);

  ember_activity_strip_draw (&(EmberActivityStrip){ lanes, .range = EMBER_RANGE_ALL }, &canvas->canvas,
                             (EmberRect){ 0, 0, 1000, 100 });
  g_assert_true (g_regex_match_simple ("(?s)\nfirst\n.*Markers\n.*second\n.*third\n.*last\n.*2 more lanes",
                                       canvas->texts->str, 0, 0));
}

static void
test_groups (void)
{
  g_autoptr (EmberTimeIndex) time_index = make_events ();
  g_autoptr (EmberLanes) lanes = arrange (time_index);
  g_autoptr (EmberLanes) opened = ember_lanes_new_toggled (lanes, &lanes->lanes[3]);

  assert_lanes (lanes, "ui 11|.Markers+|Heap|4 counters+");
  assert_lanes (opened, "ui 11|.Markers+|Heap|4 counters|.cpu0|.cpu1|.cpu2|.cpu3");
  assert_arranged (time_index, (EmberLaneOptions){ TRUE }, "ui 11|.Markers|Heap|4 counters+");
  assert_arranged (time_index, (EmberLaneOptions){ .search = "cpu2" }, "4 counters|.cpu2");
  assert_arranged (time_index, (EmberLaneOptions){ .search = "markers" }, "ui 11|.Markers+");
}

/* A pixel for each nanosecond, and 21 high. */
static EmberTestCanvas *
draw (const EmberLanes *lanes, guint index)
{
  EmberTestCanvas *canvas = ember_test_canvas_new ();
  g_auto (EmberFrameColors) colors = { 0 };
  EmberLanePainter painter = { lanes, &canvas->canvas, { { 0, DURATION_NS }, DURATION_NS }, &colors, 1 };

  ember_frame_colors_init (&colors, canvas->canvas.palette, EMBER_COLORING_NAME,
                           ember_lanes_get_profile (lanes), NULL);
  ember_lane_draw (&painter, &lanes->lanes[index], (EmberRect){ 0, 0, DURATION_NS, 21 });
  return canvas;
}

/* The top left corner is bare in these lanes. */
static gboolean
is_painted (const EmberTestCanvas *canvas, double x, double y)
{
  return ember_test_canvas_get_color (canvas, x, y) != ember_test_canvas_get_color (canvas, 0.5, 0.5);
}

static void
test_markers_and_counters (void)
{
  g_autoptr (EmberTimeIndex) time_index = make_events ();
  g_autoptr (EmberLanes) lanes = arrange (time_index);
  g_autoptr (EmberTestCanvas) markers = draw (lanes, 1);
  g_autoptr (EmberTestCanvas) counter = draw (lanes, 2);
  const EmberAxis axis = { { 0, DURATION_NS }, DURATION_NS };
  g_autofree char *value = ember_lane_dup_value (lanes, &lanes->lanes[2], 599);

  g_assert_true (ember_test_canvas_has_text (markers, "load") && ember_test_canvas_has_text (markers, "gc"));
  g_assert_true (is_painted (markers, 400, 5) && is_painted (markers, 250, 15));
  g_assert_false (is_painted (markers, 400, 15) || is_painted (markers, 600, 5));
  g_assert_cmpint (ember_lane_hit_marker (lanes, &lanes->lanes[1], &axis, 250, 0.2)->start_ns, ==, 100);
  g_assert_cmpint (ember_lane_hit_marker (lanes, &lanes->lanes[1], &axis, 302, 0.8)->start_ns, ==, 200);
  g_assert_null (ember_lane_hit_marker (lanes, &lanes->lanes[1], &axis, 400, 0.8));

  g_assert_true (is_painted (counter, 400, 20) && is_painted (counter, 800, 0.5));
  g_assert_false (is_painted (counter, 100, 20) || is_painted (counter, 400, 10));
  g_assert_cmpstr (value, ==, "10");
  g_assert_null (ember_lane_dup_value (lanes, &lanes->lanes[2], 199));
}

/* Each thread has a few short calls with a wait in them, so there are both crowds and silences. */
static EmberTimeIndex *
make_bursts (GRand *rand, guint n_threads)
{
  EmberBuilder *builder = ember_builder_new (NULL);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);

  for (guint i = 0; i < n_threads; i++)
    {
      EmberCallWriter *calls = ember_call_writer_new (builder, ember_builder_add_thread (builder, "1", NULL));
      gint64 time_ns = g_rand_int_range (rand, 0, 20 * DURATION_NS);

      ember_call_writer_measure (calls, wall, EMBER_SOURCE_ELAPSED);
      for (guint call = 0; call < 3; call++, time_ns += g_rand_int_range (rand, 0, 3))
        {
          ember_call_writer_enter (calls, time_ns, ember_builder_add_named_frame (builder, "work", -1));
          ember_call_writer_set_state (calls, time_ns += g_rand_int_range (rand, 0, 20), EMBER_STATE_BLOCKED);
          ember_call_writer_set_state (calls, time_ns += g_rand_int_range (rand, 0, 20), EMBER_STATE_RUNNING);
          ember_call_writer_leave (calls, time_ns += g_rand_int_range (rand, 0, 20));
        }
      ember_call_writer_close (calls, NULL, NULL);
    }
  return finish (builder);
}

static void
check_running (const EmberTimeIndex *time_index, const EmberRunningRequest *request)
{
  gint64 expected_ns[N_BINS] = { 0 };
  gboolean has_leader_run[N_BINS] = { 0 };

  ember_time_index_sum_running (time_index, request, NULL);
  for (guint32 i = 0; i < request->n_threads; i++)
    {
      EmberWeight bins[N_BINS];

      ember_time_index_get_activity (time_index, request->threads[i], request->range, N_BINS, bins);
      for (guint bin = 0; bin < N_BINS; bin++)
        {
          expected_ns[bin] += bins[bin].by_state[EMBER_STATE_RUNNING];
          has_leader_run[bin] |=
              request->leaders[bin] == request->threads[i] && bins[bin].by_state[EMBER_STATE_RUNNING] > 0;
        }
    }

  for (guint bin = 0; bin < N_BINS; bin++)
    {
      g_assert_cmpint (request->running_ns[bin], ==, expected_ns[bin]);
      g_assert_true (expected_ns[bin] > 0 ? has_leader_run[bin] : request->leaders[bin] == EMBER_NONE);
    }
}

/* Few threads are looked at one by one, and many are summed beforehand. */
static void
test_sums (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (EmberTimeIndex) time_index = make_bursts (rand, 500);
  gint64 running_ns[N_BINS];
  guint32 leaders[N_BINS];

  for (guint i = 0; i < 60; i++)
    {
      gint64 start_ns = g_rand_int_range (rand, -DURATION_NS, 20 * DURATION_NS);
      EmberRange range = { start_ns, start_ns + ((gint64) N_BINS << i % 10) + i };

      check_running (time_index,
                     &(EmberRunningRequest){ ember_time_index_get_busiest (time_index), 100 + i % 3 * 200,
                                             range, N_BINS, running_ns, leaders });
    }
}

static void
test_quoted_names (void)
{
  static const Thread threads[] = {
    { "12", "Thread 12 \"\"", "10", 60 },
    { "13", "Thread 13 \"worker\"", "10", 50 },
    { NULL },
  };
  g_autoptr (EmberTimeIndex) time_index = finish (build (threads));

  assert_arranged (time_index, (EmberLaneOptions){ TRUE }, "Thread 12|worker (Thread 13)");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/lanes/processes-and-idle-threads", test_processes_and_idle_threads);
  g_test_add_func ("/lanes/folds", test_folds);
  g_test_add_func ("/lanes/pins-and-search", test_pins_and_search);
  g_test_add_func ("/lanes/namesakes", test_namesakes);
  g_test_add_func ("/lanes/groups", test_groups);
  g_test_add_func ("/lanes/strip-prefers-threads", test_strip_prefers_threads);
  g_test_add_func ("/lanes/markers-and-counters", test_markers_and_counters);
  g_test_add_func ("/lanes/sums", test_sums);
  g_test_add_func ("/lanes/quoted-names", test_quoted_names);
  return g_test_run ();
}
