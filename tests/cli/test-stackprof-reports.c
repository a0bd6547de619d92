/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Holds `emberline-cli stackprof` against Ruby and the gem itself. Runs in the folder of the fixtures, where
 * the dumps expect their source. */

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ember-source.h"
#include "ember-test.h"

static const char *const gem_cases[] = {
  "shop.dump",
  "--text --sort-total --limit 3 shop.dump",
  "--select-names /^shop/i --reject-names tag --reject-files /srv shop.dump",
  "--files shop.dump",
  "--file shop.rb shop.dump",
  "--method . shop.dump",
  "--callgrind shop-b.json",
  "--graphviz --node-fraction 0.7 shop.dump",
  "--stackcollapse shop.dump",
  "--flamegraph shop.dump",
  "--alphabetical-flamegraph shop-b.json",
  "--json shop.dump",
  "--json shop-b.json",
  "--graphviz --limit 0 shop.dump shop-b.json",
  "--method Shop shop.dump shop-b.json",
};

/* Runs a shell script in which $0 is emberline-cli and $1 is @path. */
static int
run_script (const char *script, const char *path, char **out, char **err)
{
  const char *argv[] = { "sh", "-c", script, EMBER_TEST_CLI, path, NULL };
  g_autoptr (GError) error = NULL;
  int status = 0;

  g_spawn_sync (ember_test_get_source ("loaders/stackprof/fixtures"), (char **) argv, NULL,
                G_SPAWN_SEARCH_PATH, NULL, NULL, out, err, &status, &error);
  g_assert_no_error (error);
  g_assert_true (WIFEXITED (status));
  return WEXITSTATUS (status);
}

static char *
capture (const char *command, const char *arguments, const char *path)
{
  g_autofree char *script = g_strjoin (" ", command, arguments, NULL);
  char *out = NULL;

  g_assert_cmpint (run_script (script, path, &out, NULL), ==, 0);
  return out;
}

static char *
report (const char *arguments, const char *path)
{
  return capture ("\"$0\" stackprof", arguments, path);
}

static gboolean
require_gem (void)
{
  g_autofree char *program = g_find_program_in_path ("stackprof");

  if (program == NULL)
    g_test_skip ("The stackprof gem is not installed");
  return program != NULL;
}

static char *
write_json (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return ember_test_write ("dump.json", json, -1);
}

static void
assert_contains (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("“%s” is not in:\n%s", part, text);
}

static void
test_like_gem (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (gem_cases) && require_gem (); i++)
    {
      g_autofree char *expected = capture ("stackprof", gem_cases[i], NULL);
      g_autofree char *actual = report (gem_cases[i], NULL);

      g_test_message ("%s", gem_cases[i]);
      g_assert_cmpstr (actual, ==, expected);
    }
}

/* Ruby and C round about half of these shares differently. */
static void
test_rounding (void)
{
  g_autoptr (GString) json =
      g_string_new ("{'mode':'cpu','samples':2000,'gc_samples':0,'missed_samples':0,'frames':{");
  g_autofree char *path = NULL;
  g_autofree char *expected = NULL;
  g_autofree char *actual = NULL;

  if (!require_gem ())
    return;

  for (guint i = 0; i <= 2000; i++)
    g_string_append_printf (json, "%s'%u':{'name':'f','samples':%u,'total_samples':%u}", i > 0 ? "," : "", i,
                            i, 7 * i);
  path = write_json (g_string_append (json, "}}")->str);

  expected = capture ("stackprof", "--limit 0 \"$1\"", path);
  actual = report ("--limit 0 \"$1\"", path);
  g_assert_cmpstr (actual, ==, expected);
}

/* @condition is Ruby, about `ours` as loaded from --dump and `theirs` as the gem reads the same @files. */
static void
assert_dump (const char *files, const char *path, const char *condition)
{
  g_autofree char *arguments =
      g_strdup_printf ("--dump %s | ruby -rstackprof -rset -e '"
                       "Build = Struct.new(:id, :tags); class Deploy; end; class Labels < Hash; end; "
                       "ours = Marshal.load(STDIN.binmode.read); "
                       "theirs = ARGV.reverse.map { |file| StackProf::Report.from_file(file) "
                       "}.inject(:+).data; print((%s))' %s",
                       files, condition, files);
  g_autofree char *out = report (arguments, path);

  g_assert_cmpstr (out, ==, "true");
}

static void
test_dump (void)
{
  g_autofree char *path = write_json ("{'mode':'cpu','metadata':{'größe':[1,-124,255,-256,-257,1073741824,-"
                                      "1073741825,0.1,1e300,'é','é',null,true,"
                                      "{'a':[]}],'7':-1208925819614629174706176},'frames':{}}");

  if (!require_gem ())
    return;

  assert_dump ("shop.dump", NULL, "ours == theirs");
  assert_dump ("shop-b.json", NULL, "ours == theirs");
  assert_dump ("\"$1\"", path, "ours == theirs");
  assert_dump ("metadata-objects.dump", NULL,
               "[ours, theirs].map { |d| d[:metadata].delete(:deploy).instance_variable_get(:@region) } "
               "== %w[north north] && ours == theirs");
  assert_dump ("shop.dump shop-b.json", NULL,
               "ours.slice(*theirs.keys) == theirs && ours[:raw_timestamp_deltas].size == theirs[:samples]");
}

static void
test_merge_keeps_raw (void)
{
  g_autofree char *apart =
      report ("--stackcollapse shop.dump; \"$0\" stackprof --stackcollapse shop-b.json", NULL);
  g_autofree char *saved = report ("--dump shop.dump shop-b.json | \"$0\" stackprof --stackcollapse -", NULL);

  assert_contains (apart, "Shop#basket;Shop#tag ");
  g_assert_cmpstr (saved, ==, apart);
}

/* The last run before the cut names a frame that is not there. */
static void
test_cut_after_broken_run (void)
{
  g_autofree char *path =
      write_json ("{'version':1.2,'mode':'cpu','samples':9,'frames':{'10':{'name':'main','file':'a.rb'}},"
                  "'raw':[1,10,2,2,10,99,3,1,");
  g_autofree char *folded = report ("--stackcollapse \"$1\" 2>&1", path);

  assert_contains (folded, "main 2\n");
  assert_contains (folded, "read: 2 of 9");
  g_free (report ("--timeline-flamegraph \"$1\" 2>&1", path));
}

static void
test_debug (void)
{
  g_autofree char *out = report ("--debug metadata-objects.dump", NULL);

  assert_contains (out, "\nmode: :wall\n");
  assert_contains (out, "\n  big: -1208925819614629174706176\n");
  assert_contains (out, "\n  deploy: #<Deploy>\n    @region: \"north\"\n");
  assert_contains (out, "\n    lines:\n      161: [5, 5]\n");
}

static void
test_cycle (void)
{
  static const char data[] = "\x04\x08{\x07:\x0dmetadata[\x06@\x06:\x0b"
                             "frames{\0";
  g_autofree char *path = ember_test_write ("cycle.dump", data, sizeof data - 1);
  g_autofree char *out = report ("--json \"$1\"", path);

  g_assert_cmpstr (out, ==, "{\"metadata\":[\"#<Array>\"],\"frames\":{}}\n");
}

/* A dump whose one method is in the file at @path. */
static char *
write_dump_for_source (const char *path)
{
  g_autofree char *json =
      g_strdup_printf ("{'mode':'cpu','samples':1,'frames':{'1':{'name':'a\\'b','file':'%s',"
                       "'samples':1,'total_samples':1}}}",
                       path);

  return write_json (json);
}

static void
test_refused_sources (void)
{
  g_autofree char *huge = ember_test_write ("huge.rb", "def a\n", -1);
  const char *const sources[] = { "/dev/zero", "/", huge };

  g_assert_no_errno (truncate (huge, EMBER_SOURCE_MAX_BYTES + 1));
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autofree char *path = write_dump_for_source (sources[i]);
      g_autofree char *out = report ("--method a \"$1\"", path);

      assert_contains (out, "SOURCE UNAVAILABLE");
    }
}

static void
test_escapes (void)
{
  g_autofree char *source = ember_test_write ("odd.rb", "a\033[2J\n", -1);
  g_autofree char *path = write_dump_for_source (source);
  g_autofree char *piped = report ("--method a \"$1\"", path);
  g_autofree char *dot = report ("--graphviz \"$1\"", path);
  g_autoptr (GString) shown = g_string_new (NULL);
  g_autofree char *script = NULL;
  int terminal = posix_openpt (O_RDWR | O_NOCTTY);
  char buffer[256];
  gssize size;

  assert_contains (piped, "| a\033[2J\n");
  assert_contains (dot, "a\\\"b\\n");

  if (terminal < 0)
    {
      g_test_skip ("There are no pseudo-terminals");
      return;
    }

  g_assert_no_errno (grantpt (terminal));
  g_assert_no_errno (unlockpt (terminal));
  script = g_strdup_printf ("\"$0\" stackprof --method a \"$1\" > %s", ptsname (terminal));
  g_assert_cmpint (run_script (script, path, NULL, NULL), ==, 0);

  while (strstr (shown->str, "[2J") == NULL && (size = read (terminal, buffer, sizeof buffer)) > 0)
    g_string_append_len (shown, buffer, size);
  close (terminal);

  assert_contains (shown->str, "a\\x1b[2J");
}

static void
test_failures (void)
{
  static const struct
  {
    const char *arguments;
    int status;
    const char *cause;
  } cases[] = {
    { "", 2, "Name a dump" },
    { "--limit many shop.dump", 2, "whole number" },
    { "--method '(' shop.dump", 2, "regular expression" },
    { "--walk shop.dump", 2, "not available" },
    { "missing.dump", 1, "missing.dump" },
    { "shop.rb", 1, "shop.rb" },
    { ".", 1, "folder" },
    { "shop.dump \"$1\"", 1, "cannot combine cpu(5) with object(1)" },
    { "--flamegraph \"$1\"", 1, "raw" },
    { "shop.dump > /dev/full", 1, "No space" },
  };
  g_autofree char *path = write_json ("{'mode':'cpu','interval':5,'frames':{}}");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script = g_strconcat ("\"$0\" stackprof ", cases[i].arguments, NULL);
      g_autofree char *err = NULL;

      g_assert_cmpint (run_script (script, path, NULL, &err), ==, cases[i].status);
      assert_contains (err, cases[i].cause);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/stackprof/reports/like-gem", test_like_gem);
  g_test_add_func ("/stackprof/reports/rounding", test_rounding);
  g_test_add_func ("/stackprof/reports/dump", test_dump);
  g_test_add_func ("/stackprof/reports/merge-keeps-raw", test_merge_keeps_raw);
  g_test_add_func ("/stackprof/reports/cut-after-broken-run", test_cut_after_broken_run);
  g_test_add_func ("/stackprof/reports/debug", test_debug);
  g_test_add_func ("/stackprof/reports/cycle", test_cycle);
  g_test_add_func ("/stackprof/reports/refused-sources", test_refused_sources);
  g_test_add_func ("/stackprof/reports/escapes", test_escapes);
  g_test_add_func ("/stackprof/reports/failures", test_failures);

  return g_test_run ();
}
