/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "../ember-test-loading.h"

#define LETTER "Dear all,\nsee page 3\nThanks\n"
#define EIGHT_DIFFERENCES "a 1 2\na 1 2\na 1 2\na 1 2\na 1 2\na 1 2\na 1 2\na 1 2\n"

typedef struct
{
  const char *name;
  const char *text;
  const char *variant;
  const char *options;
  const char *expected;
} Case;

static const Case cases[] = {
  { "sums", "a;b 1\na;bc 2\na;b 4\na 8", "folded-plain", NULL, "a 8\na;b 5\na;bc 2\n" },
  { "empty-frames", ";a;;b; 1\n", "folded-plain", NULL, "a;b 1\n" },
  { "number-in-name", "thread 41;f 3\nthread 41 6\n", "folded-plain", NULL, "thread 41 6\nthread 41;f 3\n" },
  { "commas", "copy(char*,int) 12\nidle 0\n", "folded-plain", NULL, "copy(char*,int) 12\n" },
  { "brackets", "[unknown];{main} 2\n", "folded-plain", NULL, "[unknown];{main} 2\n" },
  { "as-saved", "\xef\xbb\xbfme@box:~$ head -n 20\r\n# n: 100\r\n\r\n #<A>.b\t7 \r\n", "folded-plain", NULL,
    "#<A>.b 7\n" },
  { "root-prompt", "[root@box src]# offcputime -f 10\na 1\n", "folded-plain", NULL, "a 1\n" },
  { "other-prompts", "(env) me@mac ~ % spy -d 5\nPS C:\\My Code> spy -d 5\na 1\n", "folded-plain", NULL,
    "a 1\n" },
  { "no-prompts", "Main$ 20\nf@plt;A$ b 2\nA#b c 1\n", "folded-plain", NULL,
    "A#b c 1\nMain$ 20\nf@plt;A$ b 2\n" },
  { "suffixes", "f_[j];g_[0] 1\nf_[i];g_[0] 2\n", "folded-plain", NULL, "f;g_[0] 3\n" },
  { "exponent", "a;b 1.2e+06\na 2E+01\n", "folded-plain", NULL, "a 20\na;b 1200000\n" },
  { "large-exponent", "a;b 1.5e+12\n", "folded-plain", NULL, "a;b 1500000000000\n" },
  { "exponent-before", "a;b 2.5e+01 3\na 1 2\n", "differential", "--metric before", "a 1\na;b 25\n" },
  { "no-break-space", "a;b\u00a03\n", "folded-plain", NULL, "a;b 3\n" },
  { "phrases", "Parse the style sheet 3\nRun all timers 4\n", "folded-plain", NULL,
    "Parse the style sheet 3\nRun all timers 4\n" },
  { "thread-first", "Thread 3\nThread;f 4\n", "folded-plain", NULL, "Thread 3\nThread;f 4\n" },
  { "after", "a;b 1 20\na 5 0\n", "differential", NULL, "a;b 20\n" },
  { "before", "a;b 1 20\na 5 0\n", "differential", "--metric before", "a 5\na;b 1\n" },
  { "on", "a,f(x, y) 1 2\na,f(x,y) 0 1.5\n", "hotcold", "--state on", "a;f(x, y) 2000000\n" },
  { "off", "a,f(x, y) 1 2\na,f(x,y) 0 1.5\n", "hotcold", "--state off", "a;f(x;y) 1500000\n" },
  { "no-callers", ",fib 1 2\n800492,a 1 1\n", "hotcold", NULL, "800492;a 1000000\nfib 2000000\n" },
  { "threads", "a,b 0xff 8 3 page worker 0 5\na 77 9 3 x 1 1\n", "hotcold-threads",
    "--thread 0xff --by-thread", "page worker;a;b 5000000\n" },
  { "dtrace",
    "CPU ID FUNCTION:NAME\n 0 64091 :tick-60s\n\n  app`operator++0x8\n  app`main\n"
    "thread:1 pid:2 tid:3 name:a b oncpu:0 ms:7\n",
    "hotcold-dtrace", "--by-thread --state off", "a b;app`main;app`operator+ 7000000\n" },
};

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (EmberProfile) profile = ember_test_load_data (self->text, -1);

  g_assert_cmpstr (ember_test_get_fact (profile, "variant"), ==, self->variant);
  ember_assert_folded (profile, self->options, self->expected);
  g_assert_cmpuint (profile->warnings->len, ==, 0);
  g_assert_false (ember_profile_has (profile, EMBER_FEATURE_TIMELINE));
}

static void
test_forced_variant (void)
{
  g_autofree char *path = ember_test_write ("workers.txt", "Worker 1 40\n", -1);
  g_autoptr (EmberProfile) plain =
      ember_load ((const char *[]){ path, NULL }, &(EmberLoadOptions){ "folded-plain" }, NULL, NULL);
  g_autoptr (EmberProfile) hotcold =
      ember_load ((const char *[]){ path, NULL }, &(EmberLoadOptions){ "hotcold" }, NULL, NULL);
  g_autoptr (EmberProfile) detected = ember_test_load (path);

  ember_assert_folded (plain, NULL, "Worker 1 40\n");
  ember_assert_folded (hotcold, "--state on", "Worker 40000000\n");
  g_assert_cmpuint (detected->metrics[1].flags, ==, EMBER_METRIC_BASELINE | EMBER_METRIC_UNITLESS);
}

static void
test_fractions (void)
{
  g_autoptr (EmberProfile) small = ember_test_load_data ("a 34.\nb 0.1250\nc 0.4\n", -1);
  g_autoptr (EmberProfile) large = ember_test_load_data ("a 5000000000000.123456789\n", -1);
  g_autoptr (EmberTable) small_table = ember_test_table (small, NULL);
  g_autoptr (EmberTable) large_table = ember_test_table (large, NULL);

  g_assert_cmpuint (small->metrics[0].scale, ==, 3);
  g_assert_cmpint (small_table->total, ==, 34525);
  g_assert_cmpuint (large->metrics[0].scale, ==, 3);
  g_assert_cmpint (large_table->total, ==, 5000000000000123);
  g_assert_true (ember_test_has_warning (large, "rounded"));
}

static void
test_categories (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load (ember_test_get_source ("loaders/folded/fixtures/annotations.folded"));
  g_autoptr (EmberTable) table = ember_test_table (profile, NULL);

  g_assert_cmpint (profile->frames[ember_test_get_row (table, "vfs_write")->frame].category, ==,
                   EMBER_CATEGORY_KERNEL);
  g_assert_cmpint (profile->frames[ember_test_get_row (table, "timer")->frame].category, ==,
                   EMBER_CATEGORY_WAKER);
  g_assert_cmpint (profile->frames[ember_test_get_row (table, "--")->frame].category, ==,
                   EMBER_CATEGORY_NOT_CODE);
}

static void
test_warnings (void)
{
  g_autoptr (EmberProfile) untidy =
      ember_test_load (ember_test_get_source ("loaders/folded/fixtures/untidy.folded"));
  g_autofree char *letter = ember_test_write ("letter", LETTER, -1);
  g_autoptr (EmberProfile) prose =
      ember_load ((const char *[]){ letter, NULL }, &(EmberLoadOptions){ "folded" }, NULL, NULL);
  g_autoptr (EmberProfile) close_call = ember_test_load_data ("Run 1\n" EIGHT_DIFFERENCES, -1);

  g_assert_true (ember_test_has_warning (untidy, "no stack with a weight: 3 of 15"));
  g_assert_true (ember_test_has_warning (prose, "Most lines"));
  g_assert_true (ember_test_has_warning (close_call, "but line 1"));
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *text;
    EmberError code;
  } refusals[] = {
    { "main;parse\n", EMBER_ERROR_UNKNOWN_FORMAT },
    { LETTER, EMBER_ERROR_UNKNOWN_FORMAT },
    { "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nexit 0\n", EMBER_ERROR_UNKNOWN_FORMAT },
    { "{\n  \"answer\": 42\n}\n", EMBER_ERROR_UNKNOWN_FORMAT },
    { "\x01\x02\x03\x04 junk 1\n", EMBER_ERROR_UNKNOWN_FORMAT },
    { "a 99999999999999999999\n", EMBER_ERROR_LIMIT },
    { "a 4000000000000000000\nb 4000000000000000000\n", EMBER_ERROR_LIMIT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    ember_assert_refused (refusals[i].text, -1, refusals[i].code, "");
}

static void
test_small_exponent (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("a;b 2.5e-05\na 1\n", -1);

  g_assert_cmpuint (profile->metrics[0].scale, ==, 6);
  g_assert_cmpint (ember_test_get_total (profile, NULL), ==, 1000025);
}

static void
test_weight_without_stack (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("a;b 1\n 3\n", -1);

  ember_assert_folded (profile, NULL, "a;b 1\n");
  g_assert_true (ember_test_has_warning (profile, "no stack: 1 of 2 (50%). They hold 75.0% of the weight"));
}

static void
test_titles (void)
{
  g_autoptr (EmberProfile) apart = ember_test_load_data ("Run 3\n\na;b 1 2\n", -1);
  g_autoptr (EmberProfile) doubtful = ember_test_load_data ("Run 3\na;b 2\n", -1);

  ember_assert_folded (apart, NULL, "a;b 2\n");
  g_assert_true (ember_test_has_warning (apart, "The first is line 1"));
  ember_assert_folded (doubtful, NULL, "Run 3\na;b 2\n");
  g_assert_true (ember_test_has_warning (doubtful, "If it is a title"));
}

static void
test_other_text (void)
{
  static const char *const texts[] = {
    "COST CENTRE MODULE %time %alloc\n\nsolve  Main  40.0  30.0\ncarve  Main  20.0  25.0\n",
    "0   shop   0x0000000100003000 log_stack + 44\n1   shop   0x00000001000031d4 main + 112\n",
    "0 shop 0x1000 f + 44\n1 shop 0x1001 main + 4\n",
    "name count\nalice 3\nbob 4\n",
    "bash      3000\nsleep      120\n",
    "a, 1\nb, 2\n",
    "a; b; 1\nc; d; 2\n",
    "passed: 5\nfailed: 3\n",
    "2026-01-01 10:00:01 done;took 2\n2026-01-01 10:00:03 done;took 4\n",
    "epoch 1 loss 0.5\nepoch 2 loss 0.4\n",
    "GET /a HTTP/1.1 200 15\nGET /b HTTP/1.1 404 7\n",
    "proc /proc proc rw,nosuid 0 0\nsysfs /sys sysfs rw,nosuid 0 0\n",
    "real 0.50\nuser 0.40\nsys 0.01\n",
    "#define MAJOR 6\n#define MINOR 1\n",
    "Section contains 2 entries:\n 0x000000000000001b (SIZE) 8 (bytes)\n",
    "Run 1\nRun 2\nRun 3\n",
    "Worker 1 started:\nadd 2\nbad 3\n",
  };
  g_autoptr (EmberProfile) list =
      ember_test_load_data ("a 1\nb 1\nc 1\nd 1\ne 1\nf 1\ng 1\nh 1\ni 1\nj 1\n", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    ember_assert_refused (texts[i], -1, EMBER_ERROR_UNKNOWN_FORMAT, "no profile");

  g_assert_true (ember_test_has_warning (list, "list of numbers"));
}

static void
test_notes_in_folder (void)
{
  g_autofree char *stacks = ember_test_write ("run/stacks", "a;b 2\n", -1);
  g_autofree char *notes = ember_test_write ("run/notes", "Dear all,\nsee page 3\n", -1);
  g_autofree char *folder = g_path_get_dirname (stacks);
  g_autoptr (EmberProfile) profile = ember_test_load (folder);

  ember_assert_folded (profile, NULL, "a;b 2\n");
}

static void
test_million_frames (void)
{
  const guint depth = 1000000;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;

  for (guint i = 0; i < depth; i++)
    g_string_append (text, "f;");

  profile = ember_test_load_data (g_string_append (text, " 1\n")->str, -1);
  g_assert_cmpuint (profile->stacks[profile->n_stacks - 1].depth, ==, depth);
}

static void
test_cut (void)
{
  /* What is whole, what follows it, and the stacks. */
  static const char *const cuts[][3] = {
    { "a;b 2\n", "a;c", "a;b 2\n" },
    { " a\noncpu:1 ms:1\n", " b\n", "a 1000000\n" },
    { EIGHT_DIFFERENCES, "b 1", "a 16\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cuts); i++)
    {
      g_autofree char *text = g_strconcat (cuts[i][0], cuts[i][1], NULL);
      g_autoptr (EmberProfile) profile = ember_test_load_data (text, -1);

      ember_assert_folded (profile, NULL, cuts[i][2]);
      ember_assert_cut_after (profile, strlen (cuts[i][0]));
    }
}

/* A gzip stream of one stored block, which ends within the weight 1234. */
static void
test_cut_weight (void)
{
  static const char packed[] = "\x1f\x8b\x08\0\0\0\0\0\0\3\1\x0b\0\xf4\xff"
                               "a 1\nb 12";
  g_autoptr (EmberProfile) profile = ember_test_load_data (packed, sizeof packed - 1);

  ember_assert_folded (profile, NULL, "a 1\n");
  ember_assert_cut_after (profile, 4);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/folded/read/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  g_test_add_func ("/folded/forced-variant", test_forced_variant);
  g_test_add_func ("/folded/fractions", test_fractions);
  g_test_add_func ("/folded/categories", test_categories);
  g_test_add_func ("/folded/warnings", test_warnings);
  g_test_add_func ("/folded/refusals", test_refusals);
  g_test_add_func ("/folded/small-exponent", test_small_exponent);
  g_test_add_func ("/folded/weight-without-stack", test_weight_without_stack);
  g_test_add_func ("/folded/titles", test_titles);
  g_test_add_func ("/folded/other-text", test_other_text);
  g_test_add_func ("/folded/notes-in-folder", test_notes_in_folder);
  g_test_add_func ("/folded/million-frames", test_million_frames);
  g_test_add_func ("/folded/cut", test_cut);
  g_test_add_func ("/folded/cut-weight", test_cut_weight);

  return g_test_run ();
}
