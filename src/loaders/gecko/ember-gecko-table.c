/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-table.h"

#include "ember-json-column.h"
#include "ember-numbers.h"

/* The widest real table has a quarter of this. */
#define MAX_POSITIONS 32
#define FILLERS_UNCHECKED 4096

static const gint64 broken_cell = EMBER_JSON_MISSING + 1;

static const char *const column_names[EMBER_GECKO_N_COLUMNS] = {
  [EMBER_GECKO_ADDRESS] = "address",
  [EMBER_GECKO_CATEGORY] = "category",
  [EMBER_GECKO_COUNT] = "count",
  [EMBER_GECKO_CPU_DELTA] = "threadCPUDelta",
  [EMBER_GECKO_END_TIME] = "endTime",
  [EMBER_GECKO_FILE_NAME] = "fileName",
  [EMBER_GECKO_FRAME] = "frame",
  [EMBER_GECKO_FUNC] = "func",
  [EMBER_GECKO_IMPLEMENTATION] = "implementation",
  [EMBER_GECKO_INLINE_DEPTH] = "inlineDepth",
  [EMBER_GECKO_LIB] = "lib",
  [EMBER_GECKO_LINE] = "line",
  [EMBER_GECKO_LINE_NUMBER] = "lineNumber",
  [EMBER_GECKO_LOCATION] = "location",
  [EMBER_GECKO_NAME] = "name",
  [EMBER_GECKO_PHASE] = "phase",
  [EMBER_GECKO_PREFIX] = "prefix",
  [EMBER_GECKO_PREFIX_OFFSET] = "prefixOffset",
  [EMBER_GECKO_RESOURCE] = "resource",
  [EMBER_GECKO_SOURCE] = "source",
  [EMBER_GECKO_SOURCE_NAME] = "filename",
  [EMBER_GECKO_STACK] = "stack",
  [EMBER_GECKO_START_TIME] = "startTime",
  [EMBER_GECKO_TIME] = "time",
  [EMBER_GECKO_TIME_DELTA] = "timeDeltas",
  [EMBER_GECKO_WEIGHT] = "weight",
};

/* A table of rows, kept by position until both its schema and its data are read. */
typedef struct
{
  EmberJob *job;
  GArray *cells[MAX_POSITIONS];
  guint positions[EMBER_GECKO_N_COLUMNS]; /* from 1; 0 if the schema lacks the column */
  guint n_rows;
  EmberJsonGaps gaps;
} Rows;

static EmberGeckoColumn
find_column (EmberSlice name)
{
  EmberGeckoColumn column = 0;

  while (column < EMBER_GECKO_N_COLUMNS && !ember_slice_equal (name, column_names[column]))
    column++;

  return column;
}

static GArray *
ensure_column (GArray **column)
{
  if (*column == NULL)
    *column = g_array_new (FALSE, FALSE, sizeof (gint64));

  return *column;
}

static void
read_schema (Rows *rows, EmberJson *json)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    {
      EmberGeckoColumn column = find_column (key);
      gint64 position = ember_json_read_bounded (json, 0);

      if (column < EMBER_GECKO_N_COLUMNS && position >= 0 && position < MAX_POSITIONS)
        rows->positions[column] = position + 1;
    }
}

static void
read_row (Rows *rows, EmberJson *json)
{
  static const gint64 missing = EMBER_JSON_MISSING;

  for (gsize position = 0; ember_json_next_item (json); position++)
    {
      gint64 value = ember_json_read_bounded (json, EMBER_GECKO_DECIMALS);
      GArray *cells;

      if (value == missing || position >= MAX_POSITIONS)
        continue;

      cells = ensure_column (&rows->cells[position]);
      /* A column is padded for all the short rows before this one, which can be many. */
      if (rows->n_rows - cells->len > FILLERS_UNCHECKED
          && !ember_job_reserve (rows->job, (rows->n_rows - cells->len) * sizeof missing))
        continue;

      while (cells->len < rows->n_rows)
        g_array_append_vals (cells, &missing, 1);
      g_array_append_val (cells, value);
    }

  rows->n_rows += ember_json_get_status (json) == EMBER_JSON_OK;
}

static void
break_cells (GArray *cells, guint first, guint end)
{
  for (guint row = first; cells != NULL && row < MIN (end, cells->len); row++)
    g_array_index (cells, gint64, row) = broken_cell;
}

static void
read_rows (Rows *rows, EmberJson *json)
{
  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    {
      guint mark = ember_json_mark (json);
      guint row = rows->n_rows;

      if (ember_json_enter_array (json))
        read_row (rows, json);
      else
        rows->n_rows++;

      if (ember_json_gaps_note (&rows->gaps, json, mark, row) != EMBER_JSON_INTACT)
        for (gsize position = 0; position < MAX_POSITIONS; position++)
          break_cells (rows->cells[position], row, row + 1);
    }
}

static void
adopt_rows (EmberGeckoTable *self, Rows *rows)
{
  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    if (rows->positions[column] != 0 && self->columns[column] == NULL)
      self->columns[column] = g_steal_pointer (&rows->cells[rows->positions[column] - 1]);

  for (gsize i = 0; i < MAX_POSITIONS; i++)
    g_clear_pointer (&rows->cells[i], g_array_unref);
  self->n_rows = MAX (self->n_rows, rows->n_rows);
}

static EmberGeckoWeighing
read_weighing (EmberJson *json)
{
  EmberSlice text = { "", 0 };

  ember_json_read_string (json, &text);
  if (ember_slice_equal (text, "tracing-ms"))
    return EMBER_GECKO_WEIGHS_MILLISECONDS;

  return ember_slice_equal (text, "bytes") ? EMBER_GECKO_WEIGHS_BYTES : EMBER_GECKO_WEIGHS_SAMPLES;
}

static EmberJsonGaps
read_column (EmberJson *json, GArray *cells)
{
  EmberJsonGaps gaps = { 0 };

  for (ember_json_enter_array (json); ember_json_next_item (json);)
    {
      guint mark = ember_json_mark (json);
      gint64 value = ember_json_read_bounded (json, EMBER_GECKO_DECIMALS);

      if (ember_json_gaps_note (&gaps, json, mark, cells->len) != EMBER_JSON_INTACT)
        value = broken_cell;
      if (ember_json_get_status (json) == EMBER_JSON_OK)
        g_array_append_val (cells, value);
    }

  return gaps;
}

/* Brings the columns to the length of the longest that has no gap. What one lacks is not null, but unknown.
 */
static void
align_columns (EmberGeckoTable *self, const EmberJsonGaps *gaps)
{
  guint length = 0;

  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    if (self->columns[column] != NULL && gaps[column].end == 0)
      length = MAX (length, self->columns[column]->len);

  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    {
      GArray *cells = self->columns[column];

      if (cells == NULL)
        continue;

      if (length > 0)
        ember_json_gaps_align (gaps[column], cells, length, &broken_cell);
      else
        ember_json_gaps_cut (gaps[column], cells);
      while (cells->len > 0 && cells->len < length)
        g_array_append_val (cells, broken_cell);
      self->n_rows = MAX (self->n_rows, cells->len);
    }
}

static gboolean
is_ragged (const EmberGeckoTable *self, guint n_data)
{
  guint shortest = n_data > 0 ? n_data : G_MAXUINT;
  guint longest = n_data;

  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    if (self->columns[column] != NULL)
      {
        shortest = MIN (shortest, self->columns[column]->len);
        longest = MAX (longest, self->columns[column]->len);
      }

  return shortest < longest;
}

/* FALSE if it is a key, the schema or the kind of the weights that is malformed. */
static gboolean
read_member (EmberGeckoTable *self, Rows *rows, EmberJsonGaps *gaps, EmberJson *json, EmberSlice key)
{
  EmberGeckoColumn column = find_column (key);
  gboolean is_key_whole = !ember_slice_equal (key, EMBER_JSON_UNREADABLE);
  gboolean describes = ember_slice_equal (key, "schema") || ember_slice_equal (key, "weightType");
  guint mark = ember_json_mark (json);

  if (ember_slice_equal (key, "schema"))
    read_schema (rows, json);
  else if (describes)
    self->weighing = read_weighing (json);
  else if (ember_slice_equal (key, "data"))
    read_rows (rows, json);
  else if (column < EMBER_GECKO_N_COLUMNS && ember_json_peek (json) == EMBER_JSON_ARRAY)
    {
      gaps[column] = read_column (json, ensure_column (&self->columns[column]));
      return TRUE;
    }
  else
    {
      ember_json_skip (json);
      describes = column < EMBER_GECKO_N_COLUMNS;
    }

  return is_key_whole && !(describes && ember_json_get_damage_since (json, mark) != EMBER_JSON_INTACT);
}

static void
read_table (EmberGeckoTable *self, EmberJson *json, EmberJob *job, gboolean is_indexed)
{
  EmberJsonGaps gaps[EMBER_GECKO_N_COLUMNS] = { 0 };
  gboolean is_understood = TRUE;
  Rows rows = { .job = job };
  EmberSlice key;

  ember_gecko_table_clear (self);
  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    is_understood &= read_member (self, &rows, gaps, json, key);

  self->is_ragged = is_ragged (self, rows.n_rows);
  align_columns (self, gaps);
  adopt_rows (self, &rows);

  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    if (!is_understood || (is_indexed && rows.gaps.end > 0))
      break_cells (self->columns[column], is_understood ? rows.gaps.first : 0, G_MAXUINT);
}

void
ember_gecko_table_read (EmberGeckoTable *self, EmberJson *json, EmberJob *job)
{
  read_table (self, json, job, FALSE);
}

void
ember_gecko_table_read_indexed (EmberGeckoTable *self, EmberJson *json, EmberJob *job)
{
  read_table (self, json, job, TRUE);
}

guint64
ember_gecko_table_count_rows (EmberJson *json)
{
  guint64 n_rows = 0;
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return 0;

  while (ember_json_next_key (json, &key))
    {
      guint64 n_items = 0;

      if (!ember_slice_equal (key, "data") && !ember_slice_equal (key, "stack"))
        ember_json_skip (json);
      else if (ember_json_enter_array (json))
        for (; ember_json_next_item (json); n_items++)
          ember_json_skip (json);

      n_rows = MAX (n_rows, n_items);
    }

  return n_rows;
}

void
ember_gecko_table_clear (EmberGeckoTable *self)
{
  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    g_clear_pointer (&self->columns[column], g_array_unref);
  *self = (EmberGeckoTable){ 0 };
}

static inline gint64
get_cell (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  const GArray *cells = self->columns[column];

  return cells != NULL && row < cells->len ? g_array_index (cells, gint64, row) : EMBER_JSON_MISSING;
}

gboolean
ember_gecko_table_is_broken (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  return get_cell (self, column, row) == broken_cell;
}

gint64
ember_gecko_table_get (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  gint64 value = get_cell (self, column, row);

  return value != broken_cell ? value : EMBER_JSON_MISSING;
}

guint32
ember_gecko_table_get_index (const EmberGeckoTable *self, EmberGeckoColumn column, guint32 row)
{
  gint64 value = get_cell (self, column, row);

  if (value == broken_cell)
    return EMBER_NONE - 1;

  return value >= 0 ? MIN (value / EMBER_GECKO_ONE, EMBER_NONE - 1) : EMBER_NONE;
}

gboolean
ember_gecko_table_step_time (const EmberGeckoTable *self, guint32 row, gint64 *clock_ns)
{
  gint64 time_ns = ember_gecko_table_get (self, EMBER_GECKO_TIME, row);
  gint64 delta_ns = ember_gecko_table_get (self, EMBER_GECKO_TIME_DELTA, row);

  if (time_ns == EMBER_JSON_MISSING && delta_ns == EMBER_JSON_MISSING)
    return FALSE;

  *clock_ns = time_ns != EMBER_JSON_MISSING ? time_ns : ember_saturating_add (*clock_ns, delta_ns);
  return TRUE;
}
