/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-cli-test.h"

#include <sys/wait.h>

static void
append_call (GString *events, int thread, const char *name, int start_us, int length_us)
{
  g_string_append_printf (events,
                          "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":\"%s\",\"ts\":%d,\"dur\":%d},\n",
                          thread, name, start_us, length_us);
}

static void
write_calls (void)
{
  g_autoptr (GString) events = g_string_new ("[");

  append_call (events, 1, "main", 0, 2000);
  for (int i = 0; i < 20; i++)
    {
      append_call (events, 1, "handle", 100 * i, i == 7 ? 100 : 10);
      append_call (events, 1, "work", 100 * i + 1, 6);
    }
  append_call (events, 1, "lock", 708, 90);
  append_call (events, 2, "work", 0, 30);
  g_string_append (events, "{}]");

  g_free (ember_test_write ("calls.json", events->str, -1));
}

void
ember_cli_test_init (int *argc, char ***argv)
{
  ember_test_init (argc, argv);

  write_calls ();
  g_free (ember_test_write ("old.folded", "main;parse 200\nmain;draw 700\nmain;gone 10\nmain 90\n", -1));
  g_free (
      ember_test_write ("new.folded", "main;parse 300\nmain;parse;lex 100\nmain;draw 560\nmain 90\n", -1));
  g_free (ember_test_write (
      "odd.json",
      "[{\"ph\":\"X\",\"name\":\"-\\u001b[2J\\u009b\\u202e\\\"\\\\\\nforged\",\"ts\":0,\"dur\":9},"
      "{\"ph\":\"X\",\"name\":\"=línea\",\"ts\":1,\"dur\":1.5},"
      "{\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"\\u001b]0;x\"}}]",
      -1));
  g_free (ember_test_write (
      "odd.dump",
      "{\"mode\":\"cpu\",\"samples\":2,\"raw\":[1,1,1,2,1,2,1],\"frames\":{"
      "\"1\":{\"name\":\"main\",\"file\":\"\\u001b[2J\\nforged\",\"samples\":1,\"total_samples\":2,"
      "\"edges\":{\"2\":1},\"lines\":{\"1\":[2,1]}},"
      "\"2\":{\"name\":\"\\u001b[2J\\u009b\\u202e\\nforged\",\"samples\":1,\"total_samples\":1}}}",
      -1));
}

char *
ember_cli_test_run (int status, const char *script, char **messages)
{
  g_autofree char *folder = ember_test_dup_scratch (".");
  g_autofree char *whole = g_strconcat ("cli () { \"$0\" \"$@\"; }; ", script, NULL);
  const char *arguments[] = { "/bin/sh", "-c", whole, EMBER_TEST_CLI, NULL };
  g_autoptr (GError) error = NULL;
  g_autofree char *said = NULL;
  char *output = NULL;
  int result = 0;

  g_spawn_sync (folder, (GStrv) arguments, NULL, 0, NULL, NULL, &output, &said, &result, &error);
  g_assert_no_error (error);
  if (!WIFEXITED (result) || WEXITSTATUS (result) != status)
    g_error ("“%s” ended with %d, not %d: %s", script, WEXITSTATUS (result), status, said);

  if (messages != NULL)
    *messages = g_steal_pointer (&said);
  return output;
}

static void
assert_matches (const char *script, const char *text, const char *pattern)
{
  if (!g_regex_match_simple (pattern, text, G_REGEX_MULTILINE, 0))
    g_error ("Nothing matches /%s/ in what “%s” printed:\n%s", pattern, script, text);
}

void
ember_cli_test_assert_output (const char *script, const char *pattern)
{
  g_autofree char *output = ember_cli_test_run (0, script, NULL);

  assert_matches (script, output, pattern);
}

void
ember_cli_test_assert_message (int status, const char *script, const char *pattern)
{
  g_autofree char *messages = NULL;

  g_free (ember_cli_test_run (status, script, &messages));
  assert_matches (script, messages, pattern);
}

JsonNode *
ember_cli_test_run_json (int status, const char *script)
{
  g_autofree char *output = ember_cli_test_run (status, script, NULL);
  g_autoptr (GError) error = NULL;
  JsonNode *root = json_from_string (output, &error);

  g_assert_no_error (error);
  return root;
}

void
ember_cli_test_assert_json (JsonNode *root, const char *path, const char *expected)
{
  g_autoptr (JsonNode) matches = json_path_query (path, root, NULL);
  g_autofree char *found = json_to_string (matches, FALSE);
  g_autofree char *wanted = g_strdup_printf ("[%s]", expected);

  g_assert_cmpstr (found, ==, wanted);
}
