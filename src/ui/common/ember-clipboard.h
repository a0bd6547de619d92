/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* Use this, not gdk_clipboard_set_text(), with which pasting a long text on X11 can hang the window for good.
 * Bytes that are not UTF-8 are replaced. */
void ember_clipboard_set_text (GtkWidget *widget, const char *text);
