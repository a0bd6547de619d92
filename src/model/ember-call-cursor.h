/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A quicker way to feed an EmberCallWriter, for binary formats whose load is little else. A cursor is a local
 * copy of the writer's position, which so stays in registers. It takes only entries and exits that need no
 * repair; the loader ends the cursor and gives any other event to the writer. */

#pragma once

#include "ember-call-writer.h"

/* In items of an array. The processor alone does not fetch new memory early enough. */
#define EMBER_CALL_CURSOR_PREFETCH 32

typedef struct
{
  /*< private >*/
  EmberCallWriter *writer;
  EmberRow *rows;
  gint64 *cpu_ns; /* by row, or NULL */
  gsize n_rows;
  gsize room;
  gint64 time_ns;
  gint64 end_ns;
  guint32 top;
  guint32 depth;
  EmberState state;
} EmberCallCursor;

/*< private >*/
static inline guint32
ember_call_cursor_ensure_callee (const EmberCallCursor *self, guint64 key)
{
  EmberCallWriter *writer = self->writer;
  guint32 callee = ember_trie_find (&writer->calls, self->top, key);

  if (callee != 0)
    return callee;

  __builtin_prefetch (writer->calls.nodes + writer->calls.n_nodes + EMBER_CALL_CURSOR_PREFETCH, 1);
  writer->top = self->top;
  return ember_call_writer_add_node (writer, key);
}

static inline const EmberTrieNode *
ember_call_cursor_get_node (const EmberCallCursor *self, guint32 id)
{
  return &self->writer->calls.nodes[id];
}

static inline void
ember_call_cursor_emit (EmberCallCursor *self, gint64 time_ns, EmberOp op)
{
  __builtin_prefetch (self->rows + self->n_rows + EMBER_CALL_CURSOR_PREFETCH, 1);
  self->rows[self->n_rows++] = (EmberRow){ (guint32) time_ns, ember_row_pack (self->top, self->state, op) };
  self->time_ns = time_ns;
}

/*< public >*/

/* The cursor takes times before @end_ns. Do not use @writer until ember_call_cursor_end(). */
static inline EmberCallCursor
ember_call_cursor_begin (EmberCallWriter *writer, gint64 end_ns)
{
  EmberTrackBuilder *track = &writer->track_builder;

  return (EmberCallCursor){
    .writer = writer,
    .rows = track->rows,
    .cpu_ns = track->columns->len > 0 ? ember_track_builder_get_column (track, 0) : NULL,
    .n_rows = track->n_rows,
    .room = track->n_rows > 0 ? track->room : 0,
    .time_ns = writer->time_ns,
    .end_ns = MIN (end_ns, track->epoch_ns + G_MAXUINT32),
    .top = writer->top,
    .depth = writer->depth,
    .state = writer->state,
  };
}

static inline void
ember_call_cursor_end (const EmberCallCursor *self)
{
  EmberCallWriter *writer = self->writer;

  if (self->n_rows == writer->track_builder.n_rows)
    return;

  writer->track_builder.n_rows = writer->n_event_rows = self->n_rows;
  writer->time_ns = writer->last_event_ns = self->time_ns;
  writer->top = self->top;
  writer->depth = self->depth;
}

/* Whether the cursor takes an event at @time_ns. Ask before each. */
static inline gboolean
ember_call_cursor_can_add (const EmberCallCursor *self, gint64 time_ns)
{
  return self->n_rows < self->room && time_ns >= self->time_ns && time_ns < self->end_ns;
}

static inline guint32
ember_call_cursor_get_depth (const EmberCallCursor *self)
{
  return self->depth;
}

/* Whether the innermost open call is one of @key. */
static inline gboolean
ember_call_cursor_is_in (const EmberCallCursor *self, guint64 key)
{
  return self->depth > 0 && ember_call_cursor_get_node (self, self->top)->key == key;
}

static inline void
ember_call_cursor_enter (EmberCallCursor *self, gint64 time_ns, guint64 key)
{
  self->top = ember_call_cursor_ensure_callee (self, key);
  self->depth++;
  __builtin_prefetch (
      ember_call_cursor_get_node (self, ember_call_cursor_get_node (self, self->top)->last_child));
  ember_call_cursor_emit (self, time_ns, EMBER_OP_ENTER);
}

/* Ends the innermost open call. There must be one. */
static inline void
ember_call_cursor_leave (EmberCallCursor *self, gint64 time_ns)
{
  self->top = ember_call_cursor_get_node (self, self->top)->parent;
  self->depth--;
  ember_call_cursor_emit (self, time_ns, EMBER_OP_LEAVE);
}

/* It can once the writer has been given some CPU time. */
static inline gboolean
ember_call_cursor_can_set_cpu (const EmberCallCursor *self)
{
  return self->cpu_ns != NULL;
}

/* The CPU time of the stretch since the last event, for a writer whose state is never set. */
static inline void
ember_call_cursor_set_cpu (EmberCallCursor *self, gint64 cpu_ns)
{
  __builtin_prefetch (self->cpu_ns + self->n_rows + EMBER_CALL_CURSOR_PREFETCH, 1);
  self->cpu_ns[self->n_rows - 1] = cpu_ns;
}
