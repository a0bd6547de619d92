/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ui-test.h"
#include "ember-worker.h"

#define SCRIPT "@one 0+main 10+parse 30- 40+parse 45- 50+write 90- 100- @two 0+idle 20+parse 60- 100-"

typedef struct
{
  EmberView *view;
  GtSignalLogger *logger;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  static const char *const signals[] = { "document-changed",  "time-index-changed", "query-changed",
                                         "baseline-changed",  "search-changed",     "result-changed",
                                         "mode-changed",      "visible-changed",    "zoom-changed",
                                         "selection-changed", "history-changed" };
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (SCRIPT);

  fixture->view = ember_view_new ();
  ember_ui_open_profile (fixture->view, profile, NULL);
  fixture->logger = gt_signal_logger_new ();
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    gt_signal_logger_connect (fixture->logger, fixture->view, signals[i]);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  gt_signal_logger_free (fixture->logger);
  g_assert_finalize_object (fixture->view);
  ember_ui_wait_idle ();
}

static const EmberResult *
settle (EmberView *view)
{
  ember_ui_wait_until (ember_view_is_settled (view));

  return ember_view_get_result (view);
}

static void
test_signal_order (Fixture *fixture, gconstpointer data)
{
  g_autoptr (EmberProfile) other = ember_test_profile_from_script ("0+other 7-");

  ember_view_set_range (fixture->view, (EmberRange){ 10, 40 });
  ember_ui_assert_signals (fixture->logger, "query history");
  g_assert_cmpint (ember_result_get_table (ember_view_get_result (fixture->view))->total, ==, 200);
  g_assert_cmpint (ember_result_get_table (settle (fixture->view))->total, ==, 60);
  ember_ui_assert_signals (fixture->logger, "result");

  ember_view_set_range (fixture->view, (EmberRange){ 10, 40 });
  ember_view_select (fixture->view, NULL, NULL);
  ember_view_set_zoom (fixture->view, NULL);
  ember_view_set_visible (fixture->view, EMBER_RANGE_ALL);
  gt_signal_logger_assert_no_emissions (fixture->logger);

  ember_ui_open_profile (fixture->view, other, NULL);
  ember_ui_assert_signals (
      fixture->logger,
      "document time-index query baseline search result mode visible zoom selection history time-index");
  g_assert_false (ember_view_can_go_back (fixture->view));
}

static void
test_drag (Fixture *fixture, gconstpointer data)
{
  ember_view_begin_drag (fixture->view);
  for (gint64 end_ns = 1; end_ns <= 3; end_ns++)
    ember_view_set_range (fixture->view, (EmberRange){ 0, end_ns });
  ember_ui_assert_signals (fixture->logger, "query history query query");

  /* The first was running, and of the others only the last waited. */
  g_assert_cmpint (ember_result_get_table (settle (fixture->view))->total, ==, 6);
  ember_ui_assert_signals (fixture->logger, "result result");
  ember_view_end_drag (fixture->view);

  ember_view_go_back (fixture->view);
  g_assert_true (ember_range_is_all (ember_view_get_query (fixture->view)->range));
  g_assert_false (ember_view_can_go_back (fixture->view));
}

static void
test_history (Fixture *fixture, gconstpointer data)
{
  EmberView *view = fixture->view;

  ember_view_set_zoom (view, (const char *[]){ "main", "parse", NULL });
  ember_view_add_filter (view, EMBER_FILTER_DROP, "write");
  g_assert_null (ember_view_get_zoom (view));
  ember_view_follow (view, "parse");
  ember_view_show_call (view, &(EmberCall){ 0, 2, { 50, 90 } });
  g_assert_cmpint (ember_view_get_mode (view), ==, EMBER_VIEW_CHART);
  g_assert_true (ember_range_equal (ember_view_get_visible (view), (EmberRange){ 45, 95 }));

  ember_view_go_back (view);
  g_assert_cmpint (ember_view_get_mode (view), ==, EMBER_VIEW_FLAME);
  g_assert_true (ember_range_equal (ember_view_get_visible (view), (EmberRange){ 0, 100 }));
  ember_view_go_back (view);
  g_assert_null (ember_view_get_selected_name (view));
  g_assert_cmpint (ember_result_get_table (settle (view))->total, ==, 160);
  ember_view_go_back (view);
  g_assert_cmpstr (ember_view_get_zoom (view)[1], ==, "parse");
  g_assert_cmpint (ember_result_get_table (settle (view))->total, ==, 200);

  ember_view_go_forward (view);
  g_assert_cmpuint (ember_view_get_query (view)->filters->len, ==, 1);
  ember_view_set_option (view, "bottom-up", NULL);
  g_assert_false (ember_view_can_go_forward (view));
}

static void
test_search (Fixture *fixture, gconstpointer data)
{

  g_autoptr (EmberResult) before = ember_result_ref (ember_view_get_result (fixture->view));

  ember_view_set_search (fixture->view, "PARS", FALSE);
  g_assert_cmpint (settle (fixture->view)->matched_weight, ==, 65);
  g_assert_true (ember_result_get_table (settle (fixture->view)) == ember_result_get_table (before));
  ember_ui_assert_signals (fixture->logger, "search result");

  ember_view_set_chosen_threads (fixture->view, (const guint8[]){ FALSE, TRUE });
  g_assert_cmpint (settle (fixture->view)->matched_weight, ==, 40);
}

static void
test_baseline (Fixture *fixture, gconstpointer data)
{

  g_autoptr (EmberRequest) request = NULL;
  const EmberResult *result;

  ember_view_set_option (fixture->view, "base-range", "0ns:50ns");
  ember_view_set_range (fixture->view, (EmberRange){ 50, 100 });
  result = settle (fixture->view);
  g_assert_cmpint (ember_table_get_change (ember_result_get_table (result),
                                           ember_table_find (ember_result_get_table (result), "parse"), FALSE)
                       .change,
                   ==, 10 - 55);

  ember_view_set_option (fixture->view, "side", "before");
  g_assert_cmpint (settle (fixture->view)->graph->query->range.end_ns, ==, 50);
  request = ember_view_dup_painted_request (fixture->view);
  g_assert_true (request->base_range.end_ns == 50 && request->side == EMBER_SIDE_BEFORE);

  /* The only call has no others to be compared with. */
  ember_view_compare_calls (fixture->view, "main", NULL, 0.05, EMBER_RANGE_UNSET);
  result = settle (fixture->view);
  g_assert_nonnull (result->comparison_error);
  g_assert_true (result->graph == result->plain);
}

static void
failed_cb (char **message, const char *text)
{
  *message = g_strdup (text);
}

static void
test_failure (Fixture *fixture, gconstpointer data)
{

  g_autofree char *message = NULL;

  g_signal_connect_swapped (fixture->view, "failed", G_CALLBACK (failed_cb), &message);
  ember_view_set_option (fixture->view, "metric", "bogus");
  ember_ui_wait_until (message != NULL);

  g_assert_nonnull (strstr (message, "bogus"));
  g_assert_null (ember_view_get_query (fixture->view)->metric);
  g_assert_false (ember_view_can_go_back (fixture->view));
}

static void
test_memory_budget (Fixture *fixture, gconstpointer data)
{
  g_autofree char *message = NULL;

  g_signal_connect_swapped (fixture->view, "failed", G_CALLBACK (failed_cb), &message);
  ember_workers_set_memory_budget (1);
  ember_view_set_range (fixture->view, (EmberRange){ 10, 40 });
  ember_workers_set_memory_budget (0);

  g_assert_cmpint (ember_result_get_table (settle (fixture->view))->total, ==, 200);
  g_assert_nonnull (strstr (message, "--max-memory"));
}

static void
test_emptied_while_asking (Fixture *fixture, gconstpointer data)
{
  ember_view_begin_drag (fixture->view);
  ember_view_set_range (fixture->view, (EmberRange){ 1, 2 });
  ember_view_set_range (fixture->view, (EmberRange){ 1, 3 });
  ember_view_open (fixture->view, NULL);
  ember_ui_wait_idle ();

  g_assert_null (ember_view_get_result (fixture->view));
  g_assert_false (ember_view_is_dragging (fixture->view));
}

static gpointer
wait_for_cancel (gpointer input, EmberJob *job, GError **error)
{
  while (ember_job_check (job, error))
    g_thread_yield ();

  return g_object_ref (input);
}

static void
never_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  g_assert_not_reached ();
}

static void
test_worker_freed (void)
{
  static const EmberWorkerFuncs funcs = { wait_for_cancel, never_done, g_object_unref, g_object_unref };
  EmberWorker *worker = ember_worker_new (&funcs, NULL);
  GObject *token = g_object_new (G_TYPE_OBJECT, NULL);

  ember_worker_queue (worker, g_object_ref (token));
  ember_worker_restart (worker, g_object_ref (token));
  ember_worker_queue (worker, g_object_ref (token));
  ember_worker_free (worker);
  ember_ui_wait_idle ();

  g_assert_finalize_object (token);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add ("/view/signal-order", Fixture, NULL, set_up, test_signal_order, tear_down);
  g_test_add ("/view/drag", Fixture, NULL, set_up, test_drag, tear_down);
  g_test_add ("/view/history", Fixture, NULL, set_up, test_history, tear_down);
  g_test_add ("/view/search", Fixture, NULL, set_up, test_search, tear_down);
  g_test_add ("/view/baseline", Fixture, NULL, set_up, test_baseline, tear_down);
  g_test_add ("/view/failure", Fixture, NULL, set_up, test_failure, tear_down);
  g_test_add ("/view/memory-budget", Fixture, NULL, set_up, test_memory_budget, tear_down);
  g_test_add ("/view/emptied-while-asking", Fixture, NULL, set_up, test_emptied_while_asking, tear_down);
  g_test_add_func ("/worker/freed", test_worker_freed);

  return g_test_run ();
}
