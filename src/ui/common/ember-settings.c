/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-settings.h"

#include "config.h"
#include "ember-location.h"
#include "ember-prefix.h"
#include "ember-strv.h"

#define MAX_RECENT_FILES 8
#define MAX_SOURCE_ROOTS 20

/* The desktop does not search the build folder, nor every prefix. */
static GSettingsSchema *
find_own_schema (void)
{
  g_autofree char *folder = ember_prefix_dup_path (EMBER_DATADIR "/glib-2.0/schemas", "src/ui");
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);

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

static void
read_option (const EmberOption *option, EmberRequest *request)
{
  gpointer field = ember_option_get_field (option, request);

  if (option->kind == &ember_value_texts)
    {
      g_auto (GStrv) texts = g_settings_get_strv (ember_settings_get (), option->setting);

      ember_strv_set (field, (const char *const *) texts);
    }
  else if (option->kind == &ember_value_choice)
    *(int *) field = g_settings_get_enum (ember_settings_get (), option->setting);
  else
    *(gboolean *) field = g_settings_get_boolean (ember_settings_get (), option->setting);
}

EmberRequest *
ember_settings_dup_usual_request (void)
{
  EmberRequest *request = ember_request_new ();

  request->query->hide_idle = request->query->hide_scheduler = TRUE;

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (option->setting != NULL)
      read_option (option, request);

  return request;
}

void
ember_settings_keep_option (const EmberOption *option, const EmberRequest *request)
{
  gpointer field = ember_option_get_field (option, request);

  if (option->setting == NULL)
    return;

  if (option->kind == &ember_value_texts)
    g_settings_set_strv (ember_settings_get (), option->setting, *(const char *const **) field);
  else if (option->kind == &ember_value_choice)
    g_settings_set_enum (ember_settings_get (), option->setting, *(int *) field);
  else
    g_settings_set_boolean (ember_settings_get (), option->setting, *(gboolean *) field);
}

/* Takes @item off the list, and with @add puts it first. */
static void
edit_list (const char *key, const char *item, gboolean add, guint max_items)
{
  g_auto (GStrv) old = g_settings_get_strv (ember_settings_get (), key);
  g_autofree const char **items = g_new0 (const char *, max_items + 1);
  guint n_items = 0;

  if (add)
    items[n_items++] = item;
  for (guint i = 0; old[i] != NULL && n_items < max_items; i++)
    if (!g_str_equal (old[i], item))
      items[n_items++] = old[i];

  if (!g_strv_equal (items, (const char *const *) old))
    g_settings_set_strv (ember_settings_get (), key, items);
}

/* They are kept as URIs, since a setting must be UTF-8 and a path need not be. */
static void
edit_recent (const char *location, gboolean add)
{
  g_autoptr (GFile) file = ember_location_to_file (location);
  g_autofree char *uri = g_file_get_uri (file);

  edit_list ("recent-files", uri, add, MAX_RECENT_FILES);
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

void
ember_settings_add_source_root (const char *folder)
{
  if (g_utf8_validate (folder, -1, NULL))
    edit_list ("source-roots", folder, TRUE, MAX_SOURCE_ROOTS);
}
