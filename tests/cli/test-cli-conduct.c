/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How the program behaves among others: exit statuses, outputs, terminals and locales. */

#include "ember-cli-test.h"
#include "ember-export.h"

#define RIGHT_TO_LEFT_OVERRIDE ((const char[]){ (char) 0xe2, (char) 0x80, (char) 0xae, 0 })

/* script(1) runs the program on a terminal. */
#define ON_TERMINAL(arguments) "CLI=$0 script -qec '\"$CLI\" " arguments "' /dev/null </dev/null"

static void
test_usage (void)
{
  static const char *const cases[][2] = {
    { "cli", "Commands:" },
    { "cli tabel old.folded", "not a command" },
    { "cli table", "Name a file" },
    { "cli table --nonsense old.folded", "nonsense" },
    { "cli table old.folded --limit some", "--limit" },
    { "cli table old.folded --format svg", "text, json, csv" },
    { "cli table old.folded --metric heat", "samples" },
    { "cli table old.folded --range 1s:2s", "timeline" },
    { "cli table calls.json --range 1:2", "." },
    { "cli table calls.json --input-format none", "folded" },
    { "cli export old.folded -o out.json", "Choose a format" },
    { "cli export old.folded --format gif", "speedscope" },
    { "cli function old.folded", "Name a function" },
    { "cli diff - - <old.folded", "only once" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    ember_cli_test_assert_message (2, cases[i][0], cases[i][1]);

  ember_cli_test_assert_output ("cli --version", "^emberline-cli \\d+\\.\\d+");
  ember_cli_test_assert_output ("cli --help", "^  function ");
  ember_cli_test_assert_output ("cli diff --help", "(?s)--fail-above.*--range.*--base-range");
}

static void
test_unreadable (void)
{
  ember_cli_test_assert_message (1, "cli table missing", "missing");
  ember_cli_test_assert_message (1, "echo hello | cli table -", ".");
  ember_cli_test_assert_message (1, "echo 'a,b 1 5' >hotcold; cli table old.folded hotcold", "merge");
  ember_cli_test_assert_message (1, "cli table calls.json --max-memory 1K", "memory");
}

static void
test_outputs (void)
{
  ember_cli_test_assert_message (2, "cli export new.folded -o ./new.folded", "overwrite");
  ember_cli_test_assert_message (2, "cli diff old.folded new.folded -o old.folded", "overwrite");
  ember_cli_test_assert_output ("cat old.folded new.folded | wc -l", "^8$");

  ember_cli_test_assert_output ("echo kept >t.csv; cli table missing -o t.csv; cat t.csv", "\\Akept\n\\z");
  ember_cli_test_assert_message (1, "cli table old.folded -o nowhere/t.csv", "nowhere");
  ember_cli_test_assert_message (1, "cli table old.folded >/dev/full", "No space");
  ember_cli_test_assert_message (1, "cli --help >/dev/full", "No space");
  ember_cli_test_assert_message (
      0, "seq -f 'f%gx 1' 20000 | { cli table - -f json; echo status $? >&2; } | true", "(?s)pipe.*status 1");
}

static void
test_inputs_by_other_names (void)
{
  static const struct
  {
    const char *script;
    int status;
  } cases[] = {
    { "cli export in -f svg -o soft", 2 },
    { "cli export soft -f svg -o in", 2 },
    { "cli export in -f svg -o hard", 2 },
    { "cli export - -f svg -o in <in", 2 },
    { "cli export runs -f svg -o in", 2 },
    { "cli export ../old.folded --base in -f svg -o in", 2 },
    { "cli export ../old.folded --symbols in -f svg -o in", 2 },
    { "cli export in -f svg -o in/", 1 },
    { "cli export in -f svg -o missing/../in", 1 },
    { "cli table in >>in", 2 },
    { "cli stackprof in >>in", 2 },
  };

  g_free (ember_cli_test_run (
      0, "mkdir -p names/runs; cd names; cp ../odd.dump in; ln -s in soft; ln in hard; ln -s ../in runs",
      NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script = g_strconcat ("cd names; ", cases[i].script, NULL);

      ember_cli_test_assert_message (cases[i].status, script, "overwrite|Cannot write");
      g_free (ember_cli_test_run (0, "cmp names/in odd.dump", NULL));
    }
}

/* A limit on the size of files stands in for a full disk. A build for coverage then cannot write its counts,
 * and says so. */
static void
test_every_export_fails_whole (void)
{
  g_free (ember_test_write ("cpu.json", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":9,\"tdur\":6}]", -1));
  g_free (ember_test_write ("full/out", "old\n", -1));
  for (const EmberExportFormat *format = ember_export_get_formats (); format->id != NULL; format++)
    {
      g_autofree char *script =
          g_strdup_printf ("(ulimit -f 0; export GCOV_PREFIX=/dev/null; "
                           "cli export cpu.json -f %s -o full/out 2>&1; echo $?); cat full/*; ls -A full",
                           format->id);

      ember_cli_test_assert_output (script,
                                    "\\A.*Cannot write to full/out.*\n(profiling:.*\n)*1\nold\nout\n\\z");
    }
}

static void
test_image_within_budget (void)
{
  ember_cli_test_assert_message (
      1, "cli export old.folded -f png -o big.png --width 4000 --scale 8 --max-memory 100M", "memory");
}

/* The signal comes while standard input is being copied to a scratch folder. */
static void
test_interrupt (void)
{
  static const char *const commands[] = { "table -o out/t.csv", "stackprof" };

  g_free (ember_cli_test_run (0, "mkdir tmp out; mkfifo pipe", NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *script = g_strdup_printf ("TMPDIR=tmp \"$0\" %s - <pipe & exec 3>pipe; seq -f 'f%%gx "
                                                 "1' 100000 >&3; kill $!; wait $!; echo $?; find tmp out",
                                                 commands[i]);

      ember_cli_test_assert_output (script, "\\A143\ntmp\nout\n\\z");
    }
}

/* The signals come while the program holds its copy of the input, and waits for a reader that has stopped. */
static void
test_interrupt_when_stuck (void)
{
  static const char *const signals[] = { "kill $!", "kill $!; sleep 0.1; kill $!" };

  g_free (ember_cli_test_run (0,
                              "mkdir stuck; mkfifo slow; printf '{\"frames\":{},\"metadata\":[%s]}' "
                              "\"$(seq -s, 100000)\" >long.dump",
                              NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    {
      g_autofree char *script =
          g_strdup_printf ("TMPDIR=stuck \"$0\" stackprof --json - <long.dump >slow & exec 3<slow; "
                           "head -c 1 <&3; %s; wait $!; echo $?; find stuck",
                           signals[i]);

      ember_cli_test_assert_output (script, "\\A\\{143\nstuck\n\\z");
    }
}

/* Each of the odd names has an escape, and a line break before "forged". */
static void
assert_stays_text (const char *command, const char *file)
{
  g_autofree char *script = g_strdup_printf ("LC_ALL=C cli %s %s 2>&1; true", command, file);
  g_autofree char *output = ember_cli_test_run (0, script, NULL);

  g_test_message ("%s", script);
  g_assert_true (g_regex_match_simple ("1b|\\\\e|␛", output, 0, 0));
  g_assert_null (strchr (output, '\033'));
  g_assert_null (strstr (output, "\302\233"));
  g_assert_null (strstr (output, RIGHT_TO_LEFT_OVERRIDE));

  /* A cell of CSV holds a line break within quotes. */
  if (strstr (command, "csv") == NULL)
    g_assert_null (strstr (output, "\nforged"));
}

static void
test_names_stay_text (void)
{
  static const char *const commands[] = {
    "info",
    "info -f json",
    "table --by-thread",
    "table -f csv",
    "table -f json",
    "tree",
    "tree -f csv",
    "tree -f json",
    "function =línea",
    "function =línea -f json",
    "function 2J",
    "diff odd.json",
    "diff --fail-above 1% --function 2J odd.json",
    "export -f svg",
    "export -f svg --view chart",
    "export -f folded",
    "export -f callgrind",
    "export -f graphviz",
    "export -f speedscope",
    "export -f trace-event",
    "table --thread none",
  };
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli table odd.json -f json");
  g_autofree char *name = g_strdup_printf ("-\033[2J\302\233%s\"\\\nforged", RIGHT_TO_LEFT_OVERRIDE);
  JsonObject *row =
      json_array_get_object_element (json_object_get_array_member (json_node_get_object (root), "rows"), 0);

  g_assert_cmpstr (json_object_get_string_member (row, "name"), ==, name);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    assert_stays_text (commands[i], "odd.json");
}

static void
test_stackprof_names_stay_text (void)
{
  static const char *const commands[] = {
    "stackprof --text",       "stackprof --files",    "stackprof --method .",
    "stackprof --callgrind",  "stackprof --graphviz", "stackprof --stackcollapse",
    "stackprof --flamegraph", "stackprof --json",     "stackprof --debug",
    "function main",
  };
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli stackprof --json odd.dump");

  ember_cli_test_assert_json (root, "$.samples", "2");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    assert_stays_text (commands[i], "odd.dump");
}

static void
test_paths_stay_text (void)
{
  static const char *const commands[][2] = {
    { "info", "paths/*ed" },
    { "info", "paths" },
    { "table", "paths" },
    { "table", "paths/*.txt" },
    { "table old.folded -o", "\"$(printf %s paths/*ed)/out\"" },
    { "table paths/*ed -o", "paths/*ed" },
    { "export -f svg", "paths/*ed" },
    { "export -f callgrind", "paths/*ed" },
    { "export -f graphviz", "paths/*ed" },
    { "stackprof", "paths/*ed" },
    { "", "paths/*ed" },
  };

  g_free (ember_test_write ("paths/\033[2J\nforged", "main;work 1\n", -1));
  g_free (ember_test_write ("paths/\033[2J\nforged.txt", "No stacks here.\n", -1));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    assert_stays_text (commands[i][0], commands[i][1]);
}

static void
test_terminal (void)
{
  g_autofree char *program = g_find_program_in_path ("script");
  g_autofree char *refusal = NULL;

  if (program == NULL)
    {
      g_test_skip ("script is not installed");
      return;
    }

  refusal = ember_cli_test_run (2, ON_TERMINAL ("export old.folded -f pprof"), NULL);
  g_assert_nonnull (strstr (refusal, "not text"));

  g_free (ember_cli_test_run (0, "seq -f 'f%gx 1' 50 >fifty", NULL));
  ember_cli_test_assert_output (ON_TERMINAL ("table fifty"), "^10 more rows");
  ember_cli_test_assert_output ("cli table fifty | grep -c x", "^50$");
}

static void
test_decimal_comma (void)
{
  static const char *const commands[] = {
    "table half -f json",
    "table half -f csv",
    "tree half -f json --min-share 0.5%",
    "export half -f folded",
    "export half -f speedscope",
    "export odd.json -f trace-event --range 0.5us:",
    "export odd.json -f callgrind",
    "function handle calls.json -f json",
    "function handle calls.json --slowest 2.5% -f json",
    "diff old.folded new.folded --shares --function draw --fail-above 0.5% -f json",
  };
  g_autofree char *made =
      ember_cli_test_run (0, "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 && echo made; true", NULL);

  if (!g_str_has_suffix (made, "made\n"))
    {
      g_test_skip ("the sources of the locales are not installed");
      return;
    }

  g_free (ember_test_write ("half", "a;b 1234.5\na 0.25\n", -1));
  ember_cli_test_assert_output ("LOCPATH=. LC_ALL=de_DE.UTF-8 cli table old.folded", "70,0%");

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *plain = g_strconcat ("LC_ALL=C cli ", commands[i], NULL);
      g_autofree char *german = g_strconcat ("LOCPATH=. LC_ALL=de_DE.UTF-8 cli ", commands[i], NULL);
      g_autofree char *expected = ember_cli_test_run (0, plain, NULL);
      g_autofree char *output = ember_cli_test_run (0, german, NULL);

      g_assert_cmpstr (output, ==, expected);
    }
}

static void
test_completion (void)
{
  static const char *const cases[][2] = {
    { "fu", "function" },
    { "diff --fail", "--fail-above" },
    { "export --view h", "hotcold" },
    { "export --format sp", "speedscope" },
    { "table --format = c", "csv" },
    { "diff -f p", "png pdf" },
    { "summary --format c", "" },
    { "table --input-format hotcold-", "hotcold-threads hotcold-dtrace" },
    { "table --sort off", "off_cpu" },
    { "markers --sort d", "duration" },
    { "record --method p", "polling" },
    { "stackprof --method p", "" },
  };
  g_autofree char *bash = g_find_program_in_path ("bash");

  if (bash == NULL)
    {
      g_test_skip ("bash is not installed");
      return;
    }

  g_setenv ("COMPLETION", ember_test_get_source ("../data/cli/emberline-cli.bash"), TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script =
          g_strdup_printf ("bash -c '. \"$COMPLETION\"; COMP_WORDS=(\"$0\" \"$@\"); COMP_CWORD=$#; "
                           "_emberline; printf %%s \"${COMPREPLY[*]}\"' \"$0\" %s",
                           cases[i][0]);
      g_autofree char *output = ember_cli_test_run (0, script, NULL);

      g_assert_cmpstr (output, ==, cases[i][1]);
    }
}

/* @script prints at least @n_least words, each of which must be in @page. */
static void
assert_documented (const char *page, guint n_least, const char *script)
{
  g_autofree char *listed = ember_cli_test_run (0, script, NULL);
  g_auto (GStrv) words = g_strsplit (listed, "\n", -1);
  g_autofree char *contents = NULL;
  g_autoptr (GString) text = NULL;

  g_assert_cmpuint (g_strv_length (words), >, n_least);
  g_assert_true (g_file_get_contents (ember_test_get_source (page), &contents, NULL, NULL));
  text = g_string_new (contents);
  g_string_replace (text, "\\-", "-", 0);

  for (gsize i = 0; words[i] != NULL; i++)
    if (strstr (text->str, words[i]) == NULL)
      g_error ("%s lacks %s", page, words[i]);
}

#define LIST_COMMANDS "cli --help | awk '/^Commands/, /^$/ { if (NF > 1) print $1 }'"

static void
test_documented (void)
{
  const char *const pages[] = { "../data/cli/emberline-cli.1", "../docs/cli.md" };

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      assert_documented (pages[i], 10, LIST_COMMANDS);
      assert_documented (pages[i], 60,
                         "for c in $(" LIST_COMMANDS " | grep -v stackprof); "
                         "do cli $c --help; done | grep -o -e '--[a-z-]*' | sort -u");
      assert_documented (pages[i], 40,
                         "cli --values-of input-format; cli --values-of format export; cli --values-of sort");
    }

  assert_documented (pages[0], 15, "cli stackprof --help | grep -o -e '--[a-z-]*'");
  assert_documented ("../data/cli/emberline-cli.bash", 10, LIST_COMMANDS);
}

static void
test_dash_is_standard_output (void)
{
  ember_cli_test_assert_output ("cli export old.folded -o -", "^<svg ");
}

static void
test_missing_source_in_json (void)
{
  g_autofree char *path = ember_test_write ("lost.callgrind", "events: Ir\nfl=lost.c\nfn=main\n3 5\n", -1);
  g_autoptr (JsonNode) root = ember_cli_test_run_json (0, "cli function main lost.callgrind --format json");

  ember_cli_test_assert_json (root, "$.warnings[*]",
                              "\"lost.c was not found; name its folder with --source-root\"");
}

int
main (int argc, char **argv)
{
  ember_cli_test_init (&argc, &argv);

  g_test_add_func ("/cli/usage", test_usage);
  g_test_add_func ("/cli/unreadable", test_unreadable);
  g_test_add_func ("/cli/outputs", test_outputs);
  g_test_add_func ("/cli/inputs-by-other-names", test_inputs_by_other_names);
  g_test_add_func ("/cli/every-export-fails-whole", test_every_export_fails_whole);
  g_test_add_func ("/cli/image-within-budget", test_image_within_budget);
  g_test_add_func ("/cli/interrupt", test_interrupt);
  g_test_add_func ("/cli/interrupt-when-stuck", test_interrupt_when_stuck);
  g_test_add_func ("/cli/stackprof-names-stay-text", test_stackprof_names_stay_text);
  g_test_add_func ("/cli/paths-stay-text", test_paths_stay_text);
  g_test_add_func ("/cli/names-stay-text", test_names_stay_text);
  g_test_add_func ("/cli/terminal", test_terminal);
  g_test_add_func ("/cli/decimal-comma", test_decimal_comma);
  g_test_add_func ("/cli/completion", test_completion);
  g_test_add_func ("/cli/documented", test_documented);
  g_test_add_func ("/cli/dash-is-standard-output", test_dash_is_standard_output);
  g_test_add_func ("/cli/missing-source-in-json", test_missing_source_in_json);

  return g_test_run ();
}
