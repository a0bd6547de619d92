/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-flaw.h"

/* Longer text without a quote is no misspelt number, and may have overwritten anything. */
#define MAX_WORD_BYTES 32

/* What has been passed so far. Quotes cannot be trusted here, so brackets count inside them too. */
typedef struct
{
  guint64 n_quotes;
  guint64 n_keys;  /* outside the values that `n_open` counts */
  guint64 n_open;  /* objects and arrays that began where a value can */
  gint64 balance;  /* of all brackets */
  gboolean closes; /* more than it has opened, at some point */
  gboolean has_zeros;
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
  self->has_zeros |= byte == 0 && self->last[0] == 0;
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
ember_json_flaw_find (EmberJsonFlaw *self, EmberReader *reader, gsize start, EmberJsonNesting nesting)
{
  Survey survey = { .last = { ',', ',' } };
  int byte;

  for (*self = (EmberJsonFlaw){ .end = start }; (byte = ember_json_byte_at (reader, self->end)) >= 0;
       self->end++)
    {
      self->holds_closer = survey.n_open == 0 && can_end_outside (&survey, reader, self->end, nesting);
      if (self->holds_closer || (survey.n_open == 0 && can_end_at (&survey, reader, self->end, nesting)))
        break;

      add_byte (&survey, byte);
    }

  self->hides_nesting = survey.has_zeros || survey.closes || survey.balance != 0 || survey.n_keys > 1
                        || (survey.n_quotes == 0 && self->end - start > MAX_WORD_BYTES);
  self->is_one_string = byte >= 0 && !self->hides_nesting && !survey.may_be_several_strings
                        && (reader->next[start] == '"' || survey.last[0] == '"');
  return byte >= 0;
}
