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
#include "ember-skipped.h"
#include "ember-stackprof-file.h"
#include "ember-stackprof-summary.h"
#include "ember-trie.h"

#define POLL_EVERY_SAMPLES 65536

typedef struct
{
  EmberBuilder *builder;
  GPtrArray *inputs;
  GPtrArray *dumps;
  GPtrArray *names;    /* by dump: what its thread is called among several */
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
} DumpWriter;

static const EmberStackprofDump *
get_dump (Load *self, guint index)
{
  return g_ptr_array_index (self->dumps, index);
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
  gboolean is_builtin = g_str_equal (frame->file, "<cfunc>");

  return (EmberFrame){
    .name = add_string (self, frame->name),
    .is_builtin = is_builtin,
    .file = is_builtin ? 0 : add_string (self, frame->file),
    .first_line = ember_to_line (frame->line),
    .category = g_strv_contains (collector, frame->name) ? EMBER_CATEGORY_GC : EMBER_CATEGORY_CODE,
  };
}

static EmberFrameId
get_frame_id (DumpWriter *self, guint32 index, guint32 line)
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
add_stack (DumpWriter *self, const EmberStackprofRun *run)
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
  return dump->delta_sign != 0 && g_str_equal (dump->mode, "wall");
}

static void
add_timed_samples (DumpWriter *self, EmberSampleWriter *writer)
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
      EmberStackId stack = run->is_broken ? EMBER_NONE : add_stack (self, run);

      for (gint64 n = 0; n < run->repeats; n++, sample++)
        {
          gint64 delta_us = ember_stackprof_dump_get_delta (dump, sample);
          gint64 weight = ember_saturating_multiply (delta_us, 1000);

          if (sample % POLL_EVERY_SAMPLES == 0 && !ember_job_poll (ember_builder_get_job (load->builder)))
            return;

          time_us = uses_timestamps ? dump->timestamps_us[sample] : ember_saturating_add (time_us, delta_us);
          if (!run->is_broken)
            ember_sample_writer_add (writer, ember_saturating_multiply (time_us, 1000), stack,
                                     EMBER_STATE_RUNNING, &weight);
        }
    }
}

static void
add_untimed_samples (DumpWriter *self, EmberSampleWriter *writer)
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

      if (run->repeats > 0 && !run->is_broken)
        ember_sample_writer_add (writer, 0, add_stack (self, run), EMBER_STATE_RUNNING, weights);
    }
}

static void
add_samples (DumpWriter *self, const char *name)
{
  EmberBuilder *builder = self->load->builder;
  guint32 thread = ember_builder_add_thread (builder, NULL, self->load->dumps->len > 1 ? name : "ruby");

  if (self->dump->timestamps_us != NULL || self->dump->deltas_us != NULL)
    add_timed_samples (self, ember_sample_writer_new (builder, thread, TRUE));
  else
    add_untimed_samples (self, ember_sample_writer_new (builder, thread, FALSE));
}

static void
count_function (DumpWriter *self, guint index, guint32 metric, gint64 weight)
{
  const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, index);
  EmberFunctionCount function = { metric, get_frame_id (self, index, 0),
                                  ember_saturating_multiply (frame->self, weight),
                                  ember_saturating_multiply (frame->total, weight) };

  ember_builder_count_function (self->load->builder, &function);
  for (guint i = 0; i < ember_stackprof_count (frame->edges); i++)
    {
      const EmberStackprofEdge *edge = &g_array_index (frame->edges, EmberStackprofEdge, i);
      EmberEdgeCount count = { metric, function.frame, get_frame_id (self, edge->callee, 0),
                               ember_saturating_multiply (edge->count, weight) };

      ember_builder_count_edge (self->load->builder, &count);
    }
}

static void
count_lines (DumpWriter *self, guint index)
{
  const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, index);

  for (guint i = 0; i < ember_stackprof_count (frame->lines); i++)
    {
      const EmberStackprofLine *line = &g_array_index (frame->lines, EmberStackprofLine, i);

      if (ember_to_line (line->number) != 0 && self->frames[index].file != 0)
        ember_builder_count_line (
            self->load->builder, &(EmberLineCount){ self->load->samples_metric, get_frame_id (self, index, 0),
                                                    0, line->number, line->self, line->total });
    }
}

static void
add_dump (Load *self, guint index)
{
  const EmberStackprofDump *dump = get_dump (self, index);
  g_autofree EmberFrame *frames = g_new (EmberFrame, dump->frames->len);
  g_autoptr (GArray) place_ids = g_array_new (FALSE, TRUE, sizeof (EmberFrameId));
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  DumpWriter writer = { self, dump, frames, .place_ids = place_ids, .levels = levels };

  ember_trie_init (&writer.places);
  g_array_set_size (place_ids, writer.places.n_nodes);

  for (guint i = 0; i < dump->frames->len; i++)
    frames[i] = convert_frame (self, ember_stackprof_dump_get_frame (dump, i));

  for (guint i = 0; i < dump->frames->len; i++)
    {
      if (!self->has_stacks)
        count_function (&writer, i, self->samples_metric, 1);
      if (!self->has_stacks && self->time_metric != EMBER_NONE)
        count_function (&writer, i, self->time_metric, ember_saturating_multiply (self->interval, 1000));
      if (!self->has_raw_lines)
        count_lines (&writer, i);
    }

  if (self->has_stacks && dump->frames->len > 0)
    add_samples (&writer, g_ptr_array_index (self->names, index));

  ember_trie_clear (&writer.places);
}

/* Finds what holds for all dumps. FALSE if none has samples. */
static gboolean
compare_dumps (Load *self)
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

/* How long one counted sample is. Samples come later than the interval says, so measured time is better. */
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
        sum_us = ember_saturating_add (sum_us, ember_stackprof_dump_get_delta (dump, j));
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
  ember_builder_set_metric_event (self->builder, self->samples_metric,
                                  g_str_equal (mode, "object") ? "allocations" : "samples");
}

static void
warn_about_dump (Load *self, const EmberStackprofDump *dump, const char *file)
{
  g_autofree char *flaws = NULL;

  for (guint i = 0; i < dump->warnings->len; i++)
    ember_warn_about (self->builder, file, g_ptr_array_index (dump->warnings, i));

  if (dump->is_cut || dump->is_mended || dump->lacks_later_dumps
      || !ember_skipped_is_trifle (dump->n_flaws, dump->frames->len))
    ember_builder_mark_damaged (self->builder);
  if (dump->flaw == NULL)
    return;

  flaws = g_strdup_printf (
      ngettext ("%s. %lu such value is ignored.", "%s. %lu such values are ignored.", dump->n_flaws),
      dump->flaw->message, (gulong) dump->n_flaws);
  ember_warn_about (self->builder, file, flaws);
}

static gboolean
read_file (Load *self, EmberInput *input, gboolean mends_json, GError **error)
{
  const char *name = ember_input_get_name (input);
  g_autofree char *short_name = g_path_get_basename (name);
  GPtrArray *dumps = ember_stackprof_read_all (input, mends_json, error);
  const char *mode;

  if (dumps == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }

  for (guint i = 0; i < dumps->len; i++)
    {
      g_ptr_array_add (self->names, dumps->len > 1 ? g_strdup_printf ("%s (%u)", short_name, i + 1)
                                                   : g_strdup (short_name));
      warn_about_dump (self, g_ptr_array_index (dumps, i), self->inputs->len > 1 ? name : NULL);
    }

  g_ptr_array_extend_and_steal (self->dumps, dumps);
  mode = get_dump (self, self->dumps->len - 1)->mode;

  return g_str_equal (mode, get_dump (self, 0)->mode)
         || ember_fail (error, EMBER_ERROR_MISMATCH,
                        _ ("%s: Cannot merge a dump in mode “%s” with one in mode “%s”"), name, mode,
                        get_dump (self, 0)->mode);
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
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  Load load = { builder, inputs, dumps, names, strings };

  for (guint i = 0; i < inputs->len; i++)
    if (!read_file (&load, g_ptr_array_index (inputs, i), options->mends_json, error))
      return FALSE;

  if (!compare_dumps (&load))
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("%s: StackProf took no samples. Profile more work, or use a shorter interval"),
                       ember_input_get_name (g_ptr_array_index (inputs, 0)));

  warn_of_lost_stacks (&load);
  ember_stackprof_summarize (dumps, builder);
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
