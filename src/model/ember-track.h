/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A track is what one thread did, as rows in time order. Times are nanoseconds on the file's own clock. */

#pragma once

#include "ember-buffer.h"
#include "ember-labels.h"

/* A path from the root in the profile's tree. A parent's id is below its children's. */
typedef guint32 EmberStackId;

/* No function at all. Time and weight on it belong to nothing. */
#define EMBER_STACK_EMPTY 0

typedef enum
{
  EMBER_STATE_RUNNING,
  EMBER_STATE_SYSCALL,
  EMBER_STATE_INTERRUPTED,
  EMBER_STATE_WAIT_CPU, /* this and the next two are off the CPU */
  EMBER_STATE_BLOCKED,
  EMBER_STATE_OFF_CPU, /* the file does not say why */
  EMBER_STATE_UNKNOWN, /* neither on nor off it: the file tells that of other time, but not of this */
  EMBER_N_STATES
} EmberState;

typedef enum
{
  /* Each row lasts until the next, and is one frame away from the row before at most. The first row starts
   * from the empty stack and the last ends on it. */
  EMBER_TRACK_CALLS,
  /* Each row lasts until the next, with any stack. The last has the empty stack. */
  EMBER_TRACK_SPANS,
  /* Each row is an instant: wholly in a range, or out of it. */
  EMBER_TRACK_SAMPLES,
} EmberTrackKind;

/* What a row of a call track does. Rows of other tracks all have EMBER_OP_NONE. */
typedef enum
{
  EMBER_OP_NONE,  /* only the state changes */
  EMBER_OP_ENTER, /* the top frame of this row's stack begins */
  EMBER_OP_LEAVE, /* the top frame of the previous row's stack ends */
  /* A call that outlives its caller is lifted off the stack, and put back once the caller has left. All of
   * that happens at one instant; calls are put back in the reverse order of lifting. */
  EMBER_OP_LIFT,
  EMBER_OP_PUT_BACK,
} EmberOp;

typedef enum
{
  EMBER_SOURCE_NONE,           /* the track has no part in the metric */
  EMBER_SOURCE_ELAPSED,        /* the time until the next row */
  EMBER_SOURCE_ELAPSED_ON_CPU, /* the same, but nothing for a row that is off the CPU */
  EMBER_SOURCE_ELAPSED_SPLIT,  /* the same; as much of it as `column` says was on the CPU, and the rest was
                                * off it, unless the row's state is unknown */
  EMBER_SOURCE_COLUMN,         /* `column` has the weight of each row */
  EMBER_SOURCE_CONSTANT,       /* each row weighs `constant` */
} EmberSourceKind;

/* Where a track's weights in one metric come from. */
typedef struct
{
  EmberSourceKind kind;
  const gint64 *column;
  gint64 constant;
  gboolean has_unknown_state; /* the rows' states do not count: only other tracks have real ones */
} EmberSource;

/* A call that was still open when its thread's recording ended. The track ends it there. */
typedef struct
{
  EmberStackId stack;
  gsize first_row; /* from here on the top frame of `stack` is this call */
} EmberUnfinishedCall;

typedef struct
{
  guint32 time_low; /* the rest of the time is in the row's epoch */
  guint32 word;     /* stack << 6 | state << 3 | op */
} EmberRow;

#define EMBER_NO_ROW G_MAXSIZE

/* The labels of a sample, or of the call that a row enters. */
typedef struct
{
  gsize row;
  const EmberLabels *labels;
} EmberRowLabels;

/* A run of rows whose times differ only in the low 32 bits. */
typedef struct
{
  gsize first_row;
  gint64 base_ns;
} EmberEpoch;

typedef struct
{
  EmberTrackKind kind;
  guint32 thread;
  gboolean on_timeline; /* FALSE: the times are all 0, or on a clock that only this thread has */
  const EmberRow *rows;
  gsize n_rows;             /* at least 1 */
  const EmberEpoch *epochs; /* followed by one more, whose first_row is n_rows */
  gsize n_epochs;
  const EmberSource *sources;            /* by metric */
  const EmberUnfinishedCall *unfinished; /* sorted by stack */
  gsize n_unfinished;
  const EmberRowLabels *labels; /* only of the rows that have any, in their order */
  gsize n_labels;
} EmberTrack;

#define EMBER_ROW_STACK_SHIFT 6
#define EMBER_ROW_STATE_SHIFT 3

static inline EmberStackId
ember_row_get_stack (EmberRow row)
{
  return row.word >> EMBER_ROW_STACK_SHIFT;
}

static inline EmberState
ember_row_get_state (EmberRow row)
{
  return (row.word >> EMBER_ROW_STATE_SHIFT) & 7;
}

static inline EmberOp
ember_row_get_op (EmberRow row)
{
  return row.word & 7;
}

static inline guint32
ember_row_pack (EmberStackId stack, EmberState state, EmberOp op)
{
  return stack << EMBER_ROW_STACK_SHIFT | (guint32) state << EMBER_ROW_STATE_SHIFT | op;
}

static inline gboolean
ember_state_is_on_cpu (EmberState state)
{
  return state < EMBER_STATE_WAIT_CPU;
}

static inline gboolean
ember_state_is_off_cpu (EmberState state)
{
  return state >= EMBER_STATE_WAIT_CPU && state <= EMBER_STATE_OFF_CPU;
}

/* The state of the part of an EMBER_SOURCE_ELAPSED_SPLIT row that its column does not cover. */
static inline EmberState
ember_state_of_remainder (EmberState state)
{
  return state == EMBER_STATE_UNKNOWN ? state : EMBER_STATE_OFF_CPU;
}

/* A word for programs, such as "running", "wait_cpu" or "unknown". */
const char *ember_state_get_id (EmberState state);

/* The same for people, translated. */
const char *ember_state_get_label (EmberState state);

const EmberEpoch *ember_track_get_epoch (const EmberTrack *self, gsize row);
gint64 ember_track_get_time (const EmberTrack *self, gsize row);

/* The first row at or after @time_ns; n_rows if there is none. */
gsize ember_track_find_row (const EmberTrack *self, gint64 time_ns);

/* The first entry of `labels` at or after @row; n_labels if there is none. */
gsize ember_track_find_labels (const EmberTrack *self, gsize row);
const EmberLabels *ember_track_get_labels (const EmberTrack *self, gsize row);

/* The unfinished call that is the top frame of @stack, or NULL. */
const EmberUnfinishedCall *ember_track_find_unfinished (const EmberTrack *self, EmberStackId stack);

/* The part of a row's @weight from @from_ns to @to_ns into its @length_ns. Both ends round down, so that the
 * parts add up to the whole. */
gint64 ember_row_prorate (gint64 weight, gint64 from_ns, gint64 to_ns, gint64 length_ns);

/* The time of @row, for a walk in rising order that keeps its place in @epoch. Start that from
 * ember_track_get_epoch(). */
static inline gint64
ember_track_step_time (const EmberTrack *self, const EmberEpoch **epoch, gsize row)
{
  while (G_UNLIKELY (row >= (*epoch)[1].first_row))
    ++*epoch;
  return (*epoch)->base_ns + self->rows[row].time_low;
}
