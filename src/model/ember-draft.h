/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A draft is a track while it is being written. Only the writers and the builder use it. */

#pragma once

#include "ember-job.h"
#include "ember-track.h"

typedef struct
{
  guint32 metric;
  EmberSourceKind kind;
  guint column;
  gint64 constant;
} EmberDraftSource;

typedef struct
{
  EmberSlab weights;
  guint scale;
} EmberDraftColumn;

typedef struct
{
  EmberRow *rows;
  gsize n_rows;
  gsize room;      /* rows that fit before ember_draft_make_room() must run again */
  gint64 epoch_ns; /* the base of the last epoch */

  EmberJob *job;
  EmberTrackKind kind;
  guint32 thread;
  gboolean on_timeline;
  gboolean unsorted;
  guint time_scale; /* times are in units of 10^-time_scale */
  guint states;     /* a bit for each that was written */
  EmberSlab row_slab;
  EmberSlab epochs;
  gsize n_epochs;
  GArray *columns;      /* EmberDraftColumn */
  GArray *sources;      /* EmberDraftSource */
  guint32 *stack_map;   /* if set, rows hold the writer's own ids, and this gives the profile's */
  GDestroyNotify clear; /* for what the writer adds to the draft */
} EmberDraft;

EmberDraft *ember_draft_new (gsize size, EmberJob *job, EmberTrackKind kind, guint32 thread);
void ember_draft_free (EmberDraft *self);

guint ember_draft_add_column (EmberDraft *self);
void ember_draft_add_source (EmberDraft *self, const EmberDraftSource *source);

/* Multiplies a column so that it is in units of 10^-scale; a lower @scale than it has changes nothing. */
void ember_draft_raise_scale (EmberDraft *self, guint column, guint scale);

/* Fails the job for a time beyond EMBER_MAX_MAGNITUDE, and returns one within it. */
gint64 ember_draft_check_time (EmberJob *job, gint64 time_ns);

/* Readies the draft for a row at @time_ns. FALSE if the job has failed. */
gboolean ember_draft_make_room (EmberDraft *self, gint64 time_ns);

/* Inserts @count rows before the first, at its time. The caller fills in their words. */
gboolean ember_draft_prepend (EmberDraft *self, gsize count);
void ember_draft_truncate (EmberDraft *self, gsize n_rows);

/* Sorts the rows and applies the stack map. Drafts can be sealed in parallel. */
void ember_draft_seal (EmberDraft *self);

/* The rows so far; valid until the draft changes. */
EmberTrack ember_draft_view (EmberDraft *self);

static inline gint64 *
ember_draft_get_column (EmberDraft *self, guint column)
{
  return g_array_index (self->columns, EmberDraftColumn, column).weights.data;
}

static inline gboolean
ember_draft_append (EmberDraft *self, gint64 time_ns, guint32 word)
{
  if (G_UNLIKELY (self->n_rows == self->room || time_ns - (guint32) time_ns != self->epoch_ns)
      && !ember_draft_make_room (self, time_ns))
    return FALSE;

  self->rows[self->n_rows++] = (EmberRow){ (guint32) time_ns, word };
  return TRUE;
}
