/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-welcome.h"

#include "config.h"
#include "ember-document.h"
#include "ember-location.h"
#include "ember-plain.h"
#include "ember-settings.h"

/* More would not fit a small screen; the Open button's menu has the rest. */
#define MAX_ROWS 4

struct _EmberWelcome
{
  AdwBin parent_instance;

  AdwStatusPage *page;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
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
  adw_status_page_set_icon_name (self->page, uris[0] != NULL ? NULL : EMBER_APP_ID);
}

static void
ember_welcome_class_init (EmberWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, page);
  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, EmberWelcome, recent_list);
}

static void
ember_welcome_init (EmberWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (ember_settings_get (), "changed::recent-files", G_CALLBACK (list_recent), self,
                           G_CONNECT_SWAPPED);
  list_recent (self);
}
