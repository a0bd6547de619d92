/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-test-contrast.h"

#include <math.h>

static double
decode_gamma (double value)
{
  return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
}

static double
get_luminance (EmberColor color)
{
  return 0.2126 * decode_gamma (ember_color_get_channel (color, 0))
         + 0.7152 * decode_gamma (ember_color_get_channel (color, 1))
         + 0.0722 * decode_gamma (ember_color_get_channel (color, 2));
}

double
ember_test_get_contrast (EmberColor a, EmberColor b)
{
  double ratio = (get_luminance (a) + 0.05) / (get_luminance (b) + 0.05);

  return ratio < 1 ? 1 / ratio : ratio;
}
