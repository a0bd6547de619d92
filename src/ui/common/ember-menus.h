/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The context menu that all panes share. Its actions apply to the view's selection, so select first:
 *
 *   win.focus  win.focus-path  win.hide  win.hide-module  win.drop  win.collapse-recursion  win.copy-name
 *
 * Other actions of the window that a pane may name: win.back, win.forward, win.clear-range, win.pin-range,
 * win.pin-threads, win.stop-comparing, win.by("function"|"file"|"module"), win.export, and
 * win.toast("plain text"). */

#pragma once

#include <gtk/gtk.h>

/* Pops up at that point of @widget. @extra, which may be NULL, is the pane's own section, and comes first. */
void ember_menu_popup_for_selection (GtkWidget *widget, GMenuModel *extra, double x, double y);

/* The same for any menu. */
void ember_menu_popup (GtkWidget *widget, GMenuModel *model, double x, double y);

/* An item whose label is plain @text, such as a name from a file, for an action that takes a string. */
void ember_menu_append_text (GMenu *menu, const char *text, const char *action, const char *target);

/* Gives @button a menu whose widgets are made when it is first opened, which keeps them out of the launch. */
void ember_menu_button_defer (GtkMenuButton *button, GMenuModel *model);
