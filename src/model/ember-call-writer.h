/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes one thread's calls, in time order, and makes the repairs that all formats share.
 *
 * A function is any 64-bit key, such as an address or a method id; it gets its frame when the writer is
 * closed, so names may arrive after the events. A writer touches nothing shared between _new() and _close(),
 * so several can be fed in parallel. A time before the previous one is raised to it. */

#pragma once

#include "ember-builder.h"
#include "ember-track-builder.h"
#include "ember-trie.h"

typedef struct
{
  /*< private >*/
  EmberTrackBuilder track_builder;
  EmberBuilder *builder;
  EmberTrie calls;
  guint32 top;
  guint32 root;
  guint32 depth;
  EmberState state;
  gint64 time_ns;
  gint64 last_event_ns; /* changes of state do not count */
  gsize n_event_rows;   /* rows up to the last event */
  guint32 n_unentered;
  guint64 n_raised;
  gboolean has_exit_labels;
} EmberCallWriter;

typedef EmberFrameId (*EmberResolveFunc) (guint64 key, gpointer user_data);

/* The builder owns the writer. */
EmberCallWriter *ember_call_writer_new (EmberBuilder *builder, guint32 thread);

/* Says, at any time before closing, how the calls weigh in @metric: one of the EMBER_SOURCE_ELAPSED kinds, or
 * EMBER_SOURCE_COLUMN. The column of that and of EMBER_SOURCE_ELAPSED_SPLIT is
 * ember_call_writer_add_cpu()'s. */
void ember_call_writer_measure (EmberCallWriter *self, guint32 metric, EmberSourceKind kind);

/* The times are on a clock of the thread's own, such as its CPU time, in units of 10^-scale. */
void ember_call_writer_set_private_clock (EmberCallWriter *self, guint scale);

/* The recorder made these calls from the differences between samples. */
void ember_call_writer_set_estimated (EmberCallWriter *self);

/* The file does not tell this thread's states. Where it tells those of others, these are unknown. */
void ember_call_writer_set_stateless (EmberCallWriter *self);

/* Ends the calls that are open as unfinished, at the last event, and gives each key its frame. With no
 * @resolve the keys are frames already. Each writer must be closed, one at a time. */
void ember_call_writer_close (EmberCallWriter *self, EmberResolveFunc resolve, gpointer user_data);

/* Ends calls until @depth are left. */
void ember_call_writer_leave_to (EmberCallWriter *self, gint64 time_ns, guint32 depth);

/* Ends only the call at @depth (the outermost is 1). Those above it go on as the same calls, one level
 * down. */
void ember_call_writer_leave_under (EmberCallWriter *self, gint64 time_ns, guint32 depth);

/* Ends the innermost open call, which the file never ended, where the thread's recording ends. */
void ember_call_writer_leave_unfinished (EmberCallWriter *self, gint64 time_ns);

/* An exit without an entry: ends all open calls, and makes @key a call around all that came before. */
void ember_call_writer_leave_unentered (EmberCallWriter *self, gint64 time_ns, guint64 key);

/* Labels the call that the last event entered or left; @labels may be NULL. Those given on leaving are added
 * to those given on entering, and win. */
void ember_call_writer_label (EmberCallWriter *self, const EmberLabels *labels);

/* An event that changes no call, but counts as the thread's first or last. */
void ember_call_writer_touch (EmberCallWriter *self, gint64 time_ns);

/* The state from now on. Never moves the thread's first or last time. */
void ember_call_writer_set_state (EmberCallWriter *self, gint64 time_ns, EmberState state);

/* In place of ember_call_writer_add_cpu(): the file does not say how much of the stretch was on the CPU. */
void ember_call_writer_add_unknown_cpu (EmberCallWriter *self);

/* How the times of neighbouring events relate, which shows whether they were made from samples. */
typedef struct
{
  guint64 n_events;
  guint64 n_simultaneous; /* at the time of the one before */
  guint64 n_leaves;       /* calls without callees */
  guint64 n_empty_leaves; /* those of no length */
} EmberEventTiming;

/* Adds the writer's first events to @timing. */
void ember_call_writer_survey (const EmberCallWriter *self, EmberEventTiming *timing);

/* The depth of the innermost open call of @key, or 0. Walks down from the top. */
guint32 ember_call_writer_find (const EmberCallWriter *self, guint64 key);

/*< private >*/
guint32 ember_call_writer_add_node (EmberCallWriter *self, guint64 key);
void ember_call_writer_add_cpu_column (EmberCallWriter *self);

static inline void
ember_call_writer_emit (EmberCallWriter *self, gint64 time_ns, EmberOp op)
{
  if (G_UNLIKELY (time_ns < self->time_ns))
    {
      time_ns = self->time_ns;
      self->n_raised++;
    }

  ember_track_builder_append (&self->track_builder, time_ns, ember_row_pack (self->top, self->state, op));
  self->time_ns = self->last_event_ns = time_ns;
  self->n_event_rows = self->track_builder.n_rows;
}

static inline void
ember_call_writer_push (EmberCallWriter *self, guint64 key)
{
  guint32 child = ember_trie_find (&self->calls, self->top, key);

  self->top = G_LIKELY (child != 0) ? child : ember_call_writer_add_node (self, key);
  self->depth++;
}

static inline void
ember_call_writer_pop (EmberCallWriter *self)
{
  self->top = self->calls.nodes[self->top].parent;
  self->depth--;
}

/*< public >*/
static inline guint32
ember_call_writer_get_depth (const EmberCallWriter *self)
{
  return self->depth;
}

/* The key of the innermost open call. There must be one. */
static inline guint64
ember_call_writer_get_top (const EmberCallWriter *self)
{
  return self->calls.nodes[self->top].key;
}

static inline void
ember_call_writer_enter (EmberCallWriter *self, gint64 time_ns, guint64 key)
{
  ember_call_writer_push (self, key);
  ember_call_writer_emit (self, time_ns, EMBER_OP_ENTER);
}

/* Ends the innermost open call. There must be one. */
static inline void
ember_call_writer_leave (EmberCallWriter *self, gint64 time_ns)
{
  ember_call_writer_pop (self);
  ember_call_writer_emit (self, time_ns, EMBER_OP_LEAVE);
}

/* Adds CPU time to the stretch since the last event. */
static inline void
ember_call_writer_add_cpu (EmberCallWriter *self, gint64 cpu_ns)
{
  gint64 *weight;

  if (self->n_event_rows == 0 || cpu_ns < 0)
    return;
  if (G_UNLIKELY (self->track_builder.columns->len == 0))
    ember_call_writer_add_cpu_column (self);

  /* The builder refuses a sum this large. */
  weight = &ember_track_builder_get_column (&self->track_builder, 0)[self->n_event_rows - 1];
  if (G_UNLIKELY (__builtin_add_overflow (*weight, cpu_ns, weight)))
    *weight = G_MAXINT64;
}
