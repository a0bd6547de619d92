/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A track as the views over time see it: every row is a stretch with a stack and a state, and
 * keeps some frames of the row before. Running totals and minima by block answer for long runs of rows at
 * once. Times here are on the track's clock. */

#pragma once

#include "ember-stack-map.h"
#include "ember-stack-stats.h"

/* In rows. */
#define EMBER_TIME_BLOCK ((gsize) 256)
#define EMBER_TIME_SUPERBLOCK (EMBER_TIME_BLOCK * EMBER_TIME_BLOCK)

typedef struct
{
  const EmberTrack *track;
  const EmberStack *stacks;
  const EmberStackId *jumps;
  const EmberStackMap *map; /* from the stacks of the rows to `stacks`; NULL if they are the same */
  guint32 max_depth;
  gsize size;

  /*< private >*/
  EmberSource reach; /* of samples: how long each stands for */
  gboolean has_unknown_state;
  const guint8 *idle_states;      /* of the map, for this thread; may be NULL */
  const guint8 *uncounted_states; /* by stack: those that the totals leave out; may be NULL */
  const gint64 *split;            /* of rows that are partly off the CPU: the part on it */
  guint32 *kept;                  /* by row, where the row's operation does not tell */
  gint64 *starts;                 /* by block: the time of its first row */
  EmberWeight *totals;            /* by block: of all rows before it; NULL in the index of a chart */
  guint32 *min_kept[2];           /* by block, and by block of blocks */
} EmberTrackTimeIndex;

/* For each stack an ancestor, such that any ancestor is a logarithmic number of such jumps and of single
 * steps away. Free it with g_free(). */
EmberStackId *ember_track_time_index_make_jumps (const EmberStack *stacks, guint32 n_stacks);

/* Its totals leave out @idle, which may be NULL. FALSE if the job fails; it must be cleared either way. */
gboolean ember_track_time_index_init (EmberTrackTimeIndex *self, const EmberProfile *profile,
                                      const EmberTrack *track, const EmberStackId *jumps,
                                      const EmberIdle *idle, EmberJob *job);
void ember_track_time_index_clear (EmberTrackTimeIndex *self);

/* The same rows with the stacks of @map. It owns nothing, and answers only for single rows, until it is
 * summarized. */
EmberTrackTimeIndex ember_track_time_index_map (const EmberTrackTimeIndex *self, const EmberStackMap *map,
                                                const EmberStackId *jumps);

/* Reads all rows, for the functions that answer for many at once. FALSE if the job fails. */
gboolean ember_track_time_index_summarize (EmberTrackTimeIndex *self, EmberJob *job);

/* The deepest stack that both begin with. */
EmberStackId ember_track_time_index_find_common_stack (const EmberTrackTimeIndex *self, EmberStackId a,
                                                       EmberStackId b);

/* The ancestor of @stack at @depth, or itself if it is no deeper. */
EmberStackId ember_track_time_index_climb (const EmberTrackTimeIndex *self, EmberStackId stack,
                                           guint32 depth);

/* The last row at or before @time_ns; 0 if there is none. */
gsize ember_track_time_index_find_row (const EmberTrackTimeIndex *self, gint64 time_ns);

/* The same, or a row up to @slack_ns later that ends a block. Such a row is found, and the rows up to it are
 * summed up, without reading any of them. */
gsize ember_track_time_index_find_row_roughly (const EmberTrackTimeIndex *self, gint64 time_ns,
                                               gint64 slack_ns);

/* When the row's stretch ends: at the next row, or sooner for a sample. */
gint64 ember_track_time_index_get_end (const EmberTrackTimeIndex *self, gsize row);

/* The time in each state of that stretch, which is @length_ns long. */
EmberWeight ember_track_time_index_weigh_row (const EmberTrackTimeIndex *self, gsize row, gint64 length_ns);

/* A place in the track, with the time in each state up to there. Start from all zeroes. */
typedef struct
{
  gsize row;
  EmberWeight total;
} EmberTrackTimeIndexCursor;

/* The time in each state, with a stack, before @time_ns. With one cursor, times must not fall. */
EmberWeight ember_track_time_index_sum_until (const EmberTrackTimeIndex *self,
                                              EmberTrackTimeIndexCursor *cursor, gint64 time_ns);

/* The same, or before a time up to @slack_ns earlier, for which no row has to be read. */
EmberWeight ember_track_time_index_sum_roughly_until (const EmberTrackTimeIndex *self,
                                                      EmberTrackTimeIndexCursor *cursor, gint64 time_ns,
                                                      gint64 slack_ns);

/* The fewest frames that any of these rows keeps. */
guint32 ember_track_time_index_get_min_kept (const EmberTrackTimeIndex *self, gsize first, gsize end);

/* When the frame at @depth of the row's stack came, and when it went. */
void ember_track_time_index_find_ends (const EmberTrackTimeIndex *self, gsize row, guint32 depth,
                                       gint64 *start_ns, gint64 *end_ns);

/* Where the map takes a row whose stack may be idle, or belong to the code that waited. */
EmberStackId ember_track_time_index_map_wait (const EmberTrackTimeIndex *self, gsize row);

static inline EmberStackId
ember_track_time_index_get_stack (const EmberTrackTimeIndex *self, gsize row)
{
  EmberStackId stack = ember_row_get_stack (self->track->rows[row]);

  if (self->map == NULL)
    return stack;
  if ((self->idle_states != NULL && self->idle_states[stack] != 0)
      || ember_waiters_get_moved_states (&self->map->waiters, stack) != 0)
    return ember_track_time_index_map_wait (self, row);

  return self->map->places[stack];
}

/* Of calls whose stacks are mapped. Between two calls the caller always has a row, so equal frames in two
 * rows are one call. */
static inline guint32
ember_track_time_index_get_kept_of_mapped (const EmberTrackTimeIndex *self, gsize row)
{
  EmberStackId before = row > 0 ? ember_track_time_index_get_stack (self, row - 1) : EMBER_STACK_EMPTY;
  EmberStackId after = ember_track_time_index_get_stack (self, row);
  EmberStackId outer = MIN (before, after);

  if (before != after && self->stacks[MAX (before, after)].parent != outer)
    outer = ember_track_time_index_find_common_stack (self, before, after);

  return self->stacks[outer].depth;
}

/* How many frames, from the root, go on from the row before. */
static inline guint32
ember_track_time_index_get_kept (const EmberTrackTimeIndex *self, gsize row)
{
  EmberOp op = ember_row_get_op (self->track->rows[row]);

  if (self->kept != NULL)
    return self->kept[row];
  if (self->map != NULL)
    return ember_track_time_index_get_kept_of_mapped (self, row);

  return self->stacks[ember_track_time_index_get_stack (self, row)].depth
         - (op == EMBER_OP_ENTER || op == EMBER_OP_PUT_BACK);
}
