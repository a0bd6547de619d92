/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-recording.h"

#include <glib/gi18n.h>

#include "ember-event-writer.h"
#include "ember-numbers.h"
#include "ember-perf-events.h"
#include "ember-perf-flaws.h"
#include "ember-perf-schedule.h"
#include "ember-skipped.h"
#include "ember-stacks.h"
#include "ember-words.h"

#define POLL_EVERY_RECORDS 4096

/* A thread's clock samples are judged only if there are so many, and may weigh so much more than they span.
 */
#define MIN_CLOCK_SAMPLES 20
#define MAX_CLOCK_EXCESS 1.5

/* The samples of a thread's first clock event. */
typedef struct
{
  guint event;
  guint64 n_samples;
  gint64 first_ns;
  gint64 last_ns;
  gint64 stated_ns; /* the periods of all but the first */
} Clock;

typedef struct
{
  guint32 index; /* in the builder */
  gint32 pid;
  const char *name;
  GPtrArray *writers; /* by event */
  guint32 markers;    /* its track of them, or EMBER_NONE */
  Clock clock;
} Thread;

typedef struct
{
  EmberBuilder *builder;
  EmberPerfEvents *events;
  GHashTable *threads_by_tid;
  GPtrArray *threads;
  EmberPerfFlaws *flaws;
  EmberPerfSchedule *schedule;
  gboolean has_switches;
  gboolean lacked_switch_privilege;
  guint64 n_wakeups;
  guint64 n_doubtful_wakeups; /* which an interrupt may have made */
  gint64 time_ns;             /* of the latest record that has one; EMBER_PERF_ABSENT if none has */
} Recording;

static void
thread_free (gpointer data)
{
  Thread *self = data;

  g_ptr_array_unref (self->writers);
  g_free (self);
}

static Thread *
ensure_thread (Recording *self, gint32 tid)
{
  Thread *thread = g_hash_table_lookup (self->threads_by_tid, GINT_TO_POINTER (tid));
  g_autofree char *id = NULL;

  if (G_LIKELY (thread != NULL))
    return thread;

  id = g_strdup_printf ("%d", tid);
  thread = g_new (Thread, 1);
  *thread = (Thread){
    .index = ember_builder_add_thread (self->builder, id, NULL),
    .pid = -1,
    .writers = g_ptr_array_new (),
    .markers = EMBER_NONE,
  };

  g_hash_table_insert (self->threads_by_tid, GINT_TO_POINTER (tid), thread);
  g_ptr_array_add (self->threads, thread);
  return thread;
}

gint64
ember_perf_find_first_time (GPtrArray *batches)
{
  for (guint i = 0; i < batches->len; i++)
    {
      const GArray *records = ((EmberPerfBatch *) g_ptr_array_index (batches, i))->records;

      for (guint j = 0; j < records->len; j++)
        if (g_array_index (records, EmberPerfRecord, j).time_ns != EMBER_PERF_ABSENT)
          return g_array_index (records, EmberPerfRecord, j).time_ns;
    }

  return EMBER_PERF_ABSENT;
}

/* Gives the records the recording's events in place of the batch's own, and each a time if any has one. */
static void
adopt_records (Recording *self, EmberPerfBatch *batch)
{
  g_autofree guint *events = g_new0 (guint, ember_strings_get_count (batch->events)); /* each plus 1 */

  self->lacked_switch_privilege |= batch->lacked_switch_privilege;
  for (guint i = 0; i < batch->records->len; i++)
    {
      EmberPerfRecord *record = &g_array_index (batch->records, EmberPerfRecord, i);
      EmberStringId text = record->event;

      if (record->time_ns != EMBER_PERF_ABSENT)
        self->time_ns = record->time_ns;

      record->time_ns = self->time_ns;
      self->has_switches |= record->kind != EMBER_PERF_SAMPLE && record->kind != EMBER_PERF_OTHER_RECORD;
      if (record->kind != EMBER_PERF_SAMPLE)
        continue;

      if (events[text] == 0)
        {
          EmberSlice name = ember_strings_get_slice (batch->events, text);

          events[text] = ember_perf_events_add (self->events, name, record->period != EMBER_PERF_ABSENT) + 1;
        }

      record->event = events[text] - 1;
    }
}

static void
add_to_clock (Clock *clock, const EmberPerfRecord *record)
{
  if (clock->n_samples == 0)
    *clock = (Clock){ record->event, 1, record->time_ns, record->time_ns };
  else if (clock->event == record->event)
    {
      clock->n_samples++;
      clock->first_ns = MIN (clock->first_ns, record->time_ns);
      clock->last_ns = MAX (clock->last_ns, record->time_ns);
      clock->stated_ns = ember_saturating_add (clock->stated_ns, record->period);
    }
}

/* A thread cannot run for longer than the time that passes. */
static void
check_periods (Recording *self)
{
  guint64 n_samples = 0;
  guint64 n_wrong = 0;

  for (guint i = 0; i < self->threads->len; i++)
    {
      const Clock *clock = &((Thread *) g_ptr_array_index (self->threads, i))->clock;

      n_samples += clock->n_samples;
      if (clock->n_samples >= MIN_CLOCK_SAMPLES
          && (double) clock->stated_ns > MAX_CLOCK_EXCESS * (double) (clock->last_ns - clock->first_ns))
        n_wrong += clock->n_samples;
    }

  ember_skipped_warn (
      self->builder, "contradicted_periods", _ ("Samples whose periods contradict their times"), n_wrong,
      n_samples,
      _ ("Their threads have more CPU time than the time that passed, so CPU time or the timeline is "
         "wrong. Run “perf script” again, on one recording and without --deltatime."));
}

static EmberSampleWriter *
add_sample (Recording *self, Thread *thread, const EmberPerfRecord *record, EmberStackId stack)
{
  gint64 period = record->period != EMBER_PERF_ABSENT ? record->period : 1;
  EmberSampleWriter *writer;

  if (record->event >= thread->writers->len)
    g_ptr_array_set_size (thread->writers, (int) record->event + 1);

  writer = g_ptr_array_index (thread->writers, record->event);
  if (writer == NULL)
    {
      writer = ember_sample_writer_new (self->builder, thread->index, record->time_ns != EMBER_PERF_ABSENT);
      ember_perf_events_measure (self->events, record->event, writer);
      g_ptr_array_index (thread->writers, record->event) = writer;
    }

  ember_sample_writer_add (writer, record->time_ns, ember_stacks_or_unknown (self->builder, stack),
                           ember_perf_events_is_off_cpu (self->events, record->event) ? EMBER_STATE_OFF_CPU
                                                                                      : EMBER_STATE_RUNNING,
                           &period);

  /* Threads 0 and -1 stand for many at once. */
  if (ember_perf_events_is_clock (self->events, record->event) && record->time_ns != EMBER_PERF_ABSENT
      && record->tid > 0)
    add_to_clock (&thread->clock, record);

  return writer;
}

/* The text of `perf script` does not say whether a wakeup was made in an interrupt, but its stack can. */
static void
add_wakeup (Recording *self, const Thread *thread, const EmberPerfRecord *record,
            const EmberPerfTracepoint *wakeup, const EmberPerfStack *stack)
{
  gboolean is_unknown = wakeup->context == EMBER_PERF_CONTEXT_UNKNOWN;
  guint32 waker = record->tid > 0 ? thread->index : EMBER_NONE;

  if (is_unknown ? stack->has_interrupt : wakeup->context == EMBER_PERF_CONTEXT_INTERRUPT)
    waker = EMBER_WAKER_INTERRUPT;

  self->n_wakeups++;
  self->n_doubtful_wakeups += is_unknown && !stack->has_kernel_names;
  ember_perf_schedule_add_wakeup (self->schedule, wakeup->woken_tid, record->time_ns, waker);
}

static void
add_marker (Recording *self, Thread *thread, const EmberPerfRecord *record, const EmberLabels *labels)
{
  EmberMarker marker = { record->time_ns, record->time_ns, labels,
                         ember_perf_events_get_name (self->events, record->event) };

  if (thread->markers == EMBER_NONE)
    thread->markers =
        ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_THREAD (thread->index), NULL);

  ember_builder_add_marker (self->builder, thread->markers, &marker);
}

static void
add_sample_record (Recording *self, Thread *thread, const EmberPerfBatch *batch,
                   const EmberPerfRecord *record)
{
  const EmberPerfStack *stack = &g_array_index (batch->stacks, EmberPerfStack, record->stack);
  EmberSampleWriter *writer = add_sample (self, thread, record, stack->stack);
  const EmberPerfTracepoint *tracepoint;

  ember_perf_flaws_add_sample (self->flaws, stack, record->chain);
  if (self->has_switches && ember_perf_events_is_switch (self->events, record->event))
    ember_perf_schedule_add_switch (self->schedule, thread->index, record, stack->stack);
  if (record->tracepoint == 0)
    return;

  tracepoint = &g_array_index (batch->tracepoints, EmberPerfTracepoint, record->tracepoint - 1);
  if (ember_perf_events_is_wakeup (self->events, record->event))
    {
      if (self->has_switches)
        add_wakeup (self, thread, record, tracepoint, stack);
      return;
    }

  ember_sample_writer_label (writer, tracepoint->labels);
  if (record->time_ns != EMBER_PERF_ABSENT)
    add_marker (self, thread, record, tracepoint->labels);
}

static void
add_records (Recording *self, const EmberPerfBatch *batch)
{
  ember_perf_flaws_add_batch (self->flaws, batch);

  for (guint i = 0; i < batch->records->len; i++)
    {
      const EmberPerfRecord *record = &g_array_index (batch->records, EmberPerfRecord, i);
      Thread *thread;

      if (i % POLL_EVERY_RECORDS == 0 && !ember_job_poll (ember_builder_get_job (self->builder)))
        return;
      if (i + EMBER_PERF_PREFETCH_DISTANCE < batch->records->len)
        __builtin_prefetch (
            &g_array_index (batch->stacks, EmberPerfStack, record[EMBER_PERF_PREFETCH_DISTANCE].stack));
      if (record->kind == EMBER_PERF_OTHER_RECORD)
        continue;

      thread = ensure_thread (self, record->tid);
      thread->name = ember_strings_get (batch->comms, record->comm);
      thread->pid = MAX (thread->pid, record->pid);
      if (record->kind == EMBER_PERF_SAMPLE)
        {
          add_sample_record (self, thread, batch, record);
          continue;
        }

      ember_builder_include_time (self->builder, record->time_ns);
      ember_perf_schedule_add_switch (self->schedule, thread->index, record, EMBER_STACK_EMPTY);
    }
}

/* A process goes by the name of its first thread. */
static void
name_thread (Recording *self, const Thread *thread)
{
  const Thread *leader = g_hash_table_lookup (self->threads_by_tid, GINT_TO_POINTER (thread->pid));
  g_autofree char *pid = g_strdup_printf ("%d", thread->pid);

  ember_builder_set_thread_name (self->builder, thread->index, thread->name);
  if (thread->pid >= 0)
    ember_builder_set_thread_process (self->builder, thread->index, pid,
                                      leader != NULL ? leader->name : NULL);
}

static void
report (Recording *self)
{
  ember_perf_flaws_report (self->flaws, self->builder);
  check_periods (self);
  ember_skipped_report (
      self->builder, "doubtful_wakeups", _ ("Wakeups that an interrupt may have made"),
      self->n_doubtful_wakeups, self->n_wakeups,
      _ ("They are put down to the thread that was running. Open perf.data, which tells them apart."));

  ember_builder_advise (self->builder, EMBER_FEATURE_STATES,
                        _ ("Record with “emberline-cli record -- COMMAND”, and open perf.data."));
  ember_builder_advise (
      self->builder, EMBER_FEATURE_WAKEUPS,
      _ ("As root, record with “perf record --call-graph dwarf -e cpu-clock/period=1000000/ -e "
         "sched:sched_switch -e sched:sched_waking --switch-events”, and open perf.data."));
}

gboolean
ember_perf_add_recording (EmberBuilder *builder, GPtrArray *batches)
{
  g_autoptr (EmberPerfEvents) events = ember_perf_events_new (builder);
  g_autoptr (EmberPerfSchedule) schedule = ember_perf_schedule_new (builder);
  g_autoptr (GHashTable) threads_by_tid = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) threads = g_ptr_array_new_with_free_func (thread_free);
  g_auto (EmberPerfFlaws) flaws = { 0 };
  Recording self = { builder,
                     events,
                     threads_by_tid,
                     threads,
                     &flaws,
                     schedule,
                     .time_ns = ember_perf_find_first_time (batches) };
  guint32 off_metric;

  for (guint i = 0; i < batches->len; i++)
    adopt_records (&self, g_ptr_array_index (batches, i));
  if (ember_perf_events_get_count (events) == 0 && !self.has_switches)
    return FALSE;

  off_metric = ember_perf_events_add_metrics (events, self.has_switches, self.lacked_switch_privilege);
  ember_perf_flaws_init (&flaws);
  for (guint i = 0; i < batches->len; i++)
    add_records (&self, g_ptr_array_index (batches, i));

  for (guint i = 0; i < threads->len; i++)
    name_thread (&self, g_ptr_array_index (threads, i));
  ember_perf_schedule_finish (schedule, off_metric);

  report (&self);
  return TRUE;
}
