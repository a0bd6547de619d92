/* SPDX-License-Identifier: GPL-3.0-or-later */

/* speedscope's JSON, from py-spy, rbspy and others. Each of its profiles is a thread. */

#include <glib/gi18n.h>

#include "ember-call-writer.h"
#include "ember-json-detect.h"
#include "ember-sample-writer.h"
#include "ember-speedscope-tables.h"
#include "ember-stack-table.h"

typedef struct
{
  EmberBuilder *builder;
  EmberJson *json;
  const EmberSpeedscopeTables *tables;
  guint32 *n_open;        /* by frame index, so that a stray close need not search the stack */
  guint fractional_units; /* a bit for each EmberUnit in which some weight has decimals */
  guint64 n_written;
  guint64 n_unresolved;

  /* The profile being read. */
  guint index;
  const EmberSpeedscopeHeader *header;
  const EmberSpeedscopeUnit *unit;
} Load;

static gboolean
detect (EmberProbe *probe)
{
  return ember_json_detect (probe, "speedscope");
}

static gboolean
is_timed (const Load *self)
{
  return self->unit->unit == EMBER_UNIT_NANOSECONDS;
}

/* Events take the decimals of the samples that share their metric. */
static int
get_scale (const Load *self)
{
  return !is_timed (self) && (self->fractional_units & 1U << self->unit->unit) != 0
             ? EMBER_SPEEDSCOPE_DECIMALS
             : 0;
}

static int
get_shift (const Load *self)
{
  return self->unit->shift + get_scale (self);
}

static gint64
parse_value (const Load *self, const char *text, gint64 fallback)
{
  gint64 value;

  if (text == NULL || !ember_slice_to_scaled ((EmberSlice){ text, strlen (text) }, get_shift (self), &value))
    return fallback;

  return value;
}

static guint32
add_thread (Load *self)
{
  g_autofree char *id = g_strdup_printf ("%u", self->index);

  return ember_builder_add_thread (self->builder, id, self->header->name);
}

static guint32
add_metric (Load *self)
{
  return ember_builder_add_metric (self->builder, self->unit->metric, self->unit->unit, 0);
}

static gboolean
is_frame (const Load *self, gint64 index)
{
  return index >= 0 && index < self->tables->frames->len;
}

/* In a file that is cut short, the frame may just be among what is lost. */
static gboolean
excuse_missing_frame (Load *self, GError **error)
{
  return !self->tables->is_whole
         || ember_fail (
             error, EMBER_ERROR_DAMAGED,
             _ ("Before byte %lu, profile %u refers to a frame that is not in the table of frames"),
             (gulong) ember_json_get_offset (self->json), self->index);
}

static EmberFrameId
resolve_frame_cb (guint64 index, gpointer user_data)
{
  return g_array_index (((Load *) user_data)->tables->frames, EmberFrameId, index);
}

/* EMBER_NONE if it is no list of frames. */
static EmberStackId
read_stack (Load *self)
{
  EmberStackId stack = EMBER_STACK_EMPTY;

  if (!ember_json_enter_array (self->json))
    return EMBER_NONE;

  while (ember_json_next_item (self->json))
    {
      gint64 index = ember_json_read_bounded (self->json, 0);

      if (stack != EMBER_NONE && is_frame (self, index))
        stack = ember_builder_add_stack (self->builder, stack, resolve_frame_cb (index, self));
      else
        stack = EMBER_NONE;
    }

  return ember_json_get_status (self->json) == EMBER_JSON_OK ? stack : EMBER_NONE;
}

static gboolean
read_stacks (Load *self, GArray *stacks, GError **error)
{
  if (!ember_json_enter_array (self->json))
    return TRUE;

  while (ember_json_next_item (self->json))
    {
      EmberStackId stack = read_stack (self);

      if (stack == EMBER_NONE && !excuse_missing_frame (self, error))
        return FALSE;
      g_array_append_val (stacks, stack);
    }

  return TRUE;
}

static gboolean
write_samples (Load *self, const GArray *stacks, const GArray *weights, GError **error)
{
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, add_thread (self), is_timed (self));
  gint64 time_ns = parse_value (self, self->header->start_value, 0);

  ember_sample_writer_raise_scale (writer, ember_sample_writer_add_column (writer, add_metric (self)),
                                   get_scale (self));
  ember_sample_writer_measure_constant (
      writer, ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, 0), 1);

  for (guint i = 0; i < stacks->len; i++)
    {
      EmberStackId stack = i < weights->len ? g_array_index (stacks, EmberStackId, i) : EMBER_NONE;
      gint64 weight = i < weights->len ? g_array_index (weights, gint64, i) : 0;
      gint64 next_ns;

      if (weight == EMBER_JSON_MISSING || __builtin_add_overflow (time_ns, weight, &next_ns))
        return ember_fail (error, EMBER_ERROR_DAMAGED,
                           _ ("In profile %u, the weight of sample %u is no number, or is too large"),
                           self->index, i);

      if (stack != EMBER_NONE)
        ember_sample_writer_add (writer, time_ns, stack, EMBER_STATE_RUNNING, &weight);
      self->n_written += stack != EMBER_NONE;
      self->n_unresolved += stack == EMBER_NONE;
      time_ns = next_ns;
    }

  return TRUE;
}

static gboolean
read_sampled (Load *self, GError **error)
{
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (EmberStackId));
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (gint64));
  EmberSlice key;

  while (ember_json_next_key (self->json, &key))
    if (ember_slice_equal (key, "weights"))
      ember_json_read_column (self->json, get_shift (self), weights);
    else if (!ember_slice_equal (key, "samples"))
      ember_json_skip (self->json);
    else if (!read_stacks (self, stacks, error))
      return FALSE;

  if (stacks->len != weights->len && ember_json_get_status (self->json) == EMBER_JSON_OK)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("In profile %u, the numbers of samples (%u) and of weights (%u) differ"),
                       self->index, stacks->len, weights->len);

  return write_samples (self, stacks, weights, error);
}

typedef struct
{
  char type;
  gint64 frame;
  gint64 at;
} Event;

static Event
read_event (Load *self)
{
  Event event = { .frame = EMBER_JSON_MISSING, .at = EMBER_JSON_MISSING };
  EmberSlice key, type;

  if (ember_json_enter_object (self->json))
    {
      while (ember_json_next_key (self->json, &key))
        if (ember_slice_equal (key, "frame"))
          event.frame = ember_json_read_bounded (self->json, 0);
        else if (ember_slice_equal (key, "at"))
          event.at = ember_json_read_bounded (self->json, get_shift (self));
        else if (!ember_slice_equal (key, "type"))
          ember_json_skip (self->json);
        else if (ember_json_read_string (self->json, &type) && type.length == 1)
          event.type = *type.text;
    }

  return event;
}

/* A close also ends the calls above its frame. */
static void
write_event (Load *self, EmberCallWriter *writer, const Event *event)
{
  guint64 left;

  if (event->type == 'O')
    {
      ember_call_writer_enter (writer, event->at, event->frame);
      self->n_open[event->frame]++;
      self->n_written++;
    }
  else if (self->n_open[event->frame] == 0)
    ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, 1);
  else
    do
      {
        left = ember_call_writer_get_top (writer);
        ember_call_writer_leave (writer, event->at);
        self->n_open[left]--;
      }
    while (left != (guint64) event->frame && ember_call_writer_get_depth (writer) > 0);
}

/* Calls that are open at the end last until the profile's end, unless the file is cut short before it. */
static void
end_open_calls (Load *self, EmberCallWriter *writer, gint64 last)
{
  if (ember_json_get_status (self->json) == EMBER_JSON_OK)
    last = MAX (last, parse_value (self, self->header->end_value, last));

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_NEVER_LEFT, ember_call_writer_get_depth (writer));
  while (ember_call_writer_get_depth (writer) > 0)
    {
      self->n_open[ember_call_writer_get_top (writer)]--;
      ember_call_writer_leave (writer, last);
    }
}

static gboolean
read_events (Load *self, GError **error)
{
  EmberCallWriter *writer = ember_call_writer_new (self->builder, add_thread (self));
  gint64 last = -EMBER_MAX_MAGNITUDE;

  ember_call_writer_measure (writer, add_metric (self), EMBER_SOURCE_ELAPSED);
  if (!is_timed (self))
    ember_call_writer_set_private_clock (writer, get_scale (self));

  while (ember_json_next_item (self->json))
    {
      Event event = read_event (self);

      if (ember_json_get_status (self->json) != EMBER_JSON_OK)
        break;
      if ((event.type != 'O' && event.type != 'C') || event.at == EMBER_JSON_MISSING)
        return ember_fail (error, EMBER_ERROR_DAMAGED,
                           _ ("The event before byte %lu has no valid type or time"),
                           (gulong) ember_json_get_offset (self->json));

      last = MAX (last, event.at);
      if (is_frame (self, event.frame))
        write_event (self, writer, &event);
      else if (!excuse_missing_frame (self, error))
        return FALSE;
    }

  end_open_calls (self, writer, last);
  ember_call_writer_close (writer, resolve_frame_cb, self);
  return TRUE;
}

static gboolean
read_evented (Load *self, GError **error)
{
  EmberSlice key;

  while (ember_json_next_key (self->json, &key))
    if (!ember_slice_equal (key, "events"))
      ember_json_skip (self->json);
    else if (ember_json_enter_array (self->json) && !read_events (self, error))
      return FALSE;

  return TRUE;
}

static gboolean
read_profile (Load *self, GError **error)
{
  gboolean is_sampled = g_strcmp0 (self->header->type, "sampled") == 0;
  gboolean is_evented = g_strcmp0 (self->header->type, "evented") == 0;

  self->unit = ember_speedscope_find_unit (self->header->unit);
  if (self->unit != NULL && (is_sampled || is_evented))
    return !ember_json_enter_object (self->json)
           || (is_sampled ? read_sampled (self, error) : read_evented (self, error));

  ember_json_skip (self->json);
  return ember_json_get_status (self->json) != EMBER_JSON_OK
         || ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                        _ ("The type or the unit of profile %u is missing or unknown"), self->index);
}

static gboolean
read_profiles (Load *self, GError **error)
{
  const GArray *headers = self->tables->headers;

  for (; ember_json_next_item (self->json); self->index++)
    {
      if (self->index == headers->len)
        return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The file changed while it was being read"));

      self->header = &g_array_index (headers, EmberSpeedscopeHeader, self->index);
      if (!read_profile (self, error))
        return FALSE;
    }

  return TRUE;
}

static guint
find_fractional_units (const GArray *headers)
{
  guint units = 0;

  for (guint i = 0; i < headers->len; i++)
    {
      const EmberSpeedscopeHeader *header = &g_array_index (headers, EmberSpeedscopeHeader, i);
      const EmberSpeedscopeUnit *unit = ember_speedscope_find_unit (header->unit);

      if (unit != NULL && header->has_fractions && g_strcmp0 (header->type, "sampled") == 0)
        units |= 1U << unit->unit;
    }

  return units;
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberSpeedscopeTables) tables = ember_speedscope_tables_new (input, builder);
  g_autoptr (EmberJson) json = ember_json_document_open (input);
  g_autofree guint32 *n_open = g_new0 (guint32, tables->frames->len);
  Load self = {
    .builder = builder,
    .json = json,
    .tables = tables,
    .n_open = n_open,
    .fractional_units = find_fractional_units (tables->headers),
  };
  EmberSlice key;

  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (!ember_slice_equal (key, "profiles"))
          ember_json_skip (json);
        else if (ember_json_enter_array (json) && !read_profiles (&self, error))
          return FALSE;
    }

  if (!ember_json_document_finish (json, builder, self.n_written > 0, error))
    return FALSE;

  ember_stack_table_report_unresolved (builder, self.n_unresolved);
  return self.n_written > 0
         || ember_fail (error, EMBER_ERROR_EMPTY, _ ("This speedscope file has no samples and no events"));
}

const EmberLoader ember_speedscope_loader = {
  .id = "speedscope",
  .label = N_ ("speedscope JSON"),
  .detect = detect,
  .load = load,
};
