/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-controller.h"

gpointer
ember_controller_add (gpointer widget, gpointer controller, const char *signal, GCallback callback)
{
  gtk_widget_add_controller (widget, controller);
  g_signal_connect_swapped (controller, signal, callback, widget);

  /* In GTK 4.8 a gesture that is hidden before the release never ends, and keeps its widget alive. */
  g_signal_connect_object (widget, "unmap", G_CALLBACK (gtk_event_controller_reset), controller,
                           G_CONNECT_SWAPPED);

  return controller;
}
