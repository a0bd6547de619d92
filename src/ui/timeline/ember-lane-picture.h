/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One thread's lane as a picture: in each column of pixels, bars of the time in each state, stacked with
 * running at the bottom. */

#pragma once

#include <cairo.h>

#include "ember-match-density.h"
#include "ember-palette.h"

typedef struct
{
  const EmberTimeIndex *time_index;
  const EmberMatchDensity *density; /* or NULL; it is painted over faded states */
  const EmberPalette *palette;
  EmberRange range;
  guint width_px; /* device pixels */
  guint height_px;
} EmberLanePicture;

/* An image surface; NULL if it is too large for one. */
cairo_surface_t *ember_lane_picture_draw (const EmberLanePicture *self, guint32 thread);

/* No part of a range is shorter than a nanosecond, so a short one has fewer than there are pixels. */
static inline guint
ember_lane_count_bins (EmberRange range, guint width_px)
{
  return MIN (width_px, range.end_ns - range.start_ns);
}
