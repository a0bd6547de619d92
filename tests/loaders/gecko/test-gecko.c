/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <sys/resource.h>

#include "../json/ember-test-json.h"
#include "ember-gecko-location.h"
#include "ember-memory.h"
#include "ember-test-events.h"

#define OLD_PROCESSED(samples)                                                                               \
  "{'meta':{'interval':1},'threads':[{'stringArray':['a','b'],'funcTable':{'name':[0,1]},'frameTable':{'"    \
  "func':[0,1]},"                                                                                            \
  "'stackTable':{'frame':[0,1,0],'prefix':[null,0,2]},'samples':{" samples "}}]}"

static void
test_gecko (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/gecko/fixtures/gecko.json"));
  const EmberFrame *draw = ember_test_find_frame (profile, "draw");
  const EmberFrame *sweep = ember_test_find_frame (profile, "js::gc::sweep(int)");

  ember_assert_folded (
      profile, "--metric samples --thread 10",
      "(root);(root scope) https://a.test/b.js 1\n(root);draw 1\n(root);draw;js::gc::sweep(int) 1\n");
  ember_assert_folded (profile, "--metric cpu", "(root);draw;js::gc::sweep(int) 1500000\n");
  ember_assert_folded (profile, "--metric wall --range 11500us:", "0x7f12 2000000\n");

  g_assert_cmpstr (profile->threads[0].process_name, ==, "Parent");
  g_assert_cmpstr (ember_profile_get_string (profile, draw->file), ==, "https://a.test/app.js");
  g_assert_cmpuint (draw->first_line, ==, 10);
  g_assert_cmpuint (draw->line, ==, 12);
  g_assert_cmpint (draw->category, ==, EMBER_CATEGORY_JIT);
  g_assert_cmpstr (ember_profile_get_string (profile, sweep->module), ==, "libxul.so");
  g_assert_cmpint (sweep->category, ==, EMBER_CATEGORY_GC);
}

static void
test_processed (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/gecko/fixtures/processed.json"));
  const EmberFrame *root = ember_test_find_frame (profile, "main");

  ember_assert_folded (profile, "--metric samples", "main 1\nmain;hash (a.c:1) 3\nmain;sys_read 2\n");
  ember_assert_folded (profile, "--metric wall --range 2ms:", "main;sys_read 1000000\n");
  g_assert_cmpstr (ember_profile_get_string (profile, root->file), ==, "main.c");
  g_assert_cmpstr (ember_profile_get_string (profile, root->module), ==, "app");
  g_assert_cmpint (ember_test_find_frame (profile, "hash (a.c:1)")->category, ==, EMBER_CATEGORY_INLINED);
  g_assert_cmpint (ember_test_find_frame (profile, "sys_read")->category, ==, EMBER_CATEGORY_KERNEL);
}

static void
test_weight_types (void)
{
  g_autoptr (EmberProfile) traced = ember_test_load_json (
      OLD_PROCESSED ("'stack':[1],'time':[0],'weight':[0.25],'weightType':'tracing-ms'"));
  g_autoptr (EmberProfile) bytes =
      ember_test_load_json (OLD_PROCESSED ("'stack':[1],'time':[0],'weight':[4096],'weightType':'bytes'"));

  ember_assert_folded (traced, "--metric wall", "a;b 250000\n");
  ember_assert_folded (bytes, "--metric bytes", "a;b 4096\n");
}

static void
test_wrapped (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("{'profile':" OLD_PROCESSED ("'stack':[0],'time':[0]") ",'fileType':'x'}");

  ember_assert_folded (profile, NULL, "a 1000000\n");
}

static void
test_damage (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json (OLD_PROCESSED ("'stack':[0,2,3,1],'time':[0,1,2]"));

  ember_assert_folded (profile, "--metric samples", "a 1\n");
  g_assert_true (ember_test_has_warning (profile, "Broken samples left out: 3 of 4"));
  ember_assert_json_refused (OLD_PROCESSED ("'stack':[9],'time':[0]"), EMBER_ERROR_DAMAGED, "No sample");
  ember_assert_json_refused (OLD_PROCESSED (""), EMBER_ERROR_EMPTY, "no samples");
}

static void
test_locations (void)
{
  static const char *const cases[][2] = {
    { "f(a (b)) (in x.so)", "f(a (b))||x.so|0" },
    { "f (in x.so) (f.c:7)", "f||x.so|0" },
    { "get (a) (b.js:3)", "get (a)|b.js||3" },
    { "f (http://h:80/a.js:3:9)[2]", "f|http://h:80/a.js||3" },
    { "label (around x)", "label (around x)|||0" },
    { "items[3]", "items[3]|||0" },
    { ":12", ":12|||0" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      EmberGeckoLocation at = ember_gecko_location_parse ((EmberSlice){ cases[i][0], strlen (cases[i][0]) });
      g_autofree char *parts =
          g_strdup_printf ("%.*s|%.*s|%.*s|%u", (int) at.name.length, at.name.text, (int) at.file.length,
                           at.file.text, (int) at.module.length, at.module.text, at.line);

      g_assert_cmpstr (parts, ==, cases[i][1]);
    }
}

/* The last row would have every column filled up to it. */
static void
test_late_columns (void)
{
  g_autoptr (GString) text = g_string_new ("{\"meta\":{},\"threads\":[{\"samples\":{\"data\":[");
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  struct rusage before, after;

  for (guint i = 0; i < 2000000; i++)
    g_string_append (text, "[],");
  g_string_append (text, "[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]]}}]}");
  path = ember_test_write ("late.json", text->str, -1);

  ember_job_set_memory_budget (job, ember_memory_get_used () + (32 << 20));
  g_assert_no_errno (getrusage (RUSAGE_SELF, &before));
  g_assert_null (ember_load ((const char *[]){ path, NULL }, NULL, job, &error));
  g_assert_no_errno (getrusage (RUSAGE_SELF, &after));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  g_assert_cmpint (after.ru_maxrss - before.ru_maxrss, <, 200 << 10);
}

static void
test_vernier (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/gecko/fixtures/vernier-500us.json"));

  ember_assert_folded (profile, "--range 0ms:420ms",
                       "<main> 500000\n<main>;Kernel#sleep 300000000\n<main>;Shop#price 119500000\n");
  ember_assert_fact (profile, "interval_us", "500");
}

#define TIMED(times) OLD_PROCESSED ("'stack':[0,0,0,0,0,0]," times)

static void
test_stated_interval (void)
{
  static const char *const cases[][2] = {
    { TIMED ("'time':[0,0.25,0.5,0.75,1,1.25]"), "a 1500000\n" },
    { TIMED ("'timeDeltas':[9,4,4,4,4,4]"), "a 24000000\n" },
    { TIMED ("'time':[0,1.1,2,3.1,4.2,5]"), "a 6000000\n" },
    { TIMED ("'time':[0,1,17,33,49,65]"), "a 6000000\n" },
    { TIMED ("'time':[0,1,100,101,200,201],'weight':[1,1,99,1,99,1]"), "a 202000000\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_json (cases[i][0]);

      ember_assert_folded (profile, "--metric wall", cases[i][1]);
      g_assert_cmpint (ember_test_has_warning (profile, "states an interval of 1 ms"), ==, i < 2);
    }
}

static EmberProfile *
load_with_symbols (const char *path, const char *symbols)
{
  g_autoptr (GError) error = NULL;
  EmberLoadOptions options = { .symbols = (const char *[]){ symbols, NULL } };
  EmberProfile *profile = ember_load ((const char *[]){ path, NULL }, &options, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

static void
test_samply_addresses (void)
{
  const char *path = ember_test_get_source ("loaders/gecko/fixtures/samply-addresses.json");
  g_autoptr (EmberProfile) bare = ember_test_load (path);
  g_autoptr (EmberProfile) named =
      load_with_symbols (path, ember_test_get_source ("loaders/gecko/fixtures/shop.nm"));

  g_assert_true (ember_test_has_warning (bare, "without a name: 6 of 6 (100%)"));
  g_assert_true (ember_test_has_warning (bare, "--symbols"));
  g_assert_cmpuint (bare->missing_modules->len, ==, 1);

  ember_assert_folded (named, "--metric samples", "main;price 4\nmain;render 2\n");
  g_assert_cmpuint (named->warnings->len, ==, 0);
}

#define GECKO_THREAD(strings)                                                                                \
  "{'stringTable':[" strings "],'frameTable':{'schema':{'location':0},'data':[[0],[1]]},"                    \
  "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1]]},"                                  \
  "'samples':{'schema':{'stack':0,'time':1},'data':[[1,0]]}}"

/* The same offset in another library must not get the program's name. */
static void
test_mapped_addresses (void)
{
  g_autofree char *text = g_strdelimit (
      g_strdup ("{'meta':{'interval':1},'libs':[{'name':'shop','start':65536,'end':81920,'offset':0},"
                "{'name':'libc.so.6','start':131072,'end':147456,'offset':0}],"
                "'threads':[" GECKO_THREAD ("'0x11145','0x21145'") "]}"),
      "'", '"');
  g_autofree char *path = ember_test_write ("mapped.json", text, -1);
  g_autoptr (EmberProfile) profile =
      load_with_symbols (path, ember_test_get_source ("loaders/gecko/fixtures/shop.nm"));

  ember_assert_folded (profile, "--metric samples", "price;0x21145 1\n");
}

static void
test_version_3 (void)
{
  g_autoptr (GString) child =
      g_string_new ("{'meta':{'version':3},'threads':[" GECKO_THREAD ("'c','d'") "]}");
  g_autofree char *text = NULL;
  g_autoptr (EmberProfile) profile = NULL;

  g_string_replace (child, "'", "\\'", 0);
  text = g_strdup_printf (
      "{'libs':'[]','meta':{'version':3,'interval':1},'threads':['%s','{oops'," GECKO_THREAD ("'a','b'") "]}",
      child->str);
  profile = ember_test_load_json (text);

  ember_assert_folded (profile, NULL, "a;b 1000000\nc;d 1000000\n");
  ember_assert_fact (profile, "broken_processes", "1 of 2 (50%)");
}

static void
test_skipped_kinds (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json ("{'fileType':'x','profile':" OLD_PROCESSED (
      "'stack':[0,null],'time':[0,1]},'markers':{'name':[0,0,0,0]},'jsAllocations':{'stack':[0]") "}");

  ember_assert_fact (profile, "untimed_markers", "4 of 4 (100%)");
  ember_assert_fact (profile, "skipped_allocations", "1 of 7 (14%)");
  ember_assert_fact (profile, "stackless_samples", "1 of 2 (50%)");
}

#define SAMPLED GECKO_THREAD ("'a','b'")

/* The strings and the schema come after the markers, and a child process has a clock of its own. */
static void
test_gecko_markers (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'threads':[" SAMPLED "],'processes':[{'threads':[{'tid':7,'pid':6,'markers':{'data':["
      "[0,1,0,0,0],[1,0,5,3,0,{'type':'Text','name':2,'n':2}],[1,2,0,2,0,{'stack':{'tid':1},'o':{'k':[1]}}],"
      "[3,1,2,1,9,{'type':'Network','id':1,'status':'STATUS_START','startTime':1}],"
      "[3,2,4,1,9,{'type':'Network','id':1,'status':'STATUS_STOP'}],[0,6,null,2]],"
      "'schema':{'name':0,'startTime':1,'endTime':2,'phase':3,'category':4,'data':5}},"
      "'stringTable':['tick','Reflow','why','Load']}],'meta':{'startTime':110}}],"
      "'meta':{'interval':1,'startTime':100,'categories':[{'name':'DOM'}],"
      "'markerSchema':[{'data':[{'key':'name','format':'unique-string'}],'name':'Text'}]}}");

  ember_assert_dump (markers, profile,
                     "t7 Load 11000000..14000000 {type: Network, id: 1, status: STATUS_STOP}\n"
                     "t7 Reflow 12000000..15000000 {o.k: [1], category: DOM, type: Text, name: why, n: 2}\n"
                     "t7 tick 11000000..11000000 {category: DOM}\n"
                     "t7 tick 16000000..16000000+\n");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_processed_markers (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'meta':{'interval':1,'markerSchema':[{'name':'T','fields':[{'key':'f','format':'flow-id'}]}]},"
      "'shared':{'stringArray':['GC','abc']},'threads':[" SAMPLED ","
      "{'tid':7,'markers':{'data':[null,{'f':1,'type':'T'}],'name':[0,0],'phase':[1,0],"
      "'startTime':[1,3],'endTime':[2,null]}},"
      "{'tid':8,'markers':{'name':[0,0,0],'time':[1,2,5],"
      "'data':[{'interval':'start'},{'interval':'end'},{'startTime':3,'endTime':4}]}}]}");

  ember_assert_dump (markers, profile,
                     "t7 GC 1000000..2000000\nt7 GC 3000000..3000000 {f: abc, type: T}\n"
                     "t8 GC 1000000..2000000\nt8 GC 3000000..4000000\n");
}

static void
test_counters (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'meta':{'interval':1,'sampleUnits':{'threadCPUDelta':'ns'}},'threads':[" SAMPLED "],'counters':["
      "{'name':'malloc','category':'Memory','pid':1,'sample_groups':[{'samples':"
      "{'schema':{'time':0,'count':1},'data':[[0,999],[1,8],[2,-3]]}}]},"
      "{'name':'processCPU','category':'CPU','pid':'2','samples':{'timeDeltas':[1,2,1],'count':[7,1e6,0]}}]"
      "}");

  ember_assert_dump (counters, profile,
                     "p1 malloc [bytes]: 0=0 1000000=8 2000000=5\np2 processCPU [%]: 1000000=50 3000000=0\n");
}

static void
test_size_profile (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'meta':{'interval':1,'sampleUnits':{'time':'bytes'}},'threads':[" GECKO_THREAD ("'a','b'") "]}");

  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
  g_assert_cmpuint (ember_profile_find_metric (profile, "wall"), ==, EMBER_NONE);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/gecko/gecko", test_gecko);
  g_test_add_func ("/gecko/processed", test_processed);
  g_test_add_func ("/gecko/weight-types", test_weight_types);
  g_test_add_func ("/gecko/wrapped", test_wrapped);
  g_test_add_func ("/gecko/damage", test_damage);
  g_test_add_func ("/gecko/locations", test_locations);
  g_test_add_func ("/gecko/late-columns", test_late_columns);
  g_test_add_func ("/gecko/vernier", test_vernier);
  g_test_add_func ("/gecko/stated-interval", test_stated_interval);
  g_test_add_func ("/gecko/samply-addresses", test_samply_addresses);
  g_test_add_func ("/gecko/mapped-addresses", test_mapped_addresses);
  g_test_add_func ("/gecko/version-3", test_version_3);
  g_test_add_func ("/gecko/skipped-kinds", test_skipped_kinds);
  g_test_add_func ("/gecko/size-profile", test_size_profile);
  g_test_add_func ("/gecko/gecko-markers", test_gecko_markers);
  g_test_add_func ("/gecko/processed-markers", test_processed_markers);
  g_test_add_func ("/gecko/counters", test_counters);
  return g_test_run ();
}
