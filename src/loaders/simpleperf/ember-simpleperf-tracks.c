/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-simpleperf-tracks.h"

#include <glib/gi18n.h>

#include "ember-perf-event-name.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"

typedef struct
{
  char *name; /* without modifiers; empty if it cannot be a metric's */
  gboolean is_clock;
  gboolean is_switch;
  guint32 metric; /* or EMBER_NONE */
} Event;

typedef struct
{
  EmberSimpleperfReport *report;
  EmberBuilder *builder;
  EmberStackId *stacks;
  Event events[EMBER_MAX_METRICS];
  guint n_events;
  const Event *main_event;
  const Event *clock; /* or NULL */

  /* The metrics, or EMBER_NONE. */
  guint32 samples;
  guint32 cpu;
  guint32 waits; /* "wall", or "off-cpu" if CPU time is unknown */

  guint64 n_switches_off;
  guint64 n_unsampled; /* of those */
} Tracks;

static Event
describe_event (const char *text)
{
  static const char *const clocks[] = { "cpu-clock", "task-clock", NULL };
  static const char *const reserved[] = { "samples", "cpu", "wall", "off-cpu", NULL };
  Event event = {
    .name = ember_slice_dup (ember_perf_event_name_parse ((EmberSlice){ text, strlen (text) }).name),
    .metric = EMBER_NONE,
  };

  event.is_clock = g_strv_contains (clocks, event.name);
  event.is_switch = g_str_equal (event.name, "sched:sched_switch");
  if (g_strv_contains (reserved, event.name))
    *event.name = '\0';

  return event;
}

static void
describe_events (Tracks *self)
{
  const GPtrArray *names = self->report->event_names;

  self->n_events = MAX (names->len, 1);
  self->main_event = self->events;
  for (guint i = self->n_events; i-- > 0;)
    {
      self->events[i] = describe_event (i < names->len ? g_ptr_array_index (names, i) : "");
      if (!self->events[i].is_switch)
        self->main_event = &self->events[i];
      if (self->events[i].is_clock)
        self->clock = &self->events[i];
    }
}

static EmberMetricFlags
get_flags (const Event *event)
{
  return event->is_switch ? 0 : EMBER_METRIC_ON_CPU;
}

/* The first is the default. */
static void
add_metrics (Tracks *self)
{
  gboolean has_waits = FALSE;

  for (guint i = 0; i < self->n_events; i++)
    has_waits |= self->events[i].is_switch;

  self->cpu = self->waits = EMBER_NONE;
  if (has_waits && self->clock != NULL)
    self->waits =
        ember_builder_add_metric (self->builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  if (self->clock != NULL)
    self->cpu = ember_builder_add_metric (self->builder, "cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_ON_CPU);
  self->samples =
      ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, get_flags (self->main_event));
  if (has_waits && self->clock == NULL)
    self->waits =
        ember_builder_add_metric (self->builder, "off-cpu", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);

  for (Event *event = self->events; event < self->events + self->n_events; event++)
    if (*event->name != '\0')
      event->metric = ember_builder_add_metric (self->builder, event->name,
                                                event->is_clock ? EMBER_UNIT_NANOSECONDS : EMBER_UNIT_COUNT,
                                                get_flags (event));
}

static EmberSampleWriter *
add_writer (Tracks *self, guint32 thread, const Event *event)
{
  EmberSampleWriter *writer = ember_sample_writer_new (self->builder, thread, TRUE);
  guint column = event->metric != EMBER_NONE ? ember_sample_writer_add_column (writer, event->metric) : 0;

  if (event == self->main_event)
    ember_sample_writer_measure_constant (writer, self->samples, 1);
  if (event == self->clock)
    ember_sample_writer_share_column (writer, column, self->cpu);
  if (event == self->clock && self->waits != EMBER_NONE)
    ember_sample_writer_share_column (writer, column, self->waits);

  return writer;
}

static gboolean
is_sample (const EmberSimpleperfRecord *record)
{
  return record->event < EMBER_SIMPLEPERF_SWITCH_ON;
}

static void
write_samples (Tracks *self, guint32 thread, const GArray *records)
{
  EmberSampleWriter *writers[EMBER_MAX_METRICS] = { NULL };

  for (guint i = 0; i < records->len; i++)
    {
      const EmberSimpleperfRecord *record = &g_array_index (records, EmberSimpleperfRecord, i);

      if (!is_sample (record))
        continue;

      if (writers[record->event] == NULL)
        writers[record->event] = add_writer (self, thread, &self->events[record->event]);
      ember_sample_writer_add (writers[record->event], record->time_ns, self->stacks[record->node],
                               EMBER_STATE_RUNNING, &record->count);
    }
}

/* simpleperf's own rule: a wait runs from a sample of a switch to the thread's next sample, or to its next
 * switch onto the CPU. */
static void
write_waits (Tracks *self, guint32 thread, const GArray *records)
{
  EmberSpanWriter *writer = ember_span_writer_new (self->builder, thread, self->waits);
  const EmberSimpleperfRecord *start = NULL;

  for (guint i = 0; i < records->len; i++)
    {
      const EmberSimpleperfRecord *record = &g_array_index (records, EmberSimpleperfRecord, i);

      if (record->event == EMBER_SIMPLEPERF_SWITCH_OFF)
        {
          self->n_switches_off++;
          self->n_unsampled += start == NULL;
          continue;
        }

      if (start != NULL)
        ember_span_writer_add (writer, start->time_ns, record->time_ns, self->stacks[start->node],
                               EMBER_STATE_OFF_CPU);
      start = is_sample (record) && self->events[record->event].is_switch ? record : NULL;
    }
}

/* A process is named after its main thread. */
static guint32
add_thread (Tracks *self, const EmberSimpleperfThread *thread)
{
  const EmberSimpleperfThread *leader = ember_simpleperf_report_find_thread (self->report, thread->pid);
  g_autofree char *tid = g_strdup_printf ("%u", thread->tid);
  g_autofree char *pid = g_strdup_printf ("%u", thread->pid);
  guint32 index = ember_builder_add_thread (self->builder, tid, thread->name);

  if (thread->pid != 0)
    ember_builder_set_thread_process (self->builder, index, pid, leader != NULL ? leader->name : NULL);

  return index;
}

static void
write_thread (Tracks *self, const EmberSimpleperfThread *thread)
{
  const GArray *records = thread->records;
  guint32 index = add_thread (self, thread);

  if (records->len > 0)
    ember_builder_include_time (self->builder, g_array_index (records, EmberSimpleperfRecord, 0).time_ns);

  write_samples (self, index, records);
  if (self->waits != EMBER_NONE)
    write_waits (self, index, records);
}

void
ember_simpleperf_write_tracks (EmberSimpleperfReport *report)
{
  g_autofree EmberStackId *stacks = ember_simpleperf_report_add_stacks (report);
  Tracks self = { .report = report, .builder = report->builder, .stacks = stacks };

  describe_events (&self);
  add_metrics (&self);
  for (guint i = 0; i < report->threads->len && ember_job_poll (ember_builder_get_job (self.builder)); i++)
    write_thread (&self, g_ptr_array_index (report->threads, i));

  ember_skipped_note (self.builder, "unsampled_switches", _ ("Waits without a stack, left out"),
                      self.n_unsampled, self.n_switches_off);

  for (guint i = 0; i < self.n_events; i++)
    g_free (self.events[i].name);
}
