/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-flaw.h"

/* Longer text without a quote is no misspelt number, and may have overwritten anything. */
#define MAX_WORD_BYTES 32

/* Ends the search, which may be repeated at the next flaw. */
#define MAX_FLAW_BYTES 16384

/* What has been passed so far. Quotes cannot be trusted here, so brackets count inside them too. */
typedef struct
{
  guint64 n_quotes;
  guint64 n_keys;  /* outside the values that `n_open` counts */
  guint64 n_open;  /* objects and arrays that began where a value can */
  gint64 balance;  /* of all brackets */
  gboolean closes; /* more than it has opened, at some point */
  guint64 n_control_bytes;
  gboolean may_be_several_strings;
  int last[2]; /* bytes other than white space, the latest first */
} Survey;

static void
add_byte (Survey *self, int byte)
{
  if (g_ascii_isspace (byte))
    return;

  if (byte == '{' || byte == '[')
    {
      self->balance++;
      self->n_open +=
          self->n_open > 0 || self->last[0] == ':' || self->last[1] == ':' || self->last[0] == ',';
    }
  else if (byte == '}' || byte == ']')
    {
      self->closes |= --self->balance < 0;
      self->n_open -= self->n_open > 0;
    }

  /* As in "a","b", or with another byte in the place of the comma. */
  self->may_be_several_strings |= byte == '"' && self->last[1] == '"' && self->n_quotes > 1;
  self->may_be_several_strings |= self->last[0] == '"' && byte == ',' && self->n_quotes > 1;
  self->n_keys += byte == ':' && self->last[0] == '"' && self->n_open == 0;
  self->n_quotes += byte == '"';
  self->n_control_bytes += byte < ' ';
  self->last[1] = self->last[0];
  self->last[0] = byte;
}

gboolean
ember_json_has_outer_member_at (EmberReader *reader, gsize position, EmberJsonNesting nesting)
{
  gboolean is_in_array = ember_json_nesting_get_closer (nesting, 0) == ']';
  guint8 outer = ember_json_nesting_get_closer (nesting, 1);
  EmberJsonToken token;

  if (outer != ']')
    return outer == '}' && is_in_array && ember_json_has_member_at (reader, position);

  token = ember_json_token_at (reader, position);
  return is_in_array ? token.kind == '[' : token.kind == '{' && ember_json_has_key_at (reader, token.end);
}

static gboolean
can_end_outside (const Survey *survey, EmberReader *reader, gsize position, EmberJsonNesting nesting)
{
  if (reader->next[position] == ',')
    return ember_json_has_outer_member_at (reader, position + 1, nesting);

  return survey->balance == 0 && ember_json_closes_outer_at (reader, position, nesting);
}

/* A word in an array cannot hold a comma, so what follows it may be malformed as well. */
static gboolean
can_end_at (const Survey *survey, EmberReader *reader, gsize position, EmberJsonNesting nesting)
{
  guint8 closer = ember_json_nesting_get_closer (nesting, 0);

  if (reader->next[position] != ',' && reader->next[position] != closer)
    return FALSE;

  return (closer == ']' && survey->n_quotes == 0 && survey->balance == 0 && !survey->closes)
         || ember_json_fits_after_value (reader, position, nesting);
}

gboolean
ember_json_flaw_find (EmberJsonFlaw *self, EmberReader *reader, EmberJsonNesting nesting)
{
  Survey survey = { .last = { ',', ',' } };

  for (*self = (EmberJsonFlaw){ 0 };; self->end++)
    {
      int byte = ember_json_byte_at (reader, self->end);

      if (byte < 0 || self->end > MAX_FLAW_BYTES || survey.n_control_bytes > 1 || survey.closes
          || survey.n_keys > 1)
        return FALSE;

      self->holds_closer = survey.n_open == 0 && can_end_outside (&survey, reader, self->end, nesting);
      if (self->holds_closer || (survey.n_open == 0 && can_end_at (&survey, reader, self->end, nesting)))
        break;

      add_byte (&survey, byte);
    }

  self->is_one_string = !survey.may_be_several_strings && (*reader->next == '"' || survey.last[0] == '"');
  return survey.balance == 0 && (survey.n_quotes > 0 || self->end <= MAX_WORD_BYTES);
}
