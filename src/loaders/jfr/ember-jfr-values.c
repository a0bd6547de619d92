/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-values.h"

/* Real objects nest three deep. A type that holds itself would never end. */
#define MAX_DEPTH 16

#define FIRST_HIGH_SURROGATE 0xd800
#define FIRST_LOW_SURROGATE 0xdc00

enum
{
  STRING_NULL,
  STRING_EMPTY,
  STRING_POOLED,
  STRING_UTF8,
  STRING_UTF16,
  STRING_LATIN1,
};

/* An object that is being stepped over. */
typedef struct
{
  const EmberJfrField *next;
  const EmberJfrField *end;
  const EmberJfrField *current;
  guint64 n_left; /* of the current field's values */
} Level;

/* The ten bits of a surrogate that is written as three bytes at @text; or -1. */
static int
parse_surrogate (const guint8 *text, guint first)
{
  if (text[0] != 0xed || (text[1] & 0xf0) != (0x80 | (first >> 6 & 0x30)) || (text[2] & 0xc0) != 0x80)
    return -1;

  return (text[1] & 0x0f) << 6 | (text[2] & 0x3f);
}

/* The JVM writes a character beyond U+FFFF as two surrogates, even in UTF-8. */
static void
join_surrogates (GString *text)
{
  const guint8 *from = (const guint8 *) text->str;
  const guint8 *end = from + text->len;
  char *to = text->str;

  while (from < end)
    {
      int high = parse_surrogate (from, FIRST_HIGH_SURROGATE);
      int low = high >= 0 ? parse_surrogate (from + 3, FIRST_LOW_SURROGATE) : -1;

      if (low < 0)
        {
          *to++ = (char) *from++;
          continue;
        }

      to += g_unichar_to_utf8 (0x10000 + (high << 10 | low), to);
      from += 6;
    }

  g_string_truncate (text, (gsize) (to - text->str));
}

static void
read_characters (EmberCursor *cursor, guint kind, GString *text)
{
  guint64 length = ember_jfr_read_integer (cursor);
  EmberSlice bytes = ember_cursor_take_slice (cursor, kind != STRING_UTF16 ? length : 0);

  for (guint64 i = 0; kind == STRING_UTF16 && i < length && !cursor->overrun; i++)
    {
      guint16 unit = ember_jfr_read_integer (cursor);

      if (text != NULL)
        g_string_append_unichar (text, unit);
    }

  if (text == NULL)
    return;

  if (kind == STRING_UTF8)
    g_string_append_len (text, bytes.text, (gssize) bytes.length);
  for (gsize i = 0; kind == STRING_LATIN1 && i < bytes.length; i++)
    g_string_append_unichar (text, (guint8) bytes.text[i]);

  join_surrogates (text);
}

gboolean
ember_jfr_read_string (EmberCursor *cursor, GString *text, guint64 *key)
{
  guint kind = ember_cursor_read_byte (cursor);
  guint64 pooled = kind == STRING_POOLED ? ember_jfr_read_integer (cursor) : 0;

  if (text != NULL)
    g_string_truncate (text, 0);
  if (key != NULL)
    *key = pooled;

  if (kind > STRING_LATIN1)
    cursor->overrun = TRUE;
  else if (kind >= STRING_UTF8)
    read_characters (cursor, kind, text);

  return kind != STRING_POOLED;
}

static inline guint64
read_plain (EmberCursor *cursor, EmberJfrEncoding encoding)
{
  if (G_LIKELY (encoding == EMBER_JFR_ENCODING_INTEGER))
    return ember_jfr_read_integer (cursor);
  if (encoding == EMBER_JFR_ENCODING_BYTE)
    return ember_cursor_read_byte (cursor);
  if (encoding == EMBER_JFR_ENCODING_FLOAT)
    return ember_cursor_read_be (cursor, sizeof (float));
  if (encoding == EMBER_JFR_ENCODING_DOUBLE)
    return ember_cursor_read_be (cursor, sizeof (double));

  ember_jfr_read_string (cursor, NULL, NULL);
  return 0;
}

/* Steps over the frames of a stack, which are most of the pools, without a look at their fields. */
static void
skip_integers (EmberCursor *cursor, guint64 n_objects, guint n_fields)
{
  EmberCursor local = *cursor;

  for (; n_objects > 0 && !local.overrun; n_objects--)
    for (guint i = 0; i < n_fields; i++)
      ember_jfr_read_integer (&local);

  *cursor = local;
}

/* An object without fields is refused here, so that every value takes a byte and no count can run on. */
static void
skip_fields (EmberCursor *cursor, const EmberJfrField *fields, guint n_fields)
{
  Level outer[MAX_DEPTH];
  Level level = { fields, fields + n_fields };
  guint depth = 0;

  while (!cursor->overrun)
    {
      const EmberJfrField *field = level.current;

      if (level.n_left > 0 && !field->is_pooled && field->type->has_only_integers)
        {
          skip_integers (cursor, level.n_left, field->type->n_fields);
          level.n_left = 0;
        }
      else if (level.n_left > 0)
        {
          level.n_left--;
          if (field->encoding != EMBER_JFR_ENCODING_OBJECT)
            read_plain (cursor, field->encoding);
          else if (depth == MAX_DEPTH || field->type->n_fields == 0)
            cursor->overrun = TRUE;
          else
            {
              outer[depth++] = level;
              level = (Level){ field->type->fields, field->type->fields + field->type->n_fields };
            }
        }
      else if (level.next < level.end)
        {
          level.current = level.next++;
          level.n_left = level.current->is_array ? ember_jfr_read_integer (cursor) : 1;
        }
      else if (depth > 0)
        level = outer[--depth];
      else
        return;
    }
}

void
ember_jfr_skip (EmberCursor *cursor, const EmberJfrType *type)
{
  if (type->encoding == EMBER_JFR_ENCODING_OBJECT)
    skip_fields (cursor, type->fields, type->n_fields);
  else
    read_plain (cursor, type->encoding);
}

void
ember_jfr_read_any_object (EmberCursor *cursor, const EmberJfrType *type, EmberJfrObject *object)
{
  const EmberJfrField *end = type->fields + type->n_fields;

  for (const EmberJfrField *field = type->fields; field < end && !cursor->overrun; field++)
    {
      EmberJfrValue *value = &object->values[field->name];

      *value = (EmberJfrValue){ field, cursor->next, 0 };
      if (field->is_array || field->encoding == EMBER_JFR_ENCODING_OBJECT)
        skip_fields (cursor, field, 1);
      else
        value->number = read_plain (cursor, field->encoding);
    }

  object->present = cursor->overrun ? 0 : type->names;
}

double
ember_jfr_object_get_real (const EmberJfrObject *self, EmberJfrFieldName name)
{
  const EmberJfrValue *value = &self->values[name];
  guint32 low_bits = (guint32) value->number;
  float single;
  double real;

  memcpy (&single, &low_bits, sizeof single);
  memcpy (&real, &value->number, sizeof real);

  if (value->field->encoding == EMBER_JFR_ENCODING_FLOAT)
    return single;
  return value->field->encoding == EMBER_JFR_ENCODING_DOUBLE ? real : (double) (gint64) value->number;
}
