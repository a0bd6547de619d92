/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-protobuf.h"

guint64
ember_protobuf_get_integer (EmberSlice message, guint number)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberProtobufField field;
  guint64 value = 0;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == number)
      value = field.value;

  return value;
}

EmberSlice
ember_protobuf_get_bytes (EmberSlice message, guint number)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberProtobufField field;
  EmberSlice bytes = { "", 0 };

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number == number && field.has_bytes)
      bytes = field.bytes;

  return bytes;
}

gboolean
ember_protobuf_index (EmberProtobufMessage *self, EmberSlice message)
{
  EmberCursor cursor = ember_protobuf_open (message);
  guint64 seen_integers = 0, seen_bytes = 0;
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    {
      gsize number = MIN (field.number, EMBER_PROTOBUF_HIGHER_FIELD);

      if (field.has_bytes)
        {
          seen_bytes |= EMBER_PROTOBUF_BIT (number);
          self->bytes[number] = field.bytes;
        }
      else
        {
          seen_integers |= EMBER_PROTOBUF_BIT (number);
          self->integers[number] = field.value;
        }
    }

  self->whole = message;
  self->seen_integers = seen_integers;
  self->seen_bytes = seen_bytes;
  return !cursor.overrun;
}

gboolean
ember_protobuf_next_bytes (EmberCursor *message, guint number, EmberSlice *bytes)
{
  EmberProtobufField field;

  while (ember_protobuf_read_field (message, &field))
    if (field.number == number && field.has_bytes)
      {
        *bytes = field.bytes;
        return TRUE;
      }

  return FALSE;
}

gboolean
ember_protobuf_iter_find_run (EmberProtobufIter *self)
{
  EmberProtobufField field;

  while (ember_protobuf_read_field (&self->message, &field))
    if (field.number == self->number && field.bytes.length > 0)
      {
        self->run = ember_protobuf_open (field.bytes);
        return TRUE;
      }

  return FALSE;
}

gboolean
ember_protobuf_get_integers (EmberSlice message, guint number, GArray *values)
{
  EmberProtobufIter iter = ember_protobuf_iterate (message, number);
  guint64 value;

  g_array_set_size (values, 0);
  while (ember_protobuf_next_integer (&iter, &value))
    g_array_append_val (values, value);

  return !iter.message.overrun && !iter.run.overrun;
}
