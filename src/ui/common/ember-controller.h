/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* Gives @controller to @widget, and has its @signal call @callback with the widget first. Returns it,
 * lent. */
gpointer ember_controller_add (gpointer widget, gpointer controller, const char *signal, GCallback callback);
