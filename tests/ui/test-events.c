/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Labels, markers, lanes and followed waits, as the user meets them in the window. */

#include "ember-event-view.h"
#include "ember-flame-chart.h"
#include "ember-overview-page.h"
#include "ember-timeline-private.h"
#include "ember-window-test.h"

#define MS G_GINT64_CONSTANT (1000000)

/* The thread "main" loads for 4 ms and 2 ms, and then draws for 4 ms, of which 2 are in a janky frame. A flow
 * leads from the first load to the save of "disk". */
#define TRACE                                                                                                \
  "[{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'main'}},"                                 \
  "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'disk'}},"                                  \
  "{'ph':'X','name':'load','pid':1,'tid':1,'ts':0,'dur':4000,'args':{'file':'big'}},"                        \
  "{'ph':'X','name':'load','pid':1,'tid':1,'ts':4000,'dur':2000,'args':{'file':'small'}},"                   \
  "{'ph':'X','name':'draw','pid':1,'tid':1,'ts':6000,'dur':4000},"                                           \
  "{'ph':'X','name':'save','pid':1,'tid':2,'ts':2000,'dur':1000},"                                           \
  "{'ph':'s','name':'job','cat':'c','id':1,'pid':1,'tid':1,'ts':1000},"                                      \
  "{'ph':'f','name':'job','cat':'c','id':1,'bp':'e','pid':1,'tid':2,'ts':2500},"                             \
  "{'ph':'b','name':'Janky frame','cat':'c','id':2,'pid':1,'tid':1,'ts':7000},"                              \
  "{'ph':'e','name':'Janky frame','cat':'c','id':2,'pid':1,'tid':1,'ts':9000},"                              \
  "{'ph':'C','name':'heap','pid':1,'ts':0,'args':{'used':17}},"                                              \
  "{'ph':'C','name':'heap','pid':1,'ts':5000,'args':{'used':4321}}]"

static EmberWindow *
open_trace (void)
{
  g_autofree char *text = g_strdelimit (g_strdup (TRACE), "'", '"');
  g_autofree char *path = ember_test_write ("events.json", text, -1);

  return ember_window_test_new (path);
}

static EmberWindow *
open_chain (void)
{
  return ember_window_test_new (ember_test_get_source ("../data/sample/chain.txt"));
}

static GtkWidget *
wait_for_text (gpointer root, const char *text)
{
  g_test_message ("Waiting for “%s”", text);
  ember_ui_wait_until (ember_ui_find_text (root, text) != NULL);
  ember_ui_wait_painted (root);
  return ember_ui_find_text (root, text);
}

static void
click_id (EmberWindow *window, const char *id)
{
  ember_ui_click_on (ember_ui_find_id (window, id));
  ember_window_test_settle (window);
}

static void
click_row (EmberWindow *window, const char *text)
{
  ember_ui_click_on (wait_for_text (ember_ui_find (window, EMBER_TYPE_EVENT_VIEW), text));
}

static void
assert_shows (EmberWindow *window, const char *expected)
{
  g_autofree char *folded = ember_test_fold (ember_window_test_settle (window)->plain);

  g_assert_cmpstr (folded, ==, expected);
}

static void
test_labels (void)
{
  EmberWindow *window = open_trace ();

  click_id (window, "labels_button");
  click_row (window, "small");
  click_id (window, "keep_button");
  assert_shows (window, "load 2000000\n");

  /* The list still offers the other value, which then takes this one's place. */
  click_row (window, "big");
  click_id (window, "keep_button");
  assert_shows (window, "load 4000000\n");

  ember_window_test_activate (window, "split-by::file");
  assert_shows (window, "load (big) 4000000\n");
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_markers (void)
{
  EmberWindow *window = open_trace ();
  EmberView *view = ember_window_get_view (window);

  click_id (window, "markers_button");
  click_row (window, "Janky frame");
  click_id (window, "compare_button");
  assert_shows (window, "draw 2000000\n");
  g_assert_cmpint (ember_view_get_baseline_kind (view), ==, EMBER_BASELINE_REST);
  wait_for_text (window, "This part has 2.00 ms, and the rest 9.00 ms.");

  ember_view_go_back (view);
  ember_window_test_settle (window);
  click_id (window, "each_button");
  click_row (window, "7.0");
  click_id (window, "keep_button");
  g_assert_true (ember_range_equal (ember_view_get_query (view)->range, (EmberRange){ 7 * MS, 9 * MS }));
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_counters (void)
{
  EmberWindow *window = open_trace ();
  GtkWidget *table = ember_ui_find (window, EMBER_TYPE_EVENT_VIEW);

  click_id (window, "counters_button");
  wait_for_text (table, "4321");
  ember_view_set_range (ember_window_get_view (window), (EmberRange){ 0, 4 * MS });
  ember_ui_wait_until (ember_ui_find_text (table, "4321") == NULL);
  g_assert_nonnull (ember_ui_find_text (table, "17"));
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_notable_marker (void)
{
  EmberWindow *window = open_trace ();

  ember_ui_click_on (wait_for_text (ember_ui_find (window, EMBER_TYPE_OVERVIEW_PAGE),
                                    "“Janky frame” takes 2.00 ms. draw accounts for 100.0%"));
  assert_shows (window, "draw 2000000\n");
  ember_ui_close (GTK_WINDOW (window));
}

static guint32
find_lane (EmberTimeline *timeline, EmberLaneKind kind, guint32 skipped)
{
  const EmberLanes *lanes = timeline->lanes;

  for (guint32 i = 0; i < lanes->n_lanes; i++)
    if (lanes->lanes[i].kind == kind && skipped-- == 0)
      return i;

  return EMBER_NONE;
}

static void
test_lanes (void)
{
  EmberWindow *window = open_trace ();
  EmberView *view = ember_window_get_view (window);
  EmberTimeline *timeline = ember_ui_find (window, EMBER_TYPE_TIMELINE);

  ember_ui_move_pointer (GTK_WIDGET (timeline), ember_timeline_get_x (timeline, 8 * MS),
                         ember_timeline_get_lane_y (timeline, find_lane (timeline, EMBER_LANE_MARKERS, 0)));
  ember_ui_xdotool ("click --repeat 2 --delay 30 1");
  ember_window_test_settle (window);
  g_assert_true (ember_range_equal (ember_view_get_query (view)->range, (EmberRange){ 7 * MS, 9 * MS }));

  /* The last lane is the counter's, and the quieter thread's is above it. */
  gtk_widget_grab_focus (GTK_WIDGET (timeline));
  ember_ui_press_keys ("End Up p");
  ember_window_test_settle (window);
  g_assert_cmpstrv (ember_view_get_request (view)->pinned_threads, ((const char *[]){ "2", NULL }));
  g_assert_true (timeline->lanes->lanes[1].is_pinned);

  ember_view_set_option (view, "lanes", "heap");
  ember_window_test_settle (window);
  g_assert_cmpuint (find_lane (timeline, EMBER_LANE_COUNTER, 0), !=, EMBER_NONE);
  g_assert_cmpuint (find_lane (timeline, EMBER_LANE_THREAD, 1), ==, EMBER_NONE);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_pin_all (void)
{
  EmberWindow *window = open_trace ();
  EmberView *view = ember_window_get_view (window);
  EmberTimeline *timeline = ember_ui_find (window, EMBER_TYPE_TIMELINE);

  /* The second thread is the one that is not pinned yet. */
  for (guint i = 0; i < 2; i++)
    {
      timeline->cursor_lane = find_lane (timeline, EMBER_LANE_THREAD, 1);
      gtk_widget_activate_action (GTK_WIDGET (timeline), "timeline.pin", NULL);
    }
  g_assert_cmpstrv (ember_view_get_request (view)->pinned_threads, ((const char *[]){ "2", "1", NULL }));

  gtk_widget_activate_action (GTK_WIDGET (timeline), "timeline.pin", NULL);
  g_assert_cmpstrv (ember_view_get_request (view)->pinned_threads, ((const char *[]){ "2", NULL }));
  ember_ui_close (GTK_WINDOW (window));
}

/* A double click on a counter's row searches the lanes in this way. */
static void
test_lane_search_shows_entry (void)
{
  EmberWindow *window = open_trace ();
  GtkWidget *entry = ember_ui_find_id (window, "lane_entry");

  g_assert_false (gtk_widget_get_visible (entry));
  ember_view_set_option (ember_window_get_view (window), "lanes", "heap");
  g_assert_true (gtk_widget_get_visible (entry));

  ember_view_set_option (ember_window_get_view (window), "lanes", "disk");
  g_assert_cmpstr (ember_view_get_request (ember_window_get_view (window))->lane_search, ==, "disk");
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_escape_in_timeline (void)
{
  EmberWindow *window = open_trace ();
  EmberView *view = ember_window_get_view (window);

  ember_view_select (view, "draw", NULL);
  ember_view_set_range (view, (EmberRange){ 0, 8 * MS });
  ember_window_test_settle (window);
  gtk_widget_grab_focus (ember_ui_find (window, EMBER_TYPE_TIMELINE));

  ember_ui_press_keys ("Escape");
  ember_window_test_settle (window);
  g_assert_true (ember_range_is_all (ember_view_get_query (view)->range));
  g_assert_cmpstr (ember_view_get_selected_name (view), ==, "draw");

  ember_ui_press_keys ("Escape");
  g_assert_null (ember_view_get_selected_name (view));
  ember_ui_close (GTK_WINDOW (window));
}

/* Selects the innermost call of the thread of that name, in the chart, which then has the focus. */
static void
select_call (EmberWindow *window, const char *thread_name, gint64 time_ns)
{
  EmberView *view = ember_window_get_view (window);
  guint32 thread = 0;

  while (!g_str_equal (ember_view_get_profile (view)->threads[thread].name, thread_name))
    thread++;

  ember_view_go_to_instant (view, thread, time_ns);
  ember_window_test_settle (window);
  gtk_widget_grab_focus (ember_ui_find (window, EMBER_TYPE_FLAME_CHART));
}

static void
assert_key_selects (EmberWindow *window, const char *key, const char *expected)
{
  ember_ui_press_keys (key);
  ember_window_test_settle (window);
  g_assert_cmpstr (ember_view_get_selected_name (ember_window_get_view (window)), ==, expected);
}

static void
test_flow (void)
{
  EmberWindow *window = open_trace ();

  select_call (window, "main", 1 * MS);
  wait_for_text (window, "big");
  wait_for_text (window, "Leads to save on disk");
  assert_key_selects (window, "f", "save");
  assert_key_selects (window, "shift+f", "load");
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_waker (void)
{
  EmberWindow *window = open_chain ();

  select_call (window, "ui", 40 * MS);
  wait_for_text (window, "until loader (11) woke it at 78.0 ms");
  wait_for_text (window, "42.0 ms of it in lock_database");
  assert_key_selects (window, "j", "load_image");

  select_call (window, "ui", 90 * MS);
  wait_for_text (window, "interrupt");
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_follow_waits (void)
{
  EmberWindow *window = open_chain ();
  gint64 total = ember_result_get_table (ember_window_test_settle (window))->total;
  g_autofree char *folded = NULL;

  ember_ui_press_keys ("ctrl+j");
  folded = ember_test_fold (ember_window_test_settle (window)->graph);
  g_assert_nonnull (strstr (folded, "draw_frame;wait_for_image;[woken by loader];load_image;lock_database;"
                                    "[woken by database];query;fsync 32000000\n"));
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, total);
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);
  g_test_add_func ("/events/labels", test_labels);
  g_test_add_func ("/events/markers", test_markers);
  g_test_add_func ("/events/counters", test_counters);
  g_test_add_func ("/events/notable-marker", test_notable_marker);
  g_test_add_func ("/events/lanes", test_lanes);
  g_test_add_func ("/events/pin-all", test_pin_all);
  g_test_add_func ("/events/lane-search-shows-entry", test_lane_search_shows_entry);
  g_test_add_func ("/events/escape-in-timeline", test_escape_in_timeline);
  g_test_add_func ("/events/flow", test_flow);
  g_test_add_func ("/events/waker", test_waker);
  g_test_add_func ("/events/follow-waits", test_follow_waits);

  return g_test_run ();
}
