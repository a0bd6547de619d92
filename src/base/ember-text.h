/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* What steers a terminal (C0, DEL and C1), breaks a line or reverses the text around it (U+2028 to U+202E,
 * U+2066 to U+2069), or has no place in XML. */
static inline gboolean
ember_text_is_control (gunichar character)
{
  if (G_LIKELY (character < 0x7f))
    return character < ' ';

  return character < 0xa0 || (character >= 0x2028 && character <= 0x202e)
         || (character >= 0x2066 && character <= 0x2069) || character == 0xfffe || character == 0xffff;
}

/* Appends text from a file as one visible line of valid UTF-8 that XML can hold. Control characters become
 * their pictures, and what lies beyond @max_bytes becomes an ellipsis. */
void ember_text_append_line (GString *line, const char *text, gsize max_bytes);
