/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The columns of a table: their names, values, text and order. */

#include "ember-table.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "ember-numbers.h"
#include "ember-units.h"

#define PRINTED_DECIMALS 6

static const struct
{
  const char *id;
  const char *title;
} columns[EMBER_N_COLUMNS] = {
  [EMBER_COLUMN_NAME] = { "name", N_ ("Function") },
  [EMBER_COLUMN_GROUP] = { "group", N_ ("Group") },
  [EMBER_COLUMN_BEFORE] = { "before", N_ ("Before") },
  [EMBER_COLUMN_AFTER] = { "after", N_ ("After") },
  [EMBER_COLUMN_CHANGE] = { "change", N_ ("Change") },
  [EMBER_COLUMN_TOTAL_BEFORE] = { "total_before", N_ ("Total Before") },
  [EMBER_COLUMN_TOTAL_AFTER] = { "total_after", N_ ("Total After") },
  [EMBER_COLUMN_TOTAL_CHANGE] = { "total_change", N_ ("Total Change") },
  [EMBER_COLUMN_SELF] = { "self", N_ ("Self") },
  [EMBER_COLUMN_TOTAL] = { "total", N_ ("Total") },
  [EMBER_COLUMN_ON_CPU] = { "on_cpu", N_ ("On CPU") },
  [EMBER_COLUMN_OFF_CPU] = { "off_cpu", N_ ("Off CPU") },
  [EMBER_COLUMN_RUNNING] = { "running", N_ ("Running") },
  [EMBER_COLUMN_SYSCALL] = { "syscall", N_ ("System Call") },
  [EMBER_COLUMN_INTERRUPTED] = { "interrupted", N_ ("Interrupted") },
  [EMBER_COLUMN_WAIT_CPU] = { "wait_cpu", N_ ("Waiting for a CPU") },
  [EMBER_COLUMN_BLOCKED] = { "blocked", N_ ("Blocked") },
  [EMBER_COLUMN_CALLS] = { "calls", N_ ("Calls") },
  [EMBER_COLUMN_MIN] = { "min", N_ ("Min") },
  [EMBER_COLUMN_MAX] = { "max", N_ ("Max") },
  [EMBER_COLUMN_MEAN] = { "mean", N_ ("Mean") },
  [EMBER_COLUMN_STDDEV] = { "stddev", N_ ("Deviation") },
};

const char *
ember_column_get_id (EmberColumn column)
{
  return columns[column].id;
}

const char *
ember_column_get_title (EmberColumn column, EmberBy by)
{
  if (column == EMBER_COLUMN_NAME && by == EMBER_BY_FILE)
    return _ ("File");
  if (column == EMBER_COLUMN_NAME && by == EMBER_BY_MODULE)
    return _ ("Module");

  return _ (columns[column].title);
}

static gboolean
is_compared (EmberColumn column)
{
  return column >= EMBER_COLUMN_BEFORE && column <= EMBER_COLUMN_TOTAL_CHANGE;
}

static gboolean
is_state (EmberColumn column)
{
  return column >= EMBER_COLUMN_RUNNING && column <= EMBER_COLUMN_BLOCKED;
}

static EmberState
get_state (EmberColumn column)
{
  return EMBER_STATE_RUNNING + (column - EMBER_COLUMN_RUNNING);
}

/* "Running" only says more than "on CPU" beside the kernel's states, and so does "blocked" beside "off
 * CPU". */
static gboolean
tells_state (const EmberMetric *metric, EmberState state)
{
  guint in_kernel = 1U << EMBER_STATE_SYSCALL | 1U << EMBER_STATE_INTERRUPTED;
  guint waits = 1U << EMBER_STATE_WAIT_CPU | 1U << EMBER_STATE_BLOCKED;

  return (metric->states & (ember_state_is_on_cpu (state) ? in_kernel : waits)) != 0;
}

gboolean
ember_table_has_column (const EmberTable *self, EmberColumn column)
{
  const EmberCallgraph *graph = self->graph;

  /* The totals of a file's functions overlap, and only stacks tell by how much. */
  gboolean has_totals =
      ember_profile_has (graph->profile, EMBER_FEATURE_STACKS) || ember_by_names_functions (graph->query->by);

  if (is_compared (column))
    return self->baseline != NULL && (column < EMBER_COLUMN_TOTAL_BEFORE || has_totals);
  if (is_state (column))
    return ember_callgraph_has_states (graph) && tells_state (graph->metric, get_state (column));

  switch (column)
    {
    case EMBER_COLUMN_NAME:
    case EMBER_COLUMN_SELF:
      return TRUE;
    case EMBER_COLUMN_GROUP:
      return graph->group_depth > 0;
    case EMBER_COLUMN_TOTAL:
      return has_totals;
    case EMBER_COLUMN_ON_CPU:
    case EMBER_COLUMN_OFF_CPU:
      return ember_callgraph_has_states (graph);
    default:
      return graph->has_calls;
    }
}

static long double
get_compared (const EmberTable *self, guint32 row, EmberColumn column)
{
  EmberChange change = ember_table_get_change (self, row, column >= EMBER_COLUMN_TOTAL_BEFORE);

  if (ember_column_is_change (column))
    return change.change;

  return column == EMBER_COLUMN_BEFORE || column == EMBER_COLUMN_TOTAL_BEFORE ? change.before : change.after;
}

long double
ember_table_get_value (const EmberTable *self, guint32 row, EmberColumn column)
{
  const EmberTableRow *entry = &self->rows[row];

  if (!ember_table_has_column (self, column))
    return NAN;
  if (is_compared (column))
    return get_compared (self, row, column);
  if (is_state (column))
    return entry->total.by_state[get_state (column)];

  switch (column)
    {
    case EMBER_COLUMN_SELF:
      return ember_weight_get_sum (&entry->self);
    case EMBER_COLUMN_TOTAL:
      return ember_weight_get_sum (&entry->total);
    case EMBER_COLUMN_ON_CPU:
      return ember_weight_get_on_cpu (&entry->total);
    case EMBER_COLUMN_OFF_CPU:
      return ember_weight_get_off_cpu (&entry->total);
    case EMBER_COLUMN_CALLS:
      return entry->calls.count;
    case EMBER_COLUMN_MIN:
      return entry->calls.count > 0 ? (long double) entry->calls.min : NAN;
    case EMBER_COLUMN_MAX:
      return entry->calls.count > 0 ? (long double) entry->calls.max : NAN;
    case EMBER_COLUMN_MEAN:
      return ember_durations_get_mean (&entry->calls);
    case EMBER_COLUMN_STDDEV:
      return ember_durations_get_deviation (&entry->calls);
    default:
      return NAN;
    }
}

static const char *
get_text (const EmberTable *self, guint32 row, EmberColumn column)
{
  return column == EMBER_COLUMN_NAME ? self->rows[row].name : self->rows[row].group;
}

char *
ember_table_format_cell (const EmberTable *self, guint32 row, EmberColumn column)
{
  long double value = ember_table_get_value (self, row, column);

  if (ember_column_is_text (column) && get_text (self, row, column) != NULL)
    return g_strdup (get_text (self, row, column));
  if (isnan (value))
    return g_strdup ("");
  if (is_compared (column))
    return ember_scaling_format (&self->scaling, value, ember_column_is_change (column));
  if (column == EMBER_COLUMN_CALLS)
    return ember_format_count (self->rows[row].calls.count);

  return ember_format_weight (self->graph->metric, value);
}

char *
ember_table_print_cell (const EmberTable *self, guint32 row, EmberColumn column)
{
  long double value = ember_table_get_value (self, row, column);

  if (ember_column_is_text (column))
    return g_strdup (get_text (self, row, column));
  if (isnan (value))
    return NULL;
  if (is_compared (column))
    return ember_scaling_print (&self->scaling, value);
  if (column == EMBER_COLUMN_CALLS)
    return ember_print_decimal (value, 0);

  if (column == EMBER_COLUMN_MEAN || column == EMBER_COLUMN_STDDEV)
    return ember_print_decimal (value / powl (10, self->graph->metric->scale),
                                self->graph->metric->unit == EMBER_UNIT_NANOSECONDS ? 0 : PRINTED_DECIMALS);

  return ember_print_weight (self->graph->metric, (gint64) value);
}

typedef struct
{
  long double value;
  const char *text;
  guint32 row;
} SortKey;

typedef struct
{
  const EmberTable *table;
  int direction;
} Sorting;

static int
compare_text (const char *a, const char *b)
{
  int order = g_ascii_strcasecmp (a, b);

  return order != 0 ? order : strcmp (a, b);
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Sorting *sorting = user_data;
  const SortKey *left = a;
  const SortKey *right = b;
  int order;

  if (left->text != NULL)
    order = compare_text (left->text, right->text) * sorting->direction;
  else if (isnan (left->value) || isnan (right->value))
    order = !!isnan (left->value) - !!isnan (right->value);
  else
    order = EMBER_COMPARE (left->value, right->value) * sorting->direction;

  if (order == 0)
    order = compare_text (sorting->table->rows[left->row].name, sorting->table->rows[right->row].name);

  return order != 0
             ? order
             : g_strcmp0 (sorting->table->rows[left->row].group, sorting->table->rows[right->row].group);
}

void
ember_table_sort (const EmberTable *self, guint32 *rows, guint32 n_rows, EmberColumn column,
                  gboolean descending)
{
  g_autofree SortKey *keys = g_new (SortKey, (gsize) n_rows + 1);
  Sorting sorting = { self, descending ? -1 : 1 };

  for (guint32 i = 0; i < n_rows; i++)
    {
      long double value = ember_table_get_value (self, rows[i], column);

      keys[i] = (SortKey){ ember_column_is_change (column) ? fabsl (value) : value,
                           ember_column_is_text (column) ? get_text (self, rows[i], column) : NULL, rows[i] };
    }

  g_qsort_with_data (keys, (int) n_rows, sizeof (SortKey), compare_keys, &sorting);
  for (guint32 i = 0; i < n_rows; i++)
    rows[i] = keys[i].row;
}

guint32 *
ember_table_dup_order (const EmberTable *self, EmberColumn column, gboolean descending)
{
  guint32 *rows = g_new (guint32, (gsize) self->n_rows + 1);

  for (guint32 i = 0; i < self->n_rows; i++)
    rows[i] = i;
  ember_table_sort (self, rows, self->n_rows, column, descending);

  return rows;
}
