/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-recorder.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "ember-prefix.h"

char *
ember_recorder_dup_path (void)
{
  return ember_prefix_dup_path (EMBER_INSTALLED_RECORDER, "src/recorder/emberline-recorder");
}

const char *
ember_recorder_get_sandbox_advice (void)
{
  return _ ("The Flatpak’s sandbox does not allow recording. Run this in a terminal, then open perf.txt.");
}

/* The most that an ordinary user gets from perf. Its text has the names that the sandbox could not look up.
 */
char *
ember_recorder_dup_perf_command (const char *command)
{
  return g_strdup_printf (
      "perf record -o perf.data --call-graph dwarf --user-callchains -e cpu-clock --switch-events -- %s; "
      "perf script --ns --show-switch-events > perf.txt",
      *command != '\0' ? command : "COMMAND");
}

static void
leave_terminal (gpointer unused)
{
  sigset_t none;

  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  setsid ();
}

gboolean
ember_recorder_open_window (const char *path, GError **error)
{
  g_autofree char *program = ember_prefix_dup_path (EMBER_INSTALLED_WINDOW, "src/ui/emberline");
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  return g_spawn_async (NULL, (char *[]){ program, absolute, NULL }, NULL,
                        G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, leave_terminal, NULL, NULL,
                        error);
}
