/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-color.h"

#include <math.h>

static EmberColor
pack (double red, double green, double blue)
{
  return (EmberColor) (red * 255 + 0.5) << 16 | (EmberColor) (green * 255 + 0.5) << 8
         | (EmberColor) (blue * 255 + 0.5);
}

static double
encode_gamma (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055;
}

static double
cube (double value)
{
  return value * value * value;
}

/* The matrices are those of the Oklab colour space. */
EmberColor
ember_color_from_lch (double lightness, double chroma, double hue_degrees)
{
  double a = chroma * cos (hue_degrees * G_PI / 180);
  double b = chroma * sin (hue_degrees * G_PI / 180);
  double l = cube (lightness + 0.3963377774 * a + 0.2158037573 * b);
  double m = cube (lightness - 0.1055613458 * a - 0.0638541728 * b);
  double s = cube (lightness - 0.0894841775 * a - 1.2914855480 * b);

  return pack (encode_gamma (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
               encode_gamma (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
               encode_gamma (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s));
}

EmberColor
ember_color_mix (EmberColor from, EmberColor to, double share)
{
  double mixed[3];

  for (guint i = 0; i < G_N_ELEMENTS (mixed); i++)
    mixed[i] = ember_color_get_channel (from, i) * (1 - share) + ember_color_get_channel (to, i) * share;

  return pack (mixed[0], mixed[1], mixed[2]);
}

void
ember_color_set_source (EmberColor self, double alpha, cairo_t *cr)
{
  cairo_set_source_rgba (cr, ember_color_get_channel (self, 0), ember_color_get_channel (self, 1),
                         ember_color_get_channel (self, 2), alpha);
}
