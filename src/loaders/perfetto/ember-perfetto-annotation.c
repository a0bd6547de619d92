/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-annotation.h"

#include <math.h>

/* What lies deeper becomes null. */
#define MAX_DEPTH 32
#define MAX_JSON_BYTES (16U << 20)

enum
{
  ANNOTATION_NAME_ID = 1,
  ANNOTATION_BOOLEAN = 2,
  ANNOTATION_UNSIGNED = 3,
  ANNOTATION_INTEGER = 4,
  ANNOTATION_DOUBLE = 5,
  ANNOTATION_TEXT = 6,
  ANNOTATION_POINTER = 7,
  ANNOTATION_OLD_TREE = 8,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,
  ANNOTATION_MEMBER = 11,
  ANNOTATION_ITEM = 12,
  ANNOTATION_TEXT_ID = 17,

  /* The trees of writers before 2021. */
  OLD_TYPE = 1,
  OLD_KEY = 2,
  OLD_MEMBER = 3,
  OLD_ITEM = 4,
  OLD_INTEGER = 5,
  OLD_DOUBLE = 6,
  OLD_BOOLEAN = 7,
  OLD_TEXT = 8,

  OLD_TYPE_OBJECT = 1,
  OLD_TYPE_ARRAY = 2,
};

/* An object or an array that is being written. */
typedef struct
{
  guint field; /* of its children */
  EmberCursor children;
  EmberCursor keys; /* of an old object */
  gboolean has_children;
} Level;

typedef struct
{
  const EmberPerfettoSequence *sequence;
  GString *json;
  Level levels[MAX_DEPTH];
  guint depth;
} Writer;

EmberSlice
ember_perfetto_annotation_get_name (const EmberPerfettoSequence *sequence,
                                    const EmberProtobufMessage *annotation)
{
  if (ember_protobuf_has (annotation, ANNOTATION_NAME))
    return ember_protobuf_bytes (annotation, ANNOTATION_NAME);

  return ember_perfetto_sequence_get_text (sequence, EMBER_INTERNED_ANNOTATION_NAME,
                                           ember_protobuf_integer (annotation, ANNOTATION_NAME_ID));
}

void
ember_perfetto_append_quoted (GString *json, EmberSlice text)
{
  g_string_append_c (json, '"');
  for (gsize i = 0; i < text.length; i++)
    if (text.text[i] == '"' || text.text[i] == '\\')
      g_string_append_c (g_string_append_c (json, '\\'), text.text[i]);
    else if ((guint8) text.text[i] < ' ')
      g_string_append_printf (json, "\\u%04x", text.text[i]);
    else
      g_string_append_c (json, text.text[i]);
  g_string_append_c (json, '"');
}

/* 0.1 stays 0.1, and no digit that matters is lost. */
static void
append_double (GString *text, guint64 bits)
{
  double value = ember_protobuf_to_double (bits);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (isnan (value) || isinf (value))
    g_string_append (text, isnan (value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
  else if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", value), NULL) == value)
    g_string_append (text, digits);
  else
    g_string_append (text, g_ascii_dtostr (digits, sizeof digits, value));
}

/* Without printf, which would take more time than all else in a trace of Chrome. */
static void
append_integer (GString *text, guint64 value, gboolean is_signed)
{
  gboolean is_negative = is_signed && (gint64) value < 0;
  char digits[24];
  gsize start = sizeof digits;

  for (value = is_negative ? -value : value; value > 0 || start == sizeof digits; value /= 10)
    digits[--start] = (char) ('0' + value % 10);
  if (is_negative)
    digits[--start] = '-';

  g_string_append_len (text, digits + start, sizeof digits - start);
}

/* The fields have other numbers in an old tree. */
static gboolean
append_number (GString *text, const EmberProtobufMessage *value, guint boolean, guint integer, guint real)
{
  if (ember_protobuf_has (value, boolean))
    g_string_append (text, ember_protobuf_integer (value, boolean) != 0 ? "true" : "false");
  else if (ember_protobuf_has (value, integer))
    append_integer (text, ember_protobuf_integer (value, integer), TRUE);
  else if (ember_protobuf_has (value, real))
    append_double (text, ember_protobuf_integer (value, real));
  else
    return FALSE;

  return TRUE;
}

static gboolean
get_text (const EmberPerfettoSequence *sequence, const EmberProtobufMessage *annotation, EmberSlice *text)
{
  if (ember_protobuf_has (annotation, ANNOTATION_TEXT))
    *text = ember_protobuf_bytes (annotation, ANNOTATION_TEXT);
  else if (ember_protobuf_has (annotation, ANNOTATION_TEXT_ID))
    *text = ember_perfetto_sequence_get_text (sequence, EMBER_INTERNED_ANNOTATION_TEXT,
                                              ember_protobuf_integer (annotation, ANNOTATION_TEXT_ID));
  else
    return FALSE;

  return TRUE;
}

gboolean
ember_perfetto_annotation_append_plain (const EmberPerfettoSequence *sequence,
                                        const EmberProtobufMessage *annotation, GString *text)
{
  EmberSlice value;

  if (get_text (sequence, annotation, &value))
    g_string_append_len (text, value.text, value.length);
  else if (ember_protobuf_has (annotation, ANNOTATION_UNSIGNED))
    append_integer (text, ember_protobuf_integer (annotation, ANNOTATION_UNSIGNED), FALSE);
  else if (ember_protobuf_has (annotation, ANNOTATION_POINTER))
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x",
                            ember_protobuf_integer (annotation, ANNOTATION_POINTER));
  else
    return append_number (text, annotation, ANNOTATION_BOOLEAN, ANNOTATION_INTEGER, ANNOTATION_DOUBLE);

  return TRUE;
}

static gboolean
is_object (const Level *level)
{
  return level->field == ANNOTATION_MEMBER || level->field == OLD_MEMBER;
}

static void
open_level (Writer *self, EmberSlice parent, guint field)
{
  if (self->depth == MAX_DEPTH)
    {
      g_string_append (self->json, "null");
      return;
    }

  self->levels[self->depth] =
      (Level){ field, ember_protobuf_open (parent), ember_protobuf_open (parent), FALSE };
  g_string_append_c (self->json, is_object (&self->levels[self->depth]) ? '{' : '[');
  self->depth++;
}

static void
begin_old_value (Writer *self, EmberSlice bytes)
{
  EmberProtobufMessage value;

  ember_protobuf_index (&value, bytes);
  if (ember_protobuf_integer (&value, OLD_TYPE) == OLD_TYPE_OBJECT)
    open_level (self, bytes, OLD_MEMBER);
  else if (ember_protobuf_integer (&value, OLD_TYPE) == OLD_TYPE_ARRAY)
    open_level (self, bytes, OLD_ITEM);
  else if (ember_protobuf_has (&value, OLD_TEXT))
    ember_perfetto_append_quoted (self->json, ember_protobuf_bytes (&value, OLD_TEXT));
  else if (!append_number (self->json, &value, OLD_BOOLEAN, OLD_INTEGER, OLD_DOUBLE))
    g_string_append (self->json, "null");
}

static void
begin_value (Writer *self, const EmberProtobufMessage *annotation)
{
  EmberSlice text = ember_protobuf_bytes (annotation, ANNOTATION_JSON);

  if (text.length > 0)
    g_string_append_len (self->json, text.text, text.length);
  else if (ember_protobuf_has (annotation, ANNOTATION_MEMBER))
    open_level (self, annotation->whole, ANNOTATION_MEMBER);
  else if (ember_protobuf_has (annotation, ANNOTATION_ITEM))
    open_level (self, annotation->whole, ANNOTATION_ITEM);
  else if (ember_protobuf_has (annotation, ANNOTATION_OLD_TREE))
    begin_old_value (self, ember_protobuf_bytes (annotation, ANNOTATION_OLD_TREE));
  else if (get_text (self->sequence, annotation, &text))
    ember_perfetto_append_quoted (self->json, text);
  else if (ember_protobuf_has (annotation, ANNOTATION_POINTER))
    g_string_append_printf (self->json, "\"0x%" G_GINT64_MODIFIER "x\"",
                            ember_protobuf_integer (annotation, ANNOTATION_POINTER));
  else if (!ember_perfetto_annotation_append_plain (self->sequence, annotation, self->json))
    g_string_append (self->json, "null");
}

static void
begin_child (Writer *self, Level *level, EmberSlice bytes)
{
  gboolean is_old = level->field == OLD_MEMBER || level->field == OLD_ITEM;
  EmberProtobufMessage child;
  EmberSlice key = { "", 0 };

  if (level->has_children)
    g_string_append_c (self->json, ',');
  level->has_children = TRUE;

  ember_protobuf_index (&child, bytes);
  if (is_object (level))
    {
      if (is_old)
        ember_protobuf_next_bytes (&level->keys, OLD_KEY, &key);
      else
        key = ember_perfetto_annotation_get_name (self->sequence, &child);
      ember_perfetto_append_quoted (self->json, key);
      g_string_append_c (self->json, ':');
    }

  if (is_old)
    begin_old_value (self, bytes);
  else
    begin_value (self, &child);
}

void
ember_perfetto_annotation_append_json (const EmberPerfettoSequence *sequence,
                                       const EmberProtobufMessage *annotation, GString *json)
{
  Writer self = { .sequence = sequence, .json = json };

  begin_value (&self, annotation);
  while (self.depth > 0)
    {
      Level *level = &self.levels[self.depth - 1];
      EmberSlice child;

      /* Interned text can be repeated without end at little cost to the file. */
      if (json->len < MAX_JSON_BYTES && ember_protobuf_next_bytes (&level->children, level->field, &child))
        begin_child (&self, level, child);
      else
        {
          g_string_append_c (json, is_object (level) ? '}' : ']');
          self.depth--;
        }
    }
}
