/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cells of a table: their values and text. */

#include "ember-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-units.h"

#define PRINTED_DECIMALS 6

const char *
ember_table_get_title (const EmberTable *self, EmberColumn column)
{
  EmberBy by = self->graph->query->by;
  gboolean is_per_call = self->baseline != NULL && self->scaling.mode == EMBER_COMPARE_PER_CALL;

  if (column == EMBER_COLUMN_NAME && !ember_by_names_functions (by))
    return by == EMBER_BY_FILE ? _ ("File") : _ ("Module");

  switch (is_per_call ? column : EMBER_COLUMN_NONE)
    {
    case EMBER_COLUMN_BEFORE:
      return _ ("Typical Self");
    case EMBER_COLUMN_AFTER:
      return _ ("Slow Self");
    case EMBER_COLUMN_TOTAL_BEFORE:
      return _ ("Typical Total");
    case EMBER_COLUMN_TOTAL_AFTER:
      return _ ("Slow Total");
    default:
      return _ (ember_columns[column].title);
    }
}

/* "Running" only says more than "on CPU" beside the kernel's states, and so does "blocked" beside "off CPU".
 */
static gboolean
tells_state (const EmberMetric *metric, EmberColumn column)
{
  guint in_kernel = 1U << EMBER_STATE_SYSCALL | 1U << EMBER_STATE_INTERRUPTED;
  guint waits = 1U << EMBER_STATE_WAIT_CPU | 1U << EMBER_STATE_BLOCKED;

  if (column == EMBER_COLUMN_UNKNOWN)
    return (metric->states & ember_columns[column].states) != 0;

  return (metric->states & (ember_columns[column].states & waits ? waits : in_kernel)) != 0;
}

/* A file without stacks counts the calls of a function, but not those along a path. */
static gboolean
has_counted_calls (const EmberTable *self)
{
  return (self->graph->metric->flags & EMBER_METRIC_COUNTED_CALLS) != 0 && !self->lists_nodes;
}

gboolean
ember_table_has_column (const EmberTable *self, EmberColumn column)
{
  const EmberCallgraph *graph = self->graph;
  EmberColumnFlags lacking = 0;

  /* The totals of a file's functions overlap, and only stacks tell by how much. */
  if (graph->is_estimate && !self->lists_nodes && !ember_by_names_functions (graph->query->by))
    lacking |= EMBER_COLUMN_IS_OF_TOTAL;
  if (self->baseline == NULL)
    lacking |= EMBER_COLUMN_IS_COMPARED;
  if (!ember_callgraph_has_states (graph))
    lacking |= EMBER_COLUMN_NEEDS_STATES;
  if (!tells_state (graph->metric, column))
    lacking |= EMBER_COLUMN_IS_ONE_STATE;
  if (!graph->has_calls && !(column == EMBER_COLUMN_CALLS && has_counted_calls (self)))
    lacking |= EMBER_COLUMN_NEEDS_CALLS;

  if (column == EMBER_COLUMN_NONE || ember_column_has (column, lacking))
    return FALSE;
  if (column == EMBER_COLUMN_GROUP)
    return graph->group_depth > 0 && !self->lists_nodes;

  return ember_columns[column].kind != EMBER_CELL_NOISE || ember_scaling_tests_noise (&self->scaling);
}

static long double
get_compared (const EmberTable *self, guint32 row, EmberColumn column)
{
  EmberChange change =
      ember_table_get_change (self, row, ember_column_has (column, EMBER_COLUMN_IS_OF_TOTAL));

  switch (ember_columns[column].kind)
    {
    case EMBER_CELL_CHANGE:
      return change.change;
    case EMBER_CELL_GROWTH:
      return ember_change_get_growth (&change);
    case EMBER_CELL_NOISE:
      return change.is_noise;
    default:
      return column == EMBER_COLUMN_BEFORE || column == EMBER_COLUMN_TOTAL_BEFORE ? change.before
                                                                                  : change.after;
    }
}

static long double
get_of_calls (const EmberDurations *calls, EmberColumn column)
{
  switch (column)
    {
    case EMBER_COLUMN_MIN:
      return calls->count > 0 ? (long double) calls->min : NAN;
    case EMBER_COLUMN_MAX:
      return calls->count > 0 ? (long double) calls->max : NAN;
    case EMBER_COLUMN_MEAN:
      return ember_durations_get_mean (calls);
    case EMBER_COLUMN_STDDEV:
      return ember_durations_get_deviation (calls);
    default:
      return calls->count;
    }
}

long double
ember_table_get_value (const EmberTable *self, guint32 row, EmberColumn column)
{
  const EmberTableRow *entry = &self->rows[row];
  const EmberWeight *weight =
      ember_column_has (column, EMBER_COLUMN_IS_OF_TOTAL) ? &entry->total : &entry->self;
  gint64 sum = 0;

  if (ember_column_is_text (column) || !ember_table_has_column (self, column))
    return NAN;
  if (ember_column_has (column, EMBER_COLUMN_IS_COMPARED))
    return get_compared (self, row, column);
  if (ember_column_has (column, EMBER_COLUMN_NEEDS_CALLS))
    return get_of_calls (&entry->calls, column);

  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (ember_columns[column].states & (1U << state))
      sum += weight->by_state[state];

  return sum;
}

const char *
ember_table_get_text (const EmberTable *self, guint32 row, EmberColumn column)
{
  const EmberTableRow *entry = &self->rows[row];
  const EmberProfile *profile = self->graph->profile;
  const EmberFrame *frame = &profile->frames[entry->frame];

  switch (column)
    {
    case EMBER_COLUMN_NAME:
      return entry->bare_name;
    case EMBER_COLUMN_GROUP:
      return entry->group != NULL ? entry->group : "";
    case EMBER_COLUMN_FILE:
      return ember_profile_get_string (profile, self->graph->query->by == EMBER_BY_MODULE ? 0 : frame->file);
    case EMBER_COLUMN_MODULE:
      return ember_profile_get_string (profile, self->graph->query->by == EMBER_BY_FILE ? 0 : frame->module);
    default:
      return entry->name;
    }
}

char *
ember_table_format_cell (const EmberTable *self, guint32 row, EmberColumn column)
{
  EmberCellKind kind = ember_columns[column].kind;
  long double value = ember_table_get_value (self, row, column);
  gboolean is_estimate = self->lists_nodes && self->graph->is_estimate;

  if (kind == EMBER_CELL_TEXT)
    return g_strdup (
        ember_table_get_text (self, row, column == EMBER_COLUMN_NAME ? EMBER_COLUMN_UNIQUE_NAME : column));
  if (isnan (value))
    return g_strdup ("");
  if (ember_column_has (column, EMBER_COLUMN_NEEDS_CALLS))
    return kind == EMBER_CELL_COUNT ? ember_format_calls (self->graph->metric, value)
                                    : ember_format_call_weight (self->graph->metric, value);

  switch (kind)
    {
    case EMBER_CELL_SIDE:
    case EMBER_CELL_CHANGE:
      return ember_mark_estimate (ember_scaling_format (&self->scaling, value, kind == EMBER_CELL_CHANGE),
                                  is_estimate);
    case EMBER_CELL_GROWTH:
      return ember_format_growth (value);
    case EMBER_CELL_COUNT:
    case EMBER_CELL_NOISE:
      return ember_format_count (value);
    default:
      return ember_mark_estimate (ember_format_weight (self->graph->metric, value), is_estimate);
    }
}

char *
ember_table_print_cell (const EmberTable *self, guint32 row, EmberColumn column)
{
  const EmberMetric *metric = self->graph->metric;
  long double value = ember_table_get_value (self, row, column);

  if (ember_column_is_text (column))
    return g_strdup (ember_table_get_text (self, row, column));
  if (!isfinite (value))
    return NULL;

  switch (ember_columns[column].kind)
    {
    case EMBER_CELL_SIDE:
    case EMBER_CELL_CHANGE:
      return ember_scaling_print (&self->scaling, value);
    case EMBER_CELL_GROWTH:
      return ember_print_decimal (value, PRINTED_DECIMALS);
    case EMBER_CELL_NOISE:
      return g_strdup (value != 0 ? "true" : "false");
    case EMBER_CELL_COUNT:
      return ember_print_decimal (value, 0);
    case EMBER_CELL_AVERAGE:
      return ember_print_decimal (value / powl (10, metric->scale),
                                  metric->unit == EMBER_UNIT_NANOSECONDS ? 0 : PRINTED_DECIMALS);
    default:
      return ember_print_weight (metric, (gint64) value);
    }
}
