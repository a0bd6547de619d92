/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Dumps of StackProf, Ruby's sampling profiler. They load as a set, because one without stacks reduces them
 * all to their totals. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-json-detect.h"
#include "ember-loader.h"
#include "ember-marshal.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-stackprof-dump.h"
#include "ember-trie.h"

#define POLL_EVERY_SAMPLES 65536

typedef struct
{
  EmberBuilder *builder;
  GPtrArray *inputs;
  GPtrArray *dumps;    /* by input */
  GHashTable *strings; /* a dump's text, by address, to its EmberStringId */

  /* What holds for all the dumps that have samples. */
  gboolean has_stacks;
  gboolean has_raw_lines;
  gboolean has_timestamps;
  gint64 interval; /* 0 if they differ */

  guint32 time_metric; /* or EMBER_NONE */
  guint32 samples_metric;
} Load;

/* One level of the stack that was added last, which the next mostly repeats. */
typedef struct
{
  guint32 frame;
  guint32 line;
  EmberStackId stack;
} Level;

typedef struct
{
  Load *load;
  const EmberStackprofDump *dump;
  EmberFrame *frames; /* by the dump's index */
  EmberTrie places;   /* a node for each frame and line in use */
  GArray *place_ids;  /* EmberFrameId, by node */
  GArray *levels;
} Part;

static const EmberStackprofDump *
get_dump (Load *self, guint index)
{
  return g_ptr_array_index (self->dumps, index);
}

static const char *
get_input_name (Load *self, guint index)
{
  return ember_input_get_name (g_ptr_array_index (self->inputs, index));
}

static EmberStringId
add_string (Load *self, const char *text)
{
  gpointer id;

  if (!g_hash_table_lookup_extended (self->strings, text, NULL, &id))
    {
      id = GUINT_TO_POINTER (ember_builder_add_string (self->builder, text, -1));
      g_hash_table_insert (self->strings, (gpointer) text, id);
    }

  return GPOINTER_TO_UINT (id);
}

static EmberFrame
convert_frame (Load *self, const EmberStackprofFrame *frame)
{
  static const char *const collector[] = { "(garbage collection)", "(marking)", "(sweeping)", NULL };

  return (EmberFrame){
    .name = add_string (self, frame->name),
    .file = g_str_equal (frame->file, "<cfunc>") ? 0 : add_string (self, frame->file),
    .first_line = ember_to_line (frame->line),
    .category = g_strv_contains (collector, frame->name) ? EMBER_CATEGORY_GC : EMBER_CATEGORY_CODE,
  };
}

static EmberFrameId
get_frame_id (Part *self, guint32 index, guint32 line)
{
  guint32 node = ember_trie_ensure (&self->places, 0, (guint64) line << 32 | index);

  if (node == self->place_ids->len)
    {
      EmberFrame frame = self->frames[index];
      EmberFrameId id;

      frame.line = frame.file != 0 ? line : 0;
      id = ember_builder_add_frame (self->load->builder, &frame);
      g_array_append_val (self->place_ids, id);
    }

  return g_array_index (self->place_ids, EmberFrameId, node);
}

static EmberStackId
add_stack (Part *self, const EmberStackprofRun *run)
{
  guint32 n_shared = MIN (self->levels->len, run->depth);
  EmberStackId stack = EMBER_STACK_EMPTY;

  g_array_set_size (self->levels, run->depth);
  for (guint32 i = 0; i < run->depth; i++)
    {
      Level *level = &g_array_index (self->levels, Level, i);
      guint32 line = self->load->has_raw_lines ? ember_to_line (run->lines[i]) : 0;

      if (i >= n_shared || level->frame != run->frames[i] || level->line != line)
        {
          EmberFrameId frame = get_frame_id (self, run->frames[i], line);

          *level =
              (Level){ run->frames[i], line, ember_builder_add_stack (self->load->builder, stack, frame) };
          n_shared = 0;
        }

      stack = level->stack;
    }

  return stack;
}

static gboolean
weighs_deltas (const EmberStackprofDump *dump)
{
  return dump->deltas_us != NULL && g_str_equal (dump->mode, "wall");
}

static void
add_timed_samples (Part *self, EmberSampleWriter *writer)
{
  const EmberStackprofDump *dump = self->dump;
  const Load *load = self->load;
  gboolean uses_timestamps = load->has_timestamps || dump->deltas_us == NULL;
  gint64 time_us = 0;
  gsize sample = 0;

  ember_sample_writer_measure_constant (writer, load->samples_metric, 1);
  if (load->time_metric != EMBER_NONE && weighs_deltas (dump))
    ember_sample_writer_add_column (writer, load->time_metric);
  else if (load->time_metric != EMBER_NONE)
    ember_sample_writer_measure_constant (writer, load->time_metric,
                                          ember_saturating_multiply (dump->interval, 1000));

  for (guint i = 0; i < dump->runs->len; i++)
    {
      const EmberStackprofRun *run = &g_array_index (dump->runs, EmberStackprofRun, i);
      EmberStackId stack = add_stack (self, run);

      for (gint64 n = 0; n < run->repeats; n++, sample++)
        {
          gint64 delta_us = dump->deltas_us != NULL ? MAX (dump->deltas_us[sample], 0) : 0;
          gint64 weight = ember_saturating_multiply (delta_us, 1000);

          if (sample % POLL_EVERY_SAMPLES == 0 && !ember_job_poll (ember_builder_get_job (load->builder)))
            return;

          time_us = uses_timestamps ? dump->timestamps_us[sample] : ember_saturating_add (time_us, delta_us);
          ember_sample_writer_add (writer, ember_saturating_multiply (time_us, 1000), stack,
                                   EMBER_STATE_RUNNING, &weight);
        }
    }
}

static void
add_untimed_samples (Part *self, EmberSampleWriter *writer)
{
  const EmberStackprofDump *dump = self->dump;

  ember_sample_writer_add_column (writer, self->load->samples_metric);
  if (self->load->time_metric != EMBER_NONE)
    ember_sample_writer_add_column (writer, self->load->time_metric);

  for (guint i = 0; i < dump->runs->len; i++)
    {
      const EmberStackprofRun *run = &g_array_index (dump->runs, EmberStackprofRun, i);
      gint64 weights[] = { run->repeats,
                           ember_saturating_multiply (run->repeats,
                                                      ember_saturating_multiply (dump->interval, 1000)) };

      if (run->repeats > 0)
        ember_sample_writer_add (writer, 0, add_stack (self, run), EMBER_STATE_RUNNING, weights);
    }
}

static void
add_samples (Part *self, const char *input_name)
{
  EmberBuilder *builder = self->load->builder;
  g_autofree char *name = g_path_get_basename (input_name);
  guint32 thread = ember_builder_add_thread (builder, NULL, self->load->dumps->len > 1 ? name : "ruby");

  if (self->dump->timestamps_us != NULL || self->dump->deltas_us != NULL)
    add_timed_samples (self, ember_sample_writer_new (builder, thread, TRUE));
  else
    add_untimed_samples (self, ember_sample_writer_new (builder, thread, FALSE));
}

static void
count_function (Part *self, guint index)
{
  const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, index);
  EmberFrameId id = get_frame_id (self, index, 0);

  ember_builder_count_function (self->load->builder, id, frame->self, frame->total);
  for (guint i = 0; i < ember_stackprof_count (frame->edges); i++)
    {
      const EmberStackprofEdge *edge = &g_array_index (frame->edges, EmberStackprofEdge, i);

      ember_builder_count_edge (self->load->builder, id, get_frame_id (self, edge->callee, 0), edge->count);
    }
}

static void
count_lines (Part *self, guint index)
{
  const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, index);

  for (guint i = 0; i < ember_stackprof_count (frame->lines); i++)
    {
      const EmberStackprofLine *line = &g_array_index (frame->lines, EmberStackprofLine, i);

      if (ember_to_line (line->number) != 0 && self->frames[index].file != 0)
        ember_builder_count_line (self->load->builder, get_frame_id (self, index, 0), line->number,
                                  line->self, line->total);
    }
}

static void
add_dump (Load *self, guint index)
{
  const EmberStackprofDump *dump = get_dump (self, index);
  g_autofree EmberFrame *frames = g_new (EmberFrame, dump->frames->len);
  g_autoptr (GArray) place_ids = g_array_new (FALSE, TRUE, sizeof (EmberFrameId));
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  Part part = { self, dump, frames, .place_ids = place_ids, .levels = levels };

  ember_trie_init (&part.places);
  g_array_set_size (place_ids, part.places.n_nodes);

  for (guint i = 0; i < dump->frames->len; i++)
    frames[i] = convert_frame (self, ember_stackprof_dump_get_frame (dump, i));

  for (guint i = 0; i < dump->frames->len; i++)
    {
      if (!self->has_stacks)
        count_function (&part, i);
      if (!self->has_raw_lines)
        count_lines (&part, i);
    }

  if (self->has_stacks && dump->frames->len > 0)
    add_samples (&part, get_input_name (self, index));

  ember_trie_clear (&part.places);
}

/* FALSE if no dump has samples. */
static gboolean
find_common_ground (Load *self)
{
  const EmberStackprofDump *first = NULL;

  self->has_stacks = self->has_raw_lines = self->has_timestamps = TRUE;
  for (guint i = 0; i < self->dumps->len; i++)
    {
      const EmberStackprofDump *dump = get_dump (self, i);

      if (dump->frames->len == 0)
        continue;

      if (first == NULL)
        {
          first = dump;
          self->interval = dump->interval;
        }
      else if (dump->interval != first->interval)
        {
          self->interval = 0;
          ember_builder_warn (
              self->builder,
              _ ("The dumps have different intervals, so their samples do not weigh the same."));
        }

      self->has_stacks &= dump->runs != NULL;
      self->has_raw_lines &= dump->has_raw_lines;
      self->has_timestamps &= dump->timestamps_us != NULL;
    }

  return first != NULL;
}

/* What a stored count is worth. Samples come later than the interval says, so measured time is better. */
static gint64
get_sample_duration_ns (Load *self)
{
  gint64 sum_us = 0;
  gint64 n_samples = 0;

  for (guint i = 0; self->has_stacks && i < self->dumps->len; i++)
    {
      const EmberStackprofDump *dump = get_dump (self, i);

      if (!weighs_deltas (dump))
        continue;

      n_samples += dump->n_raw_samples;
      for (gint64 j = 0; j < dump->n_raw_samples; j++)
        sum_us = ember_saturating_add (sum_us, MAX (dump->deltas_us[j], 0));
    }

  return n_samples > 0 ? ember_saturating_multiply (sum_us, 1000) / n_samples
                       : ember_saturating_multiply (self->interval, 1000);
}

static gboolean
knows_durations (Load *self)
{
  if (!self->has_stacks)
    return self->interval != 0;

  for (guint i = 0; i < self->dumps->len; i++)
    {
      const EmberStackprofDump *dump = get_dump (self, i);

      if (dump->frames->len > 0 && dump->interval == 0 && !weighs_deltas (dump))
        return FALSE;
    }

  return TRUE;
}

static void
add_metrics (Load *self)
{
  const char *mode = get_dump (self, 0)->mode;
  EmberMetricFlags flags = g_str_equal (mode, "cpu") ? EMBER_METRIC_ON_CPU : 0;

  self->time_metric = EMBER_NONE;
  if ((g_str_equal (mode, "wall") || g_str_equal (mode, "cpu")) && knows_durations (self))
    {
      self->time_metric = ember_builder_add_metric (self->builder, mode, EMBER_UNIT_NANOSECONDS, flags);
      ember_builder_set_weight_per_count (self->builder, self->time_metric, get_sample_duration_ns (self));
    }

  self->samples_metric = ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, flags);
  ember_builder_set_weight_per_count (self->builder, self->samples_metric, 1);
}

static void
add_interval (EmberBuilder *builder, const EmberStackprofDump *dump)
{
  if (g_str_equal (dump->mode, "object"))
    ember_builder_add_fact (builder, "interval", _ ("Interval"),
                            ngettext ("%ld allocation", "%ld allocations", dump->interval),
                            (glong) dump->interval);
  else
    ember_builder_add_fact (builder, "interval", _ ("Interval"), _ ("%ld µs"), (glong) dump->interval);
}

static void
add_summary (Load *self)
{
  EmberBuilder *builder = self->builder;
  const char *mode = get_dump (self, 0)->mode;
  gint64 samples = 0;
  gint64 gc_samples = 0;
  gint64 missed_samples = 0;

  ember_builder_add_fact (builder, "mode", _ ("Mode"), "%s", mode);
  for (guint i = 0; i < self->dumps->len; i++)
    {
      const EmberStackprofDump *dump = get_dump (self, i);

      if (dump->interval != 0)
        add_interval (builder, dump);
      samples = ember_saturating_add (samples, dump->samples);
      gc_samples = ember_saturating_add (gc_samples, dump->gc_samples);
      missed_samples = ember_saturating_add (missed_samples, dump->missed_samples);
    }

  if (MAX (MAX (samples, gc_samples), missed_samples) > EMBER_MAX_MAGNITUDE)
    ember_job_fail (ember_builder_get_job (builder), EMBER_ERROR_LIMIT,
                    _ ("The counts are too large: their sum would overflow"));

  ember_builder_add_fact (builder, "samples", _ ("Samples"), "%ld", (glong) samples);
  ember_builder_add_fact (builder, "gc_samples", _ ("Samples in garbage collection"), "%ld",
                          (glong) gc_samples);
  ember_builder_add_fact (builder, "missed_samples",
                          g_str_equal (mode, "object") ? _ ("Allocations skipped") : _ ("Missed samples"),
                          "%ld", (glong) missed_samples);

  ember_builder_advise (builder, EMBER_FEATURE_STACKS,
                        _ ("StackProf keeps only totals unless it is asked for stacks. Record with "
                           "StackProf.run(mode: :wall, raw: true, out: \"app.dump\") { … }."));
  ember_builder_advise (
      builder, EMBER_FEATURE_TIMELINE,
      _ ("To get the time of each sample, record with “raw: true” and StackProf 0.2.11 or later."));
}

static gboolean
read_dump (Load *self, EmberInput *input, GError **error)
{
  const char *name = ember_input_get_name (input);
  EmberStackprofDump *dump = ember_stackprof_dump_read (input, error);

  if (dump == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }

  g_ptr_array_add (self->dumps, dump);
  if (!g_str_equal (dump->mode, get_dump (self, 0)->mode))
    return ember_fail (error, EMBER_ERROR_MISMATCH,
                       _ ("%s: Cannot merge a dump in mode “%s” with one in mode “%s”"), name, dump->mode,
                       get_dump (self, 0)->mode);

  for (guint i = 0; i < dump->warnings->len; i++)
    ember_warn_about (self->builder, self->inputs->len > 1 ? name : NULL,
                      g_ptr_array_index (dump->warnings, i));

  return TRUE;
}

static void
warn_of_lost_stacks (Load *self)
{
  for (guint i = 0; !self->has_stacks && i < self->dumps->len; i++)
    if (get_dump (self, i)->runs != NULL)
      ember_builder_warn (self->builder, _ ("Some of the dumps have no stacks, so only totals are shown."));
}

static gboolean
load_set (EmberBuilder *builder, GPtrArray *inputs, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (GPtrArray) dumps = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_stackprof_dump_free);
  g_autoptr (GHashTable) strings = g_hash_table_new (NULL, NULL);
  Load load = { builder, inputs, dumps, strings };

  for (guint i = 0; i < inputs->len; i++)
    if (!read_dump (&load, g_ptr_array_index (inputs, i), error))
      return FALSE;

  if (!find_common_ground (&load))
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("%s: StackProf took no samples. Profile more work, or use a shorter interval"),
                       get_input_name (&load, 0));

  warn_of_lost_stacks (&load);
  add_summary (&load);
  add_metrics (&load);
  for (guint i = 0; i < dumps->len && ember_job_poll (ember_builder_get_job (builder)); i++)
    add_dump (&load, i);

  return TRUE;
}

static gboolean
detect (EmberProbe *probe)
{
  return ember_slice_has_prefix (ember_input_get_head (probe->input), EMBER_MARSHAL_MAGIC)
         || ember_json_detect (probe, "stackprof");
}

const EmberLoader ember_stackprof_loader = {
  .id = "stackprof",
  .label = N_ ("StackProf dump"),
  .detect = detect,
  .load_set = load_set,
};
