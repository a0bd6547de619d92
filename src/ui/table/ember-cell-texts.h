/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The texts of a table's cells, shaped once. Shaping is most of what a line costs, and from one result to the
 * next most names and many figures stay. */

#pragma once

#include <gtk/gtk.h>

typedef struct _EmberCellTexts EmberCellTexts;

/* In the font of @widget, which it borrows. */
EmberCellTexts *ember_cell_texts_new (GtkWidget *widget);
void ember_cell_texts_free (EmberCellTexts *self);
void ember_cell_texts_clear (EmberCellTexts *self);

/* The layout is borrowed until the next call. It is cut to @room_px; without an @ellipsis it is a figure,
 * whose digits have one width. */
PangoLayout *ember_cell_texts_get (EmberCellTexts *self, const char *text, int room_px,
                                   PangoEllipsizeMode ellipsis);
