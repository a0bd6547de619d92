/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A track while it is being written. Only the writers and the builder use it. */

#pragma once

#include "ember-job.h"
#include "ember-track.h"

typedef struct
{
  guint32 metric;
  EmberSourceKind kind;
  guint column;
  gint64 constant;
  gboolean is_stateless; /* its file, or its thread, does not say whether this was on the CPU */
} EmberTrackBuilderSource;

typedef struct
{
  EmberBuffer weights;
  guint scale;
  gint64 magnitude; /* once it is sealed: the sum of the weights without their signs, or G_MAXINT64 */
} EmberTrackBuilderColumn;

typedef struct
{
  EmberRow *rows;
  gsize n_rows;
  gsize room;      /* rows that fit before ember_track_builder_make_room() must run again */
  gint64 epoch_ns; /* the base of the last epoch */

  EmberJob *job;
  EmberTrackKind kind;
  guint32 thread;
  gboolean on_timeline;
  gboolean unsorted;
  gboolean has_estimated_calls;
  guint time_scale;            /* times are in units of 10^-time_scale */
  guint states;                /* a bit for each that was written */
  gboolean is_stateless;       /* nothing is known of this thread's states, whatever is known of others' */
  EmberBuffer unfinished_rows; /* gsize: the rows that end unfinished calls, in order */
  gsize n_unfinished;
  EmberBuffer labels; /* EmberRowLabels */
  gsize n_labels;
  EmberBuffer row_buffer;
  EmberBuffer epochs;
  gsize n_epochs;
  GArray *columns;      /* EmberTrackBuilderColumn */
  GArray *sources;      /* EmberTrackBuilderSource */
  guint32 *stack_map;   /* if set, rows hold the writer's own ids, and this gives the profile's */
  GDestroyNotify clear; /* for what the writer adds to the track builder */
} EmberTrackBuilder;

EmberTrackBuilder *ember_track_builder_new (gsize size, EmberJob *job, EmberTrackKind kind, guint32 thread);
void ember_track_builder_free (EmberTrackBuilder *self);

guint ember_track_builder_add_column (EmberTrackBuilder *self);
void ember_track_builder_add_source (EmberTrackBuilder *self, const EmberTrackBuilderSource *source);

/* Multiplies a column so that it is in units of 10^-scale; a lower @scale than it has changes nothing. */
void ember_track_builder_raise_scale (EmberTrackBuilder *self, guint column, guint scale);

/* Fails the job for a time beyond EMBER_MAX_MAGNITUDE, and returns one within it. */
gint64 ember_track_builder_check_time (EmberJob *job, gint64 time_ns);

/* Readies the track builder for a row at @time_ns. FALSE if the job has failed. */
gboolean ember_track_builder_make_room (EmberTrackBuilder *self, gint64 time_ns);

/* @row is not before one that has labels already. If it is that row, its labels are replaced. */
void ember_track_builder_label (EmberTrackBuilder *self, gsize row, const EmberLabels *labels);

/* Inserts @count rows before the first, at its time. The caller fills in their words. */
gboolean ember_track_builder_prepend (EmberTrackBuilder *self, gsize count);
void ember_track_builder_truncate (EmberTrackBuilder *self, gsize n_rows);

/* Sorts the rows, applies the stack map and sums the columns. Track builders can be sealed in parallel. */
void ember_track_builder_seal (EmberTrackBuilder *self);

/* The rows so far; valid until the track builder changes. */
EmberTrack ember_track_builder_view (EmberTrackBuilder *self);

static inline gint64 *
ember_track_builder_get_column (EmberTrackBuilder *self, guint column)
{
  return g_array_index (self->columns, EmberTrackBuilderColumn, column).weights.data;
}

static inline gboolean
ember_track_builder_append (EmberTrackBuilder *self, gint64 time_ns, guint32 word)
{
  if (G_UNLIKELY (self->n_rows == self->room || time_ns - (guint32) time_ns != self->epoch_ns)
      && !ember_track_builder_make_room (self, time_ns))
    return FALSE;

  self->rows[self->n_rows++] = (EmberRow){ (guint32) time_ns, word };
  return TRUE;
}
