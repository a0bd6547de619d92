/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chooser.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "ember-chooser"

char *
ember_file_dup_location (GFile *file)
{
  char *path = g_file_get_path (file);

  return path != NULL ? path : g_file_get_uri (file);
}

static void
chooser_free (gpointer chooser)
{
  gtk_native_dialog_destroy (chooser);
  g_object_unref (chooser);
}

static void
forget_chooser (GObject *parent)
{
  g_signal_handlers_disconnect_by_func (parent, forget_chooser, NULL);
  g_object_set_data (parent, CHOOSER_KEY, NULL);
}

static void
response_cb (GtkNativeDialog *chooser, int response, gpointer chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for (chooser);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GListModel) files = NULL;
  g_auto (GStrv) locations = NULL;

  if (response != GTK_RESPONSE_ACCEPT || parent == NULL)
    return;

  files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);
      g_autofree char *location = ember_file_dup_location (file);

      g_strv_builder_add (builder, location);
    }

  locations = g_strv_builder_end (builder);
  if (locations[0] != NULL)
    ((EmberChosenFunc) chosen) (parent, (const char *const *) locations);
}

GtkFileChooser *
ember_chooser_new (GtkWindow *parent, const char *title, GtkFileChooserAction action, EmberChosenFunc chosen)
{
  const char *accept = action == GTK_FILE_CHOOSER_ACTION_SAVE ? _ ("_Save") : _ ("_Open");
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, parent, action, accept, _ ("_Cancel"));

  forget_chooser (G_OBJECT (parent));
  g_object_set_data_full (G_OBJECT (parent), CHOOSER_KEY, chooser, chooser_free);
  g_signal_connect (parent, "unrealize", G_CALLBACK (forget_chooser), NULL);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (response_cb), chosen);

  return GTK_FILE_CHOOSER (chooser);
}
