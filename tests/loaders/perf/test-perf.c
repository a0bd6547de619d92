/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "../ember-test-loading.h"

#define SAMPLE "app 7 1.000000: 10 cycles:\n\t1 leaf (/app)\n\t2 main (/app)\n\n"

typedef struct
{
  const char *name;
  const char *text;
  const char *options;
  const char *expected;
} Case;

static const Case cases[] = {
  { "no-time", "node 31 [002] cpu-clock: \n   1f f (/tmp/node)\n", NULL, "f 1\n" },
  { "no-event", "app 7 1.5:\n\t1 f (/app)\n", NULL, "f 1\n" },
  { "unknown-thread", ":-1 -1/-1 [001] 1.5: 3 cycles:\n\t1 f (/app)\n", NULL, "f 3\n" },
  { "tracepoint", "app 7 1.5: sched:sched_wakeup: comm=a (b)\n", NULL, "[unknown] 1\n" },
  { "chain-after-frame", "app 7 1.5: 2 cycles: 1f x (/app)\n\t1 f (/app)\n", NULL, "f 2\n" },
  { "deleted", "app 7 1.5: 2 cycles:\n\t1 [unknown] (/a b/lib.so (deleted))\n", NULL, "[lib.so] 2\n" },
  { "title", "Run 3 follows:\n$ perf script\n" SAMPLE, NULL, "main;leaf 10\n" },
  { "as-saved",
    "\xef\xbb\xbf"
    "app\t7\t1.5:\t2 cycles: \r\n  1 f (/app) \r\n2 g (/app)\r\n",
    NULL, "g;f 2\n" },
  { "renamed", SAMPLE "worker 7 2.0: 1 cycles:\n", "--by-thread",
    "worker;[unknown] 1\nworker;main;leaf 10\n" },
  { "process", "w 7/8 1.0: 1 cycles:\napp 7/7 2.0: 1 cycles:\n", "--by-process", "app;[unknown] 2\n" },
  { "unordered", "app 7 2.0: 1 cycles:\n" SAMPLE, "--range 0s:1s", "main;leaf 10\n" },
  { "only-thread", "shop  4101 \n\t1140 f (/app)\n\nshop  4102 \n\t1140 g (/app)\n", "--thread 4101",
    "f 1\n" },
  { "only-thread-flat", "    shop  4101      55f612cdd1d2 f (/app)\n", "--thread 4101", "f 1\n" },
  { "no-event-flat", "shop 4101 1.5: 7 55f612cdd1d2 f (/app)\n", NULL, "f 7\n" },
  { "no-module-flat", "shop 4101 1.5: 7 cycles:      55f612cdd1d2 f+0x2\n", NULL, "f 7\n" },
  { "misc", "shop  4101 [001] U   5.0: 7 cpu-clock: \n\t1 f (/app)\n", "--metric cpu --thread 4101",
    "f 7\n" },
  { "time-of-day", "shop 4101 2026-01-05 10:00:00.000001 5.0: 7 cycles:\n\t1 f (/app)\n", "--thread 4101",
    "f 7\n" },
  { "per-thread", "app 100/100 9000 cycles:P:\n\t1 f (/app)\n", "--thread 100", "f 9000\n" },
  { "per-thread-flat", "  w 305     250000 cpu-clock:ppp:  1f f+0x24 (/app)\n", "--thread 305",
    "f 250000\n" },
  { "number-in-name", "Worker 2  4101 cycles:\n\t1 f (/app)\n", "--thread 4101", "f 1\n" },
  { "module-offset", "app 7 1.5: 2 cycles:\n\t1 [unknown] (/lib.so+0x1f0)\n", NULL, "[lib.so] 2\n" },
  { "no-break-spaces", "app\u00a07 1.5: 2 cycles:\n\t1 f (/app)\n\t2\u00a0g+0x1\u00a0(/app)\n", NULL,
    "g;f 2\n" },
  { "kinds-of-core", "app 7 1.0: 1 armv8_cortex_a55/cycles/P:\napp 7 2.0: 99 armv8_cortex_a76/cycles/P:\n",
    "--metric period", "[unknown] 100\n" },
  { "two-events", "app 7 1.0: 1 cpu/cycles/P:\napp 7 2.0: 5 cpu/instructions/P:\n", "--metric instructions",
    "[unknown] 5\n" },
  { "two-codes", "app 7 1.0: 1 cpu/event=0x3c/:\napp 7 2.0: 5 cpu/event=0xc0/:\n", NULL, "[unknown] 1\n" },
  { "options", "app 7 1.0: 4 cpu-clock/period=4,no-inherit/:\n", "--metric cpu", "[unknown] 4\n" },
  { "software-clock", "app 7 1.0: 4 software/task-clock/P:\n", "--metric cpu", "[unknown] 4\n" },
  { "off-cpu-samples",
    "app 7 1.0: 8 offcpu-time:\n\t1 wait (/app)\n\napp 7 2.0: 1 cpu-clock:\n\t2 f (/app)\n",
    "--metric wall --state off", "wait 8\n" },
  { "made-up-time", SAMPLE "app 7 18446744069.414584: 5 offcpu-time:\n\t1 f (/app)\n", "--metric offcpu-time",
    "f 5\n" },
};

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (EmberProfile) profile = ember_test_load_data (self->text, -1);

  g_assert_cmpstr (profile->format_id, ==, "perf");
  ember_assert_folded (profile, self->options, self->expected);
}

static EmberProfile *
load_fixture (const char *name)
{
  g_autofree char *relative = g_strconcat ("loaders/perf/fixtures/", name, NULL);

  return ember_test_load (ember_test_get_source (relative));
}

static void
test_awkward_names (void)
{
  g_autoptr (EmberProfile) threads = load_fixture ("thread-names.txt");
  g_autoptr (EmberProfile) symbols = load_fixture ("symbols.txt");
  g_autoptr (EmberProfile) hybrid = load_fixture ("hybrid.txt");
  g_autoptr (EmberProfile) missing = load_fixture ("missing-stacks.txt");

  g_assert_cmpuint (threads->n_threads, ==, 4);
  g_assert_cmpstr (threads->threads[1].name, ==, "GC Thread 3 12");
  g_assert_cmpstr (threads->threads[3].name, ==, "#1 job: a;b");
  g_assert_cmpuint (ember_profile_find_string (symbols, "(anonymous namespace)::run(void (*)(int))"), !=,
                    EMBER_NONE);
  ember_assert_folded (hybrid, "--metric cycles", "work 5300\n");
  ember_assert_folded (hybrid, "--metric samples", "work 2\n");
  ember_assert_folded (hybrid, "--metric instructions", "work 70000\n");
  ember_assert_folded (missing, NULL,
                       "[ld-2.35.so] 40\n[unknown] 6000\n[unknown];[kernel.kallsyms] 70000\nmain 500\n"
                       "native_write_msr 3\n");
}

static void
test_off_cpu (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("app 7 0.000000010: PERF_RECORD_SWITCH IN\n"
                            "app 7 0.000000020: 1 cs:\n\t1 sleep (/app)\n\n"
                            "app 7 0.000000021: PERF_RECORD_SWITCH OUT\n"
                            "app 7 0.000000051: PERF_RECORD_SWITCH IN\n"
                            "app 7 0.000000055: 9 cpu-clock:u:\n\t2 spin (/app)\n\n"
                            "app 7 0.000000060: PERF_RECORD_SWITCH OUT preempt\n"
                            "app 7 0.000000064: PERF_RECORD_SWITCH IN\n"
                            "app 7 0.000000070: PERF_RECORD_SWITCH OUT\n",
                            -1);

  ember_assert_states (profile, "[unknown];wait_cpu 4\nsleep;blocked 30\nspin;running 9\n");
  ember_assert_folded (profile, "--range 0ns:21ns", "sleep 10\n");
  ember_assert_folded (profile, "--metric samples", "spin 1\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
assert_frame (EmberProfile *profile, const char *name, EmberCategory category, const char *module, guint line)
{
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);
  const EmberFrame *frame = &profile->frames[ember_test_get_row (table, name)->frame];

  g_assert_cmpint (frame->category, ==, category);
  g_assert_cmpstr (ember_profile_get_string (profile, frame->module), ==, module);
  g_assert_cmpuint (frame->line, ==, line);
}

static void
test_frames (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("# cmdline : perf record -g\n"
                                                           "app 7 1.0: 1 cycles:\n"
                                                           "\tffffffffc0001000 xfs_read+0x1 ([xfs])\n"
                                                           "\t7f00 Shop.run (/tmp/perf-7.map)\n"
                                                           "\t12 first (inlined)\n"
                                                           "\t11 second+0x7a\n  add.h:35 (inlined)\n"
                                                           "\t10 main+0x1 (/opt/app)\n  app.c:9\n",
                                                           -1);

  assert_frame (profile, "xfs_read", EMBER_CATEGORY_KERNEL, "[xfs]", 0);
  assert_frame (profile, "Shop.run", EMBER_CATEGORY_JIT, "perf-7.map", 0);
  assert_frame (profile, "first", EMBER_CATEGORY_INLINED, "app", 0);
  assert_frame (profile, "second", EMBER_CATEGORY_INLINED, "app", 35);
  assert_frame (profile, "main", EMBER_CATEGORY_CODE, "app", 9);
  g_assert_cmpstr (ember_test_get_fact (profile, "command"), ==, "perf record -g");
}

static void
test_warnings (void)
{
  static const char *const texts[][2] = {

    { SAMPLE "\t2 main (/app)\n", "frame of no sample: 1 of 5" },
    { SAMPLE "app 7 2.0: PERF_RECORD_LOST lost 9\n", "perf lost: 9 of 10 (90%)" },
    { "app 7 1.0: 10 cycles:\n\t1 leaf (/app)\n\t?? (/app)\n\t2 main (/app)\n", "no frames: 1 of 4" },
    { SAMPLE "Segmentation fault\n", "no part of a sample: 1 of 5" },
    { SAMPLE "app 7 2.0: 0 cycles:u:\n", "count twice" },
    { SAMPLE "app 7 2.0: 1 context-switches:\n", "--show-switch-events" },
    { SAMPLE "app 7 2.0: PERF_RECORD_SWITCH IN\n", "cpu-clock" },
  };

  ember_assert_refused (SAMPLE, strlen (SAMPLE) - 5, EMBER_ERROR_DAMAGED, "cut short");
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_data (texts[i][0], -1);

      ember_assert_folded (profile, NULL, "main;leaf 10\n");
      g_assert_true (ember_test_has_warning (profile, texts[i][1]));
    }
}

/* Of 100 samples 1 ms apart, the first @count have @frames and the others are whole. */
static EmberProfile *
load_mixed (guint count, const char *frames, guint period_ns)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 100; i++)
    g_string_append_printf (text, "app 7 1.%03u: %u cpu-clock:\n%s\n", i, period_ns,
                            i < count ? frames
                                      : "\t1 f (/app)\n\t2 main (/app)\n\t3 [unknown] ([unknown])\n");

  return ember_test_load_data (text->str, -1);
}

static void
test_flaws (void)
{
  const guint ms = 1000000;
  g_autoptr (GString) deep = g_string_new (NULL);
  g_autoptr (EmberProfile) broken = load_mixed (48, "\t1 f (/app)\n\t9 [unknown] ([unknown])\n", ms);
  g_autoptr (EmberProfile) few = load_mixed (2, "\t1 f (/app)\n", ms);
  g_autoptr (EmberProfile) stripped = load_mixed (47, "\t1 [unknown] (/lib/libz.so)\n\t2 main (/app)\n", ms);
  g_autoptr (EmberProfile) too_long = load_mixed (0, "", 2 * ms);
  g_autoptr (EmberProfile) truncated = NULL;

  for (guint i = 0; i < 127; i++)
    g_string_append (deep, "\t1 f (/app)\n");
  truncated = load_mixed (30, deep->str, ms);

  g_assert_true (ember_test_has_warning (broken, "broken stacks: 48 of 100 (48%)"));
  g_assert_true (ember_test_has_warning (broken, "--call-graph dwarf"));
  g_assert_cmpstr (ember_test_get_fact (few, "broken_stacks"), ==, "2 of 100 (2%)");
  g_assert_cmpuint (few->warnings->len, ==, 0);
  g_assert_true (ember_test_has_warning (stripped, "47 of 100 (47%). More of them are in libz.so"));
  g_assert_true (ember_test_has_warning (too_long, "contradict their times: 100 of 100"));
  g_assert_true (ember_test_has_warning (truncated, "127 frames: 30 of 100"));
}

static void
test_one_place_for_each_function (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("app 7 1.0: 1 cycles:\n\t1 f (/app)\n  vector.h:90\n\n"
                            "app 7 2.0: 1 cycles:\n\t2 f (/app)\n  app.c:3\n\n"
                            "app 7 3.0: 1 cycles:\n\t3 f (/app)\n  app.c:4\n\n"
                            "app 7 4.0: 1 cycles:\n\t4 f (/app)\n  ??:0\n\n"
                            "app 7 5.0: 1 cycles:\n\t5 f (inlined)\n\t6 g (/lib.so)\n\n"
                            "app 7 5.5: 1 cycles:\n\t7 read (inlined)\n\t6 g (/lib.so)\n\n"
                            "app 7 6.0: 1 cycles:\n\tffffffff81000000 lock (inlined)\n\tffffffff81000000 "
                            "read ([kernel.kallsyms])\n",
                            -1);
  guint line_sum = 0;

  for (guint32 i = 0; i < profile->n_frames; i++)
    if (g_str_equal (ember_profile_get_frame_name (profile, i), "f"))
      {
        g_assert_cmpstr (ember_profile_get_string (profile, profile->frames[i].file), ==, "app.c");
        g_assert_cmpstr (ember_profile_get_string (profile, profile->frames[i].module), ==, "app");
        line_sum += profile->frames[i].line;
      }

  g_assert_cmpuint (line_sum, ==, 3 + 4);
  assert_frame (profile, "read (lib.so)", EMBER_CATEGORY_INLINED, "lib.so", 0);
  assert_frame (profile, "lock", EMBER_CATEGORY_KERNEL, "[kernel.kallsyms]", 0);
}

/* The padding moves the border between the parts over every byte of a sample. */
static void
test_parts (void)
{
  const guint n_samples = 40000;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n_samples; i++)
    g_string_append (text, SAMPLE);

  for (gsize padding = 0; padding < strlen (SAMPLE); padding++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_data (g_string_append (text, "\n\n")->str, -1);

      ember_assert_folded (profile, "--metric samples", "main;leaf 40000\n");
      g_assert_cmpuint (profile->warnings->len, ==, 0);
    }
}

static void
test_late_latin1 (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  while (text->len <= EMBER_INPUT_HEAD_SIZE)
    g_string_append (text, SAMPLE);

  profile =
      ember_test_load_data (g_string_append (text, "app 8 2.0: 1 cycles:\n\t1 caf\xe9 (/app)\n")->str, -1);
  ember_assert_folded (profile, "--thread 8", "café 1\n");
}

/* Loads a hardware trace with @script as the only perf there is; with NULL, there is none. */
static EmberProfile *
load_with_perf (const char *script, EmberJob *job, GError **error)
{
  static const char trace[] = "PERFILE2\x10\0\0\0\0\0\0\0\x46\0\0\0\0\0\x08\0";
  g_autofree char *data = ember_test_write ("a b; c.data", trace, sizeof trace - 1);
  g_autofree char *text = g_strconcat ("#!/bin/sh\nPATH=/usr/bin:/bin\n", script, NULL);
  g_autofree char *program = ember_test_write ("perf", text, -1);
  g_autofree char *folder = g_path_get_dirname (program);
  g_autofree char *old_path = g_strdup (g_getenv ("PATH"));
  EmberProfile *profile;

  g_assert_no_errno (g_chmod (program, script != NULL ? 0700 : 0600));
  g_setenv ("PATH", folder, TRUE);
  profile = ember_load ((const char *[]){ data, NULL }, NULL, job, error);
  g_setenv ("PATH", old_path, TRUE);

  return profile;
}

static void
test_perf_fails (void)
{
  g_autoptr (GError) missing = NULL;
  g_autoptr (GError) failed = NULL;
  g_autoptr (EmberProfile) partial =
      load_with_perf ("test -f \"$3\" && echo '" SAMPLE "'; exit 1", NULL, NULL);

  g_assert_null (load_with_perf (NULL, NULL, &missing));
  ember_assert_failure (missing, EMBER_ERROR_UNSUPPORTED, "perf script --ns");

  g_assert_null (load_with_perf ("echo incompatible file format >&2; exit 1", NULL, &failed));
  g_assert_nonnull (strstr (failed->message, "incompatible file format"));

  ember_assert_folded (partial, NULL, "main;leaf 10\n");
  g_assert_true (ember_test_has_warning (partial, "Only a part"));
}

/* This perf prints a sample only if it may read any user's file, and knows of no server. */
static void
test_perf_stays_offline (void)
{
  g_autoptr (EmberProfile) profile = NULL;

  g_setenv ("DEBUGINFOD_URLS", "file:///nonexistent", TRUE);
  profile = load_with_perf ("test \"$4\" = --force -a -z \"${DEBUGINFOD_URLS-unset}\" && echo '" SAMPLE "'",
                            NULL, NULL);
  g_unsetenv ("DEBUGINFOD_URLS");

  ember_assert_folded (profile, NULL, "main;leaf 10\n");
}

static gpointer
cancel_once_started (gpointer cancellable)
{
  g_autofree char *sign = ember_test_dup_scratch ("a b; c.data.started");

  while (!g_file_test (sign, G_FILE_TEST_EXISTS))
    g_usleep (1000);

  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);
  g_autoptr (GError) error = NULL;
  GThread *thread = g_thread_new ("cancel", cancel_once_started, cancellable);

  g_assert_null (load_with_perf ("touch \"$3.started\"; exec sleep 1000", job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

/* A cut between two frames cannot be told from a file that ends without a blank line. */
static void
test_every_cut (gconstpointer sample)
{
  g_autofree char *text = g_strconcat (sample, sample, NULL);
  gsize size = strlen (sample);

  for (gsize kept = size + 1; kept < 2 * size; kept++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_data (text, kept);

      if (text[kept - 1] == '\n' || text[kept - 1] == ')')
        continue;

      ember_assert_cut_after (profile, size);
      g_assert_cmpint (ember_test_get_total (profile, "--metric samples"), ==, 1);
    }
}

static void
test_forced (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  for (guint i = 0; i < 1000; i++)
    g_string_append (text, "What the program printed\n");
  path = ember_test_write ("log", g_string_append (text, SAMPLE)->str, -1);

  profile = ember_load ((const char *[]){ path, NULL }, &(EmberLoadOptions){ "perf" }, NULL, &error);
  g_assert_no_error (error);
  ember_assert_folded (profile, NULL, "main;leaf 10\n");
}

static void
test_replaced_under_perf (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (load_with_perf ("/bin/cp \"$3\" \"$3.new\"; /bin/mv \"$3.new\" \"$3\"; echo '" SAMPLE "'",
                                 NULL, &error));
  g_assert_nonnull (strstr (error->message, "was replaced while it was read"));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/perf/read/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  g_test_add_func ("/perf/awkward-names", test_awkward_names);
  g_test_add_func ("/perf/off-cpu", test_off_cpu);
  g_test_add_func ("/perf/frames", test_frames);
  g_test_add_func ("/perf/warnings", test_warnings);
  g_test_add_func ("/perf/parts", test_parts);
  g_test_add_func ("/perf/late-latin1", test_late_latin1);
  g_test_add_func ("/perf/data/perf-stays-offline", test_perf_stays_offline);
  g_test_add_func ("/perf/data/perf-fails", test_perf_fails);
  g_test_add_func ("/perf/data/cancel", test_cancel);
  g_test_add_data_func ("/perf/cut/call-chains", SAMPLE, test_every_cut);
  g_test_add_data_func ("/perf/cut/one-line", "app 7 1.0: 10 cycles: 1f leaf (/app)\n", test_every_cut);
  g_test_add_func ("/perf/forced", test_forced);
  g_test_add_func ("/perf/flaws", test_flaws);
  g_test_add_func ("/perf/one-place-for-each-function", test_one_place_for_each_function);
  g_test_add_func ("/perf/data/replaced-under-perf", test_replaced_under_perf);

  return g_test_run ();
}
