/* SPDX-License-Identifier: GPL-3.0-or-later */

/* speedscope's JSON, from py-spy, rbspy and others. Each of its profiles is a thread. */

#include <glib/gi18n.h>

#include "ember-json-column.h"
#include "ember-json-detect.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"
#include "ember-speedscope-events.h"
#include "ember-speedscope-tables.h"
#include "ember-unread.h"

typedef struct
{
  EmberBuilder *builder;
  EmberJson *json;
  const EmberSpeedscopeTables *tables;
  EmberSpeedscopeEvents *events;
  guint fractional_units; /* a bit for each EmberUnit in which some weight has decimals */

  EmberSpeedscopeCounts counts;
  guint64 n_samples;
  guint64 n_broken_samples;
  guint64 n_unweighed_samples;
  guint n_unknown_types;
  guint n_unknown_units;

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
  return ember_builder_add_metric (self->builder, self->unit->metric, self->unit->unit,
                                   EMBER_METRIC_SUMS
                                       | (self->unit->unit == EMBER_UNIT_COUNT ? EMBER_METRIC_UNITLESS : 0));
}

static gboolean
is_frame (const Load *self, gint64 index)
{
  return index >= 0 && index < self->tables->frames->len;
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

static EmberJsonGaps
read_stacks (Load *self, GArray *stacks)
{
  EmberJsonGaps gaps = { 0 };

  if (!ember_json_enter_array (self->json))
    return gaps;

  while (ember_json_next_item (self->json))
    {
      guint mark = ember_json_mark (self->json);
      EmberStackId stack = read_stack (self);

      if (ember_json_gaps_note (&gaps, self->json, mark, stacks->len) != EMBER_JSON_INTACT)
        stack = EMBER_NONE;
      g_array_append_val (stacks, stack);
    }

  /* A stack that has lost its first bracket shows as several items. */
  while (gaps.first > 0 && g_array_index (stacks, EmberStackId, gaps.first - 1) == EMBER_NONE)
    gaps.first--;

  return gaps;
}

static void
measure_samples (Load *self, EmberSampleWriter *writer)
{
  ember_sample_writer_measure_constant (
      writer, ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, 0), 1);
}

static void
write_weighed_samples (Load *self, const GArray *stacks, const GArray *weights)
{
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, add_thread (self), is_timed (self));
  gint64 time_ns = parse_value (self, self->header->start_value, 0);

  ember_sample_writer_raise_scale (writer, ember_sample_writer_add_column (writer, add_metric (self)),
                                   get_scale (self));
  measure_samples (self, writer);

  for (guint i = 0; i < stacks->len; i++)
    {
      EmberStackId stack = g_array_index (stacks, EmberStackId, i);
      gint64 weight = i < weights->len ? g_array_index (weights, gint64, i) : EMBER_JSON_MISSING;

      if (stack != EMBER_NONE && weight != EMBER_JSON_MISSING)
        ember_sample_writer_add (writer, time_ns, stack, EMBER_STATE_RUNNING, &weight);
      else
        self->n_broken_samples++;

      if (weight != EMBER_JSON_MISSING)
        time_ns = ember_saturating_add (time_ns, weight);
    }

  if (is_timed (self) && stacks->len > 0)
    ember_builder_include_time (self->builder, CLAMP (time_ns, -EMBER_MAX_MAGNITUDE, EMBER_MAX_MAGNITUDE));
}

static void
write_unweighed_samples (Load *self, const GArray *stacks)
{
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, add_thread (self), FALSE);

  measure_samples (self, writer);
  self->n_unweighed_samples += stacks->len;

  for (guint i = 0; i < stacks->len; i++)
    if (g_array_index (stacks, EmberStackId, i) != EMBER_NONE)
      ember_sample_writer_add (writer, 0, g_array_index (stacks, EmberStackId, i), EMBER_STATE_RUNNING, NULL);
    else
      self->n_broken_samples++;
}

/* Adds unknown stacks for the samples that only the weights tell of. */
static void
align_samples (const EmberJsonGaps gaps[2], GArray *stacks, GArray *weights, gboolean is_cut_short)
{
  static const EmberStackId no_stack = EMBER_NONE;
  static const gint64 no_weight = EMBER_JSON_MISSING;
  guint n_samples = is_cut_short ? MAX (stacks->len, weights->len) : 0;

  ember_json_gaps_align_pair (gaps, (GArray *[]){ stacks, weights },
                              (gconstpointer[]){ &no_stack, &no_weight }, is_cut_short);
  while (stacks->len != weights->len && stacks->len < n_samples)
    g_array_append_val (stacks, no_stack);
}

static void
read_sampled (Load *self)
{
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (EmberStackId));
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (gint64));
  EmberJsonGaps gaps[2] = { 0 };
  gboolean has_weights;
  gboolean is_cut_short;
  EmberSlice key;

  while (ember_json_next_key (self->json, &key))
    if (ember_slice_equal (key, "samples")
        || (stacks->len == 0 && ember_json_is_unnamed_array (self->json, &key)))
      gaps[0] = read_stacks (self, g_array_set_size (stacks, 0));
    else if (ember_slice_equal (key, "weights"))
      gaps[1] = ember_json_read_column (self->json, get_shift (self), g_array_set_size (weights, 0));
    else
      ember_json_skip (self->json);

  is_cut_short = ember_json_get_status (self->json) != EMBER_JSON_OK;
  has_weights = is_cut_short || gaps[1].end > 0 || ember_json_gaps_fit (gaps[0], stacks->len, weights->len);
  if (has_weights)
    align_samples (gaps, stacks, weights, is_cut_short);

  /* If the numbers differ in a whole profile, nothing tells which weight belongs to which sample. rbspy gives
   * each process the weights of all. */
  self->n_samples += stacks->len;
  if (has_weights && (stacks->len == weights->len || is_cut_short))
    write_weighed_samples (self, stacks, weights);
  else if (stacks->len > 0)
    write_unweighed_samples (self, stacks);
}

static void
read_events (Load *self)
{
  EmberCallWriter *writer = ember_call_writer_new (self->builder, add_thread (self));

  ember_call_writer_measure (writer, add_metric (self), EMBER_SOURCE_ELAPSED);
  if (self->tables->has_estimated_calls)
    ember_call_writer_set_estimated (writer);
  if (!is_timed (self))
    ember_call_writer_set_private_clock (writer, get_scale (self));

  ember_speedscope_events_read (self->events, self->json, get_shift (self),
                                parse_value (self, self->header->end_value, -EMBER_MAX_MAGNITUDE), writer);
  ember_call_writer_close (writer, resolve_frame_cb, self);
}

static void
read_evented (Load *self)
{
  EmberSlice key;

  while (ember_json_next_key (self->json, &key))
    if (!ember_slice_equal (key, "events"))
      ember_json_skip (self->json);
    else if (ember_json_enter_array (self->json))
      read_events (self);
}

/* Values in an unknown unit are plain numbers. */
static const EmberSpeedscopeUnit *
get_unit (const EmberSpeedscopeHeader *header)
{
  const EmberSpeedscopeUnit *unit = ember_speedscope_find_unit (header->unit);

  return unit != NULL ? unit : ember_speedscope_find_unit ("none");
}

static void
read_profile (Load *self)
{
  gboolean is_sampled = g_strcmp0 (self->header->type, "sampled") == 0;

  if (!is_sampled && g_strcmp0 (self->header->type, "evented") != 0)
    {
      ember_json_skip (self->json);
      self->n_unknown_types += ember_json_get_status (self->json) == EMBER_JSON_OK;
      return;
    }

  self->unit = get_unit (self->header);
  self->n_unknown_units += ember_speedscope_find_unit (self->header->unit) == NULL;

  if (!ember_json_enter_object (self->json))
    return;
  if (is_sampled)
    read_sampled (self);
  else
    read_evented (self);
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
      read_profile (self);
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

      if (header->has_fractions && g_strcmp0 (header->type, "sampled") == 0)
        units |= 1U << get_unit (header)->unit;
    }

  return units;
}

static void
report (const Load *self)
{
  const EmberSpeedscopeCounts *counts = &self->counts;
  EmberBuilder *builder = self->builder;
  guint n_profiles = self->tables->headers->len;

  ember_skipped_lose (builder, "unknown_types", _ ("Profiles of an unknown type left out"),
                      self->n_unknown_types, n_profiles, _ ("Only “sampled” and “evented” are read."));
  ember_skipped_warn (builder, "unknown_units", _ ("Profiles in an unknown unit"), self->n_unknown_units,
                      n_profiles, _ ("Their values are shown as plain numbers, in the metric “weight”."));
  ember_unread_report_samples (builder, self->n_broken_samples, self->n_samples);
  ember_skipped_warn (builder, "unweighed_samples", _ ("Samples whose weights are unknown"),
                      self->n_unweighed_samples, self->n_samples,
                      _ ("The numbers of samples and of weights differ, so they count only in the metric "
                         "“samples”. With rbspy, record one process at a time."));

  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, counts->n_broken + counts->n_unmatched);
  ember_skipped_lose (builder, "malformed_events", _ ("Malformed events left out"), counts->n_broken,
                      counts->n_events, _ ("They lack a valid type, time or frame. Export the file again."));
  ember_skipped_report (builder, "unmatched_ends", _ ("Ends of calls that never began"), counts->n_unmatched,
                        counts->n_events, _ ("Give each close event the frame of its open event."));
  ember_skipped_warn (builder, "shortened_calls", _ ("Overlapping calls shortened"), counts->n_shortened,
                      counts->n_calls,
                      _ ("Too many outlive their callers. Record concurrent work in profiles of its own."));
}

static gboolean
fail_without_rows (const Load *self, GError **error)
{
  if (self->n_broken_samples > 0 || self->counts.n_broken > 0)
    return ember_fail (
        error, EMBER_ERROR_DAMAGED,
        _ ("Every sample or event of this speedscope file lacks a valid type, time or weight, or "
           "refers to a frame that is not in the table of frames"));
  if (self->n_unknown_types > 0)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("The types of this speedscope file’s profiles are missing or unknown"));

  return ember_fail (error, EMBER_ERROR_EMPTY, _ ("This speedscope file has no samples and no events"));
}

static gboolean
read_document (EmberBuilder *builder, EmberJson *json, const EmberSpeedscopeTables *tables, GError **error)
{
  Load self = {
    .builder = builder,
    .json = json,
    .tables = tables,
    .fractional_units = find_fractional_units (tables->headers),
  };
  g_autoptr (EmberSpeedscopeEvents) events =
      ember_speedscope_events_new (builder, tables->frames->len, &self.counts);
  gboolean has_rows;
  EmberSlice key;

  self.events = events;
  if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (!ember_slice_equal (key, "profiles"))
          ember_json_skip (json);
        else if (ember_json_enter_array (json) && !read_profiles (&self, error))
          return FALSE;
    }

  has_rows = (self.counts.n_calls > 0 || self.n_samples > self.n_broken_samples)
             && (tables->frames->len > 0 || !ember_json_is_mended (json));
  if (!ember_json_document_check (json, error)
      || !ember_json_document_finish (json, builder, has_rows, error))
    return FALSE;
  if (!has_rows)
    return fail_without_rows (&self, error);

  report (&self);
  return TRUE;
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberSpeedscopeTables) tables =
      ember_speedscope_tables_new (input, options->mends_json, builder, error);
  g_autoptr (EmberJson) json = ember_json_document_open (input, options->mends_json);

  return tables != NULL && read_document (builder, json, tables, error);
}

const EmberLoader ember_speedscope_loader = {
  .id = "speedscope",
  .label = N_ ("speedscope JSON"),
  .detect = detect,
  .load = load,
};
