/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Arranges a picture: the title, the caption and the legend above the graph or chart. */

#pragma once

#include "ember-axis.h"
#include "ember-canvas.h"
#include "ember-picture.h"

typedef struct _EmberPage EmberPage;

/* Checks @picture and measures it on @canvas. Both must outlive the page. */
EmberPage *ember_page_new (const EmberPicture *picture, EmberCanvas *canvas, GError **error);
void ember_page_free (EmberPage *self);

const char *ember_page_get_title (const EmberPage *self);
guint ember_page_get_width (const EmberPage *self);
guint ember_page_get_height (const EmberPage *self);

/* Where the boxes are, and the room beside the title that an interactive canvas has for its controls. */
EmberRect ember_page_get_plot (const EmberPage *self);
EmberRect ember_page_get_controls (const EmberPage *self);

/* The time axis of a chart; NULL for a graph. */
const EmberAxis *ember_page_get_axis (const EmberPage *self);

void ember_page_draw (const EmberPage *self);

/* Just the boxes of a graph, on a square. It changes the height of the canvas's rows. */
gboolean ember_page_draw_bare (const EmberPicture *picture, EmberCanvas *canvas, guint size_px,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPage, ember_page_free)
