/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the events of a chunk. Samples come in millions, so they are decoded at once, which needs no builder
 * and can be done for several chunks in parallel. Of the other events only the places are kept. */

#pragma once

#include "ember-jfr-chunk.h"

typedef struct
{
  gint64 time_ns;
  gint64 weight; /* bytes allocated, CPU time in nanoseconds, or else a number of samples */
  EmberJfrEventKind kind;

  /* Entries of the chunk. */
  guint32 thread;
  guint32 stack;
  guint32 detail; /* the class that was allocated, or else the thread's state */
} EmberJfrSampleEvent;

typedef struct
{
  const EmberJfrType *type;
  gint64 start_ns;
  gint64 end_ns;
  EmberJfrObject fields;
} EmberJfrEvent;

/* Zero it before the first use. */
typedef struct
{
  guint kinds; /* a bit for each kind of sample that the chunk has */
  EmberJfrSampleEvent *samples;
  gsize n_samples;
  gsize n_others;
  guint64 n_malformed;
  guint64 n_unread;    /* events of other kinds that have a stack */
  gboolean ends_early; /* at something that is no record */

  /*< private >*/
  EmberBuffer sample_buffer;
  EmberBuffer others;
} EmberJfrRecords;

/* Replaces the content with the events of @chunk that are of a known kind. */
void ember_jfr_records_find (EmberJfrRecords *self, const EmberJfrChunk *chunk, EmberJob *job);
void ember_jfr_records_clear (EmberJfrRecords *self);

/* One of the events that are no samples. */
void ember_jfr_records_open (const EmberJfrRecords *self, const EmberJfrChunk *chunk, gsize index,
                             EmberJfrEvent *event);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberJfrRecords, ember_jfr_records_clear)
