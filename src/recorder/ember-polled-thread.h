/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes samples and switches out of observations of a thread. The scheduler's counters say how long it ran
 * and waited for a CPU between two observations; it slept for the rest. The order of these within that time
 * is a guess.
 */

#pragma once

#include "ember-data-writer.h"

/* As in /proc/PID/task/TID/schedstat. */
typedef struct
{
  gint64 running_ns;
  gint64 queued_ns;
  gint64 n_runs;
} EmberSchedule;

typedef struct
{
  gint64 time_ns;
  EmberSchedule schedule;
  gboolean is_asleep;
  EmberStackCopy *stack; /* may be NULL */
  gint64 held_ns;        /* at most this much of the time before went to stopping the thread */
} EmberObservation;

typedef struct
{
  EmberDataWriter *writer;
  EmberTask task;
  EmberObservation last;
  gint64 asleep_since_ns;
  gint64 unsampled_ns;
} EmberPolledThread;

gboolean ember_schedule_read (EmberSchedule *self, EmberTask task);

void ember_polled_thread_init (EmberPolledThread *self, EmberDataWriter *writer, EmberTask task);

/* @interval_ns is the usual time between observations. */
void ember_polled_thread_add (EmberPolledThread *self, const EmberObservation *observation,
                              gint64 interval_ns);

/* Writes what is still open, and clears @self. */
void ember_polled_thread_finish (EmberPolledThread *self);
