/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GTK 4.8 leaks a page that it hides with the focus inside, if the next one goes before a frame is painted.
 * So the focus is moved by hand. */

#include "ember-stack.h"

void
ember_stack_show (GtkStack *stack, const char *name)
{
  GtkWidget *page = gtk_stack_get_child_by_name (stack, name);
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (stack));
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;
  gboolean loses_focus = focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (stack)) && focus != page
                         && !gtk_widget_is_ancestor (focus, page);

  if (loses_focus)
    gtk_root_set_focus (root, NULL);
  gtk_stack_set_visible_child (stack, page);
  if (loses_focus)
    gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD);
}
