/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Draws a flame chart: a time axis, one row high, above the lanes. */

#pragma once

#include "ember-call-details.h"
#include "ember-canvas.h"
#include "ember-lanes.h"
#include "ember-step.h"

/* It borrows all that it points to. */
typedef struct
{
  const EmberLanes *lanes;
  EmberAxis axis; /* as wide as the area that is drawn */
  EmberColoring coloring;
  const EmberMatches *matches;     /* NULL, or of the time index's profile */
  EmberStringId marked;            /* the name of the selected function, or EMBER_NONE */
  const EmberBox *selected;        /* may be NULL */
  const EmberCallDetails *details; /* of that call, for its arrows; may be NULL */
  EmberRange selected_range;       /* what lies outside is dimmed */
  gboolean can_fold;               /* whether headings show that */
  const EmberQuery *query;         /* for its markers, and its corrections to origins; may be NULL */
  EmberJob *job;                   /* drawing stops once it has failed; may be NULL */
} EmberChart;

/* Draws the rows that meet @area when they are scrolled up by @scroll_px. The heading of the first lane stays
 * in sight. */
void ember_chart_draw (const EmberChart *self, EmberCanvas *canvas, EmberRect area, double scroll_px);

/* The top of a row, measured from the top of the area. */
double ember_chart_get_row_y (guint64 row, double row_px, double scroll_px);

/* The lane at @y, or NULL, and the depth there: 0 for its heading. */
const EmberLane *ember_chart_get_lane_at (const EmberChart *self, double y, double row_px, double scroll_px,
                                          guint32 *depth);

/* The part of @range that is in sight; at least a pixel wide. */
EmberRect ember_chart_get_rect (const EmberChart *self, EmberRange range, double y, double height);

/* How far down the markers or the graph of @lane the point at @y lies, from 0 to 1. */
double ember_chart_get_share_at (const EmberLane *lane, double y, double row_px, double scroll_px);

/* ember-chart-calls.c. The call at a pixel and a depth, with its exact ends. Of several there, it is one. */
gboolean ember_lanes_hit (const EmberLanes *self, const EmberLane *lane, guint32 depth, const EmberAxis *axis,
                          double x, EmberBox *box);

/* The call beside, around or within @from. Beyond the outermost or the innermost call, a step leads into the
 * lane above or below. Calls within @visible are preferred. Without @from, it is the first call in sight. */
gboolean ember_lanes_step (const EmberLanes *self, const EmberBox *from, EmberStep step, EmberRange visible,
                           EmberBox *box);

/* ember-chart-arrows.c. Over the calls: the flows of the selected one, and the chain of threads that it
 * waited for. */
void ember_chart_draw_arrows (const EmberChart *self, EmberCanvas *canvas, EmberRect area, double scroll_px);
