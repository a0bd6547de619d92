/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the colours of a graph or a chart mean. */

#pragma once

#include "ember-canvas.h"
#include "ember-comparison.h"

typedef struct
{
  char *label;
  EmberColor colors[3];
  guint n_colors;
  gboolean is_hatched;
  gboolean is_strip;
} EmberLegendEntry;

/* An array of EmberLegendEntry, the most important first. @comparison may be NULL. */
GArray *ember_legend_new (const EmberViewOptions *options, EmberCallgraph *graph,
                          const EmberComparison *comparison);

/* The same for a chart. @query may be NULL. @states has a bit for each EmberState that occurs. */
GArray *ember_legend_new_for_chart (const EmberViewOptions *options, const EmberProfile *profile,
                                    const EmberQuery *query, guint states);
/* The same for the lanes of a timeline. */
GArray *ember_legend_new_for_lanes (const EmberPalette *palette, EmberColoring coloring,
                                    const EmberProfile *profile, const EmberQuery *query);

void ember_legend_add (GArray *legend, const char *label, EmberColor color);

/* An entry is one row high. */
double ember_legend_entry_measure (const EmberLegendEntry *self, EmberCanvas *canvas);
void ember_legend_entry_draw (const EmberLegendEntry *self, EmberCanvas *canvas, EmberRect rect);
