/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../json/ember-test-json.h"

#define NODES                                                                                                \
  "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},{'id':5,'parent':1,'callFrame':{'functionName':'" \
  "(idle)'}},"                                                                                               \
  "{'id':3,'parent':1,'callFrame':{'functionName':'(garbage collector)'}}],'startTime':0,"

static void
test_negative_deltas (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/cpuprofile/fixtures/negative-deltas.cpuprofile"));

  ember_assert_folded (profile, NULL, "a 2000000\na;b 3000000\n");
  ember_assert_folded (profile, "--metric samples", "a 2\na;b 2\nc 2\n");
  ember_assert_folded (profile, "--range 1ms:2ms", "a;b 1000000\n");
  g_assert_cmpuint (profile->repairs[EMBER_REPAIR_TIME_RAISED], >, 0);
}

static void
test_idle_is_cold (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("{" NODES "'samples':[5,3,1,1],'timeDeltas':[1,2,3,4]}");

  ember_assert_folded (profile, "--state off", "(idle) 2000\n");
  ember_assert_folded (profile, "--state on", "(garbage collector) 3000\n(root) 4000\n");
  g_assert_cmpint (ember_test_find_frame (profile, "(garbage collector)")->category, ==, EMBER_CATEGORY_GC);
  g_assert_cmpint (ember_test_find_frame (profile, "(idle)")->category, ==, EMBER_CATEGORY_NOT_CODE);
}

static void
test_old_variant (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("{'head':{'functionName':'(root)','id':1,'children':[{'functionName':'','url':'/"
                            "a/b.js','lineNumber':7,'id':2}]},"
                            "'startTime':12,'samples':[2,2],'timestamps':[12000100,12000350]}");

  ember_assert_folded (profile, NULL, "(anonymous b.js:7) 250000\n");
}

static void
test_heap (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/cpuprofile/fixtures/small.heapprofile"));
  const EmberFrame *frame = ember_test_find_frame (profile, "load");

  ember_assert_folded (profile, "--metric bytes",
                       "(anonymous) 16\n(root) 8\nload;(anonymous node:fs:10) 5000000000\n");
  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
  g_assert_cmpstr (ember_profile_get_string (profile, frame->file), ==, "/my app/a.js");
  g_assert_cmpuint (frame->first_line, ==, 5);
}

static void
test_deep (void)
{
  const guint depth = 1000000;
  g_autoptr (GString) text = g_string_new ("{'head':");
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 1; i < depth; i++)
    g_string_append (text, "{'children':[");
  g_string_append (text, "{'selfSize':1}");
  for (guint i = 1; i < depth; i++)
    g_string_append (text, "]}");
  g_string_append (text, "}");

  profile = ember_test_load_json (text->str);
  g_assert_cmpuint (profile->stacks[profile->n_stacks - 1].depth, ==, depth);
}

static void
test_damage (void)
{
  g_autoptr (EmberProfile) stray =
      ember_test_load_json ("{" NODES "'samples':[5,99,3],'timeDeltas':[1,2,3]}");
  g_autoptr (EmberProfile) cut = ember_test_load_json ("{" NODES "'samples':[5,3,3");
  g_autoptr (EmberProfile) cycle = ember_test_load_json (
      "{'nodes':[{'id':1,'children':[2]},{'id':2,'children':[1]}],'samples':[1],'timeDeltas':[1]}");

  ember_assert_folded (stray, "--metric samples", "(garbage collector) 1\n(idle) 1\n(root) 1\n");
  g_assert_true (ember_test_has_warning (stray, "without a stack: 1 of 3"));
  ember_assert_folded (cut, "--metric samples", "(garbage collector) 1\n(idle) 1\n");
  g_assert_false (ember_profile_has (cut, EMBER_FEATURE_TIMELINE));

  ember_assert_folded (cycle, "--metric samples", "(root) 1\n");
  ember_assert_json_refused ("{" NODES "'samples':[5],'timeDeltas':[1e30]}", EMBER_ERROR_DAMAGED,
                             "out of range");
  ember_assert_json_refused ("{" NODES "'samples':[],'timeDeltas':[]}", EMBER_ERROR_EMPTY, "no samples");
}

static void
test_hit_counts (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/cpuprofile/fixtures/hit-counts-only.cpuprofile"));

  ember_assert_folded (profile, "--metric samples", "serve 2\nserve;price 7\nserve;render 3\n");
  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/cpuprofile/negative-deltas", test_negative_deltas);
  g_test_add_func ("/cpuprofile/idle-is-cold", test_idle_is_cold);
  g_test_add_func ("/cpuprofile/old-variant", test_old_variant);
  g_test_add_func ("/cpuprofile/heap", test_heap);
  g_test_add_func ("/cpuprofile/deep", test_deep);
  g_test_add_func ("/cpuprofile/damage", test_damage);
  g_test_add_func ("/cpuprofile/hit-counts", test_hit_counts);
  return g_test_run ();
}
