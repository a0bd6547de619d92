/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-welcome.h"

#include "config.h"
#include "ember-document.h"
#include "ember-location.h"
#include "ember-manual.h"
#include "ember-plain.h"
#include "ember-settings.h"

/* More would not fit a small screen; the Open button's menu has the rest. */
#define MAX_ROWS 4

struct _EmberWelcome
{
  AdwBin parent_instance;

  GtkWidget *recent_group;
  GtkListBox *recent_list;
  GtkWidget *recording_group;
  GtkFlowBox *ecosystems;
};

G_DEFINE_FINAL_TYPE (EmberWelcome, ember_welcome, ADW_TYPE_BIN)

static GtkWidget *
row_new (const char *uri)
{
  g_autofree char *full = ember_location_dup_name (uri);
  g_autofree char *name = ember_location_dup_title (uri);
  g_autofree char *parent = g_path_get_dirname (full);
  g_autofree char *folder = ember_plain_dup_line (parent);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (folder, -1);

  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                       "subtitle-lines", 1, "activatable", TRUE, "action-target", g_variant_new_string (uri),
                       "action-name", "win.open-uri", NULL);
}

static void
list_recent (EmberWelcome *self)
{
  g_auto (GStrv) uris = g_settings_get_strv (ember_settings_get (), "recent-files");

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->recent_list, 0)) != NULL;)
    gtk_list_box_remove (self->recent_list, GTK_WIDGET (row));
  for (guint i = 0; uris[i] != NULL && i < MAX_ROWS; i++)
    gtk_list_box_append (self->recent_list, row_new (uris[i]));

  gtk_widget_set_visible (self->recent_group, uris[0] != NULL);
}

/* A button for each section of the manual's page. */
static void
list_ecosystems (EmberWelcome *self)
{
  g_autofree char *page = ember_manual_read ("recording.md");
  g_auto (GStrv) titles = ember_manual_dup_titles (page != NULL ? page : "");

  gtk_widget_set_visible (self->recording_group, titles[0] != NULL);
  for (guint i = 0; titles[i] != NULL; i++)
    {
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", titles[i], "action-target",
                                        g_variant_new_string (titles[i]), "action-name", "win.how-to-record",
                                        "has-frame", FALSE, NULL);

      gtk_widget_add_css_class (button, "ecosystem");
      gtk_flow_box_insert (self->ecosystems,
                           g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", button, "focusable", FALSE, NULL),
                           -1);
    }
}

static void
ember_welcome_class_init (EmberWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-welcome.ui");

  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, recent_list);
  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, recording_group);
  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, ecosystems);
}

static void
ember_welcome_init (EmberWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (ember_settings_get (), "changed::recent-files", G_CALLBACK (list_recent), self,
                           G_CONNECT_SWAPPED);
  list_recent (self);
  list_ecosystems (self);
}
