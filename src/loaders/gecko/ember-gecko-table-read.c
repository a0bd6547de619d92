/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads a table from JSON, and keeps its columns aligned where that is malformed. */

#include "ember-gecko-table.h"

#include "ember-json-column.h"

/* The widest real table has a quarter of this. */
#define MAX_POSITIONS 32
#define FILLERS_UNCHECKED 4096

static const gint64 broken_cell = EMBER_GECKO_BROKEN_CELL;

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

typedef struct
{
  EmberGeckoTable *table;
  Rows rows;
  EmberJsonGaps gaps[EMBER_GECKO_N_COLUMNS];

  /* Only malformed JSON needs the rest. */
  gboolean may_lack_members;
  gboolean has_broken_description; /* its schema, or the kind of its weights */
  gboolean has_weight_key;
  gboolean has_weight_type;
  gboolean is_behind_hole; /* so the next column may be one of another table */
  guint min_rows;          /* by the columns before the hole */
  gboolean is_min_exact;
} TableReader;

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
align_columns (EmberGeckoTable *self, const EmberJsonGaps *gaps, gboolean is_cut_short)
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

      /* The first stacks may be those of another thread. */
      if (column == EMBER_GECKO_STACK && length > 0
          && !ember_json_gaps_fit (gaps[column], cells->len, length))
        break_cells (cells, 0, G_MAXUINT);

      if (length > 0 && !is_cut_short)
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

/* Columns that are not used count too, since they tell the number of rows. */
static void
read_mended_column (TableReader *self, EmberJson *json, EmberGeckoColumn column)
{
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (gint64));
  EmberJsonGaps gaps = read_column (json, cells);
  guint n_before_gaps = gaps.end > 0 ? gaps.first : cells->len;

  if (!self->is_behind_hole && n_before_gaps >= self->min_rows)
    {
      self->is_min_exact = gaps.end == 0 || (self->is_min_exact && n_before_gaps == self->min_rows);
      self->min_rows = n_before_gaps;
    }

  if (self->is_behind_hole && gaps.end == 0
      && (cells->len < self->min_rows || (self->is_min_exact && cells->len > self->min_rows)))
    return;

  if (column < EMBER_GECKO_N_COLUMNS && self->table->columns[column] == NULL)
    {
      self->table->columns[column] = g_steal_pointer (&cells);
      self->gaps[column] = gaps;
    }
}

static void
read_member (TableReader *self, EmberJson *json, EmberSlice key)
{
  EmberGeckoColumn column = find_column (key);
  gboolean is_schema = ember_slice_equal (key, "schema");
  gboolean is_weight_type = ember_slice_equal (key, "weightType");
  gboolean is_data = ember_slice_equal (key, "data");
  guint mark = ember_json_mark (json);
  gboolean is_array;

  self->may_lack_members |= ember_slice_equal (key, EMBER_JSON_UNREADABLE);
  is_array = ember_json_peek (json) == EMBER_JSON_ARRAY;

  if (is_schema)
    read_schema (&self->rows, json);
  else if (is_weight_type)
    self->table->weighing = read_weighing (json);
  else if (is_data)
    read_rows (&self->rows, json);
  else if (is_array && ember_json_is_mending (json))
    read_mended_column (self, json, column);
  else if (is_array && column < EMBER_GECKO_N_COLUMNS)
    read_column (json, ensure_column (&self->table->columns[column]));
  else
    ember_json_skip (json);

  self->has_weight_type |= is_weight_type;
  if (ember_json_get_damage_since (json, mark) == EMBER_JSON_INTACT)
    {
      self->has_weight_key |= column == EMBER_GECKO_WEIGHT && !is_array;
      return;
    }

  self->has_broken_description |= is_schema || is_weight_type;
  self->may_lack_members |= !is_array || ember_json_get_damage_since (json, mark) == EMBER_JSON_GAP;
  self->is_behind_hole |= ember_json_get_loss_since (json, mark).sure_depth < ember_json_get_depth (json);
}

/* Whether a member may be lost whose absence has a meaning: a stack without a prefix is a root, and a sample
 * without a weight counts once. */
static gboolean
may_lack_meaning (const TableReader *self)
{
  GArray *const *columns = self->table->columns;

  if (!self->may_lack_members || self->rows.n_rows > 0)
    return FALSE;
  if (columns[EMBER_GECKO_FRAME] != NULL)
    return columns[EMBER_GECKO_PREFIX] == NULL && columns[EMBER_GECKO_PREFIX_OFFSET] == NULL;

  return columns[EMBER_GECKO_STACK] != NULL
         && !(columns[EMBER_GECKO_WEIGHT] != NULL ? self->has_weight_type : self->has_weight_key);
}

/* If time goes back across a gap, the rows before it are another thread's, or those behind it no samples. */
static void
check_time_across_gaps (EmberGeckoTable *self, EmberJsonGaps gaps)
{
  gint64 behind = ember_gecko_table_get (self, EMBER_GECKO_TIME, gaps.end);

  if (gaps.first == 0 || gaps.end >= self->n_rows || self->columns[EMBER_GECKO_STACK] == NULL
      || (behind != EMBER_JSON_MISSING
          && behind >= ember_gecko_table_get (self, EMBER_GECKO_TIME, gaps.first - 1)))
    return;

  break_cells (self->columns[EMBER_GECKO_STACK], 0, gaps.end);
  break_cells (self->columns[EMBER_GECKO_TIME], gaps.end, G_MAXUINT);
}

static void
read_table (EmberGeckoTable *self, EmberJson *json, EmberJob *job, gboolean is_indexed)
{
  TableReader reader = { self, .rows.job = job };
  gboolean is_understood;
  EmberSlice key;

  ember_gecko_table_clear (self);
  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    read_member (&reader, json, key);

  is_understood = !reader.has_broken_description && !may_lack_meaning (&reader);
  self->is_ragged = is_ragged (self, reader.rows.n_rows);
  align_columns (self, reader.gaps, ember_json_get_status (json) != EMBER_JSON_OK);
  adopt_rows (self, &reader.rows);
  check_time_across_gaps (self, reader.rows.gaps);

  for (EmberGeckoColumn column = 0; column < EMBER_GECKO_N_COLUMNS; column++)
    if (!is_understood || (is_indexed && reader.rows.gaps.end > 0))
      break_cells (self->columns[column], is_understood ? reader.rows.gaps.first : 0, G_MAXUINT);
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
