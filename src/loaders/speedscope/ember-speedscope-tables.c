/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-speedscope-tables.h"

#include <glib/gi18n.h>

#include "ember-json-column.h"
#include "ember-numbers.h"
#include "ember-speedscope-namesakes.h"

#define ONE_IN_DECIMALS 1000000
#define MIN_FRAME_BYTES strlen ("{\"name\":\"\"},")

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
  const char *likely_type = NULL;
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
      {
        likely_type = "sampled";
        header->has_fractions = find_fractions (json);
      }
    else
      {
        if (ember_slice_equal (key, "samples") || ember_slice_equal (key, "events"))
          likely_type = ember_slice_equal (key, "samples") ? "sampled" : "evented";
        ember_json_skip (json);
      }

  if (header->type == NULL)
    header->type = g_strdup (likely_type);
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

static EmberFrame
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

  /* rbspy's file for a method that is written in C. */
  if (g_str_equal (ember_builder_get_string (builder, frame.file), "(unknown)"))
    frame.file = 0;

  return frame;
}

/* The numbers of the frames behind a gap are unknown, so any that the table can have had is unreadable. */
static void
replace_lost_frames (EmberJsonGaps gaps, EmberBuilder *builder, GArray *frames)
{
  EmberFrame unreadable = { .name = ember_builder_add_string (builder, EMBER_JSON_UNREADABLE, -1) };
  guint64 n_frames = MIN (frames->len + ember_json_gaps_get_size (gaps) / MIN_FRAME_BYTES, G_MAXINT32);

  ember_json_gaps_cut (gaps, frames);
  if (ember_job_reserve (ember_builder_get_job (builder), n_frames * sizeof unreadable))
    while (frames->len < n_frames)
      g_array_append_val (frames, unreadable);
}

static void
read_frames (EmberJson *json, EmberBuilder *builder, GArray *frames)
{
  EmberJsonGaps gaps = { 0 };

  while (ember_json_next_item (json))
    {
      guint mark = ember_json_mark (json);
      EmberFrame frame = read_frame (json, builder);

      if (ember_json_gaps_note (&gaps, json, mark, frames->len) != EMBER_JSON_INTACT && frame.name == 0)
        frame.name = ember_builder_add_string (builder, EMBER_JSON_UNREADABLE, -1);
      if (ember_json_get_status (json) == EMBER_JSON_OK)
        g_array_append_val (frames, frame);
    }

  if (gaps.first > 0)
    replace_lost_frames (gaps, builder, frames);
  else
    ember_json_gaps_cut (gaps, frames);
}

static void
read_shared (EmberJson *json, EmberBuilder *builder, GArray *frames)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (!ember_slice_equal (key, "frames"))
      ember_json_skip (json);
    else if (ember_json_enter_array (json))
      read_frames (json, builder, frames);
}

/* The format does not say what "line" is. py-spy and rbspy write the running line, with a frame for each line
 * of a function. That is also assumed of unknown exporters. */
static gboolean
writes_first_lines (const char *exporter)
{
  return exporter != NULL
         && (g_str_has_prefix (exporter, "emberline") || g_str_has_prefix (exporter, "pyinstrument"));
}

/* These samplers write the differences between their stacks as events. The second is dotnet-trace. */
static gboolean
estimates_calls (const char *exporter)
{
  return exporter != NULL
         && (g_str_has_prefix (exporter, "pyinstrument")
             || g_str_has_prefix (exporter, "Microsoft.Diagnostics.Tracing"));
}

static void
add_frames (EmberSpeedscopeTables *self, EmberBuilder *builder, const GArray *frames,
            gboolean has_first_lines)
{
  for (guint i = 0; i < frames->len; i++)
    {
      EmberFrame frame = g_array_index (frames, EmberFrame, i);
      EmberFrameId id;

      if (has_first_lines)
        {
          frame.first_line = frame.line;
          frame.line = 0;
        }

      id = ember_builder_add_frame (builder, &frame);
      g_array_append_val (self->frames, id);
    }
}

static void
add_fact (EmberBuilder *builder, const char *id, const char *label, const char *text)
{
  if (text != NULL && *text != '\0')
    ember_builder_add_fact (builder, id, label, "%s", text);
}

EmberSpeedscopeTables *
ember_speedscope_tables_new (EmberInput *input, gboolean mends, EmberBuilder *builder, GError **error)
{
  g_autoptr (EmberSpeedscopeTables) self = g_new0 (EmberSpeedscopeTables, 1);
  g_autoptr (EmberJson) json = ember_json_document_peek (input, mends);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  g_autofree char *title = NULL;
  g_autofree char *exporter = NULL;
  EmberSlice key;

  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  self->headers = g_array_new (FALSE, FALSE, sizeof (EmberSpeedscopeHeader));
  g_array_set_clear_func (self->headers, header_clear);

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "shared"))
          read_shared (json, builder, frames);
        else if (ember_slice_equal (key, "profiles"))
          read_headers (self, json);
        else if (ember_slice_equal (key, "name"))
          ember_json_replace_text (json, &title);
        else if (ember_slice_equal (key, "exporter"))
          ember_json_replace_text (json, &exporter);
        else
          ember_json_skip (json);
    }

  if (!ember_json_document_check (json, error))
    return NULL;

  if (!writes_first_lines (exporter))
    ember_speedscope_tell_namesakes_apart (frames, builder, input, mends);
  add_frames (self, builder, frames, writes_first_lines (exporter));
  self->has_estimated_calls = estimates_calls (exporter);
  add_fact (builder, "recorder", _ ("Recorded with"), exporter);
  add_fact (builder, "title", _ ("Title"), title);
  return g_steal_pointer (&self);
}

void
ember_speedscope_tables_free (EmberSpeedscopeTables *self)
{
  g_array_unref (self->frames);
  g_array_unref (self->headers);
  g_free (self);
}
