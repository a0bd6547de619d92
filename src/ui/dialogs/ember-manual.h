/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sets the manual, as few desktops have a reader for Markdown. It knows only what the manual uses: headings,
 * paragraphs, lists, tables, indented code, and bold, code and links within a line. Pictures are left out. */

#pragma once

#include <gtk/gtk.h>

void ember_manual_append (GtkBox *box, const char *markdown);
