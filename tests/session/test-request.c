/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests from a command line, and back to one through a real shell. */

#include "../export/ember-export-test.h"

#include "ember-strv.h"

#define PRINT_WORDS "emberline () { for word; do printf '%s\\001' \"$word\"; done; }; "

static const char every_option[] =
    "--range=1ms:2s --thread=7 --hide=lex --input-format=folded --symbols=a.so --symbols=b.so "
    "--max-memory=1536M "
    "--source-root=src --base=old --base-range=0ns:5ms --base-thread=io --no-compare --shares --side=before "
    "--function=f '--call-path=main;f' '--search=a|b' --regex --sort=off_cpu --reverse --view=hotcold "
    "--icicle --tree --visible=2ms:3ms --select=g '--select-path=main;g' '--note=Why so slow?' "
    "--order=alphabetical --color-by=module '--zoom=main;a\\;b' new";

static EmberRequest *
pass_through_shell (const EmberRequest *request, const char *shell)
{
  g_autofree char *line = ember_command_for_window (request);
  g_autofree char *script = g_strconcat (PRINT_WORDS, line, NULL);
  g_autofree char *printed = ember_test_spawn ((const char *[]){ shell, "-c", script, NULL });
  g_autofree char *words = g_strdup_printf ("emberline\001%.*s", (int) strlen (printed) - 1, printed);
  g_auto (GStrv) arguments = g_strsplit (words, "\001", -1);

  for (const char *at = line; *at != '\0'; at++)
    g_assert_false (g_ascii_iscntrl (*at));

  return ember_test_parse_arguments (&arguments, NULL);
}

static void
test_every_option (void)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request (every_option);
  g_autoptr (EmberRequest) copy = ember_request_copy (request);
  g_autoptr (EmberRequest) back = pass_through_shell (copy, "sh");
  g_autofree char *line = ember_command_for_window (request);
  g_autofree char *line_back = ember_command_for_window (back);

  g_assert_cmpstr (line_back, ==, line);
  g_assert_true (ember_query_equal (back->query, request->query));
  g_assert_cmpstrv (back->symbols, ((const char *[]){ "a.so", "b.so", NULL }));
  g_assert_cmpstrv (back->zoom_path, ((const char *[]){ "main", "a;b", NULL }));
  g_assert_cmpuint (back->max_memory_bytes, ==, 1536U << 20);
  g_assert_true (back->shares && back->search_is_regex && back->reverse);
  g_assert_cmpint (back->base_range.end_ns, ==, 5000000);
  g_assert_cmpint (back->side, ==, EMBER_SIDE_BEFORE);
  g_assert_cmpint (back->sort, ==, EMBER_COLUMN_OFF_CPU);
  g_assert_cmpint (ember_request_compare (back, request), ==, 0);
  g_assert_true (ember_view_options_equal (
      &back->view,
      &(EmberViewOptions){ EMBER_VIEW_HOTCOLD, TRUE, EMBER_ORDER_ALPHABETICAL, EMBER_COLORING_MODULE }));
}

static void
test_odd_words (void)
{
  static const char *const words[] = {
    "-[NSView draw]",
    "--help",
    "it's $(echo x) `echo y` * ~ !! \"q\" \\",
    "two\nlines\n",
    "\033[2J'; echo x; '",
    "=f",
    "línea",
    NULL,
  };

  if (!ember_test_needs_program ("bash"))
    return;

  for (gsize i = 0; words[i] != NULL; i++)
    {
      g_autoptr (EmberRequest) request = ember_request_new ();
      g_autoptr (EmberRequest) back = NULL;

      request->files = g_strdupv ((GStrv) (const char *[]){ words[i], "latin1-\351", NULL });
      request->search = g_strdup (words[i]);
      request->function = g_strdup (words[i]);
      ember_strv_add (&request->query->threads, words[i]);

      back = pass_through_shell (request, "bash");
      g_assert_cmpstrv (back->files, request->files);
      g_assert_cmpstr (back->search, ==, words[i]);
      g_assert_cmpstr (back->function, ==, words[i]);
      g_assert_true (ember_query_equal (back->query, request->query));
    }
}

/* Runs a copied command, in the scratch folder. */
static char *
run_copied (const char *line)
{
  g_autofree char *folder = g_path_get_dirname (EMBER_TEST_CLI);
  g_autofree char *scratch = ember_test_dup_scratch (".");
  g_autofree char *script = g_strconcat ("PATH=$1:$PATH; cd \"$2\"; ", line, NULL);

  return ember_test_spawn ((const char *[]){ "sh", "-c", script, "sh", folder, scratch, NULL });
}

static void
test_commands_run (void)
{
  static const char *const cases[][3] = {
    { "--search lex -- -new", "emberline-cli table --search=lex -- -new", "lex" },
    { "--base old -- -new", "emberline-cli diff --base=old -- -new", "3 before, 7 after" },
    { "--base-thread 1 old old", "emberline-cli diff --merge --base-thread=1 old old", NULL },
    { "two", "emberline-cli diff two", "1 before, 2 after" },
    { "--no-compare two", "emberline-cli table two", "2 in all" },
    { "--function=-f --slowest 2.5% calls", "emberline-cli function --slowest=2.5% -- -f calls", "per call" },
    { "--function=-f --band 2us:2us calls", "emberline-cli function --band=2us:2us -- -f calls", "per call" },
  };

  g_free (ember_test_write ("old", "main;lex 3\n", -1));
  g_free (ember_test_write ("-new", "main;lex 7\n", -1));
  g_free (ember_test_write ("two", "main;lex 1 2\n", -1));
  g_free (ember_test_write ("calls",
                            "[{\"ph\":\"X\",\"name\":\"-f\",\"ts\":0,\"dur\":1},"
                            "{\"ph\":\"X\",\"name\":\"-f\",\"ts\":2,\"dur\":2}]",
                            -1));

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberRequest) request = ember_test_parse_request (cases[i][0]);
      g_autofree char *path = ember_test_dup_scratch (request->files[0]);
      g_autoptr (EmberProfile) profile = ember_test_load (path);
      g_autofree char *line = ember_command_for_table (request, profile);
      g_autofree char *output = cases[i][2] != NULL ? run_copied (line) : NULL;

      g_assert_cmpstr (line, ==, cases[i][1]);
      g_assert_true (output == NULL || strstr (output, cases[i][2]) != NULL);
    }
}

static void
test_export_command (void)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request ("--width 640 --scale 1.5 --max-nodes 0 'a b'");
  g_autofree char *png =
      ember_command_for_export (request, ember_export_find_format ("png", NULL), "out.png");
  g_autofree char *dot = ember_command_for_export (request, ember_export_find_format ("graphviz", NULL), "-");
  g_autofree char *output = NULL;

  g_assert_cmpstr (png, ==, "emberline-cli export -o out.png --width=640 --scale=1.5 'a b'");
  g_assert_cmpstr (dot, ==, "emberline-cli export -o - --format graphviz --max-nodes=0 'a b'");

  g_free (ember_test_write ("a b", "main 1\n", -1));
  output = run_copied (dot);
  g_assert_true (g_str_has_prefix (output, "digraph"));
}

static void
test_mistakes (void)
{
  static const char *const lines[] = {
    "--max-memory lots",
    "--max-memory 0",
    "--max-memory 9999999T",
    "--scale 0",
    "--scale 1,5",
    "--scale nan",
    "--width -3",
    "--view pie",
    "--sort size",
    "--min-share 101%",
    "--base-range 1:2",
    "--slowest 5%",
    "--regex --search (",
    "--function f --slowest 5",
    "--function f --slowest 100%",
    "--function f --call-path main",
    "--function f --slowest 5% --base old",
    "--base-thread 1 --base-all-threads",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *line = g_strconcat ("test ", lines[i], NULL);
      g_auto (GStrv) arguments = g_strsplit (line, " ", -1);
      g_autoptr (GError) error = NULL;

      g_assert_null (ember_test_parse_arguments (&arguments, &error));
      g_assert_nonnull (error);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  g_test_add_func ("/request/every-option", test_every_option);
  g_test_add_func ("/request/odd-words", test_odd_words);
  g_test_add_func ("/request/commands-run", test_commands_run);
  g_test_add_func ("/request/export-command", test_export_command);
  g_test_add_func ("/request/mistakes", test_mistakes);

  return g_test_run ();
}
