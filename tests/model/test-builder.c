/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-writer.h"
#include "ember-label-writer.h"
#include "ember-profile-join.h"
#include "ember-rewriter.h"
#include "ember-sample-writer.h"
#include "ember-test.h"

static void
test_unentered (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+a 2- 3-inner 4+b 5-outer 7+inner 9-");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  ember_assert_folded (profile, NULL, "inner 2\nouter 1\nouter;b 1\nouter;inner 1\nouter;inner;a 2\n");
  g_assert_cmpuint (ember_test_get_row (table, "inner")->calls.count, ==, 2);
  g_assert_cmpint (ember_test_get_row (table, "outer")->calls.max, ==, 5);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_NEVER_ENTERED], ==, 2);
}

static void
test_open_at_the_end (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile_from_script ("0~blocked 5+a 7~running 9+b 8- 99~blocked");

  ember_assert_folded (profile, "--state off", "a 2\n");
  ember_assert_folded (profile, NULL, "a 4\n");
  g_assert_cmpint (profile->end_ns - profile->start_ns, ==, 4);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_NEVER_LEFT], ==, 1);
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], ==, 1);
}

static void
test_overlap (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+a 5+b 10-a 15-");
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  ember_assert_folded (profile, NULL, "a 5\na;b 5\nb 5\n");
  g_assert_cmpuint (ember_test_get_row (table, "b")->calls.count, ==, 1);
  g_assert_cmpint (ember_test_get_row (table, "b")->calls.max, ==, 10);
}

static void
test_cpu_column (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberCallWriter *writer = ember_call_writer_new (builder, ember_builder_add_thread (builder, "1", NULL));
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  guint32 cpu = ember_builder_add_metric (builder, "cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_ON_CPU);
  g_autoptr (EmberProfile) profile = NULL;

  ember_call_writer_measure (writer, wall, EMBER_SOURCE_ELAPSED_SPLIT);
  ember_call_writer_measure (writer, cpu, EMBER_SOURCE_COLUMN);
  ember_call_writer_enter (writer, 0, ember_builder_add_named_frame (builder, "a", -1));
  ember_call_writer_add_cpu (writer, 40);
  ember_call_writer_enter (writer, 100, ember_builder_add_named_frame (builder, "b", -1));
  ember_call_writer_add_cpu (writer, 30);
  ember_call_writer_leave_to (writer, 110, 0);
  ember_call_writer_close (writer, NULL, NULL);
  profile = ember_builder_finish (builder, NULL);

  ember_assert_folded (profile, "--metric cpu", "a 40\na;b 30\n");
  ember_assert_folded (profile, "--state on", "a 40\na;b 10\n");
  ember_assert_folded (profile, "--metric cpu --range 25ns:105ns", "a 30\na;b 15\n");
  ember_assert_folded (profile, "--state off --range 25ns:50ns", "a 15\n");
}

static void
add_part (EmberBuilder *builder, const char *metric, EmberUnit unit, guint scale, gint64 weight)
{
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), FALSE);
  EmberStackId stack =
      ember_builder_add_stack (builder, 0, ember_builder_add_named_frame (builder, "f\xff", -1));

  ember_builder_begin_part (builder, "part", TRUE);
  ember_sample_writer_add_column (writer, ember_builder_add_metric (builder, metric, unit, 0));
  ember_sample_writer_raise_scale (writer, 0, scale);
  ember_sample_writer_add (writer, 0, stack, EMBER_STATE_RUNNING, &weight);
}

static void
test_merged_scales (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  add_part (builder, "samples", EMBER_UNIT_COUNT, 0, 3);
  add_part (builder, "samples", EMBER_UNIT_COUNT, 2, 25);
  profile = ember_builder_finish (builder, NULL);

  ember_assert_folded (profile, NULL, "f\uFFFD 3.25\n");
  g_assert_cmpuint (profile->features, ==, EMBER_FEATURE_STACKS);
}

static void
test_calls_beside_fractions (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (GError) error = NULL;
  EmberCallWriter *writer;

  add_part (builder, "weight", EMBER_UNIT_COUNT, 2, 25);
  ember_builder_begin_part (builder, "calls", TRUE);
  writer = ember_call_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL));
  ember_call_writer_measure (writer, ember_builder_add_metric (builder, "weight", EMBER_UNIT_COUNT, 0),
                             EMBER_SOURCE_ELAPSED);
  ember_call_writer_enter (writer, 0, ember_builder_add_named_frame (builder, "g", -1));
  ember_call_writer_leave (writer, 3);
  ember_call_writer_close (writer, NULL, NULL);

  g_assert_null (ember_builder_finish (builder, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_MISMATCH);
}

static void
assert_refused (const char *metric, EmberUnit unit, gint64 weight, EmberError code)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (GError) error = NULL;

  add_part (builder, "samples", EMBER_UNIT_COUNT, 0, 1);
  add_part (builder, metric, unit, 0, weight);

  g_assert_null (ember_builder_finish (builder, &error));
  g_assert_error (error, EMBER_ERROR, (int) code);
}

static void
test_refusals (void)
{
  assert_refused ("bytes", EMBER_UNIT_BYTES, 1, EMBER_ERROR_MISMATCH);
  assert_refused ("samples", EMBER_UNIT_BYTES, 1, EMBER_ERROR_MISMATCH);
  assert_refused ("samples", EMBER_UNIT_COUNT, EMBER_MAX_MAGNITUDE, EMBER_ERROR_LIMIT);
}

static void
assert_past_limit (EmberBuilder *builder, const char *what)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ember_builder_finish (builder, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, what));
}

static void
test_time_limit (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), TRUE);

  ember_sample_writer_add (writer, G_MININT64, EMBER_STACK_EMPTY, EMBER_STATE_RUNNING, NULL);
  assert_past_limit (builder, "timestamp");
}

static void
test_timeline_limit (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), TRUE);

  ember_sample_writer_measure_constant (
      writer, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0), 1);
  ember_sample_writer_add (writer, -1, EMBER_STACK_EMPTY, EMBER_STATE_RUNNING, NULL);
  ember_sample_writer_add (writer, EMBER_MAX_MAGNITUDE, EMBER_STACK_EMPTY, EMBER_STATE_RUNNING, NULL);

  assert_past_limit (builder, "timeline");
}

static void
test_metric_limit (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);

  for (guint i = 0; i <= EMBER_MAX_METRICS; i++)
    {
      g_autofree char *name = g_strdup_printf ("event %u", i);

      g_assert_true (ember_job_poll (ember_builder_get_job (builder)));
      ember_builder_add_metric (builder, name, EMBER_UNIT_COUNT, 0);
    }

  assert_past_limit (builder, "metrics");
}

static void
test_warning_limit (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0);
  for (guint i = 0; i < 1000; i++)
    ember_builder_warn (builder, "Line %u is odd.", i / 2);

  profile = ember_builder_finish (builder, NULL);
  g_assert_cmpuint (profile->warnings->len, ==, 101);
  g_assert_cmpstr (g_ptr_array_index (profile->warnings, 99), ==, "Line 99 is odd.");
  g_assert_true (ember_test_has_warning (profile, "More warnings"));
}

static void
test_wide_trie (void)
{
  const guint32 n_children = 5000;
  g_auto (EmberTrie) trie = { 0 };

  ember_trie_init (&trie);
  for (int round = 0; round < 2; round++)
    for (guint32 i = 1; i <= n_children; i++)
      g_assert_cmpuint (ember_trie_ensure (&trie, 0, (guint64) i << 32), ==, i);

  g_assert_cmpuint (ember_trie_find (&trie, 0, 1), ==, 0);
  g_assert_cmpuint (ember_trie_find (&trie, 1, (guint64) 2 << 32), ==, 0);
}

static void
test_buffer_growth (void)
{
  const gsize n_words = 3 << 20;
  g_auto (EmberBuffer) buffer = { 0 };
  guint64 sum = 0;

  for (gsize i = 0; i < n_words; i++)
    ((guint32 *) ember_buffer_ensure (&buffer, (i + 1) * sizeof (guint32)))[i] += i;

  ember_buffer_trim (&buffer, n_words * sizeof (guint32));
  for (gsize i = 0; i < n_words; i++)
    sum += ((guint32 *) buffer.data)[i];

  g_assert_cmpuint (sum, ==, n_words * (n_words - 1) / 2);
}

/* Runs of any length, with ties, that cross epochs. A sample's weight and label are its place in the input.
 */
static void
test_unsorted_samples (void)
{
  const gint64 n_samples = 5000;
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  g_autofree gint64 *times = g_new (gint64, n_samples);
  EmberLabelWriter *labels = ember_label_writer_new (builder);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), TRUE);

  ember_sample_writer_add_column (writer, ember_builder_add_metric (builder, "place", EMBER_UNIT_COUNT, 0));
  for (gint64 i = 0, step = 0; i < n_samples; i++)
    {
      step +=
          g_test_rand_int_range (0, 8) == 0 ? g_test_rand_int_range (-40, 20) : g_test_rand_int_range (0, 4);
      times[i] = step * 1000000000;
      ember_sample_writer_add (writer, times[i], EMBER_STACK_EMPTY, EMBER_STATE_RUNNING, &i);
      if (i % 3 == 0)
        ember_label_writer_add_printf (labels, "place", "%d", (int) i);
      ember_sample_writer_label (writer, ember_label_writer_finish (labels));
    }

  profile = ember_builder_finish (builder, NULL);
  g_assert_cmpuint (profile->n_rows, ==, n_samples);
  for (gint64 row = 0; row < n_samples; row++)
    {
      const gint64 *places = profile->tracks->sources->column;
      gint64 time_ns = ember_track_get_time (profile->tracks, row);
      g_autofree char *label = places[row] % 3 == 0 ? g_strdup_printf ("%d", (int) places[row]) : NULL;

      g_assert_cmpint (time_ns, ==, times[places[row]]);
      g_assert_cmpstr (ember_labels_get (ember_track_get_labels (profile->tracks, row), "place"), ==, label);
      if (row > 0)
        g_assert_cmpint (time_ns, >=, times[places[row - 1]] + (places[row] <= places[row - 1]));
    }
}

/* The end of the timeline, for samples of 10 ns at 0, and of @last_ns at 100. */
static gint64
find_end_of_samples (gint64 last_ns, EmberState state)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (EmberBuilder) builder = ember_builder_new (job);
  EmberSampleWriter *writer =
      ember_sample_writer_new (builder, ember_builder_add_thread (builder, NULL, NULL), TRUE);
  EmberStackId stack =
      ember_builder_add_stack (builder, EMBER_STACK_EMPTY, ember_builder_add_named_frame (builder, "a", -1));
  g_autoptr (EmberProfile) profile = NULL;

  ember_sample_writer_add_column (writer,
                                  ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0));
  ember_sample_writer_add (writer, 0, stack, EMBER_STATE_RUNNING, &(gint64){ 10 });
  ember_sample_writer_add (writer, 100, stack, state, &last_ns);
  profile = ember_builder_finish (builder, NULL);
  return profile->end_ns;
}

static void
test_last_sample (void)
{
  g_assert_cmpint (find_end_of_samples (500, EMBER_STATE_RUNNING), ==, 600);
  g_assert_cmpint (find_end_of_samples (100, EMBER_STATE_RUNNING), ==, 110);
  g_assert_cmpint (find_end_of_samples (60, EMBER_STATE_BLOCKED), ==, 100);
}

static void
test_new_stack_of_old_frames (void)
{
  g_autoptr (EmberProfile) original = ember_test_profile_from_script ("0+a 1+b 2- 3-");
  g_autoptr (EmberRewriter) rewriter = ember_rewriter_new (original, NULL);
  EmberStackId source = original->n_stacks - 1;
  EmberStackId stack =
      ember_rewriter_add_stack (rewriter, EMBER_STACK_EMPTY, original->stacks[source].frame, source);
  g_autoptr (EmberProfile) profile = ember_rewriter_finish (rewriter, NULL);

  g_assert_cmpuint (stack, <, profile->n_stacks);
  g_assert_cmpstr (ember_profile_get_frame_name (profile, profile->stacks[stack].frame), ==, "b");
}

static void
test_joined_names_own_their_text (void)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberProfile) joined = NULL;

  ember_builder_set_metric_event (builder, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, 0),
                                  "cycles");
  profile = ember_builder_finish (builder, NULL);
  joined = ember_profile_join_names (profile, profile, (EmberStringId[]){ EMBER_NONE });

  g_assert_cmpstr (joined->metrics[0].event, ==, "cycles");
  g_assert_true (joined->metrics[0].event != profile->metrics[0].event);
}

static void
test_failure_is_valid_text (void)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GError) error = NULL;

  ember_job_fail (job, EMBER_ERROR_DAMAGED, "%s", "caf\xe9");
  g_assert_false (ember_job_check (job, &error));
  g_assert_cmpstr (error->message, ==, "caf\357\277\275");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/builder/unentered", test_unentered);
  g_test_add_func ("/builder/open-at-the-end", test_open_at_the_end);
  g_test_add_func ("/builder/overlap", test_overlap);
  g_test_add_func ("/builder/cpu-column", test_cpu_column);
  g_test_add_func ("/builder/merged-scales", test_merged_scales);
  g_test_add_func ("/builder/calls-beside-fractions", test_calls_beside_fractions);
  g_test_add_func ("/builder/refusals", test_refusals);
  g_test_add_func ("/builder/time-limit", test_time_limit);
  g_test_add_func ("/builder/timeline-limit", test_timeline_limit);
  g_test_add_func ("/builder/metric-limit", test_metric_limit);
  g_test_add_func ("/builder/warning-limit", test_warning_limit);
  g_test_add_func ("/builder/unsorted-samples", test_unsorted_samples);
  g_test_add_func ("/builder/wide-trie", test_wide_trie);
  g_test_add_func ("/builder/buffer-growth", test_buffer_growth);
  g_test_add_func ("/builder/last-sample", test_last_sample);

  g_test_add_func ("/builder/new-stack-of-old-frames", test_new_stack_of_old_frames);
  g_test_add_func ("/builder/joined-names-own-their-text", test_joined_names_own_their_text);
  g_test_add_func ("/builder/failure-is-valid-text", test_failure_is_valid_text);
  return g_test_run ();
}
