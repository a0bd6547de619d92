/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-threads.h"

#include <glib/gi18n.h>

#include "ember-event-writer.h"
#include "ember-memory.h"
#include "ember-parallel.h"
#include "ember-skipped.h"

/* The log of so many calls is worth giving back before the next thread makes its rows. */
#define MANY_CALLS 100000

typedef struct
{
  const EmberThreadCalls *threads;
  EmberCallWriter **writers;
  EmberTraceCallsSummary *summaries;
  EmberBuilder *builder;
  EmberResolveFunc resolve;
  gpointer user_data;
} Writing;

static void
write_log_cb (gsize index, guint worker, gpointer user_data)
{
  Writing *self = user_data;
  const EmberThreadCalls *thread = &self->threads[index];
  EmberSchedule schedule = ember_builder_get_schedule (self->builder, thread->thread);

  if (ember_job_poll (ember_builder_get_job (self->builder)))
    self->summaries[index] =
        ember_trace_write_log (thread->log, thread->flow_points, thread->is_scheduled ? &schedule : NULL,
                               self->writers[index], self->builder);

  ember_trace_log_clear (thread->log);
  if (self->summaries[index].n_calls >= MANY_CALLS)
    ember_memory_release ();
}

static void
close_writer (Writing *self, const EmberThreadCalls *thread, EmberCallWriter *writer,
              const EmberTraceCallsSummary *summary)
{
  if (thread->is_estimated)
    ember_call_writer_set_estimated (writer);
  if (summary->n_calls > 0)
    ember_timing_apply (summary->timing, self->builder, writer);

  ember_call_writer_close (writer, self->resolve, self->user_data);
}

/* A lane has the id of its thread, so that asking for the thread by id gives all its calls. Returns the
 * number of calls. */
static guint64
write_lane (Writing *self, const EmberThreadCalls *thread, const EmberTraceCalls *lane, guint number)
{
  g_autofree char *name = *thread->name != '\0' ? g_strdup_printf ("%s, lane %u", thread->name, number)
                                                : g_strdup_printf ("thread %s, lane %u", thread->id, number);
  guint32 added = ember_builder_add_thread (self->builder, thread->id, name);
  EmberCallWriter *writer = ember_call_writer_new (self->builder, added);
  EmberTraceCallsSummary summary = ember_trace_write_lane (lane, writer);

  ember_builder_set_thread_process (self->builder, added, thread->process_id, thread->process_name);
  close_writer (self, thread, writer, &summary);
  return summary.n_calls;
}

EmberTraceCallsSummary
ember_trace_write_threads (const GArray *threads, EmberBuilder *builder, EmberResolveFunc resolve,
                           gpointer user_data)
{
  g_autofree EmberCallWriter **writers = g_new (EmberCallWriter *, threads->len);
  g_autofree EmberTraceCallsSummary *summaries = g_new0 (EmberTraceCallsSummary, threads->len);
  Writing self = { (gpointer) threads->data, writers, summaries, builder, resolve, user_data };
  EmberTraceCallsSummary all = { .last_ns = -EMBER_MAX_MAGNITUDE };
  guint64 n_in_lanes = 0;

  for (guint i = 0; i < threads->len; i++)
    writers[i] = ember_call_writer_new (builder, self.threads[i].thread);
  ember_parallel_for (threads->len, write_log_cb, &self);

  for (guint i = 0; i < threads->len; i++)
    {
      g_autoptr (GPtrArray) lanes = summaries[i].lanes;

      close_writer (&self, &self.threads[i], writers[i], &summaries[i]);
      for (guint j = 0; lanes != NULL && j < lanes->len && ember_job_poll (ember_builder_get_job (builder));
           j++)
        n_in_lanes += write_lane (&self, &self.threads[i], g_ptr_array_index (lanes, j), j + 1);

      all.has_length |= summaries[i].has_length;
      all.n_calls += summaries[i].n_calls;
      all.n_unmatched += summaries[i].n_unmatched;
      ember_wait_counts_add (&all.waits, summaries[i].waits);
      if (summaries[i].n_calls > 0)
        all.last_ns = MAX (all.last_ns, summaries[i].last_ns);
    }

  ember_wait_counts_report (all.waits, builder);
  ember_skipped_warn (builder, "calls_in_lanes", _ ("Overlapping calls moved to lanes"), n_in_lanes,
                      all.n_calls,
                      _ ("They do not nest, so they are shown side by side, without callers, and their times "
                         "add up. To keep the callers, record concurrent work on threads of its own."));
  return all;
}
