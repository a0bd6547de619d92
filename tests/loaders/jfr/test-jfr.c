/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "ember-test-events.h"
#include "ember-test-jfr.h"

#define TAKE "a.Shop.main;a.Shop$Cart.take"
#define READ "a.Shop.main;read;sys_read"

/* Within a chunk's header. */
#define MAJOR_VERSION 5
#define METADATA_OFFSET 31
#define STATE 64
#define FLAGS 67
#define FIRST_RECORD 68

typedef struct
{
  guint type; /* 0 ends a chunk, and a second 0 the file */
  const char *fields;
} Event;

#define EVENTS(...) ((const Event[]){ __VA_ARGS__, { 0 }, { 0 } })
#define NEXT_CHUNK                                                                                           \
  {                                                                                                          \
    0                                                                                                        \
  }
#define PERIOD                                                                                               \
  {                                                                                                          \
    JFR_SETTING, "2000 30 'period '10~ns"                                                                    \
  }

/* The chunks start at 1000 ns, 2000 ns and so on. */
static GString *
make_file (const Event *events)
{
  g_autoptr (GString) records = g_string_new (NULL);
  GString *file = g_string_new (NULL);

  for (gint64 start_ns = 1000; events->type != 0; start_ns += 1000, events++)
    {
      for (; events->type != 0; events++)
        ember_test_jfr_add (records, events->type, events->fields);
      ember_test_jfr_end_chunk (file, records, start_ns);
    }

  return file;
}

static EmberProfile *
load (const Event *events)
{
  g_autoptr (GString) file = make_file (events);

  return ember_test_load_data (file->str, (gssize) file->len);
}

static void
assert_metrics (const EmberProfile *profile, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint32 i = 0; i < profile->n_metrics; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "", profile->metrics[i].name);
  g_assert_cmpstr (names->str, ==, expected);
}

static void
test_names (void)
{
  g_autoptr (EmberProfile) profile = load (EVENTS (
      { JFR_EXECUTION, "2010 1 1 2" }, { JFR_EXECUTION, "2020 2 2 2" }, { JFR_EXECUTION, "2030 3 3 2" },
      { JFR_EXECUTION, "2040 1 4 2" }, { JFR_EXECUTION, "2050 1 0 2" }, { JFR_CUSTOM, "2060 1" },
      { JFR_JVM, "2000 '/srv/shop.jar~-v 70" }));

  assert_metrics (profile, "samples");
  ember_assert_folded (profile, "--by-thread",
                       "GC;" READ " 1\n"
                       "main;[unknown] 1\n"
                       "main;" TAKE " 1\n"
                       "main;a.Shop.main;a.Shop.𝑥;a.Shop.é 1\n"
                       "thread v31;[truncated];" TAKE ";a.Shop$$Lambda$9.run 1\n");
  g_assert_cmpstr (profile->threads[0].id, ==, "7");
  g_assert_cmpstr (profile->threads[0].process_id, ==, "70");
  g_assert_cmpstr (profile->threads[0].process_name, ==, "shop.jar");
  g_assert_true (ember_test_has_warning (profile, "truncated stacks: 1 of 5"));
  g_assert_cmpstr (ember_test_get_fact (profile, "unread_events"), ==, "1 of 6 (17%)");

  for (const EmberFrame *frame = profile->frames; frame < profile->frames + profile->n_frames; frame++)
    {
      const char *name = ember_profile_get_string (profile, frame->name);

      g_assert_cmpint (frame->category == EMBER_CATEGORY_KERNEL, ==, g_str_equal (name, "sys_read"));
      if (g_str_equal (name, "read"))
        g_assert_cmpstr (ember_profile_get_string (profile, frame->module), ==, "libc.so.6");
      if (g_str_equal (name, "a.Shop$Cart.take"))
        {
          g_assert_cmpstr (ember_profile_get_string (profile, frame->file), ==, "a/Shop.java");
          g_assert_true (frame->line == 20 || frame->line == 21);
        }
    }
}

/* A sample has the latest period before it, or else the first, wherever the settings are. */
static void
test_periods (void)
{
  g_autoptr (EmberProfile) profile = load (EVENTS (
      { JFR_EXECUTION, "2010 1 1 2" }, { JFR_NATIVE, "2020 1 3" }, NEXT_CHUNK,
      { JFR_EXECUTION, "2400 1 3 2" }, { JFR_EXECUTION, "2100 1 1 2" },
      { JFR_SETTING, "2200 30 'period '1~us" }, { JFR_SETTING, "2300 30 'period 'everyChunk" }, PERIOD));

  assert_metrics (profile, "cpu samples native-samples");
  ember_assert_folded (profile, NULL, TAKE " 20\n" READ " 1000\n");
  ember_assert_folded (profile, "--range 1050ns:1051ns", TAKE " 10\n");
  ember_assert_folded (profile, "--metric native-samples", READ " 1\n");
  g_assert_cmpuint (profile->n_threads, ==, 1);
  g_assert_nonnull (ember_test_get_fact (profile, "estimated_cpu"));
}

static void
test_cpu_time_sampler (void)
{
  g_autoptr (EmberProfile) profile = load (EVENTS (PERIOD, { JFR_EXECUTION, "2010 1 1 2" }, NEXT_CHUNK,
                                                   { JFR_CPU_TIME, "2010 3 1 60" }, { JFR_LOST, "2020 3" }));

  ember_assert_folded (profile, "--metric cpu", READ " 30\n");
  ember_assert_folded (profile, "--metric samples", READ " 1\n");
  g_assert_null (ember_test_get_fact (profile, "estimated_cpu"));
  g_assert_true (ember_test_has_warning (profile, "Lost samples: 3 of 4"));
}

/* The read lies within the wait for the lock, and the two are written in the order of their ends. */
static void
test_waits (void)
{
  g_autoptr (EmberProfile) profile =
      load (EVENTS (PERIOD, { JFR_SETTING, "2000 36 'threshold '20~ms" }, { JFR_EXECUTION, "2500 1 1 2" },
                    { JFR_FILE_READ, "1940 20 1 3 'a.db" }, { JFR_MONITOR, "1900 200 1 1 2 3" }));
  g_autoptr (EmberProfile) timeless =
      load (EVENTS ({ JFR_EXECUTION, "2500 1 1 2" }, { JFR_MONITOR, "2000 20 1 1 0 0" }));

  assert_metrics (profile, "wall cpu samples off-cpu");
  ember_assert_states (profile, TAKE ";blocked 90\n" TAKE ";running 10\n" READ ";blocked 10\n");
  ember_assert_folded (profile, "--metric off-cpu --range 15ns:25ns", TAKE " 5\n" READ " 5\n");
  ember_assert_dump (labels, profile,
                     "a.Shop$Cart.take {event: JavaMonitorEnter, class: a.Shop$Cart, previousOwner: GC}\n"
                     "a.Shop$Cart.take {event: JavaMonitorEnter, class: a.Shop$Cart, previousOwner: GC}\n"
                     "sys_read {event: FileRead, path: a.db}\n");
  g_assert_cmpint (profile->start_ns, ==, 950);
  g_assert_cmpstr (ember_test_get_fact (profile, "wait_threshold"), ==, "Those under 20 ms may be missing");

  assert_metrics (timeless, "samples off-cpu");
}

static void
test_async_profiler (void)
{
  g_autoptr (EmberProfile) both = load (EVENTS (
      { JFR_SETTING, "2000 39 'event 'itimer" }, { JFR_SETTING, "2000 30 'interval '0" },
      { JFR_SETTING, "2000 30 'wall '100" }, { JFR_EXECUTION, "2010 1 1 1" }, { JFR_EXECUTION, "2020 1 1 2" },
      NEXT_CHUNK, { JFR_WALL, "2000 1 3 3 4" }, { JFR_MONITOR, "2000 20 1 1 0 0" }));
  g_autoptr (EmberProfile) wall =
      load (EVENTS ({ JFR_SETTING, "2000 39 'event 'wall" }, { JFR_EXECUTION, "2010 1 3 3" }));
  g_autoptr (EmberProfile) cycles =
      load (EVENTS ({ JFR_SETTING, "2000 39 'event 'cycles" }, { JFR_SETTING, "2000 30 'interval '9" },
                    { JFR_EXECUTION, "2010 1 3 1" }));

  ember_assert_states (both, TAKE ";running 100\n" READ ";blocked 400\n");
  ember_assert_folded (both, "--range 1100ns:1300ns", READ " 200\n");
  ember_assert_folded (both, "--metric cpu", TAKE " 10000000\n");
  ember_assert_folded (both, "--metric samples", TAKE " 1\n");

  ember_assert_states (wall, READ ";blocked 50000000\n");
  ember_assert_folded (wall, "--metric samples --state off", READ " 1\n");

  assert_metrics (cycles, "samples");
  g_assert_cmpstr (cycles->metrics[0].event, ==, "cycles");
}

static void
test_allocations (void)
{
  g_autoptr (EmberProfile) buffers =
      load (EVENTS ({ JFR_TLAB, "2020 1 1 5 16 4096" }, { JFR_TLAB, "2010 1 3 6 24 0" }));
  g_autoptr (EmberProfile) both =
      load (EVENTS ({ JFR_TLAB, "2010 1 1 5 16 4096" }, NEXT_CHUNK, { JFR_ALLOCATION, "2010 1 3 3 700" }));

  ember_assert_folded (buffers, NULL, TAKE " 4096\n" READ " 24\n");
  ember_assert_dump (labels, buffers, "a.Shop$Cart.take {class: byte[]}\nsys_read {class: a.Shop[][]}\n");
  ember_assert_folded (both, "--split-by class", "class=a.Shop$$Lambda$9;" READ " 700\n");
}

static void
test_native_allocations (void)
{
  g_autoptr (EmberProfile) profile =
      load (EVENTS ({ JFR_MALLOC, "2010 1 3 4096 48" }, { JFR_ALLOCATION, "2010 1 1 3 700" }));

  ember_assert_folded (profile, "--metric native_alloc_space", READ " 48\n");
  ember_assert_folded (profile, "--metric alloc_space", TAKE " 700\n");
}

static void
test_markers_and_counters (void)
{
  g_autoptr (EmberProfile) profile =
      load (EVENTS ({ JFR_COLLECTION, "2100 40 3 'G1New 'Full" }, { JFR_CPU_LOAD, "2200 f0.25" },
                    { JFR_HEAP, "2100 900 300" }));

  ember_assert_dump (markers, profile, "- G1New 1050..1070 {gcId: 3, cause: Full}\n");
  ember_assert_dump (
      counters, profile,
      "- Heap committed [bytes]: 1050=900\n- Heap used [bytes]: 1050=300\n- JVM user CPU [%]: 1100=25\n");
  g_assert_cmpint (profile->start_ns, ==, 1000);
}

static void
test_malformed_events (void)
{
  g_autoptr (EmberProfile) profile =
      load (EVENTS ({ JFR_EXECUTION, "2010 1 1 2" }, { JFR_EXECUTION, "2010 1" },
                    { JFR_ALLOCATION, "2010 1 1 5 -1" }, { JFR_WALL, "2010 1 1 3 2000000000" },
                    { JFR_MONITOR, "-9000 20 1 1 0 0" }, { JFR_FILE_READ, "2000 2 1 1 x07" },
                    { JFR_FILE_READ, "2000 2 1 3 x02 2" }, { JFR_DATA_LOSS, "2000 5000" }));

  ember_assert_folded (profile, "--metric samples", TAKE " 1\n");
  g_assert_true (ember_test_has_warning (profile, "Damaged events: 5 of 7"));
  g_assert_true (ember_test_has_warning (profile, "The JVM dropped"));
  g_assert_true (profile->is_damaged);
}

static void
test_cut_short (void)
{
  g_autoptr (GString) file =
      make_file (EVENTS ({ JFR_EXECUTION, "2010 1 1 2" }, NEXT_CHUNK, { JFR_EXECUTION, "2010 1 3 2" }));
  gsize chunk_size = file->len / 2;

  for (gsize size = 4; size < chunk_size; size += 7)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_data (file->str, (gssize) (chunk_size + size - 3));

      ember_assert_refused (file->str, (gssize) size, EMBER_ERROR_DAMAGED, "cut short");
      ember_assert_folded (profile, NULL, TAKE " 1\n");
      ember_assert_cut_after (profile, chunk_size);
    }
}

static void
test_damaged_chunks (void)
{
  g_autoptr (GString) file =
      make_file (EVENTS ({ JFR_EXECUTION, "2010 1 1 2" }, NEXT_CHUNK, { JFR_EXECUTION, "2010 1 3 2" }));
  g_autoptr (EmberProfile) skipped = NULL;
  g_autoptr (EmberProfile) unfinished = NULL;
  gsize chunk_size = file->len / 2;

  file->str[chunk_size + STATE] = 2;
  g_string_append (file, "\x85\x80\x80");
  unfinished = ember_test_load_data (file->str, (gssize) file->len);
  ember_assert_folded (unfinished, NULL, TAKE " 1\n" READ " 1\n");
  g_assert_cmpuint (unfinished->warnings->len, ==, 1);
  g_assert_true (ember_test_has_warning (unfinished, "still recording"));

  file->str[METADATA_OFFSET] ^= 1;
  skipped = ember_test_load_data (file->str, (gssize) file->len);
  ember_assert_folded (skipped, NULL, READ " 1\n");
  g_assert_true (ember_test_has_warning (skipped, "Damaged chunks: 1 of 2"));

  file->str[chunk_size + FIRST_RECORD] = 0;
  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_DAMAGED, "after 0 bytes");
}

static void
test_refusals (void)
{
  g_autoptr (GString) file = make_file (EVENTS (PERIOD));

  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_EMPTY, "no samples");
  file->str[FLAGS] = 0;
  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_UNSUPPORTED, "not compressed");
  file->str[MAJOR_VERSION] = 0;
  ember_assert_refused (file->str, (gssize) file->len, EMBER_ERROR_UNSUPPORTED, "version 0.1");
}

/* Enough for several workers, which must hand the chunks over in order. */
static void
test_many_chunks (void)
{
  const gint64 n_chunks = 2000;
  g_autoptr (GString) file = g_string_new (NULL);
  g_autoptr (GString) records = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  for (gint64 i = 1; i <= n_chunks; i++)
    {
      g_autofree char *interval = g_strdup_printf ("2000 30 'interval '%d", (int) i);

      if (i % 2 == 1)
        {
          ember_test_jfr_add (records, JFR_SETTING, "2000 39 'event 'cpu");
          ember_test_jfr_add (records, JFR_SETTING, interval);
        }
      ember_test_jfr_add (records, JFR_EXECUTION, "2010 1 1 1");
      ember_test_jfr_end_chunk (file, records, 1000 * i);
    }

  g_assert_cmpuint (file->len, >, 2 << 20);
  profile = ember_test_load_data (file->str, (gssize) file->len);
  g_assert_cmpint (ember_test_get_total (profile, NULL), ==, n_chunks * n_chunks / 2);
}

/* The sum is that of the JDK's own reader. */
static void
test_real_lock (void)
{
  const char *path = ember_test_get_source ("loaders/jfr/fixtures/lock.jfr.gz");
  g_autoptr (EmberProfile) profile = ember_test_load (path);
  g_autofree char *summary = NULL;

  g_assert_cmpint (ember_test_get_total (profile, "--label class=shop.Inventory"), ==, 37894514930);
  g_assert_cmpint (ember_test_get_total (profile, "--metric cpu"), ==, 410000000);
  g_assert_cmpuint (profile->events.marker_tracks[0].n_markers, ==, 274);

  g_assert_cmpint (ember_test_run_cli (&summary, NULL, "summary", "--hide-idle", path, NULL), ==, 0);
  g_assert_nonnull (strstr (summary, "Inventory.reserve waits"));
}

static void
test_real_async_profiler (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/jfr/fixtures/async-cpu-wall.jfr.gz"));

  g_assert_cmpint (ember_test_get_total (profile, "--metric cpu"), ==, 620000000);
  g_assert_cmpint (ember_test_get_total (profile, NULL), ==, 55360000000);
  g_assert_cmpint (ember_test_get_total (profile, "--state off"), ==, 49540000000);
}

static void
test_wait_without_stack (void)
{
  g_autoptr (EmberProfile) profile = load (EVENTS ({ JFR_MONITOR, "2000 20 1 0 0 0" }));

  ember_assert_folded (profile, NULL, "[unknown] 10\n");
  g_assert_cmpint (profile->frames[profile->stacks[1].frame].category, ==, EMBER_CATEGORY_NOT_CODE);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/jfr/names", test_names);
  g_test_add_func ("/jfr/periods", test_periods);
  g_test_add_func ("/jfr/cpu-time-sampler", test_cpu_time_sampler);
  g_test_add_func ("/jfr/waits", test_waits);
  g_test_add_func ("/jfr/async-profiler", test_async_profiler);
  g_test_add_func ("/jfr/allocations", test_allocations);
  g_test_add_func ("/jfr/native-allocations", test_native_allocations);
  g_test_add_func ("/jfr/markers-and-counters", test_markers_and_counters);
  g_test_add_func ("/jfr/malformed-events", test_malformed_events);
  g_test_add_func ("/jfr/cut-short", test_cut_short);
  g_test_add_func ("/jfr/damaged-chunks", test_damaged_chunks);
  g_test_add_func ("/jfr/refusals", test_refusals);
  g_test_add_func ("/jfr/many-chunks", test_many_chunks);
  g_test_add_func ("/jfr/real-lock", test_real_lock);
  g_test_add_func ("/jfr/real-async-profiler", test_real_async_profiler);
  g_test_add_func ("/jfr/wait-without-stack", test_wait_without_stack);

  return g_test_run ();
}
