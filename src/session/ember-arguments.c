/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ember-arguments.h"

#include <glib/gi18n.h>

static const struct
{
  EmberRequestParts parts;
  const char *name;
  const char *title;
  const char *help;
} headings[] = {
  { EMBER_REQUEST_QUERY, "query", N_ ("Query Options:"), N_ ("Show query options") },
  { EMBER_REQUEST_BASELINE, "comparison", N_ ("Comparison Options:"), N_ ("Show comparison options") },
  { EMBER_REQUEST_FUNCTION | EMBER_REQUEST_CALLS, "calls", N_ ("Call Options:"), N_ ("Show call options") },
  { EMBER_REQUEST_ROWS | EMBER_REQUEST_VIEW | EMBER_REQUEST_PICTURE, "display", N_ ("Display Options:"),
    N_ ("Show display options") },
  { EMBER_REQUEST_GRAPHVIZ, "graphviz", N_ ("Graphviz Options:"), N_ ("Show Graphviz options") },
  { EMBER_REQUEST_INPUT | EMBER_REQUEST_MEMORY | EMBER_REQUEST_SOURCE, "input", N_ ("Input Options:"),
    N_ ("Show input options") },
};

static gboolean
option_cb (const char *spelling, const char *text, gpointer request, GError **error)
{
  if (ember_option_parse (ember_option_find (spelling + strlen ("--")), request, text, error))
    return TRUE;

  g_prefix_error (error, "%s: ", spelling);
  return FALSE;
}

static void
add_entry (GOptionGroup *group, const EmberOption *option)
{
  /* GLib converts other values from the locale's encoding, which fails in the C locale. */
  int flags = option->placeholder != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
  const GOptionEntry entries[] = {
    { option->name, 0, flags, G_OPTION_ARG_CALLBACK, option_cb, option->description, option->placeholder },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries (group, entries);
}

void
ember_request_add_option_groups (EmberRequest *self, EmberRequestParts parts, GOptionContext *context)
{
  for (gsize i = 0; i < G_N_ELEMENTS (headings); i++)
    if (headings[i].parts & parts)
      {
        GOptionGroup *group =
            g_option_group_new (headings[i].name, headings[i].title, headings[i].help, self, NULL);

        for (const EmberOption *option = ember_options; option->name != NULL; option++)
          if (option->part & headings[i].parts & parts)
            add_entry (group, option);

        g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
        g_option_context_add_group (context, group);
      }
}

/* One word, so that a value that begins with a dash is no option. */
static void
append_argument_cb (const EmberOption *option, const char *value, gpointer arguments)
{
  g_autofree char *word = g_strconcat ("--", option->name, value != NULL ? "=" : NULL, value, NULL);

  g_strv_builder_add (arguments, word);
}

void
ember_request_append_arguments (const EmberRequest *self, EmberRequestParts parts, GStrvBuilder *arguments)
{
  ember_options_foreach_used (self, parts, append_argument_cb, arguments);
}
