/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "ember-test-events.h"

#define APP "loaders/systrace/fixtures/app.txt"
#define PAGE "loaders/systrace/fixtures/page.html"
#define SCHEDULER "loaders/systrace/fixtures/scheduler.txt"
#define APP_CALLS "frame 50000\nframe;wait a|b -3 [1] 4.5: c 40000\n"

#define BEGIN_LINE "app-10 [000] ...1 1.000010: tracing_mark_write: B|10|work"
#define END_LINE "app-10 [000] ...1 1.000015: tracing_mark_write: E"

static void
assert_loads (const char *text, gssize size, const char *folded)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (text, size);

  ember_assert_folded (profile, NULL, folded);
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_calls (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (APP));

  ember_assert_folded (profile, "--thread shop", APP_CALLS);
  ember_assert_folded (profile, "--range 0us:15us", "frame 10000\nframe;wait a|b -3 [1] 4.5: c 5000\n");
  ember_assert_folded (profile, "--metric cpu", "frame 38000\nframe;wait a|b -3 [1] 4.5: c 15000\n");
  ember_assert_folded (profile, "--state off", "frame 12000\nframe;wait a|b -3 [1] 4.5: c 25000\n");
  g_assert_cmpstr (ember_test_get_fact (profile, "stray_ends"), ==, "2 of 4 (50%)");
  g_assert_cmpstr (ember_test_get_fact (profile, "unread_kernel_events"), ==, "1 of 23 (4%)");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_events (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (APP));

  ember_assert_dump (markers, profile,
                     "p10 fetch 62000..100000+ {track: Network}\n"
                     "p10 launch 11000..90000\n"
                     "p10 retry 91000..91000 {track: Network}\n"
                     "t10 tap 61000..61000\n");
  ember_assert_dump (counters, profile, "- CPU 1 frequency [kHz]: 85000=1.8e+06\np10 Queue []: 31000=2.5\n");
}

static void
test_wakeups (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (APP));

  ember_assert_dump (wakeups, profile, "t10 50000 by t11\nt10 80000 by an interrupt\n");
  g_assert_cmpuint (profile->n_threads, ==, 2);
  g_assert_cmpstr (profile->threads[1].name, ==, "io [2] pid=7");
  g_assert_cmpstr (profile->threads[1].process_name, ==, "shop");
  g_assert_cmpuint (profile->events.schedules[1].n_changes, ==, 1);
}

static void
test_order (void)
{
  /* The CPUs come one after the other, and events of equal time keep the order of the file. */
  assert_loads ("a-1 [000] 1.000001: 0: B|1|outer\n"
                "a-1 [000] 1.000005: 0: E\n"
                "a-1 [000] 9.000001: 0: E\n"
                "a-1 [001] 1.000002: 0: B|1|first\n"
                "a-1 [001] 1.000005: 0: B|1|second\n"
                "a-1 [001] 1.000009: 0: E\n",
                -1, "outer 7999993000\nouter;first 3000\nouter;second 4000\n");
}

static void
test_saved_forms (void)
{
  g_autoptr (GString) text = ember_test_read_fixture (APP);
  g_autofree char *utf16 = NULL;
  gsize size;

  g_string_replace (text, "\n", " \r\n", 0);
  assert_loads (text->str, text->len, APP_CALLS);

  utf16 = g_convert (text->str, text->len, "UTF-16", "UTF-8", NULL, &size, NULL);
  assert_loads (utf16, size, APP_CALLS);
  assert_loads ("\xef\xbb\xbf" BEGIN_LINE "\n" END_LINE, -1, "work 5000\n");
}

static GString *
compress_as_atrace (const char *title, const GString *text)
{
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 0);
  GString *file = g_string_new (title);
  gsize n_read, n_written;

  g_string_set_size (file, 2 * text->len);
  g_converter_convert (G_CONVERTER (zlib), text->str, text->len, file->str + strlen (title),
                       file->len - strlen (title), G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
  return g_string_truncate (file, strlen (title) + n_written);
}

static void
test_compressed (void)
{
  g_autoptr (GString) text = ember_test_read_fixture (APP);
  g_autoptr (GString) file = compress_as_atrace ("capturing trace... done\nTRACE:\n", text);
  g_autoptr (GString) mangled = compress_as_atrace ("TRACE:\r\n", text);
  g_autoptr (EmberProfile) cut = ember_test_load_data (file->str, file->len / 2);

  g_string_append (file, "\n$ ");
  assert_loads (file->str, file->len, APP_CALLS);
  g_assert_true (ember_test_has_warning (cut, "cut short or damaged"));

  g_string_insert_c (mangled, strlen ("TRACE:\r\n") + 4, '\r');
  ember_assert_refused (mangled->str, mangled->len, EMBER_ERROR_DAMAGED, "adb exec-out");
}

static void
test_web_pages (void)
{
  g_autoptr (GString) page = ember_test_read_fixture (PAGE);
  g_autoptr (EmberProfile) profile = ember_test_load_data (page->str, page->len);
  g_autoptr (EmberProfile) cut = ember_test_load_data (page->str, strstr (page->str, "E|10") - page->str);

  ember_assert_folded (profile, "--thread 11", "compile <T> 5000\n");
  g_assert_cmpstr (profile->threads[0].name, ==, "Jit pool");
  g_assert_cmpstr (profile->threads[0].process_name, ==, "org.example.shop");
  g_assert_true (ember_test_has_warning (cut, "cut short"));

  assert_loads ("<html>\n<script>\n  var linuxPerfData = \"\\\n" BEGIN_LINE "\\n\\\n" END_LINE
                "\\n\";\n</script>\n",
                -1, "work 5000\n");
  assert_loads ("<html>\n<script>\n  var linuxPerfData = \"\\\n" BEGIN_LINE "\n" END_LINE "\n</script>\n", -1,
                "work 5000\n");
  ember_assert_refused ("<html>\n<body>" BEGIN_LINE "</body>\n", -1, EMBER_ERROR_UNKNOWN_FORMAT, "Unknown");
}

static void
test_empty_cpus (void)
{
  assert_loads (
      "version = 6\nCPU 1 is empty\nCPU 2 is empty\nCPU 3 is empty\nCPU 4 is empty\ncpus=5\n" BEGIN_LINE
      "\n" END_LINE "\n",
      -1, "work 5000\n");
}

static void
test_losses (void)
{
  g_autoptr (EmberProfile) lost = ember_test_load_data (BEGIN_LINE "\nCPU:1 [LOST 3 EVENTS]\n" END_LINE, -1);
  g_autoptr (EmberProfile) malformed =
      ember_test_load_data (BEGIN_LINE "\napp-10 [000] 1.000011: sched_switch: app S ==> b\n", -1);
  g_autoptr (EmberProfile) cut = ember_test_load_data (BEGIN_LINE "\n" END_LINE "\napp-10 [0", -1);

  g_autoptr (EmberProfile) no_time = ember_test_load_data (
      BEGIN_LINE "\napp-10 [000] 1,000011: tracing_mark_write: B|10|a\n" END_LINE "\n", -1);

  g_assert_true (ember_test_has_warning (no_time, "Malformed events left out: 1 of 3"));
  ember_assert_refused ("# tracer: nop\napp-10 [000] 1011: tracing_mark_write: B|10|a\n", -1,
                        EMBER_ERROR_DAMAGED, "clock");
  assert_loads (BEGIN_LINE "\napp-10 [000] 1.000011: \033[01;31m\033[Ktracing_mark_write\033[m\033[K: E|10\n",
                -1, "work 1000\n");
  g_assert_true (ember_test_has_warning (lost, "The kernel lost events"));
  g_assert_true (ember_test_has_warning (malformed, "Malformed events left out: 1 of 2"));
  ember_assert_cut_after (cut, strlen (BEGIN_LINE "\n" END_LINE "\n"));
  ember_assert_refused ("# tracer: nop\n" END_LINE "\n", -1, EMBER_ERROR_EMPTY, "atrace categories");
}

static void
test_only_counters (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("a-1 [000] 0.000001: 0: C|1|Heap|7\n", -1);

  ember_assert_dump (counters, profile, "p1 Heap []: 1000=7\n");
}

/* As "trace-cmd report" prints it, plainly and with -R. */
static void
test_only_states (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (ember_test_get_source (SCHEDULER));

  ember_assert_states (profile, "io:1;(waiting for a CPU);wait_cpu 2000\nio:1;running 9000\n"
                                "my app;(sleeping);blocked 10000\nmy app;(waiting for a CPU);wait_cpu 3000\n"
                                "my app;folio_wait;(waiting for I/O);blocked 5000\nmy app;running 12000\n");
  ember_assert_folded (profile, "--metric cpu", "io:1 9000\nmy app 12000\n");
  ember_assert_folded (profile, "--thread 10 --hide-idle --hide-scheduler --state off",
                       "my app;(waiting for a CPU) 3000\nmy app;folio_wait;(waiting for I/O) 5000\n");
  ember_assert_dump (wakeups, profile, "t10 1000015000 by t11\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

#define SWITCH(time, previous, state, next)                                                                  \
  "<...>-1 [000] 1.0000" time ": sched_switch: " previous " [120] " state " ==> " next " [120]\n"

/* Only the switches of task 10 are recorded, so the others never leave the CPU. */
static void
test_missing_switches (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data (SWITCH ("00", "a:10", "R", "b:11") SWITCH ("10", "c:12", "S", "a:10")
                                SWITCH ("12", "a:10", "R", "b:11") SWITCH ("30", "c:12", "S", "a:10"),
                            -1);

  ember_assert_folded (profile, NULL, "a 2000\na;(waiting for a CPU) 28000\n");
  g_assert_true (ember_test_has_warning (profile, "because a switch is missing: 2 of 8"));
}

static void
test_missing_switch_in_call (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      BEGIN_LINE "\n" SWITCH ("11", "app:10", "S", "b:11") SWITCH ("12", "app:10", "S", "b:11")
          SWITCH ("13", "b:11", "S", "app:10") END_LINE "\n",
      -1);

  g_assert_true (ember_test_has_warning (profile, "follow a missing one: 1 of 3"));
}

#define MARK(time, text) "app-10 [000] ...1 1.0000" time ": tracing_mark_write: " text "\n"

/* Neither wait has a switch in, but each is followed by a mark. */
static void
test_mark_ends_wait (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      MARK ("10", "B|10|main") SWITCH ("11", "app:10", "S", "b:11") MARK ("20", "B|10|parse")
          SWITCH ("25", "app:10", "S", "b:11") MARK ("30", "E") MARK ("50", "E"),
      -1);

  ember_assert_folded (profile, "--state on", "main 21000\nmain;parse 5000\n");
  ember_assert_folded (profile, "--state off", "main 9000\nmain;parse 5000\n");
  g_assert_true (ember_test_has_warning (profile, "not recorded: 2 of 2"));
}

/* The kernel's clock is 4 s behind. Thread 10 of the second process is in a sandbox. */
static void
test_inside_json (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "{\"systemTraceEvents\":\"" BEGIN_LINE "\\n"
      "app-10 [000] 1.000012: sched_switch: prev_comm=app prev_pid=10 prev_prio=1 prev_state=S ==> "
      "next_comm=io next_pid=11 next_prio=1\\n"
      "io-11 [000] 1.000013: sched_waking: comm=app pid=10 prio=1\\n"
      "io-11 [000] 1.000014: sched_switch: prev_comm=io prev_pid=11 prev_prio=1 prev_state=S ==> "
      "next_comm=app next_pid=10 next_prio=1\\n" END_LINE "\\n"
      "app-10 [000] 2.000000: tracing_mark_write: trace_event_clock_sync: parent_ts=6.0\\n\","
      "\"traceEvents\":[{\"ph\":\"X\",\"pid\":10,\"tid\":10,\"ts\":5000000,\"dur\":20,\"name\":\"task\"},"
      "{\"ph\":\"X\",\"pid\":3,\"tid\":10,\"ts\":5000000,\"dur\":20,\"name\":\"other\"}]}",
      -1);

  ember_assert_folded (profile, NULL, "other 20000\ntask 15000\ntask;work 5000\n");
  ember_assert_folded (profile, "--state off", "task;work 2000\n");
  ember_assert_dump (wakeups, profile, "t10 5000013000 by t11\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/systrace/calls", test_calls);
  g_test_add_func ("/systrace/events", test_events);
  g_test_add_func ("/systrace/wakeups", test_wakeups);
  g_test_add_func ("/systrace/order", test_order);
  g_test_add_func ("/systrace/saved-forms", test_saved_forms);
  g_test_add_func ("/systrace/compressed", test_compressed);
  g_test_add_func ("/systrace/web-pages", test_web_pages);
  g_test_add_func ("/systrace/empty-cpus", test_empty_cpus);
  g_test_add_func ("/systrace/losses", test_losses);
  g_test_add_func ("/systrace/only-counters", test_only_counters);
  g_test_add_func ("/systrace/only-states", test_only_states);
  g_test_add_func ("/systrace/missing-switches", test_missing_switches);
  g_test_add_func ("/systrace/missing-switch-in-call", test_missing_switch_in_call);
  g_test_add_func ("/systrace/mark-ends-wait", test_mark_ends_wait);
  g_test_add_func ("/systrace/inside-json", test_inside_json);
  return g_test_run ();
}
