/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The container, and the kernel's events. */

#include "../ember-test-loading.h"
#include "ember-test-events.h"
#include "ember-test-pack.h"
#include "ember-test-perfetto.h"

#define WAIT_STATES "draw;running 15\nframe;blocked 40\nframe;running 45\nframe;wait_cpu 15\n"

/* Thread 10 waits for 11, which has no calls, and then for an interrupt. */
static GString *
write_wait (void)
{
  GString *trace = g_string_new (NULL);

  ember_test_perfetto_thread (trace, 10, 10, "shop");
  ember_test_perfetto_mark (trace, 100, 10, "B|10|frame");
  ember_test_perfetto_mark (trace, 200, 10, "E");
  ember_test_perfetto_mark (trace, 200, 10, "B|10|draw");
  ember_test_perfetto_mark (trace, 215, 10, "E|10");
  ember_test_perfetto_switch (trace, 110, 0, 10, 'S', 11);
  ember_test_perfetto_waking (trace, 140, 0, 11, 10);
  ember_test_perfetto_waking (trace, 142, 0, 12, 10);
  ember_test_perfetto_switch (trace, 150, 0, 11, 'R', 10);
  ember_test_perfetto_switch (trace, 160, 0, 10, 'D', 0);
  ember_test_perfetto_waking (trace, 170, 0, EMBER_TEST_INTERRUPT, 10);
  ember_test_perfetto_switch (trace, 175, 0, 0, 'R', 10);
  return trace;
}

static void
test_scheduler (void)
{
  g_autoptr (GString) trace = write_wait ();
  g_autoptr (EmberProfile) profile = ember_test_load_data (trace->str, trace->len);

  ember_assert_states (profile, WAIT_STATES);
  ember_assert_folded (profile, "--metric cpu --thread shop", "draw 15\nframe 45\n");
  ember_assert_dump (wakeups, profile, "t10 140 by t11\nt10 170 by an interrupt\n");
  ember_assert_folded (profile, "--follow-waits", "draw 15\nframe 70\nframe;[woken by thread 11] 30\n");
  g_assert_cmpstr (profile->threads[0].process_name, ==, "shop");
  g_assert_null (ember_test_get_fact (profile, "interrupt_wakeups"));
}

/* The same as columns. Who is on the CPU carries over from one bundle to the next. */
static void
test_compact (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "1{1:1 4{5:'shop' 5:'io' 1:[90 20] 2:[1 1] 3:[10 11] 6:[0 1]}}",
      "1{1:1 4{1:[150 10 15] 2:[0x100 2 0] 3:[10 0 10] 7:[140 30] 8:[10 10] 12:[1 0x11]}}",
      "1{1:0 2{1:100 2:10 3{2:'B|10|frame'}} 2{1:200 2:10 3{2:'E'}} 2{1:200 2:10 3{2:'B|10|draw'}}"
      "  2{1:215 2:10 3{2:'E'}} 2{1:216 11{1:300000 2:1}} 2{1:217 13{1:1}}}",
      NULL);

  ember_assert_states (profile, WAIT_STATES);
  ember_assert_dump (wakeups, profile, "t10 140 by t11\nt10 170 by an interrupt\n");
  ember_assert_dump (counters, profile, "- CPU 1 frequency [kHz]: 216=300000\n");
  g_assert_cmpstr (profile->threads[1].name, ==, "io");
  g_assert_cmpstr (ember_test_get_fact (profile, "unread_kernel_events"), ==, "1 of 13 (8%)");
}

static void
test_only_states (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:2 12{26{1:1 2:'mutex_lock'}} 1{1:0 2{1:141 2:11 18{1:10 2:1 3:0}}"
      "  4{5:'shop' 5:'io' 1:[100 10 40 5] 2:[0 2 0x402 1] 3:[10 11 10 0] 6:[0 1 0 0] 7:[140] 8:[10]}}",
      NULL);

  ember_assert_states (profile, "io;(sleeping);blocked 5\nio;running 40\n"
                                "shop;(waiting for a CPU);wait_cpu 10\n"
                                "shop;mutex_lock;(uninterruptible);blocked 30\nshop;running 15\n");
  g_assert_true (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
}

/* More runs overlap than the merge has room for at first, and events of equal time keep the file's order. */
static void
test_many_cpus (void)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  for (guint cpu = 40; cpu-- > 0;)
    ember_test_perfetto_packet (
        trace,
        "1{1:%u 2{1:%u 2:7 3{2:'B|7|f'}} 2{1:%u 2:7 3{2:'E'}} 2{1:%u 2:7 3{2:'B|7|f'}}"
        " 2{1:%u 2:7 3{2:'E'}}}",
        cpu, 10 * cpu, 10 * cpu + 3, 1000 + 10 * cpu, 1000 + 10 * cpu + 4);
  ember_test_perfetto_packet (trace, "1{1:40 2{1:3 2:7 3{2:'B|7|g'}} 2{1:5 2:7 3{2:'E'}}}");

  profile = ember_test_load_data (trace->str, trace->len);
  ember_assert_folded (profile, NULL, "f 280\ng 2\n");
}

static void
test_doubts (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "1{1:0 3:1 2{1:10 2:7 3{2:'B|7|stale'}} 2{1:60 2:7 3{2:'B|7|work'}} 2{1:70 2:7 3{2:'E'}}"
      "  4{7:[65] 8:[9]}}",
      "98:5 1{1:0 2{1:62 2:7 3{2:'B|7|in a guest'}}}", "8:50 69{2:1}", NULL);
  g_autoptr (GError) error = NULL;

  ember_assert_folded (profile, NULL, "work 10\n");
  g_assert_true (ember_test_has_warning (profile, "The kernel lost events"));
  g_assert_true (ember_test_has_warning (profile, "other machines left out: 1 of 3"));
  g_assert_cmpstr (ember_test_get_fact (profile, "stale_kernel_events"), ==, "1 of 4 (25%)");
  g_assert_nonnull (ember_test_get_fact (profile, "interrupt_wakeups"));

  ember_profile_fail_lacking (profile, EMBER_FEATURE_WAKEUPS, "No wakeups.", &error);
  ember_assert_failure (error, EMBER_ERROR_USAGE, "sched/sched_waking");
}

/* An old kernel's clock is 1000 behind, and from 500 on 1100. Marks and track events pair apart. */
static void
test_both_kinds_of_calls (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_perfetto_load ("60{1:1 4{1:7 2:7}}", "8:1050 11{9:1 11:1 23:'task'}", "8:1300 11{9:2 11:1}",
                                "1{1:0 5:2 6:200 7:1200 2{1:10 2:7 3{2:'E'}} 2{1:100 2:7 3{2:'B|7|mark'}}}",
                                "1{1:0 5:2 6:500 7:1600 2{1:600 2:7 3{2:'E'}}}", NULL);

  ember_assert_folded (profile, NULL, "mark 400\ntask 50\ntask;mark 200\n");
  g_assert_cmpstr (ember_test_get_fact (profile, "stray_ends"), ==, "1 of 3 (33%)");
}

static void
test_frames (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "8:10 76{3{1:1 4:7}}", "8:26 76{5{1:1}}", "8:11 76{4{1:2 2:90 4:7 5:'Main' 9:0xc0}}", "8:50 76{5{1:2}}",
      "8:30 76{4{1:3 2:91 4:7 9:0x80}}", "8:60 76{5{1:3}}", "8:40 76{2{1:4 2:92 3:5 7:1}}", "8:45 76{5{1:4}}",
      "2{1{1:7 3:'org.example.shop' 3:'--flag'}}", NULL);

  ember_assert_dump (markers, profile,
                     "p5 Display frame 40..45 {vsync: 92}\n"
                     "p7 Frame 30..60 {cause: buffer stuffing, vsync: 91}\n"
                     "p7 Janky frame 11..50 {cause: app missed its deadline, buffer stuffing, layer: Main, "
                     "vsync: 90}\n");
  g_assert_cmpstr (profile->events.marker_tracks[0].title, ==, "Frames");
  g_assert_cmpstr (profile->events.marker_tracks[0].owner.process_name, ==, "org.example.shop");
  g_assert_null (ember_test_get_fact (profile, "unmatched_marker_ends"));
}

static void
append_compressed (GString *trace, guint field, gconstpointer data, gsize size)
{
  g_autoptr (GString) packet = g_string_new (NULL);

  ember_test_perfetto_put_bytes (packet, field, data, size);
  ember_test_perfetto_put_bytes (trace, 1, packet->str, packet->len);
}

static void
test_compressed (void)
{
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 0);
  g_autoptr (GString) packets = write_wait ();
  g_autoptr (GBytes) zstd = ember_test_compress ("zstd", packets->str, packets->len);
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (EmberProfile) from_zstd = NULL;
  g_autoptr (EmberProfile) from_zlib = NULL;
  g_autofree char *deflated = g_malloc (2 * EMBER_INPUT_HEAD_SIZE);
  gsize n_read, size;

  append_compressed (trace, 133, g_bytes_get_data (zstd, NULL), g_bytes_get_size (zstd));
  append_compressed (trace, 50, "x\x9c damaged", 10);
  from_zstd = ember_test_load_data (trace->str, trace->len);
  ember_assert_states (from_zstd, WAIT_STATES);
  g_assert_true (ember_test_has_warning (from_zstd, "Damaged compressed packets: 1 of 2"));

  /* The only packet is longer than what detection sees. */
  while (packets->len < EMBER_INPUT_HEAD_SIZE)
    ember_test_perfetto_packet (packets, "10:1 900{1:'of a kind that is not read'}");
  g_converter_convert (G_CONVERTER (zlib), packets->str, packets->len, deflated, 2 * EMBER_INPUT_HEAD_SIZE,
                       G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL);
  append_compressed (g_string_truncate (trace, 0), 50, deflated, size);
  from_zlib = ember_test_load_data (trace->str, trace->len);
  ember_assert_states (from_zlib, WAIT_STATES);
}

static void
test_damage (void)
{
  g_autoptr (GString) trace = write_wait ();
  gsize whole = trace->len;
  g_autoptr (EmberProfile) garbled = NULL;

  ember_test_perfetto_mark (trace, 300, 10, "B|10|late");
  for (gsize size = whole + 1; size < trace->len; size++)
    {
      g_autoptr (EmberProfile) cut = ember_test_load_data (trace->str, size);

      ember_assert_states (cut, WAIT_STATES);
      ember_assert_cut_after (cut, whole);
    }

  ember_test_perfetto_put_bytes (g_string_truncate (trace, whole), 1, "\x50\x01\x5f", 3);
  g_string_append (trace, "no packet");
  garbled = ember_test_load_data (trace->str, trace->len);
  g_assert_true (ember_test_has_warning (garbled, "Malformed packets left out: 1 of 13"));
  g_assert_true (ember_test_has_warning (garbled, "The file is damaged after"));
}

static void
test_refusals (void)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (EmberProfile) text = ember_test_load_data ("\n\nP;P;P;P 1\n", -1);

  ember_test_perfetto_switch (trace, 10, 0, 7, 'S', 8);
  ember_assert_refused (trace->str, trace->len, EMBER_ERROR_EMPTY, "track_event");
  ember_test_perfetto_packet (trace, "10:1 56{1:7}");
  ember_assert_refused (trace->str, trace->len, EMBER_ERROR_UNSUPPORTED, "Java heap dumps");
  ember_assert_refused (trace->str, trace->len - 1, EMBER_ERROR_DAMAGED, "cut short");

  /* Text that begins with an empty line has the tag of a packet. */
  ember_assert_folded (text, NULL, "P;P;P;P 1\n");
}

/* Enough for many batches and two workers. Each packet depends on those before it, by its time and its name.
 */
static void
test_long (void)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (GString) huge = g_string_new (NULL);
  g_autofree char *padding = g_strnfill (1 << 20, 'x');
  g_autoptr (EmberProfile) profile = NULL;

  ember_test_perfetto_put_bytes (huge, 900, padding, strlen (padding));
  ember_test_perfetto_packet (trace, "10:1 13:1 6{1{1:6 2:0} 1{1:64 2:0 3:1}} 59{58:64 11{11:5}}");
  ember_test_perfetto_packet (trace, "10:1 60{1:5 4{1:10 2:10}}");

  for (guint i = 0; i < 20000; i++)
    {
      if (i % 5000 == 0)
        {
          ember_test_perfetto_packet (trace, "10:1 12{2{1:1 2:'part %u'}}", i / 5000);
          ember_test_perfetto_put_bytes (trace, 1, huge->str, huge->len);
        }

      /* The first has its fields in Perfetto's own order. */
      ember_test_perfetto_packet (trace, "8:7 13:2 11{9:1 10:1} 3:1000 10:1 79:10");
      ember_test_perfetto_packet (trace, "10:1 8:3 11{9:2}");
      ember_test_perfetto_mark (trace, 10 * i, 11, "B|10|draw");
      ember_test_perfetto_mark (trace, 10 * i + 2, 11, "E");
    }

  profile = ember_test_load_data (trace->str, trace->len);
  ember_assert_folded (profile, NULL, "draw 40000\npart 0 15000\npart 1 15000\npart 2 15000\npart 3 15000\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/perfetto/scheduler", test_scheduler);
  g_test_add_func ("/perfetto/compact", test_compact);
  g_test_add_func ("/perfetto/only-states", test_only_states);
  g_test_add_func ("/perfetto/many-cpus", test_many_cpus);
  g_test_add_func ("/perfetto/doubts", test_doubts);
  g_test_add_func ("/perfetto/both-kinds-of-calls", test_both_kinds_of_calls);
  g_test_add_func ("/perfetto/frames", test_frames);
  g_test_add_func ("/perfetto/compressed", test_compressed);
  g_test_add_func ("/perfetto/long", test_long);
  g_test_add_func ("/perfetto/damage", test_damage);
  g_test_add_func ("/perfetto/refusals", test_refusals);
  return g_test_run ();
}
