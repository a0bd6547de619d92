/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Rows of a table, for programs and spreadsheets: exact numbers, in no locale. */

#pragma once

#include "ember-json-writer.h"
#include "ember-search.h"
#include "ember-table.h"

/* An array of row numbers (guint32) in that order: those whose name @search matches, or all if it is NULL. */
GArray *ember_rows_choose (const EmberTable *table, const EmberSearch *search, EmberColumn column,
                           gboolean descending);

/* A line of column ids, then a line for each of @rows. @separator is ',' for CSV and '\t' for TSV. The
 * columns are the same for every profile; a cell is empty where the profile cannot know it. */
void ember_rows_write_separated (const EmberTable *table, const guint32 *rows, guint32 n_rows, char separator,
                                 EmberOutput *output);

/* The same as text for the clipboard, with only the columns that the profile has. */
char *ember_rows_dup_separated (const EmberTable *table, const guint32 *rows, guint32 n_rows, char separator);

/* The same fields as members of the object that is open in @json. */
void ember_rows_put_json (const EmberTable *table, guint32 row, EmberJsonWriter *json);
