/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Markers and wakeups, from perf.data and from text. */

#include "ember-test-perf.h"

static GString *
new_file (void)
{
  g_autofree char *map = g_build_filename (g_test_get_path () + 1, "perf-7.map", NULL);
  GString *file = ember_test_perf_new_with_tracepoints ();

  g_free (ember_test_write (map, "1000 100 lock\n2000 100 work\n", -1));
  ember_test_perf_put_map (file, 0, 0x1000, 0x2000, 0, "//anon");
  return file;
}

static const EmberMarker *
get_only_marker (const EmberProfile *profile, const char *name)
{
  const EmberMarkerTrack *track = profile->events.marker_tracks;

  g_assert_cmpuint (profile->events.n_marker_tracks, ==, 1);
  g_assert_cmpuint (track->n_markers, ==, 1);
  g_assert_cmpstr (ember_profile_get_string (profile, track->markers->name), ==, name);
  return track->markers;
}

static void
assert_labels (const EmberMarker *marker, const char *expected)
{
  g_autofree char *text = ember_labels_to_text (marker->labels, "|");

  g_assert_cmpstr (text, ==, expected);
}

static void
test_data_markers (void)
{
  static const char raw[] = "\0\0\0\0\x16\0\4\0\xfe\xff\1\0\2\1sh\0x\xef\xbe\0\0a b";
  g_autoptr (GString) file = new_file ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_sample (
      file, (EmberTestSample){ EMBER_TEST_OPEN, 7, 5, EMBER_TEST_WORDS (0x2000), { raw, sizeof raw } });
  ember_test_perf_put_sample (
      file, (EmberTestSample){ EMBER_TEST_SWITCH, 7, 6, EMBER_TEST_WORDS (0x1000, 0x2001) });

  profile = ember_test_perf_load (file, NULL);
  assert_labels (get_only_marker (profile, "fs:open"),
                 "name: a b|result: -2|pair: [1,258]|comm: sh|buffer: 0xbeef");
  ember_assert_folded (profile, "--metric fs:open", "work 1\n");
  ember_assert_folded (profile, "--metric sched:sched_switch", "work;lock 1\n");
}

static void
test_text_markers (void)
{
  static const char *const cases[][2] = {
    { "comm=a b pid=7 state=S", "comm: a b|pid: 7|state: S" },
    { "fd: 0x00000003, buf: 0x7ffc, count: 0x340", "fd: 0x00000003|buf: 0x7ffc|count: 0x340" },
    { "(55d0c0) size=24", "data: (55d0c0)|size: 24" },
    { "0x3", "data: 0x3" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf ("app 7 [000] 1.0: sched:sched_switch: prev_pid=7\n"
                                               "app 7 [000] 2.0: fs:open: %s\n",
                                               cases[i][0]);
      g_autoptr (EmberProfile) profile = ember_test_load_data (text, -1);

      assert_labels (get_only_marker (profile, "fs:open"), cases[i][1]);
    }
}

/* Thread 8 ends the first wait of thread 7, an interrupt the second, and nobody known the third. */
static void
assert_wakeups (EmberProfile *profile)
{
  static const EmberStateChange expected[] = {
    { 10, EMBER_STATE_BLOCKED, EMBER_NONE },
    { 30, EMBER_STATE_WAIT_CPU, 1 },
    { 35, EMBER_STATE_RUNNING, EMBER_NONE },
    { 40, EMBER_STATE_BLOCKED, EMBER_NONE },
    { 50, EMBER_STATE_WAIT_CPU, EMBER_WAKER_INTERRUPT },
    { 51, EMBER_STATE_RUNNING, EMBER_NONE },
    { 60, EMBER_STATE_BLOCKED, EMBER_NONE },
    { 62, EMBER_STATE_RUNNING, EMBER_NONE },
  };
  const EmberSchedule *schedule = profile->events.schedules;

  g_assert_cmpstr (profile->threads[1].id, ==, "8");
  g_assert_nonnull (schedule);
  g_assert_cmpmem (schedule->changes, schedule->n_changes * sizeof *expected, expected, sizeof expected);
  g_assert_cmpuint (profile->events.n_marker_tracks, ==, 0);
  ember_assert_states (profile,
                       "[unknown];blocked 12\n[unknown];wait_cpu 1\nlock;blocked 20\nlock;wait_cpu 5\n"
                       "work;running 1\n");
  ember_assert_folded (profile, "--metric samples", "work 1\n");
}

static void
test_data_wakeups (void)
{
  static const guint64 switches_ns[] = { 10, 35, 40, 51, 60, 62 };
  g_autoptr (GString) file = new_file ();
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perf_put_sample (file, (EmberTestSample){ EMBER_TEST_SWITCH, 7, 9, EMBER_TEST_WORDS (0x1000) });
  for (gsize i = 0; i < G_N_ELEMENTS (switches_ns); i++)
    ember_test_perf_put_stamped (file, PERF_RECORD_SWITCH, i % 2 == 0 ? PERF_RECORD_MISC_SWITCH_OUT : 0,
                                 g_string_new (NULL), 7, switches_ns[i]);

  ember_test_perf_put_sample (
      file, (EmberTestSample){ EMBER_TEST_WAKING, 8, 30, .raw = { "\0\0\1\0\7\0\0\0", 8 } });
  ember_test_perf_put_sample (
      file, (EmberTestSample){ EMBER_TEST_WAKING, 8, 31, .raw = { "\0\0\x09\0\7\0\0\0", 8 } });
  ember_test_perf_put_sample (
      file, (EmberTestSample){ EMBER_TEST_WAKING, 8, 50, .raw = { "\0\0\x09\0\7\0\0\0", 8 } });
  ember_test_perf_put_sample (file, (EmberTestSample){ EMBER_TEST_CLOCK, 8, 55, EMBER_TEST_WORDS (0x2000) });

  profile = ember_test_perf_load (file, NULL);
  assert_wakeups (profile);
}

static void
test_text_wakeups (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "a 7 0.000000009: sched:sched_switch: prev_pid=7\n\t1 lock (/app)\n\n"
      "a 7 0.000000010: PERF_RECORD_SWITCH OUT\n"
      "b 8 0.000000030: sched:sched_waking: comm=a pid=9 pid=7 prio=120 target_cpu=000\n"
      "\tffffffff81000000 try_to_wake_up ([kernel.kallsyms])\n\n"
      "a 7 0.000000035: PERF_RECORD_SWITCH IN\n"
      "a 7 0.000000040: PERF_RECORD_SWITCH OUT\n"
      "b 8 0.000000050: sched:sched_wakeup: a:b:7 [120] success=1 CPU:000\n"
      "\tffffffff81000100 hrtimer_interrupt ([kernel.kallsyms])\n\n"
      "a 7 0.000000051: PERF_RECORD_SWITCH IN\n"
      "b 8 0.000000055: 1 cpu-clock:\n\t2 work (/app)\n\n"
      "a 7 0.000000060: PERF_RECORD_SWITCH OUT\n"
      "a 7 0.000000062: PERF_RECORD_SWITCH IN\n",
      -1);

  assert_wakeups (profile);
  g_assert_false (ember_test_has_warning (profile, "interrupt"));
}

static void
test_doubt_and_advice (void)
{
  g_autoptr (EmberProfile) stackless =
      ember_test_load_data ("a 7 1.0: PERF_RECORD_SWITCH OUT\n"
                            "b 8 2.0: sched:sched_waking: comm=a pid=7 prio=1\n"
                            "a 7 3.0: PERF_RECORD_SWITCH IN\n",
                            -1);
  g_autoptr (EmberProfile) plain = ember_test_load_data ("a 7 1.0: 1 cpu-clock:\n\t2 work (/app)\n", -1);

  g_assert_true (ember_test_has_warning (stackless, "an interrupt may have made: 1 of 1"));
  g_assert_nonnull (
      strstr (ember_profile_get_advice (plain, EMBER_FEATURE_WAKEUPS), "-e sched:sched_waking"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/perf-tracepoints/data/markers", test_data_markers);
  g_test_add_func ("/perf-tracepoints/data/wakeups", test_data_wakeups);
  g_test_add_func ("/perf-tracepoints/text/markers", test_text_markers);
  g_test_add_func ("/perf-tracepoints/text/wakeups", test_text_wakeups);
  g_test_add_func ("/perf-tracepoints/text/doubt-and-advice", test_doubt_and_advice);

  return g_test_run ();
}
