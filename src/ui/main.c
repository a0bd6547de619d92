/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib-unix.h>
#include <locale.h>

#include "config.h"
#include "ember-application.h"
#include "ember-command-line.h"
#include "ember-prefix.h"
#include "ember-worker.h"

/* Only once, so that a second signal ends the process at once. */
static gboolean
signal_cb (gpointer application)
{
  if (g_application_get_is_registered (application) && !g_application_get_is_remote (application))
    g_action_group_activate_action (application, "quit", NULL);

  return G_SOURCE_REMOVE;
}

int
main (int argc, char **argv)
{
  g_autoptr (EmberCommandLine) line = NULL;
  g_autoptr (GApplication) application = NULL;
  g_autoptr (GError) error = NULL;
  int status;

  setlocale (LC_ALL, "");
  ember_prefix_bind_translations ();

  /* Help and mistakes need neither a display nor the running instance. */
  line = ember_command_line_parse ((const char *const *) argv, NULL, TRUE, &error);
  if (line == NULL)
    {
      g_printerr ("emberline: %s\n", error->message);
      return EMBER_EXIT_USAGE;
    }

  if (line->version)
    {
      g_print ("emberline %s\n", EMBER_VERSION);
      return EXIT_SUCCESS;
    }

  application =
      ember_application_new (ember_command_line_needs_own_process (line) ? G_APPLICATION_NON_UNIQUE : 0);
  g_unix_signal_add (SIGINT, signal_cb, application);
  g_unix_signal_add (SIGTERM, signal_cb, application);
  status = g_application_run (application, argc, argv);

  /* Cancelled loads and exports still have scratch files to remove. */
  while (!ember_workers_are_idle ())
    g_main_context_iteration (NULL, TRUE);

  return status;
}
