/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-speedscope-tables.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"

#define ONE_IN_DECIMALS 1000000

const EmberSpeedscopeUnit *
ember_speedscope_find_unit (const char *id)
{
  static const EmberSpeedscopeUnit units[] = {
    { "nanoseconds", "wall", EMBER_UNIT_NANOSECONDS, 0 },
    { "microseconds", "wall", EMBER_UNIT_NANOSECONDS, 3 },
    { "milliseconds", "wall", EMBER_UNIT_NANOSECONDS, 6 },
    { "seconds", "wall", EMBER_UNIT_NANOSECONDS, 9 },
    { "bytes", "bytes", EMBER_UNIT_BYTES, 0 },
    { "none", "weight", EMBER_UNIT_COUNT, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strcmp0 (id, units[i].id) == 0)
      return &units[i];

  return NULL;
}

static void
header_clear (gpointer data)
{
  EmberSpeedscopeHeader *header = data;

  g_free (header->name);
  g_free (header->type);
  g_free (header->unit);
  g_free (header->start_value);
  g_free (header->end_value);
}

static gboolean
find_fractions (EmberJson *json)
{
  gboolean found = FALSE;
  gint64 value;

  if (ember_json_enter_array (json))
    while (ember_json_next_item (json))
      found |=
          ember_json_read_scaled (json, EMBER_SPEEDSCOPE_DECIMALS, &value) && value % ONE_IN_DECIMALS != 0;

  return found;
}

static void
read_header (EmberJson *json, EmberSpeedscopeHeader *header)
{
  EmberSlice key;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "name"))
      ember_json_replace_text (json, &header->name);
    else if (ember_slice_equal (key, "type"))
      ember_json_replace_text (json, &header->type);
    else if (ember_slice_equal (key, "unit"))
      ember_json_replace_text (json, &header->unit);
    else if (ember_slice_equal (key, "startValue"))
      ember_json_replace_text (json, &header->start_value);
    else if (ember_slice_equal (key, "endValue"))
      ember_json_replace_text (json, &header->end_value);
    else if (ember_slice_equal (key, "weights"))
      header->has_fractions = find_fractions (json);
    else
      ember_json_skip (json);
}

static void
read_headers (EmberSpeedscopeTables *self, EmberJson *json)
{
  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    {
      EmberSpeedscopeHeader header = { 0 };

      if (ember_json_enter_object (json))
        read_header (json, &header);
      g_array_append_val (self->headers, header);
    }
}

static EmberStringId
read_string (EmberJson *json, EmberBuilder *builder)
{
  EmberSlice text;

  return ember_json_read_scalar (json, &text) ? ember_builder_add_string (builder, text.text, text.length)
                                              : 0;
}

static EmberFrameId
read_frame (EmberJson *json, EmberBuilder *builder)
{
  EmberFrame frame = { 0 };
  EmberSlice key;

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "name"))
          frame.name = read_string (json, builder);
        else if (ember_slice_equal (key, "file"))
          frame.file = read_string (json, builder);
        else if (ember_slice_equal (key, "line"))
          frame.line = ember_to_line (ember_json_read_bounded (json, 0));
        else
          ember_json_skip (json);
    }

  return ember_builder_add_frame (builder, &frame);
}

static void
read_shared (EmberSpeedscopeTables *self, EmberJson *json, EmberBuilder *builder)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (!ember_slice_equal (key, "frames"))
      ember_json_skip (json);
    else if (ember_json_enter_array (json))
      while (ember_json_next_item (json))
        {
          EmberFrameId frame = read_frame (json, builder);

          if (ember_json_get_status (json) == EMBER_JSON_OK)
            g_array_append_val (self->frames, frame);
        }
}

static void
read_fact (EmberJson *json, EmberBuilder *builder, const char *id, const char *label)
{
  g_autofree char *text = NULL;

  ember_json_replace_text (json, &text);
  if (text != NULL && *text != '\0')
    ember_builder_add_fact (builder, id, label, "%s", text);
}

EmberSpeedscopeTables *
ember_speedscope_tables_new (EmberInput *input, EmberBuilder *builder)
{
  EmberSpeedscopeTables *self = g_new0 (EmberSpeedscopeTables, 1);
  g_autoptr (EmberJson) json = ember_json_document_peek (input);
  EmberSlice key;

  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  self->headers = g_array_new (FALSE, FALSE, sizeof (EmberSpeedscopeHeader));
  g_array_set_clear_func (self->headers, header_clear);

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "shared"))
          read_shared (self, json, builder);
        else if (ember_slice_equal (key, "profiles"))
          read_headers (self, json);
        else if (ember_slice_equal (key, "name"))
          read_fact (json, builder, "title", _ ("Title"));
        else if (ember_slice_equal (key, "exporter"))
          read_fact (json, builder, "recorder", _ ("Recorded with"));
        else
          ember_json_skip (json);
    }

  self->is_whole = ember_json_get_status (json) == EMBER_JSON_OK;
  return self;
}

void
ember_speedscope_tables_free (EmberSpeedscopeTables *self)
{
  g_array_unref (self->frames);
  g_array_unref (self->headers);
  g_free (self);
}
