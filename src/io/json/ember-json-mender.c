/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stream of well-formed JSON between a reader and a scanner. It lists what it changes. */

#include "ember-json-mend.h"

#include "ember-json-flaw.h"
#include "ember-json-private.h"

#define PLACEHOLDER "\"" EMBER_JSON_UNREADABLE "\""

#define N_FLAT_ARRAYS 3

typedef struct
{
  EmberStream stream;
  EmberReader *text;
  GArray *mends;
  GByteArray *closers;
  gboolean is_after_value;
  guint8 latest; /* the kind of the last token that was no comma, colon or key */
  gboolean has_begun;
  gboolean copies_rest;
  gboolean has_ended;

  GString *output;
  gsize n_taken;         /* of `output` */
  guint64 output_offset; /* of its first byte */
} Mender;

static EmberJsonNesting
get_nesting (const Mender *self)
{
  return (EmberJsonNesting){ self->closers->data, self->closers->len };
}

static guint8
get_closer (const Mender *self, guint levels)
{
  return ember_json_nesting_get_closer (get_nesting (self), levels);
}

static void
copy (Mender *self, gsize size)
{
  g_string_append_len (self->output, (const char *) self->text->next, size);
  self->text->next += size;
}

/* Drops @size bytes, whose replacement has been written. */
static void
add_mend (Mender *self, EmberJsonMendKind kind, gsize size)
{
  EmberJsonMend last = self->mends->len > 0 ? g_array_index (self->mends, EmberJsonMend, self->mends->len - 1)
                                            : (EmberJsonMend){ 0 };
  EmberJsonMend mend = {
    .start = ember_reader_get_offset (self->text),
    .end = ember_reader_get_offset (self->text) + size,
    .mended_end = self->output_offset + self->output->len,
    .depth = self->closers->len,
    .kind = kind,
    .n_of_nesting = last.n_of_nesting + (kind == EMBER_JSON_MEND_NESTING),
  };

  g_array_append_val (self->mends, mend);
  self->text->next += size;
}

static void
enter (Mender *self, guint8 opener)
{
  g_byte_array_append (self->closers, (const guint8 *) (opener == '{' ? "}" : "]"), 1);
  self->is_after_value = FALSE;
  self->latest = opener;
}

static void
leave (Mender *self)
{
  self->is_after_value = TRUE;
  self->latest = get_closer (self, 0);
  self->closers->len--;
}

static void
insert_closer (Mender *self)
{
  g_string_append_c (self->output, (char) get_closer (self, 0));
  leave (self);
  add_mend (self, EMBER_JSON_MEND_VALUE, 0);
}

/* For a value that should have ended before the comma that was just copied. */
static void
insert_closer_before_comma (Mender *self)
{
  insert_closer (self);
  g_string_append_c (self->output, ',');
  self->is_after_value = FALSE;
}

/* FALSE unless only the quotes inside it are wrong. */
static gboolean
escape_bare_quotes (Mender *self, gsize size)
{
  const char *text = (const char *) self->text->next;

  while (size > 0 && g_ascii_isspace (text[size - 1]))
    size--;
  if (size < 2 || text[0] != '"' || text[size - 1] != '"')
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
replace_flaw (Mender *self, gsize start, const char *lead)
{
  EmberJsonFlaw flaw;
  gboolean is_one_value;

  copy (self, start);
  if (!ember_json_flaw_find (&flaw, self->text, 0, get_nesting (self)))
    {
      /* Unlike other junk, the wrong bracket stops a scanner that is only skipping. */
      g_string_append_c (self->output, get_closer (self, 0) == '}' ? ']' : '}');
      self->has_ended = TRUE;
      return;
    }

  is_one_value = flaw.is_one_string && *lead == '\0';
  if (!is_one_value || !escape_bare_quotes (self, flaw.end))
    g_string_append_printf (self->output, "%s" PLACEHOLDER, lead);

  add_mend (self,
            flaw.hides_nesting ? EMBER_JSON_MEND_NESTING
                               : (is_one_value || get_closer (self, 0) == '}' ? EMBER_JSON_MEND_VALUE
                                                                              : EMBER_JSON_MEND_ITEMS),
            flaw.end);
  self->is_after_value = TRUE;
  self->latest = EMBER_JSON_TOKEN_JUNK;
  if (flaw.holds_closer)
    insert_closer (self);
}

/* A number is left out here: a stray digit would pass for an item. */
static gboolean
begins_member (Mender *self, gsize position)
{
  guint8 kind = ember_json_token_at (self->text, position).kind;

  return (kind == '"' || kind == '{' || kind == '[')
         && ember_json_fits_after_comma (self->text, position, get_nesting (self));
}

static void
mend_separator (Mender *self, EmberJsonToken token)
{
  gsize n_junk = token.kind == EMBER_JSON_TOKEN_JUNK || token.kind == EMBER_JSON_TOKEN_WORD;

  if (ember_json_closes_outer_at (self->text, token.start, get_nesting (self)))
    insert_closer (self);
  else if (begins_member (self, token.start + n_junk))
    {
      copy (self, token.start);
      g_string_append_c (self->output, ',');
      add_mend (self, EMBER_JSON_MEND_VALUE, n_junk);
      self->is_after_value = FALSE;
    }
  else
    replace_flaw (self, token.start, get_closer (self, 0) == '}' ? "," PLACEHOLDER ":" : ",");
}

/* For a key where a value is due, perhaps behind the byte that has replaced its brace. */
static gboolean
insert_brace (Mender *self, gsize start)
{
  gsize n_junk = !ember_json_has_member_at (self->text, start);

  if (n_junk > 0
      && (self->text->next[start] == ',' || !ember_json_has_member_at (self->text, start + n_junk)))
    return FALSE;

  copy (self, start);
  g_string_append_c (self->output, '{');
  add_mend (self, EMBER_JSON_MEND_VALUE, n_junk);
  enter (self, '{');
  return TRUE;
}

/* A string or a word is whole only if what follows it can follow a value. */
static void
read_value (Mender *self, EmberJsonToken token)
{
  gboolean is_scalar = token.kind == '"' || token.kind == EMBER_JSON_TOKEN_WORD;
  EmberJsonToken next = is_scalar ? ember_json_token_at (self->text, token.end) : token;

  if (next.kind == EMBER_JSON_TOKEN_END)
    self->copies_rest = TRUE;
  else if (token.kind == '{' || token.kind == '[')
    {
      copy (self, token.end);
      enter (self, token.kind);
    }
  else if (is_scalar
           && (next.kind == ',' || next.kind == get_closer (self, 0)
               || ember_json_closes_outer_at (self->text, next.start, get_nesting (self))
               || (next.kind == '"' && begins_member (self, next.start))))
    {
      copy (self, token.end);
      self->is_after_value = TRUE;
      self->latest = token.kind;
    }
  else if (!insert_brace (self, token.start))
    replace_flaw (self, token.start, "");
}

static void
read_member (Mender *self, EmberJsonToken key)
{
  EmberJsonToken colon = key.kind == '"' ? ember_json_token_at (self->text, key.end) : key;

  if (colon.kind == EMBER_JSON_TOKEN_END)
    self->copies_rest = TRUE;
  else if (key.kind == '"' && colon.kind == ':')
    {
      copy (self, colon.end);
      read_value (self, ember_json_token_at (self->text, 0));
    }
  else if (ember_json_has_outer_member_at (self->text, key.start, get_nesting (self)))
    insert_closer_before_comma (self);
  else
    replace_flaw (self, key.start, PLACEHOLDER ":");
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
read_item (Mender *self, EmberJsonToken token)
{
  gboolean may_have_ended =
      self->latest != '}' && self->latest != '['
      && (token.kind == '"'
          || (self->latest == EMBER_JSON_TOKEN_WORD && has_flat_arrays_at (self->text, token.start)));

  if (may_have_ended && ember_json_has_outer_member_at (self->text, token.start, get_nesting (self)))
    {
      add_mend (self, token.kind == '"' ? EMBER_JSON_MEND_NESTING : EMBER_JSON_MEND_VALUE, 0);
      insert_closer_before_comma (self);
    }
  else
    read_value (self, token);
}

/* More of the same follows a bracket that would end the value of a member, or a brace that would end the
 * document. It is stray, or its partner is lost. */
static gboolean
is_stray_closer (Mender *self, EmberJsonToken token)
{
  EmberJsonToken next;
  gboolean has_comma;

  if (get_closer (self, 1) != (token.kind == ']' ? '}' : 0))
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
replace_stray_closer (Mender *self, EmberJsonToken token)
{
  g_string_append_printf (self->output, "%s%s" PLACEHOLDER, self->is_after_value ? "," : "",
                          token.kind == '}' ? PLACEHOLDER ":" : "");
  add_mend (self, EMBER_JSON_MEND_NESTING, token.end);
  self->is_after_value = TRUE;
}

static void
read_outermost (Mender *self, EmberJsonToken token)
{
  self->copies_rest = token.kind != '{' && (token.kind != '[' || self->has_begun);
  self->has_begun = TRUE;
  if (!self->copies_rest)
    read_value (self, token);
}

static void
read_token (Mender *self)
{
  EmberJsonToken token = ember_json_token_at (self->text, 0);

  if (token.kind == EMBER_JSON_TOKEN_END || self->closers->len == 0)
    read_outermost (self, token);
  else if (token.kind == get_closer (self, 0) && is_stray_closer (self, token))
    replace_stray_closer (self, token);
  else if (token.kind == get_closer (self, 0))
    {
      copy (self, token.end);
      leave (self);
    }
  else if (!self->is_after_value)
    (get_closer (self, 0) == '}' ? read_member : read_item) (self, token);
  else if (token.kind == ',')
    {
      copy (self, token.end);
      self->is_after_value = FALSE;
    }
  else
    mend_separator (self, token);
}

static gsize
mender_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Mender *self = (Mender *) stream;

  if (self->n_taken == self->output->len)
    {
      self->output_offset += self->n_taken;
      self->n_taken = 0;
      g_string_truncate (self->output, 0);
    }

  while (self->output->len - self->n_taken < size && self->n_taken == 0 && !self->has_ended)
    if (!self->copies_rest)
      read_token (self);
    else if (ember_reader_fill (self->text, 1) > 0)
      copy (self, ember_reader_get_available (self->text));
    else
      self->has_ended = TRUE;

  size = MIN (size, self->output->len - self->n_taken);
  memcpy (buffer, self->output->str + self->n_taken, size);
  self->n_taken += size;
  return size;
}

static void
mender_free (EmberStream *stream)
{
  Mender *self = (Mender *) stream;

  ember_reader_free (self->text);
  g_array_unref (self->mends);
  g_byte_array_unref (self->closers);
  g_string_free (self->output, TRUE);
  g_free (self);
}

EmberJson *
ember_json_new_mending (EmberReader *reader, EmberJob *job)
{
  Mender *mender = g_new (Mender, 1);
  EmberJson *json;

  *mender = (Mender){
    .stream = { mender_read, mender_free },
    .text = reader,
    .mends = g_array_new (FALSE, FALSE, sizeof (EmberJsonMend)),
    .closers = g_byte_array_new (),
    .output = g_string_new (NULL),
    .output_offset = ember_reader_get_offset (reader),
  };

  json = ember_json_new (ember_reader_new (&mender->stream, job));
  json->base_offset = mender->output_offset;
  json->mends = mender->mends;
  return json;
}
