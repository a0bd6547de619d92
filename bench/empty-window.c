/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows an empty libadwaita window of the size of Emberline's, and ends once that is painted. */

#include <adwaita.h>

static void
painted_cb (GtkWidget *window)
{
  gdk_display_sync (gtk_widget_get_display (window));
  _Exit (0);
}

static void
activate_cb (GtkApplication *application)
{
  GtkWidget *window = adw_application_window_new (application);

  adw_application_window_set_content (ADW_APPLICATION_WINDOW (window), adw_header_bar_new ());
  gtk_window_set_default_size (GTK_WINDOW (window), 1360, 860);
  gtk_window_present (GTK_WINDOW (window));
  g_signal_connect_swapped (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (painted_cb),
                            window);
}

int
main (int argc, char **argv)
{
  AdwApplication *application = adw_application_new ("org.emberline.Empty", G_APPLICATION_NON_UNIQUE);

  g_signal_connect (application, "activate", G_CALLBACK (activate_cb), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
