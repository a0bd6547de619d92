/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kernel's performance events for one process and all that it starts, with a buffer for each CPU. */

#pragma once

#include "ember-data-writer.h"

typedef struct _EmberRings EmberRings;

/* @event is that of a sample. @record is only valid during the call. */
typedef void (*EmberRingFunc) (gpointer data, const struct perf_event_header *record, EmberEvent event);

/* The events of the writer's level, which begin when @pid next calls exec. NULL, with errno, if refused. */
EmberRings *ember_rings_new (const EmberDataWriter *writer, gint32 pid, gboolean wants_kernel_stacks);
void ember_rings_free (EmberRings *self);

/* One CPU after the other, so not in the order of time. */
void ember_rings_drain (EmberRings *self, EmberRingFunc func, gpointer data);
