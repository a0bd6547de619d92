/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What labels, markers, samples and wakeups add to the Overview. */

#include "ember-call-writer.h"
#include "ember-event-writer.h"
#include "ember-label-writer.h"
#include "ember-overview.h"
#include "ember-sample-writer.h"
#include "ember-test.h"

/* A recording of one thread, while it is made. */
typedef struct
{
  EmberBuilder *builder;
  EmberCallWriter *calls;
  gint64 time_ns;
} Scene;

static EmberCallWriter *
add_thread (EmberBuilder *builder, const char *id, const char *name)
{
  EmberCallWriter *calls = ember_call_writer_new (builder, ember_builder_add_thread (builder, id, name));

  ember_call_writer_measure (
      calls, ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES),
      EMBER_SOURCE_ELAPSED);
  return calls;
}

static Scene
begin (void)
{
  EmberBuilder *builder = ember_builder_new (NULL);

  return (Scene){ builder, add_thread (builder, "1", "ui") };
}

/* It has the label "file", unless that is NULL. */
static void
add_call (Scene *self, const char *name, gint64 length_ns, const char *file)
{
  EmberLabelWriter *labels = ember_label_writer_new (self->builder);

  if (file != NULL)
    ember_label_writer_add (labels, "file", -1, file, -1);
  ember_call_writer_enter (self->calls, self->time_ns,
                           ember_builder_add_named_frame (self->builder, name, -1));
  ember_call_writer_label (self->calls, ember_label_writer_finish (labels));
  ember_call_writer_leave (self->calls, self->time_ns += length_ns);
}

static EmberProfile *
finish (Scene *self)
{
  g_autoptr (EmberBuilder) builder = self->builder;

  ember_call_writer_close (self->calls, NULL, NULL);
  return ember_builder_finish (builder, NULL);
}

/* @expected has a line for each finding of that kind. Returns where the last leads. */
static EmberLink
assert_findings (EmberProfile *profile, const char *options, EmberFindingKind kind, const char *expected)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request (options);
  g_autoptr (EmberDocument) document = ember_document_new ((const char *[]){ "test", NULL }, profile);
  g_autoptr (EmberResult) result = ember_result_new (request, document, NULL, NULL, NULL, NULL);
  g_autoptr (GArray) findings = ember_overview_new (result, FALSE, NULL, NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  EmberLink link = { 0 };

  for (guint i = 0; i < findings->len; i++)
    if (g_array_index (findings, EmberFinding, i).kind == kind)
      {
        g_string_append_printf (lines, "%s\n", g_array_index (findings, EmberFinding, i).text);
        link = g_array_index (findings, EmberFinding, i).link;
      }

  g_assert_cmpstr (lines->str, ==, expected);
  return link;
}

static void
test_split (void)
{
  Scene scene = begin ();
  g_autoptr (EmberProfile) profile = NULL;

  add_call (&scene, "Source", 300, "regex");
  add_call (&scene, "Source", 100, "map");
  add_call (&scene, "Backend", 400, "shop"); /* its only value */
  add_call (&scene, "Lex", 20, "regex");     /* too light */
  add_call (&scene, "Lex", 10, "map");
  add_call (&scene, "visit (a)", 100, "map"); /* these two are different functions */
  add_call (&scene, "visit (b)", 70, "map");
  profile = finish (&scene);

  assert_findings (profile, "", EMBER_FINDING_SPLIT, "");
  assert_findings (profile, "--split-by file", EMBER_FINDING_SPLIT,
                   "Source (regex) accounts for 30.0% (300 ns).\n");
  assert_findings (
      profile,
      "--split-by file --by-thread --bottom-up --label file=regex --label file=map --label file=shop",
      EMBER_FINDING_SPLIT, "Source (regex) accounts for 30.0% (300 ns).\n");
}

static void
test_sampled (void)
{
  Scene scene = begin ();
  EmberSampleWriter *samples = ember_sample_writer_new (scene.builder, 0, TRUE);
  EmberStackId hash = ember_builder_add_stack (scene.builder, EMBER_STACK_EMPTY,
                                               ember_builder_add_named_frame (scene.builder, "hash", -1));
  g_autoptr (EmberProfile) profile = NULL;

  ember_sample_writer_measure_constant (
      samples, ember_builder_add_metric (scene.builder, "samples", EMBER_UNIT_COUNT, EMBER_METRIC_ON_CPU), 1);
  add_call (&scene, "RunTask", 1000, NULL);
  for (gint64 time_ns = 0; time_ns < 1000; time_ns += 10)
    ember_sample_writer_add (samples, time_ns, hash, EMBER_STATE_RUNNING, NULL);
  profile = finish (&scene);

  g_assert_cmpint (
      assert_findings (profile, "", EMBER_FINDING_SAMPLED, "hash has 100.0% of the samples.\n").kind, ==,
      EMBER_LINK_SAMPLES);
  assert_findings (profile, "--metric samples", EMBER_FINDING_SAMPLED, "");
}

static void
test_unknown_state (void)
{
  Scene scene = begin ();
  g_autoptr (EmberProfile) profile = NULL;

  add_call (&scene, "layout", 100, NULL);
  ember_call_writer_set_state (scene.calls, scene.time_ns, EMBER_STATE_UNKNOWN);
  add_call (&scene, "spin_or_wait", 900, NULL);
  profile = finish (&scene);

  assert_findings (profile, "", EMBER_FINDING_CPU, "layout uses 100.0% of the CPU time (100 ns).\n");
}

/* The thread "ui" waits 1 µs for one that spends @busy_ns of it in a call. */
static EmberProfile *
make_wait (gint64 busy_ns)
{
  Scene scene = begin ();
  Scene other = { scene.builder, add_thread (scene.builder, "2", "loader") };

  ember_call_writer_set_state (scene.calls, 0, EMBER_STATE_BLOCKED);
  add_call (&scene, "get_image", 1000, NULL);
  ember_builder_add_state_change (scene.builder, 0,
                                  &(EmberStateChange){ 0, EMBER_STATE_BLOCKED, EMBER_NONE });
  ember_builder_add_state_change (scene.builder, 0, &(EmberStateChange){ 1000, EMBER_STATE_RUNNING, 1 });
  add_call (&other, "decode", busy_ns, NULL);
  ember_call_writer_close (other.calls, NULL, NULL);
  return finish (&scene);
}

static void
test_awaited (void)
{
  g_autoptr (EmberProfile) busy = make_wait (800);
  g_autoptr (EmberProfile) unknown = make_wait (100);
  const char *named =
      "Threads wait 1.00 µs for the thread loader, which spends 800 ns of that time in decode.\n";

  g_assert_cmpint (assert_findings (busy, "", EMBER_FINDING_AWAITED, named).kind, ==, EMBER_LINK_WAITS);
  assert_findings (busy, "--follow-waits", EMBER_FINDING_AWAITED, named);
  assert_findings (busy, "--thread loader", EMBER_FINDING_AWAITED, "");
  assert_findings (unknown, "", EMBER_FINDING_AWAITED, "Threads wait 1.00 µs for the thread loader.\n");
}

/* Forty requests of 10 ns, of which the tenth and the twentieth take longer and have another label. */
static EmberProfile *
make_requests (gint64 tenth_ns, gint64 twentieth_ns)
{
  Scene scene = begin ();
  guint32 track = ember_builder_add_marker_track (scene.builder, EMBER_OWNED_BY_NOBODY, NULL);

  for (guint i = 1; i <= 40; i++)
    {
      gint64 length_ns = i == 10 ? tenth_ns : i == 20 ? twentieth_ns : 10;

      ember_builder_add_marker (scene.builder, track,
                                &(EmberMarker){ scene.time_ns, scene.time_ns + length_ns, NULL,
                                                ember_builder_add_string (scene.builder, "request", -1) });
      add_call (&scene, "serve", length_ns, length_ns > 10 ? "video" : "page");
    }
  return finish (&scene);
}

static void
test_slow_marker (void)
{
  g_autoptr (EmberProfile) uneven = make_requests (200, 10);
  g_autoptr (EmberProfile) even = make_requests (20, 10);
  EmberLink link =
      assert_findings (uneven, "", EMBER_FINDING_MARKER,
                       "The longest of 40 “request” takes 200 ns, and the others 10 ns on average.\n");

  g_assert_cmpint (link.kind, ==, EMBER_LINK_RANGE);
  g_assert_true (ember_range_equal (link.range, (EmberRange){ 90, 290 }));
  assert_findings (uneven, "--range 290ns:", EMBER_FINDING_MARKER, "");
  assert_findings (even, "", EMBER_FINDING_MARKER, "");
}

static void
test_shared_label (void)
{
  g_autoptr (EmberProfile) profile = make_requests (200, 300);
  EmberLink link = assert_findings (profile, "--function serve --slowest 5%", EMBER_FINDING_LABEL,
                                    "2 of these 2 calls have file=video, against 0.0% of the others.\n");

  g_assert_cmpint (link.kind, ==, EMBER_LINK_LABEL);
  assert_findings (profile, "", EMBER_FINDING_LABEL, "");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/overview-events/split", test_split);
  g_test_add_func ("/overview-events/sampled", test_sampled);
  g_test_add_func ("/overview-events/awaited", test_awaited);
  g_test_add_func ("/overview-events/slow-marker", test_slow_marker);
  g_test_add_func ("/overview-events/shared-label", test_shared_label);
  g_test_add_func ("/overview-events/unknown-state", test_unknown_state);
  return g_test_run ();
}
