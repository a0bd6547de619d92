/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Recording without performance events. Sleeping threads are read from outside, and running ones are stopped
 * for a moment with ptrace. Should the recorder die, the kernel lets them go on. */

#include "ember-sampler.h"

#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "ember-polled-maps.h"
#include "ember-polled-thread.h"
#include "ember-tracee.h"

/* With many threads, the interval grows to this many times what a round costs. */
#define INTERVAL_PER_COST 5

#define NAME_INTERVAL_NS (100 * EMBER_NS_PER_MS)

typedef struct
{
  EmberPolledThread polled;
  EmberTracee tracee;
  gint64 asked_ns; /* when it was asked to stop; 0 if it was not */
  gint64 named_ns;
  char name[32];
} Thread;

typedef struct
{
  EmberSampler parent;
  EmberDataWriter *writer;
  GHashTable *threads; /* by tid */
  GHashTable *maps;    /* by pid */
  gint64 interval_ns;
} PollSampler;

static void
thread_free (gpointer data)
{
  ember_polled_thread_finish (&((Thread *) data)->polled);
  g_free (data);
}

static void
update_name (PollSampler *self, Thread *thread, gboolean is_exec)
{
  char name[sizeof thread->name];

  thread->named_ns = thread->polled.last.time_ns;
  if (!ember_task_read (thread->polled.task, "comm", name, sizeof name))
    return;

  name[strcspn (name, "\n")] = '\0';
  if (is_exec || !g_str_equal (name, thread->name))
    ember_data_writer_add_name (self->writer, thread->polled.task, thread->named_ns, name, is_exec);
  g_strlcpy (thread->name, name, sizeof thread->name);
}

/* A new process, or one that has called exec, starts with no maps. */
static void
add_thread (PollSampler *self, gint32 tid)
{
  EmberTask task = ember_task_find (tid);
  Thread *thread = g_new0 (Thread, 1);

  thread->tracee.task = task;
  ember_polled_thread_init (&thread->polled, self->writer, task);
  g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), thread);
  if (task.pid == tid)
    g_hash_table_insert (self->maps, GINT_TO_POINTER (tid), ember_polled_maps_new ());
  update_name (self, thread, task.pid == tid);
}

static void
add_observation (PollSampler *self, Thread *thread, const EmberObservation *observation)
{
  EmberTask task = thread->polled.task;
  EmberPolledMaps *maps = g_hash_table_lookup (self->maps, GINT_TO_POINTER (task.pid));

  if (observation->stack != NULL && maps != NULL)
    ember_polled_maps_update (maps, self->writer, task, thread->polled.last.time_ns, observation->stack->ip);
  if (observation->time_ns - thread->named_ns > NAME_INTERVAL_NS)
    update_name (self, thread, FALSE);

  ember_polled_thread_add (&thread->polled, observation, self->interval_ns);
}

/* A sleeping thread is never stopped, because that would make some system calls fail. */
static void
poll_thread_cb (gpointer key, gpointer value, gpointer data)
{
  PollSampler *self = data;
  Thread *thread = value;
  EmberTask task = thread->polled.task;
  EmberObservation *last = &thread->polled.last;
  EmberObservation observation = { ember_now_ns () };
  g_autoptr (EmberStackCopy) stack = NULL;
  EmberSchedule before;
  gboolean is_running;

  if (thread->asked_ns != 0 || !ember_schedule_read (&before, task))
    return;

  if (last->is_asleep && before.n_runs == last->schedule.n_runs)
    {
      last->time_ns = observation.time_ns;
      return;
    }

  stack = ember_stack_copy_new_from_waiting (task, self->writer->stack_bytes, &is_running);
  if (is_running && !thread->tracee.is_completing && ptrace (PTRACE_INTERRUPT, task.tid, NULL, NULL) == 0)
    thread->asked_ns = ember_now_ns ();

  /* If it has run meanwhile, the copy may be of anything. */
  if (is_running || !ember_schedule_read (&observation.schedule, task)
      || observation.schedule.n_runs != before.n_runs)
    return;

  observation.is_asleep = stack != NULL;
  observation.stack = stack;
  add_observation (self, thread, &observation);
}

static gint64
tick (EmberSampler *sampler)
{
  PollSampler *self = (PollSampler *) sampler;
  gint64 start_ns = ember_read_clock_ns (CLOCK_THREAD_CPUTIME_ID);
  gint64 cost_ns;

  g_hash_table_foreach (self->threads, poll_thread_cb, self);
  cost_ns = ember_read_clock_ns (CLOCK_THREAD_CPUTIME_ID) - start_ns;

  /* One costly round, as after a library was loaded, changes little. */
  self->interval_ns = MAX ((7 * self->interval_ns + INTERVAL_PER_COST * cost_ns) / 8, EMBER_SAMPLE_PERIOD_NS);
  return self->interval_ns;
}

/* Any kind of stop answers the request for one. The thread goes on before anything is written. */
static void
sample_and_resume (PollSampler *self, Thread *thread, int status)
{
  EmberTask task = thread->polled.task;
  g_autoptr (EmberStackCopy) stack = ember_stack_copy_new_from_stopped (task, self->writer->stack_bytes);
  EmberObservation observation = { .stack = stack };
  gboolean is_read = ember_schedule_read (&observation.schedule, task);

  observation.time_ns = ember_now_ns ();
  observation.held_ns = thread->asked_ns != 0 ? observation.time_ns - thread->asked_ns : 0;
  thread->asked_ns = 0;
  ember_tracee_resume (&thread->tracee, status);

  if (is_read)
    add_observation (self, thread, &observation);
}

/* Counts the time since the last observation, while the thread's files are still there. */
static void
take_last_observation_cb (gpointer key, gpointer value, gpointer data)
{
  PollSampler *self = data;
  Thread *thread = value;
  EmberObservation observation = { ember_now_ns () };

  update_name (self, thread, FALSE);
  if (ember_schedule_read (&observation.schedule, thread->polled.task))
    add_observation (self, thread, &observation);
}

static void
take_status (EmberSampler *sampler, gint32 tid, int status)
{
  PollSampler *self = (PollSampler *) sampler;
  Thread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));
  int event = status >> 16;
  unsigned long former_tid;

  if (!WIFSTOPPED (status))
    {
      g_hash_table_remove (self->threads, GINT_TO_POINTER (tid));
      g_hash_table_remove (self->maps, GINT_TO_POINTER (tid));
      return;
    }

  if (event == PTRACE_EVENT_EXEC)
    {
      /* A thread that calls exec takes the id of its process. */
      if (ptrace (PTRACE_GETEVENTMSG, tid, NULL, &former_tid) == 0)
        g_hash_table_remove (self->threads, GINT_TO_POINTER (former_tid));
      add_thread (self, tid);
    }
  else if (event == PTRACE_EVENT_EXIT)
    {
      if (thread != NULL)
        take_last_observation_cb (NULL, thread, self);
      g_hash_table_remove (self->threads, GINT_TO_POINTER (tid));
    }
  else if (thread == NULL)
    add_thread (self, tid);
  else
    {
      if (thread->asked_ns != 0 || ember_tracee_has_ended_rest (&thread->tracee, status))
        sample_and_resume (self, thread, status);
      else
        ember_tracee_resume (&thread->tracee, status);
      return;
    }

  ember_tracee_resume (&(EmberTracee){ { .tid = tid } }, status);
}

static void
release_cb (gpointer key, gpointer value, gpointer data)
{
  ember_tracee_release (&((Thread *) value)->tracee);
}

static void
finish (EmberSampler *sampler)
{
  PollSampler *self = (PollSampler *) sampler;

  g_hash_table_foreach (self->threads, take_last_observation_cb, self);
  g_hash_table_foreach (self->threads, release_cb, NULL);
  g_hash_table_unref (self->threads);
  g_hash_table_unref (self->maps);
  g_free (self);
}

EmberSampler *
ember_poll_sampler_new (EmberDataWriter *writer, gint32 pid)
{
  EmberSchedule schedule;
  PollSampler *self;

  if (!ember_schedule_read (&schedule, (EmberTask){ pid, pid }) || !ember_tracee_seize (pid))
    return NULL;

  self = g_new (PollSampler, 1);
  *self = (PollSampler){
    .parent = { tick, take_status, finish },
    .writer = writer,
    .threads = g_hash_table_new_full (NULL, NULL, NULL, thread_free),
    .maps = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ember_polled_maps_free),
    .interval_ns = EMBER_SAMPLE_PERIOD_NS,
  };

  return &self->parent;
}
