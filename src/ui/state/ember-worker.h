/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs one kind of job in a thread, and the latest input wins. For use from the UI thread only. */

#pragma once

#include "ember-job.h"

typedef struct _EmberWorker EmberWorker;

typedef struct
{
  /* In a thread: reads nothing but @input. NULL without an error is a result like any other. */
  gpointer (*run) (gpointer input, EmberJob *job, GError **error);

  /* Back on the UI thread; owns @output. Never called for a job that was cancelled, nor once the worker is
   * freed. It may use or free the worker. May be NULL. */
  void (*done) (gpointer owner, gconstpointer input, gpointer output, const GError *error);

  /* Both run off the UI thread. Either may be NULL. */
  GDestroyNotify free_input;
  GDestroyNotify free_output;
} EmberWorkerFuncs;

/* Holds no reference to @owner, which frees the worker in dispose. @funcs is static. */
EmberWorker *ember_worker_new (const EmberWorkerFuncs *funcs, gpointer owner);

/* Cancels, and does not wait. */
void ember_worker_free (EmberWorker *self);

/* Both take @input, and drop any that is still waiting. _queue() lets the running job finish and report, so
 * that a drag shows results as it goes; _restart() cancels it. */
void ember_worker_queue (EmberWorker *self, gpointer input);
void ember_worker_restart (EmberWorker *self, gpointer input);
void ember_worker_cancel (EmberWorker *self);

/* Whether done() is still to come, and how far the running job is, from 0 to 1. */
gboolean ember_worker_is_busy (const EmberWorker *self);
double ember_worker_get_fraction (const EmberWorker *self);

/* Blocks for @patience_ms at most, until the jobs that are expected to end by then have reported, and those
 * that they start. Their outcomes are then painted together, and not in a frame each. */
void ember_workers_catch_up (guint patience_ms);

/* For all later jobs, as it is the size of the process that a job watches. 0 is the default budget. */
void ember_workers_set_memory_budget (guint64 bytes);
guint64 ember_workers_get_memory_budget (void);

/* Calls @destroy on @data off the UI thread, as the last reference to something large takes long to drop.
 * Does nothing with NULL. */
void ember_discard (gpointer data, GDestroyNotify destroy);

/* g_clear_pointer() by way of ember_discard(). */
#define ember_clear_later(pointer, destroy)                                                                  \
  ember_discard (g_steal_pointer (pointer), (GDestroyNotify) (destroy))

/* Whether no job of any worker is running and nothing waits to be freed. */
gboolean ember_workers_are_idle (void);
