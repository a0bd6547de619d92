/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the commands of emberline-cli share. */

#pragma once

#include "ember-command.h"
#include "ember-json-writer.h"

typedef enum
{
  EMBER_EXIT_DONE = 0,
  EMBER_EXIT_FAILED = 1, /* unreadable input or failed output */
  EMBER_EXIT_USAGE = 2,
  EMBER_EXIT_OVER_BUDGET = 3,
} EmberExitStatus;

typedef enum
{
  EMBER_REPORT_TEXT,
  EMBER_REPORT_JSON,
  EMBER_REPORT_CSV,
} EmberReportFormat;

/* One run of one command. */
typedef struct
{
  EmberRequest *request; /* its files are the operands, until the command takes others out */
  EmberJob *job;
  char *format_id; /* as given, or NULL */
  char *location;  /* of the output; NULL for standard output */
  EmberExitStatus status;
  gboolean reports_warnings; /* the report has them, so standard error need not repeat them */
  GStrv warnings;
  GStrv suggestions; /* listed below the message of a failure; or NULL */

  /* Set by ember_cli_open_report(), ember_cli_load() and ember_cli_answer(). */
  EmberReportFormat format;
  EmberOutput *output;
  EmberDocument *document;
  EmberDocument *base;
  EmberResult *result;
} EmberCli;

/* Texts are untranslated. The output, if the command opened one, is finished for it. */
typedef struct
{
  const char *name;
  const char *operands;
  const char *summary;
  const char *details;
  const char *formats; /* the help of --format */
  EmberRequestParts parts;
  EmberRequestParts view_parts; /* what else it takes from a saved view */
  const GOptionEntry *entries;  /* or NULL */

  /* Takes out the operands that are not the files to read. May be NULL. */
  gboolean (*take_operands) (EmberCli *cli, GError **error);
  gboolean (*run) (EmberCli *cli, GError **error);
} EmberCliCommand;

extern const EmberCliCommand ember_cli_info;
extern const EmberCliCommand ember_cli_summary;
extern const EmberCliCommand ember_cli_table;
extern const EmberCliCommand ember_cli_tree;
extern const EmberCliCommand ember_cli_export;
extern const EmberCliCommand ember_cli_function;
extern const EmberCliCommand ember_cli_diff;
extern const EmberCliCommand ember_cli_markers;
extern const EmberCliCommand ember_cli_counters;
extern const EmberCliCommand ember_cli_labels;

/* Prints the reports of the `stackprof` command. @argv begins with that word. */
gboolean ember_cli_stackprof (int argc, char **argv, EmberJob *job, GError **error);

void ember_cli_clear (EmberCli *self);

/* Removes the first operand from the request's files, and returns it. */
char *ember_cli_steal_operand (EmberCli *self);

/* Puts the request of a saved view in its place, if the file is one. */
gboolean ember_cli_expand_view (EmberCli *self, EmberRequestParts parts, GError **error);

/* Outputs open before the files load, so that a mistake in them shows at once. A report's format is one of
 * those up to @last, from --format or else from the output's extension. */
gboolean ember_cli_open_report (EmberCli *self, EmberReportFormat last, GError **error);
gboolean ember_cli_open_export (EmberCli *self, const EmberExportFormat *format, GError **error);
gboolean ember_cli_writes_to_stdout (const EmberCli *self);
gboolean ember_cli_writes_to_terminal (const EmberCli *self);

/* Loads the files of both sides and prints their warnings. */
gboolean ember_cli_load (EmberCli *self, GError **error);

/* Loads, unless that is done, and answers the request. */
gboolean ember_cli_answer (EmberCli *self, GError **error);

/* Answers a variant of the request instead. The files must be loaded. */
gboolean ember_cli_answer_with (EmberCli *self, const EmberRequest *request, GError **error);

/* For output that shows the result's graph itself, which can be an estimate, or cut short. */
void ember_cli_warn_about_paths (EmberCli *self);

gboolean ember_cli_write_export (EmberCli *self, const EmberExportFormat *format, GError **error);

/* One line on standard error, after @prefix or after the program's name. */
void ember_cli_say_after (const char *prefix, const char *text);
void ember_cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints a warning, and keeps it for a JSON report. Does nothing with NULL, or with a text that it has
 * printed. */
void ember_cli_warn (EmberCli *self, const char *text);

/* A line of a text report. This and those above spell out control characters. */
void ember_cli_print_line (EmberCli *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* "warnings": all that was said of the inputs on standard error. Each JSON report has them. */
void ember_cli_put_warnings (const EmberCli *self, EmberJsonWriter *json);

/* "metric", "unit" and "total", with which each JSON report on a graph begins. */
void ember_cli_put_totals (EmberJsonWriter *json, const EmberCallgraph *graph);

/* The same as a line for people. */
void ember_cli_print_totals (EmberCli *self, const EmberCallgraph *graph);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberCli, ember_cli_clear)
