/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-column-title.h"

#include <glib/gi18n.h>

char *
ember_column_title_dup (const char *title, gboolean is_text, GtkAccessibleSort order)
{
  const char *arrow = order == GTK_ACCESSIBLE_SORT_DESCENDING ? "▾" : "▴";

  if (order == GTK_ACCESSIBLE_SORT_NONE)
    return g_strdup (title);
  return is_text ? g_strjoin (" ", title, arrow, NULL) : g_strjoin (" ", arrow, title, NULL);
}

void
ember_column_title_describe (GtkWidget *button, const char *title, GtkAccessibleSort order)
{
  const char *const descriptions[] = {
    [GTK_ACCESSIBLE_SORT_NONE] = _ ("Sort by this column"),
    [GTK_ACCESSIBLE_SORT_ASCENDING] = _ ("Sorted ascending"),
    [GTK_ACCESSIBLE_SORT_DESCENDING] = _ ("Sorted descending"),
  };

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, descriptions[order], -1);
}
