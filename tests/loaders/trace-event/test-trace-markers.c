/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a Trace Event file has beside its calls: labels, markers, counters and flows. */

#include "../ember-test-loading.h"
#include "../json/ember-test-json.h"
#include "ember-test-events.h"

#define MAIN "{'ph':'X','name':'main','pid':1,'tid':1,'ts':1,'dur':9}"

static void
test_labels (void)
{
  static const char *const cases[][2] = {
    { "{'args':{'n':1.50,'s':'a\\nb','o':{'p':{'q':true},'e':{}},'z':null},'cat':'c','ph':'X','name':'a','ts'"
      ":1,"
      "'dur':1}",
      "a {category: c, n: 1.50, s: a\nb, o.p.q: true, z: null}\n" },
    { "{'ph':'X','name':'a','ts':1,'dur':1,'args':{'list': [ 1, {'k' : 'x y\\' z'} ] }}",
      "a {list: [1,{\"k\":\"x y\\\" z\"}]}\n" },
    { "{'ph':'X','name':'a','ts':1,'dur':1,'args':{'s':'say 'hi' now'}}",
      "a {args: {\"s\":\"say \"hi\" now\"}}\n" },
    { "{'ph':'X','name':'a','ts':1,'dur':1,'args':{'s':'caf\xe9'}}", "a {s: café}\n" },
    { "{'ph':'X','name':'a','ts':1,'dur':1,'args':'stripped'},{'ph':'X','name':'b','ts':3,'dur':1,'args':{ "
      "}}",
      "" },
    { "{'ph':'X','name':'Total a','args':{'avg "
      "ms':1}},{'ph':'X','name':'a','ts':1,'dur':1,'args':{'k':1},'cat':'"
      "c'}",
      "a {category: c, k: 1}\n" },
    { "{'ph':'B','name':'a','ts':1,'args':{'in':1,'both':1}},{'ph':'E','ts':2,'args':{'both':2,'out':2}}",
      "a {in: 1, both: 2, out: 2}\n" },
    { "{'ph':'E','ts':2,'args':{'both':2}},{'ph':'B','name':'a','ts':1,'args':{'in':1,'both':1}}",
      "a {in: 1, both: 2}\n" },
    { "{'ph':'X','name':'b','ts':2,'dur':4,'args':{'k':2}},{'ph':'X','name':'a','ts':1,'dur':3,'args':{'k':1}"
      "}",
      "a {k: 1}\nb {k: 2}\n" },
    { "{'ph':'B','name':'a','ts':1},{'ph':'E','ts':2},{'ph':'E','name':'b','ts':3,'args':{'k':1}}",
      "b {k: 1}\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat ("[", cases[i][0], "]", NULL);
      g_autoptr (EmberProfile) profile = ember_test_load_json (text);

      ember_assert_dump (labels, profile, cases[i][1]);
      g_assert_cmpuint (profile->warnings->len, ==, 0);
    }
}

static void
test_clang (void)
{
  g_autoptr (EmberProfile) clang =
      ember_test_load (ember_test_get_source ("loaders/trace-event/fixtures/clang19-source.json"));
  g_autoptr (EmberProfile) other = ember_test_load_json ("[" MAIN "]");
  g_autofree char *labels = ember_test_dump_labels (clang);

  g_assert_cmpstr (clang->suggested_split, ==, "detail");
  g_assert_nonnull (strstr (labels, "Source {category: Source, detail: "));
  g_assert_null (other->suggested_split);
}

static void
test_instants (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("[" MAIN ",{'ph':'i','name':'all','pid':1,'tid':1,'ts':2,'s':'g'},"
                            "{'ph':'I','name':'process','pid':1,'tid':1,'ts':3,'s':'p'},"
                            "{'ph':'R','name':'mark','pid':1,'tid':2,'ts':4,'args':{'k':'v'}},"
                            "{'ph':'n','pid':1,'tid':3,'ts':5,'id':1}]");

  ember_assert_dump (
      markers, profile,
      "- all 2000..2000\np1 [unknown] 5000..5000\np1 process 3000..3000\nt2 mark 4000..4000 {k: v}\n");
  g_assert_cmpuint (profile->n_threads, ==, 2);
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_async (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "[" MAIN ",{'ph':'e','name':'get','cat':'c','id':1,'pid':2,'ts':4,'args':{'status':200}},"
      "{'ph':'b','name':'get','cat':'c','id':1,'pid':1,'ts':2,'args':{'url':'/'}},"
      "{'ph':'b','name':'inner','cat':'c','id':1,'pid':1,'ts':3},{'ph':'e','cat':'c','id':1,'pid':1,'ts':5},"
      "{'ph':'b','name':'local','id2':{'local':1},'pid':1,'ts':6},{'ph':'e','id2':{'local':1},'pid':2,'ts':"
      "99},"
      "{'ph':'S','name':'old','id':1,'scope':'s','pid':1,'ts':7},{'ph':'F','id':1,'pid':1,'ts':8},"
      "{'ph':'F','name':'old','id2':{'global':1},'scope':'s','pid':1,'ts':12}]");

  ember_assert_dump (markers, profile,
                     "p1 get 2000..4000 {category: c, url: /, status: 200}\n"
                     "p1 inner 3000..5000 {category: c}\n"
                     "p1 local 6000..12000+\n"
                     "p1 old 7000..12000\n");
  ember_assert_fact (profile, "unmatched_marker_ends", "2 of 9 (22%)");
}

static void
test_counters (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "[" MAIN
      ",{'args':{'used':2,'free':'1.5','note':'x','o':{'n':1}},'ph':'C','name':'Heap','pid':1,'ts':3},"
      "{'ph':'C','name':'Heap','pid':1,'tid':5,'ts':2,'args':{'used':-1e3}},"
      "{'ph':'C','name':'Pool','id':7,'pid':2,'ts':2,'args':{'size':4}}]");

  ember_assert_dump (
      counters, profile,
      "p1 Heap free []: 3000=1.5\np1 Heap used []: 2000=-1000 3000=2\np2 Pool id: 7 size []: 2000=4\n");
  g_assert_cmpuint (profile->n_threads, ==, 1);
}

static void
test_counter_without_number (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("[" MAIN ",{'ph':'C','name':'Heap','pid':1,'ts':2,'args':{'used':'2 MB'}}]");

  g_assert_cmpstr (ember_test_get_fact (profile, "skipped_events"), ==, "1 of 2 (50%)");
}

static void
test_second_array (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'traceEvents':[" MAIN "],'traceEvents':[{'ph':'C','name':'Heap','pid':1,'ts':2,'args':{'used':3}}]}");

  ember_assert_dump (counters, profile, "p1 Heap used []: 2000=3\n");
}

static void
test_flows (void)
{
  static const char *const cases[][2] = {
    { "{'ph':'f','name':'x','id':1,'tid':2,'ts':3},{'ph':'s','name':'x','id':1,'tid':1,'ts':2}",
      "x: t1 2000 > t2 20000\n" },
    { "{'ph':'s','id':1,'tid':1,'ts':10},{'ph':'t','id':1,'tid':2,'ts':21},{'ph':'f','bp':'e','id':1,'tid':2,"
      "'ts':22}",
      ": t1 9999 > t2 21000\n: t2 21000 > t2 22000\n" },
    { "{'ph':'s','id':1,'tid':1,'ts':11},{'ph':'f','id':1,'tid':2,'ts':12}", "" },
    { "{'ph':'s','id':1,'tid':1,'ts':2},{'ph':'f','bp':'e','id':1,'tid':2,'ts':12}", "" },
    { "{'ph':'s','id':1,'tid':1,'ts':2},{'ph':'f','id':2,'tid':2,'ts':12},{'ph':'f','id':1,'tid':9,'ts':12}",
      "" },
    { "{'ph':'X','tid':1,'ts':2,'dur':1,'bind_id':'0x1','flow_out':true},"
      "{'ph':'X','tid':2,'ts':21,'dur':1,'bind_id':'0x1','flow_in':true,'flow_out':false}",
      ": t1 2000 > t2 21000\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat ("[{'ph':'X','tid':1,'ts':1,'dur':9},{'ph':'B','tid':2,'ts':20},"
                                           "{'ph':'E','tid':2,'ts':30},",
                                           cases[i][0], "]", NULL);
      g_autoptr (EmberProfile) profile = ember_test_load_json (text);

      ember_assert_dump (flows, profile, cases[i][1]);
    }
}

/* Large enough to be read in parts, with the two halves of each marker and flow in different ones. */
static void
test_parts (void)
{
  const guint n_calls = 20000;
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < 2 * n_calls; i++)
    g_string_append_printf (text,
                            "{'ph':'X','name':'a','ts':%u,'dur':1,'args':{'n':%u}},"
                            "{'ph':'%c','cat':'c%u','id':%u,'ts':%u},{'ph':'%c','id':%u,'ts':%u},"
                            "{'ph':'C','name':'c','ts':%u,'args':{'v':1}},",
                            i, i, i < n_calls ? 'b' : 'e', i % n_calls % 7, i % n_calls, i,
                            i < n_calls ? 's' : 'f', i % n_calls, i, i);
  profile = ember_test_load_json (text->str);

  g_assert_cmpuint (profile->tracks[0].n_labels, ==, (gsize) 2 * n_calls);
  g_assert_cmpuint (profile->events.counters[0].n_values, ==, (gsize) 2 * n_calls);
  g_assert_cmpuint (profile->events.marker_tracks[0].n_markers, ==, n_calls);
  g_assert_cmpuint (profile->events.n_flows, ==, n_calls);

  for (guint i = 0; i < n_calls; i++)
    {
      const EmberMarker *marker = &profile->events.marker_tracks[0].markers[i];
      g_autofree char *number = g_strdup_printf ("%u", 2 * i);

      g_assert_cmpstr (ember_labels_get (profile->tracks[0].labels[(gsize) 2 * i].labels, "n"), ==, number);
      g_assert_cmpint (marker->end_ns - marker->start_ns, ==, (gint64) n_calls * 1000);
      g_assert_cmpint (profile->events.flows[i].to_ns, ==, marker->end_ns);
    }
}

static void
test_without_calls (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_json ("[{'ph':'b','name':'request','id':1,'pid':1,'ts':1},"
                            "{'ph':'e','name':'request','id':1,'pid':1,'ts':5}]");

  g_assert_true (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
  g_assert_cmpint (profile->end_ns - profile->start_ns, ==, 4000);
  g_assert_cmpuint (profile->events.marker_tracks[0].n_markers, ==, 1);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/trace-markers/labels", test_labels);
  g_test_add_func ("/trace-markers/clang", test_clang);
  g_test_add_func ("/trace-markers/instants", test_instants);
  g_test_add_func ("/trace-markers/async", test_async);
  g_test_add_func ("/trace-markers/counters", test_counters);
  g_test_add_func ("/trace-markers/counter-without-number", test_counter_without_number);
  g_test_add_func ("/trace-markers/second-array", test_second_array);
  g_test_add_func ("/trace-markers/flows", test_flows);
  g_test_add_func ("/trace-markers/parts", test_parts);
  g_test_add_func ("/trace-markers/without-calls", test_without_calls);
  return g_test_run ();
}
