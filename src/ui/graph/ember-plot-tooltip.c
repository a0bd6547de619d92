/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-plot-tooltip.h"

#include "ember-plain.h"

#define MAX_CHARS 70
#define MAX_NAME_LINES 3

GtkWidget *
ember_plot_tooltip_new (void)
{
  GtkWidget *self = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *name =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", MAX_NAME_LINES,
                    "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", MAX_CHARS, "xalign", 0.0, NULL);
  GtkWidget *facts = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                                   MAX_CHARS, "xalign", 0.0, NULL);

  gtk_widget_add_css_class (name, "heading");
  gtk_box_append (GTK_BOX (self), name);
  gtk_box_append (GTK_BOX (self), facts);

  return self;
}

/* GTK asks again for each move of the pointer, and equal text would still lay the tooltip out anew. */
static void
update_label (GtkWidget *label, const char *text)
{
  ember_label_update_text (GTK_LABEL (label), text);

  gtk_widget_set_visible (label, *text != '\0');
}

void
ember_plot_tooltip_set_text (GtkWidget *self, const char *text)
{
  gsize length = strcspn (text, "\n");
  g_autofree char *name = g_strndup (text, length);

  update_label (gtk_widget_get_first_child (self), name);
  update_label (gtk_widget_get_last_child (self), text + length + (text[length] != '\0'));
}
