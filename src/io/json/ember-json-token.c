/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-token.h"

#include "ember-json-private.h"

/* Enough that a piece of a string with bare quotes does not pass for JSON. */
#define N_TOKENS_TRIED 8

/* A string with more has been overwritten. */
#define MAX_BINARY_BYTES 3

/* If the text ends as a whole document does, the quote at @start is stray, and the text is not cut short. */
static EmberJsonToken
measure_open_string (EmberReader *reader, gsize start)
{
  const guint8 *last = reader->end - 1;

  while (g_ascii_isspace (*last))
    last--;

  return (EmberJsonToken){ *last == '}' ? EMBER_JSON_TOKEN_JUNK : EMBER_JSON_TOKEN_END, start, start + 1 };
}

static gboolean
is_binary (int byte)
{
  return byte < ' ' && byte != '\033' && !g_ascii_isspace (byte);
}

static EmberJsonToken
measure_string (EmberReader *reader, gsize start)
{
  guint n_binary = 0;
  int byte;

  for (gsize at = start + 1; (byte = ember_json_byte_at (reader, at)) >= 0; at += byte == '\\' ? 2 : 1)
    if (byte == '"')
      return (EmberJsonToken){ '"', start, at + 1 };
    else if (byte == 0 || (is_binary (byte) && ++n_binary > MAX_BINARY_BYTES))
      return (EmberJsonToken){ EMBER_JSON_TOKEN_JUNK, start, at };

  return measure_open_string (reader, start);
}

static EmberJsonToken
measure_word (EmberReader *reader, gsize start)
{
  gsize end = start;
  int byte;

  while ((byte = ember_json_byte_at (reader, end)) >= 0 && ember_json_is_in_word (byte))
    end++;

  if (byte < 0)
    return (EmberJsonToken){ EMBER_JSON_TOKEN_END, start, start };
  if (end > start
      && ember_json_is_valid_word ((EmberSlice){ (const char *) reader->next + start, end - start }))
    return (EmberJsonToken){ EMBER_JSON_TOKEN_WORD, start, end };

  return (EmberJsonToken){ EMBER_JSON_TOKEN_JUNK, start, MAX (end, start + 1) };
}

EmberJsonToken
ember_json_token_at (EmberReader *reader, gsize position)
{
  for (;; position++)
    {
      int byte = ember_json_byte_at (reader, position);

      switch (byte)
        {
        case ' ':
        case '\n':
        case '\r':
        case '\t':
          break;
        case '{':
        case '}':
        case '[':
        case ']':
        case ',':
        case ':':
          return (EmberJsonToken){ byte, position, position + 1 };
        case '"':
          /* Escaped quotes end no string, so the search from each would pass all the others. */
          if (position > 0 && reader->next[position - 1] == '\\')
            return (EmberJsonToken){ EMBER_JSON_TOKEN_JUNK, position, position + 1 };
          return measure_string (reader, position);
        default:
          return measure_word (reader, position);
        }
    }
}

gboolean
ember_json_has_key_at (EmberReader *reader, gsize position)
{
  EmberJsonToken key = ember_json_token_at (reader, position);

  return key.kind == '"' && ember_json_token_at (reader, key.end).kind == ':';
}

static gboolean
begins_value (EmberJsonToken token)
{
  return token.kind == '{' || token.kind == '[' || token.kind == '"' || token.kind == EMBER_JSON_TOKEN_WORD;
}

gboolean
ember_json_has_member_at (EmberReader *reader, gsize position)
{
  EmberJsonToken key = ember_json_token_at (reader, position);
  EmberJsonToken value;
  guint8 after;

  if (!ember_json_has_key_at (reader, position))
    return FALSE;

  value = ember_json_token_at (reader, ember_json_token_at (reader, key.end).end);
  if (value.kind == '{' || value.kind == '[')
    return TRUE;

  after = ember_json_token_at (reader, value.end).kind;
  return begins_value (value) && (after == ',' || after == '}');
}

/* A second document may follow, or a new line with anything. */
static gboolean
fits_after_document (EmberReader *reader, gsize position)
{
  int byte = ember_json_byte_at (reader, position);

  return byte < 0 || byte == '\n' || byte == '\r' || byte == '{';
}

/* A key is proof enough, since a colon seldom follows a bare quote. */
static gboolean
fits (EmberReader *reader, gsize position, EmberJsonNesting outer, gboolean is_after_value)
{
  guint8 inner[N_TOKENS_TRIED];
  guint n_inner = 0;

  for (guint i = 0; i < N_TOKENS_TRIED; i++)
    {
      EmberJsonToken token = ember_json_token_at (reader, position);
      guint8 closer;

      if (n_inner + outer.depth == 0)
        return fits_after_document (reader, position);
      if (token.kind == EMBER_JSON_TOKEN_END)
        break;

      closer = n_inner > 0 ? inner[n_inner - 1] : outer.closers[outer.depth - 1];
      if (token.kind == closer)
        (*(n_inner > 0 ? &n_inner : &outer.depth))--;
      else if (is_after_value ? token.kind != ',' : !begins_value (token))
        return FALSE;
      else if (!is_after_value && closer == '}')
        return ember_json_has_key_at (reader, position);
      else if (token.kind == '{' || token.kind == '[')
        inner[n_inner++] = token.kind == '{' ? '}' : ']';

      is_after_value = token.kind != ',' && token.kind != '{' && token.kind != '[';
      position = token.end;
    }

  return TRUE;
}

gboolean
ember_json_fits_after_value (EmberReader *reader, gsize position, EmberJsonNesting nesting)
{
  return fits (reader, position, nesting, TRUE);
}

gboolean
ember_json_fits_after_comma (EmberReader *reader, gsize position, EmberJsonNesting nesting)
{
  return fits (reader, position, nesting, FALSE);
}

gboolean
ember_json_closes_outer_at (EmberReader *reader, gsize position, EmberJsonNesting nesting)
{
  return nesting.depth > 1 && reader->next[position] != ember_json_nesting_get_closer (nesting, 0)
         && reader->next[position] == ember_json_nesting_get_closer (nesting, 1)
         && fits (reader, position, (EmberJsonNesting){ nesting.closers, nesting.depth - 1 }, TRUE);
}
