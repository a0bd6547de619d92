/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Statistics by name: a row for each function, file or module of a call graph. Immutable and
 * reference-counted. Fields are for reading. */

#pragma once

#include "ember-callgraph.h"
#include "ember-change.h"
#include "ember-column.h"
#include "ember-pairing.h"

typedef struct
{
  const char *name;      /* unique among the rows of its group */
  const char *bare_name; /* the same, without what tells it from its namesakes */
  EmberStringId name_id; /* in the graph; in the baseline's if only that has it */
  const char *group;     /* the thread or process, in a grouped graph; else NULL */
  EmberFrameId frame;    /* one of its frames; EMBER_FRAME_NONE if only the baseline has it */
  gboolean is_group;     /* the row is that thread or process itself */
  EmberWeight self;
  EmberWeight total;    /* while it is on the stack at least once */
  EmberDurations calls; /* recursive ones too */
} EmberTableRow;

typedef struct
{
  EmberWeight self;
  EmberWeight total;
  guint64 calls;
} EmberBaselineRow;

typedef struct
{
  EmberCallgraph *graph; /* top-down, unless the rows are nodes */
  EmberTableRow *rows;
  guint32 n_rows;
  gint64 total;
  gboolean lists_nodes;

  /* Only in the table of a comparison. */
  EmberCallgraph *baseline;
  EmberBaselineRow *baseline_rows; /* by row */
  EmberScaling scaling;
} EmberTable;

/* Takes top-down and bottom-up graphs alike. For an estimate it has the figures that the file states. */
EmberTable *ember_table_new (EmberCallgraph *graph);

/* The rows of both, matched by name and group. See ember_comparison_new() for @pairing. */
EmberTable *ember_table_new_compared (const EmberTable *before, const EmberTable *after,
                                      const EmberPairing *pairing, EmberScaling scaling);

/* A row for each of some nodes, as in a call tree. With a @baseline, row i is @baseline_nodes[i] before and
 * @nodes[i] after, and either may be EMBER_NONE; without one, @baseline_nodes and @scaling are NULL. */
EmberTable *ember_table_new_for_nodes (EmberCallgraph *graph, const guint32 *nodes, guint32 n_nodes,
                                       EmberCallgraph *baseline, const guint32 *baseline_nodes,
                                       const EmberScaling *scaling);
EmberTable *ember_table_ref (EmberTable *self);
void ember_table_unref (EmberTable *self);

/* The first row of that name, else the heaviest of its namesakes, else a group of that name; or EMBER_NONE.
 */
guint32 ember_table_find (const EmberTable *self, const char *name);

/* Whether the profile can know the column. This does not change with the range. */
gboolean ember_table_has_column (const EmberTable *self, EmberColumn column);

/* In the metric's own scaled units, or as the comparison's scaling gives it. NaN where unknown, and for
 * text. */
long double ember_table_get_value (const EmberTable *self, guint32 row, EmberColumn column);

/* In a comparison's table: of self, or of the total. */
EmberChange ember_table_get_change (const EmberTable *self, guint32 row, gboolean of_total);

/* A cell for people, empty where unknown; and for programs, NULL where unknown. */
char *ember_table_format_cell (const EmberTable *self, guint32 row, EmberColumn column);
char *ember_table_print_cell (const EmberTable *self, guint32 row, EmberColumn column);

/* Sorts @n_rows row numbers. Changes sort by size whatever their sign, unknown values last, ties by name. */
void ember_table_sort (const EmberTable *self, guint32 *rows, guint32 n_rows, EmberColumn column,
                       gboolean descending);

/* The translated title of a column that people see. */
const char *ember_table_get_title (const EmberTable *self, EmberColumn column);

/* The text of a column of texts, as programs get it; empty where unknown. */
const char *ember_table_get_text (const EmberTable *self, guint32 row, EmberColumn column);

/* All row numbers, sorted. Free it with g_free(). */
guint32 *ember_table_dup_order (const EmberTable *self, EmberColumn column, gboolean descending);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTable, ember_table_unref)
