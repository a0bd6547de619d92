/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that `function` tells about one function, gathered once and then written as text or as JSON. */

#pragma once

#include "ember-cli.h"
#include "ember-edges.h"
#include "ember-lines.h"

typedef struct
{
  guint32 number;
  gint64 self;
  gint64 total;
  const char *text; /* NULL if the source is not at hand */
} EmberReportLine;

/* The other end of an edge. */
typedef struct
{
  const char *name;
  const char *bare_name;
  gint64 weight;
  guint64 calls;
} EmberNeighbor;

typedef struct
{
  EmberTable *table;
  guint32 row;
  GArray *callers; /* EmberNeighbor, the heaviest first */
  GArray *callees;
  EmberCalls *calls; /* NULL if the metric has none */

  const char *file;  /* as the profile names it; empty if unknown */
  char *source_path; /* NULL if it could not be read */
  GStrv source_lines;
  GArray *lines; /* EmberReportLine, in order, with gaps; NULL if the profile has none for the function */
  const EmberMetric *lines_metric;
  gint64 lines_total;
  gboolean lines_are_estimates;
  gboolean lines_are_whole_profile;
} EmberFunctionReport;

/* About the request's function, which has @row in @table. */
gboolean ember_function_report_init (EmberFunctionReport *self, EmberCli *cli, EmberTable *table, guint32 row,
                                     gboolean whole_file, GError **error);
void ember_function_report_clear (EmberFunctionReport *self);

void ember_function_report_write_text (const EmberFunctionReport *self, EmberCli *cli);
void ember_function_report_write_json (const EmberFunctionReport *self, const EmberCli *cli);

/* What --thread takes for the thread of @call. */
char *ember_function_report_dup_thread (const EmberFunctionReport *self, const EmberCall *call);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberFunctionReport, ember_function_report_clear)
