/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes lines of text apart. */

#pragma once

#include "ember-cursor.h"
#include "ember-strings.h"

/* Text that was copied from a web page or a mail has these in place of spaces. */
#define EMBER_NO_BREAK_SPACE "\xc2\xa0"

static inline const char *
ember_slice_get_end (EmberSlice text)
{
  return text.text + text.length;
}

/* Whether it is decimal digits, and at least one. */
static inline gboolean
ember_is_digits (EmberSlice text)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.text[i] < '0' || text.text[i] > '9')
      return FALSE;

  return text.length > 0;
}

/* Whether it has at least one character, and none but @characters. */
static inline gboolean
ember_consists_of (EmberSlice text, const char *characters)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.text[i] == '\0' || strchr (characters, text.text[i]) == NULL)
      return FALSE;

  return text.length > 0;
}

/* These two change @text only if it has what they take off. */
static inline gboolean
ember_take_prefix (EmberSlice *text, const char *prefix)
{
  if (!ember_slice_has_prefix (*text, prefix))
    return FALSE;

  *text = ember_slice_between (text->text + strlen (prefix), ember_slice_get_end (*text));
  return TRUE;
}

static inline gboolean
ember_take_suffix (EmberSlice *text, const char *suffix)
{
  if (!ember_slice_has_suffix (*text, suffix))
    return FALSE;

  text->length -= strlen (suffix);
  return TRUE;
}

/* Takes off the first word, with the blanks on both its sides. */
static inline EmberSlice
ember_take_word (EmberSlice *text)
{
  const char *end = ember_slice_get_end (*text);
  const char *next = text->text;
  EmberSlice word;

  while (next < end && ember_is_blank (*next))
    next++;
  for (word.text = next; next < end && !ember_is_blank (*next);)
    next++;
  word.length = (gsize) (next - word.text);
  while (next < end && ember_is_blank (*next))
    next++;

  *text = ember_slice_between (next, end);
  return word;
}

/* Takes text and the NUL that ends it. Without one, it is an overrun. */
static inline EmberSlice
ember_take_c_string (EmberCursor *cursor)
{
  EmberSlice rest = { (const char *) cursor->next, ember_cursor_get_remaining (cursor) };
  EmberSlice text = ember_slice_take_field (&rest, '\0');

  ember_cursor_take (cursor, text.length + 1);
  return text;
}

/* Whether it ends in the sign of a shell's prompt, as text that was copied from a terminal can. */
static inline gboolean
ember_ends_as_prompt (EmberSlice line)
{
  return ember_slice_has_suffix (line, "$") || ember_slice_has_suffix (line, "#")
         || ember_slice_has_suffix (line, "%");
}

static inline EmberSlice
ember_strings_get_slice (const EmberStrings *strings, EmberStringId id)
{
  return (EmberSlice){ ember_strings_get (strings, id), ember_strings_get_length (strings, id) };
}

/* Only stored bytes can be read in parallel. This tells afterwards whether they needed no decoding. */
static inline gboolean
ember_strings_are_utf8 (const EmberStrings *strings)
{
  for (EmberStringId id = 0; id < ember_strings_get_count (strings); id++)
    if (!g_utf8_validate (ember_strings_get (strings, id), -1, NULL))
      return FALSE;

  return TRUE;
}
