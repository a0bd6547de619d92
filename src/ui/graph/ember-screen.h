/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Drawing on a widget with the canvas that pictures use. */

#pragma once

#include "ember-cairo-canvas.h"

#include <gtk/gtk.h>

typedef void (*EmberDrawFunc) (GtkWidget *widget, EmberCanvas *canvas, EmberRect area);

/* A canvas in the widget's font and the application's theme. */
EmberCairoCanvas *ember_screen_make_canvas (GtkWidget *widget);

/* Loads the usual glyphs of such a canvas, and of the widget's own font. */
void ember_screen_warm_up (GtkWidget *widget);

/* Calls @changed when that canvas, or what was drawn on it, is out of date. */
void ember_screen_watch (GtkWidget *widget, void (*changed) (GtkWidget *widget));

/* What @draw draws, at the widget's size and scale, on a transparent ground. NULL if it has no size. */
GskRenderNode *ember_screen_draw (GtkWidget *widget, EmberCairoCanvas *canvas, EmberDrawFunc draw);
