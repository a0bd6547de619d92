/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-completion.h"

#include "ember-event-list.h"
#include "ember-export.h"
#include "ember-formats.h"
#include "ember-options.h"

/* The commands that have columns of their own, without and with --list. */
static const struct
{
  const char *command;
  EmberListKind kind;
} event_lists[] = {
  { "markers", EMBER_LIST_MARKER_NAMES }, { "markers", EMBER_LIST_MARKERS },
  { "counters", EMBER_LIST_COUNTERS },    { "counters", EMBER_LIST_COUNTER_VALUES },
  { "labels", EMBER_LIST_LABELS },
};

static void
add (GString *lines, const char *value)
{
  g_string_append_printf (lines, "%s\n", value);
}

static void
add_all (GString *lines, const char *const *values)
{
  for (gsize i = 0; values != NULL && values[i] != NULL; i++)
    add (lines, values[i]);
}

static void
add_input_formats (GString *lines)
{
  for (const EmberLoader *const *loader = ember_formats_get_all (); *loader != NULL; loader++)
    {
      add (lines, (*loader)->id);
      add_all (lines, (*loader)->variants);
    }
}

static void
add_output_formats (GString *lines, const char *command)
{
  gboolean is_export = g_strcmp0 (command, "export") == 0;
  gboolean is_diff = g_strcmp0 (command, "diff") == 0;
  gboolean has_rows = g_strcmp0 (command, "info") != 0 && g_strcmp0 (command, "summary") != 0;

  if (!is_export)
    add_all (lines, (const char *[]){ "text", "json", has_rows ? "csv" : NULL, NULL });

  for (const EmberExportFormat *format = ember_export_get_formats (); format->id != NULL; format++)
    if (is_export || (is_diff && (format->flags & EMBER_EXPORT_PICTURE)))
      add (lines, format->id);
}

static void
add_columns (GString *lines, const char *command)
{
  for (gsize i = 0; i < G_N_ELEMENTS (event_lists); i++)
    if (g_strcmp0 (command, event_lists[i].command) == 0)
      for (const EmberEventColumn *column = ember_event_columns_get (event_lists[i].kind); column->id != NULL;
           column++)
        add (lines, column->id);

  if (lines->len > 0)
    return;

  for (const EmberColumn *column = ember_columns_for_programs; *column != EMBER_COLUMN_NONE; column++)
    add (lines, ember_column_get_id (*column));
}

char *
ember_completion_dup_values (const char *name, const char *command)
{
  const EmberOption *option = ember_option_find (name);
  GString *lines = g_string_new (NULL);

  if (g_str_equal (name, "format"))
    add_output_formats (lines, command);
  else if (g_str_equal (name, "input-format"))
    add_input_formats (lines);
  else if (g_str_equal (name, "sort"))
    add_columns (lines, command);
  else if (option != NULL)
    add_all (lines, option->choices);

  return g_string_free (lines, FALSE);
}
