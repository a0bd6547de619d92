/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-table-line.h"
#include "ember-table-view.h"

struct _EmberTableView
{
  GtkWidget parent_instance;

  GtkAdjustment *adjustment;
  GtkAdjustment *unused_adjustment; /* the horizontal one */

  EmberListing *listing;
  EmberColumnWish wishes[EMBER_N_COLUMNS];
  EmberTableLayout layout;

  GtkWidget *titles[EMBER_N_COLUMNS]; /* by column; NULL for one that people do not see */
  EmberCellTexts *texts;
  GPtrArray *lines; /* EmberTableLine; line N is shown by the one at N modulo their number */
  EmberTableLine *pinned;
  guint n_needed_lines; /* to fill the page */
  guint tab_stop;       /* the line that takes the keyboard focus */
  guint settle_source;
  int title_px;
  int line_px;
  int lines_end_px; /* they are drawn down to here */

  GtkBitset *selection;
  guint cursor;      /* the line that has, or would get, the keyboard focus */
  guint anchor;      /* where a selection of several lines began */
  guint wanted_line; /* to scroll to at the next layout, or EMBER_NONE */
};

guint ember_table_view_count_lines (EmberTableView *self);

/* Has the lines shown anew. */
void ember_table_view_refresh (EmberTableView *self);

/* ember-table-view-input.c */
void ember_table_view_init_input (EmberTableView *self);
