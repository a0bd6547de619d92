/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One cell of the table pane. */

#pragma once

#include "ember-bar.h"
#include "ember-listing.h"

typedef struct
{
  GtkListItem *item;
  EmberColumn column;
  EmberBar *bar;
  GtkImage *expander; /* of a name */
  GtkInscription *text;
  GtkInscription *share; /* of self and total */
  gboolean is_stale;
} EmberCell;

/* Becomes the child of @item, which frees it. */
EmberCell *ember_cell_new (GtkListItem *item, EmberColumn column);
EmberCell *ember_cell_from_item (GtkListItem *item);

/* Shows the line of @listing at the item's position. */
void ember_cell_update (EmberCell *self, const EmberListing *listing);

/* How many digits wide a column of figures is. */
guint ember_cell_count_digits (EmberColumn column);
