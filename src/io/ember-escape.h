/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names come from strangers' files. These keep them mere text wherever they are written. */

#pragma once

#include "ember-output.h"

/* Spells out control characters, other than those in @kept, and bytes that are not UTF-8, as in "\x1b". The
 * result cannot steer a terminal or break a line. */
void ember_append_printable (GString *target, const char *text, const char *kept);
char *ember_dup_printable (const char *text);
void ember_write_printable (EmberOutput *output, const char *text);

/* A text cell of a CSV or TSV file. What a spreadsheet would take for a formula gets an apostrophe first. */
void ember_write_cell (EmberOutput *output, const char *text, char separator);

/* One word for a POSIX shell. Control characters need $'...', which a shell that lacks it reads
 * harmlessly. */
void ember_append_shell_word (GString *target, const char *word);
