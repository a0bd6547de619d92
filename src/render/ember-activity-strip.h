/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A compact timeline for pictures: a time axis over the whole recording, a few lanes of activity, and the
 * range that the picture is about. */

#pragma once

#include "ember-canvas.h"
#include "ember-lanes.h"
#include "ember-time-index.h"
#include "ember-view-options.h"

/* It shows so many lanes of the list, threads before markers and counters, and counts the others. */
#define EMBER_ACTIVITY_STRIP_MAX_LANES 6

/* It borrows all that it points to. */
typedef struct
{
  const EmberLanes *lanes; /* without calls */
  const EmberQuery *query; /* for its markers, and its corrections to origins; may be NULL */
  EmberColoring coloring;
  EmberRange range;          /* what lies outside is dimmed */
  const char *range_name;    /* such as "After", in a comparison; else NULL */
  const char *baseline_name; /* NULL, unless `range` is compared with another range of the same recording */
  EmberRange baseline;
  EmberJob *job; /* drawing stops once it has failed; may be NULL */
} EmberActivityStrip;

double ember_activity_strip_get_height (const EmberActivityStrip *self, const EmberCanvas *canvas);
void ember_activity_strip_draw (const EmberActivityStrip *self, EmberCanvas *canvas, EmberRect area);
