/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The window and the command line are given the same arguments, and must list the same table. */

#include "ember-command-line.h"
#include "ember-command.h"
#include "ember-rows.h"
#include "ember-table-view.h"
#include "ember-window-test.h"

#define N_REQUESTS 80

/* The window chooses these unless it is told; the command line chooses nothing. */
#define NO_CHOICES "--show-idle --show-scheduler"

static const char *
pick (GRand *rand, const char *const *items)
{
  return items[g_rand_int_range (rand, 0, (int) g_strv_length ((GStrv) items))];
}

#define PICK(rand, ...) pick (rand, (const char *[]){ __VA_ARGS__, NULL })

static char *
run_cli (const char *command, const char *arguments)
{
  g_autofree char *line = g_strdup_printf ("'%s' %s --format=csv %s", EMBER_TEST_CLI, command, arguments);
  g_autofree char *messages = NULL;
  char *output = NULL;
  int status;

  g_assert_true (g_spawn_command_line_sync (line, &output, &messages, &status, NULL));
  if (status != 0)
    g_clear_pointer (&output, g_free);

  return output;
}

/* NULL if the window reports that it cannot answer. */
static char *
run_window (EmberWindow *window, const char *arguments)
{
  g_autofree char *text = g_strconcat ("emberline " NO_CHOICES " ", arguments, NULL);
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  g_autoptr (EmberCommandLine) line = NULL;
  g_auto (GStrv) words = NULL;
  const EmberListing *listing;
  gsize size;

  g_assert_true (g_shell_parse_argv (text, NULL, &words, NULL));
  line = ember_command_line_parse ((const char *const *) words, NULL, FALSE, NULL);
  ember_window_open_request (window, line->request);
  if (ember_window_test_settle (window)->comparison_error != NULL)
    return NULL;

  listing = ember_table_view_get_listing (ember_ui_find (window, EMBER_TYPE_TABLE_VIEW));
  ember_rows_write_csv (listing, output);
  ember_output_finish (output, NULL);
  return g_bytes_unref_to_data (ember_output_steal_bytes (output), &size);
}

/* What the window gives away of its view, as a command and as a file, must list the same again. */
static void
assert_reproduced (EmberWindow *window, const char *command, const char *table)
{
  g_autoptr (EmberRequest) request = ember_view_dup_painted_request (ember_window_get_view (window));
  g_autofree char *copied =
      ember_command_for_table (request, ember_view_get_profile (ember_window_get_view (window)));
  g_autofree char *from_command = run_cli (copied + strlen ("emberline-cli"), "");
  g_autofree char *view = ember_test_dup_scratch ("agreed.emberline");
  g_autofree char *quoted = g_shell_quote (view);
  g_autofree char *from_view = NULL;

  ember_window_save_view (window, view);
  from_view = run_cli (command, quoted);
  g_assert_cmpstr (from_command, ==, table);
  g_assert_cmpstr (from_view, ==, table);
}

/* Returns whether there was a table to agree on. */
static gboolean
assert_agreement (EmberWindow *window, const char *command, const char *for_window, const char *arguments)
{
  g_autofree char *window_arguments = g_strconcat (for_window, " ", arguments, NULL);
  g_autofree char *printed = run_cli (command, arguments);
  g_autofree char *shown = run_window (window, window_arguments);

  g_test_message ("%s %s", command, arguments);
  g_assert_cmpstr (shown, ==, printed);
  if (shown != NULL)
    assert_reproduced (window, command, shown);

  return shown != NULL && strchr (shown, '\n')[1] != '\0';
}

static void
test_random_requests (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (13);
  g_autofree char *before = ember_window_test_write_trace ("old.json", 30, 400);
  g_autofree char *after = ember_window_test_write_trace ("new.json", 40, 200);
  g_autofree char *base = g_strdup_printf ("--base '%s'", before);
  EmberWindow *window = ember_window_test_new (NULL);
  guint n_tables = 0;

  for (guint i = 0; i < N_REQUESTS; i++)
    {
      const char *command = PICK (rand, "table", "table", "diff", "diff", "function request");
      g_autoptr (GString) arguments = g_string_new (NULL);

      g_string_append_printf (arguments, "'%s' %s", after,
                              PICK (rand, "", "", "--range=5ms:32.5ms", "--range=18ms:"));
      g_string_append_printf (arguments, " %s",
                              PICK (rand, "", "", "--thread=1", "--thread=main --thread=#1"));
      g_string_append_printf (arguments, " %s",
                              PICK (rand, "", "", "--by-thread", "--by-process", "--by=name", "--bottom-up"));
      for (int n = g_rand_int_range (rand, 0, 3); n > 0; n--)
        g_string_append_printf (arguments, " %s",
                                PICK (rand, "--hide=parse", "--drop=vec", "--focus=request",
                                      "--collapse-recursion", "--hide=copy"));
      g_string_append_printf (arguments, " %s",
                              PICK (rand, "", "--hide-idle --idle=copy", "--own-code --library=parse"));
      g_string_append_printf (arguments, " %s",
                              PICK (rand, "", "", "--search=E", "--regex --search='^(p|r)'"));
      g_string_append_printf (arguments, " %s %s", PICK (rand, "", "--sort=name", "--sort=total"),
                              PICK (rand, "", "--reverse"));

      if (g_str_equal (command, "diff"))
        g_string_append_printf (
            arguments, " %s %s",
            PICK (rand, base, base, "--base-range=:9ms", "--base-thread=io", "--base-all-threads"),
            PICK (rand, "", "--shares", "--side=before"));
      else if (!g_str_equal (command, "table"))
        g_string_append_printf (arguments, " %s", PICK (rand, "--slowest=20%", "--band=1ms:1ms"));

      n_tables +=
          assert_agreement (window, command, *command == 'f' ? "--function=request" : "", arguments->str);
    }

  g_assert_cmpuint (n_tables, >, N_REQUESTS / 2);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_threads_of_another_run (void)
{
  g_autofree char *arguments =
      g_strdup_printf ("--thread 200 --base '%s' '%s'", ember_test_get_source ("ui/fixtures/thread-old.json"),
                       ember_test_get_source ("ui/fixtures/thread-new.json"));
  EmberWindow *window = ember_window_test_new (NULL);

  g_assert_true (assert_agreement (window, "diff", "", arguments));
  ember_ui_close (GTK_WINDOW (window));
}

/* With apostrophes for quotation marks. */
static const char labeled_trace[] =
    "[{'ph':'X','pid':1,'tid':1,'name':'query','ts':0,'dur':100,'args':{'table':'users'}},"
    "{'ph':'X','pid':1,'tid':1,'name':'scan','ts':10,'dur':50},"
    "{'ph':'X','pid':1,'tid':1,'name':'query','ts':100,'dur':300,'args':{'table':'orders'}},"
    "{'ph':'X','pid':1,'tid':1,'name':'sort','ts':150,'dur':200},"
    "{'ph':'X','pid':1,'tid':2,'name':'flush','ts':0,'dur':400},"
    "{'ph':'b','pid':1,'tid':1,'name':'request','id':1,'ts':40},"
    "{'ph':'e','pid':1,'tid':1,'name':'request','id':1,'ts':200}]";

static char *
write_labeled_trace (void)
{
  g_autofree char *json = g_strdelimit (g_strdup (labeled_trace), "'", '"');

  return ember_test_write ("labeled.json", json, -1);
}

/* Each case is a command and its options. No two may list the same, or both programs could ignore an option.
 */
static void
assert_cases_agree (const char *path, const char *const (*cases)[2], gsize n_cases)
{
  g_autoptr (GHashTable) tables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  EmberWindow *window = ember_window_test_new (NULL);

  for (gsize i = 0; i < n_cases; i++)
    {
      g_autofree char *arguments = g_strdup_printf ("%s '%s'", cases[i][1], path);

      g_assert_true (assert_agreement (window, cases[i][0], "", arguments));
      g_assert_true (g_hash_table_add (tables, run_cli (cases[i][0], arguments)));
    }

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_labels_and_markers (void)
{
  static const char *const cases[][2] = {
    { "table", "" },
    { "table", "--label=table=users" },
    { "table", "--label=table=users --rest" },
    { "table", "--split-by=table" },
    { "table", "--split-by=table --range=50us:" },
    { "table", "--marker=request" },
    { "table", "--marker=request --rest --by-thread" },
    { "table", "--marker=request --label=table=orders --split-by=table" },
    { "diff", "--label=table=orders --base-rest" },
    { "diff", "--marker=request --base-rest --shares" },
    { "diff", "--split-by=table --range=100us: --base-range=:100us" },
  };
  g_autofree char *path = write_labeled_trace ();

  assert_cases_agree (path, cases, G_N_ELEMENTS (cases));
}

static void
test_followed_waits (void)
{
  static const char *const cases[][2] = {
    { "table", "" },
    { "table", "--follow-waits" },
    { "table", "--follow-waits --thread=ui" },
    { "table", "--follow-waits --state=off --range=20ms:60ms" },
    { "table", "--follow-waits --bottom-up --hide=query" },
    { "diff", "--follow-waits --thread=ui --base-thread=loader" },
  };

  assert_cases_agree (ember_test_get_source ("../data/sample/chain.txt"), cases, G_N_ELEMENTS (cases));
}

static void
test_saved_view (void)
{
  static const char *const cases[][2] = {
    { "diff", "" },
    { "diff", "--range=150us:" },
    { "diff", "--hide=sort" },
    { "diff", "--base-thread=2" },
  };
  g_autofree char *trace = write_labeled_trace ();
  g_autofree char *view = ember_test_write ("given.emberline",
                                            "[Emberline View]\nversion=1\n[Options]\nfile=labeled.json\n"
                                            "range=100us:\nbase-range=:100us\nsplit-by=table\nhide=scan\n"
                                            "sort=name\n[Fingerprints]\n",
                                            -1);

  assert_cases_agree (view, cases, G_N_ELEMENTS (cases));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);
  g_test_add_func ("/agreement/threads-of-another-run", test_threads_of_another_run);
  g_test_add_func ("/agreement/labels-and-markers", test_labels_and_markers);
  g_test_add_func ("/agreement/followed-waits", test_followed_waits);
  g_test_add_func ("/agreement/saved-view", test_saved_view);
  g_test_add_func ("/agreement/random-requests", test_random_requests);
  return g_test_run ();
}
