/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Weights by source line. */

#pragma once

#include "ember-analyzer.h"

typedef struct
{
  EmberStringId file;
  EmberStringId function; /* its node name */
  guint32 line;
  gint64 self;
  gint64 total;
} EmberLine;

typedef struct
{
  GArray *lines; /* EmberLine, by file, then line, then function; empty without EMBER_FEATURE_LINES */
  const EmberMetric *metric; /* the query's */
  gint64 total;              /* what shares are taken of */
  gboolean is_whole_profile; /* the file has lines only as totals, which ignore range and filters */
  gboolean is_estimate;      /* those totals had to be turned into the metric, or cut back */
} EmberLines;

/* Only those of @file, unless it is NULL. With @by_function each function has its own entry for a line that
 * several share; otherwise a line has one entry, whose total counts each stack once. */
EmberLines *ember_lines_new (EmberAnalyzer *analyzer, const EmberQuery *query, const char *file,
                             gboolean by_function, EmberJob *job, GError **error);

/* Drops the lines of other functions, from lines that were made @by_function. */
void ember_lines_keep_function (EmberLines *self, EmberStringId function);
void ember_lines_free (EmberLines *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLines, ember_lines_free)
