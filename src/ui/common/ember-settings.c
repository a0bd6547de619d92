/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-settings.h"

#include "config.h"
#include "ember-data.h"
#include "ember-location.h"

#define MAX_RECENT_FILES 8

/* The desktop does not search the build folder, nor every prefix. */
static GSettingsSchema *
find_own_schema (void)
{
  g_autofree char *path = ember_data_dup_path ("glib-2.0/schemas/gschemas.compiled");
  g_autofree char *folder = NULL;
  g_autoptr (GSettingsSchemaSource) source = NULL;

  if (path == NULL || g_getenv ("GSETTINGS_SCHEMA_DIR") != NULL)
    return NULL;

  folder = g_path_get_dirname (path);
  source = g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);

  return source != NULL ? g_settings_schema_source_lookup (source, EMBER_APP_ID, FALSE) : NULL;
}

GSettings *
ember_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autoptr (GSettingsSchema) schema = find_own_schema ();

      settings = schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (EMBER_APP_ID);
    }

  return settings;
}

/* They are kept as URIs, since a setting must be UTF-8 and a path need not be. */
static void
edit_recent (const char *location, gboolean add)
{
  g_autoptr (GFile) file = ember_location_to_file (location);
  g_autofree char *uri = g_file_get_uri (file);
  g_auto (GStrv) old = g_settings_get_strv (ember_settings_get (), "recent-files");
  const char *uris[MAX_RECENT_FILES + 1] = { NULL };
  guint n_uris = 0;

  if (add)
    uris[n_uris++] = uri;
  for (guint i = 0; old[i] != NULL && n_uris < MAX_RECENT_FILES; i++)
    if (!g_str_equal (old[i], uri))
      uris[n_uris++] = old[i];

  if (!g_strv_equal (uris, (const char *const *) old))
    g_settings_set_strv (ember_settings_get (), "recent-files", uris);
}

void
ember_settings_add_recent (const char *location)
{
  edit_recent (location, TRUE);
}

void
ember_settings_remove_recent (const char *location)
{
  edit_recent (location, FALSE);
}
