/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-tracks.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"

#define POLL_EVERY 256

/* The arrays and writers are NULL until they are needed. */
struct _EmberJfrThread
{
  guint32 index;
  gboolean has_name;
  GArray *samples[EMBER_JFR_N_SOURCES]; /* EmberJfrSample */
  GArray *waits;                        /* EmberJfrWait */
  EmberSampleWriter *allocations[EMBER_JFR_N_ALLOCATION_KINDS];
};

struct _EmberJfrTracks
{
  EmberBuilder *builder;
  EmberStrings *thread_keys;
  GPtrArray *threads; /* by the id of the key, less one */
  guint64 n_samples[EMBER_JFR_N_SOURCES];
  guint64 n_timeless[EMBER_JFR_N_SOURCES];
  gboolean has_waits;
  gboolean has_allocations[EMBER_JFR_N_ALLOCATION_KINDS];
};

/* Each is EMBER_NONE if the recording lacks it. */
typedef struct
{
  guint32 cpu;
  guint32 wall;
  guint32 samples;
  guint32 off_cpu;
  guint32 allocated;
  guint32 allocated_natively;
  guint32 native;
  guint32 summed_wall;  /* `wall`, unless that is sampled */
  guint32 wall_samples; /* `samples`, unless those are of the CPU */
} Metrics;

static void
thread_free (gpointer data)
{
  EmberJfrThread *thread = data;

  for (guint i = 0; i < EMBER_JFR_N_SOURCES; i++)
    g_clear_pointer (&thread->samples[i], g_array_unref);
  g_clear_pointer (&thread->waits, g_array_unref);
  g_free (thread);
}

EmberJfrTracks *
ember_jfr_tracks_new (EmberBuilder *builder)
{
  EmberJfrTracks *self = g_new0 (EmberJfrTracks, 1);

  self->builder = builder;
  self->thread_keys = ember_strings_new ();
  self->threads = g_ptr_array_new_with_free_func (thread_free);

  return self;
}

void
ember_jfr_tracks_free (EmberJfrTracks *self)
{
  ember_strings_free (self->thread_keys);
  g_ptr_array_unref (self->threads);
  g_free (self);
}

EmberJfrThread *
ember_jfr_tracks_ensure_thread (EmberJfrTracks *self, guint64 os_id, guint64 java_id, const char *name)
{
  const guint64 key[] = { os_id, java_id };
  guint32 position = ember_strings_add (self->thread_keys, (const char *) key, sizeof key) - 1;
  EmberJfrThread *thread;

  if (position == self->threads->len)
    {
      gboolean is_virtual = os_id == 0 && java_id != 0;
      g_autofree char *id =
          g_strdup_printf ("%s%" G_GUINT64_FORMAT, is_virtual ? "v" : "", is_virtual ? java_id : os_id);

      thread = g_new0 (EmberJfrThread, 1);
      thread->index = ember_builder_add_thread (self->builder, id, NULL);
      g_ptr_array_add (self->threads, thread);
    }

  thread = g_ptr_array_index (self->threads, position);
  if (!thread->has_name && *name != '\0')
    {
      ember_builder_set_thread_name (self->builder, thread->index, name);
      thread->has_name = TRUE;
    }

  return thread;
}

void
ember_jfr_tracks_add_sample (EmberJfrTracks *self, EmberJfrThread *thread, EmberJfrSource source,
                             const EmberJfrSample *sample)
{
  if (thread->samples[source] == NULL)
    thread->samples[source] = g_array_new (FALSE, FALSE, sizeof (EmberJfrSample));

  g_array_append_val (thread->samples[source], *sample);
  self->n_samples[source]++;
  self->n_timeless[source] += sample->weight_ns == 0;
}

void
ember_jfr_tracks_add_allocation (EmberJfrTracks *self, EmberJfrThread *thread,
                                 const EmberJfrAllocation *allocation)
{
  EmberSampleWriter **writer = &thread->allocations[allocation->kind];

  if (*writer == NULL)
    {
      *writer = ember_sample_writer_new (self->builder, thread->index, TRUE);
      ember_sample_writer_add_column (*writer, EMBER_NONE);
      self->has_allocations[allocation->kind] = TRUE;
    }

  ember_sample_writer_add (*writer, allocation->time_ns, allocation->stack, EMBER_STATE_RUNNING,
                           &allocation->n_bytes);
  ember_sample_writer_label (*writer, allocation->labels);
}

void
ember_jfr_tracks_add_wait (EmberJfrTracks *self, EmberJfrThread *thread, const EmberJfrWait *wait)
{
  if (thread->waits == NULL)
    thread->waits = g_array_new (FALSE, FALSE, sizeof (EmberJfrWait));

  g_array_append_val (thread->waits, *wait);
  ember_builder_include_time (self->builder, wait->start_ns);
  self->has_waits = TRUE;
}

/* Settles which CPU samples count. Returns how many there are, and sets how many of them stand for no known
 * time. */
static guint64
count_cpu_samples (EmberJfrTracks *self, EmberJfrSettings *settings, guint64 *n_timeless)
{
  guint64 n_all = 0;

  if (ember_jfr_settings_get_period_ns (settings, 0) > 0)
    self->n_timeless[EMBER_JFR_SOURCE_JDK] = 0;
  if (self->n_samples[EMBER_JFR_SOURCE_CPU_TIME] > 0)
    self->n_samples[EMBER_JFR_SOURCE_JDK] = self->n_samples[EMBER_JFR_SOURCE_ASYNC] = 0;

  *n_timeless = 0;
  for (guint source = 0; source <= EMBER_JFR_SOURCE_CPU_TIME; source++)
    {
      n_all += self->n_samples[source];
      *n_timeless += MIN (self->n_timeless[source], self->n_samples[source]);
    }

  return n_all;
}

static guint32
add_metric_if (EmberJfrTracks *self, gboolean is_wanted, const char *name, EmberUnit unit,
               EmberMetricFlags flags)
{
  return is_wanted ? ember_builder_add_metric (self->builder, name, unit, flags) : EMBER_NONE;
}

/* The first is the default: wall time, since CPU time alone would hide a contended lock. Wall time that is
 * not sampled takes both CPU time and waits, unless there are no CPU samples at all. A recording of only
 * markers and counters gets "samples", since a profile needs a metric. */
static Metrics
add_metrics (EmberJfrTracks *self, gboolean has_cpu, gboolean has_cpu_time)
{
  gboolean is_wall_sampled = self->n_samples[EMBER_JFR_SOURCE_WALL] > 0;
  gboolean has_wall = is_wall_sampled || (self->has_waits && has_cpu == has_cpu_time);
  gboolean has_allocations = self->has_allocations[EMBER_JFR_ALLOCATED_SAMPLED]
                             || self->has_allocations[EMBER_JFR_ALLOCATED_IN_TLAB];
  gboolean has_mallocs = self->has_allocations[EMBER_JFR_ALLOCATED_NATIVELY];
  gboolean has_native = self->n_samples[EMBER_JFR_SOURCE_NATIVE] > 0;
  gboolean has_samples =
      has_cpu || is_wall_sampled || !(self->has_waits || has_allocations || has_mallocs || has_native);
  EmberMetricFlags wall_flags = is_wall_sampled ? EMBER_METRIC_STATES : 0;
  Metrics metrics;

  metrics.wall = add_metric_if (self, has_wall, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  metrics.cpu = add_metric_if (self, has_cpu_time, "cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_ON_CPU);
  metrics.samples = add_metric_if (self, has_samples, "samples", EMBER_UNIT_COUNT,
                                   has_cpu ? EMBER_METRIC_ON_CPU : wall_flags);
  metrics.off_cpu =
      add_metric_if (self, self->has_waits, "off-cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  metrics.allocated = add_metric_if (self, has_allocations, "alloc_space", EMBER_UNIT_BYTES, 0);
  metrics.allocated_natively = add_metric_if (self, has_mallocs, "native_alloc_space", EMBER_UNIT_BYTES, 0);
  metrics.native = add_metric_if (self, has_native, "native-samples", EMBER_UNIT_COUNT, 0);
  metrics.summed_wall = is_wall_sampled ? EMBER_NONE : metrics.wall;
  metrics.wall_samples = has_cpu ? EMBER_NONE : metrics.samples;

  return metrics;
}

static EmberSampleWriter *
add_writer (EmberJfrTracks *self, const Metrics *metrics, guint32 thread, EmberJfrSource source)
{
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, thread, TRUE);
  guint32 counted = metrics->samples;

  if (source == EMBER_JFR_SOURCE_NATIVE)
    counted = metrics->native;
  else if (source == EMBER_JFR_SOURCE_WALL)
    {
      counted = metrics->wall_samples;
      ember_sample_writer_add_column (writer, metrics->wall);
    }
  else if (metrics->cpu != EMBER_NONE)
    ember_sample_writer_share_column (writer, ember_sample_writer_add_column (writer, metrics->cpu),
                                      metrics->summed_wall);

  if (counted != EMBER_NONE)
    ember_sample_writer_measure_constant (writer, counted, 1);
  return writer;
}

/* One event can stand for thousands of samples, so the job is polled often. */
static void
write_samples (EmberSampleWriter *writer, const GArray *samples, EmberJfrSettings *periods, EmberJob *job)
{
  for (guint i = 0; i < samples->len && (i % POLL_EVERY != 0 || ember_job_poll (job)); i++)
    {
      EmberJfrSample sample = g_array_index (samples, EmberJfrSample, i);

      if (periods != NULL)
        sample.weight_ns = ember_jfr_settings_get_period_ns (periods, sample.time_ns);

      for (; sample.count > 0;
           sample.count--, sample.time_ns = ember_saturating_add (sample.time_ns, sample.weight_ns))
        ember_sample_writer_add (writer, sample.time_ns, sample.stack, sample.state, &sample.weight_ns);
    }
}

/* By start, the longer first. */
static int
compare_waits (gconstpointer a, gconstpointer b)
{
  const EmberJfrWait *left = a;
  const EmberJfrWait *right = b;

  return left->start_ns != right->start_ns ? EMBER_COMPARE (left->start_ns, right->start_ns)
                                           : EMBER_COMPARE (right->end_ns, left->end_ns);
}

/* Waits can overlap, as when Object.wait() takes its monitor back. An instant goes to the one that began
 * last: the writer cuts off what an earlier span has covered. */
static void
write_waits (EmberJfrTracks *self, const Metrics *metrics, EmberJfrThread *thread)
{
  EmberSpanWriter *writer = ember_span_writer_new (self->builder, thread->index, metrics->off_cpu);
  g_autoptr (GPtrArray) begun = g_ptr_array_new ();
  GArray *waits = thread->waits;

  if (metrics->summed_wall != EMBER_NONE)
    ember_span_writer_measure (writer, metrics->summed_wall);

  g_array_sort (waits, compare_waits);
  for (guint i = 0; i < waits->len; i++)
    {
      gint64 next_ns = i + 1 < waits->len ? g_array_index (waits, EmberJfrWait, i + 1).start_ns : G_MAXINT64;

      g_ptr_array_add (begun, &g_array_index (waits, EmberJfrWait, i));
      while (begun->len > 0)
        {
          const EmberJfrWait *wait = g_ptr_array_index (begun, begun->len - 1);

          ember_span_writer_add (writer, wait->start_ns, MIN (wait->end_ns, next_ns), wait->stack,
                                 EMBER_STATE_BLOCKED);
          ember_span_writer_label (writer, wait->labels);
          if (wait->end_ns > next_ns)
            break;
          g_ptr_array_set_size (begun, (int) begun->len - 1);
        }
    }
}

static void
write_thread (EmberJfrTracks *self, const Metrics *metrics, EmberJfrThread *thread,
              EmberJfrSettings *settings)
{
  EmberSampleWriter *allocations =
      thread->allocations[self->has_allocations[EMBER_JFR_ALLOCATED_SAMPLED] ? EMBER_JFR_ALLOCATED_SAMPLED
                                                                             : EMBER_JFR_ALLOCATED_IN_TLAB];
  EmberSampleWriter *mallocs = thread->allocations[EMBER_JFR_ALLOCATED_NATIVELY];

  for (EmberJfrSource source = 0; source < EMBER_JFR_N_SOURCES; source++)
    {
      g_autoptr (GArray) samples = g_steal_pointer (&thread->samples[source]);

      if (samples != NULL && self->n_samples[source] > 0)
        write_samples (add_writer (self, metrics, thread->index, source), samples,
                       source == EMBER_JFR_SOURCE_JDK ? settings : NULL,
                       ember_builder_get_job (self->builder));
    }

  if (allocations != NULL)
    ember_sample_writer_share_column (allocations, 0, metrics->allocated);
  if (mallocs != NULL)
    ember_sample_writer_share_column (mallocs, 0, metrics->allocated_natively);
  if (thread->waits != NULL)
    write_waits (self, metrics, thread);
  g_clear_pointer (&thread->waits, g_array_unref);
}

void
ember_jfr_tracks_finish (EmberJfrTracks *self, EmberJfrSettings *settings, const char *process_id,
                         const char *process_name)
{
  guint64 n_timeless;
  guint64 n_cpu = count_cpu_samples (self, settings, &n_timeless);
  Metrics metrics = add_metrics (self, n_cpu > 0, n_timeless < n_cpu);

  for (guint i = 0; i < self->threads->len && ember_job_poll (ember_builder_get_job (self->builder)); i++)
    {
      EmberJfrThread *thread = g_ptr_array_index (self->threads, i);

      ember_builder_set_thread_process (self->builder, thread->index, process_id, process_name);
      write_thread (self, &metrics, thread, settings);
    }

  if (n_timeless < n_cpu)
    ember_skipped_report (self->builder, "timeless_samples", _ ("Samples of unknown length"), n_timeless,
                          n_cpu, _ ("They count only in the metric “samples”."));
  else if (n_cpu > 0 && settings->counted_event != NULL)
    ember_builder_set_metric_event (self->builder, metrics.samples, settings->counted_event);

  if (n_timeless < n_cpu && self->n_samples[EMBER_JFR_SOURCE_JDK] > 0)
    ember_builder_add_fact (
        self->builder, "estimated_cpu", _ ("CPU time"), "%s",
        _ ("An estimate: the JDK samples only a few threads in each period, and only in Java code"));
}
