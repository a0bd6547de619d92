/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sets the manual, as few desktops have a reader for Markdown. It knows only what the manual uses: headings,
 * paragraphs, lists, tables, indented code, and bold, code and links within a line. Pictures, and paragraphs
 * of nothing but links, are left out. */

#pragma once

#include <gtk/gtk.h>

void ember_manual_append (GtkBox *box, const char *markdown);

/* The text of an installed page, such as "window.md"; NULL if it is not installed. */
char *ember_manual_read (const char *page);

/* The titles of its sections; and the section of that title, or all if there is none. */
GStrv ember_manual_dup_titles (const char *markdown);
char *ember_manual_dup_section (const char *markdown, const char *title);
