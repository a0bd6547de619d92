/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-link-list.h"

#include "ember-bar.h"
#include "ember-plain.h"
#include "ember-strv.h"
#include "ember-units.h"

typedef struct
{
  GtkWidget *button;
  EmberBar *bar;
  GtkInscription *name;
  GtkInscription *figure;
  GtkInscription *share;
  GtkInscription *caption;
  char *exact_name;
} Line;

struct _EmberLinkList
{
  GtkBox parent_instance;

  GArray *lines;
};

G_DEFINE_FINAL_TYPE (EmberLinkList, ember_link_list, GTK_TYPE_BOX)

static guint activated_signal;

static void
line_clear (gpointer line)
{
  g_free (((Line *) line)->exact_name);
}

static void
clicked_cb (EmberLinkList *self, GtkWidget *button)
{
  for (guint i = 0; i < self->lines->len; i++)
    if (g_array_index (self->lines, Line, i).button == button)
      g_signal_emit (self, activated_signal, 0, i);
}

static void
append_line (EmberLinkList *self)
{
  Line line = { .button = gtk_button_new (), .bar = ember_bar_new () };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  line.caption =
      g_object_new (GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE,
                    "css-classes", (const char *[]){ "caption", "dim-label", NULL }, NULL);
  line.name = ember_bar_add_name (line.bar);
  line.figure = ember_bar_add_figure (line.bar, 9, FALSE);
  line.share = ember_bar_add_figure (line.bar, 7, TRUE);

  gtk_widget_add_css_class (line.button, "flat");
  gtk_widget_add_css_class (line.button, "bar-link");
  gtk_box_append (box, GTK_WIDGET (line.bar));
  gtk_box_append (box, GTK_WIDGET (line.caption));
  gtk_button_set_child (GTK_BUTTON (line.button), GTK_WIDGET (box));
  g_signal_connect_swapped (line.button, "clicked", G_CALLBACK (clicked_cb), self);

  gtk_box_append (GTK_BOX (self), line.button);
  g_array_append_val (self->lines, line);
}

void
ember_link_list_set_count (EmberLinkList *self, guint count)
{
  while (self->lines->len < count)
    append_line (self);

  for (guint i = 0; i < self->lines->len; i++)
    gtk_widget_set_visible (g_array_index (self->lines, Line, i).button, i < count);
}

void
ember_link_list_set_line (EmberLinkList *self, guint line, EmberLinkLine link)
{
  Line *widgets = &g_array_index (self->lines, Line, line);
  g_autofree char *shown = ember_plain_dup_line (link.name);
  g_autofree char *detail = link.detail;
  g_autofree char *tooltip = g_strjoin (" · ", link.name, detail, NULL);
  g_autofree char *caption =
      link.caption != NULL && *link.caption != '\0' ? ember_plain_dup_line (link.caption) : NULL;
  g_autofree char *spoken =
      g_strjoin (", ", shown, link.figure, link.percentage, caption != NULL ? caption : detail, NULL);

  if (g_strcmp0 (widgets->exact_name, link.name) != 0)
    {
      ember_str_set (&widgets->exact_name, link.name);
      (link.is_function ? ember_plain_set_function : ember_plain_set_inscription) (widgets->name, link.name);
    }

  ember_plain_set_tooltip (widgets->button, tooltip);
  gtk_widget_set_visible (GTK_WIDGET (widgets->caption), caption != NULL);
  if (caption != NULL)
    {
      gtk_inscription_set_text (widgets->caption, caption);
      ember_plain_set_tooltip (widgets->caption, link.caption);
    }
  ember_inscription_take_text (widgets->figure, link.figure);
  ember_inscription_take_text (widgets->share, link.percentage);
  ember_bar_set_plain (widgets->bar, link.direction == 0);
  ember_bar_set_shares (widgets->bar, link.share, link.direction < 0);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widgets->button), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken,
                                  -1);
}

const char *
ember_link_list_get_name (EmberLinkList *self, guint line)
{
  return g_array_index (self->lines, Line, line).exact_name;
}

static void
ember_link_list_finalize (GObject *object)
{
  g_array_unref (EMBER_LINK_LIST (object)->lines);

  G_OBJECT_CLASS (ember_link_list_parent_class)->finalize (object);
}

static void
ember_link_list_class_init (EmberLinkListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_link_list_finalize;

  activated_signal = g_signal_new ("activated", EMBER_TYPE_LINK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ember_link_list_init (EmberLinkList *self)
{
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_array_set_clear_func (self->lines, line_clear);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}
