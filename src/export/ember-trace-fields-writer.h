/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The members that all kinds of events have in Trace Event JSON. */

#pragma once

#include "ember-json-writer.h"
#include "ember-profile.h"

/* Viewers want numbers for the ids of processes and threads. */
typedef struct
{
  gint64 pid;
  gint64 tid;
} EmberTraceIds;

typedef struct
{
  /*< private >*/
  const EmberProfile *profile;
  EmberStrings *other_pids; /* those that are no numbers */
  gboolean keeps_tids;
} EmberTraceNumbering;

void ember_trace_numbering_init (EmberTraceNumbering *self, const EmberProfile *profile);
void ember_trace_numbering_clear (EmberTraceNumbering *self);
EmberTraceIds ember_trace_number_thread (EmberTraceNumbering *self, guint32 thread);
EmberTraceIds ember_trace_number_owner (EmberTraceNumbering *self, const EmberOwner *owner);

/* Opens the object of an event. */
void ember_trace_begin_event (EmberJsonWriter *json, const char *phase, const char *name, EmberTraceIds ids);

/* A whole event that names a "process_name" or a "thread_name", unless @name is empty. */
void ember_trace_write_name (EmberJsonWriter *json, const char *kind, const char *name, EmberTraceIds ids);

void ember_json_put_microseconds (EmberJsonWriter *json, const char *key, gint64 ns);

/* Writes the label "category" as "cat", and the others as "args". Viewers show those, so that is also where a
 * namesake says which one it is, by its @unique_name. Both may be NULL. */
void ember_trace_put_labels (EmberJsonWriter *json, const EmberLabels *labels, const char *unique_name);
