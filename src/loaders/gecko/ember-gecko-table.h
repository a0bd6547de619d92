/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A table of numbers in either of Firefox's layouts: rows under a schema, or one array for each column.
 *
 * The schema may come after the rows, so a cell is read before its meaning is known. All are therefore kept
 * in millionths, which for a time in milliseconds is nanoseconds. */

#pragma once

#include "ember-json-document.h"

#define EMBER_GECKO_DECIMALS 6
#define EMBER_GECKO_ONE 1000000

/* Only within `columns`; see ember_gecko_table_is_broken(). */
#define EMBER_GECKO_BROKEN_CELL (EMBER_JSON_MISSING + 1)

/* The columns that are used, of all tables. */
typedef enum
{
  EMBER_GECKO_ADDRESS,
  EMBER_GECKO_CATEGORY,
  EMBER_GECKO_COUNT,
  EMBER_GECKO_CPU_DELTA,
  EMBER_GECKO_END_TIME,
  EMBER_GECKO_FILE_NAME,
  EMBER_GECKO_FRAME,
  EMBER_GECKO_FUNC,
  EMBER_GECKO_IMPLEMENTATION,
  EMBER_GECKO_INLINE_DEPTH,
  EMBER_GECKO_LIB,
  EMBER_GECKO_LINE,
  EMBER_GECKO_LINE_NUMBER,
  EMBER_GECKO_LOCATION,
  EMBER_GECKO_NAME,
  EMBER_GECKO_PHASE,
  EMBER_GECKO_PREFIX,
  EMBER_GECKO_PREFIX_OFFSET,
  EMBER_GECKO_RESOURCE,
  EMBER_GECKO_SOURCE,
  EMBER_GECKO_SOURCE_NAME,
  EMBER_GECKO_STACK,
  EMBER_GECKO_START_TIME,
  EMBER_GECKO_TIME,
  EMBER_GECKO_TIME_DELTA,
  EMBER_GECKO_WEIGHT,
  EMBER_GECKO_N_COLUMNS
} EmberGeckoColumn;

typedef enum
{
  EMBER_GECKO_WEIGHS_SAMPLES,
  EMBER_GECKO_WEIGHS_MILLISECONDS,
  EMBER_GECKO_WEIGHS_BYTES,
} EmberGeckoWeighing;

/* All zero is an empty table. */
typedef struct
{
  GArray *columns[EMBER_GECKO_N_COLUMNS]; /* gint64; NULL if the table lacks it, and may be short */
  guint n_rows;
  EmberGeckoWeighing weighing;
  gboolean is_ragged; /* it has an array for each column, and their lengths differ */
} EmberGeckoTable;

/* Replaces the content. */
void ember_gecko_table_read (EmberGeckoTable *self, EmberJson *json, EmberJob *job);

/* The same for a table that others refer to by row. Rows whose numbers are unknown are broken. */
void ember_gecko_table_read_indexed (EmberGeckoTable *self, EmberJson *json, EmberJob *job);
void ember_gecko_table_clear (EmberGeckoTable *self);

/* Passes over a table, and returns only its number of rows. */
guint64 ember_gecko_table_count_rows (EmberJson *json);

/* EMBER_JSON_MISSING for null, for a broken cell, and for any place outside the table. */
gint64 ember_gecko_table_get (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row);

/* Whether the JSON of a cell is malformed, or its column ends early. Unlike null, that has no default. */
gboolean ember_gecko_table_is_broken (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row);

/* A cell as a whole number; EMBER_NONE if it is missing or negative, and outside any table if it is broken.
 */
guint32 ember_gecko_table_get_index (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row);

/* Moves @clock_ns, which starts at 0, to the time of @row. FALSE if that has none. */
gboolean ember_gecko_table_step_time (const EmberGeckoTable *self, guint32 row, gint64 *clock_ns);
