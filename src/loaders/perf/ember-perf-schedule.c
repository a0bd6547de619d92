/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-schedule.h"

#include "ember-event-writer.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-stacks.h"

/* A kind of step beside those of records. */
#define WAKEUP EMBER_PERF_OTHER_RECORD

typedef struct
{
  gint64 time_ns;
  EmberPerfKind kind;
  guint32 detail; /* the stack of a sample; the waker of a wakeup */
} Step;

typedef struct
{
  guint32 index; /* in the builder; EMBER_NONE while it has only been woken */
  GArray *steps;
} Thread;

struct _EmberPerfSchedule
{
  EmberBuilder *builder;
  GHashTable *by_tid;
  GPtrArray *threads;
  gboolean has_wakeups;
};

/* One thread's steps, taken in the order of time. */
typedef struct
{
  EmberPerfSchedule *schedule;
  guint32 thread;
  EmberSpanWriter *writer;
  EmberState state;
  EmberStackId sampled; /* since the last switch */
  EmberStackId stack;   /* in which it left the CPU */
  gint64 out_ns;
  gint64 ready_ns; /* when it began to wait for a CPU */
} Replay;

static void
thread_free (gpointer data)
{
  Thread *thread = data;

  g_array_unref (thread->steps);
  g_free (thread);
}

EmberPerfSchedule *
ember_perf_schedule_new (EmberBuilder *builder)
{
  EmberPerfSchedule *self = g_new0 (EmberPerfSchedule, 1);

  self->builder = builder;
  self->by_tid = g_hash_table_new (NULL, NULL);
  self->threads = g_ptr_array_new_with_free_func (thread_free);

  return self;
}

void
ember_perf_schedule_free (EmberPerfSchedule *self)
{
  g_hash_table_unref (self->by_tid);
  g_ptr_array_unref (self->threads);
  g_free (self);
}

static Thread *
add_step (EmberPerfSchedule *self, gint32 tid, Step step)
{
  Thread *thread = g_hash_table_lookup (self->by_tid, GINT_TO_POINTER (tid));

  if (thread == NULL)
    {
      thread = g_new (Thread, 1);
      *thread = (Thread){ EMBER_NONE, g_array_new (FALSE, FALSE, sizeof (Step)) };
      g_hash_table_insert (self->by_tid, GINT_TO_POINTER (tid), thread);
      g_ptr_array_add (self->threads, thread);
    }

  g_array_append_val (thread->steps, step);
  return thread;
}

/* Thread 0 stands for the idle tasks of all CPUs at once. */
void
ember_perf_schedule_add_switch (EmberPerfSchedule *self, guint32 thread, const EmberPerfRecord *record,
                                EmberStackId stack)
{
  if (record->tid > 0)
    add_step (self, record->tid, (Step){ record->time_ns, record->kind, stack })->index = thread;
}

void
ember_perf_schedule_add_wakeup (EmberPerfSchedule *self, gint32 woken_tid, gint64 time_ns, guint32 waker)
{
  self->has_wakeups = TRUE;
  add_step (self, woken_tid, (Step){ time_ns, WAKEUP, waker });
}

static void
change_state (Replay *self, gint64 time_ns, EmberState state, guint32 waker)
{
  self->state = state;
  self->ready_ns = time_ns;
  if (self->schedule->has_wakeups)
    ember_builder_add_state_change (self->schedule->builder, self->thread,
                                    &(EmberStateChange){ time_ns, state, waker });
}

/* A thread is off the CPU from a switch out to the next switch in, in the stack sampled as it left. */
static void
add_spans (Replay *self, gint64 in_ns)
{
  EmberStackId stack = ember_stacks_or_unknown (self->schedule->builder, self->stack);
  gint64 ready_ns = self->state == EMBER_STATE_BLOCKED ? in_ns : self->ready_ns;

  ember_span_writer_add (self->writer, self->out_ns, ready_ns, stack, EMBER_STATE_BLOCKED);
  ember_span_writer_add (self->writer, ready_ns, in_ns, stack, EMBER_STATE_WAIT_CPU);
}

static void
take_switch (Replay *self, const Step *step)
{
  EmberState state = step->kind == EMBER_PERF_PREEMPTED ? EMBER_STATE_WAIT_CPU : EMBER_STATE_BLOCKED;

  if (step->kind == EMBER_PERF_SWITCH_IN && self->state != EMBER_STATE_RUNNING)
    add_spans (self, step->time_ns);

  change_state (self, step->time_ns, step->kind == EMBER_PERF_SWITCH_IN ? EMBER_STATE_RUNNING : state,
                EMBER_NONE);
  self->out_ns = step->time_ns;
  self->stack = self->sampled;
  self->sampled = EMBER_STACK_EMPTY;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Step *) a)->time_ns, ((const Step *) b)->time_ns);
}

static void
replay (EmberPerfSchedule *schedule, const Thread *thread, guint32 metric)
{
  Replay self = { schedule, thread->index, ember_span_writer_new (schedule->builder, thread->index, metric),
                  EMBER_STATE_RUNNING };

  g_array_sort (thread->steps, compare_times);
  for (guint i = 0; i < thread->steps->len; i++)
    {
      const Step *step = &g_array_index (thread->steps, Step, i);

      if (step->kind == EMBER_PERF_SAMPLE)
        self.sampled = step->detail;
      else if (step->kind != WAKEUP)
        take_switch (&self, step);
      else if (self.state == EMBER_STATE_BLOCKED)
        change_state (&self, step->time_ns, EMBER_STATE_WAIT_CPU, step->detail);
    }
}

void
ember_perf_schedule_finish (EmberPerfSchedule *self, guint32 metric)
{
  for (guint i = 0; i < self->threads->len && ember_job_poll (ember_builder_get_job (self->builder)); i++)
    {
      const Thread *thread = g_ptr_array_index (self->threads, i);

      if (thread->index != EMBER_NONE)
        replay (self, thread, metric);
    }
}
