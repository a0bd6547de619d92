/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-print.h"

#define MAX_BYTES 200

/* A tuple, a list or a map that is being printed. */
typedef struct
{
  guint8 tag;
  guint64 n_terms; /* with a list's tail, and a map's keys */
  guint64 n_done;
} Level;

static gboolean
is_printable (EmberSlice bytes)
{
  for (gsize i = 0; i < bytes.length; i++)
    if (!g_ascii_isprint (bytes.text[i]) && !g_ascii_isspace (bytes.text[i]))
      return FALSE;

  return bytes.length > 0;
}

static void
print_bytes (EmberSlice bytes, const char *opener, const char *closer, GString *text)
{
  gboolean is_string;

  bytes.length = MIN (bytes.length, MAX_BYTES);
  is_string = is_printable (bytes);

  /* A list of characters is a string, without brackets. */
  g_string_append (text, is_string && *opener == '[' ? "" : opener);
  if (is_string)
    g_string_append_printf (text, "\"%.*s\"", (int) bytes.length, bytes.text);
  for (gsize i = 0; i < bytes.length && !is_string; i++)
    g_string_append_printf (text, i > 0 ? ",%u" : "%u", (guint8) bytes.text[i]);
  g_string_append (text, is_string && *opener == '[' ? "" : closer);
}

static void
print_float (guint64 bits, GString *text)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  double value;

  memcpy (&value, &bits, sizeof value);
  g_string_append (text, g_ascii_formatd (number, sizeof number, "%.15g", value));
}

static const char *
name_opaque (guint8 tag)
{
  switch (tag)
    {
    case EMBER_TERM_NIL:
      return "[]";
    case EMBER_TERM_REFERENCE:
    case EMBER_TERM_OLD_REFERENCE:
    case EMBER_TERM_OLDEST_REFERENCE:
      return "#Ref";
    case EMBER_TERM_PORT:
    case EMBER_TERM_OLD_PORT:
    case EMBER_TERM_LARGE_PORT:
      return "#Port";
    case EMBER_TERM_CLOSURE:
    case EMBER_TERM_EXTERNAL_FUN:
      return "#Fun";
    default:
      return "…";
    }
}

static void
print_leaf (EmberCursor *term, GString *text)
{
  EmberSlice bytes;
  EmberAtom atom;
  gint64 integer;
  EmberPid pid;

  if (ember_term_read_atom (term, &atom))
    ember_atom_append (atom, text);
  else if (ember_term_read_integer (term, &integer))
    g_string_append_printf (text, "%" G_GINT64_FORMAT, integer);
  else if (ember_term_read_pid (term, &pid))
    g_string_append_printf (text, "<0.%u.%u>", pid.id, pid.serial);
  else if (ember_term_read_binary (term, &bytes))
    print_bytes (bytes, "<<", ">>", text);
  else if (ember_term_take_tag (term, EMBER_TERM_STRING))
    print_bytes (ember_cursor_take_slice (term, ember_cursor_read_be (term, 2)), "[", "]", text);
  else if (ember_term_take_tag (term, EMBER_TERM_FLOAT))
    print_float (ember_cursor_read_be (term, 8), text);
  else
    {
      g_string_append (text, name_opaque (ember_term_peek (term)));
      ember_term_skip (term, 1);
    }
}

/* FALSE if the next term holds no others. */
static gboolean
open_level (EmberCursor *term, Level *level, GString *text)
{
  *level = (Level){ .tag = ember_term_peek (term) };

  if (ember_term_take_tag (term, EMBER_TERM_SMALL_TUPLE))
    level->n_terms = ember_cursor_read_byte (term);
  else if (ember_term_take_tag (term, EMBER_TERM_LARGE_TUPLE))
    level->n_terms = ember_cursor_read_be (term, 4);
  else if (ember_term_take_tag (term, EMBER_TERM_LIST))
    level->n_terms = ember_cursor_read_be (term, 4) + 1;
  else if (ember_term_take_tag (term, EMBER_TERM_MAP))
    level->n_terms = ember_cursor_read_be (term, 4) * 2;
  else
    return FALSE;

  g_string_append (text, level->tag == EMBER_TERM_LIST ? "[" : level->tag == EMBER_TERM_MAP ? "#{" : "{");
  return TRUE;
}

/* Prints what comes before the level's next term, or its end. FALSE at the end. */
static gboolean
continue_level (EmberCursor *term, Level *level, GString *text)
{
  gboolean is_at_tail = level->tag == EMBER_TERM_LIST && level->n_done + 1 == level->n_terms;

  if (level->n_done == level->n_terms || (is_at_tail && ember_term_take_tag (term, EMBER_TERM_NIL)))
    {
      g_string_append_c (text, level->tag == EMBER_TERM_LIST ? ']' : '}');
      return FALSE;
    }

  if (level->tag == EMBER_TERM_MAP && level->n_done % 2 == 1)
    g_string_append (text, " => ");
  else if (level->n_done > 0)
    g_string_append_c (text, is_at_tail ? '|' : ',');

  level->n_done++;
  return TRUE;
}

void
ember_term_print (EmberCursor term, GString *text)
{
  Level levels[MAX_BYTES]; /* each adds to the text */
  gsize depth = 0;

  g_string_truncate (text, 0);
  do
    {
      if (open_level (&term, &levels[depth], text))
        depth++;
      else
        print_leaf (&term, text);

      while (depth > 0 && !continue_level (&term, &levels[depth - 1], text))
        depth--;
    }
  while (depth > 0 && text->len < MAX_BYTES && !term.overrun);

  if (depth > 0 || text->len > MAX_BYTES)
    {
      const char *end;

      g_utf8_validate_len (text->str, MIN (text->len, MAX_BYTES), &end);
      g_string_truncate (text, end - text->str);
      g_string_append (text, "…");
    }
}
