/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-test.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "ember-arguments.h"
#include "ember-call-writer.h"
#include "ember-units.h"

static char *scratch;

static int
remove_cb (const char *path, const struct stat *status, int type, struct FTW *position)
{
  return g_remove (path);
}

static void
remove_scratch (void)
{
  if (scratch != NULL)
    nftw (scratch, remove_cb, 16, FTW_DEPTH | FTW_PHYS);
  g_clear_pointer (&scratch, g_free);
}

void
ember_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  g_assert_cmpint (atexit (remove_scratch), ==, 0);
}

const char *
ember_test_get_source (const char *relative)
{
  g_autofree char *path = g_build_filename (EMBER_TEST_SOURCE_DIR, relative, NULL);

  return g_intern_string (path);
}

char *
ember_test_dup_scratch (const char *relative)
{
  if (scratch == NULL)
    scratch = g_dir_make_tmp ("emberline-test-XXXXXX", NULL);
  g_assert_nonnull (scratch);

  return g_build_filename (scratch, relative, NULL);
}

char *
ember_test_write (const char *relative, gconstpointer data, gssize size)
{
  char *path = ember_test_dup_scratch (relative);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_file_set_contents_full (path, data, size,
                            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, &error);
  g_assert_no_error (error);

  return path;
}

EmberProfile *
ember_test_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  EmberProfile *profile = ember_load ((const char *[]){ path, NULL }, NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

EmberProfile *
ember_test_try_load_data (gconstpointer data, gssize size, GError **error)
{
  g_autoptr (EmberJob) job = ember_job_new (NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (data, size >= 0 ? (gsize) size : strlen (data));
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_input_unref);

  g_ptr_array_add (inputs, ember_input_new_for_bytes (bytes, "input", job));
  return ember_load_inputs (inputs, NULL, job, error);
}

EmberProfile *
ember_test_load_data (gconstpointer data, gssize size)
{
  g_autoptr (GError) error = NULL;
  EmberProfile *profile = ember_test_try_load_data (data, size, &error);

  g_assert_no_error (error);
  return profile;
}

static EmberState
find_state (const char *id)
{
  EmberState state = 0;

  while (!g_str_equal (ember_state_get_id (state), id))
    g_assert_cmpint (++state, <, EMBER_N_STATES);

  return state;
}

static void
play_event (EmberBuilder *builder, EmberCallWriter *writer, const char *word)
{
  char *sign;
  gint64 time_ns = g_ascii_strtoll (word, &sign, 10);
  const char *name = sign + 1;
  EmberFrameId frame;

  if (*sign == '~')
    {
      ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
      ember_call_writer_set_state (writer, time_ns, find_state (name));
      return;
    }

  frame =
      *name != '\0' ? ember_builder_add_named_frame (builder, name, -1) : ember_call_writer_get_top (writer);
  if (*sign == '+')
    ember_call_writer_enter (writer, time_ns, frame);
  else if (ember_call_writer_find (writer, frame) > 0)
    ember_call_writer_leave_under (writer, time_ns, ember_call_writer_find (writer, frame));
  else
    ember_call_writer_leave_unentered (writer, time_ns, frame);
}

EmberProfile *
ember_test_profile_from_script (const char *script)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  g_autoptr (GPtrArray) writers = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = g_strsplit_set (script, " \n", -1);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0);
  EmberProfile *profile;

  for (char **word = words; *word != NULL; word++)
    {
      if (**word == '@' || writers->len == 0)
        {
          g_autofree char *id = g_strdup_printf ("%u", writers->len + 1);
          guint32 thread = ember_builder_add_thread (builder, id, **word == '@' ? *word + 1 : NULL);

          g_ptr_array_add (writers, ember_call_writer_new (builder, thread));
        }

      if (**word != '@' && **word != '\0')
        play_event (builder, g_ptr_array_index (writers, writers->len - 1), *word);
    }

  for (guint i = 0; i < writers->len; i++)
    {
      ember_call_writer_measure (g_ptr_array_index (writers, i), wall, EMBER_SOURCE_ELAPSED);
      ember_call_writer_close (g_ptr_array_index (writers, i), NULL, NULL);
    }

  profile = ember_builder_finish (builder, &error);
  g_assert_no_error (error);

  return profile;
}

EmberRequest *
ember_test_parse_arguments (GStrv *arguments, GError **error)
{
  g_autoptr (EmberRequest) request = ember_request_new ();
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  const GOptionEntry entries[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->files },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_add_main_entries (context, entries, NULL);
  ember_request_add_option_groups (request, EMBER_REQUEST_ALL, context);
  if (!g_option_context_parse_strv (context, arguments, error) || !ember_request_check (request, error))
    return NULL;

  return g_steal_pointer (&request);
}

EmberRequest *
ember_test_parse_request (const char *options)
{
  g_autofree char *line = g_strconcat ("test ", options, NULL);
  g_auto (GStrv) arguments = NULL;
  g_autoptr (GError) error = NULL;
  EmberRequest *request;

  g_assert_true (g_shell_parse_argv (line, NULL, &arguments, NULL));
  request = ember_test_parse_arguments (&arguments, &error);
  g_assert_no_error (error);
  return request;
}

EmberQuery *
ember_test_parse_query (const char *options)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request (options);

  g_assert_null (request->files);
  return ember_query_copy (request->query);
}

EmberCallgraph *
ember_test_run (EmberProfile *profile, const char *options)
{
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_test_parse_query (options);
  g_autoptr (GError) error = NULL;
  EmberCallgraph *graph = ember_analyzer_run (analyzer, query, NULL, &error);

  g_assert_no_error (error);
  return graph;
}

EmberTable *
ember_test_table (EmberProfile *profile, const char *options)
{
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, options);

  return ember_table_new (graph);
}

const EmberTableRow *
ember_test_get_row (const EmberTable *table, const char *name)
{
  guint32 row = ember_table_find (table, name);

  if (row == EMBER_NONE)
    g_error ("The table has no row “%s”", name);

  return &table->rows[row];
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
add_line (GPtrArray *lines, const EmberCallgraph *graph, guint32 node, const char *state, gint64 weight)
{
  g_auto (GStrv) names = weight != 0 ? ember_callgraph_dup_path (graph, node) : NULL;
  g_autofree char *stack = names != NULL ? g_strjoinv (";", names) : NULL;
  g_autofree char *number = ember_print_weight (graph->metric, weight);

  if (stack != NULL)
    g_ptr_array_add (lines, g_strdup_printf ("%s%s%s %s\n", stack, *state != '\0' ? ";" : "", state, number));
}

static char *
fold (const EmberCallgraph *graph, gboolean by_state)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint32 node = 1; node < graph->n_nodes; node++)
    {
      for (EmberState state = 0; by_state && state < EMBER_N_STATES; state++)
        add_line (lines, graph, node, ember_state_get_id (state),
                  ember_callgraph_get_self_weight (graph, node).by_state[state]);
      if (!by_state)
        add_line (lines, graph, node, "", ember_callgraph_get_self (graph, node));
    }

  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);

  return g_strjoinv ("", (GStrv) lines->pdata);
}

char *
ember_test_fold (const EmberCallgraph *graph)
{
  return fold (graph, FALSE);
}

char *
ember_test_fold_by_state (const EmberCallgraph *graph)
{
  return fold (graph, TRUE);
}

gboolean
ember_test_has_warning (const EmberProfile *profile, const char *text)
{
  for (guint i = 0; i < profile->warnings->len; i++)
    if (strstr (g_ptr_array_index (profile->warnings, i), text) != NULL)
      return TRUE;

  return FALSE;
}

const char *
ember_test_get_fact (const EmberProfile *profile, const char *id)
{
  for (guint i = 0; i < profile->facts->len; i++)
    if (g_str_equal (g_array_index (profile->facts, EmberFact, i).id, id))
      return g_array_index (profile->facts, EmberFact, i).value;

  return NULL;
}

int
ember_test_run_cli (char **out, char **err, ...)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) arguments = NULL;
  GSpawnFlags flags =
      (out == NULL ? G_SPAWN_STDOUT_TO_DEV_NULL : 0) | (err == NULL ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
  va_list args;
  int status;

  g_strv_builder_add (builder, EMBER_TEST_CLI);
  va_start (args, err);
  for (const char *argument = va_arg (args, const char *); argument != NULL;
       argument = va_arg (args, const char *))
    g_strv_builder_add (builder, argument);
  va_end (args);

  arguments = g_strv_builder_end (builder);
  g_spawn_sync (NULL, arguments, NULL, flags, NULL, NULL, out, err, &status, &error);
  g_assert_no_error (error);
  g_assert_true (WIFEXITED (status));

  return WEXITSTATUS (status);
}
