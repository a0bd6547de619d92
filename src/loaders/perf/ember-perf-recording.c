/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-recording.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-perf-events.h"
#include "ember-perf-flaws.h"
#include "ember-skipped.h"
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
  GPtrArray *writers;  /* by event */
  GPtrArray *switches; /* its switch records, and its samples of switch events */
  Clock clock;
} Thread;

typedef struct
{
  EmberBuilder *builder;
  EmberPerfEvents *events;
  GHashTable *threads_by_tid;
  GPtrArray *threads;
  EmberPerfFlaws *flaws;
  gboolean has_switches;
  gint64 time_ns; /* of the latest record that has one; EMBER_PERF_ABSENT if none has */
} Recording;

static void
thread_free (gpointer data)
{
  Thread *self = data;

  g_ptr_array_unref (self->writers);
  g_ptr_array_unref (self->switches);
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
    .switches = g_ptr_array_new (),
  };

  g_hash_table_insert (self->threads_by_tid, GINT_TO_POINTER (tid), thread);
  g_ptr_array_add (self->threads, thread);
  return thread;
}

static gint64
find_first_time (GPtrArray *parts)
{
  for (guint i = 0; i < parts->len; i++)
    {
      const GArray *records = ((EmberPerfPart *) g_ptr_array_index (parts, i))->records;

      for (guint j = 0; j < records->len; j++)
        if (g_array_index (records, EmberPerfRecord, j).time_ns != EMBER_PERF_ABSENT)
          return g_array_index (records, EmberPerfRecord, j).time_ns;
    }

  return EMBER_PERF_ABSENT;
}

/* Gives the records the recording's events in place of the part's own, and each a time if any has one. */
static void
adopt_records (Recording *self, EmberPerfPart *part)
{
  g_autofree guint *events = g_new0 (guint, ember_strings_get_count (part->events)); /* each plus 1 */

  for (guint i = 0; i < part->records->len; i++)
    {
      EmberPerfRecord *record = &g_array_index (part->records, EmberPerfRecord, i);
      EmberStringId text = record->event;

      /* A title such as "Run 3 follows:" has the shape of a header that lacks its time. */
      if (record->time_ns != EMBER_PERF_ABSENT)
        self->time_ns = record->time_ns;
      else if (self->time_ns != EMBER_PERF_ABSENT && record->period == EMBER_PERF_ABSENT
               && (record->stack == 0 || text == 0))
        {
          record->kind = EMBER_PERF_OTHER_RECORD;
          part->n_other_lines++;
        }

      record->time_ns = self->time_ns;
      self->has_switches |= record->kind != EMBER_PERF_SAMPLE && record->kind != EMBER_PERF_OTHER_RECORD;
      if (record->kind != EMBER_PERF_SAMPLE)
        continue;

      if (events[text] == 0)
        {
          EmberSlice name = ember_strings_get_slice (part->events, text);

          events[text] = ember_perf_events_add (self->events, name, record->period != EMBER_PERF_ABSENT) + 1;
        }

      record->event = events[text] - 1;
    }
}

static EmberStackId
or_unknown (Recording *self, EmberStackId stack)
{
  if (stack != EMBER_STACK_EMPTY)
    return stack;

  return ember_builder_add_stack (self->builder, stack,
                                  ember_builder_add_named_frame (self->builder, "[unknown]", -1));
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

static void
add_sample (Recording *self, Thread *thread, const EmberPerfRecord *record)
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

  ember_sample_writer_add (writer, record->time_ns, or_unknown (self, record->stack),
                           ember_perf_events_is_off_cpu (self->events, record->event) ? EMBER_STATE_OFF_CPU
                                                                                      : EMBER_STATE_RUNNING,
                           &period);

  /* Threads 0 and -1 stand for many at once. */
  if (ember_perf_events_is_clock (self->events, record->event) && record->time_ns != EMBER_PERF_ABSENT
      && record->tid > 0)
    add_to_clock (&thread->clock, record);
}

static void
add_records (Recording *self, EmberPerfPart *part, const EmberPerfStack *stacks)
{
  for (guint i = 0; i < part->records->len; i++)
    {
      EmberPerfRecord *record = &g_array_index (part->records, EmberPerfRecord, i);
      gboolean is_sample = record->kind == EMBER_PERF_SAMPLE;
      Thread *thread;

      if (i % POLL_EVERY_RECORDS == 0 && !ember_job_poll (ember_builder_get_job (self->builder)))
        return;
      if (record->kind == EMBER_PERF_OTHER_RECORD)
        continue;

      thread = ensure_thread (self, record->tid);
      thread->name = ember_strings_get (part->comms, record->comm);
      thread->pid = MAX (thread->pid, record->pid);
      if (is_sample)
        ember_perf_flaws_add_sample (self->flaws, &stacks[record->stack], record->has_chain);
      record->stack = stacks[record->stack].stack;

      if (is_sample)
        add_sample (self, thread, record);
      else
        ember_builder_include_time (self->builder, record->time_ns);

      /* Thread 0 stands for the idle tasks of all CPUs at once. */
      if (self->has_switches && record->tid > 0
          && (!is_sample || ember_perf_events_is_switch (self->events, record->event)))
        g_ptr_array_add (thread->switches, record);
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const EmberPerfRecord *left = *(EmberPerfRecord *const *) a;
  const EmberPerfRecord *right = *(EmberPerfRecord *const *) b;

  return EMBER_COMPARE (left->time_ns, right->time_ns);
}

/* A thread is off the CPU from a switch out to the next switch in, in the stack sampled as it left. */
static void
add_off_spans (Recording *self, Thread *thread, guint32 metric)
{
  EmberSpanWriter *writer = ember_span_writer_new (self->builder, thread->index, metric);
  EmberStackId sampled = EMBER_STACK_EMPTY;
  EmberPerfRecord *out = NULL;

  g_ptr_array_sort (thread->switches, compare_times);

  for (guint i = 0; i < thread->switches->len; i++)
    {
      EmberPerfRecord *record = g_ptr_array_index (thread->switches, i);

      if (record->kind == EMBER_PERF_SAMPLE)
        {
          sampled = record->stack;
          continue;
        }

      if (record->kind == EMBER_PERF_SWITCH_IN && out != NULL)
        ember_span_writer_add (writer, out->time_ns, record->time_ns, or_unknown (self, out->stack),
                               out->kind == EMBER_PERF_PREEMPTED ? EMBER_STATE_WAIT_CPU
                                                                 : EMBER_STATE_BLOCKED);

      record->stack = sampled;
      sampled = EMBER_STACK_EMPTY;
      out = record->kind != EMBER_PERF_SWITCH_IN ? record : NULL;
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

gboolean
ember_perf_add_recording (EmberBuilder *builder, GPtrArray *parts, GError **error)
{
  g_autoptr (EmberPerfEvents) events = ember_perf_events_new (builder);
  g_autoptr (GHashTable) threads_by_tid = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) threads = g_ptr_array_new_with_free_func (thread_free);
  g_autoptr (GPtrArray) stacks = NULL;
  g_auto (EmberPerfFlaws) flaws = { 0 };
  Recording recording = {
    builder, events, threads_by_tid, threads, &flaws, .time_ns = find_first_time (parts)
  };
  guint32 off_metric;

  for (guint i = 0; i < parts->len; i++)
    adopt_records (&recording, g_ptr_array_index (parts, i));

  if (ember_perf_events_get_count (events) == 0 && !recording.has_switches)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("The recording has no samples. The program may have ended before the first, or "
                          "“perf script” was told to leave out the fields “tid” and “time”"));

  off_metric = ember_perf_events_add_metrics (events, recording.has_switches);
  stacks = ember_perf_add_stacks (builder, parts);
  ember_perf_flaws_init (&flaws);
  for (guint i = 0; i < parts->len; i++)
    add_records (&recording, g_ptr_array_index (parts, i), g_ptr_array_index (stacks, i));

  for (guint i = 0; i < threads->len; i++)
    {
      name_thread (&recording, g_ptr_array_index (threads, i));
      if (recording.has_switches)
        add_off_spans (&recording, g_ptr_array_index (threads, i), off_metric);
    }

  ember_perf_flaws_report (&flaws, builder, parts);
  check_periods (&recording);
  return TRUE;
}
