/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Firefox Profiler's JSON: the Gecko form that Firefox writes, and the processed form that the profiler
 * saves. */

#include <glib/gi18n.h>

#include "ember-gecko-frames.h"
#include "ember-json-detect.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"

#define MAX_WEIGHTS 3

typedef struct
{
  EmberBuilder *builder;
  const EmberGeckoDocument *document;
  const EmberGeckoMeta *top; /* stands in for what a child process does not say */
  guint64 n_written;
  guint64 n_unresolved;

  /* The process being written. */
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

/* Moves @clock_ns to the sample at @row. FALSE if it has no time. */
static gboolean
step_time (const EmberGeckoTable *samples, guint32 row, gint64 *clock_ns)
{
  gint64 time_ns = ember_gecko_table_get (samples, EMBER_GECKO_TIME, row);
  gint64 delta_ns = ember_gecko_table_get (samples, EMBER_GECKO_TIME_DELTA, row);

  if (time_ns == EMBER_JSON_MISSING && delta_ns == EMBER_JSON_MISSING)
    return FALSE;

  *clock_ns = time_ns != EMBER_JSON_MISSING ? time_ns : ember_saturating_add (*clock_ns, delta_ns);
  return TRUE;
}

static void
write_thread (Load *self, const EmberGeckoThread *thread, EmberStackTable *stacks)
{
  const EmberGeckoTable *samples = &thread->samples;
  guint32 id = ember_builder_add_thread (self->builder, thread->tid, thread->name);
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, id, TRUE);
  Weight weights[MAX_WEIGHTS];
  guint n_weights = add_metrics (self, writer, samples, weights);
  gint64 clock_ns = 0;

  ember_builder_set_thread_process (self->builder, id, thread->pid, thread->process_name);

  for (guint32 row = 0; row < samples->n_rows; row++)
    {
      guint32 index = ember_gecko_table_get_index (samples, EMBER_GECKO_STACK, row);
      EmberStackId stack =
          index != EMBER_NONE ? ember_stack_table_resolve (stacks, index) : EMBER_STACK_EMPTY;
      gint64 values[MAX_WEIGHTS];

      if (!step_time (samples, row, &clock_ns) || stack == EMBER_NONE)
        {
          self->n_unresolved++;
          continue;
        }

      for (guint i = 0; i < n_weights; i++)
        values[i] = weigh (&weights[i], samples, row);
      ember_sample_writer_add (writer, ember_saturating_add (clock_ns, self->offset_ns), stack,
                               EMBER_STATE_RUNNING, values);
      self->n_written += stack != EMBER_STACK_EMPTY;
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

static void
write_process (Load *self, const EmberGeckoProcess *process)
{
  const EmberGeckoMeta *meta = &process->meta;
  g_autoptr (EmberStackTable) shared =
      ember_gecko_resolve_stacks (self->document, process, &process->shared, self->builder);
  gboolean has_starts = meta->start_ns != EMBER_JSON_MISSING && self->top->start_ns != EMBER_JSON_MISSING;

  self->offset_ns = has_starts ? meta->start_ns - self->top->start_ns : 0;
  self->interval_ns = meta->interval_ns > 0 ? meta->interval_ns : self->top->interval_ns;
  self->cpu_unit_ns = get_cpu_unit_ns (meta->cpu_unit != NULL ? meta->cpu_unit : self->top->cpu_unit);

  for (guint i = 0; i < process->threads->len && ember_job_poll (ember_builder_get_job (self->builder)); i++)
    {
      const EmberGeckoThread *thread = g_ptr_array_index (process->threads, i);
      g_autoptr (EmberStackTable) own = NULL;

      if (thread->samples.n_rows == 0)
        continue;

      if (thread->tables.stacks.n_rows > 0)
        own = ember_gecko_resolve_stacks (self->document, process, &thread->tables, self->builder);
      write_thread (self, thread, own != NULL ? own : shared);
    }
}

static void
describe (const EmberGeckoMeta *meta, EmberBuilder *builder)
{
  if (meta->product != NULL && *meta->product != '\0')
    ember_builder_add_fact (builder, "program", _ ("Program"), "%s", meta->product);

  if (meta->processed_version != NULL)
    ember_builder_add_fact (builder, "processed_version", _ ("Version of the processed format"), "%s",
                            meta->processed_version);
  else if (meta->version != NULL)
    ember_builder_add_fact (builder, "gecko_version", _ ("Version of the Gecko format"), "%s", meta->version);

  if (meta->interval_ns > 0)
    ember_builder_add_fact (builder, "interval_us", _ ("Sampling interval (µs)"), "%ld",
                            (glong) (meta->interval_ns / 1000));
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberJson) json = ember_json_document_open (input);
  g_autoptr (EmberGeckoDocument) document = ember_gecko_document_new (json, ember_builder_get_job (builder));
  Load self = { .builder = builder, .document = document };

  for (guint i = 0; i < document->processes->len && ember_job_poll (ember_builder_get_job (builder)); i++)
    {
      const EmberGeckoProcess *process = g_ptr_array_index (document->processes, i);

      if (self.top == NULL || (self.top->start_ns == EMBER_JSON_MISSING && !process->is_listed))
        self.top = &process->meta;
      write_process (&self, process);
    }

  if (!ember_json_document_finish (json, builder, self.n_written > 0, error))
    return FALSE;
  if (self.n_written == 0 && self.n_unresolved > 0)
    return ember_fail (
        error, EMBER_ERROR_DAMAGED,
        _ ("No sample of this Firefox profile has both a time and a stack that is in its tables"));
  if (self.n_written == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("This Firefox profile has no samples"));

  ember_stack_table_report_unresolved (builder, self.n_unresolved);
  describe (self.top, builder);
  return TRUE;
}

const EmberLoader ember_gecko_loader = {
  .id = "gecko",
  .label = N_ ("Firefox profile"),
  .detect = detect,
  .load = load,
};
