/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The desktop's file chooser. A window has one at a time, which goes when the window does. */

#pragma once

#include <gtk/gtk.h>

/* Not called if the user cancels. There is at least one location. */
typedef void (*EmberChosenFunc) (gpointer parent, const char *const *locations);

/* The chooser is lent, to be set up further; then show it with gtk_native_dialog_show(). */
GtkFileChooser *ember_chooser_new (GtkWindow *parent, const char *title, GtkFileChooserAction action,
                                   EmberChosenFunc chosen);

/* A path where @file has one, and else its URI. */
char *ember_file_dup_location (GFile *file);
