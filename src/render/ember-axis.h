/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stretch of time laid over a width, and the round instants to mark on it. */

#pragma once

#include "ember-query.h"

typedef struct
{
  EmberRange range; /* finite, and not empty */
  double width_px;
} EmberAxis;

/* The marked instants are the multiples of step_ns, from first_ns up to the end of the range. */
typedef struct
{
  gint64 first_ns;
  gint64 step_ns; /* 1, 2 or 5 times a power of ten */
  guint count;
  gint64 unit_ns; /* of the labels, which all have the same unit and decimals */
  guint decimals;
  gboolean is_long; /* labels are in hours and minutes instead, and steps divide those */
} EmberTicks;

/* As many ticks as leave room for their labels, in a font whose digits are @digit_width_px wide. */
EmberTicks ember_axis_get_ticks (const EmberAxis *self, double digit_width_px);
char *ember_ticks_format (const EmberTicks *self, guint index);
char *ember_ticks_add_unit (const EmberTicks *self, const char *number);

/* The instant at a pixel; that can lie outside the range. */
gint64 ember_axis_get_time (const EmberAxis *self, double x_px);

/* The range, @factor times as long but at least 1 ns, with the instant at @x_px staying there; and the range
 * moved by @distance_px. Both stay within 0 and @duration_ns. */
EmberRange ember_axis_zoom (const EmberAxis *self, double x_px, double factor, gint64 duration_ns);
EmberRange ember_axis_pan (const EmberAxis *self, double distance_px, gint64 duration_ns);

static inline double
ember_axis_get_x (const EmberAxis *self, gint64 time_ns)
{
  return (double) (time_ns - self->range.start_ns) * self->width_px
         / (double) (self->range.end_ns - self->range.start_ns);
}

static inline gint64
ember_ticks_get_time (const EmberTicks *self, guint index)
{
  return self->first_ns + self->step_ns * index;
}
