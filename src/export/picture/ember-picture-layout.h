/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Arranges a picture: the title, the note, the caption, the timeline and the legend above the boxes. */

#pragma once

#include "ember-axis.h"
#include "ember-canvas.h"
#include "ember-picture.h"

/* Of the title in a file's metadata. */
#define EMBER_PICTURE_MAX_TITLE_BYTES 600

typedef struct _EmberPictureLayout EmberPictureLayout;

/* Checks @picture and measures it on @canvas. Both must outlive the layout. */
EmberPictureLayout *ember_picture_layout_new (const EmberPicture *picture, EmberCanvas *canvas,
                                              GError **error);
void ember_picture_layout_free (EmberPictureLayout *self);

const char *ember_picture_layout_get_title (const EmberPictureLayout *self);
guint ember_picture_layout_get_width (const EmberPictureLayout *self);
guint ember_picture_layout_get_height (const EmberPictureLayout *self);

/* Where the boxes are, and the room beside the title that an interactive canvas has for its controls. */
EmberRect ember_picture_layout_get_plot (const EmberPictureLayout *self);
EmberRect ember_picture_layout_get_controls (const EmberPictureLayout *self);

/* Whether towers or threads are left out. */
gboolean ember_picture_layout_is_partial (const EmberPictureLayout *self);

/* The time axis of a chart; NULL for a graph. */
const EmberAxis *ember_picture_layout_get_axis (const EmberPictureLayout *self);

void ember_picture_layout_draw (const EmberPictureLayout *self);

/* Just the boxes of a graph, on a square. It changes the height of the canvas's rows. */
void ember_picture_layout_draw_thumbnail (const EmberPicture *picture, EmberCanvas *canvas, guint size_px);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPictureLayout, ember_picture_layout_free)
