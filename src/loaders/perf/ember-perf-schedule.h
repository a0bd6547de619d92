/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes time off the CPU, and the changes of state for following waits, of switches and wakeups in any order.
 */

#pragma once

#include "ember-perf-batch.h"

typedef struct _EmberPerfSchedule EmberPerfSchedule;

EmberPerfSchedule *ember_perf_schedule_new (EmberBuilder *builder);
void ember_perf_schedule_free (EmberPerfSchedule *self);

/* A switch record of the builder's @thread, or a sample of a switch event with its @stack. */
void ember_perf_schedule_add_switch (EmberPerfSchedule *self, guint32 thread, const EmberPerfRecord *record,
                                     EmberStackId stack);

/* @waker is as in EmberStateChange. */
void ember_perf_schedule_add_wakeup (EmberPerfSchedule *self, gint32 woken_tid, gint64 time_ns,
                                     guint32 waker);

/* The spans weigh their length in @metric. */
void ember_perf_schedule_finish (EmberPerfSchedule *self, guint32 metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfSchedule, ember_perf_schedule_free)
