/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-private.h"

#include <glib/gi18n.h>

/* So many decimal digits always fit in 63 bits. */
#define MAX_PLAIN_DIGITS 18
#define REPLACEMENT_CHARACTER 0xfffd

/* After a fault the scanner points at these zeros. No fast path matches them, so none has to check the
 * status. */
static const guint8 zeros[EMBER_READER_PADDING];

EmberJson *
ember_json_new_for_copies (void)
{
  EmberJson *self = g_new0 (EmberJson, 1);

  self->next = self->end = zeros;
  self->scratch = g_string_new (NULL);
  self->closers = g_byte_array_new ();

  return self;
}

void
ember_json_start_copy (EmberJson *self, GString *text)
{
  gsize length = text->len;

  if (G_UNLIKELY (length + sizeof zeros > text->allocated_len))
    g_string_set_size (text, length + sizeof zeros);
  memset (text->str + length, 0, sizeof zeros);
  text->len = length;

  self->next = (const guint8 *) text->str;
  self->end = self->next + length;
  self->depth = 0;
  self->status = EMBER_JSON_OK;
}

void
ember_json_start_trial (EmberJson *self, const EmberJson *other)
{
  self->next = other->next;
  self->end = other->end;
  self->depth = other->depth;
  self->status = other->status;
}

gboolean
ember_json_end_trial (const EmberJson *self, EmberJson *other, GString *text)
{
  gsize length;

  if (self->status != EMBER_JSON_OK)
    return FALSE;

  length = self->next - other->next;
  if (G_UNLIKELY (length >= text->allocated_len))
    g_string_set_size (text, length);
  memcpy (text->str, other->next, length);
  text->str[length] = '\0';
  text->len = length;

  other->next = self->next;
  return TRUE;
}

EmberJson *
ember_json_new (EmberReader *reader)
{
  EmberJson *self = ember_json_new_for_copies ();

  self->reader = reader;
  self->next = reader->next;
  self->end = reader->end;

  return self;
}

EmberJson *
ember_json_new_in_array (EmberReader *reader, guint32 depth, guint64 offset)
{
  EmberJson *self = ember_json_new (reader);

  self->at_first = TRUE;
  self->depth = depth;
  self->base_offset = offset - ember_reader_get_offset (reader);

  return self;
}

void
ember_json_free (EmberJson *self)
{
  g_clear_pointer (&self->reader, ember_reader_free);
  g_string_free (self->scratch, TRUE);
  g_byte_array_unref (self->closers);
  g_free (self);
}

guint64
ember_json_get_scanned_offset (const EmberJson *self)
{
  if (self->status != EMBER_JSON_OK || self->reader == NULL)
    return self->fault_offset;

  return self->base_offset + ember_reader_get_offset (self->reader) + (self->next - self->reader->next);
}

gboolean
ember_json_fail (EmberJson *self, EmberJsonStatus status)
{
  if (self->status == EMBER_JSON_OK)
    {
      self->fault_offset = ember_json_get_scanned_offset (self);
      self->status = status;
      self->next = self->end = zeros;
    }

  return FALSE;
}

gboolean
ember_json_check (const EmberJson *self, GError **error)
{
  gulong offset = ember_json_get_offset (self);

  switch (self->status)
    {
    case EMBER_JSON_CUT_SHORT:
      return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The JSON is cut short after %lu bytes"), offset);
    case EMBER_JSON_MALFORMED:
      return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The JSON is malformed at byte %lu"), offset);
    case EMBER_JSON_TOO_DEEP:
      return ember_fail (error, EMBER_ERROR_LIMIT,
                         _ ("At byte %lu the JSON is nested deeper than the limit of %u levels"), offset,
                         EMBER_JSON_MAX_DEPTH);
    default:
      return TRUE;
    }
}

gboolean
ember_json_fill (EmberJson *self)
{
  gsize before = self->end - self->next;
  gsize after;

  if (self->status != EMBER_JSON_OK || self->reader == NULL)
    return FALSE;

  if (self->copy != NULL)
    g_string_append_len (self->copy, (const char *) self->copied, self->next - self->copied);

  self->reader->next = self->next;
  after = ember_reader_fill (self->reader, before + 1);
  self->next = self->copied = self->reader->next;
  self->end = self->reader->end;

  return after > before;
}

static inline int
peek_byte (EmberJson *self)
{
  for (;;)
    {
      const guint8 *next = self->next;

      if (G_LIKELY (*next > ' '))
        return *next;

      while (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t')
        next++;
      self->next = next;

      if (next < self->end)
        return *next;
      if (!ember_json_fill (self))
        return -1;
    }
}

int
ember_json_peek_byte (EmberJson *self)
{
  return peek_byte (self);
}

static gboolean
fail_at_byte (EmberJson *self, int byte)
{
  return ember_json_fail (self, byte < 0 ? EMBER_JSON_CUT_SHORT : EMBER_JSON_MALFORMED);
}

static gboolean
take_byte (EmberJson *self, char wanted)
{
  int byte = peek_byte (self);

  if (byte != wanted)
    return fail_at_byte (self, byte);

  self->next++;
  return TRUE;
}

EmberJsonType
ember_json_peek (EmberJson *self)
{
  int byte = peek_byte (self);

  switch (byte)
    {
    case '{':
      return EMBER_JSON_OBJECT;
    case '[':
      return EMBER_JSON_ARRAY;
    case '"':
      return EMBER_JSON_STRING;
    case '0' ... '9':
    case '-':
    case 'I':
    case 'N':
      return EMBER_JSON_NUMBER;
    case 't':
      return EMBER_JSON_TRUE;
    case 'f':
      return EMBER_JSON_FALSE;
    case 'n':
      return EMBER_JSON_NULL;
    default:
      fail_at_byte (self, byte);
      return EMBER_JSON_NONE;
    }
}

static inline gboolean
is_digit (guint8 byte)
{
  return byte >= '0' && byte <= '9';
}

static inline const guint8 *
skip_digits (const guint8 *next)
{
  while (is_digit (*next))
    next++;
  return next;
}

gboolean
ember_json_is_valid_word (EmberSlice word)
{
  const guint8 *start = (const guint8 *) word.text;
  const guint8 *next = start + (*start == '-');

  if (!is_digit (*next))
    return ember_slice_equal (word, "null") || ember_slice_equal (word, "true")
           || ember_slice_equal (word, "false") || ember_slice_equal (word, "NaN")
           || ember_slice_equal (word, "Infinity") || ember_slice_equal (word, "-Infinity");

  next = skip_digits (next);
  if (*next == '.')
    next = skip_digits (next + 1);
  if (*next == 'e' || *next == 'E')
    next = skip_digits (next + 1 + (next[1] == '-' || next[1] == '+'));

  return next == start + word.length && is_digit (next[-1]);
}

/* A number or a literal. */
static gboolean
read_word (EmberJson *self, EmberSlice *word)
{
  gsize length = 0;

  do
    while (ember_json_is_in_word (self->next[length]))
      length++;
  while (self->next + length == self->end && ember_json_fill (self));

  /* Inside a container, a number that touches the end may have lost digits. */
  if (self->next + length == self->end && self->depth > 0)
    {
      self->next = self->end;
      return ember_json_fail (self, EMBER_JSON_CUT_SHORT);
    }

  if (!ember_json_is_valid_word ((EmberSlice){ (const char *) self->next, length }))
    return ember_json_fail (self, EMBER_JSON_MALFORMED);

  *word = (EmberSlice){ (const char *) self->next, length };
  self->next += length;
  return TRUE;
}

void
ember_json_skip (EmberJson *self)
{
  EmberJsonType type = ember_json_peek (self);
  EmberSlice word;

  if (type == EMBER_JSON_OBJECT || type == EMBER_JSON_ARRAY)
    ember_json_skip_container (self);
  else if (type == EMBER_JSON_STRING)
    ember_json_skip_string (self);
  else if (type != EMBER_JSON_NONE)
    read_word (self, &word);
}

static inline gboolean
is_next_or_skip (EmberJson *self, EmberJsonType type)
{
  if (G_LIKELY (ember_json_peek (self) == type))
    return TRUE;

  ember_json_skip (self);
  return FALSE;
}

gboolean
ember_json_enter (EmberJson *self, EmberJsonType type)
{
  if (!is_next_or_skip (self, type))
    return FALSE;
  if (self->depth >= EMBER_JSON_MAX_DEPTH)
    return ember_json_fail (self, EMBER_JSON_TOO_DEEP);

  self->next++;
  self->depth++;
  self->at_first = TRUE;
  return TRUE;
}

gboolean
ember_json_next_member (EmberJson *self, char closer)
{
  gboolean needs_comma = !self->at_first;
  int byte = peek_byte (self);

  self->at_first = FALSE;
  if (needs_comma && byte == ',')
    {
      self->next++;
      byte = peek_byte (self);
      needs_comma = FALSE;
    }

  if (byte == closer)
    {
      self->next++;
      self->depth--;
      return FALSE;
    }

  return (byte >= 0 && !needs_comma) || fail_at_byte (self, byte);
}

/* Takes "\uXXXX" off @text, if that is how it begins. */
static gboolean
take_code_unit (EmberSlice *text, gunichar *unit)
{
  const gsize length = strlen ("\\uXXXX");

  if (text->length < length || !ember_slice_has_prefix (*text, "\\u"))
    return FALSE;

  *unit = 0;
  for (gsize i = 2; i < length; i++)
    {
      if (!g_ascii_isxdigit (text->text[i]))
        return FALSE;
      *unit = *unit << 4 | g_ascii_xdigit_value (text->text[i]);
    }

  *text = (EmberSlice){ text->text + length, text->length - length };
  return TRUE;
}

static gunichar
join_surrogates (gunichar first, EmberSlice *text)
{
  EmberSlice rest = *text;
  gunichar second;

  if ((first & 0xf800) != 0xd800)
    return first;
  if (first >= 0xdc00 || !take_code_unit (&rest, &second) || (second & 0xfc00) != 0xdc00)
    return REPLACEMENT_CHARACTER;

  *text = rest;
  return 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
}

/* An escape that JSON lacks stays as it is written: it is most likely a Windows path. */
static void
append_escape (GString *result, EmberSlice *text)
{
  static const char escapes[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *known = text->text[1] != '\0' ? strchr (escapes, text->text[1]) : NULL;
  gunichar unit;

  if (take_code_unit (text, &unit))
    {
      g_string_append_unichar (result, join_surrogates (unit, text));
      return;
    }

  if (known != NULL)
    g_string_append_c (result, meanings[known - escapes]);
  else
    g_string_append_len (result, text->text, 2);
  *text = (EmberSlice){ text->text + 2, text->length - 2 };
}

static EmberSlice
unescape (GString *result, EmberSlice text)
{
  const char *backslash;

  g_string_truncate (result, 0);
  while ((backslash = memchr (text.text, '\\', text.length)) != NULL)
    {
      g_string_append_len (result, text.text, backslash - text.text);
      text = ember_slice_between (backslash, text.text + text.length);
      append_escape (result, &text);
    }
  g_string_append_len (result, text.text, text.length);

  return (EmberSlice){ result->str, result->len };
}

/* The text goes to the scratch buffer, where it survives a fill. */
static gboolean
copy_string (EmberJson *self, EmberSlice *text)
{
  for (gsize searched = 1;;)
    {
      const guint8 *stop = ember_json_find_string_stop (self->next + searched);
      gsize width = *stop == '\\' ? 2 : 1;

      if (*stop == '"')
        {
          *text = unescape (self->scratch,
                            ember_slice_between ((const char *) self->next + 1, (const char *) stop));
          self->next = stop + 1;
          return TRUE;
        }

      /* A crash leaves blocks of zeros. Within a string, one would hide how many values it has replaced. */
      if (stop < self->end && *stop == 0)
        {
          self->next = stop;
          return ember_json_fail (self, EMBER_JSON_MALFORMED);
        }

      searched = stop - self->next;
      if (stop + width <= self->end)
        searched += width;
      else if (!ember_json_fill (self))
        break;
    }

  self->next = self->end;
  return ember_json_fail (self, EMBER_JSON_CUT_SHORT);
}

gboolean
ember_json_read_any_string (EmberJson *self, EmberSlice *text)
{
  const guint8 *stop;

  if (!is_next_or_skip (self, EMBER_JSON_STRING))
    return FALSE;

  stop = ember_json_find_string_stop (self->next + 1);
  if (*stop != '"')
    return copy_string (self, text);

  *text = ember_slice_between ((const char *) self->next + 1, (const char *) stop);
  self->next = stop + 1;
  return TRUE;
}

gboolean
ember_json_next_any_key (EmberJson *self, EmberSlice *key)
{
  const guint8 *stop;

  if (!ember_json_next_member (self, '}'))
    return FALSE;
  if (*self->next != '"')
    return ember_json_fail (self, EMBER_JSON_MALFORMED);

  stop = ember_json_find_string_stop (self->next + 1);
  if (stop[0] != '"' || stop[1] != ':')
    return copy_string (self, key) && take_byte (self, ':');

  *key = ember_slice_between ((const char *) self->next + 1, (const char *) stop);
  self->next = stop + 2;
  return TRUE;
}

gboolean
ember_json_read_number (EmberJson *self, EmberSlice *number)
{
  const guint8 *stop = skip_digits (self->next);

  if (stop == self->next || (*stop != ',' && *stop != '}'))
    return is_next_or_skip (self, EMBER_JSON_NUMBER) && read_word (self, number);

  *number = ember_slice_between ((const char *) self->next, (const char *) stop);
  self->next = stop;
  return TRUE;
}

void
ember_json_note_repeat (const EmberJson *self, EmberJsonRepeat *last)
{
  const guint8 *digits = self->next + (*self->next == ' ');
  const guint8 *stop = skip_digits (digits);
  gsize length = stop - self->next;

  *last = (EmberJsonRepeat){ 0 };
  if (stop == digits || length >= sizeof last->bytes || (*stop != ',' && *stop != '}'))
    return;

  last->length = length;
  last->mask = G_MAXUINT64 >> 8 * (sizeof last->bytes - length - 1);
  last->bytes = ember_load_le (self->next, sizeof last->bytes) & last->mask;
}

gboolean
ember_json_read_scalar (EmberJson *self, EmberSlice *text)
{
  return peek_byte (self) == '"' ? ember_json_read_string (self, text) : ember_json_read_number (self, text);
}

static inline const guint8 *
sum_digits (const guint8 *next, guint64 *sum)
{
  for (; is_digit (*next); next++)
    *sum = *sum * 10 + (*next - '0');
  return next;
}

/* Nearly all numbers have no sign and no exponent, and need no rounding: one pass reads and converts them. */
static inline gboolean
read_plain_number (EmberJson *self, int shift, gint64 *value)
{
  guint64 sum = 0;
  const guint8 *point = sum_digits (self->next, &sum);
  const guint8 *stop = point[0] == '.' && is_digit (point[1]) ? sum_digits (point + 1, &sum) : point;
  gssize n_decimals = MAX (stop - point - 1, 0);

  if (point == self->next || point - self->next + shift > MAX_PLAIN_DIGITS || n_decimals > shift
      || stop == self->end || ember_json_is_in_word (*stop))
    return FALSE;

  for (; n_decimals < shift; n_decimals++)
    sum *= 10;

  *value = sum;
  self->next = stop;
  return TRUE;
}

gboolean
ember_json_read_scaled (EmberJson *self, int shift, gint64 *value)
{
  EmberSlice text = { "", 0 };

  peek_byte (self);
  return read_plain_number (self, shift, value)
         || (ember_json_read_scalar (self, &text) && ember_slice_to_scaled (text, shift, value));
}
