/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A GtkColumnView of a listing: its columns, their order, and its cells. It knows nothing of the view.
 *
 * Signals:
 *   sorted (EmberColumn column, gboolean descending)   a header was clicked
 *   toggled (guint line)                               an expander was clicked
 *   menu (guint line, double x, double y)              the secondary button was pressed */

#pragma once

#include <adwaita.h>

#include "ember-listing.h"

#define EMBER_TYPE_GRID (ember_grid_get_type ())
G_DECLARE_FINAL_TYPE (EmberGrid, ember_grid, EMBER, GRID, AdwBin)

GtkColumnView *ember_grid_get_column_view (EmberGrid *self);

/* Takes @listing, which may be NULL, and shows it with those columns: a bit for each. */
void ember_grid_show (EmberGrid *self, EmberListing *listing, guint32 columns);
const EmberListing *ember_grid_get_listing (EmberGrid *self);

/* Only moves the arrow. */
void ember_grid_show_sort (EmberGrid *self, EmberColumn column, gboolean descending);

/* Selects only that line, or with EMBER_NONE none. */
void ember_grid_select (EmberGrid *self, guint line);
void ember_grid_scroll_to (EmberGrid *self, guint line);

/* The middle of a line, in the grid; within the part that is shown. */
double ember_grid_get_line_y (EmberGrid *self, guint line);
