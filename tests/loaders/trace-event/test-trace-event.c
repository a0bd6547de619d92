/* SPDX-License-Identifier: GPL-3.0-or-later */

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
          starts[i] = g_test_rand_int_range (0, END_NS / 2);
          ends[i] = g_test_rand_int_range (starts[i] + 1, END_NS);
          if (round % 2 == 0)
            g_string_append_printf (script, " X,%d,%d,%d", i, starts[i], ends[i] - starts[i]);
          else
            g_string_append_printf (script, " E,%d,%d B,%d,%d", i, ends[i], i, starts[i]);
        }

      for (int time = 0; time < END_NS; time++)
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
  g_assert_cmpuint (profile->n_rows, <, n_calls * n_calls / 4);
  g_assert_true (ember_test_has_warning (profile, "overlap without nesting"));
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
  g_assert_false (ember_profile_has (partial, EMBER_FEATURE_STATES));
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
  g_assert_true (ember_test_has_warning (broken, "1 event is left out"));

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
  g_test_add_func ("/trace-event/damage", test_damage);
  g_test_add_func ("/trace-event/parts", test_parts);
  g_test_add_func ("/trace-event/uftrace-names", test_uftrace_names);
  return g_test_run ();
}
