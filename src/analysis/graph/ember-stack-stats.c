/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stack-stats.h"

#include <math.h>

long double
ember_durations_get_mean (const EmberDurations *self)
{
  return self->count > 0 ? (long double) self->sum / self->count : NAN;
}

long double
ember_durations_get_deviation (const EmberDurations *self)
{
  EmberWide whole_mean, remainder, about_whole_mean;

  if (self->count < 3 || self->squares == ~(EmberWide) 0)
    return NAN;

  /* The squared distances from the mean's whole part are summed in integers, so that calls of an hour that
   * differ by a nanosecond lose nothing to cancellation. */
  whole_mean = self->sum / self->count;
  remainder = self->sum % self->count;
  about_whole_mean = self->squares - whole_mean * self->sum - whole_mean * remainder;

  return sqrtl (((long double) about_whole_mean - (long double) (remainder * remainder) / self->count)
                / (self->count - 1));
}
