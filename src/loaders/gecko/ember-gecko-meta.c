/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-meta.h"

#include "ember-gecko-table.h"

/* The name of a type is copied for each of its fields. */
#define MAX_TYPE_BYTES 1024

void
ember_gecko_meta_init (EmberGeckoMeta *meta)
{
  meta->start_ns = meta->interval_ns = EMBER_JSON_MISSING;
  meta->categories = g_array_new (FALSE, FALSE, sizeof (EmberCategory));
  meta->category_names = g_ptr_array_new_with_free_func (g_free);
}

void
ember_gecko_meta_clear (EmberGeckoMeta *meta)
{
  g_free (meta->product);
  g_free (meta->version);
  g_free (meta->processed_version);
  g_free (meta->cpu_unit);
  g_free (meta->time_unit);
  g_array_unref (meta->categories);
  g_ptr_array_unref (meta->category_names);
}

/* Reads one member of an object, and skips the others. */
static void
read_text_at (EmberJson *json, const char *wanted, char **text)
{
  EmberSlice key;

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, wanted))
          ember_json_replace_text (json, text);
        else
          ember_json_skip (json);
    }
}

static void
read_units (EmberJson *json, EmberGeckoMeta *meta)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "threadCPUDelta"))
      ember_json_replace_text (json, &meta->cpu_unit);
    else if (ember_slice_equal (key, "time"))
      ember_json_replace_text (json, &meta->time_unit);
    else
      ember_json_skip (json);
}

static EmberCategory
get_category (const char *name)
{
  if (g_strcmp0 (name, "GC / CC") == 0)
    return EMBER_CATEGORY_GC;
  if (g_strcmp0 (name, "Kernel") == 0)
    return EMBER_CATEGORY_KERNEL;

  return g_strcmp0 (name, "JIT") == 0 ? EMBER_CATEGORY_JIT : EMBER_CATEGORY_CODE;
}

static void
read_categories (EmberJson *json, EmberGeckoMeta *meta)
{
  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    {
      char *name = NULL;

      read_text_at (json, "name", &name);
      g_array_append_vals (meta->categories, &(EmberCategory){ get_category (name) }, 1);
      g_ptr_array_add (meta->category_names, name);
    }
}

static void
read_field (EmberJson *json, GPtrArray *string_keys)
{
  static const char *const string_formats[] = { "unique-string", "flow-id", "terminating-flow-id", NULL };
  g_autofree char *name = NULL;
  g_autofree char *format = NULL;
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "key"))
      ember_json_replace_text (json, &name);
    else if (ember_slice_equal (key, "format"))
      ember_json_replace_text (json, &format);
    else
      ember_json_skip (json);

  if (name != NULL && format != NULL && g_strv_contains (string_formats, format))
    g_ptr_array_add (string_keys, g_steal_pointer (&name));
}

static void
read_fields (EmberJson *json, GPtrArray *string_keys)
{
  if (ember_json_enter_array (json))
    while (ember_json_next_item (json))
      if (ember_json_enter_object (json))
        read_field (json, string_keys);
}

static void
read_schema (EmberJson *json, GHashTable *string_fields)
{
  g_autoptr (GPtrArray) string_keys = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *type = NULL;
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "name"))
      ember_json_replace_text (json, &type);
    else if (ember_slice_equal (key, "fields") || ember_slice_equal (key, "data"))
      read_fields (json, string_keys);
    else
      ember_json_skip (json);

  if (type == NULL || strlen (type) > MAX_TYPE_BYTES)
    return;

  for (guint i = 0; i < string_keys->len; i++)
    {
      GString *name = g_string_new (NULL);

      ember_gecko_name_field (name, type, g_ptr_array_index (string_keys, i));
      g_hash_table_add (string_fields, g_string_free (name, FALSE));
    }
}

static void
read_schemas (EmberJson *json, GHashTable *string_fields)
{
  if (ember_json_enter_array (json))
    while (ember_json_next_item (json))
      if (ember_json_enter_object (json))
        read_schema (json, string_fields);
}

void
ember_gecko_meta_read (EmberGeckoMeta *meta, EmberJson *json, GHashTable *string_fields)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "startTime"))
      meta->start_ns = ember_json_read_bounded (json, EMBER_GECKO_DECIMALS);
    else if (ember_slice_equal (key, "interval"))
      meta->interval_ns = ember_json_read_bounded (json, EMBER_GECKO_DECIMALS);
    else if (ember_slice_equal (key, "product"))
      ember_json_replace_text (json, &meta->product);
    else if (ember_slice_equal (key, "version"))
      ember_json_replace_text (json, &meta->version);
    else if (ember_slice_equal (key, "preprocessedProfileVersion"))
      ember_json_replace_text (json, &meta->processed_version);
    else if (ember_slice_equal (key, "sampleUnits"))
      read_units (json, meta);
    else if (ember_slice_equal (key, "categories"))
      read_categories (json, meta);
    else if (ember_slice_equal (key, "markerSchema"))
      read_schemas (json, string_fields);
    else
      ember_json_skip (json);
}
