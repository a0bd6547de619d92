/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decides, a token at a time, what the mender copies and what it changes. */

#include "ember-json-mender.h"

#include "ember-json-flaw.h"

#define N_FLAT_ARRAYS 3

/* Values of a mend's `sure_depth`. */
#define ONE_VALUE G_MAXUINT32
#define DEPTH_GUESSED 0

static EmberJsonNesting
get_nesting (const EmberJsonMender *self)
{
  return ember_json_outline_get_nesting (&self->open);
}

static guint8
get_closer (const EmberJsonMender *self, guint levels)
{
  return ember_json_nesting_get_closer (get_nesting (self), levels);
}

static gboolean
is_checked (const EmberJsonMender *self)
{
  return ember_reader_get_offset (self->text) < self->checked_offset;
}

static void
insert_closer (EmberJsonMender *self)
{
  g_string_append_c (self->output, (char) get_closer (self, 0));
  ember_json_mender_leave (self);
  ember_json_mender_add_mend (self, ONE_VALUE, 0);
}

/* For a value that should have ended before the comma that was just copied. */
static void
insert_closer_before_comma (EmberJsonMender *self)
{
  insert_closer (self);
  g_string_append_c (self->output, ',');
  self->is_after_value = FALSE;
}

/* FALSE unless only the quotes inside it are wrong. */
static gboolean
escape_bare_quotes (EmberJsonMender *self, gsize size)
{
  const char *text = (const char *) self->text->next;

  while (size > 0 && g_ascii_isspace (text[size - 1]))
    size--;
  if (size < 2 || text[0] != '"' || text[size - 1] != '"' || memchr (text, 0, size) != NULL)
    return FALSE;

  g_string_append_c (self->output, '"');
  for (gsize i = 1; i < size - 1; i++)
    {
      if (text[i] == '\\' && i + 2 < size)
        g_string_append_c (self->output, text[i++]);
      else if (text[i] == '"' || text[i] == '\\')
        g_string_append_c (self->output, '\\');
      g_string_append_c (self->output, text[i]);
    }
  g_string_append_c (self->output, '"');
  return TRUE;
}

/* Replaces the flaw that begins at @start. @lead is what must precede a value there. */
static void
replace_flaw (EmberJsonMender *self, gsize start, const char *lead)
{
  EmberJsonFlaw flaw;
  gboolean is_one_value;

  ember_json_mender_copy (self, start);
  if (!ember_json_flaw_find (&flaw, self->text, get_nesting (self)))
    {
      ember_json_mender_replace_hole (self, lead);
      return;
    }

  is_one_value = flaw.is_one_string && *lead == '\0';
  if (!is_one_value || !escape_bare_quotes (self, flaw.end))
    ember_json_mender_write_placeholder (self, lead);

  ember_json_mender_add_mend (
      self, is_one_value || get_closer (self, 0) == '}' ? ONE_VALUE : get_nesting (self).depth, flaw.end);
  self->is_after_value = TRUE;
  self->latest = EMBER_JSON_TOKEN_JUNK;
  if (flaw.holds_closer)
    insert_closer (self);
}

/* A number is left out here: a stray digit would pass for an item. */
static gboolean
begins_member (EmberJsonMender *self, gsize position)
{
  guint8 kind = ember_json_token_at (self->text, position).kind;

  return (kind == '"' || kind == '{' || kind == '[')
         && ember_json_fits_after_comma (self->text, position, get_nesting (self));
}

static void
mend_separator (EmberJsonMender *self, EmberJsonToken token)
{
  gsize n_junk = token.kind == EMBER_JSON_TOKEN_JUNK || token.kind == EMBER_JSON_TOKEN_WORD;

  if (ember_json_closes_outer_at (self->text, token.start, get_nesting (self)))
    insert_closer (self);
  else if (begins_member (self, token.start + n_junk))
    {
      ember_json_mender_copy (self, token.start);
      g_string_append_c (self->output, ',');
      ember_json_mender_add_mend (self, ONE_VALUE, n_junk);
      self->is_after_value = FALSE;
    }
  else
    replace_flaw (self, token.start, ember_json_mender_get_lead (self));
}

/* For a key where a value is due, perhaps behind the byte that has replaced its brace. */
static gboolean
insert_brace (EmberJsonMender *self, gsize start)
{
  gsize n_junk = !ember_json_has_member_at (self->text, start);

  if (n_junk > 0
      && (self->text->next[start] == ',' || !ember_json_has_member_at (self->text, start + n_junk)))
    return FALSE;

  ember_json_mender_copy (self, start);
  g_string_append_c (self->output, '{');
  ember_json_mender_add_mend (self, ONE_VALUE, n_junk);
  ember_json_mender_enter (self, '{');
  return TRUE;
}

/* A string or a word is whole only if what follows it can follow a value. */
static void
read_value (EmberJsonMender *self, EmberJsonToken token)
{
  gboolean is_scalar = token.kind == '"' || token.kind == EMBER_JSON_TOKEN_WORD;
  EmberJsonToken next = is_scalar ? ember_json_token_at (self->text, token.end) : token;

  if (next.kind == EMBER_JSON_TOKEN_END)
    self->copies_rest = TRUE;
  else if (token.kind == '{' || token.kind == '[')
    {
      ember_json_mender_copy (self, token.end);
      ember_json_mender_enter (self, token.kind);
    }
  else if (is_scalar
           && (next.kind == ',' || next.kind == get_closer (self, 0)
               || ember_json_closes_outer_at (self->text, next.start, get_nesting (self))
               || (next.kind == '"' && begins_member (self, next.start))))
    {
      ember_json_outline_add_scalar (&self->open, self->text, token);
      ember_json_mender_copy (self, token.end);
      self->is_after_value = TRUE;
      self->latest = token.kind;
    }
  else if (!insert_brace (self, token.start))
    replace_flaw (self, token.start, "");
}

static void
read_member (EmberJsonMender *self, EmberJsonToken key)
{
  EmberJsonToken colon = key.kind == '"' ? ember_json_token_at (self->text, key.end) : key;

  if (colon.kind == EMBER_JSON_TOKEN_END)
    self->copies_rest = TRUE;
  else if (key.kind == '"' && colon.kind == ':')
    {
      ember_json_outline_add_key (&self->open, self->text, key);
      ember_json_mender_copy (self, colon.end);
      read_value (self, ember_json_token_at (self->text, 0));
    }
  else if (ember_json_has_outer_member_at (self->text, key.start, get_nesting (self)))
    insert_closer_before_comma (self);
  else
    replace_flaw (self, key.start, ember_json_mender_get_lead (self));
}

/* Inside an array of numbers, so many more of them in a row are no items. */
static gboolean
has_flat_arrays_at (EmberReader *text, gsize position)
{
  for (guint i = 0; i < N_FLAT_ARRAYS; i++)
    {
      EmberJsonToken token = ember_json_token_at (text, position);

      if (token.kind != '[')
        return FALSE;
      do
        token = ember_json_token_at (text, token.end);
      while (token.kind == ',' || token.kind == EMBER_JSON_TOKEN_WORD);
      if (token.kind != ']')
        return FALSE;

      position = ember_json_token_at (text, token.end).end;
    }

  return TRUE;
}

/* A key behind an object is likelier to have lost its brace than to follow the array's end. */
static void
read_item (EmberJsonMender *self, EmberJsonToken token)
{
  gboolean may_have_ended =
      !is_checked (self) && self->latest != '}' && self->latest != '['
      && (token.kind == '"'
          || (self->latest == EMBER_JSON_TOKEN_WORD && has_flat_arrays_at (self->text, token.start)));

  if (may_have_ended && ember_json_has_outer_member_at (self->text, token.start, get_nesting (self)))
    {
      ember_json_mender_add_mend (self, token.kind == '"' ? DEPTH_GUESSED : ONE_VALUE, 0);
      insert_closer_before_comma (self);
    }
  else
    read_value (self, token);
}

/* More of the same follows a bracket that would end the value of a member, or a brace that would end the
 * document. It is stray, or its partner is lost. */
static gboolean
is_stray_closer (EmberJsonMender *self, EmberJsonToken token)
{
  EmberJsonToken next;
  gboolean has_comma;

  if (is_checked (self) || get_closer (self, 1) != (token.kind == ']' ? '}' : 0))
    return FALSE;

  next = ember_json_token_at (self->text, token.end);
  has_comma = next.kind == ',';
  if (has_comma)
    next = ember_json_token_at (self->text, next.end);
  if (token.kind == '}')
    return has_comma || next.kind == ']' || next.kind == '}';

  return (next.kind == '[' || next.kind == EMBER_JSON_TOKEN_WORD)
         && ember_json_fits_after_comma (self->text, next.start, get_nesting (self));
}

static void
replace_stray_closer (EmberJsonMender *self, EmberJsonToken token)
{
  ember_json_mender_write_placeholder (self, ember_json_mender_get_lead (self));
  ember_json_mender_add_mend (self, DEPTH_GUESSED, token.end);
}

static void
read_outermost (EmberJsonMender *self, EmberJsonToken token)
{
  self->copies_rest = token.kind != '{' && (token.kind != '[' || self->has_begun);
  self->has_begun = TRUE;
  if (!self->copies_rest)
    read_value (self, token);
}

void
ember_json_mender_read_token (EmberJsonMender *self)
{
  EmberJsonToken token = ember_json_token_at (self->text, 0);

  if (token.kind == EMBER_JSON_TOKEN_END || get_nesting (self).depth == 0)
    read_outermost (self, token);
  else if (token.kind == get_closer (self, 0) && is_stray_closer (self, token))
    replace_stray_closer (self, token);
  else if (token.kind == get_closer (self, 0))
    {
      ember_json_mender_copy (self, token.end);
      ember_json_mender_leave (self);
    }
  else if (!self->is_after_value)
    (get_closer (self, 0) == '}' ? read_member : read_item) (self, token);
  else if (token.kind == ',')
    {
      ember_json_mender_copy (self, token.end);
      self->is_after_value = FALSE;
    }
  else
    mend_separator (self, token);
}
