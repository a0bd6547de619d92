/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Draws a flame graph, a hot/cold graph or a comparison. */

#pragma once

#include "ember-canvas.h"
#include "ember-comparison.h"
#include "ember-flame-layout.h"
#include "ember-job.h"
#include "ember-search.h"

/* It borrows all that it points to. */
typedef struct
{
  EmberViewOptions options;
  EmberCallgraph *graph;
  EmberComparison *comparison; /* NULL, or one whose graph of that side is `graph` */
  EmberSide side;
  EmberMatches *matches; /* NULL, or of the graph's profile */
  EmberStringId marked;  /* the label of the selected function, or EMBER_NONE */
  guint32 selected;      /* a node, or EMBER_NONE */
  EmberJob *job;         /* drawing stops once it has failed; may be NULL */
} EmberFlame;

/* Draws the rows that meet @area. The root stands on its lower edge, or in an icicle hangs from the upper,
 * and is @scroll_px beyond that. */
void ember_flame_draw (const EmberFlame *self, EmberFlameLayout *layout, EmberCanvas *canvas, EmberRect area,
                       double scroll_px);

/* The top of a row, and the row at a height or EMBER_NONE, in an area @height_px high. */
double ember_flame_get_row_y (const EmberFlame *self, guint32 row, double row_px, double height_px,
                              double scroll_px);
guint32 ember_flame_get_row_at (const EmberFlame *self, double y, double row_px, double height_px,
                                double scroll_px);
