/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The colour of each frame's box. Colours depend on text alone, so they are the same in every run and file.
 */

#pragma once

#include "ember-palette.h"
#include "ember-traits.h"

/* It is quick to make, so each drawing makes its own. It borrows the palette and the profile. */
typedef struct
{
  const EmberPalette *palette;
  const EmberProfile *profile;
  EmberColoring coloring;   /* by name, if the profile lacks what was asked for */
  EmberOrigins *origins;    /* NULL unless it is by origin */
  const EmberTraits *waits; /* by frame; NULL unless it is by name, and only the calls show waits */
} EmberFrameColors;

/* @query has the user's corrections to origins, and may be NULL. */
void ember_frame_colors_init (EmberFrameColors *self, const EmberPalette *palette, EmberColoring coloring,
                              const EmberProfile *profile, const EmberQuery *query);
void ember_frame_colors_clear (EmberFrameColors *self);

/* For a box of @frame that is labelled @label. */
EmberColor ember_frame_colors_get (const EmberFrameColors *self, EmberFrameId frame, EmberStringId label);

/* For such a box that mostly waits. By name it is cool; other colourings say something else.
 */
EmberColor ember_frame_colors_get_waiting (const EmberFrameColors *self, EmberFrameId frame,
                                           EmberStringId label);

/* Whether time in @frame itself is drawn as waiting, although the file has no states. */
static inline gboolean
ember_frame_colors_show_waiting (const EmberFrameColors *self, EmberFrameId frame)
{
  return self->waits != NULL && ember_traits_show_waiting (self->waits[frame]);
}

/* For the markers of that name. */
EmberColor ember_marker_get_color (const EmberPalette *palette, const EmberProfile *profile,
                                   EmberStringId name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberFrameColors, ember_frame_colors_clear)
