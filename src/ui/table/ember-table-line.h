/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One line of the table. It paints all its cells itself, and reads them out to a screen reader. */

#pragma once

#include "ember-cell-texts.h"
#include "ember-table-layout.h"

#define EMBER_TYPE_TABLE_LINE (ember_table_line_get_type ())
G_DECLARE_FINAL_TYPE (EmberTableLine, ember_table_line, EMBER, TABLE_LINE, GtkWidget)

/* It borrows @texts. */
EmberTableLine *ember_table_line_new (EmberCellTexts *texts);

/* Borrows both until the next call. With a NULL @listing it shows nothing. */
void ember_table_line_show (EmberTableLine *self, const EmberListing *listing, const EmberTableLayout *layout,
                            guint line, gboolean is_selected);

/* EMBER_NONE while it shows nothing. */
guint ember_table_line_get_number (EmberTableLine *self);

/* Its cells with their titles, as a screen reader gets them. */
const char *ember_table_line_get_text (EmberTableLine *self);

gboolean ember_table_line_has_expander_at (EmberTableLine *self, double x);

/* Whether the Tab key stops at it. Unlike "focusable", this can change during a layout. */
void ember_table_line_set_tab_stop (EmberTableLine *self, gboolean is_tab_stop);
