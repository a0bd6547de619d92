/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-text.h"

#define REPLACEMENT_CHARACTER 0xfffd
#define FIRST_CONTROL_PICTURE 0x2400

static gunichar
make_visible (gunichar character)
{
  if (character < ' ')
    return FIRST_CONTROL_PICTURE + character;

  return ember_text_is_control (character) ? REPLACEMENT_CHARACTER : character;
}

void
ember_text_append_line (GString *line, const char *text, gsize max_bytes)
{
  gsize at = 0;

  while (at < max_bytes && g_ascii_isprint (text[at]))
    at++;
  g_string_append_len (line, text, at);

  while (at < max_bytes && text[at] != '\0')
    {
      gunichar character = g_utf8_get_char_validated (text + at, -1);
      gboolean is_valid = g_unichar_validate (character);

      g_string_append_unichar (line, is_valid ? make_visible (character) : REPLACEMENT_CHARACTER);
      at += is_valid ? g_unichar_to_utf8 (character, NULL) : 1;
    }

  if (text[at] != '\0')
    g_string_append (line, "…");
}
