/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The members of an event. They come in any order, so nothing is decided before the last. */

#pragma once

#include "ember-trace.h"

typedef struct
{
  gint64 time_ns; /* this and the next three may be EMBER_JSON_MISSING */
  gint64 duration_ns;
  gint64 cpu_clock_ns;
  gint64 cpu_duration_ns;
  gint64 weight;
  EmberStringId name;
  EmberStringId category;
  EmberStringId pid;
  EmberStringId tid;
  EmberStringId frame_id;
  EmberStringId id_scope;
  char phase;              /* 0 if there is none */
  char instant_scope;      /* "s" */
  char binding_point;      /* "bp" */
  guint8 has_local_id : 1; /* the id holds only within its process */
  guint8 has_flow_in : 1;
  guint8 has_flow_out : 1;
} EmberTraceFields;

/* The ids and the arguments go to the trace's `id`, `bind_id` and `args`. FALSE if it is no whole object. */
gboolean ember_trace_read_fields (EmberTrace *self, EmberJson *json, EmberTraceFields *fields);

/* What the event's @id is among all ids of the file. */
EmberStringId ember_trace_make_key (EmberTrace *self, const EmberTraceFields *fields, const GString *id);

static inline guint32
ember_trace_ensure_thread_of (EmberTrace *self, const EmberTraceFields *fields)
{
  EmberStringId pid = fields->pid != 0 ? fields->pid : ember_strings_add (self->strings, "0", 1);

  return ember_trace_ensure_thread (self, pid, fields->tid != 0 ? fields->tid : pid);
}

/* An end only repeats the category of its begin. */
static inline const EmberLabels *
ember_trace_make_labels (EmberTrace *self, const EmberTraceFields *fields, gboolean is_end)
{
  EmberStringId category = is_end ? 0 : fields->category;

  if (category == 0 && ember_trace_args_are_empty (&self->args))
    return NULL;

  return ember_trace_args_make_labels (&self->args, category);
}
