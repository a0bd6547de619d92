/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-test.h"

#include "ember-call-writer.h"

const char *const ember_test_odd_names[] = {
  "-[NSView draw]", "=f(x)", "say \"hi\", \\N &lt; \\", "(1) two\nlines", "\033[2J\302\233",
  "Map<a,b>;línea", NULL,
};

char *
ember_test_try_export (EmberProfile *profile, const char *format, const char *options, GError **error)
{
  g_autoptr (EmberRequest) request = ember_test_parse_request (options);
  g_autoptr (EmberDocument) document = ember_document_new ((const char *[]){ "-", NULL }, profile);
  g_autoptr (EmberResult) result = ember_result_new (request, document, NULL, NULL, NULL, error);
  g_autofree char *path = ember_test_dup_scratch (format);

  if (result == NULL
      || !ember_export_save (ember_export_find_format (format, NULL), request, result, path, NULL, error))
    return NULL;
  return g_steal_pointer (&path);
}

char *
ember_test_export (EmberProfile *profile, const char *format, const char *options)
{
  g_autoptr (GError) error = NULL;
  char *path = ember_test_try_export (profile, format, options, &error);

  g_assert_no_error (error);
  return path;
}

char *
ember_test_export_text (EmberProfile *profile, const char *format, const char *options)
{
  g_autofree char *path = ember_test_export (profile, format, options);
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

EmberProfile *
ember_test_profile_from_names (const char *const *names)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  EmberCallWriter *writer;
  gint64 time_ns = 0;

  ember_builder_begin_part (builder, "names", FALSE);
  ember_builder_add_input (builder, "odd \"names\"\n");
  writer = ember_call_writer_new (builder, ember_builder_add_thread (builder, "1", "main"));
  ember_call_writer_measure (
      writer, ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES),
      EMBER_SOURCE_ELAPSED);

  ember_call_writer_enter (writer, 0, ember_builder_add_named_frame (builder, "main", -1));
  for (gsize i = 0; names[i] != NULL; i++)
    {
      ember_call_writer_enter (writer, time_ns, ember_builder_add_named_frame (builder, names[i], -1));
      time_ns += i + 1;
      ember_call_writer_leave (writer, time_ns);
    }

  ember_call_writer_leave (writer, time_ns);
  ember_call_writer_close (writer, NULL, NULL);
  return ember_builder_finish (builder, NULL);
}

char *
ember_test_spawn (const char *const *arguments)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *messages = NULL;
  char *output = NULL;
  int status = 0;

  g_spawn_sync (NULL, (GStrv) arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &messages, &status,
                &error);
  g_assert_no_error (error);
  if (status != 0)
    g_error ("%s failed: %s%s", arguments[0], output, messages);

  return output;
}

gboolean
ember_test_needs_program (const char *program)
{
  g_autofree char *path = g_find_program_in_path (program);

  if (path == NULL)
    g_test_skip_printf ("%s is not installed", program);
  return path != NULL;
}
