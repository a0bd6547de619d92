/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A place among the rows of a track that is being written as Trace Event JSON, and what that row holds. */

#pragma once

#include "ember-open-calls.h"
#include "ember-row-weigher.h"
#include "ember-trace-calls-writer.h"

typedef struct
{
  EmberRowWeigher weigher;
  EmberRowWeigher cpu; /* its track is NULL where no metric has the CPU time of its calls */
  gboolean has_states;
  EmberRowRange row_range;
  gsize row;
  EmberOpenCalls calls; /* up to that row; only followed in a track of calls that has labels */
} EmberTraceCursor;

gint64 ember_trace_cursor_get_start (const EmberTraceCursor *self);
gint64 ember_trace_cursor_weigh_sample (const EmberTraceCursor *self);
gint64 ember_trace_cursor_get_length (const EmberTraceCursor *self);

/* The idle part of a row that the file splits into running and waiting. */
gint64 ember_trace_cursor_get_idle_part (const EmberTraceCursor *self);

EmberCallEnding ember_trace_cursor_get_ending (const EmberTraceCursor *self);

/* How much of the row, which lasts @length_ns, was on the CPU. Negative if unknown. */
gint64 ember_trace_cursor_get_cpu (const EmberTraceCursor *self, gint64 length_ns);

gboolean ember_trace_cursor_has_overlaps (const EmberTraceCursor *self);
