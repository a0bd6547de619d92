/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a table or a comparison, as `table`, `diff` and `function --slowest` print them. */

#pragma once

#include "ember-cli.h"

/* --limit, for a command's own entries. */
extern char *ember_row_report_limit;

#define EMBER_ROW_REPORT_LIMIT_ENTRY                                                                         \
  {                                                                                                          \
    "limit", 'n', 0, G_OPTION_ARG_FILENAME, &ember_row_report_limit,                                         \
        N_ ("Print at most N rows, or “all”; by default all, but 40 as text on a terminal"), "N"             \
  }

typedef struct
{
  EmberTable *table;
  GArray *rows; /* guint32: those to print */
  guint32 n_left_out;
} EmberRowReport;

/* How many rows to print. */
gboolean ember_row_report_get_limit (const EmberCli *cli, guint *limit, GError **error);

/* Answers the request, and chooses the rows by its search, its order and the limit. */
gboolean ember_row_report_init (EmberRowReport *self, EmberCli *cli, GError **error);
void ember_row_report_clear (EmberRowReport *self);

/* As members of the open object: the totals, what a comparison compares, and "rows". */
void ember_row_report_put_json (const EmberRowReport *self, EmberJsonWriter *json);

/* The whole report, in the format of @cli. */
void ember_row_report_write (const EmberRowReport *self, EmberCli *cli);

/* The last line of a text that the limit has cut short. */
void ember_row_report_note_left_out (EmberCli *cli, guint n_left_out);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberRowReport, ember_row_report_clear)
