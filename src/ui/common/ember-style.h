/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "ember-palette.h"

/* The desktop's present style. */
static inline EmberTheme
ember_style_get_theme (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return ember_theme_pick (adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
}

static inline const EmberPalette *
ember_style_get_palette (void)
{
  return ember_palette_get (ember_style_get_theme ());
}

static inline GdkRGBA
ember_style_to_rgba (EmberColor color, double alpha)
{
  return (GdkRGBA){ ember_color_get_channel (color, 0), ember_color_get_channel (color, 1),
                    ember_color_get_channel (color, 2), alpha };
}
