/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One made-up profile is written in each JSON format, and damaged at seeded places. Most of its weight must
 * survive, and none may move to another function. */

#include "ember-test-json.h"

#define N_NODES 200
#define N_SAMPLES 1500
#define N_PLACES 24
#define N_MUTATIONS 400
#define UNREADABLE "[unreadable]"

/* Each node is a function of its own, named "f" and its index. In StackProf, the first two are the
 * collector's. */
static int parents[N_NODES];
static int samples[N_SAMPLES];
static int selves[N_NODES];

typedef struct
{
  const char *name;
  void (*write) (GString *text);
  const char *options;
  int weight_per_sample;
  gboolean has_calls; /* a call that is lost leaves its time and its callees to its caller */
} Format;

static void
make_profile (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  parents[0] = parents[2] = -1;
  for (int node = 3; node < N_NODES; node++)
    parents[node] = g_rand_int_range (random, MAX (node / 4, 2), node);

  for (int i = 0; i < N_SAMPLES; i++)
    {
      samples[i] = g_rand_int_range (random, 0, g_rand_int_range (random, 0, 4) == 0 ? 2 : N_NODES);
      selves[samples[i]]++;
    }
}

/* The root first. Returns its length. */
static int
get_path (int node, int path[N_NODES])
{
  int depth = 0;

  for (int above = node; above >= 0; above = parents[above])
    depth++;
  for (int i = depth; i > 0; node = parents[node])
    path[--i] = node;

  return depth;
}

static gboolean
is_within (int node, int ancestor)
{
  while (node > ancestor)
    node = parents[node];
  return node == ancestor;
}

/* Replaces the last comma, if there is one. */
static void
finish (GString *text, const char *end)
{
  g_string_truncate (text, text->len - (text->str[text->len - 1] == ','));
  g_string_append (text, end);
}

#define APPEND_EACH(text, count, end, ...)                                                                   \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    for (int i = 0; i < (count); i++)                                                                        \
      g_string_append_printf (text, __VA_ARGS__);                                                            \
    finish (text, end);                                                                                      \
  }                                                                                                          \
  G_STMT_END

static void
write_speedscope (GString *text)
{
  int path[N_NODES];

  g_string_append (text, "{'$schema':'','profiles':[{'type':'sampled','unit':'milliseconds','samples':[");
  for (int sample = 0; sample < N_SAMPLES; sample++)
    {
      int depth = get_path (samples[sample], path);

      g_string_append_c (text, '[');
      APPEND_EACH (text, depth, "],", "%d,", path[i]);
    }

  finish (text, "],'weights':[");
  APPEND_EACH (text, N_SAMPLES, "]}],'shared':{'frames':[", "1.0%d,", i % 10);
  APPEND_EACH (text, N_NODES, "]}}", "{'name':'f%d','file':'main.py','line':%d},", i, i);
}

static void
write_cpuprofile (GString *text)
{
  g_string_append (text, "{'nodes':[");
  for (int node = -1; node < N_NODES; node++)
    {
      g_string_append_printf (text, "{'id':%d,'callFrame':{'functionName':", node + 2);
      g_string_append_printf (text, node < 0 ? "'(root)'" : "'f%d'", node);
      g_string_append (text, ",'url':'main.js','lineNumber':1},'children':[");
      for (int child = 0; child < N_NODES; child++)
        if (parents[child] == node)
          g_string_append_printf (text, "%d,", child + 2);
      finish (text, "]},");
    }

  finish (text, "],'startTime':0,'samples':[");
  APPEND_EACH (text, N_SAMPLES, "],'timeDeltas':[", "%d,", samples[i] + 2);
  APPEND_EACH (text, N_SAMPLES, "]}", "%d,", 100 + i % 10);
}

static void
write_heap_node (GString *text, int node) /* NOLINT(misc-no-recursion) */
{
  g_string_append (text, "{'callFrame':{'functionName':");
  g_string_append_printf (text, node < 0 ? "'(root)'" : "'f%d'", node);
  g_string_append_printf (text,
                          ",'scriptId':'1','url':'file:///srv/shop/"
                          "main.js','lineNumber':1,'columnNumber':1},'selfSize':%d,'children':[",
                          node < 0 ? 0 : selves[node]);
  for (int child = 0; child < N_NODES; child++)
    if (parents[child] == node)
      write_heap_node (text, child);
  finish (text, "]},");
}

static void
write_heapprofile (GString *text)
{
  g_string_append (text, "{'head':");
  write_heap_node (text, -1);
  g_string_append (text, "'samples':[");
  APPEND_EACH (text, N_SAMPLES, "]}", "{'size':1,'nodeId':%d},", samples[i]);
}

/* Half of the samples. The second thread's tables are in reverse, so that they fit no other samples. */
static void
write_gecko_thread (GString *text, int thread)
{
  const int first = thread * (N_SAMPLES / 2);

  g_string_append_printf (text, "{'name':'t%d','samples':{'schema':{'stack':0,'time':1},'data':[", thread);
  APPEND_EACH (text, N_SAMPLES / 2, "]},'stackTable':{'schema':{'prefix':0,'frame':1},'data':[",
               "[%d,%d.000000],", samples[first + i], i);
  APPEND_EACH (text, N_NODES, "]},'frameTable':{'schema':{'location':0},'data':[", "[%d,%d],", parents[i],
               thread == 0 ? i : N_NODES - 1 - i);
  APPEND_EACH (text, N_NODES, "]},'stringTable':[", "[%d,false,0,null,null],", i);
  APPEND_EACH (text, N_NODES, "]},", "'f%d',", thread == 0 ? i : N_NODES - 1 - i);
}

static void
write_gecko (GString *text)
{
  g_string_append (text, "{'meta':{'interval':1},'threads':[");
  write_gecko_thread (text, 0);
  write_gecko_thread (text, 1);
  finish (text, "]}");
}

static void
write_processed (GString *text)
{
  g_string_append (text, "{'meta':{'interval':1},'threads':[{'name':'t','samples':{'weight':null,'stack':[");
  APPEND_EACH (text, N_SAMPLES, "],'time':[", "%d,", samples[i]);
  APPEND_EACH (text, N_SAMPLES, "],'eventDelay':[", "%d.000000,", i);
  APPEND_EACH (text, N_SAMPLES, "]},'stackTable':{'frame':[", "%d.000000,", i % 7);
  APPEND_EACH (text, N_NODES, "],'prefix':[", "%d,", i);
  APPEND_EACH (text, N_NODES, "]},'frameTable':{'func':[", "%d,", parents[i]);
  APPEND_EACH (text, N_NODES, "],'line':[", "%d,", N_NODES - 1 - i);
  APPEND_EACH (text, N_NODES, "]},'funcTable':{'name':[", "%d,", i % 50);
  APPEND_EACH (text, N_NODES, "],'lineNumber':[", "%d,", N_NODES - 1 - i);
  APPEND_EACH (text, N_NODES, "]},'stringArray':[", "%d,", i % 50);
  APPEND_EACH (text, N_NODES, "]}]}", "'f%d',", i);
}

static int
count_total (int node)
{
  int total = 0;

  for (int other = node; other < N_NODES; other++)
    total += is_within (other, node) ? selves[other] : 0;
  return total;
}

static long
get_ruby_id (int node)
{
  return node < 2 ? 2 * node + 1 : 140272266000000 + 80L * node;
}

static void
write_stackprof (GString *text)
{
  int path[N_NODES];

  g_string_append_printf (text, "{'version':1.2,'mode':'object','samples':%d,'frames':{", N_SAMPLES);
  for (int node = 0; node < N_NODES; node++)
    {
      g_string_append_printf (text, "'%ld':{'name':'f%d','total_samples':%d,'samples':%d,'edges':{",
                              get_ruby_id (node), node, count_total (node), selves[node]);
      for (int child = 0; child < N_NODES; child++)
        if (parents[child] == node && count_total (child) > 0)
          g_string_append_printf (text, "'%ld':%d,", get_ruby_id (child), count_total (child));
      finish (text, "}},");
    }

  finish (text, "},'raw':[");
  for (int first = 0, end = 0; first < N_SAMPLES; first = end)
    {
      int depth = get_path (samples[first], path);

      while (end < N_SAMPLES && samples[end] == samples[first])
        end++;
      g_string_append_printf (text, "%d,", depth);
      APPEND_EACH (text, depth, ",", "%ld,", get_ruby_id (path[i]));
      g_string_append_printf (text, "%d,", end - first);
    }
  finish (text, "]}");
}

static void
write_calls (GString *text, int node, int *time) /* NOLINT(misc-no-recursion) */
{
  g_string_append_printf (text, "{'ph':'B','pid':1,'tid':1,'cat':'shop,shop.calls','name':'f%d','ts':%d},",
                          node, *time);
  *time += selves[node];
  for (int child = 0; child < N_NODES; child++)
    if (parents[child] == node)
      write_calls (text, child, time);
  g_string_append_printf (text, "{'ph':'E','pid':1,'tid':1,'cat':'shop,shop.calls','name':'f%d','ts':%d},",
                          node, *time);
}

static void
write_trace (GString *text)
{
  int time = 1;

  g_string_append (text, "{'traceEvents':[");
  write_calls (text, 0, &time);
  write_calls (text, 2, &time);
  finish (text, "]}");
}

static const Format formats[] = {
  { "stackprof", write_stackprof, "--metric samples", 1 },
  { "speedscope", write_speedscope, "--metric samples", 1 },
  { "cpuprofile", write_cpuprofile, "--metric samples", 1 },
  { "heapprofile", write_heapprofile, "--metric bytes", 1 },
  { "gecko", write_gecko, "--metric samples", 1 },
  { "processed", write_processed, "--metric samples", 1 },
  { "trace-event", write_trace, "--metric wall", 1000, TRUE },
};

static GString *
write_text (const Format *format)
{
  GString *text = g_string_new (NULL);

  format->write (text);
  g_strdelimit (text->str, "'", '"');
  return text;
}

/* Returns its last node, -1 if that is unreadable, or -2 if the profile has no such stack. */
static int
follow_stack (const Format *format, const char *stack)
{
  g_auto (GStrv) names = g_strsplit (stack, ";", -1);
  gboolean may_skip = format->has_calls;
  int caller = -1;
  int node = -1;

  for (char **name = names; *name != NULL; name++)
    {
      node = **name == 'f' ? (int) g_ascii_strtoll (*name + 1, NULL, 10) : -1;
      if (node < 0   ? !g_str_has_prefix (*name, UNREADABLE)
          : may_skip ? !is_within (node, caller)
                     : parents[node] != caller)
        return -2;

      may_skip = format->has_calls || node < 0;
      caller = node >= 0 ? node : caller;
    }

  return node;
}

/* Returns how many samples are shown, or -1 if one is misplaced. */
static int
count_survivors (const Format *format, const GString *text, gboolean is_damaged)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = ember_test_try_load_data (text->str, (gssize) text->len, &error);
  g_autoptr (EmberCallgraph) graph = profile != NULL ? ember_test_run (profile, format->options) : NULL;
  g_autofree char *folded = graph != NULL ? ember_test_fold (graph) : g_strdup ("");
  g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
  int counts[N_NODES] = { 0 };
  int n_shown = 0;

  if (profile != NULL && is_damaged)
    g_assert_cmpuint (profile->warnings->len, >, 0);

  for (char **line = lines; *line != NULL && **line != '\0'; line++)
    {
      char *space = strrchr (*line, ' ');
      int count = (int) g_ascii_strtoll (space, NULL, 10) / format->weight_per_sample;
      int node;

      *space = '\0';
      node = follow_stack (format, *line);
      if (node >= 0)
        counts[node] += count;
      if (node < -1 || (node >= 0 && is_damaged && !format->has_calls && counts[node] > selves[node]))
        {
          g_test_message ("Misplaced: %s", *line);
          return -1;
        }
      n_shown += count;
    }

  return n_shown;
}

static void
assert_holes_are_survived (const Format *format, int size, int n_holes, gboolean is_zeros, int min_percent)
{
  g_autoptr (GString) whole = write_text (format);
  g_autoptr (GRand) random = g_rand_new_with_seed (size + n_holes);
  int n_shown = 0;

  for (int place = 0; place < N_PLACES; place++)
    {
      g_autoptr (GString) text = g_string_new (whole->str);
      int count, start = 0;

      for (int hole = 0; hole < n_holes; hole++)
        {
          start = g_rand_int_range (random, 0, (int) text->len - size);
          for (int i = 0; i < size; i++)
            text->str[start + i] = (char) (is_zeros ? 0 : g_rand_int (random));
        }

      count = count_survivors (format, text, TRUE);
      if (count < 0)
        g_test_fail_printf ("%d holes of %d bytes, the last at %d", n_holes, size, start);
      n_shown += count;
    }

  g_test_message ("%d holes of %d bytes: %d%%", n_holes, size, 100 * n_shown / (N_PLACES * N_SAMPLES));
  g_assert_cmpint (100 * n_shown / (N_PLACES * N_SAMPLES), >=, min_percent);
}

static void
test_holes (gconstpointer format)
{
  g_autoptr (GString) whole = write_text (format);

  g_assert_cmpint (count_survivors (format, whole, FALSE), ==, N_SAMPLES);
  assert_holes_are_survived (format, 1, 1, TRUE, 98);
  assert_holes_are_survived (format, 16, 1, TRUE, 98);
  assert_holes_are_survived (format, 512, 1, TRUE, 85);
  assert_holes_are_survived (format, 4096, 1, TRUE, 60);
  assert_holes_are_survived (format, 4096, 1, FALSE, 60);
  assert_holes_are_survived (format, 128, 3, TRUE, 55);
}

/* The JSON often stays valid here, and a count that becomes another cannot always be noticed. Only the stacks
 * are therefore checked. No id becomes another. */
static void
test_mutated_runs (void)
{
  g_autoptr (GString) whole = write_text (&formats[0]);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int first = (int) (strstr (whole->str, "\"raw\":[") - whole->str + strlen ("\"raw\":["));

  for (int i = 0; i < N_MUTATIONS; i++)
    {
      static const char *const replacements[] = { "", "x", ",", "2", "4", "9" };
      const char *replacement = replacements[i % G_N_ELEMENTS (replacements)];
      g_autoptr (GString) text = g_string_new (whole->str);
      int at;

      /* Depths, repeats and commas matter most. */
      do
        at = g_rand_int_range (random, first, (int) text->len - 2);
      while (text->str[at] != ',' && (text->str[at - 1] != ',' || text->str[at + 1] != ','));

      g_string_insert (g_string_erase (text, at, 1), at, replacement);
      if (count_survivors (&formats[0], text, FALSE) < N_SAMPLES - 20)
        g_test_fail_printf ("“%s” in the middle of %.40s", replacement, text->str + at - 20);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  make_profile ();

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strconcat ("/json-holes/", formats[i].name, NULL);

      g_test_add_data_func (path, &formats[i], test_holes);
    }

  g_test_add_func ("/json-holes/mutated-runs", test_mutated_runs);
  return g_test_run ();
}
