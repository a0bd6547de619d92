/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Rows of a table, for programs and spreadsheets: exact numbers, in no locale. */

#pragma once

#include "ember-json-writer.h"
#include "ember-listing.h"

/* A line of column ids, then each line of the listing. The columns are the same for every profile; a cell is
 * empty where the profile cannot know it. */
void ember_rows_write_csv (const EmberListing *listing, EmberOutput *output);

/* Some of its lines for the clipboard, with only the columns that the profile has. */
char *ember_rows_dup_tsv (const EmberListing *listing, const guint32 *lines, guint n_lines);

/* The same fields as members of the object that is open in @json; and the place of a line in a tree. */
void ember_rows_put_json (const EmberTable *table, guint32 row, EmberJsonWriter *json);
void ember_rows_put_branch (const EmberListing *listing, guint line, EmberJsonWriter *json);
