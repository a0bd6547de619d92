/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The range index, for one metric, CPU filter and idle time: summaries of blocks of rows, and summaries of
 * summaries. A stretch of rows is then a few summaries and two partial blocks, so its cost follows the number
 * of distinct stacks, not of events. Immutable and reference-counted. */

#pragma once

#include "ember-block-summary.h"
#include "ember-idle.h"
#include "ember-job.h"

typedef struct _EmberIndex EmberIndex;

typedef struct
{
  gsize step_rows;           /* a block is a whole number of these */
  double bytes_per_row;      /* a block grows until its summary is no larger than this */
  gsize min_diverse_entries; /* a summary with fewer is never diverse */
} EmberIndexTuning;

/* NULL if the job fails. @idle may be NULL. Only tests pass a @tuning. */
EmberIndex *ember_index_new (const EmberProfile *profile, guint32 metric, EmberCpuFilter cpu,
                             const EmberIdle *idle, const EmberIndexTuning *tuning, EmberJob *job);
EmberIndex *ember_index_ref (EmberIndex *self);
void ember_index_unref (EmberIndex *self);
gsize ember_index_get_size (const EmberIndex *self);

/* Rows that can be scanned apart from their neighbours, and joined to them afterwards. */
typedef struct
{
  gsize first;
  gsize end;
  const EmberBlockSummary *summary; /* that stands for the rows, or NULL */
} EmberPiece;

/* Appends to @pieces the fewest that make up these rows of the profile's track number @track. They borrow
 * from @self, which may be NULL. */
void ember_index_split (const EmberIndex *self, guint32 track, gsize first, gsize end, GArray *pieces);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberIndex, ember_index_unref)
