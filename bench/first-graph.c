/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-first-graph FILE
 *
 * Runs the application, and ends once the first graph is painted. */

#include "ember-application.h"
#include "ember-window.h"

static void
painted_cb (EmberWindow *window)
{
  if (ember_view_get_result (ember_window_get_view (window)) == NULL)
    return;

  gdk_display_sync (gtk_widget_get_display (GTK_WIDGET (window)));
  _Exit (0);
}

static void
realize_cb (GtkWidget *window)
{
  g_signal_connect_swapped (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (painted_cb),
                            window);
}

static void
window_added_cb (GtkApplication *application, GtkWindow *window)
{
  g_signal_connect (window, "realize", G_CALLBACK (realize_cb), NULL);
}

int
main (int argc, char **argv)
{
  GApplication *application;

  g_setenv ("GSETTINGS_SCHEMA_DIR", BENCH_SCHEMAS_DIR, TRUE);
  application = ember_application_new (G_APPLICATION_NON_UNIQUE);
  g_signal_connect (application, "window-added", G_CALLBACK (window_added_cb), NULL);
  return g_application_run (application, argc, argv);
}
