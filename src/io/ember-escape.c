/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-escape.h"

#include "ember-text.h"

/* The bytes of the character at @text; 0 for a control character, a stray byte or the end. */
static gsize
measure_printable (const char *text)
{
  gunichar character;

  if ((guchar) *text < 0x80)
    return g_ascii_isprint (*text) ? 1 : 0;

  character = g_utf8_get_char_validated (text, -1);
  if (!g_unichar_validate (character) || ember_text_is_control (character))
    return 0;

  return g_utf8_next_char (text) - text;
}

static const char *
skip_printable (const char *text)
{
  for (gsize size; (size = measure_printable (text)) > 0;)
    text += size;

  return text;
}

void
ember_append_printable (GString *target, const char *text, const char *kept)
{
  for (;;)
    {
      const char *end = skip_printable (text);

      g_string_append_len (target, text, end - text);
      if (*end == '\0')
        return;

      if (strchr (kept, *end) != NULL)
        g_string_append_c (target, *end);
      else
        g_string_append_printf (target, "\\x%02x", (guchar) *end);
      text = end + 1;
    }
}

char *
ember_dup_printable (const char *text)
{
  GString *printable = g_string_new (NULL);

  ember_append_printable (printable, text, "");
  return g_string_free (printable, FALSE);
}

void
ember_write_printable (EmberOutput *output, const char *text)
{
  const char *rest = skip_printable (text);
  g_autofree char *printable = *rest != '\0' ? ember_dup_printable (rest) : NULL;

  ember_output_write (output, text, rest - text);
  if (printable != NULL)
    ember_output_puts (output, printable);
}

static gboolean
looks_like_formula (const char *text)
{
  text += strspn (text, " \t\r\n");
  return *text != '\0' && strchr ("=+-@", *text) != NULL;
}

void
ember_write_cell (EmberOutput *output, const char *text, char separator)
{
  g_autoptr (GString) cell = g_string_new (looks_like_formula (text) ? "'" : "");
  gboolean is_quoted;

  ember_append_printable (cell, text, "\t\n");

  /* In many locales a spreadsheet splits CSV at semicolons, where a formula could then begin. */
  is_quoted = strpbrk (cell->str, separator == ',' ? "\"\t\n,;" : "\"\t\n") != NULL;
  if (!is_quoted)
    {
      ember_output_write (output, cell->str, cell->len);
      return;
    }

  ember_output_putc (output, '"');
  for (const char *at = cell->str; *at != '\0'; at++)
    {
      if (*at == '"')
        ember_output_putc (output, '"');
      ember_output_putc (output, *at);
    }
  ember_output_putc (output, '"');
}

static void
append_dollar_quoted (GString *target, const char *word)
{
  g_string_append (target, "$'");
  while (*word != '\0')
    {
      gsize size = strchr ("'\\!", *word) != NULL ? 0 : measure_printable (word);

      if (size > 0)
        g_string_append_len (target, word, size);
      else
        g_string_append_printf (target, "\\%03o", (guchar) *word);
      word += MAX (size, 1);
    }
  g_string_append_c (target, '\'');
}

void
ember_append_shell_word (GString *target, const char *word)
{
  static const char bare[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./%@";

  /* zsh expands a leading equals sign. */
  if (*word != '\0' && *word != '=' && word[strspn (word, bare)] == '\0')
    g_string_append (target, word);
  else if (*skip_printable (word) != '\0')
    append_dollar_quoted (target, word);
  else
    {
      g_autofree char *quoted = g_shell_quote (word);

      g_string_append (target, quoted);
    }
}
