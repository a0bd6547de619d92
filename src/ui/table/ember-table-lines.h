/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lines that the table pane shows for a result: its functions, or the open part of its call tree;
 * filtered by the search, and sorted. Immutable. Fields are for reading. */

#pragma once

#include "ember-view.h"

typedef struct
{
  EmberResult *result;
  EmberSort sort;
  GHashTable *folds; /* NULL for the flat table; else see ember_folds_new() */
} EmberTableLinesQuestion;

typedef struct
{
  guint32 node; /* of the result's graph */
  gboolean has_children;
  gboolean is_open;
  guint64 key; /* stands for its path in any graph */
} EmberBranch;

typedef struct
{
  EmberResult *result;
  EmberTable *table;
  GArray *rows;                  /* guint32: by line, its row in the table */
  GArray *branches;              /* EmberBranch, by line; NULL for the flat table */
  long double largest_change[2]; /* of self, and of the total */
} EmberTableLines;

EmberTableLinesQuestion *ember_table_lines_question_copy (const EmberTableLinesQuestion *question);
void ember_table_lines_question_free (EmberTableLinesQuestion *self);

EmberTableLines *ember_table_lines_new (const EmberTableLinesQuestion *question);
void ember_table_lines_free (EmberTableLines *self);

/* The line of that path in a tree, else the first of that name; or EMBER_NONE. @path may be NULL. */
guint32 ember_table_lines_find (const EmberTableLines *self, const char *name, const char *const *path);

/* The path that a line of a flat table stands for: that of its widest node, within its group. Or NULL. */
GStrv ember_table_lines_dup_widest_path (const EmberTableLines *self, guint line);

/* The column that @sort stands for in @table, and its direction. */
EmberColumn ember_sort_get_column (EmberSort sort, const EmberTable *table);
gboolean ember_sort_is_descending (EmberSort sort);

/* The branches that the user has opened or closed. The others are open if they are heavy. */
GHashTable *ember_folds_new (void);
void ember_folds_set (GHashTable *folds, guint64 key, gboolean is_open);
void ember_folds_reveal (GHashTable *folds, const char *const *path);

static inline guint32
ember_table_lines_get_row (const EmberTableLines *self, guint line)
{
  return g_array_index (self->rows, guint32, line);
}

static inline const EmberBranch *
ember_table_lines_get_branch (const EmberTableLines *self, guint line)
{
  return self->branches != NULL ? &g_array_index (self->branches, EmberBranch, line) : NULL;
}
