/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-axis.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-units.h"

#define SECOND_NS 1000000000
#define MAX_STEP_NS G_GINT64_CONSTANT (1000000000000000000)

/* The decimal point, the unit, and a gap before the next tick. */
#define LABEL_EXTRA_DIGITS 7

/* " h 59 min", and then " 59". */
#define MINUTES_DIGITS 7
#define SECONDS_DIGITS 3

#define MINUTE_NS (G_GINT64_CONSTANT (60) * SECOND_NS)
#define HOUR_NS (60 * MINUTE_NS)

static guint
count_digits (gint64 value)
{
  guint count = 1;

  for (; value >= 10; value /= 10)
    count++;

  return count;
}

static gint64
get_next_step (gint64 step_ns)
{
  gint64 leading = step_ns;

  while (leading >= 10)
    leading /= 10;

  return leading == 2 ? step_ns / 2 * 5 : step_ns * 2;
}

/* Where labels are in hours and minutes, steps divide those. */
static gint64
get_next_clock_step (gint64 step_ns)
{
  static const gint64 seconds[] = { 15, 30, 60, 120, 300, 600, 900, 1800, 3600 };

  if (step_ns >= HOUR_NS)
    return MIN (get_next_step (step_ns / HOUR_NS), MAX_STEP_NS / HOUR_NS + 1) * HOUR_NS;
  for (gsize i = 0; step_ns >= G_GINT64_CONSTANT (10) * SECOND_NS; i++)
    if (seconds[i] * SECOND_NS > step_ns)
      return seconds[i] * SECOND_NS;
  return get_next_step (step_ns);
}

static guint
count_decimals (gint64 unit_ns, gint64 step_ns)
{
  return step_ns < unit_ns ? count_digits (unit_ns) - count_digits (step_ns) : 0;
}

EmberTicks
ember_axis_get_ticks (const EmberAxis *self, double digit_width_px)
{
  EmberRange range = self->range;
  double px_per_ns = ember_axis_get_x (self, range.start_ns + 1);
  EmberTicks ticks = { .step_ns = 1, .unit_ns = 1 };
  gint64 first_step;

  while (ticks.unit_ns < SECOND_NS && range.end_ns / 1000 >= ticks.unit_ns)
    ticks.unit_ns *= 1000;

  ticks.is_long = range.end_ns >= EMBER_LONG_TIME_NS;
  for (;; ticks.step_ns = (ticks.is_long ? get_next_clock_step : get_next_step) (ticks.step_ns))
    {
      guint n_digits;

      ticks.decimals = count_decimals (ticks.unit_ns, ticks.step_ns);
      n_digits = ticks.decimals + LABEL_EXTRA_DIGITS;
      if (ticks.is_long)
        n_digits += count_digits (range.end_ns / HOUR_NS) + (ticks.step_ns < HOUR_NS ? MINUTES_DIGITS : 0)
                    + (ticks.step_ns < MINUTE_NS ? SECONDS_DIGITS : 0);
      else
        n_digits += count_digits (range.end_ns / ticks.unit_ns);
      if (ticks.step_ns * px_per_ns >= n_digits * digit_width_px || ticks.step_ns >= MAX_STEP_NS)
        break;
    }

  first_step = range.start_ns / ticks.step_ns + (range.start_ns % ticks.step_ns > 0);
  ticks.count = range.end_ns / ticks.step_ns + 1 - first_step;
  ticks.first_ns = ticks.count > 0 ? first_step * ticks.step_ns : 0;

  return ticks;
}

char *
ember_ticks_add_unit (const EmberTicks *self, const char *number)
{
  switch (self->unit_ns)
    {
    case 1:
      return g_strdup_printf (_ ("%s ns"), number);
    case 1000:
      return g_strdup_printf (_ ("%s µs"), number);
    case 1000000:
      return g_strdup_printf (_ ("%s ms"), number);
    default:
      return g_strdup_printf (_ ("%s s"), number);
    }
}

char *
ember_ticks_format (const EmberTicks *self, guint index)
{
  g_autofree char *number = NULL;

  if (self->is_long)
    return ember_format_time (ember_ticks_get_time (self, index), self->step_ns);

  number = g_strdup_printf ("%.*Lf", (int) self->decimals,
                            (long double) ember_ticks_get_time (self, index) / self->unit_ns);
  return ember_ticks_add_unit (self, number);
}

static long double
get_length (const EmberAxis *self, double distance_px)
{
  return (long double) distance_px * (self->range.end_ns - self->range.start_ns) / MAX (self->width_px, 1);
}

gint64
ember_axis_get_time (const EmberAxis *self, double x_px)
{
  long double time_ns = floorl (self->range.start_ns + get_length (self, x_px));

  return CLAMP (time_ns, -G_MAXINT64, G_MAXINT64);
}

static EmberRange
place_range (long double start_ns, long double length_ns, gint64 duration_ns)
{
  gint64 length = CLAMP (length_ns, 1, MAX (duration_ns, 1));
  gint64 start = CLAMP (roundl (start_ns), 0, MAX (duration_ns - length, 0));

  return (EmberRange){ start, start + length };
}

EmberRange
ember_axis_zoom (const EmberAxis *self, double x_px, double factor, gint64 duration_ns)
{
  long double exact_ns = get_length (self, self->width_px) * factor;

  /* Rounding away from the present length keeps a range of a few nanoseconds from getting stuck. */
  long double length_ns = MAX (factor > 1 ? ceill (exact_ns) : floorl (exact_ns), 1);
  long double anchor_ns = self->range.start_ns + get_length (self, x_px);

  return place_range (anchor_ns - length_ns * x_px / MAX (self->width_px, 1), length_ns, duration_ns);
}

EmberRange
ember_axis_pan (const EmberAxis *self, double distance_px, gint64 duration_ns)
{
  return place_range (self->range.start_ns + get_length (self, distance_px),
                      self->range.end_ns - self->range.start_ns, duration_ns);
}
