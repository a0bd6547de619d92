/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names and messages come from untrusted files. These make them fit for a widget: valid UTF-8 of a length
 * that Pango lays out at once, in which control characters show and cannot turn the text around. */

#pragma once

#include <gtk/gtk.h>

#include "ember-color.h"

/* One line; and a text that keeps its own line breaks. */
char *ember_plain_dup_line (const char *text);
char *ember_plain_dup_lines (const char *text);
/* The same, with places to break long words at, as a tooltip wraps only between words; and short, since one
 * that does not fit beside the pointer flickers. */
char *ember_plain_dup_tooltip (const char *text);

void ember_plain_set_tooltip (gpointer widget, const char *text);
void ember_plain_set_inscription (GtkInscription *inscription, const char *text);
/* A function's own name, and after it, dimmed, what it belongs to. See ember-name.h. */
void ember_plain_set_function (GtkInscription *inscription, const char *name);
/* For a label that is ellipsized: one line, which is also its tooltip. */
void ember_plain_set_line (GtkLabel *label, const char *text);
/* For a label that wraps. */
void ember_plain_set_lines (GtkLabel *label, const char *text);

/* Appends to a list that is joined by dots. @part may be NULL or empty. */
void ember_plain_append_part (GString *list, const char *part);

/* Appends a square of that color and @label, after @separator unless they come first. */
void ember_plain_append_swatch (GString *markup, const char *separator, EmberColor color, const char *label);

/* Keeps each number in the label's present text on one line with the word after it. */
void ember_plain_bind_units (GtkLabel *label);

/* Returns whether the text changed. gtk_label_set_text() asks for a new layout even if it stays, as it mostly
 * does in a drag. */
gboolean ember_label_update_text (GtkLabel *label, const char *text);
