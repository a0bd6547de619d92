/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The columns that a table can have. All that sets one apart is in its descriptor. */

#pragma once

#include "ember-query.h"

typedef enum
{
  EMBER_COLUMN_NONE,
  EMBER_COLUMN_NAME,
  EMBER_COLUMN_UNIQUE_NAME,
  EMBER_COLUMN_GROUP,
  EMBER_COLUMN_FILE,
  EMBER_COLUMN_MODULE,
  EMBER_COLUMN_BEFORE,
  EMBER_COLUMN_AFTER,
  EMBER_COLUMN_CHANGE,
  EMBER_COLUMN_GROWTH,
  EMBER_COLUMN_NOISE,
  EMBER_COLUMN_TOTAL_BEFORE,
  EMBER_COLUMN_TOTAL_AFTER,
  EMBER_COLUMN_TOTAL_CHANGE,
  EMBER_COLUMN_TOTAL_GROWTH,
  EMBER_COLUMN_TOTAL_NOISE,
  EMBER_COLUMN_SELF,
  EMBER_COLUMN_TOTAL,
  EMBER_COLUMN_ON_CPU,
  EMBER_COLUMN_OFF_CPU,
  EMBER_COLUMN_RUNNING,
  EMBER_COLUMN_SYSCALL,
  EMBER_COLUMN_INTERRUPTED,
  EMBER_COLUMN_WAIT_CPU,
  EMBER_COLUMN_BLOCKED,
  EMBER_COLUMN_UNKNOWN,
  EMBER_COLUMN_CALLS,
  EMBER_COLUMN_MIN,
  EMBER_COLUMN_MAX,
  EMBER_COLUMN_MEAN,
  EMBER_COLUMN_STDDEV,
  EMBER_N_COLUMNS
} EmberColumn;

/* What its cells hold. */
typedef enum
{
  EMBER_CELL_TEXT,
  EMBER_CELL_WEIGHT,
  EMBER_CELL_AVERAGE, /* a weight that need not be whole */
  EMBER_CELL_COUNT,
  EMBER_CELL_SIDE,   /* one side of a comparison, as its scaling gives it */
  EMBER_CELL_CHANGE, /* the difference of two such */
  EMBER_CELL_GROWTH, /* that as a fraction of the first */
  EMBER_CELL_NOISE,  /* whether it lies within sampling noise */
} EmberCellKind;

typedef enum
{
  EMBER_COLUMN_IS_COMPARED = 1 << 0,
  EMBER_COLUMN_IS_OF_TOTAL = 1 << 1, /* callees are included */
  EMBER_COLUMN_HAS_SHARE = 1 << 2,   /* is shown with its share of the whole */
  EMBER_COLUMN_NEEDS_STATES = 1 << 3,
  EMBER_COLUMN_NEEDS_CALLS = 1 << 4,
  EMBER_COLUMN_IS_ONE_STATE = 1 << 5,
  EMBER_COLUMN_IS_DETAIL = 1 << 6, /* people see it only if they ask for it */
} EmberColumnFlags;

typedef struct
{
  const char *id;    /* for programs: "self", "off_cpu", "total_change" */
  const char *title; /* untranslated; NULL for a column that only programs get */
  EmberCellKind kind;
  EmberColumnFlags flags;
  guint states; /* a bit for each EmberState whose weight it sums, or 0 */
} EmberColumnInfo;

extern const EmberColumnInfo ember_columns[EMBER_N_COLUMNS];

/* The orders in which people and programs get them. Both end in EMBER_COLUMN_NONE. Scripts read CSV by
 * position, so a new column goes to the end of the second. */
extern const EmberColumn ember_columns_for_people[];
extern const EmberColumn ember_columns_for_programs[];

static inline const char *
ember_column_get_id (EmberColumn column)
{
  return ember_columns[column].id;
}

static inline gboolean
ember_column_has (EmberColumn column, EmberColumnFlags flags)
{
  return (ember_columns[column].flags & flags) != 0;
}

static inline gboolean
ember_column_is_text (EmberColumn column)
{
  return ember_columns[column].kind == EMBER_CELL_TEXT;
}

static inline gboolean
ember_column_is_change (EmberColumn column)
{
  return ember_columns[column].kind == EMBER_CELL_CHANGE;
}
