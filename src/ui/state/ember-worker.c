/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-worker.h"

#include <sys/resource.h>
#include <unistd.h>

/* Workers can fill every core, so they give way to the UI thread. */
#define NICENESS 10

typedef struct
{
  EmberWorker *worker; /* NULL once nobody wants the outcome */
  const EmberWorkerFuncs *funcs;
  EmberJob *job;
  gpointer input;
  gpointer output;
  GError *error;
  gint64 began_us;
  gint64 ended_us; /* 0 while it runs; under the lock */
} Run;

struct _EmberWorker
{
  const EmberWorkerFuncs *funcs;
  gpointer owner;
  Run *running;
  Run *waiting;
  gint64 last_us; /* how long its last job took */
};

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Garbage;

static GMutex lock;
static GCond has_ended;
static GList *wanted_runs; /* those that have begun, and are still to report */
static int n_pending;
static guint64 memory_budget_bytes;

static void
collect (gpointer data, gpointer user_data)
{
  g_autofree Garbage *garbage = data;

  garbage->destroy (garbage->data);
  if (g_atomic_int_dec_and_test (&n_pending))
    g_main_context_wakeup (NULL);
}

void
ember_discard (gpointer data, GDestroyNotify destroy)
{
  static GThreadPool *collector;

  if (data == NULL || destroy == NULL)
    return;

  if (collector == NULL)
    collector = g_thread_pool_new (collect, NULL, 1, FALSE, NULL);

  g_atomic_int_inc (&n_pending);
  g_thread_pool_push (collector, g_memdup2 (&(Garbage){ data, destroy }, sizeof (Garbage)), NULL);
}

gboolean
ember_workers_are_idle (void)
{
  return g_atomic_int_get (&n_pending) == 0;
}

void
ember_workers_set_memory_budget (guint64 bytes)
{
  memory_budget_bytes = bytes;
}

guint64
ember_workers_get_memory_budget (void)
{
  return memory_budget_bytes;
}

static void
run_free (Run *run)
{
  ember_discard (run->input, run->funcs->free_input);
  ember_discard (run->output, run->funcs->free_output);
  ember_job_unref (run->job);
  g_clear_error (&run->error);
  g_free (run);
}

static void
run_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;

  /* On Linux this is for the calling thread, and those that it starts. */
  setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, getpid ()) + NICENESS);
  run->output = run->funcs->run (run->input, run->job, &run->error);
  g_mutex_lock (&lock);
  run->ended_us = g_get_monotonic_time ();
  g_cond_signal (&has_ended);
  g_mutex_unlock (&lock);
  g_task_return_boolean (task, TRUE);
}

static void run_done_cb (GObject *source, GAsyncResult *result, gpointer user_data);

static void
start_waiting (EmberWorker *self)
{
  g_autoptr (GTask) task = NULL;

  if (self->running != NULL || self->waiting == NULL)
    return;

  self->running = g_steal_pointer (&self->waiting);
  self->running->began_us = g_get_monotonic_time ();
  wanted_runs = g_list_prepend (wanted_runs, self->running);
  g_atomic_int_inc (&n_pending);
  task = g_task_new (NULL, NULL, run_done_cb, self->running);
  g_task_set_task_data (task, self->running, NULL);
  g_task_run_in_thread (task, run_thread);
}

/* Returns the worker that @run was for, or NULL. */
static EmberWorker *
detach (Run *run)
{
  wanted_runs = g_list_remove (wanted_runs, run);
  if (run->worker != NULL)
    run->worker->running = NULL;
  return g_steal_pointer (&run->worker);
}

static void
report (Run *run)
{
  EmberWorker *self = detach (run);

  if (self == NULL)
    return;

  self->last_us = run->ended_us - run->began_us;
  start_waiting (self);
  if (run->funcs->done != NULL)
    run->funcs->done (self->owner, run->input, g_steal_pointer (&run->output), run->error);
}

static void
run_done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  report (user_data);
  run_free (user_data);
  g_atomic_int_add (&n_pending, -1);
}

/* A run that has ended. If there is none, it waits for those that should end by @deadline_us, and have not
 * run for @patience_us yet. */
static Run *
wait_for_run (gint64 deadline_us, gint64 patience_us)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  gint64 wait_until_us;

  do
    {
      wait_until_us = 0;
      for (const GList *link = wanted_runs; link != NULL; link = link->next)
        {
          Run *run = link->data;

          if (run->ended_us != 0)
            return run;
          if (run->began_us + run->worker->last_us < deadline_us)
            wait_until_us = MAX (wait_until_us, MIN (run->began_us + patience_us, deadline_us));
        }
    }
  while (g_cond_wait_until (&has_ended, &lock, wait_until_us));

  return NULL;
}

void
ember_workers_catch_up (guint patience_ms)
{
  gint64 patience_us = patience_ms * G_TIME_SPAN_MILLISECOND;
  gint64 deadline_us = g_get_monotonic_time () + patience_us;
  Run *run;

  while (g_get_monotonic_time () < deadline_us && (run = wait_for_run (deadline_us, patience_us)) != NULL)
    report (run);
}

EmberWorker *
ember_worker_new (const EmberWorkerFuncs *funcs, gpointer owner)
{
  EmberWorker *self = g_new0 (EmberWorker, 1);

  self->funcs = funcs;
  self->owner = owner;

  return self;
}

void
ember_worker_free (EmberWorker *self)
{
  ember_worker_cancel (self);
  g_free (self);
}

void
ember_worker_queue (EmberWorker *self, gpointer input)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_clear_pointer (&self->waiting, run_free);
  self->waiting = g_new (Run, 1);
  *self->waiting = (Run){ self, self->funcs, ember_job_new (cancellable), input };
  if (memory_budget_bytes > 0)
    ember_job_set_memory_budget (self->waiting->job, memory_budget_bytes);
  start_waiting (self);
}

void
ember_worker_restart (EmberWorker *self, gpointer input)
{
  ember_worker_cancel (self);
  ember_worker_queue (self, input);
}

void
ember_worker_cancel (EmberWorker *self)
{
  Run *run = self->running;

  g_clear_pointer (&self->waiting, run_free);
  if (run != NULL)
    {
      detach (run);
      g_cancellable_cancel (ember_job_get_cancellable (run->job));
    }
}

gboolean
ember_worker_is_busy (const EmberWorker *self)
{
  return self->running != NULL;
}

double
ember_worker_get_fraction (const EmberWorker *self)
{
  return self->running != NULL ? ember_job_get_fraction (self->running->job) : 0;
}
