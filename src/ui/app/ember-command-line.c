/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-command-line.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-arguments.h"
#include "ember-location.h"

static void
make_absolute (GStrv locations, const char *cwd)
{
  for (guint i = 0; locations != NULL && locations[i] != NULL && cwd != NULL; i++)
    {
      g_autofree char *relative = locations[i];
      g_autofree char *joined = g_build_filename (cwd, relative, NULL);
      gboolean is_uri = g_uri_peek_scheme (relative) != NULL && strstr (relative, ":/") != NULL
                        && !g_file_test (joined, G_FILE_TEST_EXISTS);

      if (is_uri || g_path_is_absolute (relative) || ember_location_get_descriptor (relative) >= 0)
        locations[i] = g_steal_pointer (&relative);
      else /* "link/.." is not the folder of the link, so that spelling stays. */
        locations[i] = strstr (relative, "/..") != NULL ? g_steal_pointer (&joined)
                                                        : g_canonicalize_filename (joined, NULL);
    }
}

EmberCommandLine *
ember_command_line_parse (const char *const *arguments, const char *cwd, gboolean prints_help, GError **error)
{
  g_autoptr (EmberCommandLine) self =
      g_memdup2 (&(EmberCommandLine){ ember_request_new () }, sizeof (EmberCommandLine));
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_auto (GStrv) rest = g_strdupv ((GStrv) arguments);
  gboolean is_service;
  const GOptionEntry entries[] = {
    { "separate", 0, 0, G_OPTION_ARG_NONE, &self->separate,
      N_ ("Open a window for each file instead of merging them") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &self->version, N_ ("Print the version") },
    { "gapplication-service", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &is_service },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->request->files, NULL, N_ ("[FILE…]") },
    { NULL },
  };

  g_option_context_set_help_enabled (context, prints_help);
  g_option_context_set_summary (
      context, _ ("Shows where the time went in a trace or a profile. The options are those of "
                  "emberline-cli, and open the window on that view. “-” is standard input."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  ember_request_add_option_groups (self->request, EMBER_REQUEST_WINDOW, context);

  if (!g_option_context_parse_strv (context, &rest, error) || !ember_request_check (self->request, error))
    return NULL;

  make_absolute (self->request->files, cwd);
  make_absolute (self->request->base_files, cwd);
  make_absolute (self->request->symbols, cwd);
  make_absolute (self->request->source_roots, cwd);

  return g_steal_pointer (&self);
}

void
ember_command_line_free (EmberCommandLine *self)
{
  ember_request_free (self->request);
  g_free (self);
}

gboolean
ember_command_line_needs_own_process (const EmberCommandLine *self)
{
  g_auto (GStrv) inputs = ember_request_dup_inputs (self->request);

  for (guint i = 0; inputs[i] != NULL; i++)
    if (ember_location_get_descriptor (inputs[i]) >= 0)
      return TRUE;

  return self->request->max_memory_bytes > 0;
}
