/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A picture as SVG with real text, which cairo cannot write. It needs no font, and no script to look right;
 * in a browser its script zooms and searches. */

#pragma once

#include "ember-picture.h"

gboolean ember_svg_write (const EmberPicture *picture, EmberOutput *output, GError **error);

/* The same as an element of a web page. It has the picture's theme, and @dark_theme for a reader who prefers
 * a dark style. */
gboolean ember_svg_write_element (const EmberPicture *picture, EmberTheme dark_theme, EmberOutput *output,
                                  GError **error);

/* The exact text of the script in any of them, which a page's security policy has to allow. */
GBytes *ember_svg_dup_script (void);
