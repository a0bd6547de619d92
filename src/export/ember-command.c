/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-command.h"

#include "ember-arguments.h"
#include "ember-escape.h"

static gboolean
looks_like_option (const char *operand)
{
  return operand != NULL && operand[0] == '-' && operand[1] != '\0';
}

static void
append_operands (GStrvBuilder *words, const char *name, GStrv files)
{
  gboolean needs_end_mark = looks_like_option (name);

  for (gsize i = 0; files != NULL && files[i] != NULL; i++)
    needs_end_mark |= looks_like_option (files[i]);

  if (needs_end_mark)
    g_strv_builder_add (words, "--");
  if (name != NULL)
    g_strv_builder_add (words, name);
  if (files != NULL)
    g_strv_builder_addv (words, (const char **) files);
}

/* The words of @start, the options of @parts, @name if there is one, and the files. */
static char *
compose (const char *const *start, const EmberRequest *request, EmberRequestParts parts, const char *name)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  GString *line = g_string_new (NULL);
  EmberRequest spelled = *request;

  g_strv_builder_addv (builder, (const char **) start);

  /* Only the window fills in options that are not given, so only its command spells out defaults. */
  ember_request_give_all (&spelled, parts == EMBER_REQUEST_WINDOW);

  ember_request_append_arguments (&spelled, parts, builder);
  append_operands (builder, name, request->files);

  words = g_strv_builder_end (builder);
  for (gsize i = 0; words[i] != NULL; i++)
    {
      if (i > 0)
        g_string_append_c (line, ' ');
      ember_append_shell_word (line, words[i]);
    }

  return g_string_free (line, FALSE);
}

char *
ember_command_for_function (const EmberRequest *request)
{
  g_return_val_if_fail (request->function != NULL, NULL);

  return compose ((const char *[]){ "emberline-cli", "function", NULL }, request,
                  EMBER_COMMAND_FUNCTION_PARTS, request->function);
}

char *
ember_command_for_table (const EmberRequest *request, const EmberProfile *profile)
{
  if (ember_request_compares_calls (request))
    return ember_command_for_function (request);
  if (ember_baseline_get_kind (request, profile) == EMBER_BASELINE_NONE)
    return compose ((const char *[]){ "emberline-cli", "table", NULL }, request, EMBER_COMMAND_TABLE_PARTS,
                    NULL);

  /* Without --base, `diff` would take the first of several merged files for the baseline. */
  if (request->base_files == NULL && request->files != NULL && g_strv_length (request->files) > 1)
    return compose ((const char *[]){ "emberline-cli", "diff", "--merge", NULL }, request,
                    EMBER_COMMAND_DIFF_PARTS, NULL);

  return compose ((const char *[]){ "emberline-cli", "diff", NULL }, request, EMBER_COMMAND_DIFF_PARTS, NULL);
}

char *
ember_command_for_export (const EmberRequest *request, const EmberExportFormat *format, const char *location)
{
  gboolean needs_format = ember_export_guess_format (location) != format;

  return compose ((const char *[]){ "emberline-cli", "export", "-o", location,
                                    needs_format ? "--format" : NULL, format->id, NULL },
                  request, EMBER_COMMAND_EXPORT_PARTS | format->parts, NULL);
}

char *
ember_command_for_window (const EmberRequest *request)
{
  return compose ((const char *[]){ "emberline", NULL }, request, EMBER_REQUEST_WINDOW, NULL);
}
