/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trace Event JSON, from Chrome, clang, Node, PyTorch, uftrace and many more. */

#include <glib/gi18n.h>

#include "ember-json-detect.h"
#include "ember-parallel.h"
#include "ember-trace-calls.h"
#include "ember-trace-parse.h"
#include "ember-trace-parts.h"
#include "ember-trace-samples.h"
#include "ember-words.h"

/* A thread that has something to show. */
typedef struct
{
  guint32 thread; /* the builder's */
  EmberTraceLog *log;
  EmberCallWriter *writer; /* NULL without calls */
  EmberTraceCallsSummary calls;
  const GArray *samples; /* NULL without samples */
} Lane;

typedef struct
{
  EmberBuilder *builder;
  EmberTrace *trace;
  GArray *lanes;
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
    ember_trace_read_events (trace, input, json);
  else if (ember_json_enter_object (*json))
    {
      while (ember_json_next_key (*json, &key))
        if (ember_slice_equal (key, "traceEvents") && !has_events)
          {
            ember_trace_read_events (trace, input, json);
            has_events = TRUE;
          }
        else if (ember_slice_equal (key, "samples"))
          ember_trace_parse_samples (trace, *json);
        else if (ember_slice_equal (key, "stackFrames"))
          ember_trace_parse_stack_frames (trace, *json);
        else
          ember_json_skip (*json);
    }
}

/* Only the stored bytes can be read in parallel. If they turn out to need decoding, they are read again. */
static EmberTrace *
read_trace (EmberInput *input, EmberJson **json)
{
  EmberTrace *trace = ember_trace_new ();

  *json = ember_json_document_open_stored (input);
  if (*json != NULL)
    {
      read_document (trace, input, json);
      if (ember_strings_are_utf8 (trace->strings))
        return trace;

      ember_json_free (*json);
      ember_trace_free (trace);
      trace = ember_trace_new ();
    }

  *json = ember_json_document_open (input);
  read_document (trace, NULL, json);
  return trace;
}

static void
add_lanes (Load *self, const GPtrArray *samples)
{
  const EmberStrings *strings = self->trace->strings;
  g_autofree EmberStringId *process_names = g_new0 (EmberStringId, ember_strings_get_count (strings));
  g_autofree EmberStringId *spare_names = g_new0 (EmberStringId, ember_strings_get_count (strings));

  for (guint32 i = 0; i < self->trace->threads->len; i++)
    {
      const EmberTraceThread *thread = ember_trace_get_thread (self->trace, i);

      if (thread->process_name != 0)
        process_names[thread->pid] = thread->process_name;

      /* uftrace names each thread as if it were a process, which then has no events. */
      if (thread->pid == thread->tid && ember_trace_log_is_empty (&thread->log) && samples->pdata[i] == NULL)
        spare_names[thread->tid] = thread->name;
    }

  for (guint32 i = 0; i < self->trace->threads->len && ember_job_poll (ember_builder_get_job (self->builder));
       i++)
    {
      EmberTraceThread *thread = ember_trace_get_thread (self->trace, i);
      Lane lane = { .log = &thread->log, .samples = g_ptr_array_index (samples, i) };
      EmberStringId name = thread->name != 0 ? thread->name : spare_names[thread->tid];

      if (ember_trace_log_is_empty (lane.log) && lane.samples == NULL)
        continue;

      lane.thread = ember_builder_add_thread (self->builder, ember_strings_get (strings, thread->tid),
                                              ember_strings_get (strings, name));
      ember_builder_set_thread_process (self->builder, lane.thread, ember_strings_get (strings, thread->pid),
                                        ember_strings_get (strings, process_names[thread->pid]));
      if (!ember_trace_log_is_empty (lane.log))
        lane.writer = ember_call_writer_new (self->builder, lane.thread);
      g_array_append_val (self->lanes, lane);
    }
}

static void
write_calls_cb (gsize index, guint worker, gpointer user_data)
{
  Load *self = user_data;
  Lane *lane = &g_array_index (self->lanes, Lane, index);

  if (lane->writer != NULL && ember_job_poll (ember_builder_get_job (self->builder)))
    lane->calls = ember_trace_write_calls (lane->log, lane->writer, self->builder);
}

static EmberFrameId
resolve_name_cb (guint64 name, gpointer user_data)
{
  Load *self = user_data;

  return ember_trace_add_frame (self->trace, self->builder, name);
}

static void
close_calls (Load *self, const Lane *lane)
{
  ember_timing_apply (lane->calls.timing, self->builder, lane->writer);
  ember_call_writer_close (lane->writer, resolve_name_cb, self);
}

static void
write_lanes (Load *self)
{
  const Lane *lanes = (gpointer) self->lanes->data;
  EmberV8Flags flags =
      EMBER_V8_TIMED | EMBER_V8_AS_WALL | (self->trace->pieces->len > 0 ? EMBER_V8_TELLS_IDLE : 0);

  ember_parallel_for (self->lanes->len, write_calls_cb, self);

  for (guint i = 0; i < self->lanes->len; i++)
    {
      if (lanes[i].writer != NULL)
        close_calls (self, &lanes[i]);

      /* Samples stand in for wall time only where no call has any, or it would count twice. */
      if (lanes[i].calls.has_length)
        flags &= ~EMBER_V8_AS_WALL;
    }

  for (guint i = 0; i < self->lanes->len; i++)
    if (lanes[i].samples != NULL)
      ember_v8_write_samples (lanes[i].samples, self->builder, lanes[i].thread, flags);
}

static void
describe (const EmberTrace *trace, EmberBuilder *builder)
{
  gulong n_untimed = trace->n_untimed;

  ember_builder_add_fact (builder, "trace_events", _ ("Events in the file"), "%lu", (gulong) trace->n_events);
  ember_builder_advise (
      builder, EMBER_FEATURE_STATES,
      _ ("To tell running from waiting, the events need their thread’s CPU time in “tdur” or "
         "“tts”, as Chrome and Node write it."));

  if (n_untimed == 0)
    return;

  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, n_untimed);
  ember_builder_warn (builder,
                      ngettext ("%lu event is left out, because its time is missing or out of range.",
                                "%lu events are left out, because their times are missing or out of range.",
                                n_untimed),
                      n_untimed);
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberJson) json = NULL;
  g_autoptr (EmberTrace) trace = read_trace (input, &json);
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (Lane));
  g_autoptr (GPtrArray) samples = NULL;
  Load self = { builder, trace, lanes };

  if (!ember_job_check (ember_builder_get_job (builder), error))
    return FALSE;

  samples = ember_trace_resolve_samples (trace, builder);
  add_lanes (&self, samples);

  if (!ember_json_document_finish (json, builder, lanes->len > 0, error))
    return FALSE;
  if (lanes->len == 0 && trace->n_untimed > 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The times of this trace’s events are missing or out of range"));
  if (lanes->len == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("This trace has no calls (events of the kinds B, E or X) and no samples"));

  write_lanes (&self);
  describe (trace, builder);
  return TRUE;
}

const EmberLoader ember_trace_event_loader = {
  .id = "trace-event",
  .label = N_ ("Trace Event JSON"),
  .detect = detect,
  .load = load,
};
