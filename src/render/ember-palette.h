/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The colours of a theme. `label` can be read on every colour that a box can have, and `faded_label` on those
 * colours faded: the contrast is at least 4.5, and 7 in the high-contrast themes. Palettes are static and
 * thread-safe. */

#pragma once

#include "ember-color.h"
#include "ember-origin.h"
#include "ember-view-options.h"

#define EMBER_PALETTE_N_SHADES 61

typedef struct
{
  EmberColor background;
  EmberColor foreground;
  EmberColor dim_foreground;
  EmberColor grid;
  EmberColor selection;              /* the edges of the selected range; with an alpha, all of it */
  EmberColor match;                  /* marks the selected function, and a search's matches on a timeline */
  EmberColor counter;                /* the line of its graph */
  EmberColor states[EMBER_N_STATES]; /* warm on the CPU, cool off it; for bars that carry no text */

  /* Boxes. */
  EmberColor label;
  EmberColor faded_label;
  EmberColor neutral_box;
  EmberColor no_module_box;
  EmberColor match_box;
  EmberColor grown_box;
  EmberColor shrunk_box;
  EmberColor state_boxes[EMBER_N_STATES];
  EmberColor category_boxes[EMBER_N_CATEGORIES];
  EmberColor origin_boxes[EMBER_N_ORIGINS];
  EmberColor name_boxes[EMBER_PALETTE_N_SHADES];   /* warm, so that cool always means waiting */
  EmberColor wait_boxes[EMBER_PALETTE_N_SHADES];   /* those of frames that mostly wait */
  EmberColor module_boxes[EMBER_PALETTE_N_SHADES]; /* all round the colour wheel */
} EmberPalette;

const EmberPalette *ember_palette_get (EmberTheme theme);

/* From -1, shrunk the most, over neutral to 1. Blue against orange stays apart in every colour blindness. */
EmberColor ember_palette_get_change_box (const EmberPalette *self, double change);

/* A box nearer to the background, as those that a search does not match. */
EmberColor ember_palette_fade (const EmberPalette *self, EmberColor box);
