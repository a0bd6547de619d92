/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the parts of the Overview share while it is made. */

#pragma once

#include "ember-culprits.h"
#include "ember-overview.h"

typedef struct
{
  const EmberResult *result;
  EmberCallgraph *graph; /* of the result's query: top-down, by function, and without idle time */
  gint64 total;          /* its weight, except for waiting for a CPU */
  GArray *findings;
  EmberJob *job;
} EmberOverview;

/* An empty array for its findings, and the total for its graph. */
GArray *ember_findings_new (void);
gint64 ember_overview_get_total (const EmberCallgraph *graph);

/* Takes over the texts of @finding. */
void ember_overview_add (EmberOverview *self, EmberFinding finding);

/* The graph that the Overview looks at in place of @shown. */
EmberCallgraph *ember_overview_dup_graph (EmberAnalyzer *analyzer, const EmberCallgraph *shown, EmberJob *job,
                                          GError **error);

/* A finding about @weight of the overview's graph, with its value, unit and share. */
EmberFinding ember_overview_weigh (const EmberOverview *self, EmberFindingKind kind, gint64 weight);

/* @text, cut with an ellipsis if it is longer. */
char *ember_overview_dup_start (const char *text, guint max_chars);

/* A function's name as a sentence has it. */
char *ember_overview_dup_short_name (const char *name);

/* A library call as its users write it; and the one that has most of a culprit's weight, or NULL. */
char *ember_overview_dup_callee_name (const EmberProfile *profile, const EmberCallee *callee);
char *ember_overview_dup_main_callee (const EmberProfile *profile, const EmberCulprit *culprit);

/* Each adds what it finds. A failure is left in the job, unless there is an @error to set. */
void ember_overview_find_notable_markers (EmberOverview *self);
void ember_overview_find_long_task (EmberOverview *self);
void ember_overview_find_causes (EmberOverview *self);
void ember_overview_find_sampled (EmberOverview *self);
void ember_overview_find_split (EmberOverview *self);
void ember_overview_find_dividing_labels (EmberOverview *self);
void ember_overview_find_awaited (EmberOverview *self);
void ember_overview_find_outliers (EmberOverview *self);
void ember_overview_find_slow_marker (EmberOverview *self);
void ember_overview_find_shared_label (EmberOverview *self);
void ember_overview_find_flaws (EmberOverview *self);
void ember_overview_explain_total (EmberOverview *self);
gboolean ember_overview_find_changes (EmberOverview *self, GError **error);
