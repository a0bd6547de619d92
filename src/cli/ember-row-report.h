/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a table or a comparison, as `table`, `diff` and `function --slowest` print them. */

#pragma once

#include "ember-cli.h"
#include "ember-listing.h"

/* --limit, for a command's own entries. */
extern char *ember_row_report_limit;

#define EMBER_ROW_REPORT_LIMIT_ENTRY                                                                         \
  {                                                                                                          \
    "limit", 'n', 0, G_OPTION_ARG_FILENAME, &ember_row_report_limit,                                         \
        N_ ("Print at most N rows, or “all”; by default all, but 40 as text on a terminal"), "N"             \
  }

/* How many rows to print. */
gboolean ember_row_report_get_limit (const EmberCli *cli, guint *limit, GError **error);

/* Answers the request, and lists its rows up to the limit. */
EmberListing *ember_row_report_list (EmberCli *cli, GError **error);

/* The same with @options in place of the request's. */
EmberListing *ember_row_report_list_with (EmberCli *cli, EmberListingOptions options, GError **error);

/* As members of the open object: the totals, what a comparison compares, "rows" and "warnings". */
void ember_row_report_put_json (const EmberCli *cli, const EmberListing *listing, EmberJsonWriter *json);

/* The whole report, in the format of @cli. */
void ember_row_report_write (EmberCli *cli, const EmberListing *listing);

/* The name of a line, indented by its depth. */
char *ember_row_report_indent (const char *name, guint32 depth);

/* The last line of a text that the limit has cut short. */
void ember_row_report_note_left_out (EmberCli *cli, guint n_left_out);
