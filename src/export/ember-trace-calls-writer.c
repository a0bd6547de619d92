/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-calls-writer.h"

#define NO_CALLER G_MAXUINT

typedef struct
{
  const char *name;
  const char *unique_name;
  const EmberLabels *labels;
  guint caller; /* at its start */
  gint64 start_ns;
  gint64 end_ns;
  gint64 cpu_ns; /* its own */
  gboolean lacks_cpu;
  gboolean is_unfinished;
} Call;

static Call *
get_call (EmberTraceCallsWriter *self, guint index)
{
  return &g_array_index (self->calls, Call, index);
}

static guint
peek (const GArray *indices)
{
  return g_array_index (indices, guint, indices->len - 1);
}

static guint
pop (GArray *indices)
{
  guint index = peek (indices);

  g_array_set_size (indices, indices->len - 1);
  return index;
}

static gboolean
knows_cpu (const EmberTraceCallsWriter *self, const Call *call)
{
  return self->has_cpu && !call->lacks_cpu;
}

static void
write_edge (EmberTraceCallsWriter *self, const char *phase, const Call *call)
{
  ember_trace_begin_event (self->json, phase, call->name, self->ids);
  ember_json_put_microseconds (self->json, "ts", self->clock_ns);
  if (knows_cpu (self, call))
    ember_json_put_microseconds (self->json, "tts", self->cpu_clock_ns);
  if (*phase == 'B')
    ember_trace_put_labels (self->json, call->labels, call->unique_name);
  ember_json_end_object (self->json);
}

static void
write_complete (EmberTraceCallsWriter *self, const Call *call)
{
  ember_trace_begin_event (self->json, "X", call->name, self->ids);
  ember_json_put_microseconds (self->json, "ts", call->start_ns);
  if (!call->is_unfinished)
    ember_json_put_microseconds (self->json, "dur", call->end_ns - call->start_ns);
  if (knows_cpu (self, call))
    ember_json_put_microseconds (self->json, "tdur", call->cpu_ns);
  ember_trace_put_labels (self->json, call->labels, call->unique_name);
  ember_json_end_object (self->json);
}

void
ember_trace_calls_writer_start (EmberTraceCallsWriter *self)
{
  self->calls = g_array_new (FALSE, FALSE, sizeof (Call));
  self->open = g_array_new (FALSE, FALSE, sizeof (guint));
  self->lifted = g_array_new (FALSE, FALSE, sizeof (guint));
}

void
ember_trace_calls_writer_finish (EmberTraceCallsWriter *self)
{
  /* The CPU time of a complete event includes that of the calls that began within it. */
  for (guint i = self->calls->len; i-- > 0;)
    if (get_call (self, i)->caller != NO_CALLER)
      get_call (self, get_call (self, i)->caller)->cpu_ns += get_call (self, i)->cpu_ns;

  for (guint i = 0; i < self->calls->len; i++)
    write_complete (self, get_call (self, i));

  g_array_unref (self->calls);
  g_array_unref (self->open);
  g_array_unref (self->lifted);
}

void
ember_trace_calls_writer_enter (EmberTraceCallsWriter *self, const char *name, const char *unique_name,
                                const EmberLabels *labels, gboolean resumes)
{
  const Call *lifted = resumes && self->lifted->len > 0 ? get_call (self, peek (self->lifted)) : NULL;
  Call call = { name, unique_name, labels, self->open->len > 0 ? peek (self->open) : NO_CALLER,
                self->clock_ns };
  guint index = self->calls->len;

  if (lifted != NULL && lifted->name == name && lifted->unique_name == unique_name
      && lifted->end_ns == self->clock_ns)
    index = pop (self->lifted);
  else
    g_array_append_val (self->calls, call);

  g_array_append_val (self->open, index);
  self->last_event_ns = self->clock_ns;
  if (!self->has_overlaps)
    write_edge (self, "B", &call);
}

void
ember_trace_calls_writer_leave (EmberTraceCallsWriter *self, EmberCallEnding ending)
{
  guint index = pop (self->open);
  Call *call = get_call (self, index);

  /* A call without an end lasts until the thread's last event, and has no CPU time. */
  call->is_unfinished =
      ending == EMBER_CALL_IS_UNFINISHED && self->last_event_ns == self->clock_ns && !knows_cpu (self, call);
  call->end_ns = self->clock_ns;
  self->last_event_ns = self->clock_ns;

  if (self->has_overlaps && ending == EMBER_CALL_IS_LIFTED)
    g_array_append_val (self->lifted, index);
  if (self->has_overlaps)
    return;

  if (!call->is_unfinished)
    write_edge (self, "E", call);
  g_array_set_size (self->calls, index);
}

void
ember_trace_calls_writer_spend (EmberTraceCallsWriter *self, gint64 length_ns, gint64 cpu_ns)
{
  self->clock_ns += length_ns;
  self->cpu_clock_ns += MAX (cpu_ns, 0);

  if (self->open->len > 0)
    {
      Call *call = get_call (self, peek (self->open));

      call->cpu_ns += MAX (cpu_ns, 0);
      call->lacks_cpu |= cpu_ns < 0 && length_ns > 0;
    }
}
