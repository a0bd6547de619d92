/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The content of a box's tooltip. It stays small whatever the name: a tooltip that fits neither above nor
 * below the pointer covers it, is hidden for that, and comes back at once. */

#pragma once

#include <gtk/gtk.h>

GtkWidget *ember_plot_tooltip_new (void);

/* The first line of @text is the name. */
void ember_plot_tooltip_set_text (GtkWidget *self, const char *text);
