/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns one thread's events, in whatever order and however they overlap, into calls with both their ends. */

#pragma once

#include "ember-builder.h"
#include "ember-trace-log.h"

#define EMBER_TRACE_CALL_INDEX_BITS 29

/* Of two calls with the same start and end, the one whose kind is listed first here is the caller. */
typedef enum
{
  EMBER_TRACE_CALL_UNENTERED,
  EMBER_TRACE_CALL_PAIRED,
  EMBER_TRACE_CALL_COMPLETE,
} EmberTraceCallKind;

typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  EmberStringId name;
  guint32 kind : 2;
  guint32 is_unfinished : 1;                   /* it ends with its thread */
  guint32 index : EMBER_TRACE_CALL_INDEX_BITS; /* its place before sorting */
} EmberTraceCall;

typedef struct
{
  EmberBuffer calls; /* EmberTraceCall, by start, outer ones first */
  gsize n_calls;
  EmberBuffer cpu_ns;     /* gint64, by `index`; -1 if unknown. Empty if no event has CPU time */
  EmberBuffer labels;     /* by `index`; see ember_trace_get_labels() */
  EmberBuffer end_labels; /* likewise, those of E events */
  gint64 first_ns;
  gint64 last_ns;
  guint64 n_unmatched; /* ends that belong to no call */
} EmberTraceCalls;

/* Consumes @log. Uses only the thread-safe part of @builder. */
void ember_trace_calls_init (EmberTraceCalls *self, EmberTraceLog *log, EmberBuilder *builder);
void ember_trace_calls_clear (EmberTraceCalls *self);

/* Of the call with that @index, from `labels` or `end_labels`. */
static inline const EmberLabels *
ember_trace_get_labels (const EmberBuffer *column, guint32 index)
{
  return index < column->capacity / sizeof (gpointer) ? ((const EmberLabels **) column->data)[index] : NULL;
}

static inline void
ember_trace_set_labels (EmberBuffer *column, guint32 index, const EmberLabels *labels)
{
  if (labels != NULL)
    ((const EmberLabels **) ember_buffer_ensure (column, (index + 1) * sizeof (gpointer)))[index] = labels;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTraceCalls, ember_trace_calls_clear)
