/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-protobuf.h"

enum
{
  WIRE_VARINT = 0,
  WIRE_FIXED64 = 1,
  WIRE_BYTES = 2,
  WIRE_FIXED32 = 5,
};

gboolean
ember_protobuf_read_field (EmberCursor *message, EmberProtobufField *field)
{
  const char *start;
  guint64 tag;
  guint wire;

  if (ember_cursor_get_remaining (message) == 0)
    return FALSE;

  tag = ember_cursor_read_leb128 (message, FALSE);
  wire = tag & 7;
  start = (const char *) message->next;
  *field = (EmberProtobufField){ .number = tag >> 3, .has_bytes = wire == WIRE_BYTES, .bytes = { start, 0 } };

  if (wire == WIRE_VARINT)
    {
      field->value = ember_cursor_read_leb128 (message, FALSE);
      field->bytes = ember_slice_between (start, (const char *) message->next);
    }
  else if (wire == WIRE_BYTES)
    field->bytes = ember_cursor_take_slice (message, ember_cursor_read_leb128 (message, FALSE));
  else if (wire == WIRE_FIXED64 || wire == WIRE_FIXED32)
    field->value = ember_cursor_read_le (message, wire == WIRE_FIXED64 ? 8 : 4);
  else
    message->overrun = TRUE;

  message->overrun |= field->number == 0;
  return !message->overrun;
}

guint64
ember_protobuf_get_integer (EmberSlice message, guint number)
{
  EmberCursor cursor = ember_cursor_over (message.text, message.length);
  EmberProtobufField field;
  guint64 value = 0;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == number)
      value = field.value;

  return value;
}

gboolean
ember_protobuf_get_integers (EmberSlice message, guint number, GArray *values)
{
  EmberCursor cursor = ember_cursor_over (message.text, message.length);
  EmberProtobufField field;

  g_array_set_size (values, 0);
  while (ember_protobuf_read_field (&cursor, &field))
    {
      EmberCursor packed = ember_cursor_over (field.bytes.text, field.bytes.length);

      while (field.number == number && ember_cursor_get_remaining (&packed) > 0)
        {
          guint64 value = ember_cursor_read_leb128 (&packed, FALSE);

          g_array_append_val (values, value);
        }

      cursor.overrun |= packed.overrun;
    }

  return !cursor.overrun;
}
