/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which columns of a table fit into a width, and where they lie. The name gets the room; a column that does
 * not fit is left out whole. */

#pragma once

#include <gtk/gtk.h>

#include "ember-listing.h"

#define EMBER_CELL_PADDING_PX 6

typedef struct
{
  EmberColumn column;
  int x;
  int width_px;
} EmberColumnPlace;

typedef struct
{
  EmberColumnPlace places[EMBER_N_COLUMNS]; /* from left to right; the first is the name */
  guint n_places;
  guint n_left_out;
  int digit_px;
} EmberTableLayout;

/* By column: how much the user wants it. Those that are wanted more are left out last. */
typedef enum
{
  EMBER_WISH_HIDDEN,
  EMBER_WISH_USUAL,
  EMBER_WISH_CHOSEN,
} EmberColumnWish;

/* In the font of @widget. */
void ember_table_layout_init (EmberTableLayout *self, GtkWidget *widget, const EmberListing *listing,
                              const EmberColumnWish *wishes, int width_px);

/* The width of the share that follows the weight in a column that has one. */
int ember_table_layout_get_share_width (const EmberTableLayout *self);
