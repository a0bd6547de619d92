/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ruby-format.h"

#include <math.h>

#include "ember-text.h"

#define NEARLY_A_TIE 1e-10
#define REPLACEMENT_CHARACTER 0xfffd

static EmberNumeral
make_numeral (const char *text)
{
  EmberNumeral numeral;

  g_strlcpy (numeral.text, text, sizeof numeral.text);
  return numeral;
}

static EmberNumeral
format_double (char conversion, int decimals, double value)
{
  EmberNumeral numeral;
  char format[8];

  g_snprintf (format, sizeof format, "%%.%d%c", decimals, conversion);
  g_ascii_formatd (numeral.text, sizeof numeral.text, format, value);
  return numeral;
}

EmberNumeral
ember_ruby_format_percent (gint64 part, gint64 whole, int decimals)
{
  double scale = pow (10, decimals);
  double percent;
  double scaled;

  if (whole == 0)
    return make_numeral (part == 0 ? "NaN" : "Inf");

  /* C rounds the double nearest to 0.15, which is below it. Ruby sees the tie, and rounds to even. */
  percent = 100.0 * part / whole;
  scaled = percent * scale;
  if (scaled >= 1 && fabs (scaled - floor (scaled) - 0.5) < NEARLY_A_TIE)
    percent = rint (floor (scaled) + 0.5) / scale;

  return format_double ('f', decimals, percent);
}

EmberNumeral
ember_ruby_format_float (double value)
{
  EmberNumeral numeral;
  int decimals = 0;
  int exponent;

  if (isnan (value))
    return make_numeral ("NaN");
  if (isinf (value))
    return make_numeral (value < 0 ? "-Infinity" : "Infinity");

  numeral = format_double ('e', decimals, value);
  while (g_ascii_strtod (numeral.text, NULL) != value)
    numeral = format_double ('e', ++decimals, value);

  exponent = g_ascii_strtoll (strchr (numeral.text, 'e') + 1, NULL, 10);
  if (exponent < -4 || exponent >= 16)
    return format_double ('e', MAX (decimals, 1), value);
  return format_double ('f', MAX (decimals - exponent, 1), value);
}

/* Appends the escape for @character if it is one of @characters. */
static gboolean
append_escape (GString *string, char character, const char *characters, const char *letters)
{
  const char *found = character != '\0' ? strchr (characters, character) : NULL;

  if (found != NULL)
    g_string_append_c (g_string_append_c (string, '\\'), letters[found - characters]);
  return found != NULL;
}

/* Of the valid character beyond ASCII that begins @text, or 0. */
static gsize
get_wide_size (const char *text, gsize length)
{
  gunichar character = g_utf8_get_char_validated (text, length);

  return character >= 0x80 && g_unichar_validate (character) ? g_unichar_to_utf8 (character, NULL) : 0;
}

char *
ember_ruby_dup_dumped (const char *text, gsize length)
{
  GString *string = g_string_new ("\"");

  for (gsize i = 0, size; i < length; i += MAX (size, 1))
    {
      size = get_wide_size (text + i, length - i);

      if (size > 0)
        g_string_append_printf (string, size < 4 ? "\\u%04X" : "\\u{%X}", g_utf8_get_char (text + i));
      else if (text[i] == '#' && i + 1 < length && text[i + 1] != '\0' && strchr ("{$@", text[i + 1]) != NULL)
        g_string_append (string, "\\#");
      else if (append_escape (string, text[i], "\"\\\a\b\t\n\v\f\r\033", "\"\\abtnvfre"))
        continue;
      else if (g_ascii_isprint (text[i]))
        g_string_append_c (string, text[i]);
      else
        g_string_append_printf (string, "\\x%02X", (guchar) text[i]);
    }

  return g_string_free (g_string_append_c (string, '"'), FALSE);
}

char *
ember_ruby_dup_json (const char *text, gsize length)
{
  GString *string = g_string_new ("\"");

  for (gsize i = 0, size; i < length; i += MAX (size, 1))
    {
      gunichar character = (guchar) text[i];

      size = get_wide_size (text + i, length - i);
      if (character >= 0x80)
        character = size > 0 ? g_utf8_get_char (text + i) : REPLACEMENT_CHARACTER;

      if (append_escape (string, text[i], "\"\\\b\t\n\f\r", "\"\\btnfr"))
        continue;

      if (ember_text_is_control (character))
        g_string_append_printf (string, "\\u%04x", character);
      else
        g_string_append_unichar (string, character);
    }

  return g_string_free (g_string_append_c (string, '"'), FALSE);
}

char *
ember_ruby_dup_text (const EmberRubyValue *value)
{
  EmberRubyIter iter = ember_ruby_iterate (value);
  const EmberRubyValue *class_name;

  switch (value->type)
    {
    case EMBER_RUBY_TRUE:
      return g_strdup ("true");
    case EMBER_RUBY_FALSE:
      return g_strdup ("false");
    case EMBER_RUBY_INTEGER:
      return g_strdup_printf ("%" G_GINT64_FORMAT, value->integer);
    case EMBER_RUBY_FLOAT:
      return g_strdup (ember_ruby_format_float (value->real).text);
    case EMBER_RUBY_BIG_INTEGER:
    case EMBER_RUBY_STRING:
    case EMBER_RUBY_SYMBOL:
      return g_strdup (value->text);
    case EMBER_RUBY_INTEGERS:
    case EMBER_RUBY_ARRAY:
      return g_strdup ("#<Array>");
    case EMBER_RUBY_HASH:
      return g_strdup ("#<Hash>");
    case EMBER_RUBY_OBJECT:
      class_name = ember_ruby_next (&iter);
      return g_strdup_printf ("#<%s>", ember_ruby_is_text (class_name) ? class_name->text : "Object");
    default:
      return g_strdup ("");
    }
}
