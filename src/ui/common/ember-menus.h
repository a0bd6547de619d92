/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Context menus. The one that all panes share is selection-menu.ui; its actions apply to the view's
 * selection, so select first. A menu is a child of its widget until that is unrealized. */

#pragma once

#include <gtk/gtk.h>

/* Pops up at that point of @widget. @extra, which may be NULL, is the pane's own section, and comes first. */
void ember_menu_popup_for_selection (GtkWidget *widget, GMenuModel *extra, double x, double y);

/* The same for any menu. */
void ember_menu_popup (GtkWidget *widget, GMenuModel *model, double x, double y);

/* A widget without a layout manager calls this when it is allocated. */
void ember_menu_reposition (GtkWidget *widget);

/* An item whose label is plain @text, such as a name from a file, for an action that takes a string. */
void ember_menu_append_text (GMenu *menu, const char *text, const char *action, const char *target);

/* Gives @button a menu whose widgets are made when it is first opened, which keeps them out of the launch. */
void ember_menu_button_defer (GtkMenuButton *button, GMenuModel *model);

/* For a template that connects a button's "realize" to that function, with one of the @menu_ids as its
 * object. Nothing else would keep those menus alive. */
void ember_menu_class_bind_deferred (GtkWidgetClass *widget_class, const char *const *menu_ids);
