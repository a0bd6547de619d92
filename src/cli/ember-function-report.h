/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that `function` tells about one function, collected once and then written as text or as JSON. */

#pragma once

#include "ember-cli.h"
#include "ember-neighbors.h"

typedef struct
{
  guint32 number;
  gint64 self;
  gint64 total;
  const char *text; /* NULL if the source is not at hand */
} EmberReportLine;

typedef struct
{
  const EmberTable *table;
  guint32 row;
  EmberNeighbors *neighbors;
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

/* About the request's function, which has @row in the table of the result of @cli. It borrows that table. */
gboolean ember_function_report_init (EmberFunctionReport *self, EmberCli *cli, guint32 row,
                                     gboolean whole_file, GError **error);
void ember_function_report_clear (EmberFunctionReport *self);

void ember_function_report_write_text (const EmberFunctionReport *self, EmberCli *cli);
void ember_function_report_write_json (const EmberFunctionReport *self, const EmberCli *cli);

/* What --thread takes for the thread of @call. */
char *ember_function_report_dup_thread (const EmberFunctionReport *self, const EmberCall *call);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberFunctionReport, ember_function_report_clear)
