/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Firefox Profiler's JSON: the Gecko form that Firefox writes, and the processed form that the profiler
 * saves. */

#include <glib/gi18n.h>

#include "ember-gecko-frames.h"
#include "ember-gecko-interval.h"
#include "ember-gecko-markers.h"
#include "ember-json-detect.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"

#define MAX_WEIGHTS 3

typedef struct
{
  EmberBuilder *builder;
  const EmberGeckoDocument *document;
  EmberGeckoSymbols *symbols;
  EmberGeckoMarkers *markers;
  const EmberGeckoMeta *top; /* stands in for what a child process does not say */
  gint64 first_interval_ns;  /* of the first process that has samples */
  gint64 last_ns;            /* of all samples */

  /* Rows of the tables of samples. */
  guint64 n_rows;
  guint64 n_written;
  guint64 n_broken;

  /* Samples, of which one row can stand for many. */
  guint64 n_samples;
  guint64 n_stackless;
  guint64 n_unnamed;

  /* The process being written. */
  gboolean is_timed;
  gint64 offset_ns;
  gint64 interval_ns;
  gint64 cpu_unit_ns; /* 0 if its CPU use is no time */
} Load;

/* A metric's weight is a cell of the samples times a factor. */
typedef struct
{
  EmberGeckoColumn column;
  gint64 fallback; /* the cell where there is none */
  gint64 factor;
} Weight;

static gboolean
detect (EmberProbe *probe)
{
  return ember_json_detect (probe, "gecko");
}

static gint64
weigh (const Weight *weight, const EmberGeckoTable *samples, guint32 row)
{
  gint64 cell = ember_gecko_table_get (samples, weight->column, row);
  EmberInt128 product = (EmberInt128) (cell != EMBER_JSON_MISSING ? cell : weight->fallback) * weight->factor;

  /* The first sample's CPU time reaches back to before the recording. */
  if (weight->column == EMBER_GECKO_CPU_DELTA && row == 0)
    return 0;

  return ember_saturate ((product + (product < 0 ? -EMBER_GECKO_ONE : EMBER_GECKO_ONE) / 2)
                         / EMBER_GECKO_ONE);
}

static guint
add_column (Load *self, EmberSampleWriter *writer, const char *name, EmberUnit unit, EmberMetricFlags flags)
{
  return ember_sample_writer_add_column (writer, ember_builder_add_metric (self->builder, name, unit, flags));
}

/* Returns the number of @weights. */
static guint
add_metrics (Load *self, EmberSampleWriter *writer, const EmberGeckoTable *samples, Weight *weights)
{
  gboolean counts = samples->weighing == EMBER_GECKO_WEIGHS_SAMPLES;
  gint64 wall_ns = counts ? self->interval_ns : EMBER_GECKO_ONE;
  guint n_weights = 0;

  if (samples->weighing == EMBER_GECKO_WEIGHS_BYTES)
    {
      add_column (self, writer, "bytes", EMBER_UNIT_BYTES, 0);
      weights[n_weights++] = (Weight){ EMBER_GECKO_WEIGHT, 0, 1 };
    }
  else if (wall_ns > 0)
    {
      add_column (self, writer, "wall", EMBER_UNIT_NANOSECONDS, 0);
      weights[n_weights++] = (Weight){ EMBER_GECKO_WEIGHT, EMBER_GECKO_ONE, wall_ns };
    }

  if (counts && samples->columns[EMBER_GECKO_WEIGHT] != NULL)
    {
      add_column (self, writer, "samples", EMBER_UNIT_COUNT, 0);
      weights[n_weights++] = (Weight){ EMBER_GECKO_WEIGHT, EMBER_GECKO_ONE, 1 };
    }
  else
    ember_sample_writer_measure_constant (
        writer, ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, 0), 1);

  if (self->cpu_unit_ns > 0 && samples->columns[EMBER_GECKO_CPU_DELTA] != NULL)
    {
      add_column (self, writer, "cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_ON_CPU);
      weights[n_weights++] = (Weight){ EMBER_GECKO_CPU_DELTA, 0, self->cpu_unit_ns };
    }

  return n_weights;
}

static guint64
count_samples (const EmberGeckoTable *samples, guint32 row)
{
  guint32 weight = ember_gecko_table_get_index (samples, EMBER_GECKO_WEIGHT, row);

  return samples->weighing == EMBER_GECKO_WEIGHS_SAMPLES && weight != EMBER_NONE ? weight : 1;
}

static void
write_samples (Load *self, const EmberGeckoTable *samples, guint32 id, const EmberGeckoStacks *stacks)
{
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, id, self->is_timed);
  Weight weights[MAX_WEIGHTS];
  guint n_weights = add_metrics (self, writer, samples, weights);
  gint64 clock_ns = 0;

  self->n_rows += samples->n_rows;

  for (guint32 row = 0; row < samples->n_rows; row++)
    {
      guint32 cell = ember_gecko_table_get_index (samples, EMBER_GECKO_STACK, row);
      guint32 index = MIN (cell, stacks->lost_row);
      EmberStackId stack =
          cell != EMBER_NONE ? ember_stack_table_resolve (stacks->table, index) : EMBER_STACK_EMPTY;
      guint64 n_samples = count_samples (samples, row);
      gint64 values[MAX_WEIGHTS];

      if (!ember_gecko_table_step_time (samples, row, &clock_ns) || stack == EMBER_NONE
          || ember_gecko_table_is_broken (samples, EMBER_GECKO_WEIGHT, row)
          || ember_gecko_table_is_broken (samples, EMBER_GECKO_CPU_DELTA, row))
        {
          self->n_broken++;
          continue;
        }

      for (guint i = 0; i < n_weights; i++)
        values[i] = weigh (&weights[i], samples, row);
      ember_sample_writer_add (writer, ember_saturating_add (clock_ns, self->offset_ns), stack,
                               EMBER_STATE_RUNNING, values);

      self->last_ns = MAX (self->last_ns, ember_saturating_add (clock_ns, self->offset_ns));
      self->n_written += stack != EMBER_STACK_EMPTY && stacks->has_names;
      self->n_samples += n_samples;
      if (stack == EMBER_STACK_EMPTY)
        self->n_stackless += n_samples;
      else if (stacks->ends_in_address[index])
        self->n_unnamed += n_samples;
    }
}

/* On Windows the unit is cycles. */
static gint64
get_cpu_unit_ns (const char *unit)
{
  if (g_strcmp0 (unit, "ns") == 0)
    return 1;

  return g_strcmp0 (unit, "µs") == 0 || g_strcmp0 (unit, "us") == 0 ? 1000 : 0;
}

/* Vernier always states 1 ms, whatever its interval is. */
static gint64
find_interval (Load *self, const EmberGeckoProcess *process)
{
  gint64 stated_ns = process->meta.interval_ns > 0 ? process->meta.interval_ns : self->top->interval_ns;
  gboolean is_vernier = g_strcmp0 (self->top->product, "Ruby/Vernier") == 0;
  gint64 interval_ns = self->is_timed ? ember_gecko_check_interval (process, stated_ns, is_vernier) : 0;

  if (interval_ns > 0 && stated_ns > 0 && interval_ns != stated_ns && !is_vernier)
    ember_builder_warn (self->builder,
                        _ ("The samples are %.3g ms apart, though the file states an interval of %g ms. Wall "
                           "time follows their times."),
                        (double) interval_ns / EMBER_GECKO_ONE, (double) stated_ns / EMBER_GECKO_ONE);

  return interval_ns;
}

static void
write_thread (Load *self, const EmberGeckoProcess *process, EmberGeckoThread *thread,
              const EmberGeckoStacks *shared)
{
  g_autoptr (EmberGeckoStacks) own = NULL;
  guint32 id = ember_builder_add_thread (self->builder, thread->tid, thread->name);

  ember_builder_set_thread_process (self->builder, id, thread->pid, thread->process_name);
  if (thread->markers != NULL && self->is_timed)
    ember_gecko_markers_add (self->markers, process, thread, id, self->offset_ns);
  if (thread->samples.n_rows == 0)
    return;

  if (thread->tables.stacks.n_rows > 0)
    own = ember_gecko_stacks_new (self->document, process, &thread->tables, self->symbols, self->builder);
  write_samples (self, &thread->samples, id, own != NULL ? own : shared);
}

static void
write_counters (Load *self, const EmberGeckoProcess *process)
{
  const EmberGeckoThread *first = process->threads->len > 0 ? g_ptr_array_index (process->threads, 0) : NULL;

  for (guint i = 0; i < process->counters->len; i++)
    ember_gecko_counter_write (&g_array_index (process->counters, EmberGeckoCounter, i), self->builder,
                               first != NULL ? first->pid : NULL, self->offset_ns, self->cpu_unit_ns);
}

static void
write_process (Load *self, const EmberGeckoProcess *process)
{
  const EmberGeckoMeta *meta = &process->meta;
  g_autoptr (EmberGeckoStacks) shared =
      ember_gecko_stacks_new (self->document, process, &process->shared, self->symbols, self->builder);
  gboolean has_starts = meta->start_ns != EMBER_JSON_MISSING && self->top->start_ns != EMBER_JSON_MISSING;

  self->offset_ns = has_starts ? meta->start_ns - self->top->start_ns : 0;
  self->is_timed = g_strcmp0 (meta->time_unit, "bytes") != 0;
  self->interval_ns = find_interval (self, process);
  self->cpu_unit_ns = get_cpu_unit_ns (meta->cpu_unit != NULL ? meta->cpu_unit : self->top->cpu_unit);
  if (self->n_rows == 0)
    self->first_interval_ns = self->interval_ns;

  for (guint i = 0; i < process->threads->len && ember_job_poll (ember_builder_get_job (self->builder)); i++)
    write_thread (self, process, g_ptr_array_index (process->threads, i), shared);
  if (process->counters != NULL && self->is_timed)
    write_counters (self, process);
}

static void
describe (const Load *self)
{
  const EmberGeckoMeta *meta = self->top;
  EmberBuilder *builder = self->builder;

  if (meta->product != NULL && *meta->product != '\0')
    ember_builder_add_fact (builder, "program", _ ("Program"), "%s", meta->product);

  if (meta->processed_version != NULL)
    ember_builder_add_fact (builder, "processed_version", _ ("Version of the processed format"), "%s",
                            meta->processed_version);
  else if (meta->version != NULL)
    ember_builder_add_fact (builder, "gecko_version", _ ("Version of the Gecko format"), "%s", meta->version);

  if (self->first_interval_ns > 0)
    ember_builder_add_fact (builder, "interval_us", _ ("Sampling interval (µs)"), "%ld",
                            (glong) ((self->first_interval_ns + 500) / 1000));
}

static void
report (const Load *self, guint64 n_markers)
{
  const EmberGeckoDocument *document = self->document;
  guint64 n_events = self->n_rows + n_markers;

  for (gsize i = 0; i < G_N_ELEMENTS (document->unread); i++)
    n_events += document->unread[i];

  ember_skipped_lose (self->builder, "broken_processes", _ ("Child processes that are malformed"),
                      document->n_broken_embedded, document->n_embedded,
                      _ ("Some or all of their samples are missing. Save or record the profile again."));
  ember_unread_report_samples (self->builder, self->n_broken, self->n_rows);
  ember_skipped_report (self->builder, "stackless_samples", _ ("Samples without a stack"), self->n_stackless,
                        self->n_samples,
                        _ ("They count for no function. Record with native stacks turned on."));
  ember_skipped_report (
      self->builder, "unnamed_samples", _ ("Samples in functions without a name"), self->n_unnamed,
      self->n_samples,
      _ ("They show as addresses. Supply the unstripped programs with --symbols or with Load "
         "Symbols in the window, or save the profile from the Firefox Profiler."));
  ember_gecko_symbols_report (self->symbols);
  ember_unread_report (self->builder, document->unread, n_events);
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberJson) json = ember_json_document_open (input, options->mends_json);
  g_autoptr (EmberGeckoDocument) document = ember_gecko_document_new (json, ember_builder_get_job (builder));
  g_autoptr (EmberGeckoSymbols) symbols = ember_gecko_symbols_new (builder, options->symbols, error);
  g_autoptr (EmberGeckoMarkers) markers = ember_gecko_markers_new (document, builder);
  Load self = {
    .builder = builder, .document = document, .symbols = symbols, .markers = markers, .last_ns = G_MININT64
  };

  if (symbols == NULL || !ember_json_document_check (json, error))
    return FALSE;

  for (guint i = 0; i < document->processes->len && ember_job_poll (ember_builder_get_job (builder)); i++)
    {
      const EmberGeckoProcess *process = g_ptr_array_index (document->processes, i);

      if (self.top == NULL || (self.top->start_ns == EMBER_JSON_MISSING && !process->is_listed))
        self.top = &process->meta;
      write_process (&self, process);
    }

  if (!ember_json_document_finish (json, builder, self.n_written > 0, error))
    return FALSE;
  if (self.n_written == 0 && self.n_broken > 0)
    return ember_fail (
        error, EMBER_ERROR_DAMAGED,
        _ ("No sample of this Firefox profile has both a time and a stack that is in its tables"));
  if (self.n_written == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("This Firefox profile has no samples"));

  if (!options->mends_json && !ember_gecko_markers_check (markers, error))
    return FALSE;

  describe (&self);
  report (&self, ember_gecko_markers_finish (markers, self.last_ns));
  return TRUE;
}

const EmberLoader ember_gecko_loader = {
  .id = "gecko",
  .label = N_ ("Firefox profile"),
  .takes_symbols = TRUE,
  .detect = detect,
  .load = load,
};
