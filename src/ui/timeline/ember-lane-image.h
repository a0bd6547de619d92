/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lanes of a timeline that are in sight, as an image. Summing up thousands of threads takes longer than a
 * frame, so a worker draws it, and the last one is stretched to fit while the next is on its way. */

#pragma once

#include <pango/pango.h>

#include "ember-lane-painter.h"

/* Between two lanes. */
#define EMBER_LANE_GAP_PX 2

typedef struct
{
  EmberLanes *lanes;
  EmberAxis axis;
  guint64 first_row;
  guint n_rows;
  int row_px;
  int scale;
  const EmberPalette *palette;
  PangoFontDescription *font; /* of an absolute size */
  EmberColoring coloring;
  EmberQuery *query;
  EmberMatchDensity *density; /* may be NULL */
} EmberLaneImage;

/* Refers to, or copies, what @self points to. */
EmberLaneImage *ember_lane_image_copy (const EmberLaneImage *self);
void ember_lane_image_free (EmberLaneImage *self);

/* For any thread. NULL if it is empty or too large. */
cairo_surface_t *ember_lane_image_draw (const EmberLaneImage *self, EmberJob *job);
