/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a thread of a flame chart runs and waits, in pixels, and on which of its boxes a wait is marked. */

#pragma once

#include "ember-chart.h"
#include "ember-tile.h"

/* For one drawing, and one lane at a time. It borrows the chart. */
typedef struct
{
  GArray *stretches; /* EmberStretch: all the states of the lane */

  /*< private >*/
  const EmberChart *chart;
  double left_px;
  GArray *waits;     /* EmberStretch: those off the CPU that are wide enough to show on boxes */
  GArray *box_waits; /* EmberStretch: the parts of those that the box at hand shows */
  guint n_pixels;
  guint32 *innermost; /* by pixel: the depth of the lane's deepest box */
} EmberChartStates;

void ember_chart_states_init (EmberChartStates *self, const EmberChart *chart, double left_px);
void ember_chart_states_clear (EmberChartStates *self);

/* @boxes are the EmberBox of that thread that are in sight. */
void ember_chart_states_read (EmberChartStates *self, guint32 thread, const GArray *boxes);

/* Lends @tile its stretches until the next call. A wait is marked once, on the innermost call in sight, and
 * not on each of its callers. */
void ember_chart_states_mark_waits (const EmberChartStates *self, const EmberBox *box, EmberTile *tile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberChartStates, ember_chart_states_clear)
