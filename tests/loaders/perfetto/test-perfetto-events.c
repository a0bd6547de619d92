/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Track events, with the sequences, clocks and tracks that they lean on. */

#include "../ember-test-loading.h"
#include "ember-test-events.h"
#include "ember-test-perfetto.h"

/* Sequence 1 writes on the track 1, of the thread 7 in the process 5. */
#define MAIN "10:1 13:1 59{11{11:1}} 60{1:1 4{1:5 2:7 5:'main'}}"

static void
test_tracks (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      MAIN, "10:1 8:1 11{9:2}", "10:1 8:10 11{9:1 23:'open'}", "10:1 8:20 11{9:1}", "10:1 8:30 11{9:2}",
      "10:1 8:25 11{9:3 23:'tap'}", "10:1 8:90 11{9:2 23:'never began'}",
      /* Described later, and out of order. */
      "8:60 11{9:2 11:2}", "8:40 11{9:1 11:2 23:'decode'}", "60{1:2 4{1:5 2:8}}",
      "8:5 11{9:1 11:3 23:'fade'}", "8:15 11{9:2 11:3}", "8:12 11{9:1 11:4 23:'fetch'}",
      "8:14 11{9:3 11:99 23:'boot'}", "60{1:3 5:1}", "60{1:4 5:5 2:'Network'}", "60{1:5 3{1:5 6:'shop'}}",
      NULL);

  ember_assert_folded (profile, "--thread main", "open 10\nopen;[unknown] 10\n");
  ember_assert_folded (profile, "--thread 8 --range 0ns:35ns", "decode 5\n");
  ember_assert_dump (markers, profile,
                     "- boot 14..14\np5 fetch 12..60+ {track: Network}\nt7 fade 5..15\nt7 tap 25..25\n");
  g_assert_cmpstr (profile->threads[0].process_name, ==, "shop");
}

static void
test_sandboxes (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      MAIN, "60{1:2 4{1:6 2:7 5:'sandboxed'}}", "10:1 8:10 11{9:1 23:'a'}", "8:15 11{9:1 11:2 23:'b'}",
      "10:1 8:20 11{9:2}", "8:35 11{9:2 11:2}", "1{2{1:16 4{2:7 4:1}}}", NULL);

  ember_assert_states (profile, "a;blocked 4\na;running 6\nb;unknown 20\n");
  ember_assert_folded (profile, "--thread sandboxed", "a 10\nb 20\n");
  ember_assert_folded (profile, "--thread=#2", "b 20\n");
}

static void
test_sequences (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 8:1 13:2 11{9:1 11:1 10:1}", MAIN, "10:2 13:1 12{2{1:1 2:'of another'}}",
      "10:1 8:10 13:2 11{9:1 10:1} 12{2{1:1 2:'read'}}", MAIN,
      "10:1 8:20 13:2 11{9:1 10:1} 12{2{1:1 2:'parse'}}", "10:1 8:25 13:2 11{9:2}",
      "10:1 8:26 13:2 42:1 11{9:1 10:1}", "10:1 8:30 11{9:2}", NULL);

  ember_assert_folded (profile, NULL, "read 15\nread;parse 5\n");
  g_assert_true (ember_test_has_warning (profile, "earlier ones were lost: 2 of 9"));
}

/* Clock 64 counts steps of 10 ns and leads to MONOTONIC, which stands still for 500 ns at 2000. */
static void
test_clocks (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "6{1{1:3 2:1000} 1{1:6 2:5000}}", "6{1{1:3 2:2000} 1{1:6 2:6500}}",
      "10:1 13:1 59{58:64} 6{1{1:64 2:7 3:1 4:10} 1{1:3 2:1500}}", "10:2 6{1{1:64 2:0} 1{1:3 2:0}}",
      "10:1 8:10 60{1:9}", "10:1 8:10 11{9:3 23:'a'}", "10:1 8:40 11{9:3 23:'b'}",
      "10:1 8:900 58:3 11{9:3 23:'c'}", "10:2 8:77 11{9:3 23:'d'}", "10:2 8:88 58:9 11{9:3 23:'e'}",
      "10:2 11{9:3 23:'untimed'}", NULL);
  g_autoptr (EmberProfile) monotonic =
      ember_test_perfetto_load ("6{1{1:3 2:1000} 1{1:6 2:5000} 2:3}", "1{2{1:5010 2:7 3{2:'I|7|a'}}}", NULL);

  ember_assert_dump (markers, profile,
                     "- a 5700..5700\n- b 6600..6600\n- c 4900..4900\n- d 77..77\n- e 88..88\n");
  g_assert_true (ember_test_has_warning (profile, "without a usable time left out: 1 of 6"));
  ember_assert_dump (markers, monotonic, "t7 a 1010..1010\n");
}

static void
test_counters (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 13:1 59{11{11:1 31:2}} 60{1:1 4{1:5 2:7}}", "60{1:2 5:1 8{1:1 4:10 5:1}}",
      "60{1:3 5:1 2:'Sent' 8{3:3 4:2 5:1}}", "10:1 8:100 11{9:1 23:'outer' 12:50}",
      "10:1 8:110 11{9:4 11:3 30:4}", "10:1 8:120 11{9:1 23:'inner' 31:[3 2] 12:[-1 1] 45:4 46:0.5}",
      "10:1 8:160 11{9:2 12:3}", "10:1 8:200 11{9:2 12:1}", "10:1 13:1 8:210 11{9:4 11:3 30:1}",
      "8:220 11{9:4 11:4 44:-2.5}", "60{1:4 10:'Load' 8{6:'%'}}", NULL);

  ember_assert_folded (profile, "--metric cpu", "outer 20\nouter;inner 30\n");
  ember_assert_dump (counters, profile, "- Load [%]: 120=0.5 220=-2.5\nt7 Sent [bytes]: 110=8 120=6 210=2\n");
}

static void
test_labels (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      MAIN, "10:1 12{1{1:1 2:'gfx'} 3{1:1 2:'url'} 29{1:1 2:'/a'} 4{1:1 2:'x.cc' 3:'Post'}}",
      "10:1 8:1 11{9:1 23:'a' 3:1 22:'ui' 4{1:1 17:1} 4{10:'n' 4:-3} 4{10:'p' 7:255} 4{10:'r' 5:0.1} 5{1:1}}",
      "10:1 8:2 11{9:2 3:1 4{10:'n' 3:4} 4{10:'ok' 2:1}}",
      "10:1 8:3 11{9:1 23:'b' 4{10:'d' 11{10:'e' 11{10:'f' 6:'\"'}} 11{10:'l' 12{4:1} 12{11{10:'k' 2:0}}}}}",
      "10:1 8:4 11{9:1 23:'c' 4{10:'data' 9:'{\"type\": \"click\"}'} 4{10:'bad' 9:'{oops'}"
      "  4{10:'old' 8{1:1 2:'x' 2:'y' 3{5:1} 3{1:2 4{8:'z'}}}}}",
      "10:1 8:9 11{9:2}", NULL);

  ember_assert_dump (
      labels, profile,
      "a {category: gfx,ui, src_file: x.cc, src_func: Post, url: /a, p: 0xff, r: 0.1, n: 4, ok: true}\n"
      "b {d.e.f: \", d.l: [1,{\"k\":false}]}\n"
      "c {data.type: click, bad: {oops, old.x: 1, old.y: [\"z\"]}\n");
}

static void
test_flows (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      MAIN, "10:1 8:10 11{9:1 23:'post' 47:#7}", "10:1 8:15 11{9:3 36:8}", "10:1 8:20 11{9:2}",
      "8:30 11{9:1 11:2 23:'run' 48:#7 42:8}", "8:40 11{9:2 11:2}", "60{1:2 4{1:5 2:8}}",
      /* The id is free again. */
      "10:1 8:50 11{9:1 23:'later' 47:#7}", "10:1 8:55 11{23:'job' 6{2:115 6:1}}", "10:1 8:60 11{9:2}",
      "8:65 11{11:2 6{2:102 6:1}}", "8:70 11{9:1 11:2}", "8:80 11{9:2 11:2}", NULL);

  ember_assert_dump (flows, profile, ": t7 10 > t8 30\n: t7 15 > t8 30\njob: t7 55 > t8 70\n");
}

/* The phases are the letters of Trace Event JSON, as numbers. */
static void
test_legacy (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 41:1 44{1:5 2:7 6:100 7:50}", "10:1 11{1:1 2:0 23:'task' 6{2:66}}",
      "10:1 11{1:1 23:'layout' 6{2:88 3:3 4:2}}", "10:1 11{16:90 23:'other' 6{2:88 3:1 19:8}}",
      "10:1 11{1:1 23:'fetch' 6{2:98 6:1}}", "10:1 11{1:0 23:'fetch' 6{2:101 6:1 7:'scope'}}",
      "10:1 11{1:1 23:'fetch' 6{2:101 6:1}}", "10:1 11{1:0 23:'tick' 6{2:73 14:2}}", "10:1 11{1:0 6{2:79}}",
      "10:1 11{1:7 2:5 6{2:69}}", NULL);

  ember_assert_folded (profile, "--thread 7", "task 7000\ntask;layout 3000\n");
  ember_assert_folded (profile, "--thread 8", "other 1000\n");
  ember_assert_folded (profile, "--metric cpu", "task 3000\ntask;layout 2000\n");
  ember_assert_dump (markers, profile, "p5 fetch 103000..104000\np5 tick 104000..104000\n");
  g_assert_cmpstr (ember_test_get_fact (profile, "skipped_other"), ==, "1 of 9 (11%)");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/perfetto/tracks", test_tracks);
  g_test_add_func ("/perfetto/sandboxes", test_sandboxes);
  g_test_add_func ("/perfetto/sequences", test_sequences);
  g_test_add_func ("/perfetto/clocks", test_clocks);
  g_test_add_func ("/perfetto/counters", test_counters);
  g_test_add_func ("/perfetto/labels", test_labels);
  g_test_add_func ("/perfetto/flows", test_flows);
  g_test_add_func ("/perfetto/legacy", test_legacy);
  return g_test_run ();
}
