/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"
#include "../json/ember-test-json.h"

/* From words such as "B,main,0", "E,,5" and "X,lex,1,3": phase, name, time and duration in nanoseconds. A
 * fifth field is the CPU time. */
static EmberProfile *
load_events (const char *script)
{
  static const char *const keys[] = { "ph", "name", "ts", "dur", "tts" };
  g_auto (GStrv) words = g_strsplit (script, " ", 0);
  g_autoptr (GString) text = g_string_new ("[");

  for (gsize i = 0; words[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (words[i], ",", G_N_ELEMENTS (keys));

      g_string_append (text, "{'pid':1");
      for (gsize k = 0; k < G_N_ELEMENTS (keys) && fields[k] != NULL; k++)
        if (*fields[k] != '\0')
          g_string_append_printf (text, ",'%s':'%s%s'", k == 4 && *words[i] == 'X' ? "tdur" : keys[k],
                                  fields[k], k >= 2 ? "e-3" : "");
      g_string_append (text, "},");
    }

  return ember_test_load_json (g_string_append (text, "]")->str);
}

static void
test_pairing (void)
{
  static const char *const cases[][2] = {
    { "B,a,0 B,b,1 E,,3 E,a,7", "a 5\na;b 2\n" },
    { "E,a,7 E,b,3 B,b,1 B,a,0", "a 5\na;b 2\n" },
    { "X,b,1,2 X,a,0,7", "a 5\na;b 2\n" },
    { "B,a,0 B,b,5 E,a,10 E,b,15", "a 5\na;b 5\nb 5\n" },
    { "X,a,0,10 X,b,5,10", "a 5\na;b 5\nb 5\n" },
    { "B,a,0 B,b,0 E,a,2 E,b,5", "b 3\nb;a 2\n" },
    { "X,x,0,4 B,a,0 E,a,4", "a;x 4\n" },
    { "B,a,0 E,a,2 E,b,3 E,c,3", "c;b 1\nc;b;a 2\n" },
    { "X,a,0,2 E,b,3 E,c,3", "c;b 1\nc;b;a 2\n" },
    { "B,a,0 E,stray,4", "a 4\n" },
    { "B,a,0 E,b,2 B,b,2 E,a,4", "a 4\n" },
    { "B,a,0 X,,1,2 X,c,2 i,mark,99", "a 1\na;[unknown] 1\na;[unknown];c 1\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberProfile) profile = load_events (cases[i][0]);

      g_test_message ("%s", cases[i][0]);
      ember_assert_folded (profile, NULL, cases[i][1]);
    }
}

/* Ids that begin like the one before, or are that one written in another way. */
static void
test_similar_ids (void)
{
  static const char *const ids[] = { "12",   "12", "123",     "12",       " 12",
                                     "'12'", "1",  "1234567", "12345678", "12345679" };
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (EmberProfile) profile = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    g_string_append_printf (text, "{'pid':1,'tid':%s,'ph':'X','name':'a','ts':%zu,'dur':1},", ids[i], i);

  profile = ember_test_load_json (g_string_append (text, "]")->str);
  g_assert_cmpuint (profile->n_threads, ==, 6);
}

/* Random calls, of which the stack at each instant is worked out by the rule itself. */
static void
test_overlaps (void)
{
  enum
  {
    N_CALLS = 8,
    END_NS = 24
  };

  for (guint round = 0; round < 50; round++)
    {
      g_autoptr (GString) script = g_string_new ("i,mark,0");
      g_autoptr (EmberProfile) profile = NULL;
      g_autoptr (EmberTable) table = NULL;
      int starts[N_CALLS], ends[N_CALLS], self_ns[N_CALLS] = { 0 };

      for (int i = 0; i < N_CALLS; i++)
        {
          /* The ends all differ, since the caller among equal calls depends on the order of the whole file.
           */
          starts[i] = g_test_rand_int_range (0, END_NS / 2);
          ends[i] = g_test_rand_int_range (starts[i] + 1, END_NS);
          for (int other = 0; other < i; other++)
            if (ends[other] == ends[i])
              {
                ends[i]++;
                other = -1;
              }

          if (round % 2 == 0)
            g_string_append_printf (script, " X,%d,%d,%d", i, starts[i], ends[i] - starts[i]);
          else
            g_string_append_printf (script, " E,%d,%d B,%d,%d", i, ends[i], i, starts[i]);
        }

      for (int time = 0; time < END_NS + N_CALLS; time++)
        {
          int top = -1;

          for (int i = 0; i < N_CALLS; i++)
            if (starts[i] <= time && time < ends[i]
                && (top < 0 || starts[i] > starts[top] || (starts[i] == starts[top] && ends[i] <= ends[top])))
              top = i;
          if (top >= 0)
            self_ns[top]++;
        }

      profile = load_events (script->str);
      table = ember_test_table (profile, NULL);
      for (int i = 0; i < N_CALLS; i++)
        {
          const EmberTableRow *row = ember_test_get_row (table, (char[]){ '0' + i, 0 });

          g_assert_cmpint (ember_weight_get_sum (&row->self), ==, self_ns[i]);
          g_assert_cmpint (ember_weight_get_sum (&row->total), ==, ends[i] - starts[i]);
          g_assert_cmpuint (row->calls.count, ==, 1);
        }
    }
}

static void
test_staircase_stays_linear (void)
{
  const guint n_calls = 5000;
  g_autoptr (GString) script = g_string_new ("i,mark,0");
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < n_calls; i++)
    g_string_append_printf (script, " X,a,%u,%u", i, n_calls);

  profile = load_events (script->str);
  g_assert_cmpuint (profile->n_rows, ==, 2 * (guint64) n_calls);
  ember_assert_folded (profile, NULL, "a 25000000\n");
}

static void
test_cpu (void)
{
  g_autoptr (EmberProfile) profile = load_events ("B,a,0,,1000 X,b,10,60,15 E,a,100,,1035");
  g_autoptr (EmberProfile) partial = load_events ("X,a,0,100,30 X,b,10,60 X,c,70,30,50");

  ember_assert_folded (profile, "--metric cpu", "a 20\na;b 15\n");
  ember_assert_folded (profile, "--metric cpu --range 70ns:", "a 15\n");
  ember_assert_folded (profile, "--state off", "a 20\na;b 45\n");

  ember_assert_folded (partial, "--metric cpu", "a;c 50\n");
  ember_assert_states (partial, "a;b;unknown 60\na;c;running 30\na;off_cpu 10\n");
}

static void
test_odd_values (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/trace-event/fixtures/odd-values.json"));

  ember_assert_folded (profile, "--thread 1 --by-thread", "io;main 2500\nui;main 7001\n");
  g_assert_cmpint (profile->start_ns, ==, G_GINT64_CONSTANT (1798194539666512123));
  g_assert_nonnull (ember_test_find_frame (profile, "draw \"a;b\" é🔥"));
}

static void
test_clang (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "{'traceEvents':[{'pid':4,'tid':5,'ph':'X','ts':0,'dur':2,'name':'Total cost','args':{'detail':'x'}},"
      "{'args':{'avg ms':0},'pid':4,'tid':6,'ph':'X','ts':0,'dur':2,'name':'Total Source'},"
      "{'pid':4,'ph':'M','name':'process_name','args':{'name':'clang'}}]}");

  ember_assert_folded (profile, "--by-process", "clang;Total cost 2000\n");
  g_assert_cmpuint (profile->n_threads, ==, 1);
}

static void
test_samples_beside_calls (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/trace-event/fixtures/compass-graft.json"));

  ember_assert_folded (profile, NULL, "request 40\nrequest;parse 30\nrequest;reply 20\n");
  ember_assert_folded (profile, "--metric samples",
                       "main;auth 1\nmain;lex 2\nmain;log 2\nmain;poll 2\nmain;write 1\n");
  g_assert_true (ember_profile_has (profile, EMBER_FEATURE_GRAFT));
}

static void
test_profile_chunks (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/trace-event/fixtures/profile-chunks.json"));

  ember_assert_folded (profile, "--by-thread",
                       "js;(idle) 5000\njs;main 2000\njs;main;(anonymous a.js:7) 10000\n");
  ember_assert_folded (profile, "--metric samples", "(idle) 1\nmain 2\nmain;(anonymous a.js:7) 1\n");
}

static void
test_damage (void)
{
  g_autoptr (EmberProfile) cut =
      ember_test_load_json ("[{'ph':'X','name':'a','ts':0,'dur':1},{'ph':'X','name':'b','ts':1,'dur':12");
  g_autoptr (EmberProfile) broken =
      ember_test_load_json ("[{'ph':'X','name':'a','ts':0,'dur':1},{'ph':'B'},oops]");

  ember_assert_folded (cut, NULL, "a 1000\n");
  g_assert_true (ember_test_has_warning (cut, "cut short"));
  g_assert_true (ember_test_has_warning (broken, "malformed at byte 49"));
  ember_assert_fact (broken, "untimed_events", "1 of 3 (33%)");

  ember_assert_json_refused ("{'traceEvents':[{'ph':'i','ts':1}]}", EMBER_ERROR_EMPTY, "no calls");
  ember_assert_json_refused ("[{'ph':'B','ts':1e30}]", EMBER_ERROR_DAMAGED, "out of range");
}

/* Large enough to be read in parts. */
static EmberProfile *
load_large (const char *name, const char *args)
{
  g_autoptr (GString) text = g_string_new ("{'traceEvents':[");

  for (guint i = 0; i < 40000; i++)
    g_string_append_printf (
        text, "{'ph':'B','tid':%u,'ts':%u,'name':'%s','args':%s},\n{'ph':'E','tid':%u,'ts':%u},\n", i % 2,
        3 * i, i < 30000 ? "a" : name, args, i % 2, 3 * i + 2);
  g_string_append (text, "{'ph':'M','tid':1,'name':'thread_name','args':{'name':'odd'}}],"
                         "'samples':[{'tid':1,'ts':0,'sf':1}],'stackFrames':{'1':{'name':'last'}}}");

  return ember_test_load_json (text->str);
}

static void
test_parts (void)
{
  static const char *const args[] = {
    "{}",
    "[{},{'ph':'X','ts':0,'dur':9},{'ph':'X','ts':0,'dur':9},{'ph':'X','ts':0,'dur':9}]",
    "['},{','name','},{','name']",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (args); i++)
    {
      g_autoptr (EmberProfile) profile = load_large (i == 0 ? "caf\xe9" : "café", args[i]);

      ember_assert_folded (profile, NULL, "a 60000000\ncafé 20000000\n");
      ember_assert_folded (profile, "--metric samples --by-thread", "odd;last 1\n");
      g_assert_cmpstr (ember_test_get_fact (profile, "trace_events"), ==, "80001");
      g_assert_cmpuint (profile->warnings->len, ==, 0);
    }
}

static void
test_uftrace_names (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (
      "[{\"ph\":\"M\",\"pid\":8,\"name\":\"thread_name\",\"args\":{\"name\":\"worker\"}},"
      " {\"ph\":\"X\",\"pid\":7,\"tid\":8,\"name\":\"f\",\"ts\":1,\"dur\":2}]",
      -1);

  g_assert_cmpuint (profile->n_threads, ==, 1);
  g_assert_cmpstr (profile->threads[0].name, ==, "worker");
}

static EmberProfile *
load_fixture (const char *name)
{
  g_autofree char *path = g_strconcat ("loaders/trace-event/fixtures/", name, NULL);

  return ember_test_load (ember_test_get_source (path));
}

static void
test_clang_headers (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("clang19-source.json");

  ember_assert_folded (profile, NULL,
                       "ExecuteCompiler 2500000\n"
                       "ExecuteCompiler;Backend 8000000\n"
                       "ExecuteCompiler;Frontend 7500000\n"
                       "ExecuteCompiler;Frontend;InstantiateFunction 3000000\n"
                       "ExecuteCompiler;Frontend;Source 21000000\n"
                       "ExecuteCompiler;Frontend;Source;Source 4000000\n"
                       "ExecuteCompiler;Frontend;Source;Source;ParseClass 4000000\n");
  ember_assert_fact (profile, "skipped_summaries", "3 of 14 (21%)");
  g_assert_cmpuint (profile->warnings->len, ==, 0);
}

static void
test_same_span (void)
{
  g_autoptr (EmberProfile) clang = load_fixture ("clang-same-span.json");
  g_autoptr (EmberProfile) callers_first = load_events ("X,a,0,9 X,b,1,4 X,c,1,4");

  ember_assert_folded (clang, NULL,
                       "ExecuteCompiler 2000000\n"
                       "ExecuteCompiler;Optimizer 1300000\n"
                       "ExecuteCompiler;Optimizer;FunctionToLoopPassAdaptor;LoopSimplifyPass 700000\n");
  ember_assert_folded (callers_first, NULL, "a 5\na;b;c 4\n");
}

static void
test_pytorch_quotes (void)
{
  g_autoptr (EmberProfile) bare = load_fixture ("pytorch-quotes-in-name.json");
  g_autoptr (EmberProfile) missing = load_fixture ("pytorch-missing-quote.json");

  ember_assert_folded (
      bare, NULL,
      "aten::linear 100000\naten::linear;aten::addmm 800000\naten::relu 80000\naten::zeros 20000\n");
  g_assert_true (ember_test_has_warning (bare, "Malformed events left out: 1 of 5 (20%)"));
  ember_assert_folded (missing, NULL, "mul 80000\nsum 200000\n");
  ember_assert_fact (missing, "malformed_events", "2 of 6 (33%)");
}

#define CALL_A "{'ph':'X','name':'a','ts':1,'dur':1}"
#define CALL_B "{'args':{},'ph':'X','name':'b','ts':5,'dur':1}"

static void
test_one_broken_event (void)
{
  static const char *const texts[] = {
    "[{'name':'x'y','ph':'X'}," CALL_A "," CALL_B "]",
    "[" CALL_A ",{'ph':'X','name':'cut off\n" CALL_B "]",
    "[" CALL_A ",{'ph':'X','ts':3,\n" CALL_B "]",
    "[" CALL_A ",{'ph':'X','ts':1.2.3,'args':{'at':[{'name':'f'},{'name':'g'}]}}," CALL_B "]",
    "[" CALL_A ",{'ph':'X','args':{'list':[1}}," CALL_B "]",
    "[" CALL_A "\nkilled by signal\n" CALL_B "]",
    "[" CALL_A ",null," CALL_B "]",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_json (texts[i]);

      g_test_message ("%s", texts[i]);
      ember_assert_folded (profile, NULL, "a 1000\nb 1000\n");
      ember_assert_fact (profile, "malformed_events", "1 of 3 (33%)");
      g_assert_cmpuint (profile->warnings->len, ==, 1);
    }
}

static void
test_harmless_faults (void)
{
  static const char *const texts[] = {
    "[" CALL_A "," CALL_B,
    "[" CALL_A "," CALL_B ",\n",
    "[" CALL_A "\n" CALL_B "]",
    "[" CALL_A "," CALL_B ",{}]",
    "[{'ph':'X','name':'a','ts':1,'dur':1,'args':{'disk':'5' wide'}}," CALL_B "]",
  };
  g_autoptr (EmberProfile) cut = ember_test_load_json ("{'traceEvents':[" CALL_A ",");

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_load_json (texts[i]);

      g_test_message ("%s", texts[i]);
      ember_assert_folded (profile, NULL, "a 1000\nb 1000\n");
      g_assert_cmpuint (profile->warnings->len, ==, 0);
    }

  g_assert_true (ember_test_has_warning (cut, "cut short"));
}

static void
test_broken_events_in_parts (void)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < 60000; i++)
    g_string_append_printf (text, "{'ph':'f','ts':1,tid':0},{'ph':'X','name':'a','ts':%u,'dur':1},", 2 * i);

  profile = ember_test_load_json (text->str);
  ember_assert_folded (profile, NULL, "a 60000000\n");
  ember_assert_fact (profile, "malformed_events", "60000 of 120000 (50%)");
  g_assert_true (ember_test_has_warning (profile, "The first is at byte 1."));
}

static void
test_skipped_kinds (void)
{
  g_autoptr (EmberProfile) profile =
      load_events ("X,a,0,9 i,m,1 I,m,1 C,c,2 b,Source,3 e,Source,4 n,x,4 s,f,5 N,o,6 M,thread_sort_index");
  g_autoptr (EmberProfile) systrace = load_fixture ("trace-systrace.json");

  ember_assert_folded (profile, NULL, "a 9\n");
  ember_assert_fact (profile, "skipped_other", "1 of 10 (10%)");
  g_assert_true (ember_test_has_warning (profile, "Events not shown: 1 of 10 (10%)"));
  ember_assert_folded (systrace, NULL, "Choreographer#doFrame 16000000\nsdk_slice 1000000\n");
}

static void
test_negative_durations (void)
{
  g_autoptr (EmberProfile) profile =
      load_events ("X,bad,0,-5000 X,huge,0,9999999999999999999 X,open,1,-1000 X,a,2,3");

  ember_assert_folded (profile, NULL, "open 1\nopen;a 3\n");
  g_assert_true (ember_test_has_warning (profile, "usable time left out: 2 of 4 (50%)"));
}

#define HALF(phase, name, time) "{'ph':'" phase "','name':'" name "','ts':" #time "},"
#define BROKEN_EVENT "{'ph':'?','ts':x},"

static void
test_lost_halves (void)
{
  g_autoptr (EmberProfile) end = ember_test_load_json ("[" HALF ("B", "a", 1) HALF ("B", "b", 2) HALF (
      "E", "b", 4) BROKEN_EVENT HALF ("B", "c", 10) HALF ("E", "c", 20) "]");
  g_autoptr (EmberProfile) begin = ember_test_load_json ("[" HALF ("B", "a", 1) HALF (
      "E", "a", 2) BROKEN_EVENT HALF ("B", "c", 10) HALF ("E", "c", 20) HALF ("E", "b", 25) "]");
  g_autoptr (EmberProfile) neither = ember_test_load_json ("[" HALF ("B", "a", 1) BROKEN_EVENT HALF (
      "B", "b", 2) BROKEN_EVENT HALF ("E", "b", 4) HALF ("E", "a", 9) "]");

  ember_assert_folded (end, NULL, "a 1000\na;b 2000\nc 10000\n");
  ember_assert_folded (begin, NULL, "a 1000\nb 5000\nb;c 10000\n");
  ember_assert_folded (neither, NULL, "a 6000\na;b 2000\n");
}

static void
test_time_zero (void)
{
  g_autoptr (EmberProfile) epoch = load_events ("X,k,0,0 B,k,0 E,k,0 X,k,0,7 X,a,1600000000000000000,50");
  g_autoptr (EmberProfile) uptime = load_events ("X,k,0,0 X,a,3600000000000,50");
  g_autoptr (EmberProfile) relative = load_events ("X,k,0,0 X,a,5000000000,50");
  g_autoptr (EmberProfile) waiting = load_events ("X,main,0,3600000000060 X,a,3600000000000,50");

  ember_assert_folded (epoch, NULL, "a 50\n");
  g_assert_cmpint (epoch->end_ns - epoch->start_ns, ==, 50);
  g_assert_true (ember_test_has_warning (epoch, "time 0 left out: 4 of 5"));
  g_assert_cmpint (uptime->end_ns - uptime->start_ns, ==, 50);
  g_assert_cmpint (relative->start_ns, ==, 0);
  g_assert_cmpint (waiting->start_ns, ==, 0);
}

static void
test_sample_weights (void)
{
  g_autoptr (EmberProfile) profile = load_fixture ("trace-sample-weight.json");
  g_autoptr (EmberProfile) ones = load_fixture ("compass-graft.json");
  g_autoptr (EmberProfile) fractions =
      ember_test_load_json ("{'traceEvents':[" CALL_A
                            "],'stackFrames':{'1':{'name':'f'}},'samples':[{'ts':1,'sf':1,'weight':'0.25'},"
                            "{'ts':2,'sf':1},{'ts':3,'sf':1,'weight':-4}]}");

  ember_assert_folded (profile, "--metric weight", "a 1\nb 99\n");
  ember_assert_folded (profile, "--metric samples", "a 1\nb 1\n");
  g_assert_cmpuint (ember_profile_find_metric (ones, "weight"), ==, EMBER_NONE);
  ember_assert_folded (fractions, "--metric weight", "f 1.25\n");
  ember_assert_fact (fractions, "broken_samples", "1 of 3 (33%)");
}

static void
test_profile_on_other_clock (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_json (
      "[{'ph':'P','name':'Profile','id':1,'ts':9000000,'args':{'data':{'startTime':1000}}},"
      "{'ph':'P','name':'ProfileChunk','id':1,'ts':9000100,'args':{'data':{'timeDeltas':[5,5],"
      "'cpuProfile':{'nodes':[{'id':1,'callFrame':{'functionName':'f'}}],'samples':[1,1]}}}}]");

  g_assert_cmpint (profile->start_ns, ==, 9000005000);
}

/* Requests of random lengths, about @n_in_flight at a time, within one call that has a callee of its own. */
static void
assert_lanes (guint n_in_flight)
{
  const guint n_requests = 2000;
  g_autoptr (GString) script = g_string_new ("X,serve,0,900000000,0 X,log,800000000,7,0");
  g_autoptr (EmberProfile) profile = NULL;
  g_autofree char *expected = NULL;
  guint64 sum_ns = 0;

  for (guint i = 0; i < n_requests; i++)
    {
      guint length_ns = n_in_flight * 10000 + g_test_rand_int_range (0, (int) n_in_flight * 5000);

      g_string_append_printf (script, " X,get,%u,%u,3", 1 + i * 10000, length_ns);
      sum_ns += length_ns;
    }

  profile = load_events (script->str);
  expected = g_strdup_printf ("get %" G_GUINT64_FORMAT "\nserve 899999993\nserve;log 7\n", sum_ns);
  ember_assert_folded (profile, "--thread 1", expected);
  ember_assert_folded (profile, "--metric cpu", "get 6000\n");
  g_assert_cmpuint (profile->n_rows, ==, 2 * (guint64) (n_requests + 2));
  g_assert_cmpuint (profile->n_threads, <=, 2 + n_in_flight * 3 / 2);
  g_assert_cmpstr (profile->threads[1].name, ==, "thread 1, lane 1");
  ember_assert_fact (profile, "calls_in_lanes", "2000 of 2002 (>99%)");
}

static void
test_lanes (void)
{
  assert_lanes (2);
  assert_lanes (100);
}

static void
test_rounding_makes_no_lanes (void)
{
  g_autoptr (GString) script = g_string_new ("X,main,0,9000000");
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < 500; i++)
    g_string_append_printf (script, " X,step,%u,11000", i * 10000);

  profile = load_events (script->str);
  g_assert_cmpuint (profile->n_threads, ==, 1);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/trace-event/pairing", test_pairing);
  g_test_add_func ("/trace-event/overlaps", test_overlaps);
  g_test_add_func ("/trace-event/staircase-stays-linear", test_staircase_stays_linear);
  g_test_add_func ("/trace-event/cpu", test_cpu);
  g_test_add_func ("/trace-event/odd-values", test_odd_values);
  g_test_add_func ("/trace-event/clang", test_clang);
  g_test_add_func ("/trace-event/samples-beside-calls", test_samples_beside_calls);
  g_test_add_func ("/trace-event/profile-chunks", test_profile_chunks);
  g_test_add_func ("/trace-event/similar-ids", test_similar_ids);
  g_test_add_func ("/trace-event/damage", test_damage);
  g_test_add_func ("/trace-event/parts", test_parts);
  g_test_add_func ("/trace-event/uftrace-names", test_uftrace_names);
  g_test_add_func ("/trace-event/clang-headers", test_clang_headers);
  g_test_add_func ("/trace-event/same-span", test_same_span);
  g_test_add_func ("/trace-event/pytorch-quotes", test_pytorch_quotes);
  g_test_add_func ("/trace-event/one-broken-event", test_one_broken_event);
  g_test_add_func ("/trace-event/harmless-faults", test_harmless_faults);
  g_test_add_func ("/trace-event/broken-events-in-parts", test_broken_events_in_parts);
  g_test_add_func ("/trace-event/skipped-kinds", test_skipped_kinds);
  g_test_add_func ("/trace-event/negative-durations", test_negative_durations);
  g_test_add_func ("/trace-event/lost-halves", test_lost_halves);
  g_test_add_func ("/trace-event/time-zero", test_time_zero);
  g_test_add_func ("/trace-event/sample-weights", test_sample_weights);
  g_test_add_func ("/trace-event/profile-on-other-clock", test_profile_on_other_clock);
  g_test_add_func ("/trace-event/lanes", test_lanes);
  g_test_add_func ("/trace-event/rounding-makes-no-lanes", test_rounding_makes_no_lanes);
  return g_test_run ();
}
