/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trace Event JSON, from Chrome, clang, Node, PyTorch, uftrace and many more. */

#include <glib/gi18n.h>

#include "ember-json-detect.h"
#include "ember-skipped.h"
#include "ember-trace-markers.h"
#include "ember-trace-parse.h"
#include "ember-trace-parts.h"
#include "ember-trace-samples.h"
#include "ember-trace-system.h"
#include "ember-words.h"

typedef struct
{
  EmberBuilder *builder;
  EmberTrace *trace;
  GArray *calls;                /* EmberThreadCalls */
  GPtrArray *samples;           /* by the trace's thread: EmberV8Sample, or NULL */
  EmberStringId *process_names; /* by pid */
  gboolean has_rows;
  guint64 n_unmatched;
} Load;

static gboolean
detect (EmberProbe *probe)
{
  return ember_json_detect (probe, "trace-event");
}

static void
read_document (EmberTrace *trace, EmberInput *input, EmberJson **json)
{
  gboolean has_events = FALSE;
  EmberSlice key;

  if (ember_json_peek (*json) == EMBER_JSON_ARRAY)
    {
      ember_trace_read_events (trace, input, json);
      return;
    }

  for (gboolean is_object = ember_json_enter_object (*json); is_object && ember_json_next_key (*json, &key);)
    if (ember_slice_equal (key, "traceEvents") || ember_json_is_unnamed_array (*json, &key))
      {
        /* Only the first array is read in parts: each split reads on to the end of the file. */
        ember_trace_read_events (trace, has_events ? NULL : input, json);
        has_events = TRUE;
        if (ember_json_get_status (*json) != EMBER_JSON_OK)
          return;
      }
    else if (ember_slice_equal (key, "samples"))
      ember_trace_parse_samples (trace, *json);
    else if (ember_slice_equal (key, "stackFrames"))
      ember_trace_parse_stack_frames (trace, *json);
    else if (ember_slice_equal (key, "systemTraceEvents"))
      ember_trace_parse_system_events (trace, *json);
    else
      {
        trace->has_estimated_calls |= ember_slice_equal (key, "emberlineCalls");
        ember_json_skip (*json);
      }

  trace->has_fault_outside_events = !ember_json_document_check (*json, NULL);
}

/* Only the stored bytes can be read in parallel. If they turn out to need decoding, they are read again. */
static EmberTrace *
read_trace (EmberBuilder *builder, EmberInput *input, gboolean mends, EmberJson **json)
{
  EmberTrace *trace = ember_trace_new (builder);

  *json = mends ? NULL : ember_json_document_open_stored (input);
  if (*json != NULL)
    {
      read_document (trace, input, json);
      if (ember_strings_are_utf8 (trace->strings) && !trace->args.has_invalid_text)
        return trace;

      ember_json_free (*json);
      ember_trace_free (trace);
      trace = ember_trace_new (builder);
    }

  *json = ember_json_document_open (input, mends);
  read_document (trace, NULL, json);
  return trace;
}

static void
repair_losses (EmberTrace *trace)
{
  for (guint32 i = 0; i < trace->threads->len && ember_job_poll (ember_builder_get_job (trace->builder)); i++)
    ember_trace_losses_repair (&ember_trace_get_thread (trace, i)->losses,
                               &ember_trace_get_thread (trace, i)->log);
}

static void
add_thread (Load *self, EmberThreadCalls *thread)
{
  if (ember_trace_join_system_thread (self->trace, thread))
    return;

  thread->thread = ember_builder_add_thread (self->builder, thread->id, thread->name);
  ember_builder_set_thread_process (self->builder, thread->thread, thread->process_id, thread->process_name);
}

static void
add_threads (Load *self)
{
  const GPtrArray *samples = self->samples;
  const EmberStrings *strings = self->trace->strings;
  g_autofree EmberStringId *names_by_tid = g_new0 (EmberStringId, ember_strings_get_count (strings));

  for (guint32 i = 0; i < self->trace->threads->len; i++)
    {
      const EmberTraceThread *thread = ember_trace_get_thread (self->trace, i);

      if (thread->process_name != 0)
        self->process_names[thread->pid] = thread->process_name;

      /* uftrace names each thread as if it were a process, which then has no events. */
      if (thread->pid == thread->tid && ember_trace_log_is_empty (&thread->log) && samples->pdata[i] == NULL)
        names_by_tid[thread->tid] = thread->name;
    }

  for (guint32 i = 0; i < self->trace->threads->len && ember_job_poll (ember_builder_get_job (self->builder));
       i++)
    {
      EmberTraceThread *read = ember_trace_get_thread (self->trace, i);
      EmberThreadCalls thread = {
        .id = ember_strings_get (strings, read->tid),
        .name = ember_strings_get (strings, read->name != 0 ? read->name : names_by_tid[read->tid]),
        .process_id = ember_strings_get (strings, read->pid),
        .process_name = ember_strings_get (strings, self->process_names[read->pid]),
        .log = &read->log,
        .flow_points = read->flow_points,
        .is_estimated = self->trace->has_estimated_calls,
      };
      gboolean has_rows = !ember_trace_log_is_empty (thread.log) || samples->pdata[i] != NULL;

      if (has_rows || read->has_markers)
        add_thread (self, &thread);
      if (!ember_trace_log_is_empty (thread.log))
        g_array_append_val (self->calls, thread);

      read->added = thread.thread;
      self->has_rows |= has_rows;
    }
}

static EmberFrameId
resolve_name_cb (guint64 name, gpointer user_data)
{
  Load *self = user_data;

  return ember_trace_add_frame (self->trace, self->builder, name);
}

/* Returns whether some call takes time. */
static gboolean
write_calls (Load *self)
{
  const EmberKernel *kernel = self->trace->system.kernel;
  EmberTraceCallsSummary summary =
      ember_trace_write_threads (self->calls, self->builder, resolve_name_cb, self);

  self->n_unmatched = summary.n_unmatched;
  return summary.has_length || (kernel != NULL && kernel->has_calls);
}

/* Weights make a metric only if some differ from 1, and keep their decimals only if some have any. */
static EmberV8Flags
get_weight_flags (const EmberTrace *trace)
{
  EmberV8Flags flags = 0;

  for (guint i = 0; i < trace->samples->len; i++)
    {
      gint64 weight = g_array_index (trace->samples, EmberTraceSample, i).weight;

      if (weight >= 0 && weight != EMBER_V8_WEIGHT_ONE)
        flags |= EMBER_V8_WEIGHTED | (weight % EMBER_V8_WEIGHT_ONE != 0 ? EMBER_V8_FRACTIONAL : 0);
    }

  return flags;
}

/* Samples stand in for wall time only where no call has any, or it would count twice. */
static void
write_samples (Load *self, gboolean as_wall)
{
  EmberV8Flags flags = EMBER_V8_TIMED | get_weight_flags (self->trace) | (as_wall ? EMBER_V8_AS_WALL : 0)
                       | (self->trace->pieces->len > 0 ? EMBER_V8_TELLS_IDLE : 0);

  for (guint i = 0; i < self->samples->len; i++)
    if (self->samples->pdata[i] != NULL)
      ember_v8_write_samples (self->samples->pdata[i], self->builder,
                              ember_trace_get_thread (self->trace, i)->added, flags);
}

static void
report_broken_events (const Load *self, guint64 n_at_zero)
{
  const EmberTraceCounts *counts = &self->trace->counts;
  g_autofree char *place =
      g_strdup_printf (_ ("The first is at byte %lu. Look there for a missing or unescaped quote."),
                       (gulong) counts->first_malformed_offset);

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED,
                               counts->n_malformed + counts->n_untimed + n_at_zero + self->n_unmatched);
  ember_skipped_lose (self->builder, "malformed_events", _ ("Malformed events left out"), counts->n_malformed,
                      counts->n_events, place);
  ember_skipped_lose (self->builder, "untimed_events", _ ("Events without a usable time left out"),
                      counts->n_untimed, counts->n_events,
                      _ ("Their “ts” is missing or out of range, or their “dur” is negative or no number. "
                         "A newer version of the recorder may write them correctly."));
  ember_skipped_warn (self->builder, "zero_time_events", _ ("Events at time 0 left out"), n_at_zero,
                      counts->n_events + self->trace->samples->len,
                      _ ("All others are much later, so the recorder had no time for these."));
  ember_skipped_report (self->builder, "unmatched_ends", _ ("Ends of calls that never began"),
                        self->n_unmatched, counts->n_events,
                        _ ("Give each “E” event the name and the thread of its “B” event."));
}

static void
describe (const Load *self)
{
  const EmberTraceCounts *counts = &self->trace->counts;

  ember_builder_add_count (self->builder, "trace_events", _ ("Events in the file"), counts->n_events);
  ember_unread_report (self->builder, counts->unread, counts->n_events + counts->unread[EMBER_UNREAD_SYSTEM]);
  ember_skipped_note (self->builder, "skipped_summaries", _ ("Totals by clang left out"), counts->n_summaries,
                      counts->n_events);

  /* clang calls all headers "Source" and all templates "InstantiateFunction". */
  if (counts->n_summaries > 0)
    ember_builder_suggest_split (self->builder, "detail");

  ember_builder_advise (
      self->builder, EMBER_FEATURE_STATES,
      _ ("To tell running from waiting, the events need their thread’s CPU time in “tdur” or "
         "“tts”, as Chrome and Node write it."));
}

static gboolean
fail_without_threads (const EmberTrace *trace, GError **error)
{
  if (trace->counts.n_malformed > 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The event at byte %lu is malformed, and this trace has no other calls or samples"),
                       (gulong) trace->counts.first_malformed_offset);
  if (trace->counts.n_untimed > 0 || trace->samples->len > 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The times or stacks of this trace’s events are missing or out of range"));

  return ember_fail (error, EMBER_ERROR_EMPTY,
                     _ ("This trace has no calls (events of the kinds B, E or X) and no samples"));
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberJson) json = NULL;
  g_autoptr (EmberTrace) trace = read_trace (builder, input, options->mends_json, &json);
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (EmberThreadCalls));
  g_autoptr (GPtrArray) samples = NULL;
  g_autofree EmberStringId *process_names = g_new0 (EmberStringId, ember_strings_get_count (trace->strings));
  Load self = { .builder = builder, .trace = trace, .calls = calls, .process_names = process_names };
  guint64 n_at_zero;
  gboolean has_content;

  if (!ember_job_check (ember_builder_get_job (builder), error)
      || (trace->has_fault_outside_events && !ember_json_document_check (json, error)))
    return FALSE;

  repair_losses (trace);
  n_at_zero = ember_trace_drop_zero_times (trace);
  self.samples = samples = ember_trace_resolve_samples (trace, builder);
  ember_trace_replay_system_events (trace);
  add_threads (&self);
  if (trace->system.kernel != NULL)
    self.has_rows |= ember_kernel_finish (trace->system.kernel, self.has_rows);

  /* Markers and counters alone are worth a look, unless they are a single instant. */
  has_content = self.has_rows || trace->markers->len + trace->values->len > 1;
  if (!ember_json_document_finish (json, builder, has_content, error))
    return FALSE;
  if (!has_content)
    return fail_without_threads (trace, error);

  write_samples (&self, !write_calls (&self));
  if (!self.has_rows)
    ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, 0);
  if (!ember_job_check (ember_builder_get_job (builder), error))
    return FALSE;

  ember_trace_write_markers (trace, builder, process_names);
  ember_trace_write_counters (trace, builder, process_names);
  ember_trace_write_all_flows (trace, builder);
  report_broken_events (&self, n_at_zero);
  describe (&self);
  return TRUE;
}

const EmberLoader ember_trace_event_loader = {
  .id = "trace-event",
  .label = N_ ("Trace Event JSON"),
  .detect = detect,
  .load = load,
};
