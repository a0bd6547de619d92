/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-child.h"

#include "ember-gio-reader.h"

static void
end_child (gpointer child)
{
  g_subprocess_force_exit (child);
  g_subprocess_wait (child, NULL, NULL);
  g_object_unref (child);
}

EmberReader *
ember_child_open_output (GSubprocess *child, EmberJob *job)
{
  return ember_gio_reader_new (g_subprocess_get_stdout_pipe (child), job, end_child, g_object_ref (child));
}
