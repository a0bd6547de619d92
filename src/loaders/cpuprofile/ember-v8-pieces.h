/* SPDX-License-Identifier: GPL-3.0-or-later */

/* In a trace, a V8 profile comes in pieces: an event that starts it, and chunks of nodes and samples. */

#pragma once

#include "ember-v8-samples.h"

typedef enum
{
  EMBER_V8_PIECE_WHOLE,
  EMBER_V8_PIECE_START,
  EMBER_V8_PIECE_CHUNK,
} EmberV8PieceKind;

typedef struct
{
  EmberV8PieceKind kind;
  gint64 time_ns; /* may be EMBER_JSON_MISSING */
  guint32 thread; /* an index of the caller's */
  guint64 id;     /* of its profile, within its process */
  guint64 process;
  EmberV8Profile *content;
} EmberV8Piece;

/* An array of them, which frees their contents. */
GArray *ember_v8_pieces_new (void);

/* Reads the value of an event's argument "data", or nothing if @json is NULL. NULL if it is malformed. */
EmberV8Profile *ember_v8_read_piece (EmberJson *json, EmberStrings *strings);

/* Returns for each of @n_threads an array of EmberV8Sample in time order, or NULL. Adds to @counts. */
GPtrArray *ember_v8_join_pieces (GArray *pieces, guint n_threads, EmberBuilder *builder,
                                 EmberV8Counts *counts);

/* The samples of @thread in such a result. */
GArray *ember_v8_ensure_samples (GPtrArray *by_thread, guint32 thread);
