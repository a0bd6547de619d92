/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-color-codes.h"

#include "ember-words.h"

#define ESCAPE '\033'

EmberSlice
ember_drop_color_codes (EmberSlice text, GString *buffer)
{
  if (G_LIKELY (memchr (text.text, ESCAPE, text.length) == NULL))
    return text;

  g_string_truncate (buffer, 0);
  while (text.length > 0)
    {
      EmberSlice plain = ember_slice_take_field (&text, ESCAPE);
      gsize length = 0;

      g_string_append_len (buffer, plain.text, (gssize) plain.length);
      if (!ember_take_prefix (&text, "["))
        continue;

      while (length < text.length && (g_ascii_isdigit (text.text[length]) || text.text[length] == ';'))
        length++;
      length += length < text.length && g_ascii_isalpha (text.text[length]);
      text = (EmberSlice){ text.text + length, text.length - length };
    }

  return (EmberSlice){ buffer->str, buffer->len };
}
