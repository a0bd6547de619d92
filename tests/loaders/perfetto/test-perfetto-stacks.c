/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sampled stacks and heap profiles. */

#include "../ember-test-loading.h"
#include "ember-test-perfetto.h"

/* Stack 1 is main;shop::load, and stack 2 is main and then a frame without a name. */
#define STACKS                                                                                               \
  "12{7{1:1 2:[1 2]} 7{1:2 2:1 2:3} 7{1:3 2:[1 9]} 6{1:1 2:1 3:1} 6{1:2 2:2 3:1} 6{1:3 3:1 4:64}"            \
  "  5{1:1 2:'main'} 5{1:2 2:'_ZN4shop4loadEv'} 19{1:1 7:[1 2]} 17{1:1 2:'data'} 17{1:2 2:'libshop.so'}}"

static void
test_perf (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 13:1 " STACKS, "10:1 8:30 66{2:5 3:7 4:1}", "10:1 8:10 66{2:5 3:7 4:1}",
      "10:1 8:20 66{2:5 3:8 4:2 16:2}", "10:1 8:40 66{17:3}", "10:1 8:50 66{2:5 3:7 4:3}", NULL);

  ember_assert_folded (profile, NULL, "main;[libshop.so] 1\nmain;shop::load 2\n");
  ember_assert_folded (profile, "--thread 7 --range 0ns:15ns", "main;shop::load 1\n");
  g_assert_true (ember_test_has_warning (profile, "Broken samples left out: 1 of 4"));
  g_assert_true (ember_test_has_warning (profile, "the recorder lost: 3 of 7"));
  g_assert_true (ember_test_has_warning (profile, "unwound to the end: 1 of 4"));
}

static void
test_symbols (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 13:1 " STACKS, "10:1 8:20 66{2:5 3:8 4:2}",
      "61{1:'/data/libshop.so' 3{1:64 2{1:'inlined' 2:'a.h' 3:4} 2{1:'outer' 2:'a.cc' 3:9}}}", NULL);

  ember_assert_folded (profile, NULL, "main;outer;inlined 1\n");
  g_assert_true (ember_profile_has (profile, EMBER_FEATURE_LINES));
}

static void
test_chrome (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 13:1 44{1:5 2:7 6:100} " STACKS, "10:1 54{1:[1 2] 2:[10 10]}", "10:1 54{1:1 2:10}", NULL);

  ember_assert_folded (profile, "--thread 7 --range 5us:25us", "main;[libshop.so] 1\nmain;shop::load 1\n");
}

/* The chunks come from the sampler's own thread. */
static void
test_v8 (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 60{1:1 4{1:5 2:7}}", "10:2 60{1:2 4{1:5 2:8}}",
      "10:2 8:9000 11{23:'ProfileChunk' 6{2:80 6:1} 4{10:'data' 9:'{\"cpuProfile\": {\"nodes\": ["
      "{\"id\": 1, \"callFrame\": {\"functionName\": \"(root)\"}},"
      "{\"id\": 2, \"parent\": 1, \"callFrame\": {\"functionName\": \"render\"}}],"
      "\"samples\": [2, 2]}, \"timeDeltas\": [1, 1]}'}}",
      "10:1 8:1000 11{23:'Profile' 6{2:80 6:1} 4{10:'data' 9:'{\"startTime\": 1}'}}", NULL);

  ember_assert_folded (profile, "--metric samples --thread 7", "render 2\n");
}

/* Dumps add up from the start, and their stacks follow them. */
static void
test_heap (void)
{
  g_autoptr (EmberProfile) profile = ember_test_perfetto_load (
      "10:1 13:1 37{5{1:5 11:'libc.malloc' 2{1:1 2:100 5:1} 2{1:2 2:30 3:30 5:3 6:3}}}", "10:1 " STACKS,
      "10:1 37{5{1:5 11:'libc.malloc' 2{1:1 2:500 3:100 5:5 6:1}} 5{1:6 7:1 11:'art' 2{1:1 8:7 9:1}}}",
      "10:1 13:1", NULL);

  ember_assert_folded (profile, NULL, "main;shop::load 407\n");
  ember_assert_folded (profile, "--metric inuse_objects", "main;shop::load 5\n");
  ember_assert_folded (profile, "--metric alloc_space", "main;[libshop.so] 30\nmain;shop::load 507\n");
  ember_assert_folded (profile, "--metric alloc_objects --label heap=art", "main;shop::load 1\n");
  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
  g_assert_true (ember_test_has_warning (profile, "The heap profile ended early"));
}

/* Android 10 has the stacks in the profile's own packet. */
static void
test_heap_beside_calls (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_perfetto_load ("10:1 8:1 37{1{1:1 2:'malloc'} 2{1:1 2:1} 3{1:1 2:1} 5{1:5 2{1:1 2:64 5:1}}}",
                                "1{2{1:100 2:7 3{2:'B|5|work'}} 2{1:200 2:7 3{2:'E'}}}", NULL);

  ember_assert_folded (profile, "--range 0ns:10ns", "work 10\n");
  ember_assert_folded (profile, "--metric alloc_space", "malloc 64\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/perfetto/perf", test_perf);
  g_test_add_func ("/perfetto/symbols", test_symbols);
  g_test_add_func ("/perfetto/chrome", test_chrome);
  g_test_add_func ("/perfetto/v8", test_v8);
  g_test_add_func ("/perfetto/heap", test_heap);
  g_test_add_func ("/perfetto/heap-beside-calls", test_heap_beside_calls);
  return g_test_run ();
}
