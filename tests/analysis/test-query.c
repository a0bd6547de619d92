/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <math.h>

#include "ember-arguments.h"
#include "ember-call-writer.h"
#include "ember-edges.h"
#include "ember-lines.h"
#include "ember-sample-writer.h"
#include "ember-test.h"
#include "ember-units.h"

#define PROGRAM                                                                                              \
  "@ui 0+main 1+parse 3+alloc 6- 7- 8+draw 9+alloc 11- 12+draw 13+fill 17- 18- 19- 20- "                     \
  "@io 5+main 6+read 10~blocked 15~running 16- 16-"

static void
test_clipping (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("1+op5 2+op2 6- 9+op2 10+op3 11- 13- 15+op2 19- 20-");
  g_autoptr (EmberTable) table = ember_test_table (profile, "--range 0ns:9ns");
  const EmberTableRow *op2 = ember_test_get_row (table, "op2");

  ember_assert_folded (profile, NULL, "op5 7\nop5;op2 11\nop5;op2;op3 1\n");
  ember_assert_folded (profile, "--range 0ns:9ns", "op5 4\nop5;op2 5\n");
  ember_assert_folded (profile, "--range 9ns:0ns", "op5 4\nop5;op2 5\n");
  ember_assert_folded (profile, "--range 1s:", "");
  g_assert_cmpuint (op2->calls.count, ==, 2);
  g_assert_cmpint (op2->calls.min, ==, 1);
  g_assert_cmpint (op2->calls.max, ==, 4);
  g_assert_cmpuint (ember_table_find (table, "op3"), ==, EMBER_NONE);
}

static void
test_statistics (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (
      "0+f 50- 50+f 90- 90+f 110- 110+g 120- 120+g 150- "
      "1000+hour 3600000001000- 3600000001000+hour 7200000001001- 7200000001001+hour 10800000001003-");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
  g_autofree char *unknown =
      ember_table_print_cell (table, ember_table_find (table, "g"), EMBER_COLUMN_STDDEV);

  g_assert_cmpfloat_with_epsilon (ember_durations_get_mean (&ember_test_get_row (table, "f")->calls),
                                  36.666666667, 1e-8);
  g_assert_cmpfloat_with_epsilon (ember_durations_get_deviation (&ember_test_get_row (table, "f")->calls),
                                  15.275252316, 1e-8);
  g_assert_cmpfloat_with_epsilon (ember_durations_get_deviation (&ember_test_get_row (table, "hour")->calls),
                                  1, 1e-12);
  g_assert_null (unknown);
}

static void
test_threads_and_states (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (PROGRAM);

  ember_assert_folded (profile, "--thread io", "main 1\nmain;read 10\n");
  ember_assert_folded (profile, "--thread 2 --state on --by-thread", "io;main 1\nio;main;read 5\n");
  ember_assert_folded (profile, "--state off", "main;read 5\n");
  ember_assert_folded (profile, "--state off --by-process", "process;main;read 5\n");
}

static void
test_filters (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (PROGRAM);
  g_autoptr (EmberTable) hidden = ember_test_table (profile, "--hide alloc");

  ember_assert_folded (profile, "--focus alloc", "alloc 5\n");
  ember_assert_folded (profile, "--focus draw", "draw 3\ndraw;alloc 2\ndraw;draw 2\ndraw;draw;fill 4\n");
  ember_assert_folded (profile, "--focus 'read|f.*' --by-thread", "io;read 10\nui;fill 4\n");
  ember_assert_folded (profile, "--focus raw", "");
  ember_assert_folded (profile, "--focus 'operator[]'", "");
  ember_assert_folded (profile, "--thread io --hide main --by-thread", "io;read 10\n");
  ember_assert_folded (profile, "--focus-path 'main;draw;draw'", "draw 2\ndraw;fill 4\n");
  ember_assert_folded (profile, "--thread ui --hide 'dra|par'", "main 11\nmain;alloc 5\nmain;fill 4\n");
  ember_assert_folded (profile, "--drop draw --drop read", "main 4\nmain;parse 3\nmain;parse;alloc 3\n");
  ember_assert_folded (profile, "--focus draw --collapse-recursion", "draw 5\ndraw;alloc 2\ndraw;fill 4\n");
  ember_assert_folded (profile, "--hide draw --focus-path 'main;fill'", "fill 4\n");
  g_assert_cmpuint (ember_test_get_row (hidden, "parse")->calls.count, ==, 1);
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (hidden, "parse")->self), ==, 6);
}

static void
test_thread_named_after_its_function (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("@work 0+main 1+work 6- 100-");
  g_autoptr (EmberTable) table = ember_test_table (profile, "--by-thread");

  g_assert_cmpuint (table->n_rows, ==, 3);
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (table, "work")->total), ==, 5);
}

static void
test_bottom_up (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (PROGRAM);
  g_autoptr (EmberTable) table = ember_test_table (profile, "--bottom-up");

  ember_assert_folded (
      profile, "--bottom-up --range 3ns:11ns --by-thread",
      "io;main 1\nio;read;main 5\nui;alloc;draw;main 2\nui;alloc;parse;main 3\nui;draw;main 1\n"
      "ui;main 1\nui;parse;main 1\n");
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (table, "draw")->total), ==, 11);
}

static void
test_edges (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+m 1+r 2+r 3+r 7- 8- 9- 10-");
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  g_autoptr (GArray) edges = ember_edges_collect (graph, "r");

  g_assert_cmpuint (edges->len, ==, 2);
  g_assert_cmpstr (ember_profile_get_string (profile, g_array_index (edges, EmberEdge, 0).caller), ==, "m");
  g_assert_cmpint (g_array_index (edges, EmberEdge, 0).weight, ==, 8);
  g_assert_cmpint (g_array_index (edges, EmberEdge, 1).weight, ==, 6);
  g_assert_cmpuint (g_array_index (edges, EmberEdge, 1).calls, ==, 2);
}

static EmberStackId
add_line (EmberBuilder *builder, EmberStackId parent, const char *name, const char *file, guint32 line)
{
  EmberFrame frame = {
    .name = ember_builder_add_string (builder, name, -1),
    .file = ember_builder_add_string (builder, file, -1),
    .module = ember_builder_add_string (builder, *file != '\0' ? "app" : "", -1),
    .line = line,
  };

  return ember_builder_add_stack (builder, parent, ember_builder_add_frame (builder, &frame));
}

/* One call "frame" from 0 to 10, and samples at 0, 5 and 10. */
static EmberProfile *
make_sampled_profile (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  guint32 thread = ember_builder_add_thread (builder, "1", NULL);
  EmberCallWriter *calls = ember_call_writer_new (builder, thread);
  EmberSampleWriter *samples = ember_sample_writer_new (builder, thread, TRUE);
  EmberStackId main_3 = add_line (builder, 0, "main", "a.c", 3);

  ember_call_writer_measure (calls, ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0),
                             EMBER_SOURCE_ELAPSED);
  ember_call_writer_enter (calls, 0, ember_builder_add_named_frame (builder, "frame", -1));
  ember_call_writer_leave (calls, 10);
  ember_call_writer_close (calls, NULL, NULL);

  ember_sample_writer_measure_constant (
      samples, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0), 1);
  ember_sample_writer_add (samples, 10, add_line (builder, 0, "main", "a.c", 4), EMBER_STATE_RUNNING, NULL);
  ember_sample_writer_add (samples, 0, add_line (builder, main_3, "work", "b.c", 7), EMBER_STATE_RUNNING,
                           NULL);
  ember_sample_writer_add (samples, 5, add_line (builder, main_3, "write", "", 0), EMBER_STATE_RUNNING, NULL);

  return ember_builder_finish (builder, NULL);
}

static void
test_files_and_lines (void)
{
  g_autoptr (EmberProfile) profile = make_sampled_profile ();
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_test_parse_query ("--metric samples");
  g_autoptr (EmberLines) lines = ember_lines_new (analyzer, query, "a.c", FALSE, NULL, NULL);
  const EmberLine *line = (gpointer) lines->lines->data;

  ember_assert_folded (profile, "--metric samples", "main 1\nmain;work 1\nmain;write 1\n");
  ember_assert_folded (profile, "--metric samples --by file", "a.c 1\na.c;[unknown] 1\na.c;b.c 1\n");
  ember_assert_folded (profile, "--metric samples --hide-module app", "write 1\n");
  g_assert_cmpuint (lines->lines->len, ==, 2);
  g_assert_true (line[0].line == 3 && line[0].self == 0 && line[0].total == 2);
  g_assert_true (line[1].line == 4 && line[1].self == 1 && line[1].total == 1);
}

static void
test_graft (void)
{
  g_autoptr (EmberProfile) profile = make_sampled_profile ();

  ember_assert_folded (profile, "--graft", "frame;main;work 1\nframe;main;write 1\nmain 1\n");
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "--metric cycles", "This profile has: wall" },
    { "--thread 9", "1 (thread 1)" },
    { "--state off", "on or off the CPU" },
    { "--hide '('", "nor a pattern" },
    { "--graft", "nothing to graft" },
  };
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+f 1-");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberQuery) query = ember_test_parse_query (cases[i][0]);
      g_autoptr (GError) error = NULL;

      g_assert_false (ember_query_check (query, profile, &error));
      g_assert_error (error, EMBER_ERROR, EMBER_ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
      ember_query_fit (query, profile);
      g_assert_true (ember_query_check (query, profile, NULL));
    }
}

static void
test_arguments (void)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request (
      "--range 1500us:2.000000001s --thread a --thread=-b --metric cpu --state on --by file --by-thread "
      "--bottom-up "
      "--graft --focus f --collapse-recursion --focus-path 'a\\;b;c' --hide h --hide-module m --drop ü");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) path = ember_path_split (g_array_index (request->query->filters, EmberFilter, 2).argument);
  g_autofree char *joined = ember_path_join ((const char *const *) path);
  g_auto (GStrv) arguments = NULL;
  g_autofree char *line = NULL;

  ember_request_append_arguments (request, EMBER_REQUEST_QUERY, builder);
  arguments = g_strv_builder_end (builder);
  line = g_strjoinv (" ", arguments);

  g_assert_cmpstr (
      line, ==,
      "--range=1.5ms:2.000000001s --thread=a --thread=-b --metric=cpu --state=on --by=file --by-thread "
      "--bottom-up --graft --focus=f --collapse-recursion --focus-path=a\\;b;c --hide=h --hide-module=m "
      "--drop=ü");
  g_assert_cmpstrv (path, ((const char *[]){ "a;b", "c", NULL }));
  g_assert_cmpstr (joined, ==, "a\\;b;c");
}

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_units (void)
{
  static const char *const malformed[] = { "1:2",  "1ms",     "1ms:2ms:3ms",   "-1ms:",
                                           ".ms:", "1.2.3s:", "99999999999s:", "1 h:" };
  EmberRange range;

  assert_text (ember_format_duration (1450000), "1.45 ms");
  assert_text (ember_format_duration (999700), "1.00 ms");
  assert_text (ember_format_duration (12), "12 ns");
  assert_text (ember_format_time (1204500000, 100000), "1.2045 s");
  assert_text (ember_print_weight (&(EmberMetric){ .scale = 3 }, -50), "-0.05");
  assert_text (ember_print_decimal (2.0 / 3, 3), "0.667");

  g_assert_true (ember_parse_range ("1,5 µs:", &range, NULL));
  g_assert_true (ember_range_equal (range, (EmberRange){ 1500, EMBER_RANGE_OPEN_END }));
  for (gsize i = 0; i < G_N_ELEMENTS (malformed); i++)
    g_assert_false (ember_parse_range (malformed[i], &range, NULL));
}

static EmberCallgraph *
run_until (EmberAnalyzer *analyzer, gint64 end_ns)
{
  g_autoptr (EmberQuery) query = ember_query_new ();

  query->range.end_ns = end_ns;
  return ember_analyzer_run (analyzer, query, NULL, NULL);
}

static gboolean
is_cached (EmberAnalyzer *analyzer, EmberCallgraph *graph)
{
  g_autoptr (EmberCallgraph) again = run_until (analyzer, graph->query->range.end_ns);

  return again == graph;
}

static void
test_cache (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (PROGRAM);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberCallgraph) whole = run_until (analyzer, EMBER_RANGE_OPEN_END);
  g_autoptr (EmberCallgraph) oldest = run_until (analyzer, 1);
  g_autoptr (EmberCallgraph) tenth = run_until (analyzer, 2);

  for (gint64 end_ns = 3; end_ns <= 11; end_ns++)
    ember_callgraph_unref (run_until (analyzer, end_ns));

  g_assert_true (is_cached (analyzer, whole));
  g_assert_true (is_cached (analyzer, tenth));
  g_assert_false (is_cached (analyzer, oldest));
}

static void
test_cancel (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (PROGRAM);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);
  g_autoptr (EmberCallgraph) later = NULL;
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (ember_analyzer_run (analyzer, query, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  later = ember_analyzer_run (analyzer, query, NULL, NULL);
  g_assert_cmpint (ember_callgraph_get_total (later, EMBER_ROOT_NODE), ==, 31);
}

static void
test_million_deep (void)
{
  const gint64 depth = 1000000;
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberCallWriter *writer = ember_call_writer_new (builder, ember_builder_add_thread (builder, "1", NULL));
  EmberFrameId frame = ember_builder_add_named_frame (builder, "f", -1);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberTable) table = NULL;

  ember_call_writer_measure (writer, ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0),
                             EMBER_SOURCE_ELAPSED);
  for (gint64 i = 0; i < depth; i++)
    ember_call_writer_enter (writer, i, frame);
  ember_call_writer_touch (writer, depth);
  ember_call_writer_close (writer, NULL, NULL);
  profile = ember_builder_finish (builder, NULL);
  table = ember_test_table (profile, NULL);

  g_assert_cmpuint (table->graph->max_depth, ==, depth);
  g_assert_cmpint (ember_weight_get_sum (&table->rows[0].total), ==, depth);
  g_assert_cmpuint (table->rows[0].calls.count, ==, depth);
  ember_assert_folded (profile, "--collapse-recursion", "f 1000000\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/query/clipping", test_clipping);
  g_test_add_func ("/query/statistics", test_statistics);
  g_test_add_func ("/query/threads-and-states", test_threads_and_states);
  g_test_add_func ("/query/filters", test_filters);
  g_test_add_func ("/query/bottom-up", test_bottom_up);
  g_test_add_func ("/query/thread-named-after-its-function", test_thread_named_after_its_function);
  g_test_add_func ("/query/edges", test_edges);
  g_test_add_func ("/query/files-and-lines", test_files_and_lines);
  g_test_add_func ("/query/graft", test_graft);
  g_test_add_func ("/query/refusals", test_refusals);
  g_test_add_func ("/query/arguments", test_arguments);
  g_test_add_func ("/query/units", test_units);
  g_test_add_func ("/query/cache", test_cache);
  g_test_add_func ("/query/cancel", test_cancel);
  g_test_add_func ("/query/million-deep", test_million_deep);

  return g_test_run ();
}
