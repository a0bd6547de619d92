/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <cairo.h>
#include <glib.h>

/* 0xRRGGBB in sRGB. */
typedef guint32 EmberColor;

/* From OKLCH, in which equal lightness (0 to 1) looks equal whatever the hue. Clipped to sRGB. */
EmberColor ember_color_from_lch (double lightness, double chroma, double hue_degrees);

/* @share of the way from @from to @to. */
EmberColor ember_color_mix (EmberColor from, EmberColor to, double share);

void ember_color_set_source (EmberColor self, double alpha, cairo_t *cr);

/* Channel 0 is red, 1 green, 2 blue; the value is from 0 to 1. */
static inline double
ember_color_get_channel (EmberColor self, guint channel)
{
  return ((self >> (16 - 8 * channel)) & 0xff) / 255.0;
}
