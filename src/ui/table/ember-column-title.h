/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The title of a column that sorts when it is clicked, for the eye and for a screen reader. It is a plain
 * button, since GTK 4.8 gives a column header no role that a reader speaks. */

#pragma once

#include <gtk/gtk.h>

/* With the arrow of @order, on the side away from the column's edge. */
char *ember_column_title_dup (const char *title, gboolean is_text, GtkAccessibleSort order);
void ember_column_title_describe (GtkWidget *button, const char *title, GtkAccessibleSort order);

static inline GtkAccessibleSort
ember_column_title_get_order (gboolean sorts, gboolean is_descending)
{
  if (!sorts)
    return GTK_ACCESSIBLE_SORT_NONE;
  return is_descending ? GTK_ACCESSIBLE_SORT_DESCENDING : GTK_ACCESSIBLE_SORT_ASCENDING;
}
