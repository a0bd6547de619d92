/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Hands a file to the rest of the desktop. */

#pragma once

#include <gio/gio.h>

/* Opens @file in its default application. */
void ember_launch_open (GFile *file, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data);

/* Asks the file manager on @bus to point @file out. Without one, or without a bus, opens the folder. */
void ember_launch_show_in_folder (GDBusConnection *bus, GFile *file, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data);

/* For both. */
gboolean ember_launch_finish (GAsyncResult *result, GError **error);
