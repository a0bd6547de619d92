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

#define EMBER_TYPE_TABLE_VIEW (ember_table_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberTableView, ember_table_view, EMBER, TABLE_VIEW, AdwBin)

GtkColumnView *ember_table_view_get_column_view (EmberTableView *self);

/* Takes @listing, which may be NULL, and shows it with those columns: a bit for each. */
void ember_table_view_show (EmberTableView *self, EmberListing *listing, guint32 columns);
const EmberListing *ember_table_view_get_listing (EmberTableView *self);

/* Only moves the arrow. */
void ember_table_view_show_sort (EmberTableView *self, EmberColumn column, gboolean descending);

/* Selects only that line, or with EMBER_NONE none. */
void ember_table_view_select (EmberTableView *self, guint line);
void ember_table_view_scroll_to (EmberTableView *self, guint line);

/* The middle of a line, in the grid; within the part that is shown. */
double ember_table_view_get_line_y (EmberTableView *self, guint line);
