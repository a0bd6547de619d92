/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Painting on a snapshot with the colors of the palette. */

#pragma once

#include <adwaita.h>

#include "ember-palette.h"

/* Of the desktop's present style. */
EmberTheme ember_paint_get_theme (void);
const EmberPalette *ember_paint_get_palette (void);

/* Does nothing for a rectangle without area. */
void ember_paint_fill (GtkSnapshot *snapshot, EmberColor color, double alpha, double x, double y,
                       double width, double height);
void ember_paint_focus_ring (GtkSnapshot *snapshot, double alpha, const graphene_rect_t *bounds,
                             float radius_px);

/* Gives @layout that text, and returns its width. */
int ember_paint_measure (PangoLayout *layout, const char *text);
void ember_paint_layout (GtkSnapshot *snapshot, PangoLayout *layout, EmberColor color, double x, double y);

/* Takes @image, an ARGB image surface with at least one pixel. For any thread. */
GdkTexture *ember_paint_make_texture (cairo_surface_t *image);

/* Takes @image too, and places it at that point of @widget, at the image's device scale. */
GskRenderNode *ember_paint_make_node (GtkWidget *widget, cairo_surface_t *image, double x, double y);
