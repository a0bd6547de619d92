/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-index.h"

#define EMBER_INDEX_FAN_OUT 4

typedef struct
{
  GArray *bounds;    /* gsize: block i has the rows from bounds[i] up to bounds[i + 1] */
  GPtrArray *levels; /* of GPtrArray: summary i of level l sums up EMBER_INDEX_FAN_OUT^l blocks, or is NULL */
} EmberTrackIndex;

struct _EmberIndex
{
  EmberTrackIndex *tracks;
  guint32 n_tracks;
  gsize size;
};

static inline gsize
ember_track_index_get_bound (const EmberTrackIndex *self, gsize block)
{
  return g_array_index (self->bounds, gsize, block);
}

static inline const EmberBlockSummary *
ember_track_index_get_summary (const EmberTrackIndex *self, guint level, gsize index)
{
  const GPtrArray *summaries = level < self->levels->len ? g_ptr_array_index (self->levels, level) : NULL;

  return summaries != NULL && index < summaries->len ? g_ptr_array_index (summaries, index) : NULL;
}

/* Appends the largest summaries that make up these blocks. */
void ember_track_index_split (const EmberTrackIndex *self, gsize first, gsize end, GArray *pieces);
