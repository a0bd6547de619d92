/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is gathered from a Trace Event file, or from a part of one, before any of it goes to the builder.
 * Names and ids are all ids in `strings`. */

#pragma once

#include "ember-ftrace-text.h"
#include "ember-trace-args.h"
#include "ember-trace-flows.h"
#include "ember-trace-losses.h"
#include "ember-trie.h"
#include "ember-unread.h"
#include "ember-v8-pieces.h"

typedef struct
{
  EmberStringId pid;
  EmberStringId tid;
  EmberStringId name;
  EmberStringId process_name; /* any thread may be the one that names its process */
  EmberTraceLog log;
  EmberTraceLosses losses;
  GArray *flow_points; /* EmberTraceFlowPoint, or NULL */
  gboolean has_markers;
  guint32 added; /* the builder's thread, once it has one */
} EmberTraceThread;

/* The first three are instants. */
typedef enum
{
  EMBER_TRACE_MARKER_OF_THREAD,
  EMBER_TRACE_MARKER_OF_PROCESS,
  EMBER_TRACE_MARKER_OF_NOBODY,
  EMBER_TRACE_MARKER_BEGIN,
  EMBER_TRACE_MARKER_END,
} EmberTraceMarkerKind;

typedef struct
{
  gint64 time_ns;
  const EmberLabels *labels;
  EmberStringId name;
  EmberStringId key; /* of a begin or an end */
  guint32 thread;
  EmberTraceMarkerKind kind;
} EmberTraceMarker;

/* Of a counter. */
typedef struct
{
  gint64 time_ns;
  double value;
  EmberStringId name;
  guint32 thread;
} EmberTraceValue;

/* A sample that points into the file's table of stack frames. */
typedef struct
{
  gint64 time_ns; /* or EMBER_JSON_MISSING */
  gint64 weight;  /* as in EmberV8Sample; negative if it makes no sense */
  guint32 thread;
  EmberStringId frame_id;
  const EmberLabels *labels;
} EmberTraceSample;

typedef struct
{
  EmberStringId id;
  EmberStringId parent_id;
  EmberStringId name;
} EmberTraceStackFrame;

/* How many items of the array of events there are, and which of them are left out. */
typedef struct
{
  guint64 n_events;
  guint64 n_malformed;
  guint64 first_malformed_offset;
  guint64 n_untimed;   /* calls without a usable time or duration */
  guint64 n_summaries; /* clang's totals */
  guint64 unread[EMBER_UNREAD_N_KINDS];
} EmberTraceCounts;

/* When the calls and samples take place. Those at time 0 are kept apart, since 0 may stand for "no time". */
typedef struct
{
  gint64 first_ns; /* above last_ns if there are no others */
  gint64 last_ns;
  gint64 last_call_ns; /* of any call, also one at 0 */
  guint64 n_at_zero;
  gint64 n_open_after_zero; /* calls that begin at 0 and do not end there */
} EmberTraceExtent;

typedef struct
{
  EmberJsonRepeat written;
  EmberStringId id;
} EmberTraceLastId;

typedef struct
{
  EmberBuilder *builder; /* the parts of a file use it only for labels */
  EmberStrings *strings;
  GArray *threads;        /* EmberTraceThread */
  GArray *samples;        /* EmberTraceSample */
  GArray *stack_frames;   /* EmberTraceStackFrame */
  GArray *pieces;         /* EmberV8Piece */
  GArray *markers;        /* EmberTraceMarker */
  GArray *values;         /* EmberTraceValue */
  EmberFtraceText system; /* its kernel is NULL without "systemTraceEvents" */
  EmberTraceCounts counts;
  EmberTraceExtent extent;
  gboolean has_fault_outside_events; /* within them, reading goes on at the next event */
  gboolean has_estimated_calls;      /* Emberline exported them from samples */
  gboolean hides_time_zero;          /* see ember_trace_drop_zero_times() */

  EmberTraceLastId last_pid;
  EmberTraceLastId last_tid;

  /* Of the event that is being read. */
  EmberTraceArgs args;
  GString *id;
  GString *bind_id;
  GString *scratch;

  /*< private >*/
  EmberTrie thread_keys;
  GPtrArray *kept_strings; /* of absorbed parts; their pieces point into them */
  GPtrArray *kept_names;   /* their logs point into these */
} EmberTrace;

EmberTrace *ember_trace_new (EmberBuilder *builder);
void ember_trace_free (EmberTrace *self);

/* The index of the thread, which is added if it is new. */
guint32 ember_trace_ensure_thread (EmberTrace *self, EmberStringId pid, EmberStringId tid);

/* Moves in what was gathered from the events that come next in the file. @later can then only be freed. */
void ember_trace_absorb (EmberTrace *self, EmberTrace *later);

/* Leaves out the calls and samples at time 0 if the clock of all others is far from 0. Returns their number.
 */
guint64 ember_trace_drop_zero_times (EmberTrace *self);

static inline EmberTraceThread *
ember_trace_get_thread (const EmberTrace *self, guint32 index)
{
  return &g_array_index (self->threads, EmberTraceThread, index);
}

/* The frame of a call or a stack frame with that @name. */
EmberFrameId ember_trace_add_frame (const EmberTrace *self, EmberBuilder *builder, EmberStringId name);

/* The builder's string for one of the trace's. */
EmberStringId ember_trace_add_string (const EmberTrace *self, EmberBuilder *builder, EmberStringId string);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTrace, ember_trace_free)
