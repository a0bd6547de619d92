/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows a listing under a row of titles. It has widgets only for the lines in sight, so a new listing costs
 * the same whatever its length. A selected line that is out of sight is pinned to the edge beyond which it
 * lies. It knows nothing of the view.
 *
 * Signals:
 *   sorted (EmberColumn column)   a title was clicked
 *   selected ()                   the user changed the selection
 *   activated (guint line)        by a double click or Enter
 *   toggled (guint line)          a branch is to open or close
 *   menu (double x, double y)     for the selection */

#pragma once

#include "ember-table-layout.h"

#define EMBER_TYPE_TABLE_VIEW (ember_table_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberTableView, ember_table_view, EMBER, TABLE_VIEW, GtkWidget)

/* Takes @listing, which may be NULL. @wishes is by column. */
void ember_table_view_show (EmberTableView *self, EmberListing *listing, const EmberColumnWish *wishes);
const EmberListing *ember_table_view_get_listing (EmberTableView *self);

/* Selects only that line, or with EMBER_NONE none. */
void ember_table_view_select (EmberTableView *self, guint line);
const GtkBitset *ember_table_view_get_selection (EmberTableView *self);

/* No further than it takes to bring the line into sight. */
void ember_table_view_scroll_to (EmberTableView *self, guint line);

/* The middle of a line, within the part that is shown. */
double ember_table_view_get_line_y (EmberTableView *self, guint line);
