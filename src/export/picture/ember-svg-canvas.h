/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A canvas that writes its shapes and text as SVG elements. It has no font, so it estimates widths of text.
 */

#pragma once

#include "ember-canvas.h"
#include "ember-output.h"

#define EMBER_SVG_FONT_PX 12
#define EMBER_SVG_TITLE_FONT_PX 16

typedef struct
{
  EmberCanvas canvas;
  EmberOutput *output;

  /*< private >*/
  GString *line;
  GHashTable *functions; /* the numbers of the names whose forms are written; 0 if a name has only one */
  GArray *colors;
  gboolean is_in_box;
} EmberSvgCanvas;

/* It appends the EmberColor of each shape to @colors, unless that is NULL. */
void ember_svg_canvas_init (EmberSvgCanvas *self, EmberTheme theme, EmberOutput *output, GArray *colors);
void ember_svg_canvas_clear (EmberSvgCanvas *self);

/* Texts must hold no control characters but line breaks. An attribute begins with a space, and a negative
 * number is written as 0. */
void ember_svg_put_escaped (EmberOutput *output, const char *text);
void ember_svg_put_attribute (EmberOutput *output, const char *name, const char *value);
void ember_svg_put_number (EmberOutput *output, const char *name, double value, guint decimals);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberSvgCanvas, ember_svg_canvas_clear)
