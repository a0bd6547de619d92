/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The colour of each frame's box. Colours depend on text alone, so they are the same in every run and file.
 */

#pragma once

#include "ember-palette.h"

/* It is quick to make, so each drawing makes its own. It borrows the palette and the profile. */
typedef struct
{
  const EmberPalette *palette;
  const EmberProfile *profile;
  EmberColoring coloring; /* by name, if the profile lacks what was asked for */
  EmberOrigins *origins;  /* NULL unless it is by origin */
} EmberFrameColors;

/* @query has the user's corrections to origins, and may be NULL. */
void ember_frame_colors_init (EmberFrameColors *self, const EmberPalette *palette, EmberColoring coloring,
                              const EmberProfile *profile, const EmberQuery *query);
void ember_frame_colors_clear (EmberFrameColors *self);

/* For a box of @frame that is labelled @label. */
EmberColor ember_frame_colors_get (const EmberFrameColors *self, EmberFrameId frame, EmberStringId label);

/* For such a box whose time is mostly off the CPU. By name it is cool; other colourings say something else.
 */
EmberColor ember_frame_colors_get_waiting (const EmberFrameColors *self, EmberFrameId frame,
                                           EmberStringId label);

/* For the markers of that name. */
EmberColor ember_marker_get_color (const EmberPalette *palette, const EmberProfile *profile,
                                   EmberStringId name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberFrameColors, ember_frame_colors_clear)
