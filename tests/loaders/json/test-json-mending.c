/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Malformed JSON costs what is malformed, and moves nothing else to another name or weight. */

#include <json-glib/json-glib.h>

#include "ember-test-json.h"

#define SAMPLED                                                                                              \
  "{'$schema':'','profiles':[{'type':'sampled','name':'t','unit':'nanoseconds',"                             \
  "'samples':[[0],[0,1],[0,2],[0,3],[1],[2]],'weights':[100,200,400,800,1600,3200]}],"                       \
  "'shared':{'frames':[{'name':'a','line':1},{'name':'b','line':2},{'name':'c','line':3},{'name':'d'}]}}"
#define ALL_SAMPLED "a 100\na;b 200\na;c 400\na;d 800\nb 1600\nc 3200\n"

#define EVENTED                                                                                              \
  "{'$schema':'','profiles':[{'type':'evented','unit':'nanoseconds','events':[{'type':'O','frame':0,'at':0}" \
  ","                                                                                                        \
  "{'type':'O','frame':1,'at':1},{'type':'C','frame':1,'at':3},{'type':'O','frame':2,'at':10},"              \
  "{'type':'C','frame':2,'at':30},{'type':'C','frame':0,'at':100}]}],"                                       \
  "'shared':{'frames':[{'name':'a'},{'name':'b'},{'name':'c'}]}}"

#define V8                                                                                                   \
  "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},"                                 \
  "{'id':2,'callFrame':{'functionName':'a'},'children':[3,4]},{'id':3,'callFrame':{'functionName':'b'}},"    \
  "{'id':4,'callFrame':{'functionName':'c'}}],'startTime':0,'samples':[2,3,3,4,2],'timeDeltas':[9,1,2,4,8]}"

#define PROCESSED                                                                                            \
  "{'meta':{'interval':1},'threads':[{'name':'t','samples':{'stack':[0,1,2,1],'time':[0,10,30,90],"          \
  "'weight':[1,20,40,80]},'stackTable':{'frame':[0,1,2],'prefix':[null,0,0]},'frameTable':{'func':[0,1,2]}," \
  "'funcTable':{'name':[0,1,2]},'markers':{'name':[0,1,2],'startTime':[11,22,33],'phase':[0,0,0]},"          \
  "'stringArray':['a','b','c']}]}"

#define STACKPROF                                                                                            \
  "{'mode':'object','samples':7,'frames':{'1001':{'name':'a'},'1002':{'name':'b'},'1003':{'name':'c'}},"     \
  "'raw':[1,1001,1,2,1001,1002,2,2,1001,1003,4]}"

#define TRACE "{'title':'my run','traceEvents':[{'ph':'X','name':'a','ts':0,'dur':1}]}"

/* In `broken`, "@" stands for a zero byte. */
typedef struct
{
  const char *document;
  const char *whole;
  const char *broken;
  const char *options;
  const char *expected;
} Case;

static const Case cases[] = {
  { SAMPLED, "'b'", "'say 'hi' now'", NULL,
    "a 100\na;c 400\na;d 800\na;say \"hi\" now 200\nc 3200\nsay \"hi\" now 1600\n" },
  { SAMPLED, "'b'", "'b", NULL, "[unreadable] 1600\na 100\na;[unreadable] 200\na;c 400\na;d 800\nc 3200\n" },
  { SAMPLED, "2},{", "2}{", NULL, ALL_SAMPLED },
  { SAMPLED, "2},{", "2,{", NULL, ALL_SAMPLED },
  { SAMPLED, "2},{", "2},", NULL, ALL_SAMPLED },
  { SAMPLED, "'t'", "'Thread 1 '''", NULL, ALL_SAMPLED },
  { SAMPLED, "[0],[0,1]", "[0,[0,1]", NULL, "a;b 200\na;c 400\na;d 800\nb 1600\nc 3200\n" },
  { SAMPLED, "[0,1]", "[0,x]", NULL, "a 100\na;c 400\na;d 800\nb 1600\nc 3200\n" },
  { SAMPLED, "[0,1]", "0,1]", NULL, "a 100\na;c 400\na;d 800\nb 1600\nc 3200\n" },
  { SAMPLED, "200,", "nan,", NULL, "a 100\na;c 400\na;d 800\nb 1600\nc 3200\n" },
  { SAMPLED, "200,400", "200x400", NULL, "a 100\na;d 800\nb 1600\nc 3200\n" },
  { SAMPLED, "1],[0,2],[0,", "@@@@@@@@", NULL, "a 100\nb 1600\nc 3200\n" },
  { SAMPLED, "b','line':2},{'name':'", "@@@@@@@@@@@@@@@@@@@@@@", NULL,
    "[unreadable] 4800\na 100\na;[unreadable] 1400\n" },
  { EVENTED, "'at':3}", "'at':3x}", NULL, "a 80\na;c 20\n" },
  { V8, "'a'", "'a", NULL, "[unreadable] 1000\n[unreadable];b 6000\n[unreadable];c 8000\n" },
  { V8, "[3,4]", "[x,4]", NULL, "[unreadable];b 6000\na 1000\na;c 8000\n" },
  { V8, "[2,3,3,", "[2,3x3,", NULL, "[unreadable] 6000\na 1000\na;c 8000\n" },
  { V8, "'callFrame':{'functionName':'a'", "'callFrame:{'functionName':'a'", NULL,
    "[unreadable] 1000\n[unreadable];b 6000\n[unreadable];c 8000\n" },
  { PROCESSED, "'b'", "'b", "--metric samples", "a 1\na;[unreadable] 100\na;c 40\n" },
  { PROCESSED, "'b','c'", "'b'x'c'", "--metric samples", "a 1\na;[unreadable] 140\n" },
  { PROCESSED, "[null,0,", "[null,?,", "--metric samples", "[unreadable];b 100\na 1\na;c 40\n" },
  { PROCESSED, "20,40", "20x40", "--metric samples", "a 1\na;b 80\n" },
  { PROCESSED, "11,22", "11x22", "--metric samples", "a 1\na;b 100\na;c 40\n" },
  { STACKPROF, "'b'", "'b", NULL, "a 1\na;[unreadable] 2\na;c 4\n" },
  { STACKPROF, "1001,1002", "1001,10x2", NULL, "a 1\na;c 4\n" },
  { STACKPROF, "[1,1001,1,", "[1,1001x1,", NULL, "a;b 2\na;c 4\n" },
  { STACKPROF, "'b'", "'M'::b'", NULL, "a 1\na;M\"::b 2\na;c 4\n" },
  { STACKPROF, "b'},'1003':{'name':'c'}},'raw':[1,10", "@@", NULL, "a;[unreadable] 6\n" },
  { SAMPLED, "'b'", "'@'", NULL, "[unreadable] 1600\na 100\na;[unreadable] 200\na;c 400\na;d 800\nc 3200\n" },
  { V8, "2],'timeDeltas':[9,1,", "@@", "--metric samples", "a 1\na;b 2\na;c 1\n" },
  { TRACE, "my run", "my 'run", NULL, "a 1000\n" },
};

static EmberProfile *
try_load_case (const Case *self, GError **error)
{
  g_autoptr (GString) text = g_string_new (self->document);

  g_assert_cmpuint (g_string_replace (text, self->whole, self->broken, 1), ==, 1);
  for (gsize i = 0; i < text->len; i++)
    if (text->str[i] == '\'' || text->str[i] == '@')
      text->str[i] = text->str[i] == '@' ? '\0' : '"';

  return ember_test_try_load_data (text->str, text->len, error);
}

static void
test_cases (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = try_load_case (&cases[i], &error);

      g_test_message ("%s becomes %s", cases[i].whole, cases[i].broken);
      g_assert_no_error (error);
      ember_assert_folded (profile, cases[i].options, cases[i].expected);
      g_assert_true (profile->is_damaged);
      g_assert_true (ember_test_has_warning (profile, "The JSON is malformed in "));
    }
}

static void
test_place_and_share (void)
{
  g_autofree char *place =
      g_strdup_printf ("2 places, first at byte %d.", (int) (strstr (SAMPLED, "200") - SAMPLED));
  g_autoptr (EmberProfile) profile = try_load_case (&(Case){ SAMPLED, "200,400,800", "nan,400,inf" }, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (ember_test_has_warning (profile, place));
  ember_assert_fact (profile, "broken_samples", "2 of 6 (33%)");

  g_assert_null (try_load_case (&(Case){ SAMPLED, "'frames'", "frames'" }, &error));
  g_assert_nonnull (strstr (error->message, "malformed at byte"));
}

/* Each stack of @folded is one of @whole with no more weight, unless it says that it is not known. */
static void
assert_nothing_invented (const char *folded, const char *whole, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
  g_autofree char *known = g_strconcat ("\n", whole, NULL);

  for (char **line = lines; *line != NULL && **line != '\0'; line++)
    {
      const char *weight = strrchr (*line, ' ') + 1;
      g_autofree char *stack = g_strdup_printf ("\n%.*s", (int) (weight - *line), *line);
      const char *found = strstr (known, stack);

      if (strpbrk (*line, "[(\"") == NULL
          && (found == NULL || g_ascii_strtod (weight, NULL) > g_ascii_strtod (found + strlen (stack), NULL)))
        g_test_fail_printf ("%s from %s", *line, text);
    }
}

static char *
fold_samples (EmberProfile *profile)
{
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, "--metric samples");

  return ember_test_fold (graph);
}

static void
test_any_byte (gconstpointer document)
{
  g_autofree char *text = g_strdelimit (g_strdup (document), "'", '"');
  g_autoptr (EmberProfile) intact = ember_test_load_data (text, -1);
  g_autofree char *whole = fold_samples (intact);
  gsize n_opened = 0;

  for (gsize i = 0; i < 3 * strlen (text); i++)
    {
      static const char *const replacements[] = { "", "?", "\"" };
      g_autofree char *changed =
          g_strdup_printf ("%.*s%s%s", (int) (i / 3), text, replacements[i % 3], text + i / 3 + 1);
      g_autoptr (JsonNode) valid = json_from_string (changed, NULL);
      /* Some writers leave a last comma, or a leading zero. */
      gboolean is_valid = valid != NULL || g_regex_match_simple (",\\]|[\\[,:]0[0-9]", changed, 0, 0);
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = !is_valid ? ember_test_try_load_data (changed, -1, &error) : NULL;
      g_autofree char *folded = profile != NULL ? fold_samples (profile) : NULL;

      n_opened += is_valid || profile != NULL;
      if (profile == NULL || g_str_equal (folded, whole))
        continue;

      if (profile->warnings->len == 0)
        g_test_fail_printf ("No warning for %s", changed);
      assert_nothing_invented (folded, whole, changed);
    }

  g_assert_cmpuint (n_opened, >, 2 * strlen (text));
}

/* Each of the quotes could begin a string that lasts to the end. */
static void
test_many_quotes (void)
{
  g_autoptr (GString) text = g_string_append_len (g_string_new ("{\"meta\":{},\"threads\":["), "\0", 2);

  for (guint i = 0; i < 100000; i++)
    g_string_append (text, "\\\",");

  g_assert_null (ember_test_try_load_data (text->str, (gssize) text->len, NULL));
}

/* The JSON is valid here. */
static void
test_short_columns (void)
{
  g_autoptr (EmberProfile) gecko = try_load_case (&(Case){ PROCESSED, "[null,0,0]", "[null,0]" }, NULL);
  g_autoptr (EmberProfile) v8 = try_load_case (&(Case){ V8, "[2,3,3,4,2]", "[2,3,3]" }, NULL);

  ember_assert_folded (gecko, "--metric samples", "a 1\na;b 100\n");
  ember_assert_fact (gecko, "broken_samples", "1 of 4 (25%)");
  ember_assert_fact (v8, "broken_samples", "2 of 5 (40%)");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/json-mending/cases", test_cases);
  g_test_add_func ("/json-mending/place-and-share", test_place_and_share);
  g_test_add_func ("/json-mending/many-quotes", test_many_quotes);
  g_test_add_func ("/json-mending/short-columns", test_short_columns);
  g_test_add_data_func ("/json-mending/any-byte/speedscope", SAMPLED, test_any_byte);
  g_test_add_data_func ("/json-mending/any-byte/cpuprofile", V8, test_any_byte);
  g_test_add_data_func ("/json-mending/any-byte/gecko", PROCESSED, test_any_byte);
  g_test_add_data_func ("/json-mending/any-byte/stackprof", STACKPROF, test_any_byte);
  return g_test_run ();
}
