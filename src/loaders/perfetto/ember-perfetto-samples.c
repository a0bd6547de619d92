/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-samples.h"

#include <glib/gi18n.h>

#include "ember-sample-writer.h"
#include "ember-skipped.h"
#include "ember-v8-pieces.h"

#define NS_PER_US 1000

enum
{
  PERF_PID = 2,
  PERF_TID = 3,
  PERF_STACK = 4,
  PERF_UNWIND_ERROR = 16,
  PERF_N_LOST = 17,
  PERF_SKIPPED = 18,
  PERF_PRODUCER_EVENT = 19,

  SKIPPED_OUT_OF_SCOPE = 4,
  UNWIND_ERROR_NONE = 1,

  CHROME_STACK = 1,
  CHROME_TIME_STEP = 2,
};

typedef struct
{
  gint64 time_ns;
  guint32 task;
  guint32 stack;
} Sample;

struct _EmberPerfettoSamples
{
  EmberTasks *tasks;
  const EmberPerfettoClock *monotonic;
  EmberPerfettoStacks *stacks;
  GArray *native;      /* Sample */
  gboolean has_waits;  /* some may have been taken off the CPU */
  EmberStrings *texts; /* of the pieces */
  GArray *pieces;      /* EmberV8Piece */
  GPtrArray *scripts;  /* by task: EmberV8Sample, or NULL */
  EmberV8Counts counts;
  guint64 n_lost;
  guint64 n_cut;
};

EmberPerfettoSamples *
ember_perfetto_samples_new (EmberTasks *tasks, EmberPerfettoClocks *clocks, EmberPerfettoStacks *stacks)
{
  EmberPerfettoSamples *self = g_new0 (EmberPerfettoSamples, 1);

  self->tasks = tasks;
  self->monotonic = ember_perfetto_clocks_ensure (clocks, 0, EMBER_CLOCK_MONOTONIC);
  self->stacks = stacks;
  self->native = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->texts = ember_strings_new ();
  self->pieces = ember_v8_pieces_new ();

  return self;
}

void
ember_perfetto_samples_free (EmberPerfettoSamples *self)
{
  g_array_unref (self->native);
  g_array_unref (self->pieces);
  g_clear_pointer (&self->scripts, g_ptr_array_unref);
  ember_strings_free (self->texts);
  g_free (self);
}

static void
add_sample (EmberPerfettoSamples *self, gint64 time_ns, const EmberTask *task, guint32 stack)
{
  self->counts.n_samples++;
  if (ember_perfetto_is_time (time_ns) && task != NULL && stack != EMBER_NONE)
    g_array_append_vals (self->native, &(Sample){ time_ns, task->index, stack }, 1);
  else
    self->counts.n_broken++;
}

void
ember_perfetto_samples_add_perf (EmberPerfettoSamples *self, EmberPerfettoSequence *sequence, gint64 time_ns,
                                 EmberSlice bytes)
{
  EmberProtobufMessage sample;
  gint32 pid, tid;
  EmberTask *task;

  ember_protobuf_index (&sample, bytes);
  self->n_lost += MIN (ember_protobuf_integer (&sample, PERF_N_LOST), G_MAXUINT32);
  if (ember_protobuf_has (&sample, PERF_SKIPPED))
    self->n_lost += ember_protobuf_integer (&sample, PERF_SKIPPED) != SKIPPED_OUT_OF_SCOPE;

  /* Without a stack it only reads the counters. */
  if (!ember_protobuf_has (&sample, PERF_STACK) || ember_protobuf_has (&sample, PERF_N_LOST)
      || ember_protobuf_has (&sample, PERF_SKIPPED) || ember_protobuf_has (&sample, PERF_PRODUCER_EVENT))
    return;

  /* The idle task has samples too, and needs a thread for them. */
  pid = (gint32) ember_protobuf_integer (&sample, PERF_PID);
  tid = (gint32) ember_protobuf_integer (&sample, PERF_TID);
  task = tid != 0 ? ember_tasks_ensure (self->tasks, tid) : ember_tasks_ensure_described (self->tasks, 0, 0);
  ember_task_set_pid (task, pid, EMBER_TOLD_BY_SWITCH);

  self->has_waits |= sequence->samples_tracepoint;
  self->n_cut += ember_protobuf_integer (&sample, PERF_UNWIND_ERROR) > UNWIND_ERROR_NONE;
  add_sample (
      self, time_ns, task,
      ember_perfetto_stacks_find (self->stacks, sequence, ember_protobuf_integer (&sample, PERF_STACK)));
}

void
ember_perfetto_samples_add_chrome (EmberPerfettoSamples *self, EmberPerfettoSequence *sequence,
                                   EmberSlice packet)
{
  EmberProtobufIter stacks = ember_protobuf_iterate (packet, CHROME_STACK);
  EmberProtobufIter steps = ember_protobuf_iterate (packet, CHROME_TIME_STEP);
  guint64 stack, step_us;

  self->has_waits = TRUE;
  while (ember_protobuf_next_integer (&stacks, &stack))
    {
      gint64 time_ns = EMBER_PERFETTO_NO_TIME;

      if (ember_protobuf_next_integer (&steps, &step_us))
        {
          sequence->time_us += step_us;
          time_ns = ember_perfetto_clock_convert (self->monotonic, sequence->time_us * NS_PER_US);
        }
      add_sample (self, time_ns, sequence->task, ember_perfetto_stacks_find (self->stacks, sequence, stack));
    }
}

gboolean
ember_perfetto_samples_add_v8_piece (EmberPerfettoSamples *self, const EmberTask *task, gboolean is_start,
                                     gint64 time_ns, guint64 id, EmberJson *data)
{
  EmberV8Piece piece = {
    .kind = is_start ? EMBER_V8_PIECE_START : EMBER_V8_PIECE_CHUNK,
    .time_ns = time_ns,
    .thread = task->index,
    .id = id,
    .process = task->pid,
    .content = ember_v8_read_piece (data, self->texts),
  };

  if (piece.content == NULL)
    return FALSE;

  if (piece.content->start_ns != EMBER_JSON_MISSING)
    piece.content->start_ns = ember_perfetto_clock_convert (self->monotonic, piece.content->start_ns);
  if (!ember_perfetto_is_time (piece.content->start_ns))
    piece.content->start_ns = EMBER_JSON_MISSING;

  g_array_append_val (self->pieces, piece);
  return TRUE;
}

gboolean
ember_perfetto_samples_resolve (EmberPerfettoSamples *self)
{
  EmberBuilder *builder = self->tasks->builder;

  self->scripts = ember_v8_join_pieces (self->pieces, self->tasks->all->len, builder, &self->counts);
  ember_v8_report (&self->counts, builder);
  ember_skipped_report (builder, "lost_samples", _ ("Samples that the recorder lost"), self->n_lost,
                        self->n_lost + self->counts.n_samples,
                        _ ("Record at a lower rate, or with a larger buffer."));
  ember_skipped_report (builder, "cut_stacks", _ ("Samples whose stacks could not be unwound to the end"),
                        self->n_cut, self->counts.n_samples, NULL);

  for (guint i = 0; i < self->scripts->len; i++)
    if (self->scripts->pdata[i] != NULL)
      return TRUE;

  return self->native->len > 0;
}

gint64
ember_perfetto_samples_write (EmberPerfettoSamples *self)
{
  g_autofree EmberSampleWriter **writers = g_new0 (EmberSampleWriter *, self->tasks->all->len);
  EmberBuilder *builder = self->tasks->builder;
  EmberMetricFlags flags = self->has_waits || self->pieces->len > 0 ? 0 : EMBER_METRIC_ON_CPU;
  gint64 last_ns = EMBER_PERFETTO_NO_TIME;

  for (guint i = 0; i < self->native->len; i++)
    {
      const Sample *sample = &g_array_index (self->native, Sample, i);
      EmberSampleWriter **writer = &writers[sample->task];

      if (*writer == NULL)
        {
          *writer =
              ember_sample_writer_new (builder, ember_tasks_get (self->tasks, sample->task)->thread, TRUE);
          ember_sample_writer_measure_constant (
              *writer, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, flags), 1);
        }
      ember_sample_writer_add (*writer, sample->time_ns,
                               ember_perfetto_stacks_resolve (self->stacks, sample->stack),
                               EMBER_STATE_RUNNING, NULL);
      last_ns = MAX (last_ns, sample->time_ns);
    }

  /* Chrome's own sampler does not tell waiting from running, and the metric must not claim that it does. */
  for (guint i = 0; i < self->scripts->len; i++)
    {
      const GArray *samples = g_ptr_array_index (self->scripts, i);

      if (samples == NULL)
        continue;

      ember_v8_write_samples (samples, builder, ember_tasks_get (self->tasks, i)->thread,
                              EMBER_V8_TIMED | (self->has_waits ? 0 : EMBER_V8_TELLS_IDLE));
      last_ns = MAX (last_ns, g_array_index (samples, EmberV8Sample, samples->len - 1).time_ns);
    }

  return last_ns;
}
