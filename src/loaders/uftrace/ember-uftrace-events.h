/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Records that are no calls, such as what a read= trigger measures. They become markers. */

#pragma once

#include "ember-label-writer.h"
#include "ember-uftrace-info.h"

typedef struct
{
  gint64 time_ns;
  guint64 id;
  const EmberLabels *labels;
} EmberUftraceEvent;

/* Adds the numbers in the @data of an event with that @id to @labels. */
void ember_uftrace_label_event (const EmberUftraceInfo *info, guint64 id, EmberSlice data,
                                EmberLabelWriter *labels);

/* The names of the program's own events, by id, from the file `events.txt`. */
GHashTable *ember_uftrace_read_event_names (const EmberUftraceFolder *folder);

/* @events are the EmberUftraceEvent of the builder's @thread. */
void ember_uftrace_add_markers (EmberBuilder *builder, guint32 thread, const GArray *events,
                                GHashTable *names);
